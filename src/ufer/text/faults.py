"""Degenerate output, detected from the two texts alone: wrong length and repetition."""

import re
from collections import Counter

_TOKEN = re.compile(r"\w+|[^\w\s]")
_DENSE = re.compile("[\u3040-\u9fff]")
_REPEATED_CHARACTERS = re.compile(r"(\S.{0,11}?)\1{5}")
_REPEATED_WORDS = re.compile(
    r"(?i)\b([^\W\d]+)(?:,? \1\b){2}|\b([^\W\d]{6,}|[^\W\d]{3,} [^\W\d]{3,}) \2\b"
)


def count_repeats(text: str) -> int:
    """Return how many of a text's token trigrams repeat an earlier one."""
    tokens = _TOKEN.findall(text.lower())
    trigrams = Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return trigrams.total() - len(trigrams)


def has_repetition(source: str, translation: str) -> bool:
    """Return whether ``translation`` repeats characters, words or phrases, unlike ``source``."""
    if _REPEATED_CHARACTERS.search(translation) and not _REPEATED_CHARACTERS.search(source):
        return True
    if _REPEATED_WORDS.search(translation) and not re.search(
        r"(?i)\b(\w+(?: \w+)?)\W+\1\b", source
    ):
        return True
    return count_repeats(translation) > 2 * count_repeats(source) + 5 + len(source) // 100


def has_wrong_length(source: str, translation: str) -> bool:
    """Return whether ``translation`` is empty, or far too short or long for ``source``."""
    length = _measure_length(source)
    return (
        not translation or not 0.5 * length - 10 < _measure_length(translation) < 2.2 * length + 25
    )


def is_broken(source: str, translation: str) -> bool:
    return has_wrong_length(source, translation) or has_repetition(source, translation)


def _measure_length(text: str) -> float:
    """Return a text's length in letters. A Chinese or Japanese character counts as several."""
    return len(" ".join(text.split())) + 1.7 * len(_DENSE.findall(text))
