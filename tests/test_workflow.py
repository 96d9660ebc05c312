"""`ufer hints`, `lint` and `terms`, and memories: in the command, in Python and over HTTP."""

import json
import shlex
from pathlib import Path

import httpx
import numpy as np
import pytest
import yaml
from test_editing import ScriptedEngine

import ufer
from ufer import InputError, Ufer
from ufer.editing.terminology import Glossary
from ufer.wsd import predictor

RIVER, ORDER = "We sat on the bank of the river.", "We have shipped your order."
TMX = '<tmx version="1.4"><header/><body>{}</body></tmx>'
TMX_UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>'
ORDERS = "Please cancel the order.\tBitte den Auftrag stornieren.\nNew orders\tNeue Aufträge\n"


@pytest.fixture
def run(command, encoder):
    return lambda *arguments: command(*arguments, "--encoder", encoder)


@pytest.fixture
def describe_by_gloss(monkeypatch):
    """Have a comment select the senses whose gloss it quotes, as the tiny encoder cannot."""

    def score(_, descriptions):
        return [np.array([9.0 * (s.gloss in d.text) for s in d.senses]) for d in descriptions]

    monkeypatch.setattr(predictor, "score_descriptions", score)


@pytest.fixture
def create_engine(encoder):
    def create_engine(memory=(), drafts=None):
        engine = Ufer(encoder=encoder, memory=memory)
        engine.translator = ScriptedEngine(drafts or {})
        return engine

    return create_engine


def parse_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_hints_have_offsets_in_the_source_and_terms_first(run, write, predict):
    predict(bank="Ufer")
    text = "Hello.  Sit on the <b>bank</b> of the river."
    catalog = write("en.json", json.dumps({"seat": text, "greeting": "Hello"}, indent=1))
    glossary = write("terms.tsv", "river\tStrom\n")
    status, output, _ = run("hints", catalog, "--json", "--glossary", glossary)
    first, second = parse_lines(output)
    assert (status, first["line"], first["key"], first["source"]) == (0, 2, "seat", text)
    term, *senses = first["hints"]
    (bank,) = (hint for hint in senses if hint["word"] == "bank")
    assert (term["start"], term["use"], term["glossary"]) == (text.index("river"), ["Strom"], True)
    assert (bank["start"], bank["use"][0]) == (text.index("bank"), "Ufer")
    assert "Bank" in bank["avoid"]
    assert first["prompt"].startswith('"river" must be translated as "Strom".')
    assert bank["gloss"] in first["prompt"]
    assert (second["hints"], second["prompt"]) == ([], "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", f'# Keep this.\nmsgid "Hello"\nmsgstr "Hallo"\n\nmsgid "{RIVER}"\nmsgstr ""\n'),
        ("a.xml", f'<resources>\n<!-- Seat -->\n<string name="a">{RIVER}</string>\n</resources>\n'),
        ("a.properties", f"# Seat\na={RIVER}\nb=Hello\n"),
        ("a.strings", f'/* Seat */\n"a" = "{RIVER}";\n'),
        ("a.yml", f"en:\n  b: Hello\n  # Seat\n  a: |\n    {RIVER}\n"),
        (
            "a.xlf",
            '<xliff version="1.2"><file original="a"><body><trans-unit id="1">\n'
            f"<source>{RIVER}</source>\n<note>Seat</note>\n</trans-unit></body></file></xliff>\n",
        ),
    ],
)
def test_hints_are_written_as_comments_and_nothing_else_changes(run, write, predict, name, content):
    predict(bank="Ufer")
    source = write(name, content)
    copy = source.with_stem("copy")
    for path in (source, copy):  # the second run replaces the comments of the first
        assert run("hints", path, "-o", copy)[0] == 0
        lines = copy.read_text().splitlines(keepends=True)
        assert sum('ufer: hint: "bank" means' in line for line in lines) == 1
        assert "".join(line for line in lines if "ufer: hint:" not in line) == content


def test_hints_refuse_a_format_without_comments(run, write, tmp_path):
    status, _, errors = run("hints", write("a.json", '{"a": "Order"}'), "-o", tmp_path / "b.json")
    assert (status, "writes no comments" in errors) == (2, True)
    assert not (tmp_path / "b.json").exists()


