"""Glossary and word-list files: tables of terms, and TBX."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from ufer.documents import get_suffix
from ufer.documents.table import escape_formula
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_bytes, read_table, write_lines
from ufer.text.languages import Language, measure_known_share
from ufer.text.words import WORD

_REVERSAL_MARGIN = 0.25  # in the sum of both columns' shares of known words
_HEADINGS = (
    ("source", "src", "term", "word", "lemma"),
    ("target", "tgt", "translation"),
    ("sense", "meaning", "description", "definition"),
)


def read_term_rows(
    path: StrPath, source: Language, target: Language, has_senses: bool
) -> list[tuple[int, list[str]]]:
    """Return numbered rows of a term, its translation and, with ``has_senses``, any sense.

    A heading row may put the columns in any order, and add others, which are skipped. Unless it
    names the languages, the words show which of the first two columns is in which.
    """
    expected = (
        "a term, its translation and an optional sense"
        if has_senses
        else "a word and its translation"
    )
    columns: list[int] | None = None
    column_count, names_languages = 2 + has_senses, False
    rows = []
    for line, cells in read_table(path):
        if columns is None:
            if columns := _find_columns(cells, source, target)[:column_count]:
                column_count, names_languages = len(cells), any(map(source.is_called, cells))
                continue
            columns = list(range(column_count))
        row = [cells[column] if column < len(cells) else "" for column in columns]
        if len(cells) > column_count or not all(row[:2]):
            raise InputError(f"{path}, line {line}: expected {expected}, found {cells!r:.80}")
        rows.append((line, row))
    if not names_languages:
        forward = sum(measure_columns(rows, source, target))
        if forward + _REVERSAL_MARGIN < sum(measure_columns(rows, target, source)):
            return [(line, [row[1], row[0], *row[2:]]) for line, row in rows]
    return rows


def measure_columns(rows: list[tuple[int, list[str]]], *languages: Language) -> list[float]:
    """Return for each column the share of its words that its language's dictionary holds."""
    sample = [row for _, row in rows[:: len(rows) // 2000 + 1]]
    return [
        measure_known_share(
            (word for row in sample for word in WORD.findall(row[column])), language
        )
        for column, language in enumerate(languages)
    ]


def _find_columns(cells: list[str], source: Language, target: Language) -> list[int]:
    """Return the columns of the term, translation and sense, or none if a row is no heading."""
    names = [cell.lower().removesuffix(" term").removesuffix(" word") for cell in cells]
    candidates = [
        [column for column, name in enumerate(names) if language and language.is_called(name)]
        + [names.index(heading) for heading in headings if heading in names]
        for language, headings in zip((source, target, None), _HEADINGS, strict=True)
    ]
    return [columns[0] for columns in candidates if columns] if all(candidates[:2]) else []


def read_glossary_rows(
    path: StrPath, source: Language, target: Language
) -> Iterator[tuple[int, list[str]]]:
    """Read a table or a term base. A TBX definition counts only to tell a term's entries apart."""
    if get_suffix(path) not in (".tbx", ".xml"):
        yield from read_term_rows(path, source, target, has_senses=True)
        return
    from ufer.documents.tbx import Tbx

    document = Tbx(Path(path), read_bytes(path), source, target)
    rows = list(document.rows())
    targets = Counter(term for term, _ in {(cells[0].lower(), cells[1]) for _, cells in rows})
    for number, (term, translation, definition) in rows:
        is_sense = document.has_senses or targets[term.lower()] > 1
        yield number, [term, translation, definition if is_sense else ""]


def write_glossary(path: StrPath, terms: Iterable[tuple[str, str]]) -> None:
    """Write each term with its commonest translation, since engines take only one."""
    best: dict[str, str] = {}
    for (term, translation), _ in Counter(terms).most_common():
        best.setdefault(term, translation)
    _write_table(path, sorted(best.items()))


def write_terms(
    path: StrPath, rows: list[tuple[str, str, str]], source: Language, target: Language
) -> None:
    """Write terms with their translation and sense, as TBX or a table, by the suffix of `path`."""
    if get_suffix(path) in (".tbx", ".xml"):
        from ufer.documents.tbx import format_tbx

        write_lines(path, [format_tbx(rows, source, target)])
    else:
        _write_table(path, [(source.tag, target.tag, "sense"), *rows])


def _write_table(path: StrPath, rows: Iterable[Iterable[str]]) -> None:
    separator = "," if get_suffix(path) == ".csv" else "\t"
    write_lines(path, (separator.join(_encode_cell(c, separator) for c in row) for row in rows))


def _encode_cell(text: str, separator: str) -> str:
    """Quote a cell that `read_table` would split, unquote or take for a comment."""
    text = escape_formula(text)
    is_special = regex.search(r'[\t"]|^\s*#|^ ' if separator == "\t" else r'[\t;,"]|^\s*#|^ ', text)
    return '"{}"'.format(text.replace('"', '""')) if is_special else text
