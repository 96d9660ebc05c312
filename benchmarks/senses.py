"""`ufer senses`: on a SemCor sample from semcor.py, or on German."""

import sys
import time
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import common
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

import ufer
from ufer.evaluation.words import compute_percentage
from ufer.evaluation.wsd import WsdDataset, read_key
from ufer.senses.glosses import TaggedWord, compute_prior
from ufer.senses.supervised import FEATURE_WEIGHTS
from ufer.text.languages import get_language

FOLD_COUNT = 5


def show_scores(name, scores):
    common.show(
        name,
        **asdict(scores.all),
        f1_by_pos={p: [s.first_sense_f1, s.f1] for p, s in scores.by_pos.items()},
    )


def score_default(_, files):
    show_scores("default", ufer.evaluate_wsd(ufer.Ufer(), *files))
    sentences = list(dict.fromkeys(t.word.sentence for t in WsdDataset(files[0]).tokens.values()))[
        :150
    ]
    ufer.Ufer().senses("\n".join(sentences))
    for name, work in (
        ("one word a sentence", lambda: ufer.evaluate_wsd(ufer.Ufer(), *files).all.items),
        ("raw text", lambda: len(ufer.Ufer().senses("\n".join(sentences)))),
    ):
        start, words = time.perf_counter(), work()
        common.show(f"warm, {name}", words_a_second=round(words / (time.perf_counter() - start)))


def run_folds(data, files):
    """Yield for each fold an engine whose synset vectors lack the fold's documents, and its ids."""
    sys.path.append(str(Path(__file__).parent.parent / "tools"))
    from build_synset_vectors import build_table, load_semcor

    words, vectors, statistics = load_semcor(data)
    documents = sorted({w.document for w in words if not w.document.startswith("brownv")})
    engine, names = ufer.Ufer(), list(WsdDataset(files[0]).tokens)
    for fold in range(FOLD_COUNT):
        held_out = set(documents[fold::FOLD_COUNT])
        kept = [index for index, word in enumerate(words) if word.document not in held_out]
        synsets = [words[index].synset for index in kept]
        engine.labeller.evidence.table = build_table(synsets, vectors[kept], statistics)
        yield engine.labeller, [name for name in names if int(name[1:4]) % FOLD_COUNT == fold]


def score_folds(data, files):
    """Score the sample with its documents left out, and fit the feature weights on it."""
    tokens, rows = WsdDataset(files[0]).tokens, []
    for labeller, names in run_folds(data, files):
        gold, _ = read_key(files[1], WsdDataset(files[0]), labeller.inventory)
        own = [tokens[name]._replace(word=tokens[name].word.window(40)) for name in names]
        senses = list(map(labeller.find_senses, own))
        features = labeller.evidence.measure_features(own, senses)
        for name, row, matrix in zip(names, senses, features, strict=True):
            if row:
                rows.append(
                    (compute_prior(row), matrix, np.array([s.synset.id in gold[name] for s in row]))
                )

    def measure_loss(weights):
        scores = [(base + weights @ matrix, is_right) for base, matrix, is_right in rows]
        return sum(
            logsumexp(row) - logsumexp(row[is_right]) for row, is_right in scores if any(is_right)
        )

    answers = [
        (is_right[(base + FEATURE_WEIGHTS @ m).argmax()], is_right[0]) for base, m, is_right in rows
    ]
    common.show(
        "documents left out",
        items=len(tokens),
        f1=round(200 * sum(right for right, _ in answers) / (len(tokens) + len(rows)), 2),
        first_sense=compute_percentage([first for _, first in answers]),
        not_first_accuracy=compute_percentage([right for right, first in answers if not first]),
        fitted_weights=minimize(measure_loss, FEATURE_WEIGHTS.astype(float), tol=1)
        .x.round(1)
        .tolist(),
    )


def score_german(data, _):
    """A sense is right if its English words hold a right word of MuCoW's and no wrong one."""
    labeller = ufer.Ufer("de", "en", lexicons=data / "lexicons/wn-wikt-deu.tab").labeller
    suite, _ = common.mucow(data, "de-en")
    words = suite.find_tested_words(get_language("de"))
    tokens = [
        TaggedWord(word, item.lemma, "n") for word, item in zip(words, suite.items, strict=True)
    ]
    rows = []
    for token, item, label in zip(tokens, suite.items, labeller.label(tokens), strict=True):
        english = {
            s.synset.id: {w.lower() for w in s.synset.words} for s in labeller.find_senses(token)
        }
        right = {
            name: bool(own & item.right and not own & item.wrong) for name, own in english.items()
        }
        rows.append((right[label.senses[0].id] if right else False, [*right.values()] or [False]))
    for name, part in (
        ("all", rows),
        ("with a right and a wrong sense", [r for r in rows if len(set(r[1])) > 1]),
    ):
        common.show(
            name,
            items=len(part),
            ufer=compute_percentage([best for best, _ in part]),
            first=compute_percentage([row[0] for _, row in part]),
            random=compute_percentage([fmean(row) for _, row in part]),
        )


CASES = {"default": score_default, "folds": score_folds, "german": score_german}

if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("sample", type=Path, nargs="?", help="the prefix that semcor.py wrote to")
    arguments = parser.parse_args()
    files = (f"{arguments.sample}.data.xml", f"{arguments.sample}.gold.key.txt")
    CASES[arguments.case](arguments.data, files)
