"""Wiktionary's translation tables: ``bank {n} (edge of river or lake) :: Ufer {n}``."""

import re
from collections.abc import Iterator
from itertools import islice

from ufer.lexicon.entry import LexiconEntry, LexiconTerm
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_lines
from ufer.text.languages import Language

_TITLE = re.compile(r"# English :: (\S+) dictionary")
_ROW = re.compile(r"(.+?) \{([\w -]+)\}(?: \[[^\]]*\])*(?: \((.*)\))?(?: SEE: .*)? ::(.*)")
_ANNOTATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|/[^/]*/")
_GENDER = re.compile(r"\{([mfn]?)-?(p?)\}")
_PARTS_OF_SPEECH = {"n": "n", "v": "v", "adj": "a", "adv": "r"}
_LANGUAGE_NAMES = {"Mandarin": "Chinese", "Standard_Arabic": "Arabic"}
_USAGE_LABEL = re.compile(r"\[[^\]]*(vulgar|offensive|pejorative|derogatory|slur|archaic|obsolete)")


def is_wiktionary_table(path: StrPath) -> bool:
    return any(_TITLE.match(line) for line in islice(read_lines(path), 1))


def read_wiktionary(path: StrPath, source: Language, target: Language) -> Iterator[LexiconEntry]:
    """Read one entry for each sense, from or into English. Words marked as rude are left out."""
    for number, line in enumerate(read_lines(path), 1):
        if title := _TITLE.match(line):
            name = _LANGUAGE_NAMES.get(title[1], title[1])
            if {source.name, target.name} != {"English", name}:
                raise InputError(
                    f"{path}: is an English-{name} table, not {source.name}-{target.name}"
                )
        elif line.strip() and not line.startswith("#") and "::" not in line:
            raise InputError(f"{path}, line {number}: expected 'word {{n}} (gloss) :: translation'")
        elif (row := _ROW.fullmatch(line)) and row[2] in _PARTS_OF_SPEECH:
            sides = [LexiconTerm(row[1])], list(_parse_terms(row[4]))
            sources, targets = sides if source.code == "en" else sides[::-1]
            yield LexiconEntry(sources, targets, _PARTS_OF_SPEECH[row[2]], note=row[3] or "")


def _parse_terms(text: str) -> Iterator[LexiconTerm]:
    for item in re.split(r"[,;](?![^\[(]*[\])])", re.sub(r" /[^/]*/", "", text)):
        gender = _GENDER.search(item)
        words = re.sub(r"\{[^{}]*\}", "", _ANNOTATION.sub("", item)).split()
        if words and not _USAGE_LABEL.search(item):
            yield LexiconTerm(" ".join(words), (gender[2] or gender[1]) if gender else "")
