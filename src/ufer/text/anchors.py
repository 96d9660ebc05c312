"""Inline tags, line breaks and no-break spaces, which a sentence is translated without.

Each is an *anchor*: one private-use character in masked text, which has no width for the model.
`ufer.text.projection` puts the anchors into the translation.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import regex

from ufer.text.markup import Span
from ufer.text.words import LETTER

_FIRST_CODE_POINT = 0xF0000
_MAX_ANCHORS = 0xFFFE
ANCHOR = regex.compile("[\U000f0000-\U000ffffd]")

_BREAK_TAG = regex.compile(
    r"(?i)(?:<|&lt;)br\s*/?(?:>|&gt;)|\\[nrt]|(?: {2,}|\\)(?:\r\n?|\n)[ \t>]*"
)
_NO_BREAK_ENTITY = regex.compile(r"(?i)&(?:nbsp|#160|#xa0|#8239|#x202f);|\\u(?:00a0|202f)")
_ELEMENT_TAG = regex.compile(r"(?:<|&lt;)(/?)((?:\w+:)?([\w.-]+))")
_TOUCHING = regex.compile(rf"[{LETTER}\d\x01]\x00+[{LETTER}\d\x01]", regex.V1)
_WRAPPED_LINE_LENGTH = 40
_COLUMNS = regex.compile(r"\S(?: {2,}(?<![.!?] +)|\t)\S|^\s*(?:[-*•]|\d+[.)])\s")


class AnchorKind(Enum):
    OPEN = auto()
    CLOSE = auto()
    WRAP = auto()  # a line break within a sentence
    BREAK = auto()  # a line break between sentences
    NO_BREAK_SPACE = auto()


@dataclass(frozen=True, slots=True)
class Anchor:
    kind: AnchorKind
    original: str
    pair: int | None = None  # shared by an opening tag and its closing tag

    @property
    def filler(self) -> str:
        """The white space that the model sees in place of the anchor."""
        if self.kind in (AnchorKind.OPEN, AnchorKind.CLOSE):
            return ""
        return "\n" if self.kind is AnchorKind.BREAK else " "


type Anchors = dict[str, Anchor]


def add_anchor(anchors: Anchors, anchor: Anchor) -> str:
    """Add ``anchor`` to ``anchors``, and return its character."""
    character = chr(_FIRST_CODE_POINT + len(anchors))
    anchors[character] = anchor
    return character


def has_room_for_anchors(text: str) -> bool:
    """Return whether ``text`` leaves the private-use characters free, and cannot exhaust them."""
    return len(text) < _MAX_ANCHORS and not ANCHOR.search(text)


def find_span_anchors(text: str, spans: Sequence[Span], include_tags: bool) -> dict[Span, Anchor]:
    """Return the protected spans that become anchors. The others are masked as placeholders."""
    anchors = {}
    content = (
        [match.start() for match in regex.finditer(r"[\w\x01]", _build_skeleton(text, spans))]
        if spans
        else []
    )
    for span in spans:
        original = text[span.start : span.end]
        if not content or not content[0] < span.start < content[-1]:
            continue
        if span.tag and _BREAK_TAG.fullmatch(original):
            anchors[span] = Anchor(AnchorKind.BREAK, original)
        elif _NO_BREAK_ENTITY.fullmatch(original) and regex.fullmatch(
            r"[\w}]\w", text[span.start - 1 : span.start] + text[span.end : span.end + 1]
        ):
            anchors[span] = Anchor(AnchorKind.NO_BREAK_SPACE, original)
    if include_tags and spans:
        for opening, closing in _find_inline_pairs(text, spans, anchors):
            for span, kind in ((opening, AnchorKind.OPEN), (closing, AnchorKind.CLOSE)):
                anchors[span] = Anchor(kind, text[span.start : span.end], opening.start)
    return anchors


def _build_skeleton(text: str, spans: Sequence[Span], spaces: Container[Span] = ()) -> str:
    """Overwrite tags with U+0000, values with U+0001, and the spans in ``spaces`` with spaces."""
    characters = list(text)
    for span in spans:
        filler = " " if span in spaces else "\0" if span.tag else "\1"
        characters[span.start : span.end] = filler * (span.end - span.start)
    return "".join(characters)


def _find_inline_pairs(
    text: str, spans: Sequence[Span], spaces: dict[Span, Anchor]
) -> Iterator[tuple[Span, Span]]:
    """Yield the pairs of tags around some, but not all, of the words of ``text``.

    None is yielded if a tag is inside a word or closes nothing, as the tags could then cross.
    """
    skeleton = _build_skeleton(text, spans, spaces)
    content = [match.start() for match in regex.finditer(r"[\w\x01]", skeleton)]
    if not content or _TOUCHING.search(skeleton):
        return
    pairs, stack = [], list[tuple[str, Span]]()
    for span in spans:
        if span.tag and span not in spaces:
            name, can_open, can_close = _classify_tag(text[span.start : span.end])
            depth = next((i for i, (n, _) in enumerate(reversed(stack[-8:]), 1) if n == name), 0)
            if can_close and depth:
                pairs.append((stack[-depth][1], span))
                del stack[-depth:]
            elif can_open:
                stack.append((name, span))
            elif can_close and content[0] < span.start < content[-1]:
                return
    for opening, closing in pairs:
        encloses_all = opening.start < content[0] and content[-1] < closing.start
        if not encloses_all and regex.search(
            r"\w", skeleton, pos=opening.end, endpos=closing.start
        ):
            yield opening, closing


def _classify_tag(tag: str) -> tuple[str, bool, bool]:
    """Return the name that a tag shares with its partner, and whether it can open and close."""
    if element := _ELEMENT_TAG.match(tag):
        if element[3] in ("bpt", "ept"):
            return "bpt", element[3] == "bpt", element[3] == "ept"
        is_void = tag.endswith(("/>", "/&gt;")) or "</" in tag[1:]
        return element[2].lower(), not (element[1] or is_void), bool(element[1])
    if tag in ("[", "![") or (tag.startswith("]") and tag != "]]>"):
        return "[", tag[-1] == "[", tag[0] == "]"
    if "`" in tag:  # a reStructuredText link or role
        return "`", "<" not in tag and not tag.endswith("_"), "<" in tag or tag.endswith("_")
    is_symmetric = tag[0] in '*_~"'
    return tag, is_symmetric, is_symmetric


def anchor_white_space(text: str, anchors: Anchors) -> str:
    """Replace no-break spaces, and the line breaks within a sentence, by new anchors."""
    breaks = {key for key, anchor in anchors.items() if anchor.kind is AnchorKind.BREAK}
    line_break = rf"(?:\r\n?|\n|{ANCHOR.pattern})" if breaks else r"(?:\r\n?|\n)"
    text = regex.sub(
        r"(?<=\S)[\xa0\u202f](?=\w)",
        lambda match: add_anchor(anchors, Anchor(AnchorKind.NO_BREAK_SPACE, match[0])),
        text,
    )
    if not (breaks or "\n" in text or "\r" in text):
        return text
    # Only break anchors separate lines, so all other anchors are blanked while searching.
    view = ANCHOR.sub(lambda match: match[0] if match[0] in breaks else "\0", text)
    gaps = list(regex.finditer(rf"(?<![ \t])[ \t]*+(?:{line_break}[ \t]*+)+", view))
    bounds = [0, *(offset for gap in gaps for offset in gap.span()), len(view)]
    lines = [view[a:b].replace("\0", "") for a, b in zip(bounds[::2], bounds[1::2], strict=True)]
    parts, position, is_prose = [], 0, False
    for gap, line, next_line in zip(gaps, lines, lines[1:], strict=False):
        original = ANCHOR.sub(lambda match: anchors[match[0]].original, gap[0])
        is_prose = is_prose or _starts_prose(line)
        is_prose = is_prose and _is_single_break(original) and _continues(line, next_line)
        if is_prose:
            parts += [
                text[position : gap.start()],
                add_anchor(anchors, Anchor(AnchorKind.WRAP, original)),
            ]
            position = gap.end()
    return "".join(parts) + text[position:]


def _is_single_break(gap: str) -> bool:
    return "\\t" not in gap and len(regex.findall(r"(?i)\r\n?|\n|\\r\\n|\\[nr]|br", gap)) == 1


def _starts_prose(line: str) -> bool:
    """Return whether ``line`` may start a sentence, and is not just an item of a list."""
    return len(line) >= _WRAPPED_LINE_LENGTH or bool(regex.match(r"\W*\p{Lu}", line))


def _continues(line: str, next_line: str) -> bool:
    """Return whether ``next_line`` continues the sentence at the end of ``line``."""
    if not regex.search(r"[\w,;)\"'’”]$", line) or _COLUMNS.search(next_line):
        return False
    if regex.match(r"[\w-]+(?: [\w-]+)?: ", next_line) and ": " in line:  # a list of fields
        return False
    if regex.match(r"[(\"'‘“]?\p{Ll}", next_line):
        return True
    ends_mid_phrase = regex.search(r" \p{Ll}{1,3}$|\p{Ll},$", line) and line.count(" ") > 2
    is_full = (
        len(line) >= _WRAPPED_LINE_LENGTH and next_line.endswith(".") and not _COLUMNS.search(line)
    )
    return bool(regex.match(r"[(\"'‘“]?\w", next_line) and (ends_mid_phrase or is_full))
