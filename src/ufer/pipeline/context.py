"""Giving each line its context, and a sample of its document as evidence for the domain."""

from collections.abc import Iterable, Iterator
from itertools import repeat, starmap, zip_longest

from ufer.runtime.batching import split_chunks
from ufer.runtime.errors import InputError
from ufer.text.segments import LABEL, Segment, SegmentContext

_WINDOW_SIZE = 512  # segments
_MIN_WINDOW_SIZE = 5

type Contexts = str | Iterable[str]
"""What all lines are about, or a description of each line."""


def build_segments(
    lines: Iterable[str | Segment], context: Contexts, are_ui_strings: bool = False
) -> Iterator[Segment]:
    """Return each line as a segment with its context and a sample of its document.

    A short line with its own description is a program's string with a comment. With
    `are_ui_strings`, so is every short line with `context`.
    """
    if isinstance(lines, str):
        raise InputError("expected a list of lines, not one string")
    is_shared = isinstance(context, str)
    pairs = zip(lines, repeat(context)) if isinstance(context, str) else zip_longest(lines, context)

    def build_segment(line: str | Segment | None, text: str | None) -> Segment:
        if line is None or text is None:
            raise InputError("context must be one text, or a list with one text for each line")
        if isinstance(line, Segment):
            return line
        if len(line.split()) <= LABEL and (are_ui_strings or (text and not is_shared)):
            return Segment(line, context=SegmentContext(comment=text), is_ui_string=True)
        return Segment(line, context=SegmentContext(text))

    return add_document_sample(starmap(build_segment, pairs))


def add_document_sample(segments: Iterable[Segment]) -> Iterator[Segment]:
    """Yield the segments. Those with no `context.document` get the text of their window."""
    for window in split_chunks(segments, _WINDOW_SIZE):
        is_document = len(window) >= _MIN_WINDOW_SIZE
        sample = " ".join(segment.text[:200] for segment in window) if is_document else " "
        for segment in window:
            context = segment.context._replace(document=segment.context.document or sample)
            yield segment._replace(context=context)
