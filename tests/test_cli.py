import io
import json
import subprocess
import sys

import pytest
from conftest import DATA


def test_help_loads_no_model_library():
    code = "import sys, ufer.cli; print({'torch', 'ctranslate2', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_plain_translation_of_a_file(command, forward, write, tmp_path):
    path, output = write("text", "\ufeffThe dog sees the cat.\r\n\r\n"), tmp_path / "out"
    arguments = ("translate", path, "--plain", "--beam", 2, "--model", forward, "-o", output)
    assert command(*arguments) == (0, "", "")
    assert output.read_bytes().decode() == "\ufeffDer Hund sieht die Katze.\r\n\r\n"


def test_changes_as_json_from_standard_input(command, options, write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"The dog sees the bank.\n")))
    _, output, _ = command("translate", *options, "--glossary", write("g", "bank\tUfer"), "--json")
    line = json.loads(output)
    assert (line["draft"], line["translation"]) == (
        "Der Hund sieht die Bank.",
        "Der Hund sieht das Ufer.",
    )
    assert [(c["word"], c["before"], c["after"]) for c in line["changes"]] == [
        ("bank", "Bank", "Ufer")
    ]


def test_word(command, options, write):
    assert "Ufer" in command("word", "The dog sees the *bank*.", *options)[1]
    batch = write("batch", "The *dog* sees the cat.\nThe dog sees the *cat*.\n")
    lines = command("word", "--batch", batch, "--json", *options)[1].splitlines()
    best = [json.loads(line)["translations"][0] for line in lines]
    assert [translation["word"] for translation in best] == ["Hund", "Katze"]
    assert "Hund" in best[0]["examples"][0]


def test_index(command, corpus):
    assert json.loads(command("index", corpus, "--to", "de", "--json")[1]) == {"sentences": 126}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--lexicon", "missing.tab"], "missing.tab: no such file"),
        (["--to", "klingon"], "unknown or unsupported language 'klingon'"),
        (["--from", "fr"], "cannot translate French to German"),
        (["--corpus", __file__], "the corpus is not in German"),
        (["-o", DATA], "holds other files"),
        (["--method", "magic"], "unknown method 'magic'"),
    ],
)
def test_faults_are_one_line_before_any_work(command, options, write, tmp_path, extra, message):
    text = write("text", "The dog sees the cat.")
    status, output, errors = command("adapt", text, "-o", tmp_path / "run", *options, *extra)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert not (tmp_path / "run").exists()


def test_a_bad_batch_line_is_named(command, options, write):
    status, _, errors = command("word", "--batch", write("batch", "a *dog*\nno mark"), *options)
    assert status == 2
    assert "batch, line 2: mark exactly one word" in errors
