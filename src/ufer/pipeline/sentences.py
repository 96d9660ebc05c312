"""From segments to the plain sentences that a model translates, and back."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex

from ufer.models.attention import Alignment
from ufer.models.engine import Engine
from ufer.runtime.batching import unflatten
from ufer.text.anchors import ANCHOR, AnchorKind, Anchors
from ufer.text.capitals import (
    convert_to_capitals,
    find_capital_runs,
    is_in_capitals,
    restore_ordinary_case,
)
from ufer.text.languages import Language
from ufer.text.projection import Placement, TagProjector, project_spaces
from ufer.text.segments import MaskedSegment, Segment
from ufer.text.words import find_words

_TAGS = (AnchorKind.OPEN, AnchorKind.CLOSE)


@dataclass(frozen=True)
class _Sentence:
    text: str  # in ordinary case, without anchors
    placements: list[Placement]
    is_in_capitals: bool
    capital_runs: list[tuple[int, int]]

    @property
    def needs_alignment(self) -> bool:
        length = len(self.text.rstrip())
        return bool(self.capital_runs) or any(
            p.anchor.kind in _TAGS and 0 < p.offset < length for p in self.placements
        )


class SentenceBatch:
    """The sentences of some segments: in ordinary case, without inline tags, and masked."""

    def __init__(self, engine: Engine, segments: Sequence[Segment]) -> None:
        self._engine = engine
        self._segments = [
            MaskedSegment(segment, engine.source, engine.target, engine.can_align)
            for segment in segments
        ]
        self._split = [
            [
                list(_split_text(engine, *text))
                for text in zip(segment.texts, segment.anchors, strict=True)
            ]
            for segment in self._segments
        ]
        self._sentences = [s for texts in self._split for text in texts for s in text]
        self.rows = [[s.text for text in texts for s in text] for texts in self._split]
        self.sentences = [sentence.text for sentence in self._sentences]
        self._alignments: dict[tuple[str, str], Alignment | None] = {}

    def joined(self, translations: Sequence[str]) -> list[str | None]:
        """Return each segment's translation, or None if a placeholder was lost."""
        jobs = list(zip(self._sentences, translations, strict=True))
        pairs = {(s.text, text): None for s, text in jobs if s.needs_alignment and s.text != text}
        missing = [pair for pair in pairs if pair not in self._alignments]
        self._alignments |= zip(missing, self._engine.align_words(missing), strict=True)
        restored = [self._restore(sentence, translation) for sentence, translation in jobs]
        return [
            segment.unmask(map(self._engine.join, unflatten(row, texts)))
            for segment, texts, row in zip(
                self._segments, self._split, unflatten(restored, self.rows), strict=True
            )
        ]

    def _restore(self, sentence: _Sentence, translation: str) -> str:
        """Give ``translation`` the anchors and the capitals of ``sentence``."""
        engine = self._engine
        placements, capital_spans = sentence.placements, sentence.capital_runs
        if translation != sentence.text and (placements or capital_spans):
            placements = self._project_anchors(sentence, translation)
            capital_spans = self._project_capitals(sentence, translation) if capital_spans else []
        if sentence.is_in_capitals:
            capital_spans = [(0, len(translation))]
        if not (placements or capital_spans):
            return translation
        characters = [*translation, ""]
        for start, end in capital_spans:
            characters[start:end] = [
                convert_to_capitals(c, engine.target) for c in characters[start:end]
            ]
        prefixes = [""] * len(characters)
        for placement in placements:
            prefixes[placement.offset] += placement.key
            if placement.length:
                characters[placement.offset] = ""
        return "".join(map(str.__add__, prefixes, characters, strict=True))

    def _project_anchors(self, sentence: _Sentence, translation: str) -> list[Placement]:
        source, languages = sentence.text, (self._engine.source, self._engine.target)
        start, end = len(source) - len(source.lstrip()), len(source.rstrip())
        shift = len(translation) - len(source)
        leading, tags, spaces, trailing = (list[Placement]() for _ in range(4))
        for placement in sentence.placements:
            is_tag = placement.anchor.kind in _TAGS
            if placement.offset < start:
                leading.append(placement)
            elif placement.offset > end or (placement.offset == end and not is_tag):
                trailing.append(placement._replace(offset=placement.offset + shift))
            else:
                (tags if is_tag else spaces).append(placement)
        if tags:
            alignment = self._alignments.get((source, translation))
            tags = TagProjector(source, translation, languages, alignment).project(tags)
        offsets = accumulate((tag.offset for tag in tags), max)  # an empty pair must stay in order
        tags = [tag._replace(offset=offset) for tag, offset in zip(tags, offsets, strict=True)]
        spaces = project_spaces(spaces, source, translation)
        return [*leading, *tags, *spaces, *trailing]

    def _project_capitals(self, sentence: _Sentence, translation: str) -> list[tuple[int, int]]:
        """Return the spans of the words of ``translation`` that align with a run of capitals."""
        alignment = self._alignments.get((sentence.text, translation))
        if alignment is None:
            return []
        is_in_run = [
            any(start <= word.start < end for start, end in sentence.capital_runs)
            for word in find_words(sentence.text, self._engine.source)
        ]
        words = find_words(translation, self._engine.target)
        weights = alignment[:, is_in_run].sum(axis=1)
        return [(w.start, w.end) for w, weight in zip(words, weights, strict=True) if weight > 0.5]


def _split_text(engine: Engine, text: str, anchors: Anchors) -> Iterator[_Sentence]:
    """Split masked ``text`` into sentences, and give each the anchors that lie within it."""
    text, placements = _remove_anchors(text, anchors)
    sentences = engine.split(text)
    bounds = [0, *accumulate(map(len, sentences))]
    # A closing tag at a sentence boundary belongs to the sentence before it.
    keys = list(
        accumulate((2 * p.offset - (p.anchor.kind is AnchorKind.CLOSE) for p in placements), max)
    )
    cuts = [0, *(bisect_left(keys, 2 * bound) for bound in bounds[1:-1]), len(placements)]
    for sentence, start, (first, last) in zip(sentences, bounds, pairwise(cuts), strict=False):
        own = [p._replace(offset=p.offset - start) for p in placements[first:last]]
        yield _normalize_case(sentence, own, engine.source, engine.can_align)


def _remove_anchors(text: str, anchors: Anchors) -> tuple[str, list[Placement]]:
    placements: list[Placement] = []
    removed_count = 0

    def remove(match: regex.Match[str]) -> str:
        nonlocal removed_count
        anchor = anchors[match[0]]
        placements.append(
            Placement(match.start() - removed_count, len(anchor.filler), match[0], anchor)
        )
        removed_count += 1 - len(anchor.filler)
        return anchor.filler

    return (ANCHOR.sub(remove, text) if anchors else text), placements


def _normalize_case(
    text: str, placements: list[Placement], language: Language, can_align: bool
) -> _Sentence:
    if is_in_capitals(text, language):
        return _Sentence(restore_ordinary_case(text, language), placements, True, [])
    runs = find_capital_runs(text, language) if can_align else []
    for start, end in runs:
        is_first = not regex.search(r"\w", text[:start])
        text = (
            text[:start] + restore_ordinary_case(text[start:end], language, is_first) + text[end:]
        )
    return _Sentence(text, placements, False, runs)
