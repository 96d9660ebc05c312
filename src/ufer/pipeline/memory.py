"""Translation memories: people's translations, indexed once and found by their text or words."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from ufer.corpus import read_pairs
from ufer.documents import find_format, get_suffix, open_document
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import hash_file, hash_values, open_cached_database
from ufer.runtime.errors import InputError
from ufer.text.languages import Language
from ufer.text.segments import Segment, SegmentContext
from ufer.text.words import lemmatize, list_words

_INDEX_FORMAT = 2
_SCHEMA = """
CREATE TABLE pair (source, translation, comment, key, is_ui_string, number, notation);
CREATE VIRTUAL TABLE words USING fts5(lemmas, content='', detail=none);
CREATE TABLE meta (fingerprint);
"""
_MAX_EXAMPLE_LENGTH = 400  # characters; the words of a longer source are not indexed
_MAX_CANDIDATE_COUNT = 50
_TARGET_PREFIX = ">"  # of a translation's words in the index

type TranslatedSegment = tuple[Segment, str]


class _Row(NamedTuple):
    source: str
    translation: str
    comment: str
    key: str
    is_ui_string: bool
    number: int | None
    notation: str  # empty if both texts are stored without escapes

    def build_segment(self) -> Segment:
        context = SegmentContext(comment=self.comment, key=self.key)
        return Segment(self.source, context=context, is_ui_string=bool(self.is_ui_string))


class TranslationMemory:
    """The pairs of bilingual files, without those marked for review. Earlier files come first."""

    def __init__(self, paths: Sequence[Path], source: Language, target: Language) -> None:
        self._source, self._target = source, target
        settings = _INDEX_FORMAT, source.code, target.tag
        self._databases = [
            open_cached_database(
                f"memory-{hash_values(settings, hash_file(path))}.sqlite",
                partial(_fill_index, path, source, target),
            )
            for path in paths
        ]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the pairs. An entry that is marked for review does not change it."""
        return hash_values([db.execute("SELECT * FROM meta").fetchone() for db in self._databases])

    def find_translations(self, segment: Segment) -> list[TranslatedSegment]:
        """Return the entries with the text of `segment`, in its notation, the commonest first."""
        text, notation = _remove_escapes(segment)
        query = "SELECT * FROM pair WHERE source = ? AND notation = ? AND number IS ? LIMIT ?"
        parameters = text, notation, segment.number, _MAX_CANDIDATE_COUNT
        rows = [
            row
            for database in self._databases
            for row, _ in Counter(
                map(_Row._make, database.execute(query, parameters))
            ).most_common()
        ]
        encode = str if notation else segment.markup.encode
        return [(row.build_segment(), encode(row.translation)) for row in rows]

    def find_examples(self, source_lemma: str, limit: int) -> list[TranslatedSegment]:
        """Return up to `limit` entries with each word of `source_lemma`, the latest ones."""
        words = list_words(source_lemma.lower(), self._source)
        query = (
            "SELECT * FROM pair WHERE rowid IN "
            "(SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?)"
        )
        parameters = " ".join(map(_encode_token, words)), limit
        rows = [
            _Row._make(row)
            for database in (self._databases if words else ())
            for row in database.execute(query, parameters)
        ]
        return [(row.build_segment(), row.translation) for row in rows[:limit]]

    def count_pairs(self, source_lemma: str, target_word: str, limit: int) -> int:
        """Count up to `limit` entries with `source_lemma` and, in any form, `target_word`."""
        tokens = [
            *map(_encode_token, list_words(source_lemma.lower(), self._source)),
            *(
                _encode_token(_TARGET_PREFIX + _lemmatize(word, self._target))
                for word in list_words(target_word, self._target)
            ),
        ]
        query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        parameters = " ".join(tokens), limit
        return sum(db.execute(query, parameters).fetchone()[0] for db in self._databases if tokens)

    def read_segments(self) -> Iterator[Segment]:
        """Yield the source of every entry."""
        for database in self._databases:
            yield from (
                _Row._make(r).build_segment() for r in database.execute("SELECT * FROM pair")
            )


def _read_entries(path: Path, source: Language, target: Language) -> Iterable[TranslatedSegment]:
    if find_format(get_suffix(path)) in (None, "text"):
        return (
            (Segment(text), translation) for text, translation in read_pairs(path, source, target)
        )
    document = open_document(path, source, target)
    if not document.is_bilingual:
        raise InputError(f"{path}: has one language; a memory is a bilingual file, such as TMX")
    return (
        (unit.segment, unit.translation)
        for unit in document.units
        if unit.translation and not unit.target.needs_review
    )


def _fill_index(
    path: Path, source: Language, target: Language, database: sqlite3.Connection
) -> None:
    database.executescript(_SCHEMA)
    digest = hashlib.sha256()
    for chunk in split_chunks(enumerate(_read_entries(path, source, target), 1), 10_000):
        rows = [(rowid, _build_row(*entry)) for rowid, entry in chunk]
        database.executemany("INSERT INTO pair VALUES (?, ?, ?, ?, ?, ?, ?)", (r for _, r in rows))
        database.executemany(
            "INSERT INTO words (rowid, lemmas) VALUES (?, ?)",
            (
                (rowid, " ".join(_list_tokens(row, source, target)))
                for rowid, row in rows
                if len(row.source) <= _MAX_EXAMPLE_LENGTH
            ),
        )
        digest.update(repr(rows).encode())
    database.execute("CREATE INDEX pair_source ON pair (source)")
    database.execute("INSERT INTO meta VALUES (?)", [digest.hexdigest()])


def _build_row(segment: Segment, translation: str) -> _Row:
    text, notation = _remove_escapes(segment)
    context = segment.context
    translation = translation if notation else segment.markup.decode(translation)
    description = context.comment, context.key
    return _Row(text, translation, *description, segment.is_ui_string, segment.number, notation)


def _remove_escapes(segment: Segment) -> tuple[str, str]:
    """Return the text without escapes or, if it has its format's own markup, as it is.

    In the second case, the other value identifies the notation; in the first it is empty.
    """
    markup = segment.markup
    text = markup.decode(segment.text)
    if markup.encode(text).split() == segment.text.split():
        return text, ""
    return segment.text, markup.encode("<&'*")


def _list_tokens(row: _Row, source: Language, target: Language) -> Iterator[str]:
    """Return a token for each word and lemma of the source, and each lemma of the translation."""
    words = list_words(row.source.replace("_", ""), source)
    forms = {word.lower() for word in words} | {_lemmatize(word, source) for word in words}
    words = list_words(row.translation.replace("_", ""), target)
    return map(_encode_token, forms | {_TARGET_PREFIX + _lemmatize(w, target) for w in words})


def _lemmatize(word: str, language: Language) -> str:
    return lemmatize(word if language.capitalises_nouns else word.lower(), language).lower()


def _encode_token(word: str) -> str:
    """Return `word` as one FTS5 token, whatever characters it has."""
    return word.encode().hex()
