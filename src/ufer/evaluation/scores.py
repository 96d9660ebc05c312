"""Scores on MuCoW, and a paired test between two systems."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

import ufer
from ufer.corpus import read_pairs
from ufer.evaluation.frequencies import BINS, SenseMatcher, compute_frequencies, get_frequency_bin
from ufer.evaluation.mucow import Suite
from ufer.runtime.files import StrPath

_SAMPLE_COUNT = 10_000
_SEED = 12345

Counts = NDArray[np.float64]
"""Right, wrong and unknown, along the last axis."""


@dataclass(frozen=True)
class SenseScores:
    """Counts, and percentages. F1 is of precision and recall B, and ``f1_a`` of recall A."""

    items: int
    right: int
    wrong: int
    unknown: int
    precision: float
    recall_a: float
    recall_b: float
    f1: float
    f1_a: float
    wrong_share: float


@dataclass(frozen=True)
class Comparison:
    """The baseline's scores, the changes in its verdicts, and two-sided p-values."""

    scores: MucowScores
    wrong_made_right: float  # percent of the baseline's wrong senses
    right_lost: float  # percent of its right ones that are now wrong or unknown
    p_values: dict[str, float]


@dataclass(frozen=True)
class MucowScores:
    rare: SenseScores
    all: SenseScores
    bleu: float
    chrf: float
    signature: str
    by_frequency: dict[str, SenseScores]  # by the sense's relative frequency, if that is known
    weighted_precision: float | None  # if the suite gives distances between senses
    against: Comparison | None = None


def evaluate_mucow(
    prefix: StrPath,
    output: StrPath,
    against: StrPath | None = None,
    *,
    target: str | None = None,
    source: str | None = None,
    parallel: StrPath | None = None,
) -> MucowScores:
    """Score a file of translations, and compare it with another system's if that is given.

    ``parallel`` holds the system's training pairs, in which the senses are counted.
    """
    suite = Suite(prefix, target)
    frequencies = None
    if parallel:
        languages = suite.get_source_language(source), suite.language
        counts = SenseMatcher(suite.senses, *languages).count_senses(
            read_pairs(parallel, *languages)
        )
        frequencies = compute_frequencies(suite.items, counts)
    return score_outputs(
        suite,
        suite.read_item_lines(output),
        suite.read_item_lines(against) if against else None,
        frequencies,
    )


def score_outputs(
    suite: Suite,
    outputs: Sequence[str],
    baseline_outputs: Sequence[str] | None = None,
    frequencies: Sequence[float] | None = None,
) -> MucowScores:
    """Score `outputs`. `frequencies` replace the suite's relative frequencies of the senses."""
    suite_frequencies = [item.frequency for item in suite.items if item.frequency is not None]
    bins = np.array(
        [get_frequency_bin(frequency) for frequency in frequencies or suite_frequencies]
    )
    counts = _count_verdicts(suite, outputs)  # (items, 3)
    matching = "simplemma" if suite.is_lemma_only else "moses+simplemma"
    rare = np.array([item.rare for item in suite.items])
    bleu = BLEU(references=[suite.references], force=True)
    chrf = CHRF(references=[suite.references])
    return MucowScores(
        rare=_build_sense_scores(counts[rare].sum(axis=0)),
        all=_build_sense_scores(counts.sum(axis=0)),
        bleu=round(bleu.corpus_score(outputs, None).score, 2),
        chrf=round(chrf.corpus_score(outputs, None).score, 2),
        signature=(
            f"ufer:{ufer.__version__}|suite:{suite.name}|match:{matching}|f1:recall-b "
            f"bleu:{bleu.get_signature()} chrf:{chrf.get_signature()}"
        ),
        by_frequency={
            b: _build_sense_scores(counts[bins == b].sum(axis=0)) for b in BINS if b in bins
        },
        weighted_precision=_compute_weighted_precision(suite, outputs),
        against=None
        if baseline_outputs is None
        else _compare_systems(suite, outputs, baseline_outputs, counts, rare, frequencies),
    )


def _compute_weighted_precision(suite: Suite, outputs: Sequence[str]) -> float | None:
    """Return precision, crediting a wrong sense with 1 - its distance (the largest of several)."""
    if not any(item.distances for item in suite.items):
        return None
    credits = [
        1
        - max((distance for sense, distance in item.distances.items() if sense & words), default=0)
        for item, words in zip(suite.items, suite.find_matches(outputs), strict=True)
        if words
    ]
    return round(100 * sum(credits) / max(len(credits), 1), 2)


