"""Scores for the translation of single words (Hangya et al., 2021; Kang et al., 2023)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from ufer import defaults
from ufer.api import Ufer
from ufer.evaluation.mucow import Suite
from ufer.runtime.files import StrPath
from ufer.wsd.choices import Choice


@dataclass(frozen=True)
class WordScores:
    """Percentages, and a ratio. The last two count only words with right and wrong candidates."""

    items: int
    acc_at_1: float
    acc_at_5: float
    acc_at_10: float
    all_translations: float | None  # how often every right translation outranks every wrong one
    likelihood_ratio: float | None  # of the wrong ones' negative log-likelihood to the right ones'


def evaluate_words(engine: Ufer, prefix: StrPath, method: str = defaults.METHOD) -> WordScores:
    """Translate the tested word of each MuCoW sentence, and score the choices."""
    suite = Suite(prefix, engine.target.code)
    choices = list(engine.words(suite.find_tested_words(engine.source), method))
    return score_words(choices, [i.right for i in suite.items], [i.wrong for i in suite.items])


def score_words(
    choices: Sequence[Choice], right: Sequence[Collection[str]], wrong: Sequence[Collection[str]]
) -> WordScores:
    """Score each choice against lower-case lists of right and wrong translations."""
    ranks, is_ordered, ratios = [], [], []
    for choice, right_words, wrong_words in zip(choices, right, wrong, strict=True):
        words = choice.translations
        hits, misses = (
            [i for i, t in enumerate(words) if t.word.lower() in s]
            for s in (right_words, wrong_words)
        )
        ranks.append(min(hits, default=10))
        if hits and misses:
            is_ordered.append(hits[-1] < misses[0])
            if all("likelihood" in word.evidence for word in words):
                wrong_likelihood, right_likelihood = (
                    fmean(words[i].evidence["likelihood"] for i in s) for s in (misses, hits)
                )
                ratios.append(wrong_likelihood / min(right_likelihood, -1e-6))
    first, five, ten = (
        compute_percentage([rank < cutoff for rank in ranks]) for cutoff in (1, 5, 10)
    )
    ratio = round(fmean(ratios), 3) if ratios else None
    return WordScores(
        len(ranks), first, five, ten, compute_percentage(is_ordered) if is_ordered else None, ratio
    )


def compute_percentage(values: Sequence[float]) -> float:
    return round(100 * fmean(values or [0]), 2)
