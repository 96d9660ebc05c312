"""The cache: items that can be rebuilt, each named by a hash of its inputs."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from ufer.runtime.batching import split_chunks
from ufer.runtime.errors import InputError
from ufer.runtime.files import (
    PARTIAL_SUFFIX,
    StrPath,
    remove_path,
    require_file,
    write_atomically,
    write_lines,
)

T = TypeVar("T")

_MOVED = "SQLITE_READONLY_DBMOVED"  # another process has recreated the file
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", _MOVED)


def get_cache_directory() -> Path:
    """Return ``$UFER_CACHE``, or the platform's cache directory for ufer."""
    directory = Path(os.environ.get("UFER_CACHE") or user_cache_path("ufer")).expanduser()
    directory.mkdir(0o700, parents=True, exist_ok=True)
    return directory


def hash_values(*parts: object) -> str:
    """Return a short, stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def hash_file(path: StrPath) -> str:
    """Return a hash of a file's content."""
    file = require_file(path)
    if not file.is_file():
        raise InputError(
            f"{path}: is a pipe or device; give a file, since it is read more than once"
        )
    return _compute_checksum(file)


@cache
def _compute_digest(path: Path, *_stamps: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def build_cached(name: str, build: Callable[[Path], object]) -> Path:
    """Return the cache's item ``name``. One process builds it if it is missing or damaged."""
    path = get_cache_directory() / name
    if not _is_intact(path):
        with FileLock(f"{path}.lock"):
            if not _is_intact(path):
                for partial_path in path.parent.glob(f".{name}.*{PARTIAL_SUFFIX}"):
                    remove_path(partial_path)
                with write_atomically(path) as temporary_path:
                    build(temporary_path)
                write_lines(
                    f"{path}.seal",
                    [
                        _hash_properties(path, _get_file_stamp),
                        _hash_properties(path, _compute_checksum),
                    ],
                )
    return path


def _is_intact(path: Path) -> bool:
    """Compare an item with its seal: by sizes and times or, if those have changed, by content."""
    try:
        stamp, checksum = Path(f"{path}.seal").read_text().split()
        return stamp == _hash_properties(path, _get_file_stamp) or checksum == _hash_properties(
            path, _compute_checksum
        )
    except OSError, ValueError, InputError:
        return False


def _hash_properties(path: Path, measure: Callable[[Path], object]) -> str:
    return hash_values(
        [measure(file) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    )


def _get_file_stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _compute_checksum(file: Path) -> str:
    return _compute_digest(file.resolve(), *_get_file_stamp(file))


def open_cached_database(
    name: str, fill: Callable[[sqlite3.Connection], None]
) -> sqlite3.Connection:
    """Open an SQLite file in the cache for reading. ``fill`` writes it if it is not there."""

    def build(path: Path) -> None:
        with closing(sqlite3.connect(path, check_same_thread=False)) as database:
            database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;")
            fill(database)
            database.commit()

    address = f"{build_cached(name, build).absolute().as_uri()}?immutable=1"
    return sqlite3.connect(address, uri=True, check_same_thread=False)


class KeyValueCache:
    """Bytes by key, kept in the cache and shared between processes.

    A damaged value counts as missing, and a damaged file is recreated. With ``is_private``,
    only its owner can read the file.
    """

    def __init__(self, name: str, *, is_private: bool = False) -> None:
        self._is_private = is_private
        self._path = get_cache_directory() / f"{name}.sqlite"
        self._database: sqlite3.Connection | None = None

    def get(self, key: str) -> bytes | None:
        query = "SELECT CAST(value AS BLOB) FROM item WHERE key = ?"
        (stored,) = self._execute(lambda db: db.execute(query, (key,)).fetchone()) or (b"",)
        return stored[:-4] if stored and stored[-4:] == _compute_crc(key, stored[:-4]) else None

    def put(self, items: Iterable[tuple[str, bytes]]) -> None:
        if rows := [(key, value + _compute_crc(key, value)) for key, value in items]:
            self._execute(lambda db: db.executemany("REPLACE INTO item VALUES (?, ?)", rows))

    def get_or_compute_by_key(
        self, keys: Sequence[str], compute: Callable[[str], object]
    ) -> list[Any]:
        """Return each key's value as JSON reads it back, computing those that are not stored."""
        return self.get_or_compute(keys, keys, partial(map, compute), max(len(keys), 1))

    def get_or_compute(
        self,
        keys: Sequence[str],
        jobs: Sequence[T],
        compute: Callable[[list[T]], Iterable[object]],
        batch_size: int = 1,
        is_storable: Callable[[Any], bool] = lambda _: True,
    ) -> list[Any]:
        """Return the result of each key's job, as JSON reads it back.

        ``compute`` gets all the jobs with no stored result. Its results are stored as they come,
        ``batch_size`` at a time, so a failure loses few of them. A result that fails
        ``is_storable`` is returned but not stored.
        """
        stored = {key: value for key in keys if (value := self.get(key))}
        missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in stored}
        results = zip(missing, compute(list(missing.values())), strict=True)
        for part in split_chunks(results, batch_size):
            computed = {key: json.dumps(result).encode() for key, result in part}
            self.put((key, computed[key]) for key, result in part if is_storable(result))
            stored |= computed
        return [json.loads(stored[key]) for key in keys]

    def _execute(self, action: Callable[[sqlite3.Connection], Any], retry: bool = True) -> Any:
        try:
            if not self._database:
                if self._is_private:
                    self._path.touch(0o600)
                    self._path.chmod(0o600)
                self._database = sqlite3.connect(self._path, timeout=600, check_same_thread=False)
                self._database.execute(
                    "CREATE TABLE IF NOT EXISTS item (key TEXT PRIMARY KEY, value BLOB)"
                )
            with self._database:
                return action(self._database)
        except sqlite3.DatabaseError as error:
            if not retry or not error.sqlite_errorname.startswith(_DAMAGED):
                raise
            if self._database:
                self._database.close()  # Windows refuses to delete an open file
            self._database = None
            if error.sqlite_errorname != _MOVED:
                remove_path(self._path)
            return self._execute(action, retry=False)


def _compute_crc(key: str, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(4)
