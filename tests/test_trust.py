"""Kills, full disks, damaged and shared caches, code in files, limits, and stored formats."""

import bz2
import errno
import gzip
import json
import multiprocessing
import os
import random
import re
import resource
import shutil
import time
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
import tiny
import torch
from conftest import DATA, DE, EN
from safetensors.torch import load_file

import ufer
from ufer.checking import review
from ufer.corpus import Corpus
from ufer.documents import open_document, state
from ufer.documents.batch import read_batch
from ufer.documents.document import MAX_DEPTH
from ufer.documents.tbx import Tbx
from ufer.evaluation.wsd import WsdDataset
from ufer.experiments import runner
from ufer.experiments.config import read_config
from ufer.experiments.tables import write_tables
from ufer.lexicon.lmf import read_lmf
from ufer.models.checkpoint import Checkpoint
from ufer.models.hardware import retry_on_oom
from ufer.runtime import files
from ufer.runtime import run_directory as run
from ufer.runtime.cache import KeyValueCache, get_cache_directory
from ufer.runtime.files import read_bytes, read_lines, write_lines
from ufer.text import icu
from ufer.text.words import find_occurrences

MANUAL = (Path(__file__).parent.parent / "docs/inputs.md").read_text("utf-8")
KILLS = int(os.environ.get("KILLS", 4))
FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload(
    [
        "ufer.api",
        "ufer.adaptation.pipeline",
        "ufer.experiments.runner",
        "ufer.models.scheduled_training",
        "transformers.models.marian.modeling_marian",
        "transformers.models.auto.tokenization_auto",
        "ctranslate2",
    ]
)


def index(folder, _):
    return Corpus(folder.parent / "corpus.txt", DE).list_frequent_lemmas(99)


def adapt(folder, parts):
    options = {
        "method": "cmbt+",
        "reverse_model": parts.pop("reverse"),
        "words": folder.parent / "words",
    }
    ufer.Ufer(**parts).adapt(folder.parent / "text", folder, **options)
    return [
        (folder / name).read_bytes()
        for name in ("translation.txt", "summary.json", "model/model.safetensors")
    ]


def experiment(folder, _):
    systems = ufer.run_experiment(folder.parent / "a.toml", folder)["splits"]["sample-10"][
        "systems"
    ]
    return [
        (name, (folder / system["model"] / "model.safetensors").exists())
        for name, system in systems.items()
    ], systems["gold"]


def child(job, folder, parts, answers=None):
    os.environ["UFER_CACHE"] = f"{folder}-cache"
    result = job(folder, dict(parts))
    if answers:
        answers.put(result)


def finish(job, folder, parts):
    answers = FORKING.Queue()
    process = FORKING.Process(target=child, args=(job, folder, parts, answers))
    process.start()
    return process, answers


@pytest.fixture
def inputs(parts, reverse, corpus, encoder, write, tmp_path, lrec):
    write(
        "corpus.txt",
        "\n".join(f"{line} {n}" for n in range(600) for line in tiny.build_toy_corpus()),
    )
    write("text", "The dog sees the bank.\nThe cat finds the bank.\nThe cat sees the tree.\n")
    write("words", "bank")
    write(
        "pairs.tsv",
        "\n".join(map("\t".join, tiny.build_toy_pairs(tiny.NOUNS | {"shore": ("Ufer", "n")}))),
    )
    shutil.copy(corpus, tmp_path / "mono.txt")
    shutil.copy(DATA / "ding.txt", tmp_path)
    config = (DATA / "experiment-1.toml").read_text().replace("ENCODER", str(encoder))
    write("a.toml", config.replace('"bwe", "cmbt+", "steer"', '"all+"'))
    return parts | {"reverse": reverse}


