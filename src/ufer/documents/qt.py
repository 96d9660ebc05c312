"""Qt Linguist's ``.ts`` files."""

import gettext
from typing import NamedTuple

import regex
from lxml import etree

from ufer.documents import detect_xml_format
from ufer.documents.document import (
    KeyPath,
    Target,
    Unit,
    join_comments,
    matches_locale,
    split_key_words,
)
from ufer.documents.plurals import select_indexed_forms
from ufer.documents.xml_document import Element, XmlDocument, edit_tag
from ufer.text.plurals import forms
from ufer.text.segments import Segment, SegmentContext

_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"
_ONE = "n%10==1 && n%100!=11"
_NUMERUS_RULES = {
    "fa hu id ja ms tr zh": "0",
    "fr hy pt tl": "n>1",
    "pt-PT": "n!=1",
    "ar": "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5",
    "cs sk": "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2",
    "cy": "n==0 ? 0 : n==1 ? 1 : n>=2 && n<=5 ? 2 : n==6 ? 3 : 4",
    "ga": "n==1 ? 0 : n==2 ? 1 : 2",
    "is": f"{_ONE} ? 0 : 1",
    "lt": f"{_ONE} ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2",
    "lv": f"{_ONE} ? 0 : n!=0 ? 1 : 2",
    "mk": "n%10==1 ? 0 : n%10==2 ? 1 : 2",
    "pl": f"n==1 ? 0 : {_FEW} ? 1 : 2",
    "ro": "n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2",
    "ru uk": f"{_ONE} ? 0 : {_FEW} ? 1 : 2",
    "sl": "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3",
}
"""The plural rules that are built into Qt, where they differ from English. They are not CLDR's."""

_VARIANT_SEPARATOR = "\x9c"  # between the length variants of one translation, as in Qt itself
_RETIRED_TYPES = ("vanished", "obsolete")


class _QtMessage(NamedTuple):
    element: Element
    units: list[Unit]
    translations: list[str]  # all that the file has, which may be more than the rule has forms
    translator_comment: str


