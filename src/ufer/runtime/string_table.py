"""A large read-only mapping of strings that opens at once, as it stays on disk in the cache."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from threading import Lock
from typing import Any

from ufer.runtime.cache import open_cached_database


class StringTable(Mapping[str, str]):
    """``list_items`` is called only if the cache has no table ``name``."""

    def __init__(self, name: str, list_items: Callable[[], Iterable[tuple[str, str]]]) -> None:
        def fill(database: sqlite3.Connection) -> None:
            database.execute("CREATE TABLE item (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
            database.executemany("INSERT INTO item VALUES (?, ?)", list_items())

        self._open_database = partial(open_cached_database, f"{name}.sqlite", fill)
        self._database = self._open_database()
        self._lock = Lock()
        self._get_value = lru_cache(maxsize=100_000)(self._select_value)

    def _select(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            try:
                return self._database.execute(query, parameters).fetchall()
            except sqlite3.DatabaseError:  # the file was damaged after it was opened
                self._database.close()
                self._database = self._open_database()
                return self._database.execute(query, parameters).fetchall()

    def _select_value(self, key: str) -> str | None:
        query = "SELECT value FROM item WHERE key = CAST(? AS TEXT)"
        rows = self._select(query, key.encode(errors="replace"))  # it may have lone surrogates
        return rows[0][0] if rows else None

    def get(self, key: str, default: Any = None) -> Any:
        value = self._get_value(key)  # Mapping.get would raise a KeyError for each miss
        return default if value is None else value

    def __getitem__(self, key: str) -> str:
        if (value := self._get_value(key)) is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        return (key for (key,) in self._select("SELECT key FROM item"))

    def __len__(self) -> int:
        return int(self._select("SELECT COUNT(*) FROM item")[0][0])