@pytest.mark.usefixtures("describe_by_gloss")
def test_lint_reports_undecidable_strings_until_a_comment_settles_them(run, write, tmp_path):
    entries = ["Order", "C_lear", "Post", "Save", "Please confirm your order by Friday."]
    text = "".join(f'msgid "{entry}"\nmsgstr ""\n\n' for entry in entries)
    status, output, _ = run("lint", write("a.pot", text), "--json")
    findings = parse_lines(output)
    assert status == 1
    assert [(f["line"], f["word"]) for f in findings] == [(1, "Order"), (4, "C_lear"), (7, "Post")]
    assert [s["translations"][0] for s in findings[0]["senses"][:2]] == [
        "Bestellung",
        "Reihenfolge",
    ]
    settled = write("b.pot", '#. a sequence\nmsgid "Order"\nmsgstr ""\n')
    assert run("lint", settled)[:2] == (0, "0 findings\n")
    vague = write("c.pot", '#. a heading\nmsgid "Order"\nmsgstr ""\n')
    _, output, _ = run("lint", settled, vague, "--github", "--report", tmp_path / "a.sarif")
    assert output.startswith(f"::error file={vague},line=1,title=ufer ambiguous::")
    assert len(json.loads((tmp_path / "a.sarif").read_text())["runs"][0]["results"]) == 1


@pytest.mark.usefixtures("describe_by_gloss")
def test_each_item_of_a_batch_has_its_own_context(create_engine):
    engine, contexts = create_engine(), ["a sequence", "a purchase", ""]
    results = list(engine.hints_of_lines(["Order"] * 3, context=contexts))
    assert [[hint.use[0] for hint in r.hints] for r in results] == [
        ["Reihenfolge"],
        ["Bestellung"],
        [],
    ]
    assert [len(row) for row in engine.lint_lines(["Order"] * 3, context=contexts)] == [0, 0, 1]
    rows = engine.check_pairs([("Order", "Bestellung")] * 2, context=contexts[:2])
    assert [[finding.better for finding in row] for row in rows] == [["Reihenfolge"], []]
    assert engine.lint("Order", glossary={"order": "Auftrag"}) == []
    with pytest.raises(InputError, match="one text for each line"):
        list(engine.hints_of_lines(["Order"], context=contexts))


def test_a_label_that_is_a_verb_or_its_noun_is_ambiguous(create_engine):
    (finding,) = create_engine().lint("Search")
    assert [sense.translations for sense in finding.senses] == [("Suchen",), ("Suche",)]


@pytest.mark.usefixtures("describe_by_gloss")
def test_hints_lint_and_check_over_http(served):
    def post(path, **fields):
        return httpx.post(f"{served}/{path}", json=fields | {"api_key": "secret"}, timeout=120)

    strings = {"q": ["Order", "Order"], "context": ["a sequence", ""]}
    first, second = post("hints", **strings).json()["strings"]
    assert (first["hints"][0]["use"][0], second["line"], second["hints"]) == ("Reihenfolge", 2, [])
    assert [f["line"] for f in post("lint", **strings).json()["findings"]] == [2]
    assert post("lint", q="Order", context=["a", "b"]).status_code == 400
    pair = {
        "q": "Copy 3 files to %s",
        "translation": "4 Akten kopieren",
        "glossary": {"copy": "duplizieren"},
    }
    findings = post("check", **pair, ignore=["number", "sense"]).json()["findings"]
    assert [finding["kind"] for finding in findings] == ["term", "placeholder"]
    assert post("check", **pair, select="typos").status_code == 400


def test_a_memory_is_reused_across_formats(create_engine, write, tmp_path):
    units = [("Tom &amp; Ann aren't here", "Tom &amp; Ann gibt's nicht"), ("Hello %s", "Hallo")]
    memory = write("a.tmx", TMX.format("".join(TMX_UNIT.format(*unit) for unit in units)))
    fuzzy = write("b.po", '#, fuzzy\nmsgid "Good night"\nmsgstr "Guten Tag"\n')
    engine = create_engine([memory, fuzzy], {"Good night": "Gute Nacht", "Hello X1": "Hallo X1"})
    results = engine.translate_lines(["Good night", "Tom & Ann aren't here", "Hello %s"])
    assert [(result.text, result.is_from_memory) for result in results] == [
        ("Gute Nacht", False),
        ("Tom & Ann gibt's nicht", True),
        ("Hallo %s", False),
    ]
    strings = '<resources><string name="a">{}</string></resources>'
    source = write("en.xml", strings.format(r"Tom &amp; Ann aren\'t here"))
    engine.translate_file(source, tmp_path / "de.xml")
    assert (tmp_path / "de.xml").read_text() == strings.format(r"Tom &amp; Ann gibt\'s nicht")


@pytest.mark.usefixtures("describe_by_gloss")
def test_a_memory_is_not_reused_in_another_sense(create_engine, write):
    engine = create_engine(write("a.tsv", "Order\tAuftrag\n"), {"Order": "Ordnung"})
    results = engine.translate_lines(["Order"] * 3, context=["a purchase", "a sequence", ""])
    assert [result.text for result in results] == ["Auftrag", "Reihenfolge", "Auftrag"]


