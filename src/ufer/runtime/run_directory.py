"""The run directory: its settings, and the finished steps that a restart does not repeat."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import hash_file, hash_values
from ufer.runtime.cluster import map_chunks
from ufer.runtime.errors import RunError
from ufer.runtime.files import PARTIAL_SUFFIX, StrPath, remove_path, write_lines
from ufer.runtime.progress import create_progress_bar

S = TypeVar("S")
T = TypeVar("T")

FORMAT = 1
_SETTINGS = "settings.json"
_LOCK = ".lock"

RunSettings = dict[str, dict[str, Any]]
"""For each setting, the ``value`` as given and, for a file or model, a ``fingerprint``."""


class RunDirectory:
    """A run directory that this process has locked."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.work_directory = directory / "work"
        self.ray: str | None = None  # a cluster for the long steps

    def load(self, name: str) -> Any:
        """Return what was stored under a name in the work directory, or None."""
        path = self.work_directory / f"{name}.json"
        return read_json(path) if path.exists() else None

    def store(self, name: str, value: object) -> None:
        self.work_directory.mkdir(exist_ok=True)
        write_json(self.work_directory / f"{name}.json", value)

    def run_step(self, name: str, compute: Callable[[], object]) -> Any:
        """Return a step's result as JSON reads it back, computing it unless that was done."""
        if not (self.work_directory / f"{name}.json").exists():
            self.store(name, compute())
        return self.load(name)

    def run_in_chunks(
        self,
        label: str,
        items: Sequence[T],
        work: Callable[[S, list[T]], Sequence[object]],
        state: S,
        key: str = "",
    ) -> list[Any]:
        """Run ``work(state, part)`` on parts of some items, and join the lists that it gives.

        ``key`` distinguishes steps with the same label.
        """
        stem = f"{label.lower().replace(' ', '-')}{key}"
        parts = {
            f"{stem}-{hash_values(n, part)}": part
            for n, part in enumerate(split_chunks(items, 400))
        }
        missing = {name: part for name, part in parts.items() if self.load(name) is None}
        with create_progress_bar(label, sum(map(len, missing.values()))) as bar:
            for name, done in zip(
                missing, map_chunks(work, state, missing.values(), self.ray), strict=True
            ):
                self.store(name, done)
                bar.update(len(missing[name]))
        return [row for name in parts for row in self.load(name)]


def check_run_directory(path: StrPath, settings: RunSettings | None = None) -> None:
    """Refuse a directory that holds anything but a run with these settings."""
    directory = Path(path).expanduser()
    if not directory.exists():
        return
    if not directory.is_dir():
        raise RunError(f"{path}: is a file, not a directory for the run")
    if not (directory / _SETTINGS).exists():
        if any(
            f.name != _LOCK and not f.name.endswith(PARTIAL_SUFFIX) for f in directory.iterdir()
        ):
            raise RunError(f"{path}: holds other files; choose a new or empty directory")
        return
    stored = read_json(directory / _SETTINGS)
    if not isinstance(stored, dict) or "ufer_run" not in stored:
        raise RunError(f"{path}: holds something other than a ufer run; choose another directory")
    if stored["ufer_run"] != FORMAT:
        raise RunError(f"{path}: has run format {stored['ufer_run']}, which needs a later ufer")
    if not isinstance(stored.get("settings"), dict):
        raise RunError(f"{path}: its {_SETTINGS} is damaged; choose another directory")
    changes = [
        _describe_change(name, stored["settings"].get(name, {"value": None}), new)
        for name, new in (settings or {}).items()
    ]
    if any(changes):
        raise RunError(
            f"{path}: was started with other settings ({'; '.join(filter(None, changes))}); "
            "restore them or choose another directory"
        )


def _describe_change(name: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """Describe how a setting differs. A file that only moved is the same."""
    if old.get("fingerprint", old["value"]) == new.get("fingerprint", new["value"]):
        return ""
    if old["value"] == new["value"]:
        return f"the content of {name} {new['value']} has changed"
    return f"{name} was {old['value'] or 'not given'}, is now {new['value'] or 'not given'}"


@contextmanager
def open_run(path: StrPath, settings: RunSettings) -> Iterator[RunDirectory]:
    """Create or resume a run directory, and lock it."""
    check_run_directory(path, settings)
    directory = Path(path).expanduser()
    directory.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(directory / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise RunError(f"{path}: another ufer is working in this directory") from error
    with lock:
        check_run_directory(path, settings)
        for partial_path in [
            *directory.glob(f".*{PARTIAL_SUFFIX}"),
            *directory.glob(f"work/.*{PARTIAL_SUFFIX}"),
        ]:
            remove_path(partial_path)
        if not (directory / _SETTINGS).exists():
            write_json(directory / _SETTINGS, {"ufer_run": FORMAT, "settings": settings})
        yield RunDirectory(directory)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RunError(f"{path}: not valid JSON ({error})") from error


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=1)])


def describe_files(*paths: StrPath | None) -> dict[str, Any]:
    given = [path for path in paths if path]
    return {
        "value": ", ".join(map(str, given)),
        "fingerprint": sorted(map(hash_file, given)),
    }
