"""The interface of a source language's senses: finding, predicting and listing them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ufer import policy
from ufer.corpus import Corpus
from ufer.lexicon import Lexicon
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence
from ufer.wsd.choices import Choice, Sense, Translation
from ufer.wsd.instances import Instance
from ufer.wsd.predictor import SensePrediction

_EXAMPLE_COUNT = 3


class Disambiguator(ABC):
    """`corpus` adds examples of the target words."""

    def __init__(self, target: Language, lexicon: Lexicon | None, corpus: Corpus | None) -> None:
        self._code, self.lexicon, self._corpus = target.code, lexicon, corpus

    @abstractmethod
    def find_instances(
        self, sentences: Sequence[str], segments: Sequence[Segment]
    ) -> list[list[Instance]]:
        """Return the instances of each sentence, which is from the segment at the same index."""

    @abstractmethod
    def find_marked_instance(self, word: Occurrence) -> Instance | None:
        """Return the instance that is exactly `word`, if anything lists it."""

    @abstractmethod
    def predict(self, instances: Sequence[Instance]) -> list[SensePrediction]:
        """Return one prediction for each instance."""

    def choose(self, words: Sequence[Occurrence]) -> list[Choice]:
        """Return a choice for each marked word. It has no senses if nothing lists the word."""
        instances = list(map(self.find_marked_instance, words))
        predictions = iter(self.predict(list(filter(None, instances))))
        return [
            self.build_choice(next(predictions)) if instance else Choice(word, word.word, ())
            for word, instance in zip(words, instances, strict=True)
        ]

    def build_choice(self, prediction: SensePrediction) -> Choice:
        """Spread each sense's probability over its words. A word is listed under its best sense."""
        instance = prediction.instance
        shares: dict[str, dict[str, float]] = {}
        for sense, probability in prediction.ranked_senses:
            weights = {
                lexeme.lemma: policy.TRANSLATION_RANK_DECAY**rank
                * (1 if lexeme.is_proposable else policy.UNPROPOSABLE_WEIGHT)
                for rank, lexeme in enumerate(sense.lexemes.get(self._code, ()))
            }
            for word, weight in weights.items():
                share = (1 - policy.UNLISTED_PROBABILITY) * weight / sum(weights.values())
                shares.setdefault(word, {})[sense.id] = probability * share
        senses = []
        for index, sense in enumerate(instance.senses):
            evidence = {
                k: round(float(v[index] - v.mean()), 2) for k, v in prediction.evidence.items()
            }
            translations = [
                Translation(word, sum(row.values()), self._find_examples(word, row), evidence)
                for word, row in shares.items()
                if max(row, key=row.__getitem__) == sense.id
            ]
            translations.sort(key=lambda translation: -translation.probability)
            senses += [Sense(tuple(translations), sense.gloss, sense.examples)] * bool(translations)
        senses.sort(key=lambda sense: -sense.probability)
        return Choice(instance.word, instance.lemma, tuple(senses))

    def _find_examples(self, word: str, shares: dict[str, float]) -> tuple[Occurrence, ...]:
        if not self._corpus or sum(shares.values()) < policy.EXAMPLE_THRESHOLD:
            return ()
        return tuple(self._corpus.find_occurrences(word, _EXAMPLE_COUNT))
