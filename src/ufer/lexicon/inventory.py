"""A sense inventory: the synsets of words in any languages, with their glosses and relations."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ufer.documents.tabbed import read_tsv_rows
from ufer.lexicon import princeton
from ufer.lexicon.lmf import read_lmf
from ufer.lexicon.tables import EXPORT_ROW, TAB_ROW, XLWSD_ROW, read_export, read_tab, read_xlwsd
from ufer.lexicon.wordnet import SynsetDescription, WordnetRecord
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import hash_file, hash_values, open_cached_database
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, require_file
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import get_language_code

_FORMAT = 1
_SCHEMA = """
CREATE TABLE sense (language, lookup, pos, id, word, rank, key, UNIQUE (language, lookup, id));
CREATE TABLE alias (id, name, PRIMARY KEY (id, name)) WITHOUT ROWID;
CREATE TABLE meaning (id PRIMARY KEY, gloss, broader, related) WITHOUT ROWID;
"""
_ALIASES = "SELECT b.id FROM alias a JOIN alias b USING (name) WHERE a.id = ?1"
_EXAMPLE = re.compile(r'"([^"]+)"')


class Synset(NamedTuple):
    id: str
    words: list[str]  # in English, if the inventory has them
    gloss: str  # the definition, and any examples in quotation marks
    hypernym: str  # the id of its hypernym
    related: list[str]  # the ids of its other neighbours

    @property
    def definition(self) -> str:
        return self.gloss.partition('"')[0].strip(" ;:")

    @property
    def examples(self) -> list[str]:
        return _EXAMPLE.findall(self.gloss)


class WordSense(NamedTuple):
    synset: Synset
    pos: str
    rank: int  # among the word's senses, from 1; 0 if the inventory has them in no order
    key: str  # WordNet's sense key, if it has one


class Inventory:
    """Wordnet files, on top of Princeton WordNet: the one in ``wordnet``, or else version 3.0."""

    def __init__(self, paths: Sequence[StrPath] = (), wordnet: StrPath | None = None) -> None:
        files = [require_file(path) for path in paths]
        directory = _find_database_directory(wordnet) if wordnet else None
        database_files = (
            sorted([*directory.glob("data.*"), *directory.glob("index.*")]) if directory else []
        )
        hashes = [hash_file(file) for file in [*files, *(database_files or [princeton.TABLE])]]
        self.fingerprint = hash_values(_FORMAT, hashes, [file.name for file in files])
        self._database = open_cached_database(
            f"inventory-{self.fingerprint}.sqlite",
            lambda database: _fill_database(database, files, directory),
        )
        self.find_senses = lru_cache(maxsize=100_000)(self._find_senses)
        self.get_synset = lru_cache(maxsize=200_000)(self._load_synset)
        self.find_words = lru_cache(maxsize=200_000)(self._find_words)

    def has_language(self, language: str) -> bool:
        query = "SELECT 1 FROM sense WHERE language = ? LIMIT 1"
        return bool(self._database.execute(query, (language,)).fetchone())

    def _find_senses(self, lemma: str, language: str) -> list[WordSense]:
        """Return a lemma's senses in every part of speech, in the inventory's order."""
        rows = self._database.execute(
            "SELECT id, pos, rank, key FROM sense WHERE language = ? AND lookup = ? "
            "ORDER BY rank = 0, rank, rowid",
            (language, _normalize_word(lemma)),
        )
        return [WordSense(self.get_synset(name), *rest) for name, *rest in rows]

    def _load_synset(self, name: str) -> Synset:
        gloss, hypernym, related = self._database.execute(
            f"SELECT gloss, broader, related FROM meaning WHERE id IN ({_ALIASES}) "
            "ORDER BY id != ?1",
            (name,),
        ).fetchone() or ("", "", "")
        return Synset(name, self.find_words(name, "en"), gloss, hypernym, related.split())

    def _find_words(self, synset: str, language: str) -> list[str]:
        """Return a synset's words in a language."""
        rows = self._database.execute(
            f"SELECT word FROM sense INDEXED BY by_synset WHERE id IN ({_ALIASES}) "
            "AND language = ?2 ORDER BY rowid",
            (synset, language),
        )
        return list(dict.fromkeys(word for (word,) in rows))

    def find_synset_id(self, key: str) -> str | None:
        """Return the id of the synset that a WordNet sense key belongs to."""
        senses = self.find_senses(key.partition("%")[0], "en")
        return next((sense.synset.id for sense in senses if sense.key == key.lower()), None)