@pytest.mark.slow
@pytest.mark.parametrize("job", [index, adapt, experiment])
def test_a_job_that_is_killed_at_random_moments_resumes_to_the_whole_result(job, inputs, tmp_path):
    finish(index, tmp_path / "warm-up", inputs)[1].get(timeout=300)
    start = time.monotonic()
    whole = finish(job, tmp_path / "whole", inputs)[1].get(timeout=300)
    length, rng, killed, trial = time.monotonic() - start, random.Random(0), 0, 0
    while killed < KILLS:
        folder, trial = tmp_path / f"killed-{trial}", trial + 1
        for _ in range(4):
            process = FORKING.Process(target=child, args=(job, folder, inputs))
            process.start()
            process.join(rng.uniform(0.1, 0.7) * length)
            killed += process.is_alive()
            process.kill()
            process.join()
            assert process.exitcode in (0, -9)
        assert finish(job, folder, inputs)[1].get(timeout=300) == whole


def words(_, parts):
    del parts["reverse"]
    return [t.word for t in ufer.Ufer(**parts).word("The dog sees the *bank*.").translations]


@pytest.mark.slow
def test_two_runs_share_one_empty_cache(inputs, tmp_path, engine):
    runs = [finish(words, tmp_path / "run", inputs)[1] for _ in range(2)]
    expected = [t.word for t in engine.word("The dog sees the *bank*.").translations]
    assert [answers.get(timeout=300) for answers in runs] == [expected] * 2


@pytest.mark.parametrize("damage", ["cut", "overwritten"])
def test_a_damaged_cache_gives_no_wrong_answer(parts, tmp_path, monkeypatch, damage):
    def answer():
        return ufer.Ufer(**parts).word("The dog sees the *bank*.")

    answer()  # opens the word tables that later tests share, outside the cache that is damaged
    monkeypatch.setenv("UFER_CACHE", str(tmp_path))
    whole = answer()
    for file in (file for file in tmp_path.rglob("*") if file.suffix in (".sqlite", ".bin")):
        data = file.read_bytes()
        middle = len(data) // 2
        file.write_bytes(
            data[:middle] + (b"" if damage == "cut" else b"\x55" * 900 + data[middle + 900 :])
        )
    assert answer() == whole


def test_a_changed_value_counts_as_missing():
    store = KeyValueCache("test")
    store.put([("key", b"a value of some length")])
    path = get_cache_directory() / "test.sqlite"
    path.write_bytes(path.read_bytes().replace(b"some length", b"same length"))
    assert KeyValueCache("test").get("key") is None


