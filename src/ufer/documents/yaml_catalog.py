"""YAML catalogs, such as those of Rails and Symfony, read from PyYAML's events."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import regex
import yaml

from ufer.documents.document import (
    LINE_END,
    MAX_DEPTH,
    Document,
    KeyPath,
    Target,
    Unit,
    join_comments,
    split_key_words,
)
from ufer.documents.plurals import CATEGORIES, list_forms
from ufer.text.languages import parse_locale
from ufer.text.markup import PRINTF, TEXT
from ufer.text.segments import Segment, SegmentContext

_PROPERTIES = regex.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")  # an anchor and a tag
_BLOCK = regex.compile(r"(?s)([|>][+-]?)([ \t]*(?:#[^\r\n]*)?)(\s*[\r\n])( +)\S.*")
_UNPRINTABLE = regex.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_STRING_TAGS = (None, "!", "tag:yaml.org,2002:str")
_RESOLVER: Any = yaml.resolver.Resolver()
_SCANNER: Any = yaml.scanner.Scanner
_TEXT = replace(TEXT, values=(r"%<\w+>[-+#\d.]*[a-z]|%\w{2,}%",))
"""Text with the named conversions of Ruby and the parameters of Symfony."""
_STRFTIME = replace(PRINTF, values=_TEXT.values)


class _Scalar(NamedTuple):
    path: KeyPath
    key_start: int
    start: int
    end: int
    text: str  # the value of a string, and the source text of a literal
    is_literal: bool  # a number, Boolean, date, Ruby symbol or alias
    is_in_flow: bool


@dataclass
class _Collection:
    path: KeyPath
    is_flow: bool
    step: str | int | None  # the index or key of the next value; None if a key comes next
    key_start: int = 0


class _RubyLoader(yaml.SafeLoader):
    """Reads symbols in a flow sequence, as in ``[:day, :month]``, which YAML 1.2 and Ruby allow."""

    def _is_at_symbol(self) -> bool:
        scanner: Any = self
        return bool(scanner.allow_simple_key and regex.match(r":\w", scanner.prefix(2)))

    def check_value(self) -> bool:
        return not self._is_at_symbol() and bool(_SCANNER.check_value(self))

    def check_plain(self) -> bool:
        return self._is_at_symbol() or bool(_SCANNER.check_plain(self))


class YamlCatalog(Document):
    is_keyed = True
    comment_template = "# {}"

    def _parse(self) -> None:
        self._root_keys: dict[str, tuple[int, int]] = {}  # of the values that are mappings
        self._anchors: dict[str, _Scalar] = {}
        try:
            scalars = list(self._scan_scalars())
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise self.create_error(line, f"not valid YAML ({error.problem})") from error
        except yaml.reader.ReaderError as error:
            line = self.get_line_number(error.position + self.start)
            raise self.create_error(line, f"not valid YAML ({error.reason})") from error
        self._language_key = self._find_language_key()
        groups: dict[KeyPath, dict[str, Unit]] = {}
        for scalar in scalars:
            if (unit := self._add_scalar(scalar)).form and not unit.node.is_literal:
                groups.setdefault(unit.path, {})[unit.form] = unit
        for group in groups.values():
            if {"one", "other"} <= group.keys():
                self._add_forms(group)
        self.units.sort(key=lambda unit: unit.node.start)

    def _scan_scalars(self) -> Iterator[_Scalar]:
        stack: list[_Collection] = []
        document_count, key_end = 0, 0
        for event in yaml.parse(self.text[self.start :], _RubyLoader):
            document_count += isinstance(event, yaml.DocumentStartEvent)
            if isinstance(event, yaml.CollectionEndEvent):
                stack.pop()
            if not isinstance(event, yaml.NodeEvent):
                continue
            start, end = self._get_span(event)
            parent = stack[-1] if stack else None
            if parent and parent.step is None:
                if isinstance(event, yaml.CollectionStartEvent):
                    raise self.create_error(self.get_line_number(start), "a key is not a scalar")
                parent.step = getattr(event, "value", self.text[start:end])
                parent.key_start, key_end = start, end
                self._anchors.setdefault(event.anchor or "", _NO_SCALAR)
                continue
            path: KeyPath = (f"--- {document_count}",) * (document_count > 1)
            if parent and parent.step is not None:
                path = (*parent.path, parent.step)
                parent.step = parent.step + 1 if isinstance(parent.step, int) else None
            if isinstance(event, yaml.CollectionStartEvent):
                if len(stack) >= MAX_DEPTH:
                    line = self.get_line_number(start)
                    raise self.create_error(line, f"nested over {MAX_DEPTH} deep")
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                if is_mapping and parent and len(path) == len(stack) == 1:
                    self._root_keys[str(path[0])] = parent.key_start, key_end
                stack.append(_Collection(path, bool(event.flow_style), None if is_mapping else 0))
                self._anchors[event.anchor or ""] = _NO_SCALAR
            elif scalar := self._read_scalar(event, path, parent):
                yield scalar

    def _get_span(self, event: Any) -> tuple[int, int]:
        return event.start_mark.index + self.start, event.end_mark.index + self.start

    def _read_scalar(self, event: Any, path: KeyPath, parent: _Collection | None) -> _Scalar | None:
        """Return None for a null, a value with a custom tag, and an alias of a collection."""
        start, end = self._get_span(event)
        key_start = parent.key_start if parent and isinstance(path[-1], str) else start
        is_in_flow = bool(parent and parent.is_flow)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                line = self.get_line_number(start)
                raise self.create_error(line, f"the alias *{event.anchor} has no anchor")
            scalar = self._anchors[event.anchor]
            if scalar is _NO_SCALAR:
                return None
            if not self.template or event.anchor in self.template._anchors:
                scalar = scalar._replace(text=self.text[start:end], is_literal=True)
            return _Scalar(path, key_start, start, end, scalar.text, scalar.is_literal, is_in_flow)
        self._anchors[event.anchor or ""] = _NO_SCALAR
        kind = _resolve_type(event.value) if event.implicit[0] and not event.style else "str"
        if kind == "null" or event.tag not in _STRING_TAGS or not (event.value or event.style):
            return None
        text = self.join_surrogates(event.value, start)
        if properties := _PROPERTIES.match(self.text, start, end):
            start = properties.end()
        if event.style in ("|", ">"):  # its event includes the line ends after it
            end = start + len(regex.sub(r"(?r)(?:[\r\n] *)+\Z", "", self.text[start:end], count=1))
        scalar = _Scalar(path, key_start, start, end, text, kind != "str", is_in_flow)
        self._anchors[event.anchor or ""] = scalar
        return scalar

    def _find_language_key(self) -> str | None:
        """Return the root key that names the file's language, as in Rails."""
        locales = {
            key: found for key in self._root_keys if (found := parse_locale(key.lstrip(":")))
        }
        keys = [key for key, locale in locales.items() if locale in (self.source, self.target)]
        if not keys and len(self._root_keys) > 1:  # such as `id` among other groups
            return None
        for key in locales:
            line = self.get_line_number(self._root_keys[key][0])
            if key != next(iter(locales)):
                raise self.create_error(line, "a second language; keep each in a file of its own")
            if self.template or not keys:
                expected = self.target if self.template else self.source
                self.check_language(key.lstrip(":"), expected, line)
        return next(iter(locales), None)

    def _add_scalar(self, scalar: _Scalar) -> Unit:
        """A literal is not translated, but the value that a person gives it in an output stays."""
        path = scalar.path[1:] if scalar.path[:1] == (self._language_key,) else scalar.path
        key, form = ".".join(map(str, path)), ""
        if path and path[-1] in CATEGORIES:
            path, form = path[:-1], str(path[-1])
        words = split_key_words(" ".join(map(str, path)))
        context = SegmentContext(comment=self._get_comment(scalar), key=words)
        markup = _STRFTIME if regex.search(r"%[-_^]?[A-Za-z]\b", scalar.text) else _TEXT
        segment = Segment(scalar.text, markup, context, is_ui_string=True)
        line = self.get_line_number(scalar.start)
        unit = Unit(line, segment, self._write, Target(scalar.text), path, form, key, node=scalar)
        is_optional = scalar.is_literal and not self.template
        (self.optional_units if is_optional else self.units).append(unit)
        return unit

    def _add_forms(self, group: dict[str, Unit]) -> None:
        other = group["other"]
        first_line = self.get_line_number(min(unit.node.key_start for unit in group.values()))
        comment = self._comments.get(first_line - 1, "")  # that of the plural's own key
        segments = {}
        for category, unit in group.items():
            context = unit.segment.context
            context = context._replace(comment=context.comment or join_comments(comment))
            segments[category] = unit.segment._replace(context=context)
        for category, segment, is_required in list_forms(segments, self.target):
            if category in group:
                group[category].segment = segment
                continue
            key = other.key.removesuffix("other") + category
            writer = partial(self._insert_form, other.node)
            unit = Unit(other.line, segment, writer, Target(), other.path, category, key, False)
            unit.node = other.node._replace(start=other.node.key_start - 1)
            (self.units if is_required else self.optional_units).append(unit)

    def _get_comment(self, scalar: _Scalar) -> str:
        after = regex.compile(r"[ \t]+#+([^\r\n]*)").match(self.text, scalar.end)
        above = self._comments.get(self.get_line_number(scalar.key_start))
        return join_comments(above, after[1] if after else None)

    @cached_property
    def _comments(self) -> dict[int, str]:
        """The text of each run of comment lines, by the number of the line after it."""
        runs = regex.finditer(
            r"(?<![^\r\n])(?:[ \t]*#++([^\r\n]*+)(?:\r\n?|\n))+", self.text[self.start :]
        )
        return {
            self.get_line_number(run.end() + self.start): " ".join(
                filter(join_comments, run.captures(1))
            )
            for run in runs
        }

    def _write(self, unit: Unit, target: Target) -> None:
        scalar, previous = unit.node, unit.previous
        is_kept = previous is not None and previous.target.text == target.text
        is_literal = (previous if previous and is_kept else unit).node.is_literal
        if (target.text, is_literal) == (scalar.text, scalar.is_literal):
            return
        if is_literal and (target.text[:1] == "*" or _resolve_type(target.text) != "str"):
            text = target.text
        else:
            text = self._encode_string(target.text, scalar)
        self.replace(scalar.start, scalar.end, text)

    def _insert_form(self, other: _Scalar, unit: Unit, target: Target) -> None:
        column = other.key_start - self.line_starts[self.get_line_number(other.key_start) - 1]
        separator = ", " if other.is_in_flow else self.newline + " " * column
        is_block = self.text[other.start] in "|>"
        text = _quote(target.text) if is_block else self._encode_string(target.text, other)
        self.insert(other.key_start, f"{unit.form}: {text}{separator}")

    def _encode_string(self, text: str, scalar: _Scalar) -> str:
        """Keep the scalar's style if the parser reads ``text`` back from it, or else quote it."""
        original, body = self.text[scalar.start : scalar.end], text.rstrip("\n")
        fallback, tail = _quote(text), ""
        if block := _BLOCK.fullmatch(original):
            lines = regex.sub(r"\n+", r"\g<0>\n", body) if original[0] == ">" else body
            indented = regex.sub(r"(?m)^(?=.)", block[4], lines)
            candidate = block[1] + block[2] + "\n" + indented
            tail = scalar.text[len(scalar.text.rstrip("\n")) :]
            fallback += block[2]
        elif "\n" in text or original[0] in '"|>':
            return fallback
        elif original[0] == "'":
            candidate = "'" + text.replace("'", "''") + "'"
        elif regex.match(r"\p{L}\X", text):  # Ruby reads more plain scalars as literals
            candidate = text
        else:
            return fallback
        try:
            loaded = yaml.safe_load(
                f"[{candidate}]" if scalar.is_in_flow else f"- {candidate}{tail}"
            )
        except yaml.YAMLError, ValueError, RecursionError:
            return fallback
        return LINE_END.sub(self.newline, candidate) if loaded == [text] else fallback

    def _write_language(self) -> None:
        if key := self._language_key:
            declared = ((self._output and self._output._language_key) or key).lstrip(":")
            tag = declared if self.declares_target(declared) else self.target.tag
            start, end = self._root_keys[key]
            self.replace(start, end, self.text[start:end].replace(key.lstrip(":"), tag))


_NO_SCALAR = _Scalar((), 0, 0, 0, "", True, False)
"""What an anchor stands for if it is on a collection, a key or a null."""


def _resolve_type(plain: str) -> str:
    """Return the type of a plain scalar, such as ``str``, ``bool`` or Ruby's ``symbol``."""
    if regex.fullmatch(r":[\w.]+", plain):
        return "symbol"
    return str(_RESOLVER.resolve(yaml.ScalarNode, plain, (True, False))).rpartition(":")[2]


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)
