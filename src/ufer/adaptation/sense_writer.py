"""Translating sentences so that given words have given senses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ufer.editing.editor import Editor
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.editing.retranslation import TermRetranslator
from ufer.models.translator import Translator
from ufer.pipeline.alignment import SentencePair
from ufer.pipeline.decision import SentenceReview, get_proposal
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance
from ufer.wsd.predictor import SensePrediction

_CERTAIN_SCORE = 30.0
_RIVAL_COUNT = 3  # of each sense


class SenseUse(NamedTuple):
    instance: Instance
    sense: DictionarySense

    def find_translation(self, pair: SentencePair) -> AlignedWord | None:
        """Return the translation's nearest word that the sense lists."""
        return next(iter(pair.find_listed_words(self.instance.word, [self.sense])), None)

    def list_rivals(self, language_code: str) -> tuple[str, ...]:
        """Return the first words of the other families that this sense does not list."""
        own = {lexeme.lemma for lexeme in self.sense.lexemes.get(language_code, ())}
        return tuple(
            lexeme.lemma
            for other in self.instance.senses
            for lexeme in other.lexemes.get(language_code, ())[:_RIVAL_COUNT]
            if other.family != self.sense.family and lexeme.lemma not in own
        )

    def build_prediction(self) -> SensePrediction:
        scores = [_CERTAIN_SCORE * (sense == self.sense) for sense in self.instance.senses]
        return SensePrediction(self.instance, {"sentence": np.array(scores, np.float32)})


class SenseWriter:
    """Edits a model's drafts as `ufer translate` does, but with senses that are known."""

    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._languages = translator.source, translator.target
        self._editor = Editor(*self._languages, translator)

    def write_senses(
        self, pairs: Sequence[SentencePair], rows: Sequence[Sequence[SenseUse]]
    ) -> list[SentencePair]:
        """Return each pair with a word of the sense of each of its nouns, where that is possible.

        If no word of a draft can be replaced, the sentence is translated again with the noun.
        """
        missing = {
            index: uses
            for index, (pair, row) in enumerate(zip(pairs, rows, strict=True))
            if (uses := [u for u in row if u.sense.pos == "n" and not u.find_translation(pair)])
        }
        texts = [(pairs[index].source, pairs[index].draft) for index in missing]
        for index, alignment in zip(missing, self._translator.align_words(texts), strict=True):
            pairs[index].attention = alignment
        states = self._editor.apply_edits([self._propose_edits(pairs[i], rows[i]) for i in missing])
        states = list(map(self._require_terms, states, missing.values(), strict=True))

        def keep_texts(texts: Mapping[int, str]) -> list[EditState]:
            return [EditState(states[i].source, text, text) for i, text in texts.items()]

        retranslator = TermRetranslator(self._translator, self._editor)
        results = retranslator.insert_terms(states, keep_texts, is_greedy=True)
        edited = {
            index: SentencePair(state.source, state.text, self._languages)
            for index, state in zip(missing, results, strict=True)
        }
        return [edited.get(index, pair) for index, pair in enumerate(pairs)]

    def _propose_edits(self, pair: SentencePair, uses: Sequence[SenseUse]) -> EditState:
        review = SentenceReview(
            pair,
            [use.build_prediction() for use in uses],
            [pair.find_listed_words(use.instance.word, use.instance.senses) for use in uses],
            self._translator.target.code,
            is_own_draft=True,
        )
        edits = tuple(edit for edit in review.propose_edits() if edit.pos == "n")
        return EditState(pair.source, pair.draft, pair.draft, edits)

    def _require_terms(self, state: EditState, uses: Sequence[SenseUse]) -> EditState:
        """Make each noun of an unchanged draft a missing term, for the retranslator."""
        terms = tuple(
            Edit("term", instance.word, sense.lemma, target, "n", None, status="suggested")
            for instance, sense in (uses if state.text == state.draft else ())
            if (target := get_proposal(sense, self._translator.target.code))
        )
        return EditState(state.source, state.text, state.text, terms)
