"""Cutting lines into the sentences that a model translates, and putting them together again."""

from collections.abc import Callable, Iterator

import regex
import sentencex

from ufer.text.languages import Language

_BREAKS = [regex.compile(mark) for mark in (r"[;:]\s+|[；：]", r"[,–—]\s+|[，、]", r"\s+")]


def split_sentences(text: str, lang: Language) -> list[str]:
    """Split text into sentences that join to give exactly ``text``."""
    starts = [0]
    position = 0
    for sentence in sentencex.segment(lang.code, text):
        core = sentence.strip()
        found = text.find(core, position) if core else -1
        if found >= 0:
            if position and (text[found - 1].isspace() or not lang.has_spaces):
                starts.append(found)
            position = found + len(core)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def split_at_clause(text: str) -> tuple[str, str] | None:
    """Cut text in two at punctuation near its middle, if it has any."""
    return _halve(text, _BREAKS[:-1])


def _halve(text: str, patterns: list[regex.Pattern[str]]) -> tuple[str, str] | None:
    """Cut text in two near its middle, at the first of ``patterns`` that matches there."""
    middle = len(text) / 2
    for pattern in patterns:
        cuts = [m.end() for m in pattern.finditer(text) if abs(m.end() - middle) <= middle * 0.7]
        if cuts:
            cut = min(cuts, key=lambda end: abs(end - middle))
            return text[:cut], text[cut:]
    return None


def split_to_fit(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """Halve text until each part fits or cannot be cut. The parts join to give ``text``."""
    if fits(text) or not (parts := _halve(text, _BREAKS)):
        yield text
        return
    for part in parts:
        yield from split_to_fit(part, fits)


def restore_whitespace(original: str, core: str) -> str:
    """Return ``core`` with the white space that surrounds ``original``."""
    start = len(original) - len(original.lstrip())
    return original[:start] + core + original[max(start, len(original.rstrip())) :]
