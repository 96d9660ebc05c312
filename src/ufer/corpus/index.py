"""A corpus as a lemma index on disk.

SQLite's FTS5 finds the sentences that hold a word form, and a table leads from each lemma to its
forms, so each distinct form is lemmatised once and no sentence is.
"""

import json
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from itertools import islice
from random import Random

import simplemma

from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import get_cache_directory, hash_file, hash_values, open_cached_database
from ufer.runtime.cluster import PickledByArguments, map_chunks
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_lines
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import Language, measure_known_share
from ufer.text.sentences import split_sentences
from ufer.text.words import WORD, Occurrence, find_occurrences, lemmatize, list_words

_FORMAT = 1
_MAX_SENTENCE_LENGTH = 400  # characters; a longer line is stored as its sentences
_MAX_TOKENS_IN_MEMORY = 1_500_000  # distinct ones, to count in memory
_SCHEMA = """
CREATE TABLE sentence (id INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE form (form TEXT PRIMARY KEY, lemma TEXT, count INTEGER) WITHOUT ROWID;
CREATE TEMP TABLE seen (form TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE VIRTUAL TABLE search USING fts5(
    text, content='', detail=none, columnsize=0,
    tokenize="unicode61 remove_diacritics 0 categories 'L* M*'");
INSERT INTO search(search, rank) VALUES ('hashsize', 33554432);
"""
_INSERT_SEARCH_ROWS = "INSERT INTO search(rowid, text) SELECT ? + key, value FROM json_each(?)"


