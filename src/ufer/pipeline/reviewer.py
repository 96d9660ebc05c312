"""One flow for translate and check: from sentences and their drafts to proposed edits."""

from collections.abc import Sequence

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.editing.terminology import Glossary
from ufer.lexicon import Lexicon
from ufer.models.engine import Engine
from ufer.pipeline.alignment import SentencePair, overlaps
from ufer.pipeline.decision import SentenceReview, weigh_unlisted_word
from ufer.pipeline.terms import (
    TermFinder,
    match_terms,
    propose_form_corrections,
    propose_term_edits,
)
from ufer.runtime.batching import unflatten
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.instances import Instance


class Reviewer:
    """Without a `disambiguator`, only glossary terms are reviewed."""

    def __init__(
        self,
        source: Language,
        target: Language,
        disambiguator: Disambiguator | None,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.source, self.target, self.disambiguator = source, target, disambiguator
        self._lexicon = lexicon
        self.term_finder = TermFinder(target, disambiguator)

    def review(
        self,
        sentences: Sequence[str],
        drafts: Sequence[str],
        segments: Sequence[Segment],
        glossary: Glossary | None = None,
        author: Engine | None = None,
    ) -> list[EditState]:
        """Return every edit that might be needed, at any probability.

        `author` is the local model that wrote the drafts, if one did. It is asked for its word
        alignment only where that could change the result.
        """
        languages = self.source, self.target
        pairs = [SentencePair(*pair, languages) for pair in zip(sentences, drafts, strict=True)]
        uses = (
            self.term_finder.find_terms(glossary, sentences, segments)
            if glossary
            else [[] for _ in pairs]
        )
        reviews = self._build_reviews(pairs, segments, bool(author))
        if author:
            unaligned = [
                pair
                for pair, review, terms in zip(pairs, reviews, uses, strict=True)
                if match_terms(pair, terms)[1] or (review and review.needs_attention())
            ]
            alignments = author.align_words([(pair.source, pair.draft) for pair in unaligned])
            for pair, alignment in zip(unaligned, alignments, strict=True):
                pair.attention = alignment
        states = []
        for pair, review, terms in zip(pairs, reviews, uses, strict=True):
            edits = propose_term_edits(pair, terms, self._lexicon)
            edits += propose_form_corrections(pair, terms) if author else []
            taken = [found.word for _, found in match_terms(pair, terms)[0]]
            taken += [edit.found.word for edit in edits if edit.found]
            edits += [
                edit
                for edit in (review.propose_edits() if review else ())
                if not any(overlaps(edit.word, use.word) for use in terms)
                and not any(edit.found and overlaps(edit.found.word, word) for word in taken)
            ]
            predictions = review.predictions if review else ()
            states.append(EditState(pair.source, pair.draft, pair.draft, tuple(edits), predictions))
        return _weigh_unlisted_words(states, author) if author else states

    def _build_reviews(
        self, pairs: Sequence[SentencePair], segments: Sequence[Segment], is_own_draft: bool
    ) -> list[SentenceReview | None]:
        """Predict senses only in the sentences whose draft could have a wrong word."""
        if not self.disambiguator:
            return [None] * len(pairs)
        rows = self.disambiguator.find_instances([pair.source for pair in pairs], segments)
        listed = [
            [pair.find_listed_words(item.word, item.senses) for item in row]
            for pair, row in zip(pairs, rows, strict=True)
        ]
        rows = [
            row
            if any(
                _may_be_wrong(pair, *item, is_own_draft) for item in zip(row, words, strict=True)
            )
            else []
            for pair, row, words in zip(pairs, rows, listed, strict=True)
        ]
        predictions = self.disambiguator.predict([item for row in rows for item in row])
        return [
            SentenceReview(pair, row, words, self.target.code, is_own_draft) if row else None
            for pair, row, words in zip(pairs, unflatten(predictions, rows), listed, strict=True)
        ]


def _weigh_unlisted_words(states: list[EditState], author: Engine) -> list[EditState]:
    """Ask the model how sure it was of each word that no sense lists."""
    rows = [
        (state_index, edit_index, edit, edit.found.word)
        for state_index, state in enumerate(states)
        for edit_index, edit in enumerate(state.edits)
        if edit.kind == "unlisted" and edit.found and edit.probability >= policy.SUGGEST_THRESHOLD
    ]
    scores = author.score_words([(states[row[0]].source, row[3]) for row in rows])
    for (state_index, edit_index, edit, _), score in zip(rows, scores, strict=True):
        weighed = weigh_unlisted_word(edit, score)
        states[state_index] = states[state_index].update_edit(edit_index, weighed)
    return states


def _may_be_wrong(
    pair: SentencePair, instance: Instance, listed: list[AlignedWord], is_own_draft: bool
) -> bool:
    if instance.is_fixed or not pair.draft.strip():
        return False
    if is_own_draft and any(sense.pos == "label" for sense in instance.senses):
        return True
    if not listed:
        return is_own_draft and (any(s.pos == "n" for s in instance.senses) or bool(pair.non_words))
    return not all(any(sense in word.senses for word in listed) for sense in instance.senses)


def triage_edit(edit: Edit, threshold: float = policy.SUGGEST_THRESHOLD) -> Edit | None:
    """Drop an edit below `threshold`, and make one that is not sure a suggestion."""
    if edit.probability < threshold:
        return None
    required = policy.REPAIR_THRESHOLD
    if edit.kind == "sense":
        required = policy.APPLY_THRESHOLD if edit.pos == "n" else policy.NON_NOUN_APPLY_THRESHOLD
    if edit.probability < required:
        return edit.mark_suggested("the sense is not sure")
    return edit
