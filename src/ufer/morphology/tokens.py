"""Tokens with offsets, and edits that leave every other character unchanged."""

from collections.abc import Mapping
from typing import NamedTuple

import regex

from ufer.morphology.lexeme import Offsets
from ufer.text.words import Occurrence

type Edits = dict[Offsets, str]

HYPHENATED_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:-[\p{L}\p{M}\p{N}]+)*")
_TOKEN = regex.compile(
    r"""(?P<markup></?\w[^<>]*>|["„“”«»‚‘*_`\[\]])
    |%[\d$.]*[a-z]|\{+\w*\}+|\d+(?:[.,:]\d+)+|\d\d?\.(?=\s)|\b\p{L}\.(?=\s?\w)
    |\b(?i:[cdjlmnst]|\p{L}*qu)['’]
    |"""
    + HYPHENATED_WORD.pattern
    + r"(?:-(?=[\s,]))?|[^\s']",
    regex.VERBOSE,
)
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:\n])(?:\W|<[^<>]*>)*\Z")


class Token(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def span(self) -> Offsets:
        return self.start, self.end

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")


def tokenize_around(word: Occurrence) -> tuple[list[Token], int]:
    """Return the sentence's tokens without quotes and tags, and the index of `word`, one token."""
    before, after = (
        [
            Token(match.start(), match.end(), match[0])
            for match in _TOKEN.finditer(word.sentence, start, end)
            if not match["markup"]
        ]
        for start, end in ((0, word.start), (word.end, len(word.sentence)))
    )
    return [*before, Token(word.start, word.end, word.word), *after], len(before)


def is_sentence_start(sentence: str, offset: int) -> bool:
    return bool(_SENTENCE_START.match(sentence, 0, offset))


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def copy_case(text: str, original: str) -> str:
    """Return `text` in upper case, or with an initial capital, if `original` is written so."""
    if original.isupper() and sum(map(str.isalpha, original)) > 1:
        return text.upper()
    return capitalize_first(text) if original[:1].isupper() else text


def apply_edits(word: Occurrence, text: str, edits: Mapping[Offsets, str]) -> Occurrence:
    """Replace `word` by `text` and each span of `edits` by its value, and return the new word."""
    if word.word[:1].isupper() and is_sentence_start(word.sentence, word.start):
        text = capitalize_first(text)
    if word.sentence.isupper() and len(word.word) > 3 and word.word.isalpha():
        text = text.upper()
    pieces, offset, start = [], 0, 0
    for span, value in sorted({**edits, (word.start, word.end): text}.items()):
        pieces.append(word.sentence[offset : span[0]])
        if span == (word.start, word.end):
            start = sum(map(len, pieces))
        pieces.append(value)
        offset = span[1]
    return Occurrence("".join(pieces) + word.sentence[offset:], start, start + len(text))