def test_the_command_takes_a_memory_and_sees_it_change(command, options, write, tmp_path):
    source = write("en.json", '{"a": "The dog sees the cat."}')
    for text in ("Der Köter sieht die Mieze.", "Der Hund erblickt die Katze."):
        memory = write("memory.tsv", f"The dog sees the cat.\t{text}\n")
        command("translate", source, "-o", tmp_path / "de.json", "--memory", memory, *options)
        assert json.loads((tmp_path / "de.json").read_text()) == {"a": text}


@pytest.mark.parametrize("draft", ["Ihre Bestellung", "Ihren Befehl"])
def test_the_memorys_word_replaces_a_synonym_and_a_wrong_sense(
    create_engine, write, predict, draft
):
    predict(order="Bestellung")
    engine = create_engine(write("a.tsv", ORDERS), {ORDER: f"Wir haben {draft} versandt."})
    assert engine.translate(ORDER) == "Wir haben Ihren Auftrag versandt."
    assert [hint.use for hint in engine.hints(ORDER).hints if hint.word.word == "order"] == [
        ("Auftrag",)
    ]
    assert "Order" in engine.translate(ORDER, glossary={"order": "Order"})


@pytest.mark.parametrize(
    ("extra_row", "expected"), [("", ["Auftrag"]), ("Old orders\tAlte Bestellungen\n", [])]
)
def test_prose_may_use_any_word_that_the_memory_has(
    create_engine, write, predict, extra_row, expected
):
    predict(order="Bestellung")
    findings = create_engine(write("a.tsv", extra_row + ORDERS * 20)).check(
        "After a long wait, your order left our house on Monday.",
        "Nach langem Warten verließ Ihre Bestellung am Montag unser Haus.",
        select="consistency",
    )
    assert [finding.better for finding in findings] == expected


def test_a_word_is_preferred_in_its_sense_only(create_engine, write, predict):
    predict(order="Reihenfolge")
    source, draft = "We changed the order.", "Wir haben die Abfolge geändert."
    assert create_engine(write("a.tsv", ORDERS), {source: draft}).translate(source) == draft


@pytest.mark.parametrize(
    ("flag", "expected"), [("", "Ihren Auftrag"), ("#, fuzzy\n", "Ihre Bestellung")]
)
def test_approved_words_of_the_output_are_preferred(create_engine, write, predict, flag, expected):
    predict(order="Bestellung")
    entries = (
        f'{flag}msgid "{s}"\nmsgstr "{t}"\n\n'
        for s, t in (r.split("\t") for r in ORDERS.splitlines())
    )
    catalog = write("de.po", "".join(entries) + f'msgid "{ORDER}"\nmsgstr ""\n')
    engine = create_engine(drafts={ORDER: "Wir haben Ihre Bestellung versandt."})
    assert expected in engine.translate_file(catalog, catalog)[-1].result.text


@pytest.mark.parametrize("name", ["terms.tsv", "terms.csv", "terms.tbx"])
def test_exported_terms_are_a_glossary_by_sense(run, write, tmp_path, name):
    assert run("terms", write("a.tsv", ORDERS), "-o", tmp_path / name)[0] == 0
    engine = Ufer()
    terms = Glossary(tmp_path / name, engine.source, engine.target).terms
    assert ufer.Term("order", "Auftrag", "a request for goods or food") in terms


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tmx", "<tmx>\n<body>\n</tmx>", "a.tmx, line 3: not well-formed"),
        ("a.txt", "Order\tAuftrag\nPost\n", "a.txt, line 2: expected a sentence"),
        ("a.json", '{"a": "Order"}', "a.json: has one language"),
    ],
)
def test_a_malformed_memory_touches_no_output(command, options, write, name, content, cause):
    source, output = write("en.json", '{"a": "Hello", "b": "Bye"}'), write("de.json", '{"a": "Hi"}')
    status, _, errors = command(
        "translate", source, "-o", output, "--memory", write(name, content), *options
    )
    assert (status, cause in errors, output.read_text()) == (2, True, '{"a": "Hi"}')


def test_the_engine_warms_up_and_releases_its_resources(parts):
    with Ufer(**parts | {"model": None}).warm_up() as engine:
        assert ("embedder" in vars(engine), "translator" in vars(engine)) == (True, False)
    assert "embedder" not in vars(engine)
    assert isinstance(engine.lint("Order")[0], ufer.Ambiguity)
    assert "translator" in vars(Ufer(**parts).warm_up())


def test_every_exported_name_resolves():
    assert all(getattr(ufer, name) for name in ufer.__all__)


def test_the_pre_commit_hooks_run(run, write):
    hooks = yaml.safe_load((Path(__file__).parents[1] / ".pre-commit-hooks.yaml").read_text())
    catalog = write("de.po", 'msgid "Order"\nmsgstr "Bestellung %s"\n')
    statuses = {hook["id"]: run(*shlex.split(hook["entry"])[2:], catalog)[0] for hook in hooks}
    assert statuses == {"ufer-lint": 1, "ufer-check": 1}
