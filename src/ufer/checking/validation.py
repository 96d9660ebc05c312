"""The validator's warnings as findings, for text in a format's notation and with plural forms."""

from collections.abc import Iterator

import regex

from ufer.checking.findings import KINDS, Finding
from ufer.text import icu
from ufer.text.languages import Language
from ufer.text.plurals import get_plural_categories
from ufer.text.segments import Segment, blank_markup, is_count_placeholder
from ufer.text.validation import ValidationWarning, validate_translation
from ufer.text.words import WORD, Occurrence

_ICU_COUNT = "{ICU_COUNT}"  # stands for "#", in a form that the validator knows


def validate_segment(
    segment: Segment, translation: str, source: Language, target: Language
) -> list[Finding]:
    """Return one finding for the warnings of each kind in `KINDS`."""
    messages: dict[str, list[str]] = {}
    for warning in dict.fromkeys(_find_warnings(segment, translation, source, target)):
        messages.setdefault(warning.kind, []).append(warning.message.replace(_ICU_COUNT, "#"))
    word, found = Occurrence(segment.text, 0, 0), Occurrence(translation, 0, 0)
    return [
        Finding(word, "", found, kind=kind, warning="; ".join(row))
        for kind, row in messages.items()
        if kind in KINDS
    ]


def has_singular_form(language: Language) -> bool:
    """Say whether the plural form `one` is for no count above 1, and so may spell it out."""
    form = get_plural_categories(language).get("one")
    return bool(form and form.singular)


def _find_warnings(
    segment: Segment, translation: str, source: Language, target: Language
) -> Iterator[ValidationWarning]:
    if not translation.strip():
        if WORD.search(blank_markup(segment)):
            yield ValidationWarning("untranslated", "the translation is missing")
        return
    texts = [segment.markup.decode(text) for text in (segment.text, translation)]
    shared = sorted(_list_selectors(texts[0]) & _list_selectors(texts[1]) | {"other"})
    for selector in shared:
        if selector == "one" and not has_singular_form(target):
            continue  # the source's branch may omit a count that this one needs
        sides = [_select_branch(text, selector) for text in texts]
        if selector in ("one", "=1") or (segment.number == 1 and has_singular_form(target)):
            sides = [_replace_counts(side, segment) for side in sides]
        yield from validate_translation(sides[0], sides[1], source, target)


def _list_selectors(text: str) -> set[str]:
    return {branch.selector for block in icu.find_blocks(text) for branch in block.branches}


def _select_branch(text: str, selector: str) -> str:
    """Replace each ICU block by its branch `selector` or `other`, and append its argument."""
    for block in reversed(list(icu.find_blocks(text))):
        branches = {name: text[start:end] for name, start, end in block.branches}
        branch = _select_branch(branches.get(selector, branches.get("other", "")), selector)
        branch = branch if block.kind == "select" else branch.replace("#", _ICU_COUNT)
        argument = regex.sub(r"(?s)\s*,.*", "}", text[block.start : block.end])
        text = f"{text[: block.start]}{branch}{text[block.end :]} {argument}"
    return text


def _replace_counts(text: str, segment: Segment) -> str:
    """Write 1 for each count placeholder, so that a word for "one" may translate it."""
    for start, end, _ in reversed(list(segment.markup.spans(text))):
        if text[start:end] == _ICU_COUNT or (
            segment.number == 1 and is_count_placeholder(text[start:end])
        ):
            text = f"{text[:start]}1{text[end:]}"
    return text
