"""SubRip and WebVTT. A sentence is translated whole, and then divided among its cues."""

import html
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise

import regex

from ufer.documents.document import Document, Target, Unit, join_comments, split_key_words
from ufer.text.languages import UNSPACED
from ufer.text.markup import HTML, Markup
from ufer.text.segments import Segment, SegmentContext

MAX_PAUSE = 2.0
"""The most seconds between two cues of one sentence."""
MAX_CUES = 6
"""The most cues in one segment, which limits how far a word can move from its time."""

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[,.:]\d{1,3})?"
_TIMING = regex.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(?:\s.*)?")
_TAG = r"</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}"
_DASH = r"(?:[-–—]|>>|&gt;&gt;)(?![\d-])"
_SPEAKER = regex.compile(rf"(?:\s|{_TAG})*?(?:{_DASH}|<v[\s.]|[♪♫\[(]|\p{{Lu}}[\p{{Lu}} ]+:\s)")
_PREFIX = regex.compile(rf"(?:[\s♪♫]|{_DASH}|<v[\s.][^<>]*>|\{{\\a[^{{}}]*\}})*+")
_ENCLOSED = regex.compile(
    rf"(?:[\s♪♫]|{_DASH}|{_TAG})*+((?:(?!{_TAG}).)*?[^\s♪♫](?<!>))(?:[\s♪♫]|{_TAG})*+"
)
_SENTENCE_END = regex.compile(
    rf"(?r)(?:(?<!\b(?:Mrs?|Ms|Dr|Prof|St))\.|[!?…。！？♪♫\])])(?:[\s\"'”’“»]|{_TAG})*\Z"
)
_PUNCTUATION_BONUS = 8  # how many characters further a break may be if it follows punctuation


@dataclass
class _Cue:
    start_time: float
    end_time: float
    context: SegmentContext
    lines: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class _SubtitlePart:
    """The lines of one cue that belong to one sentence, without the tags and dashes around each."""

    cue_index: int
    spans: list[tuple[int, int]]


class SubRip(Document):
    allows_utf16 = True
    _markup = Markup(tags=(_TAG,), encode=lambda text: regex.sub("-+>", "→", text))

    def _parse(self) -> None:
        lines = [m.span(1) for m in regex.finditer(r"([^\r\n]*)(?:\r*\n|\r|\Z)", self.text)]
        lines[0] = self.start, lines[0][1]
        self._cues = list(self._read_cues(lines))
        self._sentences = list(self._group_lines())
        self._create_units()

    def _read_cues(self, lines: list[tuple[int, int]]) -> Iterator[_Cue]:
        """Text runs up to the next cue's number, even across blank lines, as players read it."""
        cues: list[_Cue] = []
        for (start, end), next_line in pairwise([*lines, (0, 0)]):
            text = self.text[start:end].strip()
            if "-->" in text and (text[0].isdecimal() or not cues):
                cues.append(self._create_cue(start, end, SegmentContext()))
            elif text and not (text.isdecimal() and "-->" in self.text[slice(*next_line)]):
                if not cues:
                    cause = "expected a cue's number or times, as in 00:00:01,000 --> 00:00:03,500"
                    raise self.create_error(self.get_line_number(start), cause)
                if regex.match(rf"{_TIME}\W+{_TIME}$", text):
                    self._create_cue(start, end, SegmentContext())  # refuses a damaged arrow
                cues[-1].lines.append((start, end))
        return iter(cues)

    def _create_cue(self, start: int, end: int, context: SegmentContext) -> _Cue:
        if not (timing := _TIMING.fullmatch(self.text, start, end)):
            cause = "expected a start time, --> and an end time"
            raise self.create_error(self.get_line_number(start), cause)
        return _Cue(_parse_seconds(timing[1]), _parse_seconds(timing[2]), context)

    def _group_lines(self) -> Iterator[list[_SubtitlePart]]:
        last_lines = [self.text[slice(*cue.lines[-1])] for cue in self._cues if cue.lines]
        is_punctuated = 4 * sum(map(bool, map(_SENTENCE_END.search, last_lines))) >= len(last_lines)
        parts: list[_SubtitlePart] = []
        previous = ""
        for index, cue in enumerate(self._cues):
            for start, end in cue.lines:
                line, span = self.text[start:end], self._strip_line(start, end)
                text = regex.sub(_TAG, "", self.text[slice(*span)])
                if not text.strip():
                    continue
                is_new = bool(_SENTENCE_END.search(previous) or _SPEAKER.match(line))
                if parts and (last := parts[-1].cue_index) != index:
                    is_new |= len(parts) >= MAX_CUES
                    is_new |= not cue.start_time - self._cues[last].start_time >= 0
                    is_new |= cue.start_time - self._cues[last].end_time > MAX_PAUSE
                    is_new |= text[0].isupper() and not (is_punctuated or previous.endswith(","))
                if is_new and parts:
                    yield parts
                    parts = []
                if not parts or parts[-1].cue_index != index:
                    parts.append(_SubtitlePart(index, []))
                parts[-1].spans.append(span)
                previous = line.rstrip()
        if parts:
            yield parts

    def _strip_line(self, start: int, end: int) -> tuple[int, int]:
        """Leave out a speaker's dash, and the tags at both ends if there are none between."""
        if enclosed := _ENCLOSED.fullmatch(self.text, start, end):
            return enclosed.span(1)
        prefix = _PREFIX.match(self.text, start, end)
        start = prefix.end() if prefix else start
        return start, start + len(self.text[start:end].rstrip())

    def _create_units(self) -> None:
        self.units = []
        separator = " " * self.source.has_spaces
        for parts in self._sentences:
            text = separator.join(self.text[a:b] for part in parts for a, b in part.spans)
            segment = Segment(text, self._markup, self._cues[parts[0].cue_index].context)
            line = self.get_line_number(parts[0].spans[0][0])
            self.units.append(Unit(line, segment, partial(self._write, parts), Target(text)))

    def align_with(self, source: Document) -> None:
        """Make the same runs of whole cues the units of both, if they have as many cues."""
        if not isinstance(source, SubRip) or len(source._cues) != len(self._cues):
            return
        documents = (source, self)
        parts = [[part for parts in d._sentences for part in parts] for d in documents]
        shared = {part.cue_index for part in parts[0]} & {part.cue_index for part in parts[1]}
        continued = {part.cue_index for sentence in source._sentences for part in sentence[1:]}
        starts = sorted(shared - continued)
        for document, own_parts in zip(documents, parts, strict=True):
            groups: dict[int, list[_SubtitlePart]] = {}
            for part in own_parts:
                groups.setdefault(max(bisect_left(starts, part.cue_index + 1), 1), []).append(part)
            document._sentences = list(groups.values())
            document._create_units()

    def _write(self, parts: list[_SubtitlePart], unit: Unit, target: Target) -> None:
        if target.text == unit.target.text or not target.text.strip():
            return
        text = regex.sub(r"[^\S\xa0\u202f]+", " ", target.text).strip()
        texts = self._divide(text, [sum(b - a for a, b in part.spans) for part in parts])
        texts += texts[-1:] * (len(parts) - len(texts))  # with too few words, the last ones stay on
        for part, part_text in zip(parts, texts, strict=True):
            lines = self._divide(part_text, [b - a for a, b in part.spans])
            gaps = [self.text[a:b] for (_, a), (b, _) in pairwise(part.spans)]
            gaps[len(lines) - 1 :] = ["".join(regex.findall(_TAG, "".join(gaps[len(lines) - 1 :])))]
            result = "".join(line + gap for line, gap in zip(lines, gaps, strict=True))
            self.replace(part.spans[0][0], part.spans[-1][1], result)

    def _divide(self, text: str, lengths: list[int]) -> list[str]:
        """Split ``text`` in proportion to ``lengths``, into fewer parts if it has too few words."""
        breaks = self._find_breaks(text)
        cuts, first, scale = [0], 0, len(text) / sum(lengths)
        for count, total in enumerate(accumulate(lengths[:-1]), 1):
            reserved = len(lengths) - 1 - count  # breaks that the later parts need
            ideal = total * scale
            last = min(len(breaks) - reserved, bisect_left(breaks, ideal + _PUNCTUATION_BONUS) + 2)
            if not (candidates := breaks[first : max(last, first + 1)]):
                break
            costs = [
                abs(offset - ideal) - _PUNCTUATION_BONUS * (text[offset - 1] in ",;:.!?，、。")
                for offset in candidates
            ]
            first += costs.index(min(costs)) + 1
            cuts.append(breaks[first - 1])
        return [text[a:b].strip() for a, b in pairwise([*cuts, len(text)])]

    def _find_breaks(self, text: str) -> list[int]:
        """Return the offsets between words that are outside every tag and pair of tags."""
        script = UNSPACED.get(self.target.code, "(?!)")
        pattern = (
            rf"<(\w+)[^<>]*>.{{0,500}}?</\1>|{_TAG}"
            rf"|(?P<space> (?![!?:;»])(?<!« )|(?<={script}|[，、。])(?={script}))"
        )
        return [
            match.start() for match in regex.finditer(pattern, text) if match["space"] is not None
        ]


