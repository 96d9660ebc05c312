"""An output file with its state file, and how both are replaced without losing a person's work."""

import hashlib
import itertools
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from ufer.documents.state import (
    FORMAT,
    LanguageState,
    OutputState,
    get_state_path,
    read_state,
    write_state,
)
from ufer.runtime.cache import get_cache_directory
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, stage_file, write_atomically, write_bytes


class OutputChangedError(InputError):
    """An output was written by a person or another process after ufer had read it."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: changed while ufer was running, so it was not written")


class OutputFile:
    """The output of one source for one language, as it was when this object was created."""

    def __init__(self, path: Path, source_path: Path, state_key: str) -> None:
        self.path, self._language = path, state_key
        self.is_stream = str(path) == "-" or (path.exists() and not path.is_file())
        self.state_path = get_state_path(path)
        self._hashes = ("", "") if self.is_stream else self._hash_files()
        self._states = OutputState(FORMAT) if self.is_stream else read_state(self.state_path)
        self.state = self._states.languages.get(self._language, LanguageState())
        self._mode = get_mode(path if self.exists else source_path)  # for a file that is new
        self.backup: Path | None = None

    @property
    def exists(self) -> bool:
        return bool(self._hashes[0])

    @property
    def other_languages(self) -> list[str]:
        """The other target languages whose entries the state file lists."""
        languages = self._states.languages.items()
        return [code for code, state in languages if code != self._language and state.entries]

    def is_current(self, source_hash: str, settings_hash: str) -> bool:
        """Return whether a file without keys is what these inputs gave, and is unedited."""
        stored = self.state.source_hash, self.state.settings_hash, self.state.output_hash
        return (
            self.exists
            and bool(source_hash)
            and stored == (source_hash, settings_hash, self._hashes[0])
        )

    def overwrite(self, parts: Iterable[bytes], state: LanguageState) -> None:
        """Write a file without keys. Content that ufer did not write is first kept as a backup."""
        if self.is_stream:
            write_bytes(self.path, parts)
            return
        own_hashes = {known.output_hash for known in self._states.languages.values()}
        with ExitStack() as stack:
            with stage_file(self.path, parts, self._mode) as staged:
                stack.enter_context(lock_outputs())
                state.output_hash = hash_content(staged)
                if hash_content(self.path) not in own_hashes | {state.output_hash}:
                    self.backup = create_backup(self.path)
            state.retired = self.state.retired
            self.save_state(state)

    @contextmanager
    def lock_unchanged(self) -> Iterator[None]:
        """Hold the lock, or raise `OutputChangedError` if either file is no longer as it was."""
        with lock_outputs():
            if self._hash_files() != self._hashes:
                raise OutputChangedError(self.path)
            yield

    def write(self, data: bytes) -> None:
        write_bytes(self.path, [data], self._mode)

    def save_state(self, state: LanguageState) -> None:
        if not self.exists:
            for other in self._states.languages.values():
                other.entries = []
        self._states.languages[self._language] = state
        write_state(self.state_path, self._states, self._mode and self._mode & 0o666)

    def _hash_files(self) -> tuple[str, str]:
        return hash_content(self.path), hash_content(self.state_path)


def lock_outputs() -> FileLock:
    """Return the lock that a process holds while it compares and replaces an output."""
    return FileLock(get_cache_directory() / "outputs.lock")


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def hash_content(path: Path) -> str:
    """Return the hash of a regular file as it is now, or an empty string if there is none."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def get_mode(path: Path) -> int | None:
    """Return a file's permissions with the owner's write bit, for a file that is made from it."""
    return stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR if path.is_file() else None


def create_backup(path: Path) -> Path | None:
    """Copy a file to the first free name such as ``de.md.1.bak``, unless it is empty or missing."""
    if not path.is_file() or not path.stat().st_size:
        return None
    names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    with write_atomically(backup) as staged:
        staged.touch(0o600)
        shutil.copy2(path, staged)
    return backup


def get_file_id(path: StrPath) -> tuple[int, int] | None:
    """Return the device and inode of a regular file, which all links to it share."""
    with suppress(OSError):
        status = os.stat(sys.stdin.fileno() if str(path) == "-" else Path(path).expanduser())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def is_same_file(source: StrPath, output: StrPath | None) -> bool:
    if not output or str(output) == "-":
        return False
    return (file_id := get_file_id(output)) is not None and file_id == get_file_id(source)


def create_overwrite_error(output: StrPath) -> InputError:
    return InputError(f"{output}: is a source file, which the output would overwrite; change -o")
