"""CSV and TSV files with a column of source texts and one of translations."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import regex

from ufer.documents.document import (
    BOM,
    Document,
    Target,
    Unit,
    join_comments,
    matches_locale,
    split_key_words,
)
from ufer.text.languages import LANGUAGES, Language, measure_known_share
from ufer.text.segments import Segment, SegmentContext
from ufer.text.words import WORD

_SOURCE = ("source", "src", "source text", "source string", "msgid", "original", "text", "string")
_TARGET = ("target", "tgt", "target text", "target string", "msgstr", "translation")
_KEYS = ("key", "id", "name", "location")
_CONTEXTS = ("context", "msgctxt")
_COMMENTS = (
    *_CONTEXTS,
    *("comment", "comments", "description", "note", "notes", "developer comments"),
)
_REVIEW_MARKS = {"fuzzy": "True", "state": "needs-review", "status": "needs-review"}
_APPROVED_STATE = regex.compile(r"(?i)final|done|ok|approved|reviewed|translated")
_REVIEW_STATE = regex.compile(
    rf"{_APPROVED_STATE.pattern}||true|false|new|draft|fuzzy|untranslated|needs\b.*"
)
_MAX_HEADER_ROW = 6
_TSV_QUOTED = r'"((?:[^"\t]|"")*+|(?:[^"\r\n]|"")*+)"'
"""A quoted cell of TSV. With both a tab and a line end in it, its quotation marks are text."""


class _Cell(NamedTuple):
    start: int
    end: int
    text: str
    is_quoted: bool


class _TableRow(NamedTuple):
    table: Table
    cells: list[_Cell]

    def get_text(self, column: int | None) -> str:
        return self.cells[column].text if column is not None and column < len(self.cells) else ""


class Table(Document):
    is_bilingual = is_keyed = True

    def _parse(self) -> None:
        self._separator = self._find_separator()
        self._read_rows()

    def _read_rows(self) -> None:
        rows = [row for row in self._scan_rows() if any(cell.text.strip() for cell in row)]
        top = next((i for i, r in enumerate(rows[:_MAX_HEADER_ROW]) if self._is_header(r)), None)
        rows = rows[top or 0 :]
        self._column_count = max(map(len, rows), default=0)
        self._header = [] if top is None else rows.pop(0)
        self._names = list(map(_get_name, self._header))
        self._added_headings: dict[int, str] = {}
        self._output_columns: dict[int, int] = {}  # the adopted output's column for each of ours
        if not self._header:
            self._check_two_columns(rows)
        self._source_column = _find_column(self._names, self.source, _SOURCE) or 0
        target_column = _find_column(self._names, self.target, _TARGET) if self._header else 1
        self._lacks_target = target_column is None
        self._target_column = self._column_count if target_column is None else target_column
        self._rows = [_TableRow(self, cells) for cells in rows]
        self._mark_columns = {
            column: _REVIEW_MARKS[name]
            for column, name in enumerate(self._names)
            if name in _REVIEW_MARKS and self._holds_review_states(column)
        }
        for row in self._rows:
            if row.get_text(self._source_column).strip():
                self._add_unit(row)

    def _check_two_columns(self, rows: list[list[_Cell]]) -> None:
        unclear = [row for row in rows if any(cell.text for cell in row[2:])]
        unclear += [row for row in rows[:1] if len(row) > 1 and _count_headings(row) == len(row)]
        if unclear:
            raise self.create_error(
                self.get_line_number(unclear[0][0].start),
                "expected a text and its translation, "
                f'or a heading row with "source" or "{self.source.code}"',
            )

    def _holds_review_states(self, column: int) -> bool:
        """Return whether a column has review states, and not data such as Texas or shipped."""
        texts = [row.get_text(column).strip() for row in self._rows]
        return "needs-review" in texts or all(map(_REVIEW_STATE.fullmatch, texts))

    def _add_unit(self, row: _TableRow) -> None:
        cells = {name: row.get_text(column) for column, name in enumerate(self._names)}
        key = next((cells[name].strip() for name in _KEYS if name in cells), "")
        comment = join_comments(*map(cells.get, _COMMENTS))
        context = SegmentContext(comment=comment, key=split_key_words(key))
        segment = Segment(row.get_text(self._source_column), context=context, is_ui_string=True)
        is_marked = any(row.get_text(c) == mark for c, mark in self._mark_columns.items())
        target = Target(row.get_text(self._target_column), is_marked)
        path = tuple(filter(None, (key, *map(cells.get, _CONTEXTS))))
        line = self.get_line_number(row.cells[0].start)
        state = " ".join(filter(None, map(row.get_text, self._mark_columns)))
        self.units.append(
            Unit(line, segment, self._write, target, path, key=key, state=state, node=row)
        )

    def check_translations(self) -> None:
        """Refuse a table with no heading whose second column is in the source language."""
        translated = [] if self._header else [unit for unit in self.units if unit.translation]
        words = [word for unit in translated[:200] for word in WORD.findall(unit.target.text)]
        differs = any(unit.target.text != unit.segment.text for unit in translated)
        share = measure_known_share(words, self.source)
        if differs and share >= 0.75 and share > measure_known_share(words, self.target):
            raise self.create_error(
                translated[0].line,
                f"the table has no heading row, and its second column is {self.source.name} and "
                f'not a translation; add a heading row such as "key{self._separator}source", '
                "or translate whole lines with --format text",
            )

    def adopt_output(self, output: Self) -> None:
        """Map the output's columns to ours by heading, and add those that only it has."""
        super().adopt_output(output)
        if output._separator != self._separator and output._column_count > 1:
            self._change_separator(output._separator)
        unmapped = dict(enumerate(cell.text for cell in self._header))
        next_column = self._column_count
        for output_column in range(output._column_count if self._header and output._header else 0):
            heading = _TableRow(output, output._header).get_text(output_column)
            is_target = output_column == output._target_column
            column = next((c for c, text in unmapped.items() if text == heading), None)
            if is_target and not self._lacks_target:
                continue
            if column is None:
                column, next_column = next_column, next_column + 1
                self._added_headings[column] = heading
            unmapped.pop(column, None)
            if is_target:
                self._target_column, self._lacks_target = column, False
            elif column != self._source_column:
                self._output_columns[column] = output_column
                if output_column in output._mark_columns:
                    self._mark_columns[column] = output._mark_columns[output_column]
        if self._lacks_target:
            self._target_column = next_column

    def _change_separator(self, separator: str) -> None:
        rows = list(self._scan_rows())
        self._separator = separator
        lines = (separator.join(self._quote(c.text, c.is_quoted) for c in row) for row in rows)
        self.text = BOM * self.start + self.newline.join(lines)
        self.units = []
        vars(self).pop("line_starts", None)
        self._read_rows()

    def _write_language(self) -> None:
        headings = {self._target_column: self.target.tag} if self._lacks_target else {}
        if self._header:
            self._set_cells(self._header, self._added_headings | headings)

    def _find_separator(self) -> str:
        """Return the separator that gives a heading row or, failing that, the most even rows."""
        if hint := regex.match(r"\ufeff?sep=(.)\r?\n", self.text):
            return hint[1]

        lines = self.text[:20_000].splitlines()[:20]
        unquoted = [regex.sub('"[^"]*"', "", line) for line in lines if line.strip()]

        def score_separator(separator: str) -> tuple[bool, bool]:
            rows = (
                [_Cell(0, 0, text.strip(f'{BOM}"'), False) for text in line.split(separator)]
                for line in lines[:_MAX_HEADER_ROW]
                if separator in line
            )
            is_even = all(separator in line for line in unquoted[:-1] or unquoted or [""])
            return any(map(self._is_header, rows)), is_even

        is_tsv = ".tsv" in self.path.name.lower()
        best = max("\t,;" if is_tsv else ",;\t", key=score_separator)
        if score_separator(best)[0]:
            return best
        return self.template._separator if self.template else "\t" if is_tsv else best

    def _is_header(self, row: list[_Cell]) -> bool:
        names = list(map(_get_name, row))
        is_alone = len(row) == 1 and (names[0] == "source" or self.source.is_called(names[0]))
        has_source = _find_column(names, self.source, _SOURCE) is not None
        return has_source and (_count_headings(row) > 1 or is_alone)

    def _scan_rows(self) -> Iterator[list[_Cell]]:
        """Yield the rows. Tab-separated files often have stray quotation marks, which are text."""
        is_tsv, separator = self._separator == "\t", regex.escape(self._separator)
        quoted = _TSV_QUOTED if is_tsv else r'"((?:[^"]|"")*+)"'
        pattern = regex.compile(rf"(?: *{quoted} *|([^{separator}\r\n]*))({separator}|\r\n?|\n|\Z)")
        row: list[_Cell] = []
        for cell in pattern.finditer(self.text, pos=self.start):
            is_quoted = cell[1] is not None
            if not is_quoted and not is_tsv and cell[2].startswith('"'):
                raise self.create_error(
                    self.get_line_number(cell.start()), "a quoted cell does not end at a separator"
                )
            text = cell[1].replace('""', '"') if is_quoted else cell[2]
            row.append(_Cell(cell.start(), cell.start(3), text, is_quoted))
            if cell[3] != self._separator:
                yield row
                row = []

    def _write(self, unit: Unit, target: Target) -> None:
        row: _TableRow = unit.node
        values: dict[int, str] = {}
        if unit.previous and unit.previous.node.table is self._output:
            for column, output_column in self._output_columns.items():
                if column in self._mark_columns or not row.get_text(column):
                    values[column] = unit.previous.node.get_text(output_column)
        for column, mark in self._mark_columns.items():
            state = values.get(column, row.get_text(column)).strip().lower()
            is_outdated = (unit.previous or unit).translation and _APPROVED_STATE.fullmatch(state)
            if target.needs_review and (state in ("", "false") or is_outdated):
                values[column] = mark
        text = target.text
        is_new = not unit.previous or text != unit.previous.target.text
        if is_new and text != unit.target.text and text[:1] != unit.segment.text[:1]:
            text = escape_formula(text)
        self._set_cells(row.cells, values | {self._target_column: text})

    def _set_cells(self, row: list[_Cell], values: dict[int, str]) -> None:
        for column in range(max(values, default=-1) + 1):
            is_filled = column < len(row) and row[column].text
            is_quoted = row[column if is_filled else self._source_column].is_quoted
            text = self._quote(values.get(column, ""), is_quoted)
            if column >= len(row):
                self.insert(row[-1].end, self._separator + text)
            elif values.get(column, row[column].text) != row[column].text:
                start, end = row[column][:2]
                if start == end:
                    self.insert(start, text)
                else:
                    self.replace(start, end, text)

    def _quote(self, text: str, is_forced: bool) -> str:
        if self._separator == "\t":
            is_special = bool(regex.search(r'[\t\r\n]|^ *"(?:[^"]|"")*+(?:" *)?$', text))
        else:
            is_special = any(character in text for character in f'{self._separator}"\r\n')
        return (
            '"{}"'.format(text.replace('"', '""')) if is_special or (is_forced and text) else text
        )


def escape_formula(text: str) -> str:
    """Put a space before text that a spreadsheet would evaluate."""
    return f" {text}" if text.startswith(tuple("=+-@")) else text


def _get_name(cell: _Cell) -> str:
    return " ".join(cell.text.lower().replace("_", " ").partition("(")[0].split())


def _count_headings(row: list[_Cell]) -> int:
    """Count the cells that could name a column."""
    known = (*_SOURCE, *_TARGET, *_KEYS, *_COMMENTS, *_REVIEW_MARKS)
    return sum(
        name in known or any(language.is_called(name.replace(" ", "-")) for language in LANGUAGES)
        for name in map(_get_name, row)
    )


def _find_column(names: list[str], language: Language, headings: tuple[str, ...]) -> int | None:
    columns = [
        column
        for column, name in enumerate(names)
        if matches_locale(name.replace(" ", "-"), language) and name not in _KEYS
    ]
    return next(iter(columns + [names.index(name) for name in headings if name in names]), None)
