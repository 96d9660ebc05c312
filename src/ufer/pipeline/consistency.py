"""Keeping a translation consistent with people's earlier ones: whole strings, and single words."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.editing.terminology import Glossary
from ufer.pipeline.alignment import SentencePair, overlaps
from ufer.pipeline.memory import TranslatedSegment, TranslationMemory
from ufer.pipeline.reviewer import Reviewer
from ufer.pipeline.usage import Preference, WordCounts, WordUsage, find_chosen_words
from ufer.text.segments import Segment, SegmentContext
from ufer.text.validation import validate_translation
from ufer.wsd.instances import Instance
from ufer.wsd.predictor import SensePrediction, is_short_string


class _Deviation(NamedTuple):
    """An instance whose listed word is not the usual one of some sense that lists it."""

    state_index: int
    instance: Instance
    words: list[AlignedWord]
    preferences: dict[str, Preference]


class Consistency:
    """What the memory and the other translations of a file say about a new translation.

    With `is_checked_file`, no one has approved the words of `file_counts`. They then apply only to
    a catalog's strings.
    """

    def __init__(
        self,
        reviewer: Reviewer,
        memory: TranslationMemory | None,
        file_counts: WordCounts | None = None,
        is_checked_file: bool = False,
    ) -> None:
        self._reviewer, self._memory = reviewer, memory
        self._file_counts, self._is_checked_file = file_counts or {}, is_checked_file
        self._languages = reviewer.source, reviewer.target
        self._usage = None
        if reviewer.disambiguator and (memory or file_counts):
            self._usage = WordUsage(reviewer.disambiguator, self._languages, memory)

    def find_preferences(self, instance: Instance) -> dict[str, Preference]:
        """Return the usual word of each sense of `instance` that has one, by sense id."""
        if not self._usage:
            return {}
        if not self._is_checked_file:
            return self._usage.find_preferences(instance, self._file_counts)
        segment = Segment(instance.word.sentence, is_ui_string=instance.is_ui_string)
        counts = self._file_counts if is_catalog_string(segment) else {}
        return self._usage.find_preferences(instance, counts, is_approved=False)

    def find_translations(self, segment: Segment) -> list[str]:
        """Return the memory's translations of `segment` that fit its context, the best first."""
        if not self._memory or not segment.text.strip():
            return []
        entries = [
            entry
            for entry in self._memory.find_translations(segment)
            if self._has_placeholders(segment, entry[1])
        ]
        fits = [self._measure_fit(segment, entry) for entry in entries]
        ranked = sorted(zip(fits, entries, strict=True), key=lambda row: -row[0])
        return [text for fit, (_, text) in ranked if fit >= policy.MIN_MEMORY_FIT]

    def _has_placeholders(self, segment: Segment, translation: str) -> bool:
        warnings = validate_translation(segment.text, translation, *self._languages)
        return all(warning.kind != "placeholder" for warning in warnings)

    def _measure_fit(self, segment: Segment, entry: TranslatedSegment) -> float:
        """Return the factor by which the context of `segment` makes the sense of `entry` likelier.

        It is infinite if both have the same comment and key, and 1 if nothing shows a sense.
        """
        (original, translation), context = entry, segment.context
        description = context.comment, context.key
        if any(description) and description == (original.context.comment, original.context.key):
            return inf
        if not (self._usage and (any(description) or context.subject)):
            return 1.0
        assert self._reviewer.disambiguator
        predict, fits = self._reviewer.disambiguator.predict, []
        pair = self._usage.build_pair(segment, translation)
        for instance in filter(is_short_string, self._usage.find_instances(pair.source, segment)):
            senses = {s.id for word in find_chosen_words(pair, instance) for s in word.senses}
            families = {sense.family for sense in instance.senses if sense.id in senses}
            if not families and (original.context.comment or original.context.key):
                families = {predict([replace(instance, context=original.context)])[0].sense.family}
            if families:
                posterior, prior = (
                    sum(prediction.family_probabilities[family] for family in families)
                    for prediction in predict(
                        [instance, replace(instance, context=SegmentContext())]
                    )
                )
                fits.append(posterior / max(prior, 1e-9))
        return min(fits, default=1.0)

    def add_edits(
        self, states: Sequence[EditState], segments: Sequence[Segment], glossary: Glossary | None
    ) -> list[EditState]:
        """Have the edits of wrong senses propose preferred words, and add edits for synonyms."""
        rows = self._propose_edits(states, segments, glossary)
        return [
            replace(state, edits=(*map(self._prefer_word, state.edits), *row))
            for state, row in zip(states, rows, strict=True)
        ]

    def _prefer_word(self, edit: Edit) -> Edit:
        if edit.kind == "term" or not edit.prediction:
            return edit
        preference = self.find_preferences(edit.prediction.instance).get(edit.prediction.sense.id)
        return replace(edit, target=preference.lexeme) if preference else edit

    def _propose_edits(
        self,
        states: Sequence[EditState],
        segments: Sequence[Segment],
        glossary: Glossary | None,
    ) -> list[list[Edit]]:
        """Return edits that replace a synonym by the usual word of its sense.

        A word that `glossary` has is left to it.
        """
        rows: list[list[Edit]] = [[] for _ in states]
        if not (self._usage and self._reviewer.disambiguator):
            return rows
        deviations = [
            _Deviation(index, instance, words, preferences)
            for index, (state, segment) in enumerate(zip(states, segments, strict=True))
            if state.draft
            for pair in [SentencePair(state.source, state.draft, self._languages)]
            for terms in [glossary.find_terms(state.source) if glossary else []]
            for instance in self._usage.find_instances(state.source, segment)
            if not any(overlaps(instance.word, word) for word, _ in terms)
            and (words := find_chosen_words(pair, instance))
            and (preferences := self._find_other_words(instance, words))
        ]
        predictions = self._reviewer.disambiguator.predict([row.instance for row in deviations])
        for deviation, prediction in zip(deviations, predictions, strict=True):
            row = rows[deviation.state_index]
            taken = [*states[deviation.state_index].edits, *row]
            edit = _build_edit(deviation, prediction)
            if edit and not any(_is_conflict(edit, other) for other in taken):
                row.append(edit)
        return rows

    def _find_other_words(
        self, instance: Instance, words: list[AlignedWord]
    ) -> dict[str, Preference]:
        """Return the preferences of the senses that list one of `words` and prefer another.

        Prose varies its words, so there only a noun counts that people never used for `instance`.
        """
        is_prose = len(instance.word.sentence.split()) > policy.MAX_CONSISTENT_WORD_COUNT
        senses = {
            sense.id: word.lexeme.lemma
            for word in words
            if word.lexeme and word.lexeme.is_proposable and not word.part
            for sense in word.senses
            if sense.pos in (("n",) if is_prose else ("n", "v", "label"))
        }
        limit = 1 if is_prose else policy.MIN_ACCEPTED_COUNT
        if not senses or (
            self._memory
            and self._memory.count_pairs(instance.lemma, words[0].word.word, limit) >= limit
        ):
            return {}
        return {
            sense_id: preference
            for sense_id, preference in self.find_preferences(instance).items()
            if senses.get(sense_id, preference.lexeme.lemma) != preference.lexeme.lemma
            and (not is_prose or (preference.is_unanimous and preference.use_count > 1))
        }


def is_catalog_string(segment: Segment) -> bool:
    """Say whether `segment` is a program's string, too short for the free variation of prose."""
    return segment.is_ui_string and len(segment.text.split()) <= policy.MAX_CONSISTENT_WORD_COUNT


def _build_edit(deviation: _Deviation, prediction: SensePrediction) -> Edit | None:
    sense = prediction.sense
    if not (preference := deviation.preferences.get(sense.id)):
        return None
    found = next(word for word in deviation.words if sense in word.senses)
    probability = preference.share * sum(
        probability
        for other, probability in prediction.ranked_senses
        if other.family == sense.family
        and any(preference.lexeme in lexemes for lexemes in other.lexemes.values())
    )
    return Edit(
        "label" if sense.pos == "label" else "sense",
        deviation.instance.word, sense.lemma, preference.lexeme, sense.pos, found, probability,
        prediction, is_synonym=True,
    )  # fmt: skip


def _is_conflict(edit: Edit, other: Edit) -> bool:
    """Say whether an edit that may be reported replaces the same word of the draft."""
    return other.probability >= policy.SUGGEST_THRESHOLD and bool(
        edit.found and other.found and overlaps(edit.found.word, other.found.word)
    )
