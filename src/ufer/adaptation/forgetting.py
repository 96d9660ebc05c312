"""The check against forgetting: ordinary text is translated no worse than by the original model."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.chrf import CHRF

from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator
from ufer.text.samples import get_sample_sentence
from ufer.text.validation import validate_translation

_MIN_AGREEMENT = 75  # chrF against the original model
_TOLERANCE = 0.3  # points of chrF, or of the percentage that passes validation


class ForgettingResult(NamedTuple):
    is_passed: bool = True
    quality_change: float = 0
    agreement: float = 100  # chrF against the original model's translations


class ForgettingCheck:
    """With `is_gold`, the targets of `pairs` are human translations. Otherwise they are unused."""

    def __init__(self, original: Translator, pairs: Sequence[TrainingPair], is_gold: bool) -> None:
        self._original, self._is_gold = original, is_gold and bool(pairs)
        self.pairs = pairs or [TrainingPair(get_sample_sentence(original.source), "")]
        self.measure = "chrF" if self._is_gold else "share that passes validation, in percent"

    def check_model(self, adapted: Translator) -> ForgettingResult:
        """A fall in quality fails if it exceeds the tolerance by more than its standard error."""
        outputs = adapted.decode([pair.source for pair in self.pairs])
        changes = np.subtract(self._score_outputs(outputs), self._score_outputs(self._baseline))
        agreement = CHRF().corpus_score(outputs, [self._baseline]).score
        is_no_worse = changes.mean() + changes.std() / len(changes) ** 0.5 >= -_TOLERANCE
        return ForgettingResult(
            bool(is_no_worse and (self._is_gold or agreement >= _MIN_AGREEMENT)),
            round(float(changes.mean()), 2),
            round(agreement, 1),
        )

    @cached_property
    def _baseline(self) -> list[str]:
        return self._original.decode([pair.source for pair in self.pairs])

    def _score_outputs(self, outputs: Sequence[str]) -> list[float]:
        """Return a score from 0 to 100 for each translation."""
        rows = zip(outputs, self.pairs, strict=True)
        if self._is_gold:
            metric = CHRF()
            return [metric.sentence_score(output, [pair.target]).score for output, pair in rows]
        languages = self._original.source, self._original.target
        return [100 * (not validate_translation(p.source, out, *languages)) for out, p in rows]
