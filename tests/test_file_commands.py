"""The commands on files: streams, summaries, refusals and signals."""

import io
import json
import signal
import sys

import pytest
from samples import PO

from ufer import Ufer
from ufer.pipeline.results import TranslationResult
from ufer.text.validation import ValidationWarning


@pytest.fixture
def translate(command, monkeypatch, forward):
    """Run `ufer translate` with a translator that writes capitals, and flags "odd"."""

    def translate_lines(_, lines, **options):
        for line in lines:
            text = getattr(line, "text", line)
            if text == "stop":
                signal.raise_signal(signal.SIGTERM)
            warnings = (ValidationWarning("length", "too short"),) * ("odd" in text)
            yield TranslationResult(text, text.upper(), text.upper(), warnings=warnings)

    monkeypatch.setattr(Ufer, "translate_lines", translate_lines)
    return lambda *arguments: command("translate", *arguments, "--model", forward)


def test_plain_text_keeps_its_byte_order_mark_and_line_ends(
    translate, write, tmp_path, monkeypatch
):
    text = "\ufeffone\r\n\r\ntwo\nthree\rfour"
    assert translate(write("a.txt", text), "-o", tmp_path / "b.txt") == (0, "", "")
    assert (tmp_path / "b.txt").read_bytes() == text.upper().encode()
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode())))
    )
    assert translate() == (0, text.upper(), "")


def test_the_summary_names_flagged_lines_and_backups(translate, write, tmp_path):
    source, output = write("a.txt", "fine\nodd\n"), write("b.txt", "my own work")
    status, _, errors = translate(source, "-o", output)
    assert (status, errors.replace(f"{tmp_path}/", "").splitlines()) == (
        0,
        [
            "ufer: a.txt:2: length: too short",
            "ufer: an output had other content, which is kept in b.txt.1.bak",
            "ufer: 2 translated, 1 flagged for review",
        ],
    )
    assert (tmp_path / "b.txt.1.bak").read_text() == "my own work"
    assert translate(source, "-o", output) == (0, "", "")
    for option in (["--retranslate"], ["--context", "a zoo"]):
        errors = translate(source, "-o", output, *option)[2]
        assert ("2 translated" in errors, ".bak" in errors) == (True, False)


def test_the_summary_names_stale_and_obsolete_translations(translate, write, tmp_path):
    output = write("de.json", '{"a": "Hund", "b": "Katze"}')
    translate(write("en.json", '{"a": "dog", "b": "cat"}'), "-o", output)
    errors = translate(write("en.json", '{"a": "wolf"}'), "-o", output)[2]
    assert errors.replace(f"{tmp_path}/", "").splitlines()[:2] == [
        'ufer: de.json: stale translation of a "dog": "Hund" is kept in .de.json.ufer',
        'ufer: de.json: obsolete translation of b "cat": "Katze" is kept in .de.json.ufer',
    ]


@pytest.mark.parametrize("name", ["a.rst", "a.docx", "a.sdlxliff", "a.cs"])
def test_an_unknown_format_is_refused_by_name(translate, write, name):
    file = write(name, "key: value\n")
    status, output, errors = translate(file)
    assert (status, output) == (2, "")
    assert f"does not read {file.suffix} files" in errors
    assert translate(file, "--format", "text")[:2] == (0, "KEY: VALUE\n")


@pytest.mark.parametrize("name", ["news.en", "README"])
def test_text_needs_no_suffix_of_its_own(translate, write, name):
    assert translate(write(name, "dog\n"))[:2] == (0, "DOG\n")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_unusable_outputs_are_refused(translate, write, tmp_path, name):
    source, loop = write(name, "dog"), tmp_path / "loop"
    loop.symlink_to(loop)
    for output, message in ((source, "is a source file"), (loop, "cannot be written")):
        status, _, errors = translate(source, "-o", output)
        assert (status, message in errors, source.read_text()) == (2, True, "dog")


def test_sigterm_leaves_no_partial_file(translate, write, tmp_path):
    status, _, _ = translate(write("a.txt", "go\nstop\n"), "-o", write("b.txt", "earlier"))
    assert status == 128 + signal.SIGTERM
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.txt", "b.txt"]
    assert (tmp_path / "b.txt").read_text() == "earlier"


def test_a_message_nested_too_deep_is_named_with_its_key(translate, write):
    message = "{n, select, other {" * 30 + "dog" + "}}" * 30
    status, _, errors = translate(write("a.json", json.dumps({"menu": {"deep": message}})))
    assert status == 2
    assert "a.json, line 1: key 'menu.deep':" in errors
    assert "20" in errors


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.pot": PO}, "it holds no translation"),
        (
            {"a.txt": "Der Hund schläft heute.", "b.txt": "The dog sleeps today."},
            "it is in English",
        ),
        (
            {"a.txt": "The dog sleeps today.", "b.txt": "Le chien dort dans la maison."},
            "it is in French",
        ),
    ],
)
def test_check_says_why_nothing_was_checked(command, options, write, files, cause):
    status, _, errors = command("check", *(write(*file) for file in files.items()), *options)
    assert status == 2
    assert "nothing was checked" in errors
    assert cause in errors


def test_senses_reads_a_catalog(command, write, monkeypatch):
    received = []
    monkeypatch.setattr(
        Ufer, "senses_of_lines", lambda _, lines, **__: received.extend(lines) or []
    )
    assert command("senses", write("a.pot", PO))[0] == 0
    assert received == ["dog", "one cat", "cats"]
