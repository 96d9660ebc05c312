"""Writing a project's first ``ufer.toml``."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ufer.project.config import CONFIG_NAME, FORMAT
from ufer.project.discovery import Catalog, find_catalogs
from ufer.project.project import Project
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import get_language

_EXAMPLES: dict[str, str | list[str]] = {
    "model": "http://localhost:11434/v1",
    "model_name": "the model of that server",
    "context": "a spreadsheet program",
    "glossary": "glossary.{lang}.tsv",
    "memory": ["memory/{lang}.tmx"],
}
"""The settings that are written as comments if they were not given."""


def init_project(
    directory: StrPath = ".",
    *,
    source: str = "en",
    targets: Sequence[str] | str = (),
    model: StrPath | None = None,
    model_name: str | None = None,
    glossary: StrPath | None = None,
    memory: Sequence[StrPath] | None = None,
    context: str = "",
) -> Project:
    """Find the catalogs in a directory, and list them in a new ``ufer.toml`` there.

    Args:
        targets: The languages to translate into. The default is those that have a catalog.
    """
    root = Path(directory).expanduser()
    path = root / CONFIG_NAME
    if not root.is_dir():
        raise InputError(f"{directory}: no such directory")
    if os.path.lexists(path):
        raise InputError(f"{path}: exists already; edit it, or delete it to start again")
    if not (catalogs := find_catalogs(root, get_language(source))):
        raise InputError(
            f"{root}: found no catalog with {get_language(source).code} in its path, no POT file "
            f"and no platform's default resources; set --from, or write {CONFIG_NAME} by hand"
        )
    given = [
        get_language(name).tag for name in ([targets] if isinstance(targets, str) else targets)
    ]
    existing = sorted(found.tag for catalog in catalogs for found in catalog.languages)
    if not (tags := list(dict.fromkeys(given or existing))):
        raise InputError(f"{root}: has no translation yet, so name the languages with --to")
    settings: dict[str, str | list[str] | None] = {
        "model": _get_relative_path(model, root)
        if model and Path(model).is_dir()
        else str(model or ""),
        "model_name": model_name,
        "context": context,
        "glossary": _get_relative_path(glossary, root) if glossary else None,
        "memory": [_get_relative_path(file, root) for file in memory or ()],
    }
    text = "\n".join(_create_lines(get_language(source).tag, tags, settings, catalogs))
    with path.open("x", encoding="utf-8") as file:
        file.write(text + "\n")
    try:
        return Project(path)
    except InputError as error:
        path.unlink()
        raise InputError(f"{path} was not written: {str(error).partition(': ')[2]}") from error


def _get_relative_path(path: StrPath, root: Path) -> str:
    return Path(os.path.relpath(Path(path).expanduser(), root)).as_posix()


def _create_lines(
    source: str,
    targets: list[str],
    settings: dict[str, str | list[str] | None],
    catalogs: list[Catalog],
) -> Iterator[str]:
    yield f"ufer_project = {FORMAT}"
    yield f"from = {_encode_value(source)}"
    yield f"to = {_encode_value(targets)}"
    for name, example in _EXAMPLES.items():
        value = settings[name]
        yield f"{'' if value else '# '}{name} = {_encode_value(value or example)}"
    for catalog in catalogs:
        yield f"\n[[files]]\nsource = {_encode_value(catalog.source)}"
        if catalog.target:
            yield f"target = {_encode_value(catalog.target)}"


def _encode_value(value: str | list[str]) -> str:
    """JSON's strings and arrays are TOML's too, except that TOML escapes U+007F."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
