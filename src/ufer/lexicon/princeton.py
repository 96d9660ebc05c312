"""Princeton WordNet: its database files, and the table of version 3.0 that ships with ufer.

The table is under the terms in princeton-license.txt. Each of its rows has a synset's id, its
senses, its relations and its gloss.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ufer.lexicon.wordnet import SynsetDescription, SynsetMember, WordnetRecord
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_lines

TABLE = Path(__file__).with_name("princeton.tsv.xz")
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_HYPERNYM_POINTERS = ("@", "@i")
_IGNORED_POINTERS = (
    "!",
    "~i",
    "-c",
    "-r",
    "-u",
    ";r",
    ";u",
)  # antonyms, long lists of names, and labels


class SynsetRow(NamedTuple):
    """A synset as the table has it. ``senses`` are ``word#number#end of the sense key``."""

    id: str
    senses: str
    hypernym: str
    related: str
    gloss: str


def read_shipped_rows() -> Iterator[SynsetRow]:
    return (SynsetRow(*line.split("\t")) for line in read_lines(TABLE))


def extract_records(rows: Iterator[SynsetRow]) -> Iterator[WordnetRecord]:
    for row in rows:
        for word, number, key in (sense.split("#") for sense in row.senses.split()):
            yield SynsetMember(
                row.id, row.id[-1], "en", word, row.id, int(number), f"{word}%{key}".lower()
            )
        yield SynsetDescription(row.id, row.gloss, row.hypernym, tuple(row.related.split()))


def read_database(directory: Path) -> Iterator[SynsetRow]:
    """Read the files ``data.noun``, ``index.noun`` and so on, as the wndb manual page has them."""
    for pos, name in FILES.items():
        file, number = directory / f"index.{name}", 0
        try:
            order: dict[tuple[str, str], int] = {}
            for number, line in _read_records(file):  # noqa: B007
                word, _, count, *rest = line.split()
                order |= {(word, offset): n for n, offset in enumerate(rest[-int(count) :], 1)}
            file = directory / f"data.{name}"
            first_words = {
                line[:8]: line.split()[4:6] for _, line in _read_records(file) if pos == "a"
            }
            for number, line in _read_records(file):  # noqa: B007
                yield _parse_row(line, pos, order, first_words)
        except (ValueError, LookupError) as error:
            raise InputError(f"{file}, line {number}: not a WordNet database record") from error


def _read_records(file: Path) -> Iterator[tuple[int, str]]:
    return ((n, line) for n, line in enumerate(read_lines(file), 1) if line[:1].strip())


def _parse_row(
    line: str, pos: str, order: dict[tuple[str, str], int], first_words: dict[str, list[str]]
) -> SynsetRow:
    head, _, gloss = line.partition("|")
    offset, file, kind, count, *rest = head.split()
    words, (links, *rest) = rest[: 2 * int(count, 16)], rest[2 * int(count, 16) :]
    pointers = [
        (rest[i], f"{rest[i + 1]}-{rest[i + 2].replace('s', 'a')}")
        for i in range(0, 4 * int(links), 4)
    ]
    satellite = ":"
    if kind == "s":  # its key names the first word of the adjective that it is similar to
        word, index = first_words[next(other for symbol, other in pointers if symbol == "&")[:8]]
        satellite = f"{_remove_position_mark(word)}:{int(index, 16):02}"
    senses = [
        f"{word}#{order[word.lower(), offset]}#"
        f"{'nvars'.index(kind) + 1}:{file}:{int(index, 16):02}:{satellite}"
        for word, index in zip(map(_remove_position_mark, words[::2]), words[1::2], strict=True)
    ]
    hypernym = next((other for symbol, other in pointers if symbol in _HYPERNYM_POINTERS), "")
    related = dict.fromkeys(
        o for symbol, o in pointers if symbol not in _IGNORED_POINTERS and o != hypernym
    )
    return SynsetRow(
        f"{offset}-{pos}", " ".join(senses), hypernym, " ".join(related), gloss.strip()
    )


def _remove_position_mark(word: str) -> str:
    """Take off an adjective's mark of position, such as ``(p)``."""
    return re.sub(r"\(\w+\)$", "", word)
