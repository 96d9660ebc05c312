"""A segment as plain text for a model to translate, and the way back into its notation."""

from collections.abc import Container, Iterator
from functools import cached_property
from typing import NamedTuple

import regex

from ufer.text import icu
from ufer.text.anchors import (
    ANCHOR,
    Anchors,
    add_anchor,
    anchor_white_space,
    find_span_anchors,
    has_room_for_anchors,
)
from ufer.text.languages import Language
from ufer.text.markup import TEXT, Markup, Span, has_printf, is_positional
from ufer.text.plurals import Form, get_plural_categories
from ufer.text.protection import MaskedText, detach_hyphens, mask
from ufer.text.shortcuts import remove_shortcut
from ufer.text.words import WORD

LABEL = 3
"""The most words in a string that is taken for a label, such as a button's."""

_MAX_COPIED_PLURALS = 1
_COUNT = regex.compile(
    r"#|%(?:\d\$|\(\w+\))?[',]?(?:ll?|z)?[diu]|%L?n|%?\{\{? ?(?:n|num\w*|count|0)? ?\}\}?"
)
_LABEL_END = regex.compile(r"\s*(?:\.\.\.|…|:)?\s*$", regex.REVERSE)


class SegmentContext(NamedTuple):
    """What is known about a segment beyond its text."""

    subject: str = ""  # the user's --context
    comment: str = ""  # developers' comments, notes and msgctxt
    key: str = ""  # the words of its key
    neighbors: tuple[str, ...] = ()  # the plain text of the strings beside it
    document: str = ""  # a sample of the text of its document

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.subject, self.comment, self.key, *self.neighbors)))


class Segment(NamedTuple):
    """Text that is translated as one, with what its document says of it."""

    text: str
    markup: Markup = TEXT
    context: SegmentContext = SegmentContext()
    is_ui_string: bool = False  # whether it is a string of a program
    number: int | None = None  # one for its count placeholder, if it is a plural form

    @property
    def is_label(self) -> bool:
        return self.is_ui_string and self.number is None and len(self.text.split()) <= LABEL


class _Scope(NamedTuple):
    """What a branch inherits from the ICU blocks around it."""

    is_icu: bool = False
    is_plural: bool = False
    doubles_apostrophes: bool = False


_TOP_LEVEL = _Scope()


