"""Plumbing: errors, the cache, atomic files, progress, batching and Ray."""
