"""XLIFF 1.2 and 2.x."""

import html
from dataclasses import dataclass, field, replace
from typing import Self

import regex

from ufer.documents.document import (
    NOTE_PREFIX,
    KeyPath,
    Target,
    Unit,
    extract_notes,
    join_comments,
    split_key_words,
)
from ufer.documents.xml_document import (
    Element,
    XmlDocument,
    edit_tag,
    get_local_name,
    get_plain_text,
    select_markup,
)
from ufer.text.markup import XML
from ufer.text.segments import Segment, SegmentContext

_UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
_REVIEW_SUBSTATE = "ufer:needs-review"
_PROTECTED = (
    r"""<(?:\w+:)?mrk\b(?=[^<>]*(?:mtype=["']protected|translate=["']no))[^<>]*(?<!/)>"""
    r".{0,20000}?</(?:\w+:)?mrk\s*>"
)
_MARKUP = replace(XML, values=(_PROTECTED, *XML.values))


@dataclass(eq=False)
class _XliffEntry:
    """A <trans-unit> of version 1.2 or a <unit> of 2.x."""

    document: Xliff
    element: Element
    units: list[Unit] = field(default_factory=list)
    marks: list[Element] = field(default_factory=list)  # of <seg-source>, if each is a unit


class Xliff(XmlDocument):
    """A unit's node is its `_XliffEntry` and the element that holds its <source> and <target>."""

    is_bilingual = is_keyed = True

    def _parse(self) -> None:
        self.check_root("xliff", "not XLIFF, since its root is not <xliff>")
        self._is_version_1 = self.root.get("version", "1.2").startswith("1")
        self._headers = self.root.findall("{*}file") if self._is_version_1 else [self.root]
        source_attribute, self._target_attribute = (
            ("source-language", "target-language") if self._is_version_1 else ("srcLang", "trgLang")
        )
        self._source_exports = set()  # <file> elements whose target language is the source
        for header in self._headers:
            self.check_language(header.get(source_attribute), self.source, header.sourceline)
            declared = header.get(self._target_attribute, "")
            if self.source.is_called(declared):
                self._source_exports.update(header.iter("{*}file"))
            else:
                self.check_language(declared, self.target, header.sourceline)
        self._segmented: dict[KeyPath, bool] = {}
        self._create_units(self.template._segmented if self.template else None)

    def _create_units(self, other_segmented: dict[KeyPath, bool] | None) -> None:
        """Read the units. One is split into segments only if the other file's is split too."""
        self.units, self._entries = [], []
        for element in self.root.iter("{*}trans-unit" if self._is_version_1 else "{*}unit"):
            flags = (node.get("translate") for node in (element, *element.iterancestors()))
            if next(filter(None, flags), "yes") == "no":
                continue
            file = next(element.iterancestors("{*}file"), self.root)
            path = (file.get("original") or file.get("id", ""), element.get("id", ""))
            entry = _XliffEntry(self, element)
            marks = _find_marks(element.find("{*}seg-source"))
            target = element.find("{*}target")
            is_split = bool(_find_marks(target)) or not _has_text(self.get_content(target))
            if marks and is_split and (other_segmented or {}).get(path, True):
                entry.marks = marks
            self._segmented[path] = bool(entry.marks)
            self._read_entry(entry, path, file in self._source_exports)
            self._entries.append(entry)
            self.units += entry.units

    def _read_entry(self, entry: _XliffEntry, path: KeyPath, is_source_export: bool) -> None:
        element = entry.element
        key = element.get("resname") or element.get("name") or element.get("id", "")
        notes = list(map(get_plain_text, _find_notes(element)))
        contexts = (c for c in element.iter("{*}context") if "x-" in c.get("context-type", ""))
        comment = join_comments(*notes, *map(get_plain_text, contexts))
        containers = [element] if self._is_version_1 else element.findall("{*}segment")
        for index, container in enumerate(containers):
            source, target = container.find("{*}source"), container.find("{*}target")
            if source is None:
                name = get_local_name(container)
                raise self.create_error(container.sourceline, f"<{name}> has no <source>")
            holder = target if self._is_version_1 and target is not None else container
            state = holder.get("state", "")
            is_marked = state.startswith("needs-") or holder.get("subState") == _REVIEW_SUBSTATE
            slots = [(source, target, path if self._is_version_1 else (*path, index))]
            if entry.marks:
                by_id = {mark.get("mid"): mark for mark in _find_marks(target)}
                slots = [
                    (m, by_id.get(m.get("mid")), (*path, n)) for n, m in enumerate(entry.marks)
                ]
            for source_slot, target_slot, unit_path in slots:
                text, translation = self.get_content(source_slot), self.get_content(target_slot)
                is_untranslated = is_source_export or state in _UNTRANSLATED_STATES
                if (is_untranslated and translation == text) or not _has_text(translation):
                    translation = ""
                key_words = "" if key == get_plain_text(source) else split_key_words(key)
                context = SegmentContext(comment=comment, key=key_words)
                segment = Segment(text, select_markup(_MARKUP, text), context, is_ui_string=True)
                content = Target(translation, is_marked, extract_notes(notes))
                unit = Unit(source.sourceline, segment, _defer, content, unit_path, key=key)
                unit.node = entry, container
                unit.state = state + " approved" * (container.get("approved") == "yes")
                entry.units.append(unit)

    def adopt_output(self, output: Self) -> None:
        super().adopt_output(output)
        self._create_units(output._segmented)

    def _serialize(self) -> str:
        for entry in self._entries:
            updated = {unit.node[1]: unit for unit in entry.units if unit.update is not None}
            if any(u.previous or (u.update or u.target)[:2] != u.target[:2] for u in entry.units):
                for unit in updated.values():
                    self._write_target(unit)
            if updated:
                self._write_notes(entry)
        return super()._serialize()

    def _write_target(self, unit: Unit) -> None:
        """Write the <target> that holds ``unit``, and the state of its container."""
        entry, container = unit.node
        units = entry.units if entry.marks else [unit]
        origin = next((u.previous for u in units if u.previous), unit)
        old_entry, old_container = origin.node
        document, old_target = old_entry.document, old_container.find("{*}target")
        own_target = container.find("{*}target")
        if old_target is None:
            document, old_target = self, own_target
        targets = [u.update or u.target for u in units]
        text = self._join_marks(entry, targets) if entry.marks else targets[0].text
        needs_review = any(target.needs_review for target in targets)
        is_unchanged = needs_review == origin.target.needs_review and all(
            target.text == (u.previous or u).target.text
            for u, target in zip(units, targets, strict=True)
        )
        values = {name: old_container.get(name) for name in ("approved", "state", "subState")}
        target_values: dict[str, str | None] = {}
        if not is_unchanged or not text:
            is_blank = not any(target.text for target in targets)
            if self._is_version_1:
                review_state = "needs-translation" if is_blank else "needs-review-translation"
                target_values["state"] = review_state if needs_review else "translated"
                values["approved"] = values["approved"] and "no"
            else:
                values["state"] = "initial" if is_blank else "translated"
                values["subState"] = _REVIEW_SUBSTATE if needs_review else None
        self.set_attributes(container, values)
        source = container.find("{*}source")
        if old_target is None:
            start_tag, _, end_tag = self.create_element(source, "target", "", "\0").partition("\0")
        else:
            start_tag = document.get_start_tag(old_target)
            end_tag = f"</{document.offsets[old_target].name}>"
        element_text = edit_tag(start_tag, target_values) + text + end_tag
        segmentation = container.find("{*}seg-source")
        old_segmentation = old_container.find("{*}seg-source")
        if segmentation is None and old_segmentation is not None and is_unchanged:
            self.insert_after(source, old_entry.document.get_source_text(old_segmentation))
        if own_target is None:
            self.insert_after(source if segmentation is None else segmentation, element_text)
        else:
            self.replace_element(own_target, element_text)

    def _join_marks(self, entry: _XliffEntry, targets: list[Target]) -> str:
        """Return the content of <seg-source> with each segment replaced by its translation."""
        _, _, offset, end, _ = self.offsets[entry.element.find("{*}seg-source")]
        parts = []
        for mark, target in zip(entry.marks, targets, strict=True):
            name, start, _, _, mark_end = self.offsets[mark]
            parts += [self.text[offset:start], self.get_start_tag(mark), target.text, f"</{name}>"]
            offset = mark_end
        return "".join(parts) + self.text[offset:end]

    def _write_notes(self, entry: _XliffEntry) -> None:
        """Replace ufer's notes, and carry over the output's other notes and its <alt-trans>."""
        element = entry.element
        own_notes = _find_notes(element)
        for note in filter(_is_review_note, own_notes):
            self.remove_element(note)
        added = []
        if previous := next((u.previous.node[0] for u in entry.units if u.previous), None):
            known = set(map(get_plain_text, [*own_notes, *element.findall("{*}alt-trans")]))
            added = [
                previous.document.get_source_text(node)
                for node in previous.element.iter("{*}note", "{*}alt-trans")
                if get_plain_text(node) not in known
                and get_local_name(node.getparent()) != "alt-trans"
                and not _is_review_note(node)
                and node.get("from") != "developer"
                and node.nsmap.items() <= element.nsmap.items()
            ]
        notes = dict.fromkeys(note for u in entry.units for note in (u.update or u.target).notes)
        attribute = ' from="ufer"' if self._is_version_1 else ' category="ufer"'
        added += [
            self.create_element(element, "note", attribute, NOTE_PREFIX + html.escape(note, False))
            for note in notes
        ]
        parent = element if self._is_version_1 else element.find("{*}notes")
        if parent is not None and (children := parent.findall("*")):
            for text in added:
                self.insert_after(children[-1], text)
            if not added and all(map(_is_review_note, children)):
                self.remove_element(parent)
        elif added and parent is not None:
            self.set_content(parent, "".join(added))
        elif added:
            first = next(element.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
            start = self.offsets[first].start
            text = self.create_element(element, "notes", "", "".join(added))
            self.insert(start, text + self.get_indent(start))

    def _write_language(self) -> None:
        declarations = [header.get(self._target_attribute, "") for header in self._headers]
        if self._output:
            declarations += [h.get(self._target_attribute, "") for h in self._output._headers]
        tag = next(filter(self.declares_target, reversed(declarations)), self.target.tag)
        for header in self._headers:
            self.set_attributes(header, {self._target_attribute: tag})


def _defer(_unit: Unit, _target: Target) -> None:
    """Units share their <target> and notes, so `Xliff._serialize` writes whole entries."""


def _find_marks(element: Element) -> list[Element]:
    return [] if element is None else element.findall(".//{*}mrk[@mtype='seg']")


def _find_notes(element: Element) -> list[Element]:
    return [*element.findall("{*}note"), *element.findall("{*}notes/{*}note")]


def _is_review_note(element: Element) -> bool:
    return get_local_name(element) == "note" and get_plain_text(element).startswith(NOTE_PREFIX)


def _has_text(content: str) -> bool:
    """Return whether content has more than white space, empty <mrk> and empty CDATA."""
    return bool(regex.sub(r"</?(?:\w+:)?mrk\b[^<>]*>|<!\[CDATA\[|\]\]>", "", content).strip())
