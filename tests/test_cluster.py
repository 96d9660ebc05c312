"""A local Ray cluster of two workers."""

import os
import signal

import pytest
import tiny
from conftest import DE

from ufer import InputError, Ufer
from ufer.corpus import Corpus
from ufer.runtime.cluster import map_chunks

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address():
    ray = pytest.importorskip("ray")

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        ray.init(
            "local",
            num_cpus=2,
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            log_to_driver=False,
        )
        yield "auto"
        ray.shutdown()


def test_results_survive_a_killed_worker(address, tmp_path):
    def work(marker_path, number):
        if number == 3 and not marker_path.exists():
            marker_path.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number * number

    assert list(map_chunks(work, tmp_path / "killed", range(8), address)) == [
        n * n for n in range(8)
    ]
    assert (tmp_path / "killed").exists()


def test_a_workers_error_is_raised_as_it_is(address):
    def work(*_):
        raise InputError("a fault")

    with pytest.raises(InputError, match=r"^a fault$"):
        list(map_chunks(work, None, [1], address))


def test_translation_equals_that_of_one_process(address, parts, engine, monkeypatch):
    monkeypatch.setattr("ufer.workflow.CHUNK_SIZE", 8)
    lines = [source for source, _ in tiny.build_toy_pairs()[:30]]
    results = [
        [line.text for line in e.translate_lines(lines)]
        for e in (engine, Ufer(**parts, ray=address))
    ]
    assert results[0] == results[1]


def test_index_and_pool_equal_those_of_one_process(address, parts, corpus, write):
    again = write("corpus", corpus.read_text() + "\n")  # another file, so that it is indexed anew
    assert Corpus(again, DE, address).list_frequent_lemmas(99) == Corpus(
        corpus, DE
    ).list_frequent_lemmas(99)
    spread_out, alone = (
        Ufer(**parts, ray=ray).word("The *dog*.", "cmbt") for ray in (address, None)
    )
    assert spread_out == alone


def test_adapt_mines_and_back_translates_as_one_process_does(
    address, parts, reverse, write, tmp_path
):
    text = write("text", "The dog sees the bank.\nThe cat sees the tree.\n")
    for name, ray in (("spread", address), ("alone", None)):
        options = {"method": "cmbt+", "reverse_model": reverse, "words": write("words", "bank")}
        Ufer(**parts, ray=ray).adapt(text, tmp_path / name, **options)
    pairs = [(tmp_path / name / "synthetic.tsv").read_text() for name in ("spread", "alone")]
    assert pairs[0] == pairs[1] != ""
