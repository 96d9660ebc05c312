import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
import tiny
from conftest import DATA, DE, EN
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError, evaluate_mucow, run_experiment
from ufer.evaluation.frequencies import SenseMatcher
from ufer.experiments.config import read_config
from ufer.experiments.splits import hold_out_pairs, remove_rarest_senses, subsample_ambiguous_pairs
from ufer.models import marian, scheduled_training
from ufer.models.schedule import Schedule
from ufer.models.training import Trainer
from ufer.models.translator import Translator

SHIPPED = Path(__file__).parent.parent / "experiments"
SENSES = {"bank": [frozenset({"bank"}), frozenset({"ufer", "böschung"})]}
MATCHER = SenseMatcher(SENSES, EN, DE)
KINDS = [
    ("Two banks.", "Zwei Banken."),
    ("A Bank.", "Am Ufer."),
    ("A bank.", "Böschungen."),
    ("A shore.", "Ein Ufer."),
]
ARCHITECTURE = marian.TransformerConfig(
    vocabulary=80, width=16, inner_width=16, heads=2, encoder_layers=1, decoder_layers=1
)
PLAN = {
    "batch_tokens": 200,
    "warm_up": 2,
    "updates": 6,
    "checkpoint_every": 2,
    "average": 2,
    "rate": 0.01,
}


def pairs_of(counts):
    return [
        (f"{a} {n}", f"{b} {n}")
        for (a, b), count in zip(KINDS, counts, strict=True)
        for n in range(count)
    ]


@given(st.lists(st.integers(0, 30), min_size=4, max_size=4))
def test_unseen_leaves_no_pair_with_the_rarest_sense_and_all_others(counts):
    money, river = counts[0], counts[1] + counts[2]
    expected = [0, *counts[1:]] if money <= river else [money, 0, 0, counts[3]]
    assert remove_rarest_senses(pairs_of(counts), MATCHER) == pairs_of(expected)


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4))
def test_sample_10_keeps_the_sense_distribution(counts):
    kept = Counter(
        source.rpartition(" ")[0]
        for source, _ in subsample_ambiguous_pairs(pairs_of(counts), MATCHER)
    )
    assert abs(kept["Two banks."] - counts[0] / 10) < 1
    assert abs(kept["A Bank."] + kept["A bank."] - (counts[1] + counts[2]) / 10) < 1
    assert kept["A shore."] == counts[3]


def test_held_out_sentences_leave_no_trace():
    pairs = [("a", "x"), ("a", "y"), ("b", "y"), ("c", "z")]
    assert hold_out_pairs(pairs, ["a"]) == ([("a", "x")], [("c", "z")])


def test_lrec_scores_worked_out_on_paper(lrec, write):
    output = write("out", "Die Banken.\nNichts.\nEine Bank.\nAn den Ufern.\nAm Ufer.\n")
    scores = evaluate_mucow(lrec, output)  # right, unknown, wrong by 0.8, right, right
    assert (scores.all.precision, scores.all.recall_b, scores.all.f1) == (75, 60, 66.67)
    assert scores.weighted_precision == 80
    assert {name: (row.items, row.f1) for name, row in scores.by_frequency.items()} == {
        "0-20%": (3, 66.67),
        "80-100%": (2, 66.67),
    }
    counted = evaluate_mucow(
        lrec, output, parallel=write("pairs", "A bank.\tEine Bank.\nBanks.\tHäuser.\n")
    )
    assert {name: row.items for name, row in counted.by_frequency.items()} == {
        "unseen": 2,
        "40-60%": 3,
    }


@pytest.mark.parametrize("name", ["small.toml", "paper.toml"])
def test_the_shipped_configurations_are_valid(command, name):
    assert command("experiment", SHIPPED / name, "--check")[0] == 0


