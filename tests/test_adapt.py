import json
import shutil
from collections import Counter

import pytest
import tiny
from conftest import DATA, DE, EN
from filelock import FileLock
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ufer import InputError, RunError, Ufer
from ufer.adaptation import (
    contrastive,
    finetuning,
    forgetting,
    mining_methods,
    pipeline,
    training_set,
)
from ufer.adaptation.backtranslation import BackTranslation, BackTranslator, MinedSentence
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.corpus_pairs import add_corpus_pairs
from ufer.adaptation.pairs import SyntheticData, SyntheticPair
from ufer.adaptation.summary import LearntWord, Summary
from ufer.models import training
from ufer.models.engine import Engine
from ufer.models.translator import Translator
from ufer.report import adaptation_report
from ufer.runtime.run_directory import check_run_directory, open_run, read_json
from ufer.text.marking import parse_marked_word
from ufer.wsd.sense_dictionary import SenseDictionary

LINES = [
    "The dog sees the bank. The bank finds the cat.",
    "",
    *(f"The {noun} {verb} the bank." for noun in ("cat", "tree", "house") for verb in tiny.VERBS),
    *(
        english
        for english, _ in tiny.build_toy_pairs()
        if not {"bank", "[MARK]", "X1"} & set(english[:-1].split())
    ),
]
RESULTS = ("baseline.txt", "synthetic.tsv", "translation.txt", "report.html")


@pytest.fixture(scope="module")
def toy_job(parts, reverse, tmp_path_factory):
    """An engine whose lexicon knows only the sense that the model lacks, and a job for it."""
    directory = tmp_path_factory.mktemp("job")
    for name, content in (("text", "\n".join(LINES)), ("words", "bank"), ("lexicon", "bank\tUfer")):
        (directory / name).write_text(content)
    job = {
        "text": directory / "text",
        "method": "cmbt+",
        "reverse_model": reverse,
        "words": directory / "words",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            finetuning, "_LEARNING_RATE", 3e-2
        )  # the toy model is a thousandth of a real one
        yield Ufer(**parts | {"lexicons": [directory / "lexicon"]}), job


@pytest.fixture(scope="module")
def finished_run(toy_job, tmp_path_factory):
    engine, job = toy_job
    run = tmp_path_factory.mktemp("run")
    return run, engine.adapt(run=run, **job)


def test_the_model_learns_the_word_and_keeps_the_rest(finished_run):
    run, summary = finished_run
    before, after = (
        (run / n).read_text().splitlines() for n in ("baseline.txt", "translation.txt")
    )
    assert before[0] == "Der Hund sieht die Bank. Die Bank findet die Katze."
    assert len(after) == len(LINES)
    assert after[1] == ""
    assert sum("Ufer" in line for line in after[2:11]) >= 5
    assert sum(a != b for a, b in zip(after[11:], before[11:], strict=True)) <= 3
    assert {word.target for word in summary.words} == {"Ufer"}
    assert "bank → Ufer" in (run / "report.html").read_text()
    assert all(
        "bank" in row.split("\t")[0] for row in (run / "synthetic.tsv").read_text().splitlines()
    )


def test_the_model_loads_in_plain_transformers(finished_run):
    tokenizer = AutoTokenizer.from_pretrained(finished_run[0] / "model")
    model = AutoModelForSeq2SeqLM.from_pretrained(finished_run[0] / "model")
    output = model.generate(**tokenizer(LINES[2], return_tensors="pt"), max_new_tokens=20)
    assert "Ufer" in tokenizer.decode(output[0])


@pytest.mark.parametrize(
    ("owner", "step", "call_limit"),
    [
        (BackTranslator, "translate", 0),
        (training.Trainer, "update_weights", 12),
        (training.Trainer, "export_model", 1),
        (pipeline, "find_learnt_words", 0),
    ],
)
def test_a_killed_run_resumes_to_the_same_result(
    toy_job, finished_run, tmp_path, monkeypatch, owner, step, call_limit
):
    engine, job = toy_job
    original, calls = getattr(owner, step), []

    def interrupt(*arguments, **options):
        calls.append(step)
        if len(calls) > call_limit:
            raise KeyboardInterrupt
        return original(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, step, interrupt)
        engine.adapt(run=tmp_path, **job)
    monkeypatch.setattr(mining_methods, "mine_sentences", None)  # what is done is not done again
    assert engine.adapt(run=tmp_path, **job) == finished_run[1]
    assert all(
        (tmp_path / name).read_bytes() == (finished_run[0] / name).read_bytes() for name in RESULTS
    )
    assert not (tmp_path / "work").exists()


def test_changed_settings_are_named(toy_job, finished_run, write):
    engine, job = toy_job
    with pytest.raises(
        RunError, match=r"method was cmbt\+, is now steer; words was .*, is now not given"
    ):
        engine.adapt(run=finished_run[0], **job | {"method": "steer", "words": None})
    with pytest.raises(RunError, match="text was"):
        engine.adapt(run=finished_run[0], **job | {"text": write("other", "The dog.")})
    moved = shutil.copy(job["text"], write("moved", ""))
    assert engine.adapt(run=finished_run[0], **job | {"text": moved}) == finished_run[1]


