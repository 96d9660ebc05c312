"""Large tab-separated files, whose quotation marks are text unless a spreadsheet added them."""

import re
from collections.abc import Iterator

from ufer.runtime.files import StrPath, read_lines

_ESCAPED = re.compile(r'"(?:[^"]*""[^"]*"")+[^"]*"')  # a cell with quotations, their marks doubled


def read_tsv_rows(path: StrPath, keyed: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Stream the numbered rows that are not blank, as cells without the spaces around them.

    With ``keyed``, the first cell is an id or a lemma, so if it is quoted then all cells are.
    """
    for number, line in enumerate(read_lines(path), 1):
        cells = _cells(line, keyed)
        if any(cells):
            yield number, cells


def _cells(line: str, keyed: bool) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if '"' not in line:
        return cells
    all_quoted = keyed and _is_quoted(cells[0])
    return [
        cell[1:-1].replace('""', '"').strip()
        if (all_quoted and _is_quoted(cell)) or _ESCAPED.fullmatch(cell)
        else cell
        for cell in cells
    ]


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'
