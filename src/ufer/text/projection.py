"""Putting a sentence's anchors into its translation, by word alignment.

A pair of tags goes around the target span that holds most of the alignment weight of its source
words, as in Bergamot's HTML restoration. Pairs stay nested as they were in the source.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ufer.text.anchors import Anchor, AnchorKind
from ufer.text.languages import Language
from ufer.text.words import find_words

_TOKEN = regex.compile(r"[XY]\d+|\d+(?:[.,]\d+)*|(?P<word>\p{L}[\p{L}\p{M}]*)|\S")
_QUOTES = regex.compile(r"""["'“”„«»‘’]""")
_SPACE = regex.compile(r"(?<=\S)[ \xa0\u202f](?=[^\s:;!?»])")


class Placement(NamedTuple):
    """An anchor at an offset of a text, where it replaces ``length`` characters."""

    offset: int
    length: int
    key: str
    anchor: Anchor


class _Token(NamedTuple):
    start: int
    end: int
    word_index: int | None  # among the sentence's `find_words`
    identity: str  # equal for a number, placeholder or punctuation mark and its translation


@dataclass
class _Element:
    """A pair of tags or, with no ``closing``, a tag whose partner is in another sentence."""

    opening: Placement
    closing: Placement | None = None
    children: list[_Element] = field(default_factory=list)


def project_spaces(placements: Sequence[Placement], source: str, target: str) -> list[Placement]:
    """Move line wraps and no-break spaces of ``source`` to spaces of ``target``."""
    free = [match.start() for match in _SPACE.finditer(target)]
    projected = []
    for placement in sorted(placements, key=lambda p: p.anchor.kind is AnchorKind.WRAP):
        expected = placement.offset * len(target) / len(source)
        candidates = free
        if placement.anchor.kind is AnchorKind.NO_BREAK_SPACE:
            candidates = _find_same_neighbors(placement.offset, source, target, free)
        if candidates:
            offset = min(candidates, key=lambda offset: abs(offset - expected))
            free.remove(offset)
            projected.append(placement._replace(offset=offset))
        elif placement.anchor.kind is AnchorKind.WRAP and regex.search(r"\p{Han}", target):
            breakable = regex.compile(r"\p{Han}").search(target, round(expected))
            offset = breakable.start() if breakable else len(target)
            projected.append(placement._replace(offset=offset, length=0))
    return projected


def _find_same_neighbors(offset: int, source: str, target: str, spaces: list[int]) -> list[int]:
    """Return the ``spaces`` that follow, or else precede, the same token as ``offset`` does."""

    def normalize(words: list[str]) -> str:
        return regex.sub(r"\W", "", "".join(words))

    before, after = normalize(source[:offset].split()[-1:]), normalize(source[offset:].split()[:1])
    return [s for s in spaces if normalize(target[:s].split()[-1:]) == before] or [
        s for s in spaces if normalize(target[s:].split()[:1]) == after
    ]


