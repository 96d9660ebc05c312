"""Sentences with one word between asterisks."""

import regex

from ufer.runtime.errors import InputError
from ufer.text.words import WORD, Occurrence, find_words, is_spaced

MARKER = "[MARK]"
"""Stands for a mined word while its sentence is translated back."""

_MARKED = regex.compile(rf"(?<!\*)\*\s*({WORD.pattern}(?:[ '’-]{WORD.pattern}){{0,5}})\s*\*(?!\*)")


def is_marked(text: str) -> bool:
    """Say whether a text has just one word between asterisks."""
    return text.replace("**", "").count("*") == 2 and bool(_MARKED.search(text))


def parse_marked_word(text: str) -> Occurrence:
    """Return the word that stands between asterisks, in its sentence without them."""
    marks = list(_MARKED.finditer(text))
    if len(marks) != 1:
        raise InputError(
            f"mark exactly one word or phrase with asterisks ('the *bank*'); found {text[:60]!r}"
        )
    place = Occurrence(text, *marks[0].span()).replaced(marks[0][1])
    if not is_spaced(place.word):
        return place
    words = [w for w in find_words(place.sentence) if w.start < place.end and place.start < w.end]
    return Occurrence(place.sentence, words[0].start, words[-1].end)
