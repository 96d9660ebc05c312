"""Carrying the word changes in plain sentences over to their passage, with its markup."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import regex

from ufer.text.markup import Markup


def apply_sentence_edits(
    raw: str, versions: Sequence[tuple[int, str, str]], markup: Markup
) -> str | None:
    """Return the changed passage, or None if nothing changes or a protected span would.

    ``versions`` are where each blanked sentence starts, and its old and new text, in order.
    """
    edits = [
        (offset + start, offset + end, text)
        for offset, old, new in versions
        for start, end, text in _edits(old, new)
    ]
    fixed = raw
    for start, end, text in reversed(edits):
        fixed = fixed[:start] + markup.encode(text) + fixed[end:]
    return fixed if fixed != raw and _protected(fixed, markup) == _protected(raw, markup) else None


def _edits(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Yield in order each span of the old text that differs, with what replaces it."""
    before, after = (list(regex.finditer(r"\w+|\S", text)) for text in (old, new))
    matcher = SequenceMatcher(None, [m[0] for m in before], [m[0] for m in after], autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        gone, come = before[old_start:old_end], after[new_start:new_end]
        text = " ".join(new[come[0].start() : come[-1].end()].split()) if come else ""
        if len(gone) == len(come):  # word for word, so that a tag between two stays
            yield from ((a.start(), a.end(), b[0]) for a, b in zip(gone, come, strict=True))
        elif gone:
            yield gone[0].start(), gone[-1].end(), text
        elif old_start < len(before):
            yield before[old_start].start(), before[old_start].start(), f"{text} "
        else:
            yield len(old), len(old), f" {text}"


def _protected(text: str, markup: Markup) -> list[str]:
    return [text[span.start : span.end] for span in markup.spans(text)]
