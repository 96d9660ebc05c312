"""Scoring translations against test suites."""
