"""Any number of lexicon files as one table in the cache."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ufer.documents import find_format, get_suffix
from ufer.lexicon.ding import read_ding
from ufer.lexicon.entry import LexiconEntry, LexiconTerm, Link
from ufer.lexicon.induced import induce_lexicon
from ufer.lexicon.inventory import find_inventory_reader, read_first_rows
from ufer.lexicon.princeton import extract_records, read_shipped_rows
from ufer.lexicon.wiktionary import is_wiktionary_table, read_wiktionary
from ufer.lexicon.wordlist import read_word_pairs
from ufer.lexicon.wordnet import join_wordnets
from ufer.runtime.cache import hash_file, hash_values, open_cached_database
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, require_file
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import Language
from ufer.text.words import WORD, Occurrence, lemmatize, starts_sentence

_FORMAT = 4
_MAX_PHRASE_LENGTH = 3
_SCHEMA = """
CREATE TABLE link (
    source, target, entry, lexicon, pos, main, computing,
    source_rank, target_rank, synonyms, note, phrase);
CREATE TABLE noun (text, gender, plural);
"""


class Lexicon(PickledByArguments):
    """The one-word translations of source words and short phrases. No files give an empty one."""

    def __init__(
        self,
        paths: Sequence[StrPath],
        source: Language,
        target: Language,
        parallel: StrPath | None = None,
    ) -> None:
        formats = {path: _detect_format(path) for path in map(require_file, paths)}
        files = dict(sorted({hash_file(path): path for path in formats}.items()))
        ordered = {path: formats[path] for path in files.values()}
        sources = list(files)
        if parallel:
            ordered[require_file(parallel)] = "parallel"
            sources += ["parallel", hash_file(parallel)]
        self.fingerprint = hash_values(_FORMAT, sources, source.code, target.code)
        self._database = open_cached_database(
            f"lexicon-{self.fingerprint}.sqlite",
            lambda database: _fill_database(database, _read_lexicons(ordered, source, target)),
        )
        self.find_links = lru_cache(maxsize=100_000)(self._find_links)
        self.find_translations = lru_cache(maxsize=100_000)(self._find_translations)

    def _find_links(self, word: str) -> list[Link]:
        """Return the translations of a term and of two-word phrases that hold it."""
        rows = self._database.execute(
            "SELECT * FROM link WHERE source = ?", (_normalize_term(word),)
        )
        return [Link(*row[1:]) for row in rows]

    def _find_translations(self, word: str) -> dict[str, float]:
        """Return the translations of a term itself, with how prominently they are listed."""
        found: dict[str, float] = {}
        for link in self.find_links(word):
            if not link.phrase:
                found[link.target] = found.get(link.target, 0) + link.prominence
        return found

    def rank_translations(self, word: str) -> list[str]:
        """Return a term's translations, the most prominent first."""
        prominences = self.find_translations(word)
        return sorted(prominences, key=lambda target: -prominences[target])

    def find_lemma(self, word: Occurrence, source: Language) -> str:
        """Return the lemma under which a source word is listed."""
        text = word.word
        if not source.capitalises_nouns and (text.isupper() or starts_sentence(word)):
            text = text.lower()
        base = lemmatize(text, source)
        return base if self.find_links(base) or not self.find_links(text) else text

    def find_noun_forms(self, word: str) -> list[LexiconTerm]:
        """Return the genders and plurals given for a target noun, most often given first."""
        rows = self._database.execute(
            "SELECT * FROM noun WHERE text = ? GROUP BY gender, plural "
            "ORDER BY count(*) DESC, gender, plural",
            (word,),
        )
        return [LexiconTerm(*row) for row in rows]


def _normalize_term(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("-", " ")


def _detect_format(path: Path) -> str:
    if find_format(suffix := get_suffix(path)) not in (None, "text", "table", "android"):
        raise InputError(f"{path}: a {suffix} file is not in a known lexicon format")
    if is_wiktionary_table(path):
        return "wiktionary"
    if find_inventory_reader(path):
        return "wordnet"
    return "ding" if any("::" in line for line in read_first_rows(path)) else "pairs"


def _read_lexicons(
    formats: dict[Path, str], source: Language, target: Language
) -> Iterator[Iterable[LexiconEntry]]:
    """Yield the entries of each lexicon. All wordnet files together make one."""
    wordnets = {
        path: read(path)
        for path, kind in formats.items()
        if kind == "wordnet" and (read := find_inventory_reader(path))
    }
    if wordnets:
        yield join_wordnets(wordnets, extract_records(read_shipped_rows()), source, target)
    readers = {
        "ding": read_ding,
        "pairs": read_word_pairs,
        "parallel": induce_lexicon,
        "wiktionary": read_wiktionary,
    }
    yield from (
        readers[kind](path, source, target) for path, kind in formats.items() if kind in readers
    )


def _fill_database(
    database: sqlite3.Connection, lexicons: Iterable[Iterable[LexiconEntry]]
) -> None:
    database.executescript(_SCHEMA)
    entries = ((index, entry) for index, entries in enumerate(lexicons) for entry in entries)
    with create_progress_bar("Reading lexicons", None, "entries") as bar:
        for number, (index, entry) in enumerate(entries):
            targets = [(rank, t) for rank, t in enumerate(entry.targets) if WORD.fullmatch(t.text)]
            database.executemany(
                "INSERT INTO noun VALUES (?, ?, ?)", [t for _, t in targets if t.gender or t.plural]
            )
            entry_fields = (number, index, entry.pos, entry.main, entry.computing)
            database.executemany(
                "INSERT INTO link VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (word, target.text, *entry_fields, rank, order, *rest)
                    for word, rank, *rest in (_list_lookup_rows(entry) if targets else ())
                    for order, target in targets
                ],
            )
            bar.update()
    database.executescript(
        "CREATE INDEX by_source ON link (source);CREATE INDEX by_text ON noun (text);"
    )


def _list_lookup_rows(entry: LexiconEntry) -> Iterator[tuple[str, int, str, str, str]]:
    """Yield each word that leads to an entry, with its rank, synonyms, note and phrase."""
    for rank, term in enumerate(entry.sources):
        key = _normalize_term(term.text)
        words = key.split()
        if len(words) <= _MAX_PHRASE_LENGTH:
            others = "; ".join(other.text for other in entry.sources[:6] if other != term)
            yield key, rank, others, entry.note, ""
            for word in words if len(words) == 2 else ():
                yield word, rank, others, entry.note, key