class WebVtt(SubRip):
    _markup = replace(HTML, tags=(_TAG,), decode=html.unescape)

    def _read_cues(self, lines: list[tuple[int, int]]) -> Iterator[_Cue]:
        if not regex.match(r"\s*WEBVTT(?:\s|\Z)", self.text, pos=self.start):
            raise self.create_error(1, "not WebVTT, which starts with WEBVTT")
        cue, comment = None, ""
        block: list[tuple[int, int]] = []  # the lines since a blank one, outside a cue
        for start, end in [*lines, (0, 0)]:
            text = self.text[start:end]
            if "-->" in text:
                name = self.text[slice(*block[0])] if len(block) == 1 else ""
                words = "" if name.startswith("WEBVTT") else split_key_words(name)
                cue = self._create_cue(start, end, SegmentContext(comment=comment, key=words))
                yield cue
                block, comment = [], ""
            elif text.strip():
                (cue.lines if cue else block).append((start, end))
            elif not (text and cue and not cue.lines):  # YouTube starts cues with a line of spaces
                content = self.text[block[0][0] : block[-1][1]] if block else "NOTE"
                if not regex.match(r"\s*(?:WEBVTT|NOTE|STYLE|REGION)\b", content):
                    raise self.create_error(self.get_line_number(block[0][0]), "text outside a cue")
                if block and content.startswith("NOTE"):
                    comment = join_comments(content.removeprefix("NOTE"))
                cue, block = None, []

    def _write_language(self) -> None:
        header = r"WEBVTT.*\n(?:(?!.*-->).*\S.*\n)*?Language: *([\w-]+)"
        if match := regex.match(header, self.text, pos=self.start):
            self.replace(*match.span(1), self.target.tag)


def _parse_seconds(time: str) -> float:
    fields = regex.split("[:,.]", time)
    has_fraction = len(fields) == 4 or bool(regex.search("[,.]", time))
    fraction = float(f"0.{fields.pop()}") if has_fraction else 0
    return fraction + sum(int(value) * 60.0**power for power, value in enumerate(reversed(fields)))