class QtLinguist(XmlDocument):
    is_bilingual = is_keyed = True

    def _decode(self, data: bytes) -> str:
        if detect_xml_format(data) != "qt":
            raise self.create_error(1, "not a Qt Linguist file; ufer does not read TypeScript")
        return super()._decode(data)

    def _parse(self) -> None:
        self.check_root("TS", "not a Qt Linguist file, whose root element is <TS>")
        rules = {tag: rule for tags, rule in _NUMERUS_RULES.items() for tag in tags.split()}
        rule = rules.get(self.target.tag, rules.get(self.target.code, "n!=1"))
        self._forms = [form for _, form in sorted(forms(gettext.c2py(rule)).items())]
        self._is_source_language = matches_locale(self.root.get("language", ""), self.source)
        self._has_translations = False
        # In the source language's own file, a translation stands for its message's source.
        self._displayed_texts: dict[tuple[KeyPath, str], list[str]] = {}
        for context in self.root.iterchildren("context"):
            name = self.get_text(context.find("name"))
            for element in context.iterchildren("message"):
                self._add_message(element, name)
        if self._has_translations and (self.template or not self._is_source_language):
            self.check_language(self.root.get("language"), self.target, self.root.sourceline)

    @property
    def is_template(self) -> bool:
        """The source language's own file, whose translations are the texts that users see."""
        return self._is_source_language and self._has_translations

    def _add_message(self, element: Element, context_name: str) -> None:
        if element.find("source") is None:
            raise self.create_error(element.sourceline, "<message> has no <source>")
        source, disambiguation, note, translator_comment = (
            self._read_string(element.find(tag))
            for tag in ("source", "comment", "extracomment", "translatorcomment")
        )
        translation = element.find("translation")
        kind, texts = "unfinished", []
        if translation is not None:
            kind = translation.get("type", "")
            texts = list(
                map(self._read_string, translation.findall("numerusform") or [translation])
            )
        self._has_translations |= any(texts)
        name = element.get("id") or context_name
        context = SegmentContext("", join_comments(disambiguation, note), split_key_words(name))
        path = (name,) if element.get("id") else (name, disambiguation, source)
        if self._is_source_language and any(texts):
            self._displayed_texts[path, source], texts = [text for text in texts if text], []
        sources = (self.template or self)._displayed_texts.get((path, source), [source])
        segments = [Segment(text, context=context, is_ui_string=True) for text in sources]
        is_plural = element.get("numerus") == "yes"
        if is_plural:
            segments = select_indexed_forms(segments[0], segments[-1], self._forms)
        message = _QtMessage(element, [], texts, translator_comment)
        for index, segment in enumerate(segments):
            target = Target("".join(texts[index : index + 1]), kind == "unfinished")
            form = str(index) if is_plural else ""
            message.units.append(
                Unit(
                    element.sourceline, segment, self._write, target, path, form, name, node=message
                )
            )
        (self.obsolete_units if kind in _RETIRED_TYPES else self.units).extend(message.units)

    def _read_string(self, element: Element) -> str:
        """Return an element's text, with its ``<byte>`` characters and length variants."""
        if element is None:
            return ""
        if variants := element.findall("lengthvariant"):
            return _VARIANT_SEPARATOR.join(map(self._read_string, variants))
        text = element.text or ""
        for child in element:
            if child.tag is not etree.Comment:
                value = child.get("value", "") if child.tag == "byte" else ""
                if not regex.fullmatch(r"x[\da-fA-F]{1,3}|\d{1,4}", value):
                    cause = f"<{element.tag}> holds other markup than a valid <byte>"
                    raise self.create_error(element.sourceline, cause)
                text += chr(int(value[1:], 16) if value[0] == "x" else int(value))
            text += child.tail or ""
        return str(text)

    def keep_obsolete(self, unit: Unit) -> bool:
        """A message that lupdate marked as vanished stays, if the file is its own output."""
        translation = unit.node.element.find("translation")
        return self._output is None and translation.get("type") in _RETIRED_TYPES

    def _write(self, unit: Unit, _: Target) -> None:
        element, units, old_texts, comment = unit.node
        if unit is not next(u for u in units if u.update is not None):
            return
        previous = next((u.previous.node for u in units if u.previous), unit.node)
        targets = [u.update or u.target for u in units]
        surplus = previous.translations[len(units) :] if unit.form else []
        texts = [target.text for target in targets] + surplus * any(surplus)
        needs_review = any(target.needs_review or not target.text for target in targets)
        old = element.find("translation")
        anchor = old if old is not None else element.findall("*")[-1]
        indent = self.get_indent(self.offsets[anchor].start)
        tag = edit_tag(
            self.get_start_tag(old) if old is not None else "<translation>",
            {"type": "unfinished" if needs_review else None, "variants": None},
        )
        if unit.form:
            inner_indent = indent + "    " * ("\n" in indent)
            items = (self._create_string("<numerusform>", "numerusform", text) for text in texts)
            text = tag + "".join(inner_indent + item for item in items) + f"{indent}</translation>"
        else:
            text = self._create_string(tag, "translation", texts[0])
        if old is not None and (texts, needs_review) == (old_texts, unit.target.needs_review):
            text = self.get_source_text(old)
        if previous.translator_comment not in ("", comment):
            content = self.escape_text(previous.translator_comment)
            if (own := element.find("translatorcomment")) is not None:
                self.set_content(own, content)
            else:
                text = f"<translatorcomment>{content}</translatorcomment>{indent}{text}"
        (self.insert_after if old is None else self.replace_element)(anchor, text)

    def _create_string(self, start_tag: str, name: str, text: str) -> str:
        if _VARIANT_SEPARATOR in text:
            variants = text.split(_VARIANT_SEPARATOR)
            items = (self._create_string("<lengthvariant>", "lengthvariant", v) for v in variants)
            return f"{edit_tag(start_tag, {'variants': 'yes'})}{''.join(items)}</{name}>"
        parts = regex.split(r"([\x00-\x08\x0b\x0c\x0e-\x1f])", text)
        parts[::2] = map(self.escape_text, parts[::2])
        parts[1::2] = (f'<byte value="x{ord(control):x}"/>' for control in parts[1::2])
        return f"{start_tag}{''.join(parts)}</{name}>"

    def _write_language(self) -> None:
        declared = (self._output or self).root.get("language", "")
        locale = declared if self.declares_target(declared) else self.target.tag.replace("-", "_")
        self.set_attributes(self.root, {"language": locale})
