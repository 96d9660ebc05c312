"""Sharing one worker thread fairly between requests, by running each in short chunks."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any

from ufer.text import icu
from ufer.text.languages import Language
from ufer.text.markup import Span
from ufer.text.segments import Segment
from ufer.text.sentences import split_sentences, split_to_fit

MAX_REQUESTS = 64
CHUNK_CHARACTERS = 600

type ChunkProcessor = Callable[[list[Any]], Iterable[Any]]


class QueueFullError(Exception):
    """`MAX_REQUESTS` requests are in progress."""


class Scheduler:
    """Each request queues one chunk at a time, which gives round-robin scheduling.

    No chunk holds items of two requests, since a translation depends on its neighbors.
    """

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1)
        self._request_count = 0

    async def run_chunks(self, process: ChunkProcessor, chunks: Iterable[list[Any]]) -> list[Any]:
        """Return the results of ``process`` for all chunks. Cancelling skips the pending ones."""
        if self._request_count >= MAX_REQUESTS:
            raise QueueFullError
        self._request_count += 1
        try:
            results: list[Any] = []
            for chunk in chunks:
                future = self._executor.submit(lambda items: list(process(items)), chunk)
                results += await asyncio.wrap_future(future)
            return results
        finally:
            self._request_count -= 1

    async def run_function[T](self, function: Callable[[], T]) -> T:
        """Return the result of ``function``, which runs as one chunk."""
        results: list[T] = await self.run_chunks(lambda _: [function()], [[]])
        return results[0]


def group_segments(segments: Sequence[Segment]) -> Iterator[list[Segment]]:
    """Yield runs of segments with at most `CHUNK_CHARACTERS` in all, or one longer segment."""
    chunk: list[Segment] = []
    length = 0
    for segment in segments:
        if chunk and length + len(segment.text) > CHUNK_CHARACTERS:
            yield chunk
            chunk, length = [], 0
        chunk.append(segment)
        length += len(segment.text)
    if chunk:
        yield chunk


def split_segment(segment: Segment, language: Language) -> list[Segment]:
    """Split a segment longer than `CHUNK_CHARACTERS` between sentences, and not within markup."""
    text = segment.text
    if len(text) <= CHUNK_CHARACTERS:
        return [segment]
    spans = [*segment.markup.spans(text), *(Span(b.start, b.end) for b in icu.find_blocks(text))]
    protected = {offset for span in spans for offset in range(span.start + 1, span.end)}
    lengths = (
        len(piece)
        for sentence in split_sentences(text, language)
        for piece in split_to_fit(sentence, lambda part: len(part) <= CHUNK_CHARACTERS)
    )
    parts, start, previous = [], 0, 0
    for end in accumulate(lengths):
        if end - start > CHUNK_CHARACTERS and previous > start:
            parts.append(text[start:previous])
            start = previous
        previous = previous if end in protected else end
    return [segment._replace(text=part) for part in (*parts, text[start:])]
