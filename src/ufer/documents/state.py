"""The state file beside an output: what ufer last wrote, and the translations that it retired."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ufer.documents.document import KeyPath
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_bytes, write_bytes

FORMAT = 1


@dataclass(frozen=True)
class EntryState:
    """One entry of the output. It was edited if its text's hash or its mark is another now."""

    key: KeyPath
    source: str
    hash: str
    origin: str  # "human", "source", "failed", or the hash of the settings that translated it
    form: str = ""
    mark: str = ""
    review_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RetiredTranslation:
    """A person's translation whose source text was changed or removed."""

    key: KeyPath
    source: str | None  # None if the output had no state file
    translation: str
    form: str = ""


@dataclass
class LanguageState:
    source_hash: str = ""
    output_hash: str = ""  # of a file that has no keys
    settings_hash: str = ""  # of the same, if no segment failed
    skeleton_hash: str = ""  # of all in a keyed file that is not a translation
    retired: list[RetiredTranslation] = field(default_factory=list)
    entries: list[EntryState] = field(default_factory=list)


@dataclass
class OutputState:
    """A table or TMX file may hold several target languages, so each has a state of its own."""

    ufer_state: int
    languages: dict[str, LanguageState] = field(default_factory=dict)
    copies: dict[str, str] = field(default_factory=dict)  # in a directory, each copy's hash


_ADAPTER = TypeAdapter(OutputState)


def get_state_path(output: Path) -> Path:
    """Return a hidden name, which Android's build tools and ``*.json`` patterns ignore."""
    file = output.resolve() if output.is_symlink() else output
    return file.with_name(f".{file.name}.ufer")


def read_state(path: Path) -> OutputState:
    if not path.exists():
        return OutputState(FORMAT)
    try:
        stored = json.loads(read_bytes(path))
        version = stored.get("ufer_state") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(f"{path}: has state format {version}, which needs a later ufer")
        return _ADAPTER.validate_python(stored)
    except (ValueError, RecursionError) as error:
        location = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "not valid JSON"
        raise InputError(
            f"{path}{location}: the state file is damaged ({cause}); repair it, or move it away "
            "to have the whole output count as a person's work"
        ) from error


def write_state(path: Path, state: OutputState, mode: int | None = None) -> None:
    """Write the state file, unless it has this content already."""
    stored = _ADAPTER.dump_python(state, exclude_defaults=True)
    data = (json.dumps(stored, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")
    if not path.exists() or read_bytes(path) != data:
        write_bytes(path, [data], mode)
