"""The validator that judges every translation: a draft, an edit or a server's answer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from ufer.text.faults import has_repetition, has_wrong_length
from ufer.text.figures import compare_figures
from ufer.text.identification import find_wrong_language
from ufer.text.languages import Language
from ufer.text.markup import TEXT
from ufer.text.negation import find_lost_negation
from ufer.text.protection import PLACEHOLDER_NAME

type WarningKind = Literal[
    "untranslated", "number", "placeholder", "negation", "length", "repetition", "term"
]

_ARGUMENT = regex.compile(
    r"%(?!%)(?![A-Z_]{2}).+|[$%]?\{+\s*[\w.]*\s*\}+|</\w+>|\[X\d+X\]|<(?:x|ph)\s.*/>"
)
"""The protected spans that a program fills in. A person may translate others, such as a path."""

_DIGITS = regex.compile(r"\d+")
_POSITION = regex.compile(r"\d+\$|(?<=%)[-\d]+(?=[a-z])")


@dataclass(frozen=True, slots=True)
class ValidationWarning:
    kind: WarningKind
    message: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


def validate_translation(
    source: str, translation: str, source_language: Language, target_language: Language
) -> tuple[ValidationWarning, ...]:
    """Return a warning for each check that the translation fails.

    The texts may hold masked placeholders, such as ``X1``, or real ones, such as ``%s``.
    """
    if not translation.strip():
        return (ValidationWarning("length", "the translation is empty"),) if source.strip() else ()
    return tuple(dict.fromkeys(_run_checks(source, translation, source_language, target_language)))


def _run_checks(
    source: str, translation: str, source_language: Language, target_language: Language
) -> Iterator[ValidationWarning]:
    if has_repetition(source, translation):
        yield ValidationWarning("repetition", "the translation repeats itself")
    elif has_wrong_length(source, translation):
        comparison = "longer" if len(translation) > len(source) else "shorter"
        yield ValidationWarning("length", f"the translation is much {comparison} than the source")
    for difference in _compare_literals(source, translation):
        yield ValidationWarning("number", difference)
    source, expected = _extract_placeholders(source)
    translation, actual = _extract_placeholders(translation)
    for name in expected - actual:
        yield ValidationWarning("placeholder", f"{name!r} is missing from the translation")
    for name in actual - expected:
        yield ValidationWarning("placeholder", f"{name!r} is added in the translation")
    arguments = source, translation, source_language, target_language
    if message := find_wrong_language(*arguments):
        yield ValidationWarning("untranslated", message)
        if _DIGITS.findall(source) == _DIGITS.findall(translation):
            return  # copied figures have the source's separators
    for message in compare_figures(*arguments):
        yield ValidationWarning("number", message)
    if negator := find_lost_negation(*arguments):
        yield ValidationWarning("negation", f"{negator!r} has no counterpart in the translation")


def _compare_literals(source: str, translation: str) -> Iterator[str]:
    """Yield a message for each option, path or code span whose copy has other digits."""
    expected, actual = (
        {text[start:end] for start, end, _ in TEXT.spans(text) if text[start] != "%"}
        for text in (source, translation)
    )
    changed = {_DIGITS.sub("0", span): span for span in sorted(actual - expected)}
    for span in sorted(expected - actual):
        if (copy := changed.get(_DIGITS.sub("0", span))) and not _ARGUMENT.fullmatch(span):
            yield f"{span!r} is {copy!r} in the translation"


def _extract_placeholders(text: str) -> tuple[str, Counter[str]]:
    """Return ``text`` with a mark for each protected span, and the counts of its placeholders."""
    parts, position, names = [], 0, Counter[str]()
    for start, end, _ in TEXT.spans(text):
        parts.append(text[position:start])
        position = end
        is_percentage = text[start - 1 : start].isdecimal() and text[end : end + 1].isalpha()
        if _ARGUMENT.fullmatch(span := text[start:end]) and not is_percentage:  # as in 100%ig
            name = _POSITION.sub("", span)
            names[name] = names[name] + 1 if span.startswith("%") else 1
        elif span.startswith("`"):  # a program fills in the placeholders of a code span too
            names.update(_extract_placeholders(span.strip("`"))[1])
    prose = " … ".join([*parts, text[position:]])
    names.update(PLACEHOLDER_NAME.findall(prose))
    return PLACEHOLDER_NAME.sub("…", prose), names
