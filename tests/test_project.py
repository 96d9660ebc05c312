"""`ufer init`, `ufer sync` and `ufer check` on a project."""

import json
import re
import tomllib
from pathlib import Path

import pytest

import ufer

ANDROID = '<resources><string name="a">Open</string></resources>'
PO = 'msgid "Open"\nmsgstr ""\n'
QT = "<TS><context><message><source>Open</source></message></context></TS>"
RESX = '<root><data name="a"><value>Open</value></data></root>'
JSON = '{"a": "Open"}'
ANSWERS = {
    "The dog sleeps.": ("Der Hund schläft.", "Le chien dort."),
    "The cat sleeps.": ("Die Katze schläft.", "Le chat dort."),
    "The cat eats.": ("Die Katze frisst.", "Le chat mange."),
    "The bird sings.": ("Der Vogel singt.", "L'oiseau chante."),
    "We have 3 trees.": ("Wir haben 3 Bäume.", "Nous avons 3 arbres."),
    "Open": ("Öffnen", "Ouvrir"),
}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch, encoder, predict):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UFER_ENCODER", str(encoder))
    predict()


@pytest.fixture
def server(serve_http):
    """Return a mock chat server's URL, and the list of the requests that it receives."""
    requests = []

    def answer(path, headers, body):
        requests.append(body)
        if not body:
            return 200, {"data": [{"id": "mock"}]}
        task, text = (message["content"] for message in body["messages"])
        content = ANSWERS[text]["into French" in task]
        return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}

    return serve_http(answer), requests


