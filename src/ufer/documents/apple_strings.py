"""Apple's ``.strings`` files."""

import regex

from ufer.documents.document import Document, join_comments
from ufer.text.segments import Segment, SegmentContext

_STRING = r'"(?:[^"\\]|\\.)*+"|[\w$.:-](?:[\w$.:-]|/(?![/*]))*+'
_COMMENT = r"/\*(?P<comment>.*?)\*/|//(?P<comment>[^\r\n]*)"
_GAP = rf"(?:\s|{_COMMENT})*+"
_ENTRY = regex.compile(
    rf"(?s){_GAP}(?:(?P<key>{_STRING})(?:{_GAP}={_GAP}(?P<value>{_STRING}))?{_GAP};"
    rf"(?:[ \t]*(?:{_COMMENT})(?=[ \t]*(?:[\r\n]|\Z)))?)?"
)
_ESCAPE = regex.compile(r"(?s)\\(?:[Uu]([\da-fA-F]{1,4})|([0-7]{1,3})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPES = {ord(c): f"\\{letter}" for letter, c in (_CONTROLS | {'"': '"', "\\": "\\"}).items()}

DEFAULT_COMMENT = "No comment provided by engineer."
"""What Xcode writes for a string that has no comment."""


class AppleStrings(Document):
    is_keyed = allows_utf16 = True
    comment_template = "/* {} */"

    def _parse(self) -> None:
        for entry in _ENTRY.finditer(self.text, pos=self.start):
            if not entry["key"]:
                if entry.end() < len(self.text):
                    line = self.get_line_number(entry.end())
                    raise self.create_error(line, 'expected "key" = "value";')
                break
            key = self._decode_string(*entry.span("key"))
            context = SegmentContext(comment=self._get_comment(entry))
            if entry["value"]:
                segment = Segment(self._decode_string(*entry.span("value")), context=context)
                self.add_entry(key, *entry.span("value"), segment, _encode_string)
            else:  # `"key";` is its own value
                end, segment = entry.end("key"), Segment(key, context=context)
                self.add_entry(key, end, end, segment, lambda text: f" = {_encode_string(text)}")

    def _get_comment(self, entry: regex.Match[str]) -> str:
        """Return an entry's comments, without those that a blank line sets apart from it."""
        blank_line = regex.compile(r"(?r)\n[ \t]*\r?\n").search(
            self.text, entry.start(), entry.start("key")
        )
        start = blank_line.end() if blank_line else 0
        spans = (span for span in entry.spans("comment") if span[0] >= start)
        return join_comments(*(self.text[a:b].replace(DEFAULT_COMMENT, "") for a, b in spans))

    def _decode_string(self, start: int, end: int) -> str:
        text = self.text[start:end]
        return self.join_surrogates(
            _ESCAPE.sub(_decode_escape, text[1:-1]) if text[0] == '"' else text, start
        )


def _decode_escape(match: regex.Match[str]) -> str:
    if character := match[3]:
        return _CONTROLS.get(character, character)
    return chr(int(match[1], 16) if match[1] else int(match[2], 8))


def _encode_string(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