def estimate_f1_interval(scores: SenseScores) -> tuple[float, float]:
    """Return a 95% confidence interval, from a bootstrap over the items."""
    proportions = np.array([scores.right, scores.wrong, scores.unknown]) / scores.items
    samples = np.random.default_rng(_SEED).multinomial(scores.items, proportions, _SAMPLE_COUNT)
    low, high = np.percentile(_compute_f1(samples.astype(float)), [2.5, 97.5]).round(2).tolist()
    return low, high


def _count_verdicts(suite: Suite, outputs: Sequence[str]) -> Counts:
    verdicts = np.array(suite.classify_outputs(outputs))[:, None]
    return np.asarray(verdicts == np.array(["right", "wrong", "unknown"]), float)


def _divide_as_percentage(numerator: Counts, denominator: Counts | np.float64) -> Counts:
    return 100 * numerator / np.maximum(denominator, 1)


def _compute_f1(counts: Counts) -> Counts:
    right, wrong = counts[..., 0], counts[..., 1]
    return _divide_as_percentage(2 * right, right + wrong + counts.sum(axis=-1))


def _compute_wrong_share(counts: Counts) -> Counts:
    return _divide_as_percentage(counts[..., 1], counts.sum(axis=-1))


def _build_sense_scores(counts: Counts) -> SenseScores:
    right, wrong, unknown = counts
    percentages = (
        _divide_as_percentage(right, right + wrong),
        _divide_as_percentage(right, right + unknown),
        _divide_as_percentage(right, counts.sum()),
        _compute_f1(counts),
        _divide_as_percentage(2 * right, 2 * right + wrong + unknown),
        _compute_wrong_share(counts),
    )
    rounded = [round(float(value), 2) for value in percentages]
    return SenseScores(int(counts.sum()), int(right), int(wrong), int(unknown), *rounded)


def _compare_systems(
    suite: Suite,
    outputs: Sequence[str],
    baseline_outputs: Sequence[str],
    counts: Counts,
    rare: NDArray[np.bool_],
    frequencies: Sequence[float] | None,
) -> Comparison:
    baseline_counts = _count_verdicts(suite, baseline_outputs)
    p_values: dict[str, float] = {}
    for name, items in (("rare", rare), ("all", np.ones_like(rare))):
        f1, wrong = _run_randomization_test(counts[items], baseline_counts[items])
        p_values |= {f"{name}_f1": f1, f"{name}_wrong_share": wrong}
    metrics = {"bleu": BLEU(force=True), "chrf": CHRF()}
    systems = [("other", baseline_outputs), ("output", outputs)]
    _, results = PairedTest(systems, metrics, [suite.references], "ar", n_samples=1000)()
    for name, (_, result) in zip(metrics, list(results.values())[1:], strict=True):
        is_identical = list(outputs) == list(baseline_outputs)  # sacreBLEU calls that significant
        p_values[name] = 1.0 if is_identical else round(float(result.p_value), 4)  # type: ignore[union-attr, arg-type]
    was_right, was_wrong = baseline_counts[:, 0], baseline_counts[:, 1]
    return Comparison(
        scores=score_outputs(suite, baseline_outputs, None, frequencies),
        wrong_made_right=round(
            float(_divide_as_percentage(was_wrong @ counts[:, 0], was_wrong.sum())), 2
        ),
        right_lost=round(
            float(_divide_as_percentage(was_right @ (1 - counts[:, 0]), was_right.sum())), 2
        ),
        p_values=p_values,
    )


def _run_randomization_test(counts: Counts, baseline_counts: Counts) -> list[float]:
    """Return p-values for F1 and wrong share, by swapping the systems' verdicts at random."""
    differences = (baseline_counts - counts)[
        (baseline_counts != counts).any(axis=1)
    ]  # (items that differ, 3)
    swapped = (
        np.random.default_rng(_SEED).integers(0, 2, (_SAMPLE_COUNT, len(differences)), np.int8)
        @ differences
    )
    first, second = counts.sum(axis=0), baseline_counts.sum(axis=0)
    p_values = []
    for metric in (_compute_f1, _compute_wrong_share):
        observed = abs(metric(first) - metric(second))
        is_extreme = np.abs(metric(first + swapped) - metric(second - swapped)) >= observed - 1e-9
        p_values.append(round((int(is_extreme.sum()) + 1) / (_SAMPLE_COUNT + 1), 4))
    return p_values
