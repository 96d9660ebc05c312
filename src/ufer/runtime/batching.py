"""Chunking and unflattening of iterables."""

from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def split_chunks[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield lists of ``size`` items, and then the rest."""
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def unflatten[T](items: Iterable[T], rows: Iterable[Sized]) -> list[list[T]]:
    """Split ``items`` into lists with the lengths of ``rows``."""
    stream = iter(items)
    return [list(islice(stream, len(row))) for row in rows]
