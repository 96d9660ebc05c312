"""Plain text, with a segment on each line."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count

import regex

from ufer.documents import detect_format, open_document
from ufer.documents.document import BOM, Document
from ufer.runtime.files import LineStream, StrPath, read_raw_lines
from ufer.text.languages import Language
from ufer.text.segments import Segment, blank_markup


class PlainText(Document):
    def _parse(self) -> None:
        for line in regex.finditer(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]+)", self.text, pos=self.start):
            group = line.lastindex or 1
            self.add_span(*line.span(group), Segment(line[group]))


class TextStream(LineStream):
    """Streams a file's lines, and gives their translations its byte order mark and line ends."""

    def __init__(self, path: StrPath) -> None:
        super().__init__(path)
        self._affixes: deque[tuple[str, str]] = deque()

    def __iter__(self) -> Iterator[str]:
        for index, raw_line in enumerate(read_raw_lines(self._path)):
            line = raw_line.rstrip("\r\n")
            prefix = BOM * (index == 0 and line.startswith(BOM))
            self._affixes.append((prefix, raw_line[len(line) :]))
            yield line.removeprefix(prefix)

    def encode_translation(self, translation: str) -> bytes:
        """Return the translation of the next line, with what that line had around it."""
        prefix, line_end = self._affixes.popleft()
        return f"{prefix}{translation}{line_end}".encode()


def read_source_lines(
    path: StrPath, format_name: str | None, source: Language
) -> tuple[Iterable[int], Iterable[str]]:
    """Return the line numbers and the source texts, without markup, of a file in any format."""
    if detect_format(path, format_name, source) == "text":
        return count(1), LineStream(path)
    document = open_document(path, source, source, format_name)
    units = [unit for unit in document.units if unit.is_in_file]
    rows = dict.fromkeys(
        (unit.line, " ".join(blank_markup(unit.segment).split())) for unit in units
    )
    return [line for line, _ in rows], [text for _, text in rows]
