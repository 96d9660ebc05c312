"""What the XML formats share: lxml's tree, and each element's offsets in the text."""

import codecs
import html
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple
from xml.sax.saxutils import unescape

import regex
from lxml import etree

from ufer.documents.document import NOT_TEXT, UTF16_CODECS, Document
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.markup import Markup

Element = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_XML_DEPTH = 256
"""libxml2's limit on nesting."""

_QUOTED = r"""(?:"[^"]*"|'[^']*'|[^"'>\[])*+"""
_CDATA = r"<!\[CDATA\[.*?\]\]>"
_TOKEN = regex.compile(
    rf"""(?s)<!--.*?-->|{_CDATA}|<\?.*?\?>|<!{_QUOTED}[>\[]|<(/?)([^\s/>]+){_QUOTED}>"""
)


class ElementOffsets(NamedTuple):
    """An element's name as written, and the offsets of the element and of its content."""

    name: str
    start: int
    content_start: int
    content_end: int
    end: int


class XmlDocument(Document):
    def _decode(self, data: bytes) -> str:
        self.root = parse_xml(data, self.path)
        declared = self.root.getroottree().docinfo.encoding or "utf-8"
        self._encoding = UTF16_CODECS.get(data[:2]) or codecs.lookup(declared).name
        text = super()._decode(data)
        if "<" not in text:  # lxml has guessed the byte order of UTF-16 that has no mark
            raise self.create_error(1, NOT_TEXT)
        self.offsets = dict(zip(self.root.iter(etree.Element), _find_offsets(text), strict=True))
        return text

    def check_root(self, name: str, cause: str) -> None:
        if get_local_name(self.root) != name:
            raise self.create_error(self.root.sourceline, cause)

    def get_content(self, element: Element) -> str:
        """Return an element's content as written. That of None is empty."""
        if element is None:
            return ""
        return self.text[self.offsets[element].content_start : self.offsets[element].content_end]

    def get_text(self, element: Element) -> str:
        """Return the decoded content of an element that may hold only text."""
        if element is None:
            return ""
        if any(child.tag is not etree.Comment for child in element):
            cause = f"<{element.tag}> holds an element or an entity, where text is expected"
            raise self.create_error(element.sourceline, cause)
        return "".join(element.xpath("text()"))

    def escape_text(self, text: str) -> str:
        """Return the content of an element with this text, without what XML cannot hold."""
        escaped = html.escape(regex.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", text), quote=False)
        return escaped.replace("\r", "&#13;").replace("\n", self.newline)

    def get_source_text(self, element: Element) -> str:
        """Return a whole element as written."""
        return self.text[self.offsets[element].start : self.offsets[element].end]

    def get_start_tag(self, element: Element) -> str:
        """Return an element's start tag, which is not self-closing."""
        tag = self.text[self.offsets[element].start : self.offsets[element].content_start]
        return regex.sub(r"\s*/>$", ">", tag)

    def create_element(self, sibling: Element, name: str, attributes: str, content: str) -> str:
        """Return the text of an element with the namespace prefix of ``sibling``."""
        tag = "".join(self.offsets[sibling].name.rpartition(":")[:2]) + name
        return f"<{tag}{attributes}>{content}</{tag}>"

    def set_content(self, element: Element, text: str) -> None:
        name, _, content_start, content_end, end = self.offsets[element]
        if content_start == end:
            self.replace(end - 2, end, f">{text}</{name}>")
        else:
            self.replace(content_start, content_end, text)

    def set_attributes(self, element: Element, values: dict[str, str | None]) -> None:
        """Edit an element's start tag, at most once in a rendering."""
        _, start, content_start, _, _ = self.offsets[element]
        self.replace(start, content_start, edit_tag(self.text[start:content_start], values))

    def replace_element(self, element: Element, text: str) -> None:
        self.replace(self.offsets[element].start, self.offsets[element].end, text)

    def remove_element(self, element: Element) -> None:
        _, start, _, _, end = self.offsets[element]
        space = regex.compile(r"(?r)\s*").match(self.text, 0, start)
        self.replace(space.start() if space else start, end, "")

    def insert_after(self, element: Element, text: str) -> None:
        """Insert a sibling, indented as ``element`` is."""
        _, start, _, _, end = self.offsets[element]
        self.insert(end, self.get_indent(start) + text)


def edit_tag(tag: str, values: dict[str, str | None]) -> str:
    """Return a start tag with attributes set, or removed where the value is None."""
    attributes = regex.finditer(r"""\s+([^\s=]+)\s*=\s*(?|"([^"]*)"|'([^']*)')""", tag)
    missing = dict(values)
    for match in reversed(list(attributes)):
        if match[1] in missing:
            value = missing.pop(match[1])
            start, end = match.span(0 if value is None else 2)
            tag = tag[:start] + html.escape(value or "") + tag[end:]
    added = "".join(f' {n}="{html.escape(v)}"' for n, v in missing.items() if v is not None)
    end = len(tag) - 1 - tag.endswith("/>")
    return tag[:end] + added + tag[end:]


def select_markup(markup: Markup, content: str) -> Markup:
    """Return ``markup``, adapted to any CDATA sections in an element's ``content``."""
    if "<![CDATA[" not in content:
        return markup
    outside = regex.sub(rf"(?s){_CDATA}", "", content)
    return _adapt_to_cdata(markup, not outside.strip())


@cache
def _adapt_to_cdata(markup: Markup, is_all_cdata: bool) -> Markup:
    """Nothing is escaped in CDATA. In mixed content, its bare ``&`` and ``<`` are protected."""
    if is_all_cdata:
        return replace(
            markup, encode=lambda text: unescape(markup.encode(text)).replace("]]>", "]] >")
        )
    return replace(markup, values=(*markup.values, r"&(?!#?\w+;)|<(?=[\s\d=])"))


def parse_xml(data: bytes, name: StrPath) -> Element:
    """Return the root. No entity is expanded, and nothing is loaded from outside."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        detail = regex.sub(r",? *(?:use|try) XML_PARSE_HUGE(?: option)?\s*", "", error.msg)
        cause = f"not well-formed XML ({detail})"
        if "Excessive depth" in detail:
            cause = f"nested over {MAX_XML_DEPTH} deep"
        raise InputError(f"{name}, line {error.lineno or 1}: {cause}") from error


def get_local_name(element: Element) -> str:
    return str(etree.QName(element).localname)


def get_plain_text(element: Element) -> str:
    return " ".join("".join(element.itertext(etree.Element)).split())


def _find_offsets(text: str) -> list[ElementOffsets]:
    """Return the offsets of a well-formed document's elements, in document order."""
    offsets: list[ElementOffsets] = []
    open_indexes: list[int] = []
    for token in _TOKEN.finditer(text):
        if token[1]:
            index = open_indexes.pop()
            offsets[index] = offsets[index]._replace(content_end=token.start(), end=token.end())
        elif token[2]:
            if not token[0].endswith("/>"):
                open_indexes.append(len(offsets))
            offsets.append(ElementOffsets(token[2], token.start(), *[token.end()] * 3))
    return offsets
