"""HTML: each run of text and inline elements is a segment, as are a few attributes."""

import html
from collections import defaultdict
from html.parser import HTMLParser

import regex

from ufer.documents.document import Document
from ufer.text.markup import HTML
from ufer.text.segments import Segment

_INLINE = regex.compile(
    "a|abbr|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|img|ins|mark|q|s|small|span|strike|strong"
    "|sub|sup|time|u|wbr"
)
_CODE = ("code", "kbd", "samp", "var", "tt", "svg", "math")  # inline, and protected whole
_SKIPPED = ("script", "style", "pre", "textarea")
_VOID = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_ATTRIBUTE = regex.compile(r"""\s([\w:-]+)\s*=\s*(?|"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_OTHER_CHARSET = regex.compile(r"""(?i)<meta\b[^<>]*\bcharset\s*=\s*["']?+(?!utf-?8)\w""")
_VISIBLE_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_ENDS_PARAGRAPH = regex.compile(
    "address|article|aside|blockquote|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|hgroup|li|main|menu|nav|[ou]l|p|pre|search|section|table"
)
_IMPLIED_ENDS = {
    "li": ("li", "ul ol menu"),
    "dt": ("dt dd", "dl"),
    "dd": ("dt dd", "dl"),
    "option": ("option", "select datalist"),
    "optgroup": ("optgroup option", "select"),
    "rt": ("rt rp", "ruby"),
    "rp": ("rt rp", "ruby"),
    "body": ("head", ""),
    **dict.fromkeys(("td", "th"), ("td th caption", "table")),
    "tr": ("tr caption", "table"),
    **dict.fromkeys(("thead", "tbody", "tfoot"), ("thead tbody tfoot tr caption", "table")),
}
"""For a start tag, the open elements that it ends, and those that shield them (HTML, 13.1.2.4)."""


class HtmlPage(Document):
    def _parse(self) -> None:
        if self.text.isascii() and _OTHER_CHARSET.search(self.text):
            self._encoding = "ascii"  # so that other characters are written as references
        add_html(self, self.start, len(self.text))

    def _write_language(self) -> None:
        if match := regex.search(r"""(?i)<html\b[^<>]*?\slang=["']?([\w-]+)""", self.text):
            self.replace(*match.span(1), self.target.tag)


def add_html(document: Document, start: int, end: int) -> None:
    """Add the units of a part of a document that is HTML."""
    reader = _Reader(document, start, end)
    reader.feed(document.text[start:end])
    reader.close()
    reader.flush(end)


class _Reader(HTMLParser):
    def __init__(self, document: Document, start: int, end: int) -> None:
        super().__init__(convert_charrefs=True)
        self._document = document
        self._line_starts = [
            start,
            *(m.end() for m in regex.finditer("\n", document.text, pos=start, endpos=end)),
        ]
        self._run_start: int | None = None  # of the current run of inline content
        self._has_text = False
        self._open_tags: list[str] = []
        self._depths: dict[str, list[int]] = defaultdict(list)  # of each tag in `_open_tags`
        self._skip_depth: int | None = None  # of the open element that is not translated
        self._skip_start = 0

    @property
    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def flush(self, end: int) -> None:
        if self._run_start is not None and self._has_text:
            text = self._document.text[self._run_start : end]
            start = end - len(text.lstrip())
            self._document.add_span(start, start + len(text.strip()), Segment(text.strip(), HTML))
        self._run_start, self._has_text = None, False

    def _extend_run(self, tag: str) -> None:
        """An inline tag belongs to the run, and any other ends it."""
        if not _INLINE.fullmatch(tag) and tag not in _CODE:
            self.flush(self._offset)
        elif self._run_start is None:
            self._run_start = self._offset

    def _close_elements(self, depth: int, has_end_tag: bool = False) -> None:
        """Close the open element at ``depth`` and all within it."""
        if self._skip_depth is not None and depth <= self._skip_depth:
            if depth < self._skip_depth or not has_end_tag:  # no markup pattern would protect it
                self.flush(self._skip_start)
            self._skip_depth = None
        while len(self._open_tags) > depth:
            self._depths[self._open_tags.pop()].pop()

    def _close_implied(self, tags: str, scope_tags: str) -> None:
        scope = max((d for tag in scope_tags.split() for d in self._depths[tag][-1:]), default=-1)
        if depths := [d for tag in tags.split() for d in self._depths[tag][-1:] if d > scope]:
            self._close_elements(min(depths))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if _ENDS_PARAGRAPH.fullmatch(tag):
            self._close_implied("p", "button object svg table template")
        if tag in _IMPLIED_ENDS:
            self._close_implied(*_IMPLIED_ENDS[tag])
        depth = len(self._open_tags)
        if not (is_void := _VOID.fullmatch(tag)):
            self._open_tags.append(tag)
            self._depths[tag].append(depth)
        if self._skip_depth is not None:
            return
        self._extend_run(tag)
        values = {name: (value or "").lower() for name, value in attrs}
        is_excluded = (
            values.get("translate") == "no" or "notranslate" in values.get("class", "").split()
        )
        if is_excluded or tag in _SKIPPED or tag in _CODE:
            self._skip_depth, self._skip_start = None if is_void else depth, self._offset
            return
        names = set(_VISIBLE_ATTRIBUTES)
        if tag == "input" and values.get("type") in ("submit", "button", "reset"):
            names.add("value")
        if values.get("name") == "description":
            names.add("content")
        for match in _ATTRIBUTE.finditer(self.get_starttag_text() or ""):
            if match[1].lower() in names and match[2].strip():
                self._add_attribute(match)

    def _add_attribute(self, match: regex.Match[str]) -> None:
        def encode_attribute(text: str) -> str:
            prefix = match.string[match.start() : match.start(2)]
            quote = prefix[-1] if prefix[-1] in "\"'" else '"'
            value = text.replace(quote, html.escape(quote))
            return prefix.removesuffix(quote) + quote + value + quote

        start, end = (self._offset + offset for offset in match.span())
        self._document.add_span(start, end, Segment(match[2], HTML), encode_attribute)

    def handle_endtag(self, tag: str) -> None:
        skip_depth, depths = self._skip_depth, self._depths[tag]
        is_skipped = skip_depth is not None and (not depths or depths[-1] >= skip_depth)
        if depths:
            self._close_elements(depths[-1], has_end_tag=True)
        if not is_skipped:
            self._extend_run(tag)

    def handle_data(self, data: str) -> None:
        if self._skip_depth is None:
            self._run_start = self._offset if self._run_start is None else self._run_start
            self._has_text |= bool(data.strip())

    def handle_decl(self, decl: str) -> None:
        if self._skip_depth is None:
            self.flush(self._offset)

    handle_pi = unknown_decl = handle_decl  # type: ignore[assignment]

    def handle_comment(self, data: str) -> None:
        """A bogus comment, such as ``<![endif]>``, ends the run: no markup pattern protects it."""
        if not self._document.text.startswith("<!--", self._offset):
            self.handle_decl(data)

    def parse_pi(self, i: int) -> int:
        """End PHP code at ``?>``, and not at the first ``>`` in it."""
        if not self.rawdata.startswith(("<?php", "<?="), i):
            return super().parse_pi(i)
        self.handle_decl("")
        end = self.rawdata.find("?>", i)
        return len(self.rawdata) if end < 0 else end + 2
