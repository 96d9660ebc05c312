"""The scores in results.json: of translation systems, word translation and detection."""

from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from ufer.evaluation.frequencies import compute_frequencies
from ufer.evaluation.scores import estimate_f1_interval, score_outputs
from ufer.evaluation.words import compute_percentage, score_words
from ufer.experiments.split_context import SplitContext
from ufer.text.words import find_words


def score_system(split: SplitContext, model: Path, synthetic_count: int) -> dict[str, Any]:
    """Return F1 by sense frequency on each suite, and BLEU on the test pairs."""
    outputs, suites = iter(split.translate_sentences(model, split.test_sentences)), {}
    for name, suite in split.data.suites.items():
        frequencies = compute_frequencies(suite.items, split.sense_counts)
        scores = score_outputs(suite, list(islice(outputs, len(suite.items))), None, frequencies)
        suites[name] = {
            label: asdict(row) | {"f1_interval": estimate_f1_interval(row)}
            for label, row in (scores.by_frequency | {"all": scores.all}).items()
        }
    sources, references = map(list, zip(*split.data.test, strict=True))
    hypotheses = split.translate_sentences(model, sources)
    bleu = BLEU().corpus_score(hypotheses, [references], n_bootstrap=1000)
    return {
        "model": f"models/{model.name}",
        "synthetic_pairs": synthetic_count,
        "bleu": round(bleu.score, 2),
        "bleu_margin": round(float(bleu._ci), 2),
        "suites": suites,
    }


def score_word_translation(split: SplitContext) -> list[dict[str, Any]]:
    """Return a row for each method and encoder. With `mining.map`, add one with the map."""
    methods, mining = split.config.methods, split.config.mining
    cases = [("cmbt", encoder) for encoder in (mining.encoder, *mining.compare)]
    if "cmbt+" in methods:
        cases.insert(1, ("cmbt+", mining.encoder))
    rows = [("bwe", mining.encoder, True)]
    rows += [(*case, use_map) for case in cases for use_map in sorted({False, mining.map})]
    return [
        {"method": method, "encoder": "fastText" if method == "bwe" else encoder, "map": use_map}
        | split.run_step(
            "words",
            [method, encoder, use_map],
            partial(_score_mined_words, split, method, encoder, use_map),
        )
        for method, encoder, use_map in rows
    ]


def _score_mined_words(
    split: SplitContext, method: str, encoder: str, use_map: bool
) -> dict[str, Any]:
    items, miner = split.data.suite.items, split.build_miner(encoder, use_map=use_map)
    choices = miner.mine(method, split.tested_words)[: len(items)]
    right, wrong = [item.right for item in items], [item.wrong for item in items]
    return asdict(score_words(choices, right, wrong))


def score_detectors(split: SplitContext) -> dict[str, dict[str, float]]:
    """Return each detector's recall of the suite's lemmas, and the number that it lists."""
    detectors = ["synsets", "embeddings"] if split.config.data.lexicons else ["embeddings"]
    return {
        detector: split.run_step("detection", [detector], partial(_score_detector, split, detector))
        for detector in detectors
    }


def _score_detector(split: SplitContext, detector: str) -> dict[str, float]:
    miner, suite = split.build_miner(split.config.mining.encoder, use_map=False), split.data.suite
    words = (word for sentence in suite.sources for word in find_words(sentence))
    lemmas = set(map(miner.resources.get_source_lemma, words))
    detected = {lemma.lower() for lemma in lemmas if miner.is_ambiguous(lemma, detector)}
    tested = {item.lemma for item in suite.items}
    return {
        "recall": compute_percentage([lemma in detected for lemma in tested]),
        "listed": len(detected),
        "lemmas": len(lemmas),
    }