def write_files(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def read_files():
    return {str(p): p.read_text("utf-8") for p in Path().rglob("*") if p.is_file()}


def edit_file(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")


def test_the_second_week_of_a_project(command, server, monkeypatch, tmp_path_factory):
    url, requests = server

    def sync():
        """Return the texts that reach the engine, which no cache may hide, and the summary."""
        monkeypatch.setenv("UFER_CACHE", str(tmp_path_factory.mktemp("cache")))
        requests.clear()
        status, _, errors = command("sync")
        assert status == 0, errors
        return sorted(body["messages"][1]["content"] for body in requests if body), errors

    strings = {"dog": "The dog sleeps.", "cat": "The cat sleeps.", "bird": "The bird sings."}
    write_files(
        {
            "web/locales/en.json": json.dumps(strings),
            "web/locales/de.json": '{"bird": "Der Vogel zwitschert."}',
            "po/app.pot": 'msgid "The dog sleeps."\nmsgstr ""\n',
        }
    )
    assert command("init", "--to", "de,fr", "--model", url, "--context", "a zoo")[0] == 0
    assert "The cat sleeps." in sync()[0]
    assert all("a zoo" in body["messages"][0]["content"] for body in requests if body)

    edit_file("web/locales/de.json", "Die Katze schläft.", "Die Katze ruht.")
    edit_file("web/locales/fr.json", "Le chien dort.", "Le chien sommeille.")
    edit_file("po/fr.po", "#, fuzzy\n", "# Checked\n")
    del strings["bird"]
    strings |= {"cat": "The cat eats.", "trees": "We have 3 trees."}
    write_files({"web/locales/en.json": json.dumps(strings)})
    texts, summary = sync()
    assert texts == ["The cat eats."] * 2 + ["We have 3 trees."] * 2
    assert re.search(r'de: .* stale .*"Die Katze ruht."', summary)
    assert re.search(r'de: .* obsolete .*"Der Vogel zwitschert."', summary)
    files = read_files()
    assert [[*json.loads(files[f"web/locales/{tag}.json"]).values()] for tag in ("de", "fr")] == [
        ["Der Hund schläft.", "Die Katze frisst.", "Wir haben 3 Bäume."],
        ["Le chien sommeille.", "Le chat mange.", "Nous avons 3 arbres."],
    ]
    assert '# Checked\nmsgid "The dog sleeps."\nmsgstr "Le chien dort."' in files["po/fr.po"]
    assert "Die Katze ruht." in files["web/locales/.de.json.ufer"]

    assert (sync(), requests, read_files()) == (([], ""), [], files)
    assert command("check")[:2] == (0, "0 findings\n")

    edit_file("web/locales/fr.json", "3 arbres", "8 arbres")
    monkeypatch.chdir("web")
    status, output, _ = command("check", "--json")
    (finding,) = map(json.loads, output.splitlines())
    assert (status, finding["kind"], finding["file"]) == (1, "number", "../web/locales/fr.json")
    assert command("check", "--to", "de")[0] == command("check", "--ignore", "number")[0] == 0

    write_files({"locales/en.json": json.dumps(strings | {"bird": "The bird sings."})})
    assert sync()[0] == ["The bird sings."]  # French; the German one returns from the state file
    assert "Der Vogel zwitschert." in Path("locales/de.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "source", "target", "languages"),
    [
        ({"l/en/a.json": JSON, "l/pt-BR/a.json": JSON}, "l/en/*.json", "l/{lang}/*.json", "pt-BR"),
        ({"app_en.arb": JSON, "app_pt_BR.arb": JSON}, "app_en.arb", "app_{locale}.arb", "pt-BR"),
        ({"a.en.yml": "en: {a: b}", "a.fr.yml": ""}, "a.en.yml", "a.{lang}.yml", "fr"),
        (
            {"values/s.xml": ANDROID, "values/c.xml": "<resources/>", "values-de-rAT/s.xml": ""},
            "values/s.xml",
            "values-{android}/s.xml",
            "de-AT",
        ),
        (
            {"l/a.pot": PO, "l/de/LC_MESSAGES/a.po": PO},
            "l/a.pot",
            "l/{locale}/LC_MESSAGES/a.po",
            "de",
        ),
        ({"l/de/a.po": PO, "l/fr/a.po": PO}, "l/{locale}/a.po", None, "de fr"),
        ({"a_de.ts": QT, "src/en.ts": "let a;"}, "a_{locale}.ts", None, "de"),
        ({"A.resx": RESX, "A.de.resx": RESX}, "A.resx", "A.{lang}.resx", "de"),
        (
            {"ui.properties": "a=b", "ui_de.properties": "", "gradle.properties": "a=b"},
            "ui.properties",
            "ui_{locale}.properties",
            "de",
        ),
        (
            {"en.lproj/A.strings": "", "zh-Hans.lproj/A.strings": ""},
            "en.lproj/*.strings",
            "{lang}.lproj/*.strings",
            "zh-Hans",
        ),
        (
            {"A.xcstrings": '{"strings": {"a": {"localizations": {"de": {}, "fr": {}}}}}'},
            "A.xcstrings",
            None,
            "de fr",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_init_finds_each_layout(files, source, target, languages):
    write_files(files | {"package.json": JSON, "node_modules/a/en.json": JSON, "ci.yml": "a: b"})
    assert ufer.init_project().languages == languages.split()
    expected = {"source": source} | ({"target": target} if target else {})
    assert tomllib.loads(Path("ufer.toml").read_text())["files"] == [expected]


def test_init_overwrites_nothing_and_says_what_it_lacks(command):
    assert "found no catalog" in command("init")[2]
    write_files({"en.json": JSON})
    assert "--to" in command("init")[2]
    assert "a.tsv: no such file" in command("init", "--to", "de", "--glossary", "a.tsv")[2]
    assert "run: ufer init" in command("sync")[2]
    write_files({"ufer.toml": "# mine"})
    assert "exists already" in command("init", "--to", "de")[2]
    assert read_files() == {"en.json": JSON, "ufer.toml": "# mine"}


CONFIG = """ufer_project = 1
to = [
  "de",
  "fr",
]
context = "a zoo"

[[files]]
source = "en/*.json"
target = "{lang}/*.json"

[languages.fr]
glossary = "terms.tsv"
memory = "memory.po"
"""
PROJECT = {
    "en/a.json": JSON,
    "terms.tsv": "dog\tchien\n",
    "memory.po": PO.replace('""', '"Entrer"'),
}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("ufer.toml", "= 1", "= 2", "line 1: ufer_project: format 2 needs a later ufer"),
        ("ufer.toml", '"fr"', '"xx"', "line 2: to: unknown or unsupported language 'xx'"),
        ("ufer.toml", '"de"', '"en"', "line 2: to: en is the source language"),
        ("ufer.toml", '"a zoo"', "a zoo", "line 6: not valid TOML"),
        ("ufer.toml", '"a zoo"', "3", "line 6: context: input should be a valid string"),
        ("ufer.toml", "source", "sorce", "line 9: files.sorce: unknown key"),
        ("ufer.toml", 'source = "en/*.json"', "", "line 8: files.source: this key is missing"),
        ("ufer.toml", "en/*", "eng/*", "line 9: files.source: eng/*.json: no such file"),
        ("ufer.toml", "{lang}", "{code}", "line 10: files.target: a placeholder must be one of"),
        ("ufer.toml", "{lang}", "out", "line 10: files.target: out/a.json would hold de and fr"),
        ("ufer.toml", "languages.fr", "languages.es", "line 12: languages.es: es is not listed"),
        ("ufer.toml", "terms", "other", "line 13: languages.fr.glossary: other.tsv: no such file"),
        ("terms.tsv", "\n", "\ncat\n", "line 2"),
        ("memory.po", "msgstr", "msgstring", "line 2"),
        ("fr/a.json", "}", "", "line 1: not valid JSON"),
    ],
)
def test_a_fault_is_named_before_any_output_is_written(command, name, old, new, message):
    write_files(PROJECT | {"ufer.toml": CONFIG, "fr/a.json": JSON})
    edit_file(name, old, new)
    files = read_files()
    for subcommand in ("sync", "check"):
        status, _, errors = command(subcommand)
        assert (status, read_files()) == (2, files)
        assert f"{name}, {message}" in errors


def test_each_language_has_its_own_settings(command, server):
    write_files(PROJECT | {"ufer.toml": f'\ufeffmodel = "{server[0]}"\r\n{CONFIG}'})
    assert [entry.result.text for entry in ufer.Project().sync("de")["de"]] == ["Öffnen"]
    assert "fr/a.json: does not exist yet" in command("check")[2]
    (line,) = command("sync", "--json")[1].splitlines()
    assert json.loads(line).items() >= {"language": "fr", "translation": "Entrer"}.items()
    assert len(command("sync", "--json", "--retranslate", "--to", "de")[1].splitlines()) == 1
    assert "is in use" in command("check", "-o", "fr/a.json")[2]
    assert ufer.Project().check() == []


def test_a_language_without_its_own_catalog_is_named(command, server):
    write_files({"l/de/a.po": PO})
    assert command("init", "--to", "de,fr", "--model", server[0])[0] == 0
    status, _, errors = command("sync")
    assert (status, "l/fr/a.po does not exist" in errors) == (0, True)
    assert 'msgstr "Öffnen"' in read_files()["l/de/a.po"]


def test_a_wildcard_does_not_take_outputs_for_sources(command, server):
    config = 'to = "de"\n[[files]]\nsource = "*.resx"\ntarget = "*.{lang}.resx"'
    write_files({"ufer.toml": config, "A.resx": RESX, "A.fr.resx": RESX})
    for _ in range(2):
        assert command("sync", "--model", server[0])[0] == 0
    assert sorted(map(str, Path().glob("*.resx"))) == ["A.de.resx", "A.fr.resx", "A.resx"]
