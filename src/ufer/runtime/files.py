"""Reading users' text files, and writing files atomically."""

import csv
import os
import re
import shutil
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from xopen import xopen

from ufer.runtime.errors import InputError

StrPath = str | os.PathLike[str]

MAX_LINE = 1_000_000
"""The most characters in one line of a file that is streamed."""

MAX_DOCUMENT = 200_000_000
"""The most bytes, after decompression, in a file that is read whole."""

COMPRESSED = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}

PARTIAL_SUFFIX = ".partial"
"""The suffix of a file or directory that is still being written."""

_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


def require_file(path: StrPath) -> Path:
    """Return the path of a file, or raise InputError if ``path`` is not one."""
    file = Path(path).expanduser()
    if not file.exists():
        raise InputError(f"{path}: no such file")
    if file.is_dir():
        raise InputError(f"{path}: is a directory, not a file")
    return file


def read_lines(path: StrPath) -> Iterator[str]:
    """Stream the lines of a plain or compressed UTF-8 file. ``-`` is standard input."""
    for index, line in enumerate(read_raw_lines(path)):
        if line := line if index else line.removeprefix("\ufeff"):
            yield line.rstrip("\r\n")


def read_raw_lines(path: StrPath) -> Iterator[str]:
    """Stream lines as `read_lines` does, but with their line ends and any byte order mark."""
    is_stdin = str(path) == "-"
    name = "standard input" if is_stdin else path
    source = sys.stdin.buffer if is_stdin else require_file(path)
    number = 0
    try:
        with xopen(
            source, "rt", encoding="utf-8", errors="surrogateescape", newline="", threads=0
        ) as file:
            while line := file.readline(MAX_LINE + 3):
                number += 1
                if len(line.rstrip("\r\n")) > MAX_LINE:
                    raise InputError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
                if _NOT_TEXT.search(line):
                    raise InputError(
                        f"{name}, line {number}: not UTF-8 text; save the file as UTF-8"
                    )
                yield line
    except InputError:
        raise
    except Exception as error:  # each decompressor that xopen may pick has an error of its own
        raise InputError(f"{name}, line {number + 1}: cannot be read ({error})") from error


class LineStream:
    """A file's lines as a stream of known length. A file is checked whole before any is used."""

    def __init__(self, path: StrPath) -> None:
        self._path = path
        is_rereadable = str(path) != "-" and require_file(path).is_file()
        self._count = sum(1 for _ in read_lines(path)) if is_rereadable else 0

    def __iter__(self) -> Iterator[str]:
        return read_lines(self._path)

    def __length_hint__(self) -> int:
        return self._count


def read_table(path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """Stream the numbered rows of a small table, such as a word list or glossary.

    The separator is the first of tab, semicolon, comma and space that splits a row. Blank rows,
    ``#`` comments and one-cell title rows above the table are skipped.
    """
    separator = declared = ""
    title = 0
    lines = enumerate(read_lines(path), 1)

    def continue_row(first_number: int) -> Iterator[str]:
        """Yield the further lines of a row, which csv asks for only within a quoted cell."""
        for _, next_line in lines:
            yield f" {next_line}"
        raise InputError(f"{path}, line {first_number}: a quoted cell is not closed")

    for number, line in lines:
        if not line.strip(' \t;,"') or line.lstrip().startswith("#"):
            continue
        if not separator and (hint := re.fullmatch("sep=(.)", line)):  # as Excel reads it
            declared = hint[1]
            continue
        unquoted = re.sub('"[^"]*"', "", line)
        found = separator or declared or next((mark for mark in "\t;," if mark in unquoted), "")
        if not found and len(line.split()) == 2 and not _has_separators(path):
            found = " "
        try:
            row_lines = chain([line], continue_row(number) if found in (",", ";") else ())
            row = next(csv.reader(row_lines, delimiter=found or "\t", skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        cells = [" ".join(cell.split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if not separator and len(cells) == 1:
            title = title or number
            continue
        separator = found
        yield number, cells
    if title and not separator:
        raise InputError(f"{path}, line {title}: expected columns, split by tabs or commas")


def _has_separators(path: StrPath) -> bool:
    lines = zip(range(20), read_lines(path), strict=False)
    return any(re.search("[\t;,]", line) for _, line in lines if not line.startswith("#"))


@contextmanager
def write_atomically(path: StrPath) -> Iterator[Path]:
    """Yield a temporary name beside ``path``, and move what is written there onto it on success."""
    final = Path(path)
    temporary_path = final.with_name(f".{final.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        yield temporary_path
        if temporary_path.is_dir():
            remove_path(final)
        temporary_path.replace(final)
    finally:
        remove_path(temporary_path)


def remove_path(path: Path) -> None:
    """Delete a file or directory if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def read_bytes(path: StrPath) -> bytes:
    """Return all of a plain or compressed file. ``-`` is standard input."""
    source = sys.stdin.buffer if str(path) == "-" else require_file(path)
    try:
        with xopen(source, "rb", threads=0) as file:
            data = file.read(MAX_DOCUMENT + 1)
    except Exception as error:  # as in read_lines
        raise InputError(f"{path}: cannot be read ({error})") from error
    if len(data) > MAX_DOCUMENT:
        raise InputError(f"{path}: larger than {MAX_DOCUMENT // 10**6} MB; split it")
    return data


def read_text(path: StrPath) -> str:
    """Return all of a UTF-8 file, within the limits on its size and its lines."""
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        if (size := size + len(line.encode()) + 1) > MAX_DOCUMENT:
            raise InputError(f"{path}: larger than {MAX_DOCUMENT // 10**6} MB")
    return "\n".join(lines)


def check_output(path: Path) -> None:
    """Refuse a path at which no file can be written, before any work is done for it."""
    if path.is_dir():
        raise InputError(f"{path}: is a directory, not a file")
    if not path.parent.is_dir():
        raise InputError(f"{path}: the directory {path.parent} does not exist")
    try:
        path.stat()
    except FileNotFoundError:
        if not path.resolve().parent.is_dir():
            raise InputError(f"{path}: links to a directory that does not exist") from None
    except OSError as error:  # such as a loop of symbolic links
        raise InputError(f"{path}: cannot be written ({error.strerror})") from error


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    """Write lines as UTF-8, leaving any earlier file as it was until all of them are written."""
    write_bytes(path, (f"{line}\n".encode() for line in lines))


def write_bytes(path: StrPath, parts: Iterable[bytes], mode: int | None = None) -> None:
    """Write a file atomically, compressed as its name says. ``-`` is standard output.

    A file that exists keeps its permissions, and a new one gets ``mode`` if that is given.
    """
    target = Path(path).expanduser()
    if str(path) == "-":
        sys.stdout.flush()
        for part in parts:
            sys.stdout.buffer.write(part)
            sys.stdout.buffer.flush()
        return
    check_output(target)
    if target.exists() and not target.is_file():  # a pipe or device cannot be replaced
        with target.open("wb") as device:
            device.writelines(parts)
        return
    with stage_file(target, parts, mode):
        pass


@contextmanager
def stage_file(path: Path, parts: Iterable[bytes], mode: int | None = None) -> Iterator[Path]:
    """Yield a complete temporary file with ``parts``, which replaces ``path`` on success."""
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else mode
    with write_atomically(path.resolve()) as staged:
        staged.touch(0o666 if mode is None else 0o600)
        with xopen(staged, "wb", format=COMPRESSED.get(path.suffix), threads=0) as file:
            file.writelines(parts)
        if mode is not None:
            staged.chmod(mode)
        yield staged
