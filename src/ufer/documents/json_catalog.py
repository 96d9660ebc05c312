"""Nested JSON catalogs, such as those of i18next, Flutter and browser extensions."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import regex

from ufer.documents.document import (
    MAX_DEPTH,
    Document,
    KeyPath,
    Target,
    Unit,
    join_comments,
    split_key_words,
)
from ufer.documents.plurals import CATEGORIES, list_forms
from ufer.text.segments import Segment, SegmentContext

_TOKEN = regex.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[][{},]')
_PLURAL_KEY = regex.compile(rf"(?s)(.*)_({'|'.join(CATEGORIES)})")
_MESSAGE_FIELDS = {"message", "defaultMessage", "description", "placeholders", "id"}
_DESCRIBED_FILE = regex.compile(
    r"(?i)(?:^|/)(?:messages\.json|_locales/.*|i18n/[^/]+/(?:code\.json|docusaurus-.*))$"
)
"""The files of WebExtensions and Docusaurus, where ``description`` is a note on ``message``."""


class _String(NamedTuple):
    path: KeyPath
    key_start: int
    start: int
    end: int


class JsonCatalog(Document):
    is_keyed = True

    def _parse(self) -> None:
        self._root = load_json(self, parse_int=float)  # an integer may have any length
        self._is_ascii = self.text.isascii() and "\\u" in self.text
        source_path = (self.template or self).path
        self._has_descriptions = bool(_DESCRIBED_FILE.search(source_path.absolute().as_posix()))
        strings = list(self._scan_strings())
        self._locales = [string for string in strings if string.path == ("@@locale",)]
        plurals: dict[KeyPath, dict[str, tuple[_String, Segment]]] = {}
        entries = []
        for string in strings:
            if (comment := self._get_comment(string.path)) is None:
                continue
            path, category = _split_plural_key(string.path)
            context = SegmentContext(comment=comment, key=split_key_words(_join_path(path)))
            text = self._decode_string(string.start, string.end)
            segment = Segment(text, context=context, is_ui_string=True)
            if category:
                plurals.setdefault(path, {})[category] = string, segment
            entries.append((string, segment, path, category))
        forms = {path: self._list_forms(path, group) for path, group in plurals.items()}
        for string, segment, path, category in entries:
            unit = self.add_span(string.start, string.end, segment, self._encode_string)
            unit.path, unit.form, unit.key = path, category, _join_path(string.path)
            if category in forms.get(path, {}):
                unit.segment = forms[path].pop(category)[0]
            if category == "other":
                for missing in [name for name in forms[path] if name not in plurals[path]]:
                    self._add_form(string, unit, missing, *forms[path].pop(missing))

    def _scan_strings(self) -> Iterator[_String]:
        path: list[str | int] = []
        key_start = 0
        for token in _TOKEN.finditer(self.text):
            if token[2]:
                path[-1], key_start = self._decode_string(*token.span(1)), token.start()
            elif token[1]:
                yield _String(tuple(path), key_start, *token.span())
            elif token[0] in "[{":
                path.append(0 if token[0] == "[" else "")
            elif token[0] in "]}":
                path.pop()
            elif isinstance(path[-1], int):
                path[-1] += 1

    def _decode_string(self, start: int, end: int) -> str:
        return self.join_surrogates(json.loads(self.text[start:end]), start)

    def _encode_string(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=self._is_ascii)

    def _get_comment(self, path: KeyPath) -> str | None:
        """Return the description of a string, or None if the string is metadata."""
        node: Any = self._root
        description = None
        for step in path:
            if isinstance(node, dict):
                is_message = self._is_message(node)
                if str(step).startswith(("@", "$")) or (
                    is_message and step not in ("message", "defaultMessage")
                ):
                    return None
                metadata = node if is_message else node.get(f"@{step}")
                description = metadata.get("description") if isinstance(metadata, dict) else None
                node = node.get(step)
            elif isinstance(node, list) and isinstance(step, int):
                node = node[step] if step < len(node) else None
        return join_comments(description if isinstance(description, str) else None)

    def _is_message(self, node: dict[str, Any]) -> bool:
        """Return whether an object is one message with its metadata, and not a group of them."""
        if isinstance(node.get("defaultMessage"), str):  # FormatJS
            return True
        is_described = self._has_descriptions or isinstance(node.get("placeholders"), dict)
        return (
            is_described and isinstance(node.get("message"), str) and node.keys() <= _MESSAGE_FIELDS
        )

    def _list_forms(
        self, path: KeyPath, group: dict[str, tuple[_String, Segment]]
    ) -> dict[str, tuple[Segment, bool]]:
        """Return the forms of an i18next plural. A lone key such as ``type_other`` is none."""
        if not {"one", "other"} <= group.keys():
            return {}
        segments = {category: segment for category, (_, segment) in group.items()}
        forms = list_forms(segments, self.target, str(path[-1]).endswith("_ordinal"))
        return {category: (segment, is_required) for category, segment, is_required in forms}

    def _add_form(
        self, after: _String, other: Unit, category: str, segment: Segment, is_required: bool
    ) -> None:
        key = other.key.removesuffix("other") + category
        writer = partial(self._append_form, after)
        unit = Unit(other.line, segment, writer, Target(), other.path, category, key, False)
        (self.units if is_required else self.optional_units).append(unit)

    def _append_form(self, after: _String, unit: Unit, target: Target) -> None:
        name, text = map(self._encode_string, (f"{unit.path[-1]}_{unit.form}", target.text))
        self.insert(after.end, f",{self.get_indent(after.key_start)}{name}: {text}")

    def adopt_output(self, output: Self) -> None:
        super().adopt_output(output)
        self._is_ascii = output.text.isascii() and (self._is_ascii or output._is_ascii)

    def _write_language(self) -> None:
        locale = self._encode_string(self.target.tag.replace("-", "_"))
        for string in self._locales:
            self.replace(string.start, string.end, locale)


def load_json(document: Document, **options: Any) -> Any:
    """Return the value of a document in JSON. ``options`` are those of `json.loads`."""
    depth = 0
    for token in _TOKEN.finditer(document.text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth > MAX_DEPTH:
            line = document.get_line_number(token.start())
            raise document.create_error(line, f"nested over {MAX_DEPTH} deep")
    try:
        return json.loads(document.text[document.start :], **options)
    except json.JSONDecodeError as error:
        raise document.create_error(error.lineno, f"not valid JSON ({error.msg})") from error
    except ValueError as error:
        raise document.create_error(1, "a number has too many digits") from error


def _split_plural_key(path: KeyPath) -> tuple[KeyPath, str]:
    """Split ``("file_one",)`` into ``("file",)`` and ``"one"``."""
    if path and (match := _PLURAL_KEY.fullmatch(str(path[-1]))):
        return (*path[:-1], match[1]), match[2]
    return path, ""


def _join_path(path: KeyPath) -> str:
    return ".".join(map(str, path))