@pytest.fixture
def full_disk():
    """Let no file grow past a few kilobytes, which fails writes as a full disk does."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    class Full:
        def __enter__(self):
            resource.setrlimit(resource.RLIMIT_FSIZE, (8192, limits[1]))

        def __exit__(self, *_):
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return Full()


def test_a_full_disk_loses_nothing(full_disk, write, tmp_path, corpus, monkeypatch):
    monkeypatch.setenv("UFER_CACHE", str(tmp_path / "cache"))
    output = write("out", "earlier")
    with pytest.raises(OSError, match=str(errno.EFBIG)), full_disk:
        write_lines(output, ["a line"] * 10_000)
    with pytest.raises(Exception, match="disk"), full_disk:
        Corpus(corpus, DE)
    assert output.read_text() == "earlier"
    assert not list(tmp_path.rglob("*.partial"))
    assert Corpus(corpus, DE).size == len(tiny.build_toy_corpus())


def test_batches_shrink_until_they_fit_the_device():
    def compute(batch):
        if len(batch) > 2:
            raise RuntimeError("CUDA failed with error out of memory")
        return [-number for number in batch]

    assert retry_on_oom(compute, list(range(7))) == [0, -1, -2, -3, -4, -5, -6]


def test_nothing_in_the_package_reads_pickles_from_files():
    sources = {file: file.read_text() for file in Path(ufer.__file__).parent.rglob("*.py")}
    risky = ("import pickle", "allow_pickle", "torch.load", "torch.save", "trust_remote_code=True")
    risky += ("from pickle", "weights_only=False")
    assert [name for name, text in sources.items() if any(word in text for word in risky)] == []


LOADERS = {
    "conversion": lambda model: Checkpoint(model).convert_cached(),
    "pytorch": lambda model: Checkpoint(model).load_pytorch_model("AutoModelForSeq2SeqLM"),
}


@pytest.fixture
def model(forward, tmp_path):
    return shutil.copytree(forward, tmp_path / "model")


def pickle_weights(model, **more):
    torch.save(load_file(model / "model.safetensors") | more, model / "pytorch_model.bin")
    (model / "model.safetensors").unlink()


def add_to(file, **entries):
    file.write_text(json.dumps(json.loads(file.read_text()) | entries))


def test_a_model_with_only_pickled_weights_translates(model):
    pickle_weights(model)
    translation = ufer.Ufer(model=model).translate("The dog sees the cat.", plain=True)
    assert translation == "Der Hund sieht die Katze."


@pytest.mark.parametrize("loader", LOADERS)
def test_pickled_weights_that_call_a_function_are_refused(model, tmp_path, loader):
    class Call:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    pickle_weights(model, call=Call())
    with pytest.raises(ufer.ModelError, match="Weights only load failed"):
        LOADERS[loader](model)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["marian", "its-own"])
@pytest.mark.parametrize("loader", LOADERS)
def test_code_that_comes_with_a_model_is_never_run(model, tmp_path, monkeypatch, loader, kind):
    monkeypatch.setattr("builtins.input", lambda *_: "y")  # should transformers ask
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path))
    (model / "custom_generate").mkdir()
    for name in ("own.py", "custom_generate/generate.py"):
        (model / name).write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    add_to(model / "config.json", model_type=kind, auto_map=classes)
    add_to(model / "tokenizer_config.json", auto_map={"AutoTokenizer": ["own.Tokenizer", None]})
    with nullcontext() if kind == "marian" else pytest.raises(ufer.ModelError):
        LOADERS[loader](model)
    assert not (tmp_path / "ran").exists()


def passages(path):
    return [unit.segment.text for unit in open_document(path, EN, DE).units]


def terms(path):
    return [*Tbx(path, read_bytes(path), EN, DE).rows()]


XML_FILES = {
    "a.xml": (passages, "<resources><string name='a'>dog &e;</string></resources>"),
    "a.xlf": (
        passages,
        "<xliff version='1.2'><file source-language='en'><body><trans-unit id='a'><source>dog &e;</source></trans-unit></body></file></xliff>",
    ),
    "a.tmx": (
        passages,
        "<tmx><body><tu><tuv xml:lang='en'><seg>dog &e;</seg></tuv></tu></body></tmx>",
    ),
    "a.tbx": (
        terms,
        "<martif><termEntry><langSet xml:lang='en'><tig><term>dog &e;</term></tig></langSet><langSet xml:lang='de'><tig><term>Hund</term></tig></langSet></termEntry></martif>",
    ),
    "wsd.xml": (
        lambda path: WsdDataset(path).tokens,
        "<corpus><sentence><instance id='1' lemma='dog' pos='NOUN'>dog &e;</instance></sentence></corpus>",
    ),
}


@pytest.mark.parametrize("way", ["entity", "dtd"])
@pytest.mark.parametrize("name", XML_FILES)
def test_xml_loads_nothing_from_outside(write, name, way):
    outside = {"entity": "hidden", "dtd": '<!ENTITY e "hidden">'}[way]
    address = f'SYSTEM "{write("outside", outside).as_uri()}"'
    declaration = {"entity": f"[<!ENTITY e {address}>]", "dtd": address}[way]
    read, body = XML_FILES[name]
    content = str(read(write(name, f"<!DOCTYPE a {declaration}>{body}")))
    assert ("dog" in content, "hidden" in content) == (True, False)


def test_entities_that_multiply_are_refused(write):
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    head = f'<!DOCTYPE a [<!ENTITY e0 "dog">{chain}<!ENTITY e "&e9;">]>'
    with pytest.raises(ufer.InputError, match="not well-formed XML"):
        passages(write("a.xml", head + XML_FILES["a.xml"][1]))


@pytest.mark.parametrize(
    ("name", "limit", "nested"),
    [
        ("a.json", MAX_DEPTH, lambda n: "[" * n + '"dog"' + "]" * n),
        ("a.md", MAX_DEPTH, lambda n: ">" * (n - 1) + " dog"),
        (
            "a.xml",
            256,
            lambda n: (
                f"<resources><string name='a'>dog</string>{'<a>' * (n - 1)}{'</a>' * (n - 1)}</resources>"
            ),
        ),
    ],
)
def test_a_document_may_be_nested_up_to_its_limit(write, name, limit, nested):
    assert passages(write(name, nested(limit))) == ["dog"]
    with pytest.raises(ufer.InputError, match=f"{name}, line 1: .*{limit}"):
        passages(write(name, nested(limit + 1)))


def test_html_may_be_nested_to_any_depth(write):
    assert passages(write("a.html", "<div>" * 5000 + "dog")) == ["dog"]


@pytest.mark.parametrize("content", ["[" * 50_000, '{"ufer_run": 1}'], ids=["deep", "partial"])
def test_a_run_with_damaged_settings_is_refused(write, content):
    with pytest.raises(ufer.RunError, match=r"settings\.json"):
        run.check_run_directory(write("settings.json", content).parent, {"to": {"value": "de"}})


@pytest.mark.parametrize("ending", ["", *files.COMPRESSED])
def test_limits_count_what_a_file_decompresses_to(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(files, "MAX_LINE", 999)
    monkeypatch.setattr(files, "MAX_DOCUMENT", 1000)
    path = tmp_path / f"a.md{ending}"
    write_lines(path, ["a" * 999])
    assert [*read_lines(path)] == passages(path) == ["a" * 999]
    write_lines(path, ["a" * 1000])
    with pytest.raises(ufer.InputError, match="line 1: longer than 999"):
        next(read_lines(path))
    with pytest.raises(ufer.InputError, match="larger than"):
        passages(path)


@pytest.mark.parametrize("read", [read_bytes, read_lines])
@pytest.mark.parametrize("ending", files.COMPRESSED)
def test_a_damaged_compressed_file_is_named(tmp_path, ending, read):
    path = tmp_path / f"a{ending}"
    write_lines(path, (f"line {n}" for n in range(9000)))
    data = path.read_bytes()
    for damaged in (data[:-30], data[:12] + b"\x55" * 90 + data[102:]):
        path.write_bytes(damaged)
        with pytest.raises(ufer.InputError, match=f"a{ending}.*cannot be read"):
            list(read(path))


@pytest.mark.parametrize(
    "limit",
    [
        f"{files.MAX_LINE:,} characters",
        f"{files.MAX_DOCUMENT // 10**6} MB",
        f"{MAX_DEPTH} levels",
        f"{icu.MAX_DEPTH} levels",
    ],
)
def test_the_manual_states_the_limit(limit):
    assert f"| {limit} |" in MANUAL


def test_each_stated_version_is_the_one_written_and_has_a_fixture():
    stated = {name: int(n) for name, n in re.findall(r"\| `(ufer_\w+)`.*\| (\d+) \|", MANUAL)}
    assert stated == {
        "ufer_run": run.FORMAT,
        "ufer_experiment": runner.FORMAT,
        "ufer_review": review.FORMAT,
        "ufer_state": state.FORMAT,
    }
    fixtures = [
        ("ufer_run", "run-{}/settings.json", json),
        ("ufer_experiment", "experiment-{}.toml", tomllib),
        ("ufer_experiment", "results-{}.json", json),
        ("ufer_review", "review-{}.json", json),
        ("ufer_state", "state-{}.json", json),
    ]
    for field, name, library in fixtures:
        for version in range(1, stated[field] + 1):
            assert library.loads((DATA / name.format(version)).read_text("utf-8"))[field] == version


def test_an_experiment_of_format_1_opens(tmp_path):
    assert read_config(DATA / "experiment-1.toml").methods == ["gold", "bwe", "cmbt+", "steer"]
    write_tables(tmp_path / "tables.md", run.read_json(DATA / "results-1.json"))
    assert "| gold |" in (tmp_path / "tables.md").read_text("utf-8")


def read_review(path):
    return review.Review(path, DE)


@pytest.mark.parametrize(("version", "status"), [(1, "rejected"), (2, "baseline")])
def test_a_review_of_each_format_keeps_its_verdict(tmp_path, version, status):
    stored = read_review(shutil.copy(DATA / f"review-{version}.json", tmp_path))
    [word] = find_occurrences("bank", "The dog sees the bank.")
    [found] = find_occurrences("Bank", "Der Hund sieht die Bank.")
    assert stored.get_verdict(word, found) == (status, "Ufer")


def test_a_review_of_a_later_format_is_refused(write):
    with pytest.raises(ufer.InputError, match="needs a later ufer"):
        read_review(write("review.json", '{"ufer_review": 99, "findings": []}'))


@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
@pytest.mark.parametrize("loader", LOADERS)
def test_a_configuration_cannot_ask_for_a_kernel_from_the_hub(model, monkeypatch, loader, key):
    fetched = []
    monkeypatch.setattr(
        "transformers.integrations.hub_kernels.get_kernel", lambda name, **_: fetched.append(name)
    )
    add_to(model / "config.json", **{key: "kernels-community/example"})
    with nullcontext() if key.startswith("_") else pytest.raises(ufer.ModelError):  # "_": ignored
        LOADERS[loader](model)
    assert fetched == []


@pytest.mark.parametrize("value", ["[" * 50_000, "1" * 5000], ids=["deep", "long"])
@pytest.mark.parametrize(
    ("name", "lead", "read"),
    [
        ("review.json", "", read_review),
        ("a.toml", "a = ", read_config),
        ("config.json", "", lambda path: Checkpoint(path.parent)),
    ],
)
def test_what_a_parser_cannot_hold_is_refused(write, name, lead, read, value):
    with pytest.raises(ufer.UferError, match=name):
        read(write(name, lead + value))


@pytest.mark.parametrize("read", [read_review, read_config])
def test_reviews_and_configurations_have_the_size_limit(write, monkeypatch, read):
    monkeypatch.setattr(files, "MAX_DOCUMENT", 10)
    with pytest.raises(ufer.InputError, match="larger than"):
        read(write("a", "\n" * 11))


def test_a_catalogue_may_hold_a_number_of_any_length(write):
    assert passages(write("a.json", f'[{"1" * 5000}, "dog"]')) == ["dog"]


def test_a_cut_compressed_wordnet_is_named(write):
    cut = write("a.xml.gz", gzip.compress((DATA / "lmf.xml").read_bytes())[:-30])
    with pytest.raises(ufer.InputError, match="cannot be read"):
        list(read_lmf(cut))


def test_a_dump_with_entities_is_refused(serve_http, tmp_path, monkeypatch):
    monkeypatch.setenv("UFER_CACHE", str(tmp_path))
    dump = bz2.compress(b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
    with pytest.raises(ufer.UferError, match="cannot be downloaded"):
        ufer.get_corpus("de", mirror=serve_http(lambda *_: (200, dump)))


def test_an_archive_in_a_folder_is_copied_as_it_is(write, tmp_path):
    write("a.md", "dog")
    archive = write("b.tar.gz", gzip.compress(b"content"))
    read_batch(tmp_path, tmp_path / "out", None, EN, DE).write()
    assert (tmp_path / "out/b.tar.gz").read_bytes() == archive.read_bytes()
