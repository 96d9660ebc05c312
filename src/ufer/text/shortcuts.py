"""The marks of keyboard shortcuts in a program's labels: ``_File``, ``Sa&ve``."""

from typing import NamedTuple

import regex

from ufer.text.languages import Language, is_known

_MARKED = regex.compile(r"(?<![\w&%{$/<=-])(\p{L}*)(_|&amp;|&)(\p{L}+)(?![\w;])")
_MAX_LENGTH = 80  # characters; a longer string is no label


class Shortcut(NamedTuple):
    sign: str
    letter: str

    def insert_mark(self, parts: list[str]) -> list[str]:
        """Mark this letter in the parts of a translation or, failing that, their first one."""
        sign, letter = self
        for pattern in (rf"\b(?i:{letter})", f"(?i:{letter})", r"[A-Za-z\p{Cyrillic}\p{Greek}]"):
            for i, part in enumerate(parts):
                if found := regex.search(rf"(?<![&\\]\w*){pattern}", part):
                    marked = part[: found.start()] + sign + part[found.start() :]
                    return [*parts[:i], marked, *parts[i + 1 :]]
        return [*parts[:-1], f"{parts[-1]}({sign}{letter.upper()})"]


def remove_shortcut(text: str, lang: Language) -> tuple[str, Shortcut | None]:
    """Take the mark out of a label, if it has just one."""
    marks = list(_MARKED.finditer(text)) if len(text) < _MAX_LENGTH else []
    if len(marks) != 1 or regex.search("<[^>]*$|`", text[: marks[0].start()]):
        return text, None
    head, sign, tail = marks[0].groups()
    if head and not is_known((head + tail).lower(), lang):
        return text, None
    return text[: marks[0].start(2)] + text[marks[0].end(2) :], Shortcut(sign, tail[0])
