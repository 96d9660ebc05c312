"""Names of weekdays and months that stand alone, which CLDR translates better than any model."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import regex
from babel import Locale

from ufer.text.languages import Language

_NAME = regex.compile(r"(\p{L}[\p{L}\p{M}]*)\.?")
_SEPARATORS = regex.compile(r"[\s,;/|:–—-]*")
_CALENDAR_CONTEXT = regex.compile(r"(?i)\b(?:calendar|week ?days?|months?|day of (?:the )?week)\b")
_AMBIGUOUS_FULL_NAMES = frozenset({"march", "may", "mars", "mai", "maj"})
_UNAMBIGUOUS_ABBREVIATIONS = frozenset({"tue", "thu", "fri", "feb"})  # English
_MAX_LENGTH = 160


class _Name(NamedTuple):
    calendar_field: str  # "days" or "months"
    number: int
    width: str


def translate_calendar_names(
    text: str, neighbors: Sequence[str], comment: str, source: Language, target: Language
) -> str | None:
    """Translate ``text`` if it consists of calendar names, such as *Monday* or *Mon–Fri*.

    A name that is also a word, such as *Sun* or *May*, counts only if ``text`` or one of its
    ``neighbors`` has another name of its kind, or if ``comment`` mentions the calendar.
    """
    names = _parse_names(text, source)
    if not names:
        return None
    nearby = {*names, *(name for neighbor in neighbors for name in _parse_names(neighbor, source))}
    others = [n for n in nearby if n.calendar_field == names[0].calendar_field and n != names[0]]
    if not (others or _CALENDAR_CONTEXT.search(comment) or _is_unambiguous(text, names[0], source)):
        return None
    is_abbreviated = bool(others) and all(other.width == "abbreviated" for other in others)

    def translate(match: regex.Match[str]) -> str:
        word = match[1].lower()
        name = _load_names(source)[word]
        is_short = is_abbreviated and word in _get_lowercase_names(source, name)
        translation = _get_table(
            target, name.calendar_field, "abbreviated" if is_short else name.width
        )[name.number]
        return translation + "." * (match[0].endswith(".") and not translation.endswith("."))

    return _NAME.sub(translate, text)


def _parse_names(text: str, language: Language) -> list[_Name]:
    """Return the names in ``text``, or none if it has anything else than names and separators."""
    if len(text) > _MAX_LENGTH:
        return []
    names, words = _load_names(language), _NAME.findall(text.lower())
    if all(word in names for word in words) and _SEPARATORS.fullmatch(_NAME.sub("", text)):
        return [names[word] for word in words]
    return []


def _is_unambiguous(text: str, name: _Name, language: Language) -> bool:
    word = _NAME.findall(text.lower())[0]
    if name.width == "wide":
        return word not in _AMBIGUOUS_FULL_NAMES
    return language.code == "en" and word in _UNAMBIGUOUS_ABBREVIATIONS


def _get_lowercase_names(language: Language, name: _Name) -> set[str]:
    """Return the abbreviation of ``name``, which may equal its full form, as with *May*."""
    return {
        _get_table(language, name.calendar_field, "abbreviated")[name.number].lower().rstrip(".")
    }


@cache
def _get_table(language: Language, calendar_field: str, width: str) -> dict[int, str]:
    return dict(getattr(Locale.parse(language.code), calendar_field)["stand-alone"][width])


@cache
def _load_names(language: Language) -> dict[str, _Name]:
    return {
        word.lower().rstrip("."): _Name(calendar_field, number, width)
        for width in ("abbreviated", "wide")
        for calendar_field in ("days", "months")
        for number, word in _get_table(language, calendar_field, width).items()
    }
