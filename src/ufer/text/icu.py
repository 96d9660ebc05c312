"""The plural and select blocks of ICU MessageFormat."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from ufer.runtime.errors import InputError

MAX_DEPTH = 20
_HEAD = regex.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_SELECTOR = regex.compile(r"\s*(=?[\w-]+)\s*\{")
QUOTED = regex.compile(r"''|'[{}#|](?:[^']|'')*+'")
"""A doubled apostrophe, or quoted text that starts with a syntax character."""

_BRACE = regex.compile(rf"{QUOTED.pattern}|[{{}}]")
_END = regex.compile(r"\s*\}")


class Branch(NamedTuple):
    selector: str
    start: int  # of its message, within the braces
    end: int


class Block(NamedTuple):
    kind: str
    start: int
    end: int
    branches: list[Branch]


def find_blocks(text: str) -> Iterator[Block]:
    """Yield the outermost blocks of a message. What is not well-formed is no block."""
    position = 0
    closes = _find_closing_braces(text) if _HEAD.search(text) else {}
    while head := _HEAD.search(text, position):
        position, branches = head.end(), []
        while (selector := _SELECTOR.match(text, position)) and selector.end() in closes:
            branches.append(Branch(selector[1], selector.end(), closes[selector.end()]))
            position = branches[-1].end + 1
        if branches and (end := _END.match(text, position)):
            yield Block(head[1], head.start(), end.end(), branches)


def count_plurals(text: str) -> int:
    """Return the number of plural blocks in ``text``, at any depth."""
    return sum(head[1] == "plural" for head in _HEAD.finditer(text))


def _find_closing_braces(text: str) -> dict[int, int]:
    """Map the offset after each opening brace to that of its closing one."""
    closes, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.end())
        elif brace[0] == "}" and opened:
            closes[opened.pop()] = brace.start()
        if len(opened) > 2 * MAX_DEPTH:
            raise InputError(f"a message is nested over {MAX_DEPTH} deep: {text[:40]!r}")
    return closes