class Corpus(PickledByArguments):
    """Sentences in one language, found by lemma. The index is built on first use."""

    def __init__(self, path: StrPath, lang: Language, ray: str | None = None) -> None:
        self.language = lang
        self.fingerprint = _hash_corpus(path, lang)
        self._database = open_cached_database(
            f"corpus-{self.fingerprint}.sqlite",
            lambda database: _fill_database(database, path, lang, ray),
        )
        self.size: int = self._database.execute("SELECT max(id) FROM sentence").fetchone()[0]
        self.find_forms = lru_cache(maxsize=100_000)(self._find_forms)
        self.count_lemma = lru_cache(maxsize=300_000)(self._count_lemma)

    def _find_forms(self, word: str) -> dict[str, int]:
        """Return the forms of a lemma with their counts, commonest first."""
        return dict(
            self._database.execute(
                "SELECT form, count FROM form WHERE lemma = ?1 OR form = ?1 "
                "ORDER BY count DESC, form",
                (word,),
            )
        )

    def _count_lemma(self, word: str) -> int:
        """Return how often a lemma occurs, in any form."""
        return sum(self.find_forms(word).values())

    def list_frequent_lemmas(self, limit: int) -> list[tuple[str, int]]:
        """Return the commonest lemmas with their counts."""
        return self._database.execute(
            "SELECT lemma, sum(count) AS n FROM form GROUP BY lemma ORDER BY n DESC, lemma LIMIT ?",
            (limit,),
        ).fetchall()

    def sample_evenly(self, limit: int) -> list[str]:
        """Return up to ``limit`` sentences, evenly spaced through the corpus."""
        return self._read_sentences(range(1, self.size + 1, max(1, self.size // limit))[:limit])

    def sample_randomly(self, limit: int, seed: str) -> list[str]:
        """Return up to ``limit`` sentences at random."""
        return self._read_sentences(
            Random(seed).sample(range(1, self.size + 1), min(limit, self.size))
        )

    def _read_sentences(self, indices: Iterable[int]) -> list[str]:
        query = "SELECT text FROM sentence WHERE id = ?"
        return [self._database.execute(query, (index,)).fetchone()[0] for index in indices]

    def find_occurrences(self, word: str, limit: int) -> list[Occurrence]:
        """Return up to ``limit`` distinct sentences with a lemma, drawn from the whole corpus.

        The draw is fixed, and a smaller limit gives the start of a larger one's result.
        """
        forms = self.find_forms(word)
        if not forms:
            return []
        rows = self._database.execute(
            "SELECT (SELECT text FROM sentence WHERE id = found) FROM (SELECT rowid AS found "
            "FROM search WHERE search MATCH ? ORDER BY rowid * 2654435761 % 4294967296 LIMIT ?)",
            (" OR ".join(f'"{form}"' for form in forms), 4 * limit + 1000),
        )
        return list(islice(_find_matches(rows, forms), limit))


def _find_matches(rows: sqlite3.Cursor, forms: Iterable[str]) -> Iterator[Occurrence]:
    seen = set()
    for (text,) in rows:
        if text not in seen:  # the search ignores letter case, so a row may have no form
            seen.add(text)
            yield from sorted(
                occurrence
                for form in forms
                if form in text
                for occurrence in find_occurrences(form, text)
            )[:1]


def _hash_corpus(path: StrPath, lang: Language) -> str:
    return hash_values(_FORMAT, hash_file(path), lang.code, simplemma.__version__)


def check_language(path: StrPath, lang: Language) -> None:
    """Refuse a corpus that is empty, or whose first words are mostly not in ``lang``."""
    if (get_cache_directory() / f"corpus-{_hash_corpus(path, lang)}.sqlite").exists():
        return
    words = (word for line in read_lines(path) for word in WORD.findall(line) if len(word) > 3)
    sample = list(islice(words, 20_000))
    if not sample:
        raise InputError(f"{path}: the corpus holds no text")
    if (share := measure_known_share(sample, lang)) < 0.5:
        raise InputError(
            f"{path}: the corpus is not in {lang.name} "
            f"(only {share:.0%} of its first words are {lang.name} words)"
        )


def _preprocess_lines(
    lang: Language, lines: list[str]
) -> tuple[list[str], list[str], Counter[str]]:
    """Return the sentences of some lines, the same with spaces between words, and word counts."""
    sentences = []
    for raw in lines:
        line = " ".join(unicodedata.normalize("NFC", raw).split())
        if len(line) > _MAX_SENTENCE_LENGTH:
            sentences += [sentence.strip() for sentence in split_sentences(line, lang)]
        elif line:
            sentences.append(line)
    spaced = sentences if lang.has_spaces else [" ".join(list_words(s, lang)) for s in sentences]
    return sentences, spaced, Counter(" ".join(spaced).split())


def _lemmatize_rows(lang: Language, rows: list[tuple[str, int]]) -> list[tuple[str, str, int]]:
    return [(form, lemmatize(form, lang), count) for form, count in rows]


def _fill_database(
    database: sqlite3.Connection, path: StrPath, lang: Language, ray: str | None
) -> None:
    check_language(path, lang)
    database.executescript(_SCHEMA)
    tokens: Counter[str] = Counter()
    with create_progress_bar("Indexing the corpus", None) as bar, ThreadPoolExecutor(1) as writer:
        next_id = 1
        writing: Future[object] = writer.submit(lambda: None)
        batches = split_chunks(read_lines(path), 20_000)
        for sentences, spaced, counts in map_chunks(_preprocess_lines, lang, batches, ray):
            tokens.update(counts)
            writing.result()
            if len(tokens) > _MAX_TOKENS_IN_MEMORY:
                _count_forms(database, tokens)
            database.executemany(
                "INSERT INTO sentence VALUES (?, ?)", enumerate(sentences, next_id)
            )
            # As one statement, the slow part runs beside the next batch's Python.
            writing = writer.submit(
                database.execute, _INSERT_SEARCH_ROWS, (next_id, json.dumps(spaced))
            )
            next_id += len(sentences)
            bar.update(len(sentences))
        writing.result()
    _count_forms(database, tokens)
    with create_progress_bar("Lemmatising", None, "words") as bar:
        forms = split_chunks(database.execute("SELECT * FROM temp.seen"), 20_000)
        for rows in map_chunks(_lemmatize_rows, lang, forms, ray):
            database.executemany("INSERT INTO form VALUES (?, ?, ?)", rows)
            bar.update(len(rows))
    database.execute("CREATE INDEX by_lemma ON form (lemma)")


def _count_forms(database: sqlite3.Connection, tokens: Counter[str]) -> None:
    """Move the counts from memory to disk, so that memory does not grow with the corpus."""
    counts: Counter[str] = Counter()
    for token, count in tokens.items():
        for form in (token,) if token.isalpha() else WORD.findall(token):
            counts[form] += count
    database.executemany(
        "INSERT INTO temp.seen VALUES (?, ?) "
        "ON CONFLICT DO UPDATE SET count = count + excluded.count",
        sorted(counts.items()),
    )
    tokens.clear()
