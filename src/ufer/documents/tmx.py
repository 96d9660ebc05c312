"""Translation memories in TMX."""

import html
from typing import NamedTuple

from ufer.documents.document import (
    NOTE_PREFIX,
    Target,
    Unit,
    extract_notes,
    join_comments,
    matches_locale,
)
from ufer.documents.xml_document import (
    XML_LANG,
    Element,
    XmlDocument,
    get_plain_text,
    select_markup,
)
from ufer.text.languages import Language
from ufer.text.markup import XML
from ufer.text.segments import Segment, SegmentContext


class _TranslationUnit(NamedTuple):
    document: Tmx
    variants: list[Element]  # the <tuv> of each language
    target: Element  # the one of the target language, or None


class Tmx(XmlDocument):
    is_bilingual = is_keyed = True

    def _parse(self) -> None:
        self.check_root("tmx", "not TMX, since its root is not <tmx>")
        elements = list(self.root.iter("{*}tu"))
        for element in elements:
            variants = element.findall("{*}tuv")
            if (source := self._find_variant(variants, self.source)) is None:
                continue
            entry = _TranslationUnit(self, variants, self._find_variant(variants, self.target))
            notes = [*element.findall("{*}note"), *source.findall("{*}note")]
            context = SegmentContext(comment=join_comments(*map(get_plain_text, notes)))
            text = self.get_content(source.find("{*}seg"))
            segment = Segment(text, select_markup(XML, text), context)
            key = element.get("tuid", "")
            target, path = self._read_target(entry.target), (key,) * bool(key)
            self.units.append(
                Unit(source.sourceline, segment, self._write, target, path, key=key, node=entry)
            )
        if elements and not self.units:
            raise self.create_error(
                elements[0].sourceline, f"no entry has {self.source.name} text; set --from"
            )

    def _find_variant(self, variants: list[Element], language: Language) -> Element:
        for variant in variants:
            if matches_locale(_get_language(variant), language):
                if variant.find("{*}seg") is None:
                    raise self.create_error(variant.sourceline, "<tuv> has no <seg>")
                return variant
        return None

    def _read_target(self, variant: Element) -> Target:
        if variant is None:
            return Target()
        notes = extract_notes(map(get_plain_text, variant.findall("{*}note")))
        is_marked = any(map(_is_mark, variant.findall("{*}prop")))
        return Target(self.get_content(variant.find("{*}seg")), is_marked, notes)

    def _write(self, unit: Unit, target: Target) -> None:
        """Write the target variant, and carry over the languages that only the output has."""
        entry: _TranslationUnit = unit.node
        previous: _TranslationUnit = unit.previous.node if unit.previous else entry
        text = self._create_variant(entry if previous.target is None else previous, target)
        languages = set(map(_get_language, entry.variants))
        added = [
            text if variant is previous.target else previous.document.get_source_text(variant)
            for variant in previous.variants
            if (
                entry.target is None
                if variant is previous.target
                else _get_language(variant) not in languages
            )
        ]
        if entry.target is not None:
            self.replace_element(entry.target, text)
        elif previous.target is None:
            added.append(text)
        for variant_text in added:
            self.insert_after(entry.variants[-1], variant_text)

    def _create_variant(self, base: _TranslationUnit, target: Target) -> str:
        """Return a <tuv> with the attributes, notes and properties of the one in ``base``."""
        document, variant = base.document, base.target
        if variant is not None and document._read_target(variant) == target:
            return document.get_source_text(variant)
        rows = [("prop", ' type="x-state"', "needs-review")] * target.needs_review
        rows += [("note", "", NOTE_PREFIX + html.escape(note, False)) for note in target.notes]
        rows.append(("seg", "", target.text))
        children = [document.create_element(base.variants[0], *row) for row in rows]
        if variant is None:
            attributes = f' xml:lang="{self.target.tag}" creationtool="ufer"'
            return document.create_element(base.variants[0], "tuv", attributes, "".join(children))
        kept = [
            document.get_source_text(child)
            for child in variant.iterchildren("{*}note", "{*}prop")
            if not _is_mark(child) and not get_plain_text(child).startswith(NOTE_PREFIX)
        ]
        offsets, seg_offsets = document.offsets[variant], document.offsets[variant.find("{*}seg")]
        indent = document.get_indent(seg_offsets.start)
        content = "".join(indent + child for child in kept + children)
        tail = document.text[seg_offsets.end : offsets.end]
        return document.get_start_tag(variant) + content + tail


def _get_language(variant: Element) -> str:
    return str(variant.get(XML_LANG) or variant.get("lang", ""))


def _is_mark(element: Element) -> bool:
    return element.get("type") == "x-state" and get_plain_text(element) == "needs-review"
