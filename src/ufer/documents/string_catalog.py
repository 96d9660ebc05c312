"""Xcode's string catalogs (``.xcstrings``), which hold all languages in one JSON file."""

import copy
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

import regex

from ufer.documents.apple_strings import DEFAULT_COMMENT
from ufer.documents.document import Document, Target, Unit, join_comments, split_key_words
from ufer.documents.json_catalog import load_json
from ufer.documents.plurals import list_forms
from ufer.text.markup import TEXT
from ufer.text.plurals import get_plural_categories
from ufer.text.segments import Segment, SegmentContext

type _Object = dict[str, Any]
type _Route = tuple[str, ...]
"""The keys from a localization to one of its string units, such as variations, plural, one."""

_PUNCTUATION = regex.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()
_MARKUP = replace(TEXT, values=(r"%arg\b",), tags=(r"\^\[|\]\(\w+: ?[^()]*\)", *TEXT.tags))
"""Text with a substitution's argument, and with attributes such as ``^[…](inflect: true)``."""


class _Member(NamedTuple):
    key_start: int
    start: int
    end: int


class _CatalogEntry(NamedTuple):
    key: str
    member: _Member
    localizations: _Object
    units: dict[_Route, Unit]


class StringCatalog(Document):
    is_bilingual = is_keyed = True

    def _parse(self) -> None:
        self._root = load_json(self)
        if not isinstance(self._root, dict) or not isinstance(self._root.get("strings"), dict):
            raise self.create_error(1, 'not a string catalog, which has an object "strings"')
        self._source_key = str(self._root.get("sourceLanguage", self.source.tag)).strip().lower()
        members = self._scan_members(self.text.index("{"))
        if declaration := members.get("sourceLanguage"):
            line = self.get_line_number(declaration.start)
            self.check_language(self._source_key, self.source, line)
        key_start, start, _ = members["strings"]
        self._colon = self.text[key_start:start].rpartition('"')[2]
        indent = self.get_indent(key_start)
        self._indent = indent.rpartition("\n")[2] if "\n" in indent else None
        self._members = self._scan_members(start)
        self._create_units()

    @property
    def state_key(self) -> str:
        return self.target.tag

    def list_tags(self) -> list[str]:
        """Return the languages that any entry has."""
        return sorted({tag for entry in self._entries for tag in entry.localizations})

    def _scan_members(self, start: int) -> dict[str, _Member]:
        """Return the offsets of the members of the JSON object at ``start``."""

        def skip_punctuation(offset: int) -> int:
            return match.end() if (match := _PUNCTUATION.match(self.text, offset)) else offset

        members, end = {}, start + 1
        while self.text[key_start := skip_punctuation(end)] != "}":
            key, key_end = _DECODER.raw_decode(self.text, key_start)
            _, end = _DECODER.raw_decode(self.text, value_start := skip_punctuation(key_end))
            members[key] = _Member(key_start, value_start, end)
        return members

    def _create_units(self) -> None:
        self.units, self.obsolete_units = [], []
        self._entries: list[_CatalogEntry] = []
        for key, member in self._members.items():
            try:
                self._add_entry(key, member)
            except (AttributeError, KeyError, TypeError) as error:
                line = self.get_line_number(member.start)
                raise self.create_error(line, f"{key!r} is not a valid entry") from error

    def _get_localizations(self, key: str) -> _Object:
        localizations: _Object = self._root["strings"].get(key, {}).get("localizations", {})
        return localizations

    def _get_source(self, localizations: _Object) -> _Object:
        return next((v for tag, v in localizations.items() if tag.lower() == self._source_key), {})

    def _get_layout(self, key: str) -> _Object:
        """Return the translation whose variations an entry's units follow, if there is one.

        A single string that awaits review gives way to a source that has variations.
        """
        documents = [self._output or self, self]
        layouts = (d._get_localizations(key).get(self.target.tag) for d in documents)
        layout: _Object = next(filter(None, layouts), {})
        source = self._get_source(self._get_localizations(key))
        is_unreviewed = layout.keys() == {"stringUnit"} and _needs_review(layout["stringUnit"])
        return {} if is_unreviewed and source.keys() & _STRUCTURE_KEYS else layout

    def _add_entry(self, key: str, member: _Member) -> None:
        fields, localizations = self._root["strings"][key], self._get_localizations(key)
        self._entries.append(entry := _CatalogEntry(key, member, localizations, {}))
        source = self._get_source(localizations)
        if not fields.get("shouldTranslate", True) or "stringSet" in source:
            return
        texts = {route: leaf["value"] for route, leaf in _list_leaves(source)} or {(): key}
        comment = join_comments(fields.get("comment", "").replace(DEFAULT_COMMENT, ""))
        context = SegmentContext("", comment, "" if key in texts.values() else split_key_words(key))
        segments = {
            route: Segment(self.join_surrogates(text, member.start), _MARKUP, context, True)
            for route, text in texts.items()
        }
        leaves = dict(_list_leaves(localizations.get(self.target.tag, {})))
        line = self.get_line_number(member.key_start)
        layout = [route for route, _ in _list_leaves(self._get_layout(key))]
        if leaves and not layout and (replaced := leaves.pop((), None)):
            target = Target(self.join_surrogates(replaced["value"], member.start), True)
            self.obsolete_units.append(
                Unit(line, Segment(key), self._write, target, (key,), "", key)
            )
        for route, segment in self._select_sources(segments, layout).items():
            leaf = leaves.get(route, {"value": ""})
            text = self.join_surrogates(leaf["value"], member.start)
            target = Target(text, _needs_review(leaf))
            group, form = _split_plural(route)
            name = key + "".join(f"[{step}]" for step in route if step not in _STRUCTURE_KEYS)
            unit = Unit(line, segment, self._write, target, (key, *group), form, name, node=entry)
            entry.units[route] = unit
            self.units.append(unit)

    def _select_sources(
        self, segments: dict[_Route, Segment], layout: list[_Route]
    ) -> dict[_Route, Segment]:
        """Return the source of each string unit that the translation needs or has in ``layout``.

        A translation may vary by plural or device where the source does not, and conversely.
        """
        groups: dict[_Route, dict[str, Segment]] = {}
        for route, segment in segments.items():
            group, form = _split_plural(route)
            groups.setdefault(group, {})[form] = segment
        sources, required = {}, []
        for group, forms in groups.items():
            if "" in forms:
                sources[group] = forms[""]
                required.append(group)
                continue
            for category, segment, _ in list_forms(forms, self.target):
                sources[*group, category] = segment
                if category in get_plural_categories(self.target) or category in forms.keys() & {
                    "zero"
                }:
                    required.append((*group, category))
        if not layout or {_split_plural(route)[0] for route in layout} <= groups.keys():
            layout = [*required, *layout]
        general = (s for route, s in segments.items() if route[-1:] in ((), ("other",)))
        fallback = next(general, next(iter(segments.values())))
        return {route: sources.get(route, fallback) for route in layout}

    def adopt_output(self, output: Self) -> None:
        super().adopt_output(output)
        self._create_units()

    def _write(self, unit: Unit, target: Target) -> None:
        """The string units of an entry are written together, by `_serialize`."""

    def _serialize(self) -> str:
        for entry in self._entries:
            known = self._output._get_localizations(entry.key) if self._output else {}
            excluded = (self._source_key, self.target.tag.lower())
            values = {tag: value for tag, value in known.items() if tag.lower() not in excluded}
            if any(unit.update is not None for unit in entry.units.values()):
                values[self.target.tag] = self._create_localization(entry)
            elif not entry.units and self.target.tag in known:
                values[self.target.tag] = known[self.target.tag]
            changed = {t: v for t, v in values.items() if v != entry.localizations.get(t, {})}
            if not changed:
                continue
            if parent := self._scan_members(entry.member.start).get("localizations"):
                self._set_members(parent, changed)
            else:
                self._set_members(entry.member, {"localizations": changed})
        return super()._serialize()

    def _create_localization(self, entry: _CatalogEntry) -> _Object:
        """Return the translation of an entry. A unit with no text is left out."""
        localization = copy.deepcopy(self._get_layout(entry.key))
        source = self._get_source(entry.localizations)
        for route, unit in entry.units.items():
            target, node = unit.update or unit.target, localization
            for step in route:
                node = node.setdefault(step, {})
            if not target.text:
                node.pop("stringUnit", None)
                continue
            state = node.get("stringUnit", {}).get("state", "translated")
            if target.text != unit.target.text or target.needs_review == (state == "translated"):
                state = "needs_review" if target.needs_review else "translated"
            node["stringUnit"] = {"state": state, "value": target.text}
        for name, substitution in localization.get("substitutions", {}).items():
            declared = source.get("substitutions", {}).get(name, {})
            substitution |= {key: value for key, value in declared.items() if key != "variations"}
        return _remove_empty(localization)

    def _set_members(self, parent: _Member, values: _Object) -> None:
        """Replace or add members of an object, in the order of their keys, as Xcode has them."""
        if not (members := self._scan_members(parent.start)):
            self.replace(parent.start, parent.end, self._encode_value(values, parent))
            return
        for key, value in sorted(values.items()):
            if member := members.get(key):
                self.replace(member.start, member.end, self._encode_value(value, member))
                continue
            successor = next((m for name, m in members.items() if name > key), None)
            sibling = successor or [*members.values()][-1]
            text = json.dumps(key) + self._colon + self._encode_value(value, sibling)
            comma = "," + self.get_indent(sibling.key_start)
            if successor:
                self.insert(sibling.key_start, text + comma)
            else:
                self.insert(sibling.end, comma + text)

    def _encode_value(self, value: _Object, member: _Member) -> str:
        indent = self.get_indent(member.key_start)
        return json.dumps(
            value,
            ensure_ascii=False,
            indent=self._indent if "\n" in indent else None,
            separators=(",", self._colon),
            sort_keys=True,
        ).replace("\n", indent)


_STRUCTURE_KEYS = ("variations", "substitutions", "plural", "device")


def _list_leaves(node: _Object, route: _Route = ()) -> Iterator[tuple[_Route, _Object]]:
    if "stringUnit" in node:
        yield route, node["stringUnit"]
    for name, substitution in node.get("substitutions", {}).items():
        yield from _list_leaves(substitution, (*route, "substitutions", name))
    for kind, cases in node.get("variations", {}).items():
        for name, case in cases.items():
            yield from _list_leaves(case, (*route, "variations", kind, name))


def _needs_review(leaf: _Object) -> bool:
    return bool(leaf.get("state", "translated") != "translated")


def _split_plural(route: _Route) -> tuple[_Route, str]:
    """Split a route into that of its plural and its category, which is empty if it has none."""
    return (route[:-1], route[-1]) if route[-3:-1] == ("variations", "plural") else (route, "")


def _remove_empty(node: _Object) -> _Object:
    values = ((k, _remove_empty(v) if isinstance(v, dict) else v) for k, v in node.items())
    return {key: value for key, value in values if value != {}}
