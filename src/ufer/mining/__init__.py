"""Ambiguous word detection and sentence mining (Hangya et al., 2021)."""

LEXICON_METHODS = {"cmbt+", "all+", "synsets"}
"""The methods and detectors that require a lexicon."""