def test_the_papers_model_is_the_base_transformer():
    model = read_config(SHIPPED / "paper.toml").model
    assert (model.width, model.encoder_layers, model.vocabulary) == (512, 6, 32_000)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("warm_up = 400", "warmup = 400", "training.warmup: extra inputs"),
        ('"bwe"', '"magic"', "methods.2: input should be"),
        ('preset = "small"', 'preset = "small"\nheads = 5', "heads must divide width"),
        ("[model]", "[model", r"not valid TOML .* line \d+"),
        ("ufer_experiment = 1", "ufer_experiment = 2", "ufer_experiment"),
    ],
)
def test_a_faulty_configuration_is_named(write, old, new, message):
    with pytest.raises(InputError, match=message):
        read_config(write("a.toml", (SHIPPED / "small.toml").read_text().replace(old, new)))


@pytest.fixture
def train(tmp_path):
    pairs = tiny.build_toy_pairs()
    marian.create_model(tmp_path / "start", ARCHITECTURE, tiny.TEXT, EN, DE)

    def train(name, **changes):
        scheduled_training.train_model(
            tmp_path / "start",
            (EN, DE),
            pairs[9:],
            pairs[:9],
            Schedule(**PLAN | changes),
            tmp_path / name,
        )
        return json.loads((tmp_path / name / "training.json").read_text())

    return train


def test_an_interrupted_training_goes_on_to_the_same_model(train, tmp_path, monkeypatch):
    whole, update, calls = train("whole"), Trainer.update_weights, []

    def failing(*arguments):
        calls.append(1)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return update(*arguments)

    monkeypatch.setattr(Trainer, "update_weights", failing)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    assert (train("broken"), len(calls)) == (whole, 8)
    assert (
        len({(tmp_path / name / "model.safetensors").read_bytes() for name in ("whole", "broken")})
        == 1
    )
    assert whole[-1]["perplexity"] < whole[0]["perplexity"]


def test_the_marker_is_a_token_though_its_brackets_are_not(tmp_path):
    marian.create_model(tmp_path, ARCHITECTURE, tiny.build_toy_corpus(), DE, EN)
    masked = Translator(tmp_path, DE, EN).mask_text("Der [MARK] sieht [Hund] X1.")
    assert masked.text == "Der [MARK] sieht X2 X1."


def test_training_stops_early(train, monkeypatch):
    losses = iter([3, 2, 2.5, 2.1, 1])
    monkeypatch.setattr(Trainer, "compute_loss", lambda *_, **options: next(losses))
    assert len(train("model", updates=100, patience=2)) == 4


@pytest.mark.slow
def test_two_processes_train_as_one_does_on_both_their_batches(train):
    two = train("two", devices=2, batches_per_update=1, dropout=0)
    one = train("one", devices=1, batches_per_update=2, dropout=0)
    assert [row["perplexity"] for row in two] == pytest.approx(
        [row["perplexity"] for row in one], rel=0.02
    )


def test_an_experiment_runs_to_its_tables_and_then_repeats_nothing(
    lrec, corpus, encoder, write, tmp_path, monkeypatch
):
    write(
        "pairs.tsv",
        "\n".join(map("\t".join, tiny.build_toy_pairs(tiny.NOUNS | {"shore": ("Ufer", "n")}))),
    )
    shutil.copy(corpus, tmp_path / "mono.txt")
    shutil.copy(DATA / "ding.txt", tmp_path)
    config = write(
        "a.toml", (DATA / "experiment-1.toml").read_text().replace("ENCODER", str(encoder))
    )
    results = run_experiment(config, tmp_path / "run")
    systems = results["splits"]["sample-10"]["systems"]
    assert list(systems) == ["baseline", "gold", "bwe", "cmbt+", "steer"]
    assert "| cmbt+ |" in (tmp_path / "run/tables.md").read_text()
    assert "<svg" in (tmp_path / "run/frequency.svg").read_text()
    monkeypatch.setattr(scheduled_training, "train_model", None)
    monkeypatch.setattr("ufer.mining.miner.Miner.mine", None)
    assert run_experiment(config, tmp_path / "run") == results