def _normalize_word(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("_", " ")


def _find_database_directory(path: StrPath) -> Path:
    expanded_path = Path(path).expanduser()
    for directory in (expanded_path, expanded_path / "dict"):
        if (directory / "data.noun").is_file():
            return directory
    raise InputError(f"{path}: not a directory of WordNet's database files (no data.noun)")


def read_first_rows(path: Path) -> list[str]:
    """Return the first lines that are neither blank nor comments, to tell a file's format by."""
    lines = ("\t".join(cells) for _, cells in read_tsv_rows(path, keyed=True))
    if not (first := list(islice((line for line in lines if not line.startswith("#")), 5))):
        raise InputError(f"{path}: the lexicon is empty")
    return first


def find_inventory_reader(path: Path) -> Callable[[Path], Iterable[WordnetRecord]] | None:
    """Return the reader for a file, if it is an inventory and not a lexicon of another kind."""
    first = read_first_rows(path)
    if first[0].lstrip().startswith("<"):
        return read_lmf
    readers = ((TAB_ROW, read_tab), (XLWSD_ROW, read_xlwsd), (EXPORT_ROW, read_export))
    return next((read for pattern, read in readers if any(map(pattern.match, first))), None)


def _read_inventory_records(files: list[Path], directory: Path | None) -> Iterator[WordnetRecord]:
    """Yield what the files hold, and then Princeton WordNet as far as it is needed.

    English words with ids of another kind are an inventory of their own, which it must not join.
    """
    has_own_english = False
    for record in (
        record for file in files if (read := find_inventory_reader(file)) for record in read(file)
    ):
        if not isinstance(record, SynsetDescription):
            record = record._replace(language=get_language_code(record.language))
            has_own_english |= record.language == "en" and not TAB_ROW.match(f"{record.id}\t")
        yield record
    for record in princeton.extract_records(
        princeton.read_database(directory) if directory else princeton.read_shipped_rows()
    ):
        if isinstance(record, SynsetDescription) or not has_own_english:
            yield record


def _fill_database(database: sqlite3.Connection, files: list[Path], directory: Path | None) -> None:
    database.executescript(_SCHEMA)
    with create_progress_bar("Reading the inventory", None, "entries") as bar:
        for chunk in split_chunks(_read_inventory_records(files, directory), 20_000):
            members = [record for record in chunk if not isinstance(record, SynsetDescription)]
            descriptions = [record for record in chunk if isinstance(record, SynsetDescription)]
            database.executemany(
                "INSERT INTO sense VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                "rank = excluded.rank, key = excluded.key WHERE key = '' AND excluded.key != ''",
                [
                    (
                        m.language,
                        _normalize_word(m.word),
                        m.pos,
                        m.id,
                        m.word.replace("_", " "),
                        *m[-2:],
                    )
                    for m in members
                ],
            )
            database.executemany(
                "INSERT OR IGNORE INTO alias VALUES (?, ?)",
                [(m.id, m.synset) for m in members] + [(m.id, m.id) for m in descriptions],
            )
            database.executemany(
                "INSERT OR IGNORE INTO meaning VALUES (?, ?, ?, ?)",
                [(m.id, m.gloss, m.hypernym, " ".join(m.related)) for m in descriptions if m.gloss],
            )
            bar.update(len(chunk))
    database.executescript(
        "CREATE INDEX by_synset ON sense (id); CREATE INDEX by_name ON alias (name);"
    )
