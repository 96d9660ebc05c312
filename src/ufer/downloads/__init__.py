"""Fetching a corpus and lexicons into the cache, where later commands find them."""
