"""A language model's opinion on doubtful words: C-WLT over the first word of each sense."""

import logging
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from ufer import policy
from ufer.models.encoder import Vectors
from ufer.text.words import Occurrence
from ufer.wsd.embeddings import parse_marked_text
from ufer.wsd.entries import DictionarySense
from ufer.wsd.predictor import SensePrediction
from ufer.wsd.prompting import Prompter
from ufer.wsd.sense_dictionary import SenseDictionary

log = logging.getLogger(__name__)

_TEST_SIZE = 50  # entries, each asked in two senses


class SecondOpinion:
    """The model's weight comes from a test on the dictionary's examples, which it may fail."""

    def __init__(self, prompter: Prompter, dictionary: SenseDictionary, language_code: str) -> None:
        self._prompter, self._dictionary, self._code = prompter, dictionary, language_code

    def revise(self, predictions: Sequence[SensePrediction]) -> list[SensePrediction]:
        low, high = policy.SECOND_OPINION_RANGE
        doubtful = {
            index: (prediction.instance.word.window(40), prediction.instance.senses)
            for index, prediction in enumerate(predictions)
            if low <= prediction.confidence <= high and self._weight
        }
        gains = dict(zip(doubtful, self._score_senses([*doubtful.values()]), strict=True))
        return [
            prediction.add_evidence("language model", self._weight * gains[index])
            if index in gains
            else prediction
            for index, prediction in enumerate(predictions)
        ]

    def _score_senses(
        self, rows: Sequence[tuple[Occurrence, Sequence[DictionarySense]]]
    ) -> list[Vectors]:
        """Return how much the sentence raises the likelihood of each sense's first word."""
        queries = [(word, [self._get_first_word(s) for s in senses]) for word, senses in rows]
        within, without = (self._prompter.scores(queries, flag) for flag in (True, False))
        return [np.subtract(*pair, dtype=np.float32) for pair in zip(within, without, strict=True)]

    def _get_first_word(self, sense: DictionarySense) -> str:
        return next((lexeme.lemma for lexeme in sense.lexemes.get(self._code, ())), sense.lemma)

    @cached_property
    def _weight(self) -> float:
        nouns = ({s.family: s for s in e.senses[::-1] if s.pos == "n"} for e in self._dictionary)
        pairs = ([*families.values()][-2:] for families in nouns)
        distinct = (pair for pair in pairs if len(set(map(self._get_first_word, pair))) == 2)
        tests = [
            (Occurrence(text.sentence, *text.spans[0]), senses)
            for pair in islice(distinct, _TEST_SIZE)
            for senses in (pair, pair[::-1])
            for text in [parse_marked_text(senses[0].examples[0])]
        ]
        margins = np.array([right - wrong for right, wrong in self._score_senses(tests)])
        if not tests or np.mean(margins > 0) < policy.SECOND_OPINION_MIN_ACCURACY:
            log.warning("the language model fails the test on known senses, and is not used")
            return 0.0
        # Half the log-odds that the margins support, as the encoder has read the sentence too.
        return float(min(margins.mean() / (margins.var() + 1e-6), 1.5 / margins.mean()))
