"""Deciding from the predicted senses and a translation which of its words are wrong."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit, EditKind
from ufer.morphology import Lexeme
from ufer.pipeline.alignment import SentencePair, overlaps
from ufer.text.words import Occurrence
from ufer.wsd.entries import DictionarySense
from ufer.wsd.predictor import SensePrediction, is_short_string


class SentenceReview:
    """The edits for one sentence. `listed_words` has the draft's words for each prediction.

    With `is_own_draft`, the draft is a local model's: it may have non-words, and it was made
    without the string's context.
    """

    def __init__(
        self,
        pair: SentencePair,
        predictions: Sequence[SensePrediction],
        listed_words: Sequence[list[AlignedWord]],
        language_code: str,
        is_own_draft: bool,
    ) -> None:
        self._pair, self._code, self._is_own_draft = pair, language_code, is_own_draft
        self.predictions = tuple(predictions)
        self._rows = list(zip(predictions, listed_words, strict=True))
        # For each prediction, the draft's words of its own family.
        self._family_words = [
            [word for word in listed if prediction.sense.family in get_families(word)]
            for prediction, listed in self._rows
        ]

    def needs_attention(self) -> bool:
        """Say whether the model's word alignment could add an edit, or rule one out."""
        return any(
            not listed
            and not prediction.instance.is_fixed
            and prediction.confidence >= policy.SUGGEST_THRESHOLD
            and (prediction.sense.pos == "n" or self._pair.non_words)
            for prediction, listed in self._rows
        ) or any(edit.probability >= policy.SUGGEST_THRESHOLD for edit in self.propose_edits())

    def propose_edits(self) -> list[Edit]:
        """Return the edits, the likeliest first. No two replace the same word."""
        proposals = filter(None, map(self._propose_edit, range(len(self._rows))))
        edits: list[Edit] = []
        for edit in sorted(proposals, key=lambda edit: -edit.probability):
            if not any(overlaps(_get_found(edit), _get_found(other)) for other in edits):
                edits.append(edit)
        return edits

    def _propose_edit(self, index: int) -> Edit | None:
        prediction, listed = self._rows[index]
        instance, sense = prediction.instance, prediction.sense
        is_copied = any(word.word == instance.word.word for word in self._pair.draft_words)
        if instance.is_fixed or (instance.may_be_name and is_copied):
            return None
        if sense.pos == "label" and self._is_own_draft:
            return self._propose_label(prediction, listed)
        if any(sense in word.senses for word in listed):
            return None
        taken = [row[0].word for i, row in enumerate(self._family_words) if row and i != index]
        if listed:
            candidates = (
                word
                for word in self._family_words[index] or listed
                if self._translates(word, instance.word)
                and not any(overlaps(word.word, other) for other in taken)
            )
            if not (wrong := next(candidates, None)):
                return None
            probability = self._estimate_error_probability(prediction, listed, wrong)
            return self._build_edit("sense", prediction, wrong, probability)
        if not self._is_own_draft:
            return None
        if non_word := self._pair.find_non_word(instance.word):
            is_copy = non_word.word.word.lower() == instance.word.word.lower()
            has_other_pos = self._pair.is_noun(non_word.word) == (sense.pos != "n") and not is_copy
            return (
                None if has_other_pos else self._build_edit("non-word", prediction, non_word, 1.0)
            )
        unlisted = sense.pos == "n" and self._pair.find_unlisted_noun(instance.word)
        if unlisted and not any(overlaps(unlisted.word, other) for other in taken):
            return self._build_edit("unlisted", prediction, unlisted, 1.0)
        return None

    def _propose_label(self, prediction: SensePrediction, listed: list[AlignedWord]) -> Edit | None:
        """A model that was trained on sentences words a label by luck, so it has no vote."""
        whole = Occurrence(self._pair.draft, 0, len(self._pair.draft))
        accepted = [sense for word in listed for sense in word.senses if sense.pos == "label"]
        probability = 1 - sum(p for sense, p in prediction.ranked_senses if sense in accepted)
        if prediction.sense in accepted or prediction.confidence < policy.LABEL_THRESHOLD:
            return None
        return self._build_edit("label", prediction, AlignedWord(whole), probability)

    def _translates(self, aligned: AlignedWord, word: Occurrence) -> bool:
        """Say whether a listed word stands for this source word, with its own meaning."""
        pair = self._pair
        attention = pair.measure_attention(word, aligned.word)
        return (
            not pair.is_lexicalized_compound(aligned)
            and not (aligned.part and aligned.part[1] < aligned.word.end)
            and pair.is_near(word, aligned.word, aligned.senses[0].pos)
            and (attention is None or attention >= policy.MIN_ATTENTION)
        )

    def _estimate_error_probability(
        self, prediction: SensePrediction, listed: list[AlignedWord], wrong: AlignedWord
    ) -> float:
        sense, families = prediction.sense, {f for word in listed for f in get_families(word)}
        is_same_family = sense.family in families
        right = sum(
            probability
            for other, probability in prediction.ranked_senses
            if any(other in word.senses for word in listed)
            or other.family in families - {sense.family}
        )
        is_described = bool({"comment", "key"} & prediction.evidence.keys())
        listings = [word for word in listed if word.word == wrong.word]
        is_evidence = any(word.lexeme and word.lexeme.is_proposable for word in listings)
        parts_of_speech = {"label", *(other.pos for word in listings for other in word.senses)}
        instance = prediction.instance
        penalties = (
            (policy.OWN_DRAFT_PENALTY, self._is_own_draft and not is_described),
            (policy.OTHER_DRAFT_PENALTY, not self._is_own_draft),
            (policy.UI_STRING_PENALTY, instance.is_ui_string and not self._is_own_draft),
            (policy.NO_CONTEXT_PENALTY, is_short_string(instance) and not is_described),
            (policy.NON_NOUN_PENALTY, sense.pos not in ("n", "label")),
            (policy.OTHER_POS_PENALTY, sense.pos not in parts_of_speech),
            (policy.SAME_FAMILY_PENALTY, is_same_family),
            (policy.TOLERATED_WORD_PENALTY, not is_evidence and "literal" not in families),
            (policy.LEXICON_SENSE_PENALTY, sense.is_from_lexicon),
        )
        log_odds = log(max(1 - right, 1e-9) / max(right, 1e-9))
        return apply_sigmoid(log_odds - sum(penalty for penalty, applies in penalties if applies))

    def _build_edit(
        self, kind: EditKind, prediction: SensePrediction, found: AlignedWord, probability: float
    ) -> Edit | None:
        """`probability` is that `found` is wrong. The edit's is that it helps."""
        sense = prediction.sense
        if not (target := get_proposal(sense, self._code)):
            return None
        if found.part and found.span.word.lower() == target.lemma.lower():
            return None  # the compound already ends in the word
        probability *= prediction.measure_fit(target.lemma, self._code)
        if sense.pos == "label":
            whole = Occurrence(self._pair.draft, 0, len(self._pair.draft))
            kind, found = "label", replace(found, word=whole, part=None)
        word = prediction.instance.word
        edit = Edit(kind, word, sense.lemma, target, sense.pos, found, probability, prediction)
        if sense.pos == "n" and self._pair.precedes_noun(word, found.word):
            return edit.mark_suggested("it may be part of a name or a compound")
        if kind != "label" and self._pair.is_in_copied_phrase(word, found.word):
            return edit.mark_suggested("the word beside it is not translated")
        is_graded = sense.pos == "adj" and word.word.lower() != sense.lemma
        if is_graded and kind == "non-word" and word.word.endswith(("er", "est")):
            return edit.mark_suggested("the translation does not show its degree")
        return edit


def weigh_unlisted_word(edit: Edit, log_probability: float | None) -> Edit:
    """An unlisted word is a free rendering, unless the model that wrote it was guessing."""
    doubt = policy.GUESS_LOG_PROBABILITY - log_probability if log_probability is not None else -99
    return replace(edit, probability=edit.probability * apply_sigmoid(policy.GUESS_SLOPE * doubt))


def apply_sigmoid(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 50)))


def get_proposal(sense: DictionarySense, language_code: str) -> Lexeme | None:
    """Return the word to write for a sense."""
    return next((x for x in sense.lexemes.get(language_code, ()) if x.is_proposable), None)


def get_families(aligned: AlignedWord) -> set[str]:
    return {sense.family for sense in aligned.senses}


def _get_found(edit: Edit) -> Occurrence:
    assert edit.found
    return edit.found.word