def test_a_busy_or_foreign_folder_is_refused(toy_job, finished_run, write):
    engine, job = toy_job
    with FileLock(finished_run[0] / ".lock"), pytest.raises(RunError, match="another ufer"):
        engine.adapt(run=finished_run[0], **job)
    with pytest.raises(RunError, match="holds other files"):
        engine.adapt(run=write("mine", "keep").parent, **job)


def test_bad_parallel_text_is_refused_before_the_run_starts(parts, toy_job, write, tmp_path):
    with pytest.raises(InputError, match="pairs, line 2"):
        Ufer(**parts, parallel=write("pairs", "a\tb\nc")).adapt(run=tmp_path / "run", **toy_job[1])
    assert not (tmp_path / "run").exists()


def test_a_model_that_forgets_is_not_kept(parts, toy_job, write, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(finetuning, "_LEARNING_RATE", 10.0)
    monkeypatch.setattr(finetuning, "MAX_EPOCH_COUNT", 1)
    gold = write(
        "gold",
        "\n".join("\t".join(pair) for pair in tiny.build_toy_pairs() if "bank" not in pair[0]),
    )
    summary = Ufer(**parts, parallel=gold).adapt(run=tmp_path / "run", **toy_job[1])
    assert (summary.training["ordinary_measure"], summary.training["blend"]) == ("chrF", 0)
    assert summary.changed_lines == 0
    assert "worse on ordinary text" in caplog.text


def test_gold_trains_on_its_pairs_and_accounts_for_each(parts, toy_job, write, tmp_path):
    pairs = [
        *tiny.build_toy_pairs()[:40],
        ("The dog sees the cat. " * 30, "Der Hund sieht die Katze."),
    ]
    engine = Ufer(**parts, parallel=write("gold", "\n".join(map("\t".join, pairs))))
    summary = engine.adapt(toy_job[1]["text"], tmp_path / "run", method="gold")
    assert (summary.pairs, summary.dropped) == ({"gold": 32, "held out": 8}, {"unreadable": 1})
    assert summary.training["ordinary_sentences"] == 8
    assert all(epoch["held_back"] > 0 for epoch in summary.training["losses"])


def test_forgetting_is_checked_without_held_out_pairs(forward, tmp_path, monkeypatch):
    monkeypatch.setattr(finetuning, "_LEARNING_RATE", 10.0)
    monkeypatch.setattr(finetuning, "MAX_EPOCH_COUNT", 1)
    gold_set = training_set.build_gold_set([training.TrainingPair(*tiny.build_toy_pairs()[0])])
    with open_run(tmp_path / "run", {}) as run:
        record = finetuning.finetune_model(run, Translator(forward, EN, DE), gold_set)
    assert (record["training"]["ordinary_sentences"], record["training"]["blend"]) == (1, 0)


@pytest.mark.parametrize(
    ("mined", "output", "outcome"),
    [
        (
            "Er hat eine *Uhr* da.",
            "He has a [MARK] there.",
            BackTranslation("He has an hour there."),
        ),
        (
            "Er hat die *Uhren* da.",
            "He has the [MARK] there.",
            BackTranslation("He has the hours there."),
        ),
        ("*Uhren* sind teuer.", "[MARK] are dear.", BackTranslation("Hours are dear.")),
        (
            "Er hat eine *Uhr* da.",
            "He has a mark there.",
            BackTranslation(dropped="lost the marker"),
        ),
        ("Er hat eine *Uhr* da.", "Er hatte eine [MARK] dort.", BackTranslation(dropped="garbled")),
    ],
)
def test_the_restored_word_fits_its_sentence(engine, reverse, mined, output, outcome):
    back = BackTranslator(Translator(reverse, DE, EN))
    assert (
        back.restore_word(MinedSentence(parse_marked_word(mined), "hour", "Uhr"), output) == outcome
    )


def test_the_report_shows_markup_as_text(finished_run):
    word = parse_marked_word("<script>a</script> *bank*")
    learnt = LearntWord(1, word, "<b>", "<i>", "<img src=x>", "<svg>", [word])
    summary = Summary(**vars(finished_run[1]) | {"words": [learnt]})
    page = adaptation_report(summary, "<u>", [("", "", ""), ("<p x>", "<a x>", "<q x>")])
    assert not any(
        tag in page for tag in ("<script", "<img", "<svg", "<i>", "<u>", "<p x", "<a ", "<q")
    )
    assert "&lt;script&gt;" in page


def test_a_run_of_format_1_opens(write):
    check_run_directory(DATA / "run-1", read_json(DATA / "run-1/settings.json")["settings"])
    assert Summary.from_json(read_json(DATA / "run-1/summary.json")).words[0].examples[0].word
    with pytest.raises(RunError, match="needs a later ufer"):
        check_run_directory(write("settings.json", json.dumps({"ufer_run": 99})).parent)


@pytest.fixture
def contrastive_engine(parts, predict, monkeypatch):
    monkeypatch.setattr(finetuning, "_LEARNING_RATE", 3e-2)
    monkeypatch.setattr(training_set, "_MIN_ORDINARY_COUNT", 0)
    monkeypatch.setattr(contrastive, "_list_examples", lambda entry: [])  # no toy sentences
    monkeypatch.setattr(Translator, "align_words", Engine.align_words)  # toy attention is noise
    predict(bank="Ufer")
    return Ufer(model=parts["model"], encoder=parts["encoder"])


def read_synthetic_rows(run):
    return [line.split("\t") for line in (run / "synthetic.tsv").read_text().splitlines()]


def test_the_default_teaches_the_doubted_word_without_a_corpus(contrastive_engine, write, tmp_path):
    summary = contrastive_engine.adapt(write("text", "\n".join(LINES)), tmp_path / "run")
    rows = read_synthetic_rows(tmp_path / "run")
    assert [
        "The cat sees the bank.",
        "Die Katze sieht das Ufer.",
        "bank",
        "Ufer",
        "steered",
    ] in rows
    assert Counter(row[4] for row in rows).items() <= summary.pairs.items()
    assert {word.target for word in summary.words} == {"Ufer"}


def test_the_text_contributes_a_bounded_number_of_pairs(
    contrastive_engine, write, tmp_path, monkeypatch
):
    monkeypatch.setattr(contrastive, "_MAX_SENSE_SENTENCE_COUNT", 4)
    monkeypatch.setattr(finetuning, "MAX_EPOCH_COUNT", 1)
    summary = contrastive_engine.adapt(write("text", "\n".join(LINES[2:11])), tmp_path / "run")
    assert (summary.pairs["steered"], summary.dropped["surplus"]) == (4, 5)


def test_a_corpus_adds_only_pairs_whose_source_has_the_sense(parts, reverse, predict, tmp_path):
    engine = Ufer(**parts)
    context = AdaptationContext(engine.translator, engine.reviewer)
    pair = SyntheticPair(training.TrainingPair("", ""), "bank", "Ufer", "steered")
    back_translator = BackTranslator(Translator(reverse, DE, EN))
    results = {}
    for word in ("Ufer", "Bank"):
        predict(bank=word)
        with open_run(tmp_path / word, {}) as run:
            data = SyntheticData([pair])
            results[word] = add_corpus_pairs(run, context, data, engine.corpus, back_translator)
    assert [item.origin for item in results["Ufer"].pairs] == ["steered", "mined", "mined"]
    assert (results["Bank"].pairs, results["Bank"].dropped) == ([pair], {"another sense": 2})


@pytest.mark.parametrize(
    ("words", "method", "message"),
    [
        (None, "steer", "give a text to adapt to, or a list of words"),
        ("bank", "cmbt", "the method cmbt needs a text"),
        ("xyzzy", "steer", "has none of these words"),
    ],
)
def test_adapting_without_text_is_refused_with_its_cause(
    engine, write, tmp_path, words, method, message
):
    with pytest.raises(InputError, match=message):
        engine.adapt(None, tmp_path / "run", words=words and write("words", words), method=method)
    assert not (tmp_path / "run").exists()


@pytest.mark.models
def test_a_word_list_alone_teaches_every_sense(command, write, tmp_path, monkeypatch):
    monkeypatch.setattr(forgetting, "_MIN_AGREEMENT", 0)  # forgetting has its own tests
    monkeypatch.setattr(forgetting, "_TOLERANCE", 100)
    monkeypatch.setattr(training_set, "_MIN_ORDINARY_COUNT", 30)
    run = tmp_path / "run"
    status, output, errors = command(
        "adapt",
        "--words",
        write("words", "cranes\nxyzzy"),
        "-o",
        run,
        "--model",
        "google-t5/t5-small",
    )
    assert (status, "held-out examples" in output, "xyzzy" in errors) == (0, True, True)
    assert {row[3] for row in read_synthetic_rows(run)} >= {"Kran", "Kranich"}
    assert not (run / "translation.txt").exists()
    [accuracy] = read_json(run / "summary.json")["accuracy"]
    noun_count = sum(sense.pos == "n" for sense in SenseDictionary().get_entry("crane").senses)
    assert (accuracy["lemma"], accuracy["examples"]) == ("crane", noun_count)
    assert "<td>crane</td>" in (run / "report.html").read_text()
    bird, machine = Ufer(model=run / "model").translate_lines(
        ["A crane stood on one leg in the marsh.", "A crane lifted the container onto the ship."],
        plain=True,
    )
    assert ("Kranich" in bird.text, "Kran " in machine.text) == (True, True)
