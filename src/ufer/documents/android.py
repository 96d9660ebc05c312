"""Android string resources."""

from functools import cached_property, partial
from itertools import takewhile

import regex
from lxml import etree

from ufer.documents.document import (
    NOTE_PREFIX,
    KeyPath,
    Target,
    Unit,
    join_comments,
    split_key_words,
)
from ufer.documents.plurals import list_forms
from ufer.documents.xml_document import Element, XmlDocument, select_markup
from ufer.text.markup import ANDROID
from ufer.text.segments import Segment, SegmentContext

_ESCAPE = regex.compile(r"\\(?:u([\da-fA-F]{4})|.)", regex.DOTALL)
_NOTES_BEFORE = regex.compile(rf"(?r)(?:<!-- {NOTE_PREFIX}(?:[^-]|(?<!-)-)*-->\s*)*")


class Android(XmlDocument):
    is_keyed = True

    def _parse(self) -> None:
        self.check_root("resources", "not Android string resources, XLIFF or TMX")
        for element in self.root.iterchildren("string", "string-array", "plurals"):
            if element.get("translatable") == "false":
                continue
            if not (name := element.get("name")):
                raise self.create_error(element.sourceline, f"<{element.tag}> has no name")
            context = SegmentContext(comment=_get_comment(element), key=split_key_words(name))
            if (product := element.get("product", "default")) != "default":
                name = f"{name}[{product}]"  # one name may have a string for each kind of device
            path = (element.tag, name)
            if element.tag == "plurals":
                self._add_plurals(element, path, context)
            elif element.tag == "string":
                self._add(element, self._create_segment(element, context), path, name)
            else:
                for index, item in enumerate(element.findall("item")):
                    segment = self._create_segment(item, context)
                    self._add(item, segment, (*path, index), f"{name}[{index}]")

    @cached_property
    def _paths(self) -> set[KeyPath]:
        return {unit.path for unit in self.units}

    def _create_segment(self, element: Element, context: SegmentContext) -> Segment:
        text = _ESCAPE.sub(_decode_escape, self.get_content(element))
        return Segment(text, select_markup(ANDROID, text), context, is_ui_string=True)

    def _add(
        self, element: Element, segment: Segment, path: KeyPath, key: str, form: str = ""
    ) -> None:
        """Add a unit. A reference to a resource is one only where it replaces a source string."""
        content = self.get_content(element)
        is_reference = content.strip().startswith(("@", "?"))
        if not is_reference or (self.template and path in self.template._paths):
            writer = partial(self._write, element)
            self.units.append(
                Unit(element.sourceline, segment, writer, Target(content), path, form, key)
            )

    def _add_plurals(self, element: Element, path: KeyPath, context: SegmentContext) -> None:
        items = {item.get("quantity", ""): item for item in element.findall("item")}
        segments = {name: self._create_segment(item, context) for name, item in items.items()}
        for category, segment, is_required in list_forms(segments, self.target):
            key = f"{path[1]}[{category}]"
            if category in items:
                self._add(items[category], segment, path, key, category)
            else:
                writer = partial(self._append_item, [*items.values()][-1])
                unit = Unit(element.sourceline, segment, writer, Target(), path, category, key)
                unit.is_in_file = False
                (self.units if is_required else self.optional_units).append(unit)

    def _write(self, element: Element, _: Unit, target: Target) -> None:
        start = self.offsets[element].start
        old_notes = _NOTES_BEFORE.match(self.text, 0, start)
        notes_start = old_notes.start() if old_notes else start
        indent = self.get_indent(notes_start)
        self.replace(notes_start, start, "".join(c + indent for c in _create_comments(target)))
        self.set_content(element, target.text)

    def _append_item(self, last_item: Element, unit: Unit, target: Target) -> None:
        for comment in _create_comments(target):
            self.insert_after(last_item, comment)
        self.insert_after(last_item, f'<item quantity="{unit.form}">{target.text}</item>')


def _create_comments(target: Target) -> list[str]:
    return [f"<!-- {NOTE_PREFIX}{regex.sub('-(?=-)', '- ', note)} -->" for note in target.notes]


def _get_comment(element: Element) -> str:
    """Return the comments directly before an element, and its ``description`` attribute."""
    siblings = element.itersiblings(preceding=True)
    comments = [node.text for node in takewhile(lambda node: node.tag is etree.Comment, siblings)]
    return join_comments(*reversed(comments), element.get("description"))


def _decode_escape(match: regex.Match[str]) -> str:
    """Decode ``\\uXXXX`` if it is a visible character that has no meaning in XML or to Android."""
    character = chr(int(match[1], 16)) if match[1] else ""
    if character in ("'", '"'):
        return f"\\{character}"
    is_plain = character.isalnum() or (not character.isascii() and character.isprintable())
    return character if is_plain else match[0]
