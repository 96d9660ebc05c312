"""Wordnets as lexicons: words in two languages translate each other if they share a synset."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ufer.lexicon.entry import LexiconEntry, LexiconTerm
from ufer.runtime.errors import InputError
from ufer.text.languages import Language

PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


class SynsetMember(NamedTuple):
    """A word in a synset."""

    synset: str  # a name by which files in other languages may know the synset too
    pos: str
    language: str
    word: str
    id: str  # the synset's name in its own file
    rank: int = 0  # its rank among the word's senses, commonest first; 0 if they have no order
    key: str = ""  # WordNet's sense key


class SynsetDescription(NamedTuple):
    """A synset's definition with any examples in quotation marks, and its neighbours' ids."""

    id: str
    gloss: str
    hypernym: str = ""
    related: tuple[str, ...] = ()


WordnetRecord = SynsetMember | SynsetDescription


def join_wordnets(
    files: dict[Path, Iterable[WordnetRecord]],
    english: Iterable[WordnetRecord],
    source: Language,
    target: Language,
) -> Iterator[LexiconEntry]:
    """Make an entry of each synset that has words in both languages.

    ``english`` is read only if one of them is English and no file has it.
    """
    synsets: defaultdict[tuple[str, str], tuple[dict[LexiconTerm, None], dict[LexiconTerm, None]]]
    synsets = defaultdict(lambda: ({}, {}))
    seen = set()

    def add_members(records: Iterable[WordnetRecord], is_known_only: bool) -> None:
        for synset, pos, lang, word in (
            record[:4] for record in records if isinstance(record, SynsetMember)
        ):
            if not is_known_only or (synset, pos) in synsets:
                for side, expected in enumerate((source, target)):
                    if expected.is_called(lang):
                        seen.add(expected.code)
                        synsets[synset, pos][side][LexiconTerm(word.replace("_", " "))] = None

    for members in files.values():
        add_members(members, is_known_only=False)
    if "en" in {source.code, target.code} - seen:
        add_members(english, is_known_only=True)
    entries = dict.fromkeys(
        (tuple(sources), tuple(targets), pos)
        for (_, pos), (sources, targets) in synsets.items()
        if sources and targets
    )
    if not entries:
        raise InputError(
            f"{', '.join(map(str, files))}: no synset has both {source.name} and {target.name} "
            "words; give a wordnet for each of the two languages"
        )
    yield from (LexiconEntry(list(left), list(right), pos) for left, right, pos in entries)
