"""The real default encoder with t5-small, and a real server."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from conftest import DATA
from test_docs import EXAMPLES

import ufer
from ufer.models.openai_client import OpenAIClient

pytestmark = pytest.mark.models

SMALL = "google-t5/t5-small"


@pytest.fixture(scope="module")
def engine():
    return ufer.Ufer(model=SMALL)


def test_the_context_decides(engine):
    sentences = ["We sat on the *bank* of the river.", "The *bank* refused him a loan."]
    assert [choice.translations[0].word for choice in engine.words(sentences)] == ["Ufer", "Bank"]


def test_a_described_term_applies_only_in_its_sense(engine, write):
    glossary = write("terms", "bank\tGeldinstitut\ta business that keeps and lends money")
    assert "dem Geldinstitut" in engine.translate("I owe money to the bank.", glossary=glossary)
    assert "Geldinstitut" not in engine.translate(
        "We sat on the bank of the river.", glossary=glossary
    )


def test_what_t5_has_no_token_for_comes_through(engine):
    translation = engine.translate("Austria has sent {count} files to Dvořák.", plain=True)
    assert all(word in translation for word in ("Österreich", "{count}", "Dvořák"))


@pytest.mark.parametrize(("source", "target"), [("de", "en"), ("en", "es")])
def test_a_pair_that_t5_does_not_know_is_refused(source, target):
    with pytest.raises(ufer.ModelError, match="cannot translate"):
        ufer.Ufer(source, target, model=SMALL).translate("Hallo.", plain=True)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("A swallow has built its nest under our roof.")
    exec("\n".join(EXAMPLES), {})
    assert "Schwalbe" in capsys.readouterr().out
    assert "Schwalbe" in Path("run/translation.txt").read_text()


def test_senses_follow_the_context_and_function_words_get_none():
    labels = ufer.Ufer().senses(
        "She paid the cheque into the bank. We fished from the bank of the river."
    )
    assert [label.senses[0].key for label in labels if label.lemma == "bank"] == [
        "bank%1:14:00::",
        "bank%1:17:01::",
    ]
    assert {label.lemma: label.pos for label in labels} == {
        "pay": "v",
        "cheque": "n",
        "bank": "n",
        "fish": "v",
        "river": "n",
    }


def test_check_finds_and_fixes_a_wrong_sense(engine):
    source = "We sat on the bank of the river."
    (finding,) = engine.check(source, "Wir saßen an der Bank des Flusses.", fix=True)
    assert finding.fixed == "Wir saßen am Ufer des Flusses."
    assert engine.check(source, "Wir saßen am Ufer des Flusses.") == []


def test_labels_are_worded_as_german_programs_word_them(engine, write, tmp_path):
    engine.translate_file(
        write("en.json", '["Delete segment", "_Background Color:"]'), tmp_path / "de.json"
    )
    assert (tmp_path / "de.json").read_text() == '["Segment löschen", "Hintergrundfar_be:"]'


def test_a_real_server_answers():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    name, url = "HuggingFaceTB/SmolLM2-135M-Instruct", f"http://127.0.0.1:{port}"
    program = [Path(sys.executable).with_name("transformers"), "serve", name, "--dtype", "float32"]
    with subprocess.Popen([*program, "--host", "127.0.0.1", "--port", str(port)]) as server:
        try:
            while server.poll() is None and not is_healthy(url):
                time.sleep(0.5)
            assert (
                "Paris"
                in OpenAIClient(url, name).chat(
                    [("Answer briefly.", "What is the capital of France?")], 16, False
                )[0]
            )
            engine = ufer.Ufer(lexicons=DATA / "ding.txt", lm=name, lm_url=url)
            choice = engine.word("We sat on the *bank* of the river.", "cwlt")
            assert {"Bank", "Ufer"} <= {translation.word for translation in choice.translations}
        finally:
            server.terminate()


def is_healthy(url):
    try:
        return httpx.get(f"{url}/health").is_success
    except httpx.TransportError:
        return False
