"""Reviewing a translation from any source, and repairing it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from ufer import policy
from ufer.checking.findings import Finding
from ufer.checking.repair import apply_sentence_edits
from ufer.checking.review import Review
from ufer.checking.validation import validate_segment
from ufer.editing.editor import Editor
from ufer.editing.edits import Edit, EditState
from ufer.editing.terminology import Glossary
from ufer.morphology import Lexeme
from ufer.pipeline.consistency import Consistency
from ufer.pipeline.reviewer import Reviewer, triage_edit
from ufer.pipeline.source_text import MAX_SENTENCE_LENGTH, UnmarkedSegment, extract_plain_text
from ufer.pipeline.translation import build_change
from ufer.runtime.batching import unflatten
from ufer.text.segments import Segment, blank_markup
from ufer.text.sentences import split_sentences, split_to_fit
from ufer.text.words import Occurrence, list_words

_WORD_KINDS = frozenset(("sense", "term", "consistency"))

type _Sides = tuple[UnmarkedSegment, UnmarkedSegment]  # a source and its translation


class _Part(NamedTuple):
    """A sentence and its translation, with the offset of each in its segment."""

    source: str
    draft: str
    source_start: int
    draft_start: int


@dataclass(frozen=True)
class CheckOptions:
    kinds: frozenset[str]
    threshold: float
    review: Review | None = None
    fix: bool = False
    glossary: Glossary | None = None


class Checker:
    """Only a word of another family is a wrong sense: any other may be a free rendering."""

    def __init__(
        self,
        reviewer: Reviewer,
        consistency: Consistency,
        load_editor: Callable[[], Editor],
        options: CheckOptions,
    ) -> None:
        self._reviewer, self._consistency = reviewer, consistency
        self._load_editor, self._options = load_editor, options

    def check(self, pairs: Sequence[tuple[Segment, str]]) -> list[list[Finding]]:
        """Return the findings in each segment's translation, which is in the segment's notation."""
        kinds, review = self._options.kinds, self._options.review
        languages = self._reviewer.source, self._reviewer.target
        rows = self._check_words(pairs) if kinds & _WORD_KINDS else [[] for _ in pairs]
        for (segment, translation), row in zip(pairs, rows, strict=True):
            findings = []
            if kinds - _WORD_KINDS:
                findings += validate_segment(segment, translation, *languages)
            if "consistency" in kinds and not row:
                findings += self._compare_with_memory(segment, translation)
            row += [
                f for f in findings if f.kind in kinds and not (review and review.is_suppressed(f))
            ]
        return rows

    def _compare_with_memory(self, segment: Segment, translation: str) -> list[Finding]:
        """Report a short string that the memory translates in other words only."""
        if len(segment.text.split()) > policy.SHORT_STRING_WORD_COUNT or not translation.strip():
            return []
        expected = self._consistency.find_translations(segment)
        target = self._reviewer.target
        words = [
            list_words(extract_plain_text(segment._replace(text=text), target).lower(), target)
            for text in (translation, *expected)
        ]
        if not expected or words[0] in words[1:]:
            return []
        source, found = (Occurrence(text, 0, len(text)) for text in (segment.text, translation))
        return [Finding(source, segment.text, found, better=expected[0], kind="consistency")]

    def _check_words(self, pairs: Sequence[tuple[Segment, str]]) -> list[list[Finding]]:
        options = self._options
        sides = [
            (
                UnmarkedSegment(segment, self._reviewer.source),
                UnmarkedSegment(segment._replace(text=translation), self._reviewer.target),
            )
            for segment, translation in pairs
        ]
        rows = [
            list(self._split_pair(blank_markup(s.segment), blank_markup(t.segment)))
            for s, t in sides
        ]
        parts = [part for row in rows for part in row]
        segments = [segment for (segment, _), row in zip(pairs, rows, strict=True) for _ in row]
        sources, drafts = [part.source for part in parts], [part.draft for part in parts]
        states = self._reviewer.review(sources, drafts, segments, options.glossary)
        if "consistency" in options.kinds:
            states = self._consistency.add_edits(states, segments, options.glossary)
        owners = [side for side, row in zip(sides, rows, strict=True) for _ in row]
        states = [
            replace(state, edits=tuple(_select_edits(state, part, side, options)))
            for state, part, side in zip(states, parts, owners, strict=True)
        ]
        if options.fix and any(state.edits for state in states):
            states = self._load_editor().apply_edits(states)
        return [
            self._build_findings(side, list(zip(row, own, strict=True)))
            for side, row, own in zip(sides, rows, unflatten(states, rows), strict=True)
        ]

    def _build_findings(self, sides: _Sides, row: list[tuple[_Part, EditState]]) -> list[Finding]:
        versions = [(part.draft_start, state.draft, state.text) for part, state in row]
        is_edited = any(state.text != state.draft for _, state in row)
        translation = sides[1].segment
        fixed = (
            apply_sentence_edits(translation.text, versions, translation.markup)
            if is_edited
            else None
        )
        fixed = fixed and sides[1].restore_mark(fixed)
        findings = []
        for part, state in row:
            for edit in sorted(state.edits, key=lambda edit: edit.word):
                choice = build_change(edit, self._reviewer.disambiguator).choice
                word, found = _locate_edit(edit, part, sides)
                senses = edit.found.senses if edit.found and not edit.is_synonym else ()
                findings.append(
                    Finding(
                        word,
                        edit.lemma,
                        found,
                        tuple(sense.gloss for sense in senses[:1]),
                        edit.target.lemma,
                        edit.probability,
                        choice.better.examples if choice and choice.better else (),
                        fixed=fixed if edit.status == "applied" else None,
                        kind=_get_kind(edit),
                        gloss=edit.prediction.sense.gloss if edit.prediction else "",
                    )
                )
        return findings

    def _split_pair(self, source: str, draft: str) -> Iterator[_Part]:
        """Pair the sentences if their counts agree, or else cut a long pair in proportion."""
        sides = [
            split_sentences(source, self._reviewer.source),
            split_sentences(draft, self._reviewer.target),
        ]
        if (
            len(sides[0]) != len(sides[1])
            or max(map(len, sides[0] + sides[1])) > MAX_SENTENCE_LENGTH
        ):
            count = max(len(source), len(draft)) // MAX_SENTENCE_LENGTH + 1
            sides = [_split_evenly(side, count) for side in sides]
        starts = [accumulate(map(len, side), initial=0) for side in sides]
        for left, right, left_start, right_start in zip(*sides, *starts, strict=False):
            if left.strip() and right.strip():
                yield _Part(
                    left.strip(),
                    right.strip(),
                    left_start + len(left) - len(left.lstrip()),
                    right_start + len(right) - len(right.lstrip()),
                )


def _locate_edit(edit: Edit, part: _Part, sides: _Sides) -> tuple[Occurrence, Occurrence]:
    """Return the source word and the found word of `edit` as spans of the whole texts."""
    found = edit.found.word if edit.found else Occurrence(part.draft, 0, 0)
    return sides[0].locate_word(edit.word, part.source_start), sides[1].locate_word(
        found, part.draft_start
    )


def _get_kind(edit: Edit) -> str:
    return "term" if edit.kind == "term" else "consistency" if edit.is_synonym else "sense"


def _select_edits(
    state: EditState, part: _Part, sides: _Sides, options: CheckOptions
) -> Iterator[Edit]:
    """Yield the edits to report. An accepted one is applied at any probability."""
    review = options.review
    for edit in (edit for edit in state.edits if _get_kind(edit) in options.kinds):
        status, word = (
            review.get_verdict(*_locate_edit(edit, part, sides)) if review else ("open", "")
        )
        if status == "accepted":
            senses = edit.prediction.instance.senses if edit.prediction else ()
            listed = (
                x for s in senses for row in s.lexemes.values() for x in row if x.lemma == word
            )
            is_unchanged = word in ("", edit.target.lemma)
            edit = replace(edit, status="proposed")
            yield edit if is_unchanged else replace(edit, target=next(listed, Lexeme(word)))
        elif status == "open" and (selected := triage_edit(edit, options.threshold)):
            found = edit.found.word.word if edit.found else ""
            if edit.kind == "term" or found.lower() != edit.target.lemma.lower():
                yield selected  # a difference in letter case alone shows no other sense


def _split_evenly(sentences: list[str], count: int) -> list[str]:
    pieces = [
        piece
        for s in sentences
        for piece in split_to_fit(s, lambda t: len(t) <= MAX_SENTENCE_LENGTH)
    ]
    shares, total, position = [""] * count, sum(map(len, pieces)), 0
    for piece in pieces:
        shares[position * count // max(total, 1)] += piece
        position += len(piece)
    return shares
