"""``ufer.toml``: its schema, and errors that name the line of a key."""

import tomllib
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ufer.documents.document import KeyPath
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_text
from ufer.text.languages import Language, get_language

CONFIG_NAME = "ufer.toml"
FORMAT = 1


def get_placeholders(target: Language) -> dict[str, str]:
    """Return the value of each placeholder in a path, such as ``pt-BR`` for ``{lang}``."""
    android = "-r".join((target.code, *target.subtags))
    if any(len(subtag) != 2 for subtag in target.subtags):
        android = "+".join(("b", target.code, *target.subtags))
    return {"lang": target.tag, "locale": target.tag.replace("-", "_"), "android": android}


def _normalize_language(name: str) -> str:
    try:
        return get_language(name).tag
    except InputError as error:
        raise ValueError(str(error)) from error


def _check_pattern(pattern: str) -> str:
    names = get_placeholders(get_language("en"))
    rest = pattern
    for name in names:
        rest = rest.replace(f"{{{name}}}", "")
    if "{" in rest or "}" in rest:
        raise ValueError(f"a placeholder must be one of {', '.join(f'{{{n}}}' for n in names)}")
    if not pattern.strip() or "\0" in pattern:
        raise ValueError("not a path")
    return pattern.replace("\\", "/")


def _wrap_string(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Tag = Annotated[str, AfterValidator(_normalize_language)]
_Pattern = Annotated[str, AfterValidator(_check_pattern)]
_Patterns = Annotated[list[_Pattern], BeforeValidator(_wrap_string)]


class _ConfigTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class LanguageSettings(_ConfigTable):
    """The settings that all languages share, and that each may override."""

    model: str | None = None
    model_name: str | None = None
    encoder: str | None = None
    lexicons: _Patterns = []
    glossary: _Pattern | None = None
    memory: _Patterns = []
    context: str = ""
    plain: bool = False


class FileRule(_ConfigTable):
    source: _Pattern
    target: _Pattern | None = None  # None if the source holds its translations
    format: str | None = None
    context: str | None = None


class ProjectConfig(LanguageSettings):
    ufer_project: Literal[1] = 1  # the format's version
    source: _Tag = Field("en", alias="from")
    targets: Annotated[list[_Tag], BeforeValidator(_wrap_string)] = Field(alias="to", min_length=1)
    files: list[FileRule] = Field(min_length=1)
    languages: dict[_Tag, LanguageSettings] = {}


class ConfigFile:
    """A configuration that is valid by its schema, and the text that it was read from."""

    def __init__(self, path: Path) -> None:
        self.path, text = path, read_text(path)
        self._lines = text.split("\n")
        try:
            tables = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(
                f"{path}, line {error.lineno}: not valid TOML ({error.msg})"
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(f"{path}: not valid TOML ({error})") from error
        if isinstance(version := tables.get("ufer_project"), int) and version > FORMAT:
            raise self.create_error(("ufer_project",), f"format {version} needs a later ufer")
        try:
            self.config = ProjectConfig.model_validate(tables)
        except ValidationError as error:
            # A misspelled key explains a missing one, so it is reported first.
            first = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
            causes = {"extra_forbidden": "unknown key", "missing": "this key is missing"}
            cause = causes.get(first["type"], first["msg"].removeprefix("Value error, "))
            key = tuple(step for step in first["loc"] if step != "[key]")
            raise self.create_error(key, cause[0].lower() + cause[1:]) from error
        self._check_languages()

    def _check_languages(self) -> None:
        config = self.config
        for index, tag in enumerate(config.targets):
            if get_language(tag) == get_language(config.source):
                raise self.create_error(("to",), f"{tag} is the source language")
            if tag in config.targets[:index]:
                raise self.create_error(("to",), f"{tag} is listed twice")
        for tag in config.languages.keys() - set(config.targets):
            raise self.create_error(("languages", tag), f'{tag} is not listed in "to"')

    def get_setting(self, tag: str, name: str) -> tuple[Any, KeyPath]:
        """Return the value of a setting for one language, and the key that it comes from."""
        own = self.config.languages.get(tag)
        if own and name in own.model_fields_set:
            return getattr(own, name), ("languages", tag, name)
        return getattr(self.config, name), (name,)

    def create_error(self, key: KeyPath, cause: str) -> InputError:
        name = ".".join(step for step in key if isinstance(step, str))
        return InputError(f"{self.path}, line {self._find_line(key)}: {name}: {cause}")

    def _find_line(self, key: KeyPath) -> int:
        """Return the first line of the statement that defines ``key``, or as much of it as exists.

        tomllib gives no positions, so this bisects on the prefixes of the file that it parses.
        """

        def count_defined_steps(line_count: int) -> int:
            for end in range(line_count, len(self._lines) + 1):
                with suppress(tomllib.TOMLDecodeError):
                    return _count_steps(tomllib.loads("\n".join(self._lines[:end])), key)
            return 0

        line_counts = range(1, len(self._lines) + 1)
        expected = count_defined_steps(len(self._lines))
        return bisect_left(line_counts, expected, key=count_defined_steps) + 1


def _count_steps(node: Any, key: KeyPath) -> int:
    """Return how many steps of ``key`` lead to a value of ``node``."""
    for count, step in enumerate(key):
        try:
            node = node[step]
        except LookupError, TypeError:
            return count
    return len(key)
