"""Java properties, by the grammar of ``java.util.Properties.load``."""

from dataclasses import replace
from typing import Self

import regex

from ufer.documents.document import Document, join_comments
from ufer.text.markup import MESSAGE_FORMAT, TEXT, Markup
from ufer.text.segments import Segment, SegmentContext

_CONTINUATION = r"\\(?:\r\n?|\n|\Z)[ \t\f]*+"
_SPACE = rf"(?:[ \t\f]|{_CONTINUATION})*+"
_LINE = regex.compile(
    rf"{_SPACE}(?:[#!]++(?P<comment>[^\r\n]*)"
    rf"|(?P<key>(?:{_CONTINUATION}|\\.|[^=: \t\f\r\n])*+)(?P<separator>{_SPACE}[=:]?{_SPACE})"
    rf"(?P<value>(?:{_CONTINUATION}|\\.|[^\r\n])*+))(?:\r\n?|\n|\Z)"
)
_ESCAPE = regex.compile(rf"{_CONTINUATION}|\\u(?P<code>[\da-fA-F]{{4}})|\\(?P<character>.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}
_ESCAPES = {character: f"\\{letter}" for letter, character in _CONTROLS.items()}
_CHOICE = r"\{\d+,\s*choice\s*,"
_LIMIT = r"\s*-?[\d.∞]+[#<≤]"


class Properties(Document):
    is_keyed = True
    comment_template = "# {}"

    def _parse(self) -> None:
        self._is_ascii = self.text.isascii()
        comments: list[str] = []
        for line in _LINE.finditer(self.text, pos=self.start):
            if line["comment"] is not None:
                comments += filter(None, [join_comments(line["comment"])])
                continue
            if line["separator"]:
                key, text = (self._decode_string(*line.span(name)) for name in ("key", "value"))
                context = SegmentContext(comment=join_comments(" ".join(comments)))
                segment = Segment(text, _select_markup(text), context)
                self.add_entry(key, *line.span("value"), segment, self._encode_string)
            comments.clear()

    def _decode_string(self, start: int, end: int) -> str:
        def decode_escape(match: regex.Match[str]) -> str:
            if (character := match["character"] or "") == "u":
                line = self.get_line_number(start + match.start())
                raise self.create_error(line, "\\u is not followed by four hexadecimal digits")
            code = match["code"]
            return chr(int(code, 16)) if code else _CONTROLS.get(character, character)

        return self.join_surrogates(_ESCAPE.sub(decode_escape, self.text[start:end]), start)

    def _encode_string(self, text: str) -> str:
        """An ASCII file stays so, as Java reads it as ISO 8859-1 in some interfaces."""
        text = regex.sub(r"\\|^[ =:]", r"\\\g<0>", text)
        return regex.sub(r"[^ -~]" if self._is_ascii else r"\p{Cc}", _encode_character, text)

    def adopt_output(self, output: Self) -> None:
        super().adopt_output(output)
        is_escaped = self._is_ascii or "\\u" in output.text
        self._is_ascii = output.text.isascii() and is_escaped


def _encode_character(match: regex.Match[str]) -> str:
    code_units = match[0].encode("utf-16-be").hex(" ", 2).split()
    return _ESCAPES.get(match[0]) or "".join(f"\\u{code}" for code in code_units)


def _select_markup(text: str) -> Markup:
    """A text is for MessageFormat if it has a numbered argument and no single apostrophe."""
    is_format = regex.search(r"\{\d+[,}]", text) and "'" not in text.replace("''", "")
    markup = MESSAGE_FORMAT if is_format else TEXT
    if regex.search(_CHOICE, text):
        return replace(markup, tags=(rf"{_CHOICE}{_LIMIT}|\|{_LIMIT}|\}}", *markup.tags))
    return markup
