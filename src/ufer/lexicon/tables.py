"""Tab-separated inventories: the Open Multilingual Wordnet's, XL-WSD's and BabelNet exports."""

import re
from collections.abc import Iterator
from pathlib import Path

from ufer.documents.tabbed import read_tsv_rows
from ufer.lexicon.wordnet import PARTS_OF_SPEECH, SynsetDescription, SynsetMember, WordnetRecord
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath

TAB_ROW = re.compile(r"\d{8}-[nvasr]\t", re.IGNORECASE)
XLWSD_ROW = re.compile(r"([^\t]+)#(noun|verb|adj|adv)(?:\s|$)", re.IGNORECASE)
EXPORT_ROW = re.compile(r"\S*\d\S*[nvar]\t[a-z_-]{2,8}\t\S", re.IGNORECASE)
_OTHER_POS = re.compile(r"[^\t]*#\S+(?:\t|$)")
_ID = re.compile(r"\S*\d")


def read_tab(path: StrPath) -> Iterator[WordnetRecord]:
    """Read an Open Multilingual Wordnet file: ``synset TAB language:lemma TAB word``."""
    default = ""
    for number, cells in _read_data_rows(path):
        if cells[0].startswith("#"):
            default = default or "".join(cells[1:2])
            continue
        if len(cells) < 3 or not TAB_ROW.match("\t".join(cells)):
            raise InputError(
                f"{path}, line {number}: expected a synset, a type and a word, split by tabs"
            )
        lang, _, kind = cells[1].lower().rpartition(":")
        if kind == "lemma":
            synset = cells[0].lower().replace("s", "a")
            yield SynsetMember(synset, synset[-1], lang or default, cells[2], synset)


def read_xlwsd(path: Path) -> Iterator[WordnetRecord]:
    """Read ``lemma#POS``, a tab and the synsets, which stand in no order of frequency."""
    if not (named := re.search(r"inventory\.([a-z]{2,3})\.", path.name.lower())):
        raise InputError(
            f"{path}: an XL-WSD inventory's name must give its language: inventory.de.txt"
        )
    for number, cells in read_tsv_rows(path, keyed=True):
        line = "\t".join(cells)
        if row := XLWSD_ROW.match(line):
            pos = PARTS_OF_SPEECH[row[2].upper()]
            for synset in line[row.end() :].lower().split():
                yield SynsetMember(synset, pos, named[1], row[1], synset)
        elif not line.startswith("#") and not _OTHER_POS.match(line):
            raise InputError(f"{path}, line {number}: expected lemma#POS, a tab and synsets")


def read_export(path: Path) -> Iterator[WordnetRecord]:
    """Read a synset, a language, a word and an optional gloss, with a word's commonest first."""
    for number, cells in _read_data_rows(path):
        if EXPORT_ROW.match("\t".join(cells)):
            synset, lang, word, *gloss = cells
            synset = synset.lower()
            yield SynsetMember(synset, synset[-1], lang, word, synset, number)
            yield SynsetDescription(synset, " ".join(gloss).strip())
        elif not cells[0].startswith("#"):
            raise InputError(
                f"{path}, line {number}: expected a synset that ends in n, v, a or r, "
                "a language and a word, split by tabs"
            )


def _read_data_rows(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows but for titles and headings at the top, which start with a word, not an id."""
    started, heading = False, 0
    for number, cells in read_tsv_rows(path, keyed=True):
        if cells[0].startswith("#"):
            yield number, cells
        elif started or not cells[0] or _ID.match(cells[0]):
            started = True
            yield number, cells
        else:
            heading = heading or number
    if heading and not started:
        raise InputError(f"{path}, line {heading}: no row starts with a synset")
