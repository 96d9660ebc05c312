"""Parallel text: a source sentence, a tab and its translation on each line, or a bilingual file."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ufer.documents import find_format, get_suffix, open_document
from ufer.documents.tabbed import read_tsv_rows
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import Language, measure_known_share
from ufer.text.segments import extract_plain_text
from ufer.text.words import WORD

_SAMPLE_ROW_COUNT = 200  # rows, by which the order of the columns is told
_HEADINGS = (("source", "src"), ("target", "tgt", "translation"))

_NumberedRow = tuple[int, list[str]]


def read_pairs(path: StrPath, *languages: Language) -> Iterator[tuple[str, str]]:
    """Stream the sentence pairs of a file, skipping blank rows.

    Given the source and the target language, it reads TMX, XLIFF, PO and CSV too, and
    tab-separated columns may have a heading and stand in either order.
    """
    if languages and (
        find_format(get_suffix(path)) in ("tmx", "xliff", "po") or get_suffix(path) == ".csv"
    ):
        yield from _read_translated_units(path, languages[0], languages[1])
        return
    rows = read_tsv_rows(path)
    first, is_swapped = list(islice(rows, _SAMPLE_ROW_COUNT)), False
    if languages:
        first, is_swapped = _detect_layout(first, languages[0], languages[1])
    for number, cells in chain(first, rows):
        if len(cells) < 2 or not all(cells[:2]) or any(cells[2:]):
            raise InputError(
                f"{path}, line {number}: expected a sentence, a tab and its translation, "
                f"found {cells!r:.80}"
            )
        yield (cells[1], cells[0]) if is_swapped else (cells[0], cells[1])


def sample_pairs(path: StrPath, limit: int, *languages: Language) -> list[tuple[str, str]]:
    """Return up to ``limit`` pairs, evenly spaced through the file."""
    step = sum(1 for _ in read_pairs(path, *languages)) // limit + 1
    return list(islice(read_pairs(path, *languages), 0, None, step))


def _read_translated_units(
    path: StrPath, source: Language, target: Language
) -> Iterator[tuple[str, str]]:
    for unit in open_document(path, source, target).units:
        translation = unit.segment._replace(text=unit.translation or "")
        source_text, target_text = (
            " ".join(extract_plain_text(side).split()) for side in (unit.segment, translation)
        )
        if source_text and target_text:
            yield source_text, target_text


def _detect_layout(
    rows: list[_NumberedRow], source: Language, target: Language
) -> tuple[list[_NumberedRow], bool]:
    """Return the rows below any title and heading, and whether the translations come first."""
    for index, (_, cells) in enumerate(rows):
        if not any(cells[1:]):  # a title, if a heading follows
            continue
        for is_swapped, names in ((False, cells[:2]), (True, cells[1::-1])):
            if _is_heading(names, source, target):
                return rows[index + 1 :], is_swapped
        break
    columns = [
        [
            word
            for _, cells in rows
            for cell in cells[side : side + 1]
            for word in WORD.findall(cell)
        ]
        for side in (0, 1)
    ]
    known_share = measure_known_share(columns[0], source) + measure_known_share(columns[1], target)
    if known_share > 1.5:
        return rows, False
    return rows, measure_known_share(columns[0], target) + measure_known_share(
        columns[1], source
    ) > known_share + 0.5


def _is_heading(names: Sequence[str], *languages: Language) -> bool:
    return all(
        name.lower() in headings or lang.is_called(name)
        for name, headings, lang in zip(names, _HEADINGS, languages, strict=True)
    )