class MaskedSegment:
    """A segment as plain text with a placeholder or an anchor for each protected span.

    ``texts`` are what to translate: the segment itself, then any ICU branches. ``anchors`` has the
    anchors of each text. Inline tags become anchors only with ``project_tags``.
    """

    def __init__(
        self,
        segment: Segment,
        source: Language,
        target: Language,
        project_tags: bool = False,
        scope: _Scope = _TOP_LEVEL,
    ) -> None:
        self._segment, self._source, self._target = segment, source, target
        self._project_tags = project_tags
        self._raw, self._shortcut = (
            remove_shortcut(segment.text, source) if segment.is_ui_string else (segment.text, None)
        )
        blocks = list(icu.find_blocks(self._raw))
        doubles = segment.markup.doubles_apostrophes or scope.doubles_apostrophes
        doubles = doubles or ("''" in self._raw and "{" in self._raw)
        self._scope = _Scope(scope.is_icu or bool(blocks) or doubles, scope.is_plural, doubles)
        self._branches = {
            block.start: (block, list(self._mask_branches(block))) for block in blocks
        }
        self._anchors: Anchors = {}
        self._masked = self._mask_spans()
        self._count_names = [
            name
            for name, span in zip(self._masked.hidden, self._placeholders, strict=True)
            if _COUNT.fullmatch(self._raw, span.start, span.end)
        ]
        self._number_name = self._find_number_name()
        text = self._masked.text
        if self._number_name:
            text = MaskedText(text, {self._number_name: str(segment.number)}).restore(text) or text
        if has_room_for_anchors(self._raw):
            text = anchor_white_space(text, self._anchors)
        branches = [branch for _, row in self._branches.values() for _, branch in row]
        self.texts: list[str] = [text, *(text for branch in branches for text in branch.texts)]
        self.anchors: list[Anchors] = [self._anchors, *(a for b in branches for a in b.anchors)]

    def _mask_branches(self, block: icu.Block) -> Iterator[tuple[str, MaskedSegment]]:
        """Yield each branch, and then a copy of ``other`` for each plural form that is missing."""
        texts = [(name, self._raw[start:end]) for name, start, end in block.branches]
        forms = get_plural_categories(self._target) if block.kind == "plural" else {}
        other = dict(texts).get("other")
        # Copies of nested plurals multiply, so an outer plural keeps its forms: ICU uses `other`.
        if forms and other is not None and icu.count_plurals(other) <= _MAX_COPIED_PLURALS:
            missing = [name for name in forms if name not in dict(texts)]
            texts += [(name, other) for name in missing if not forms[name].singular]
            texts = [
                (name, other if name == "one" and _lacks_count(text, other, forms) else text)
                for name, text in texts
            ]
        scope = self._scope._replace(is_plural=self._scope.is_plural or block.kind != "select")
        for name, text in texts:
            count = forms[name].number if name in forms and self._segment.number != 0 else None
            segment = self._segment._replace(
                text=text, is_ui_string=False, number=count or self._segment.number
            )
            yield (
                name,
                MaskedSegment(segment, self._source, self._target, self._project_tags, scope),
            )

    def _find_spans(self) -> list[Span]:
        spans = [Span(block.start, block.end) for block, _ in self._branches.values()]
        if self._scope.is_icu:
            quoted = icu.QUOTED.finditer(_blank_spans(self._raw, spans))
            spans += [Span(*match.span()) for match in quoted if match[0] != "''"]
        spans += self._segment.markup.spans(_blank_spans(self._raw, spans))
        signs = regex.finditer("#", _blank_spans(self._raw, spans)) if self._scope.is_plural else ()
        return sorted([*spans, *(Span(*sign.span()) for sign in signs)])

    def _mask_spans(self) -> MaskedText:
        """Mask the text between the edges, and record its placeholders and anchors."""
        raw, spans = self._raw, self._find_spans()
        anchors = (
            find_span_anchors(raw, spans, self._project_tags) if has_room_for_anchors(raw) else {}
        )
        start, end, spans = _strip_edges(
            raw, _merge_spans(raw, spans, anchors), self._segment, anchors
        )
        self._edges = start, end
        self._placeholders = [span for span in spans if span not in anchors]
        self._padding: list[tuple[bool, bool]] = []  # whether a space was added on each side
        visible = _blank_spans(raw, list(anchors))
        text, position, positions = "", start, []
        for span in spans:
            text += self._decode(raw[position : span.start])
            position = span.end
            if span in anchors:
                text += add_anchor(self._anchors, anchors[span])
                continue
            left = _is_word_character(visible[max(span.start - 1, 0) : span.start])
            right = _is_word_character(visible[span.end : span.end + 1])
            self._padding.append((left, right))
            positions.append((len(text) + left, len(text) + left + 1))
            text += " " * left + "\0" + " " * right
        ordered = {
            index
            for index, span in enumerate(self._placeholders)
            if span.tag or is_positional(raw[span.start : span.end])
        }
        text += self._decode(raw[position:end])
        return mask(text, positions, ordered if len(ordered) > 1 else ())

    def _decode(self, text: str) -> str:
        text = self._segment.markup.decode(text).replace("\xad", "")
        return text.replace("''", "'") if self._scope.is_icu else text

    def _find_number_name(self) -> str:
        """Return the placeholder to show as a number, so that the model writes that plural form."""
        is_clear = self._segment.number and not regex.search(r"(?<![XY\d])\d", self._masked.text)
        return self._count_names[0] if is_clear and len(self._count_names) == 1 else ""

    def unmask(self, translations: Iterator[str]) -> str | None:
        """Take a translation for each of `texts`, and return None if one lost a placeholder."""
        text = next(translations)
        blocks = {
            start: self._fill_block(*row, translations) for start, row in self._branches.items()
        }
        if self._number_name:
            text = regex.sub(rf"(?<![\dXY]){self._segment.number}(?!\d)", self._number_name, text)
        if None in blocks.values() or self._masked.restore(text) is None:
            return None

        def get_original(start: int, end: int) -> str:
            raw = self._raw[start:end]
            for offset in sorted((at for at in blocks if start <= at < end), reverse=True):
                after = self._branches[offset][0].end - start
                raw = raw[: offset - start] + (blocks[offset] or "") + raw[after:]
            return raw

        indexes = {name: index for index, name in enumerate(self._masked.hidden)}
        parts = self._masked.split(detach_hyphens(self._masked.text, text, self._count_names))
        for i in range(1, len(parts), 2):
            left, right = self._padding[indexes[parts[i]]]
            parts[i - 1] = parts[i - 1].rstrip(" ") if left else parts[i - 1]
            parts[i + 1] = parts[i + 1].lstrip(" ") if right else parts[i + 1]
            parts[i] = get_original(*self._placeholders[indexes[parts[i]]][:2])
        suffix = get_original(self._edges[1], len(self._raw))
        encoded = list(map(self._encode, parts[::2], [*parts[1::2], suffix], strict=True))
        encoded = self._shortcut.insert_mark(encoded) if self._shortcut else encoded
        parts[::2] = map(self._expand_anchors, encoded)
        return get_original(0, self._edges[0]) + "".join(parts) + suffix

    def _fill_block(
        self, block: icu.Block, row: list[tuple[str, MaskedSegment]], translations: Iterator[str]
    ) -> str | None:
        messages = [segment.unmask(translations) for _, segment in row]
        if None in messages:
            return None
        text, position = "", block.start
        for branch, message in zip(block.branches, messages, strict=False):
            text, position = text + self._raw[position : branch.start] + (message or ""), branch.end
        added = zip(row[len(block.branches) :], messages[len(block.branches) :], strict=True)
        extra = "".join(f" {name} {{{message}}}" for (name, _), message in added)
        return text + "}" + extra + self._raw[position + 1 : block.end]

    def _expand_anchors(self, text: str) -> str:
        return (
            ANCHOR.sub(lambda key: self._anchors[key[0]].original, text) if self._anchors else text
        )

    def _encode(self, text: str, next_text: str) -> str:
        """Escape the model's ``text``, which ``next_text`` follows in the output."""
        if "%" in text and self._is_format:
            text = text.replace("%", "%%")
        if self._scope.doubles_apostrophes:
            text = text.replace("'", "''")
        elif self._scope.is_icu:
            text = regex.sub(r"^'|'(?=[{}#|']|$)", "''", text)
        elif next_text.startswith("{"):  # it may be ICU or not, and ’ is right either way
            text = regex.sub(r"(?<=\p{L})'$", "’", text)
        return self._segment.markup.encode(text)

    @cached_property
    def _is_format(self) -> bool:
        """Whether a percent sign that the model writes must be doubled."""
        formatted = self._segment.markup.printf or has_printf(self._raw)
        return formatted and "%" not in self._masked.text