class TagProjector:
    """Projects tags from one sentence onto its translation."""

    def __init__(
        self,
        source: str,
        target: str,
        languages: tuple[Language, Language],
        alignment: NDArray[np.float32] | None,
    ) -> None:
        self._source, self._target = (
            _tokenize(source, languages[0]),
            _tokenize(target, languages[1]),
        )
        self._weights = _align_tokens(self._source, self._target, alignment)
        self._source_length, self._target_length = len(source), len(target)

    def project(self, placements: Sequence[Placement]) -> list[Placement]:
        """Return ``placements`` with offsets into the translation, in the order to write them."""
        return self._place_siblings(_build_tree(placements), 0, len(self._target))

    def _place_siblings(self, elements: list[_Element], low: int, high: int) -> list[Placement]:
        """Place ``elements`` within the target tokens from ``low`` up to ``high``."""
        placed, pairs = [], list[_Element]()
        for element in elements:
            if element.closing:
                pairs.append(element)
                continue
            cut = self._find_cut(element.opening, low, high)
            placed += [*self._place_pairs(pairs, low, cut), self._place_tag(element.opening, cut)]
            pairs, low = [], cut
        return placed + self._place_pairs(pairs, low, high)

    def _place_pairs(self, pairs: list[_Element], low: int, high: int) -> list[Placement]:
        """Give each pair its own span. The pair with the clearest alignment chooses first."""
        gains = [self._compute_gains(pair) for pair in pairs]
        is_free = np.zeros(len(self._target), bool)
        is_free[low:high] = True
        spans = {}
        for rank, index in enumerate(sorted(range(len(pairs)), key=lambda i: -gains[i].max())):
            max_length = int(is_free.sum()) - (len(pairs) - rank - 1)
            start, end = _find_best_span(gains[index], is_free, max(max_length, 1)) or (high, high)
            is_free[start:end] = False
            spans[index] = start, end
        placed = []
        for index, (start, end) in sorted(spans.items(), key=lambda item: item[1]):
            pair = pairs[index]
            assert pair.closing
            placed.append(self._place_tag(pair.opening, start))
            placed += self._place_siblings(pair.children, start, end)
            placed.append(self._place_tag(pair.closing, end))
        return placed

    def _compute_gains(self, pair: _Element) -> NDArray[np.float32]:
        """Return, for each target token, its weight inside the pair less its weight outside."""
        assert pair.closing
        inside = [pair.opening.offset <= t.start < pair.closing.offset for t in self._source]
        gains: NDArray[np.float32] = self._weights @ np.where(inside, 1, -1).astype(np.float32)
        return gains

    def _find_cut(self, tag: Placement, low: int, high: int) -> int:
        """Return the token boundary that best separates what precedes ``tag`` from the rest."""
        is_before = np.array([token.start < tag.offset for token in self._source])
        if is_before.all() or not is_before.any():
            return high if is_before.any() else low
        gains = self._weights[low:high] @ np.where(is_before, 1, -1)
        return low + int(np.argmax([0, *np.cumsum(gains)]))

    def _place_tag(self, tag: Placement, boundary: int) -> Placement:
        """An opening tag touches the token after ``boundary``, and a closing tag the one before."""
        if tag.anchor.kind is AnchorKind.OPEN:
            is_last = boundary == len(self._target)
            return tag._replace(
                offset=self._target_length if is_last else self._target[boundary].start
            )
        return tag._replace(offset=self._target[boundary - 1].end if boundary else 0)


def _tokenize(text: str, language: Language) -> list[_Token]:
    words = {word.start: (index, word.end) for index, word in enumerate(find_words(text, language))}
    tokens, position = [], 0
    while match := _TOKEN.search(text, position):
        index, position = None, match.end()
        if match["word"] and match.start() in words:
            index, position = words[match.start()]
        identity = regex.sub(r"(?<=\d)\D", "", _QUOTES.sub('"', match[0]))
        tokens.append(_Token(match.start(), position, index, identity))
    return tokens


def _align_tokens(
    source: list[_Token], target: list[_Token], alignment: NDArray[np.float32] | None
) -> NDArray[np.float32]:
    """Extend a word alignment to all tokens: (target tokens, source tokens).

    Other tokens are matched by identity. Without an ``alignment``, words are matched by position.
    """
    weights = np.zeros((len(target), len(source)), np.float32)
    columns = {i: t.word_index for i, t in enumerate(source) if t.word_index is not None}
    rows = {i: t.word_index for i, t in enumerate(target) if t.word_index is not None}
    if alignment is not None and alignment.size:
        word_weights = alignment[np.ix_([*rows.values()], [*columns.values()])]
        weights[np.ix_([*rows], [*columns])] = word_weights
    elif columns:
        for rank, row in enumerate(rows):
            weights[row, [*columns][rank * len(columns) // len(rows)]] = 1
    unmatched = defaultdict(list)
    for column, token in enumerate(source):
        if token.word_index is None:
            unmatched[token.identity].append(column)
    for row, token in enumerate(target):
        if token.word_index is None and unmatched[token.identity]:
            weights[row, unmatched[token.identity].pop(0)] = 1
    return weights


def _build_tree(placements: Sequence[Placement]) -> list[_Element]:
    closings = {p.anchor.pair: p for p in placements if p.anchor.kind is AnchorKind.CLOSE}
    roots: list[_Element] = []
    stack: list[_Element] = []
    for placement in placements:
        if stack and placement == stack[-1].closing:
            stack.pop()
            continue
        is_opening = placement.anchor.kind is AnchorKind.OPEN
        element = _Element(placement, closings.get(placement.anchor.pair) if is_opening else None)
        (stack[-1].children if stack else roots).append(element)
        if element.closing:
            stack.append(element)
    return roots


def _find_best_span(
    gains: NDArray[np.float32], is_free: NDArray[np.bool], max_length: int
) -> tuple[int, int] | None:
    """Return the shortest run of free tokens with the greatest sum of ``gains``."""
    best, best_gain = None, -np.inf
    for start in range(len(gains)):
        total = 0.0
        for end in range(start, min(len(gains), start + max_length)):
            if not is_free[end]:
                break
            total += float(gains[end]) - 0.01 if gains[end] else -0.01 - (end == start)
            if total > best_gain:
                best, best_gain = (start, end + 1), total
    return best