def is_count_placeholder(text: str) -> bool:
    """Return whether ``text`` is a placeholder for a whole number, such as ``%d``."""
    return bool(_COUNT.fullmatch(text))


def _lacks_count(singular: str, plural: str, forms: dict[str, Form]) -> bool:
    """Return whether ``singular`` omits a count that the target's form ``one`` needs, as for 21."""
    counts = [len(regex.findall("[#{]", text)) for text in (singular, plural)]
    return "one" in forms and not forms["one"].singular and counts[0] < counts[1]


def blank_markup(segment: Segment) -> str:
    """Return a segment with spaces for what is not language, so each word keeps its place."""
    text = segment.text
    skeleton = []
    for block in icu.find_blocks(text):
        edges = [block.start, *(at for branch in block.branches for at in branch[1:]), block.end]
        skeleton += [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    text = _blank_spans(text, skeleton)
    text = _blank_spans(text, list(segment.markup.spans(text)))
    escapes = regex.finditer(
        r"\p{L}*&#?\w+;\p{L}*|\\(?=['\"])|(?<=\n *)>|(?<!\w)[_&](?=\p{L})", text
    )
    return regex.sub(r"\s", " ", _blank_spans(text, [Span(*escape.span()) for escape in escapes]))


def extract_plain_text(segment: Segment) -> str:
    """Return a segment's own words, with its escapes undone and a space for each tag."""
    tags = [span for span in segment.markup.spans(segment.text) if span.tag]
    return segment.markup.decode(_blank_spans(segment.text, tags))


def _blank_spans(text: str, spans: list[Span]) -> str:
    letters = list(text) if spans else []
    for start, end, _ in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters) or text


def _merge_spans(raw: str, spans: list[Span], anchors: Container[Span]) -> list[Span]:
    """Merge neighboring spans that are no anchors and have no word or sentence end between them."""
    merged: list[Span] = []
    for span in spans:
        if (
            merged
            and not (span in anchors or merged[-1] in anchors)
            and not regex.search(r"\w|[.!?]\s", raw[merged[-1].end : span.start])
        ):
            last = merged.pop()
            span = Span(last.start, max(last.end, span.end), last.tag or span.tag)
        merged.append(span)
    return merged


def _strip_edges(
    raw: str, spans: list[Span], segment: Segment, anchors: Container[Span]
) -> tuple[int, int, list[Span]]:
    """Return the start and end of what the model must see, and the spans within.

    Outside it are white space, tags, a value that a colon sets apart, and a label's colon or dots.
    """
    start, end, spans = 0, len(raw), list(spans)
    if (
        spans
        and spans[0] not in anchors
        and not raw[: spans[0].start].strip()
        and (_is_tag(raw, spans[0]) or raw.startswith(": ", spans[0].end))
    ):
        start = spans.pop(0).end
        start += raw.startswith(": ", start)
    if (
        spans
        and spans[-1] not in anchors
        and not raw[spans[-1].end :].strip()
        and (_is_tag(raw, spans[-1]) or raw.endswith(": ", 0, spans[-1].start))
    ):
        end = spans.pop().start
    start = end - len(raw[start:end].lstrip())
    end = start + len(raw[start:end].rstrip())
    if (
        segment.is_ui_string
        and len(WORD.findall(raw, start, end)) <= LABEL
        and (tail := _LABEL_END.match(raw, start, end))
    ):
        end = tail.start()
    if spans:
        start, end = min(start, spans[0].start), max(end, spans[-1].end)
    return start, end, spans


def _is_tag(raw: str, span: Span) -> bool:
    """Return whether a span has only tags. One that also has a value is part of the sentence."""
    return span.tag and not regex.search(
        r"[%{`]|<code|:g\b", regex.sub(r"<[^<>]*=[^<>]*>", "", raw[span.start : span.end])
    )


def _is_word_character(character: str) -> bool:
    return character.isalnum() or character == "_"
