"""YAML, properties, Apple's formats, RESX, Qt, subtitles and MDX, through the command."""

import json

import pytest
import yaml
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st
from test_merge_properties import run_merge
from test_segments import Model

from ufer import Ufer
from ufer.checking.files import CheckedFiles
from ufer.documents import detect_format, parse
from ufer.text.languages import get_language

QT = '<!DOCTYPE TS>\n<TS version="2.1"{}>\n<context>\n  <name>MainWindow</name>\n{}</context>\n</TS>\n'
CASES = {
    "a.yml": (
        """# kept
en:
  # A button
  save: save %{name} # kept
  base: &base
    quoted: 'it''s "ok"'
    double: "a\\tb %<price>.2f"
  copy: *base
  merged: {<<: *base, flow: [one, two]}
  named: &name the shop
  alias: *name
  wrapped: two
    lines
  literal: |  # kept
    first.

    second.
  folded: >-
    some
    more
  kept: [true, 3, ~, :year, !!binary aGk=, "%Y-%m-%d"]
""",
        """# kept
de:
  # A button
  save: SAVE %{name} # kept
  base: &base
    quoted: 'IT''S "OK"'
    double: "A\\tB %<price>.2f"
  copy: *base
  merged: {<<: *base, flow: [ONE, TWO]}
  named: &name THE SHOP
  alias: *name
  wrapped: TWO LINES
  literal: |  # kept
    FIRST.

    SECOND.
  folded: >-
    SOME MORE
  kept: [true, 3, ~, :year, !!binary aGk=, "%Y-%m-%d"]
""",
    ),
    "a.properties": (
        "# A button\n! kept\nsave=save it\na\\ b : tab\\u0073 \\\n   open\nempty=\nbare\n"
        "arg it''s {0}\nn={0,choice,0#no files|1<{0} files}",
        "# A button\n! kept\nsave=SAVE IT\na\\ b : TABS OPEN\nempty=\nbare\n"
        "arg IT''S {0}\nn={0,choice,0#NO FILES|1<{0} FILES}",
    ),
    "a.strings": (
        '/* A button */\n"save" = "save \\"%@\\"";\n// "x" = "kept";\nbare = "caf\\U00e9"; // kept\n"own";\n',
        '/* A button */\n"save" = "SAVE \\"%@\\"";\n// "x" = "kept";\nbare = "CAFÉ"; // kept\n"own" = "OWN";\n',
    ),
    "a.resx": tuple(
        f"""<root>
  <resheader name="resmimetype"><value>text/microsoft-resx</value></resheader>
  <data name="Save" xml:space="preserve"><value>{text}</value><comment>A button</comment></data>
  <data name="Size" type="System.Drawing.Size, System.Drawing"><value>kept</value></data>
  <data name="&gt;&gt;button.Name"><value>kept</value></data>
  <data name="Brand"><value>kept</value><comment>{{Locked}}</comment></data>
</root>
"""
        for text in ("&amp;save {0} &lt;b&gt;now&lt;/b&gt;", "&amp;SAVE {0} &lt;b&gt;NOW&lt;/b&gt;")
    ),
    "a.ts": tuple(
        QT.format(
            attribute,
            f"""  <message><source>&amp;save %1</source><extracomment>A button</extracomment>
    <translation type="unfinished">{text}</translation></message>
  <message><source>done</source><translation>fertig</translation></message>
  <message><source>gone</source><translation type="vanished">weg</translation></message>
""",
        )
        for attribute, text in (("", ""), (' language="de"', "&amp;SAVE %1"))
    ),
    "a.srt": tuple(
        f"1\n00:00:01,000 --> 00:00:03,500\n{a}\n\n2\n00:00:04,000 --> 00:00:06,000 X1:1\n{b}\n"
        for a, b in (
            ("{\\an8}<i>we sat on the bank\nof the river.</i>", "- <b>good</b> night.\n- yes."),
            ("{\\an8}<i>WE SAT ON THE BANK\nOF THE RIVER.</i>", "- <b>GOOD</b> NIGHT.\n- YES."),
        )
    ),
    "a.vtt": tuple(
        f"WEBVTT kept\nLanguage: {tag}\n\nSTYLE\n::cue {{ color: red }}\n\nNOTE A button\n\n"
        f"save\n00:01.000 --> 00:03.500 align:start\n<v Ann Lee>{text}\n"
        for tag, text in (
            ("en", "salt &amp; <c.red>more</c> <00:02.000>pepper."),
            ("de", "SALT &amp; <c.red>MORE</c> <00:02.000>PEPPER."),
        )
    ),
    "a.mdx": tuple(
        f"""---
title: kept
---
import {{A}} from './a'
export const meta = {{
  name: 'kept',

  more: true,
}}

{{/* A button */}}
# {text}

<Tabs
  items={{[{{label: 'kept > 1'}}]}}
  onClick={{() => {{

    kept()
  }}}}
>
  <Tab value="kept" label="{text}">
      {text} {{props.user({{a: 1}})}} <Badge title='{text}' size={{2 > 1}} /> `<A title="kept">`
  </Tab>
  <Note>{text}</Note>
  <Note>{text}</Note>

  ```js
  kept
  ```
</Tabs>

{{items.map((item) => (
  <li>{{item}}</li>
))}}

<pre>
  kept
</pre>
"""
        for text in ("save it", "SAVE IT")
    ),
}


@pytest.fixture
def translate(command, write, tmp_path, monkeypatch):
    """Run `ufer translate` with a model that applies ``rule``, and return the output."""

    def translate(name, content, target="de", rule=str.upper, output="out"):
        monkeypatch.setattr(Ufer, "translator", Model(rule, get_language(target)))
        source = write(name, content) if content else tmp_path / name
        path = tmp_path / f"{output}-{name}" if output else source
        status, _, errors = command("translate", source, "-o", path, "--to", target, "--plain")
        if status:
            return errors.replace(f"{tmp_path}/", "")
        return path.read_bytes() if isinstance(content, bytes) else path.read_bytes().decode()

    return translate


def read_document(name, text):
    return parse(text.encode(), name, detect_format(name), EN, DE)


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("name", CASES)
def test_only_the_text_changes(translate, name, bom, newline):
    source, expected = (bom + text.replace("\n", newline) for text in CASES[name])
    assert translate(name, source) == expected


@pytest.mark.parametrize("name", ["a.strings", "a.srt"])
def test_utf16_stays_utf16(translate, name):
    source, expected = (text.encode("utf-16") for text in CASES[name])
    assert translate(name, source) == expected


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"a.srt"}))
def test_comments_and_keys_are_context(name):
    context = read_document(name, CASES[name][0]).units[0].segment.context
    assert context.comment.startswith("A button")
    assert context.key == {"a.ts": "main window", "a.mdx": ""}.get(name, "save")


TEMPLATES = {
    "plain.yml": "a: x # c\nb: y\n",
    "flow.yml": "{a: 'x', b: y}",
    "literal.yml": "a: |\n  x\nb: y\n",
    "folded.yml": "a: >-\n  x\n\nb: y\n",
    "a.properties": "a x\nb=y\n",
    "a.strings": '"a" = "x";\n"b" = "y";',
    "a.resx": '<root><data name="a"><value>x</value></data><data name="b"><value>y</value></data></root>',
}
FRAGMENTS = [*"ab é😀\n\t\\'\"#:=,-*&<>[]{}|!%\x85\u2028", ": ", " #", "yes", "1", "null", "]]>"]


@pytest.mark.parametrize("name", TEMPLATES)
@given(text=st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=5).map("".join))
def test_any_translation_is_read_back(name, text):
    document = read_document(name, TEMPLATES[name])
    document.units[0].write(text)
    written = read_document(name, document.render_text())
    assert [unit.target.text for unit in written.units] == [text, "y"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yml", "en:\n  a: b\n c: d\n", "line 3: not valid YAML"),
        ("a.yml", "a: b\nc: *d\n", "line 2: the alias *d has no anchor"),
        ("a.yml", "en:\n  a: b\nde:\n  a: c\n", "line 3: a second language"),
        ("a.yml", "fr:\n  a: b\n", "line 1: the file says fr where English"),
        ("a.yml", "[" * 300, "line 1: nested over 200 deep"),
        ("a.properties", "a=b\nc=C:\\users\n", "line 2: \\u is not followed"),
        ("a.properties", "a=b\nc=\\ud83d\n", "line 2: a string has half"),
        ("a.strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', "line 2: expected"),
        ("a.xcstrings", '{"strings": {\n"a": []}}', "line 2: 'a' is not a valid entry"),
        ("a.xcstrings", '{"strings": {},\n"sourceLanguage": "fr"}', "line 2: the file says fr"),
        ("a.resx", "<root>\n<data><value>a</value></data></root>", "line 2: <data> has no name"),
        ("a.ts", "export const a = <TS>b;", "line 1: not a Qt Linguist file"),
        (
            "a.srt",
            "1\n0:0:1,0 --> 0:0:2,0\na\n\n2\n0:0:3,0 -> 0:0:4,0\n",
            "line 6: expected a start",
        ),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\na\n\nb\n", "line 6: text outside a cue"),
        ("a.mdx", "a\n\n{b\n", "line 3: an expression is not closed"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_file_is_named_with_its_line(translate, name, content, message):
    assert f"{name}, {message}" in translate(name, content)


def test_yaml_gets_the_plural_forms_of_the_target(translate):
    source = "en:\n  n:\n    one: a file\n    other: '%{count} files'\n  m: {one: a, other: b}\n"
    output = translate("a.yml", source, "pl", lambda text: text.replace("5 files", "5 plików"))
    assert yaml.safe_load(output)["pl"] == {
        "n": {
            "one": "a file",
            "few": "%{count} files",
            "many": "%{count} plików",
            "other": "%{count} files",
        },
        "m": {"one": "a", "few": "b", "many": "b", "other": "b"},
    }


def test_yaml_keeps_the_values_that_a_person_set(translate, write):
    source = "en:\n  a: &a dog\n  b: *a\n  order: [:month, :day]\n  digits: 2\n  start: 0\n"
    output = translate("a.yml", source)
    edits = {"*a": "Hund", ":month, :day": ":day, :month", "start: 0": "start: 1"}
    for old, new in edits.items():
        output = output.replace(old, new)
    write("out-a.yml", output)
    expected = output.replace("digits: 2", "digits: 3") + "  c: CAT\n"
    assert translate("a.yml", source.replace("2", "3") + "  c: cat\n") == expected


def test_properties_follow_the_escaping_of_the_output(translate, write):
    assert translate("b.properties", "b=caf\\u00e9\n") == "b=CAF\\u00c9\n"
    write("out-a.properties", "a=Tür\n")
    assert translate("a.properties", "a=door\nb=caf\\u00e9\n") == "a=Tür\nb=CAFÉ\n"


def test_qt_plurals_come_from_the_english_file(translate):
    message = '<message numerus="yes"><source>%n file(s)</source><translation{}>{}</translation></message>'

    def create_file(tag, attribute, *texts):
        forms = "".join(f"<numerusform>{text}</numerusform>" for text in texts)
        return f'<TS language="{tag}"><context>{message.format(attribute, forms)}</context></TS>'

    source = create_file("en", "", "%n file", "%n files")
    expected = create_file("pl", ' type="unfinished"', "%n FILE", "%n FILES", "%n FILES")
    assert translate("a.ts", source, "pl") == expected
    assert translate("a.ts", source, "pl", str.title) == expected  # nothing is translated again
    assert "is a source file" in translate("a.ts", source, "pl", output=None)


def test_qt_keeps_approvals_and_translator_comments(translate, write, tmp_path):
    first, second = (f"<message><source>{text}</source></message>" for text in ("dog", "cat"))
    output = translate("a.ts", QT.format("", first))
    comment = "<translatorcomment>a &amp; b</translatorcomment>"
    write("out-a.ts", output.replace('<translation type="unfinished">', f"{comment}<translation>"))
    output = translate("a.ts", QT.format("", second + first), rule=str.title)
    assert f"{comment}<translation>DOG</translation>" in output
    assert '<translation type="unfinished">Cat</translation>' in output
    assert not list(tmp_path.glob("*.bak"))


def create_unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def create_plural(state="translated", **texts):
    return {"variations": {"plural": {name: create_unit(t, state) for name, t in texts.items()}}}


def dump_catalog(strings):
    catalog = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(
        catalog, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False
    )


def test_a_string_catalog_gets_a_language_in_xcodes_layout(translate):
    def create_substitution(state, **texts):
        return {"substitutions": {"n": {"argNum": 1} | create_plural(state, **texts)}}

    review, counts = "needs_review", {"one": "%arg cat", "other": "%arg cats"}
    strings = {
        "": {},
        "brand": {"shouldTranslate": False},
        "done": {"localizations": {"pl": create_unit("gotowe")}},
        "files": {"localizations": {"en": create_plural(one="%lld file", other="%lld files")}},
        "open %@": {"comment": "A button", "localizations": {"ru": create_unit("открыть %@")}},
        "own": {"localizations": {"pl": create_plural(one="a", other="b")}},
        "save": {},
        "seen": {
            "localizations": {
                "en": create_unit("saw %#@n@") | create_substitution("translated", **counts)
            }
        },
    }
    source = dump_catalog(strings)
    plural = dict.fromkeys(("few", "many", "other"))
    added = {
        "files": create_plural(review, one="%lld FILE", **dict.fromkeys(plural, "%lld FILES")),
        "open %@": create_unit("OPEN %@", review),
        "save": create_unit("SAVE", review),
        "seen": create_unit("SAW %#@n@", review)
        | create_substitution(review, one="%arg CAT", **dict.fromkeys(plural, "%arg CATS")),
    }
    for key, localization in added.items():
        strings[key].setdefault("localizations", {})["pl"] = localization
    assert translate("a.xcstrings", source, "pl", output=None) == dump_catalog(strings)
    assert read_document("a.xcstrings", source).units[4].segment.context.comment == "A button"


@pytest.mark.parametrize("output_name", ["a.xcstrings", "out.xcstrings"])
def test_a_string_catalog_holds_regions_side_by_side(write, tmp_path, output_name):
    source, output = write("a.xcstrings", dump_catalog({"dog": {}})), tmp_path / output_name
    for model in ("m1", "m2"):
        for tag in ("pt-BR", "pt-PT"):
            run_merge(source, output, f"{model} {tag}", get_language(tag))
    assert json.loads(output.read_text())["strings"]["dog"]["localizations"] == {
        tag: create_unit(f"m2 {tag} dog", "needs_review") for tag in ("pt-BR", "pt-PT")
    }


def test_a_string_that_becomes_a_plural_gets_its_forms(write, tmp_path):
    english = create_plural(one="a dog", other="dogs")
    localizations = {"de": create_unit("Hunde", "needs_review"), "en": english}
    file = write("a.xcstrings", dump_catalog({"dogs": {"localizations": localizations}}))
    run_merge(file, file)
    localizations["de"] = create_plural("needs_review", one="m1 a dog", other="m1 dogs")
    assert file.read_text() == dump_catalog({"dogs": {"localizations": localizations}})
    assert "Hunde" in (tmp_path / ".a.xcstrings.ufer").read_text()


def create_subtitles(*texts, seconds=2):
    return "".join(
        f"{n}\n00:00:{n * seconds:02},000 --> 00:00:{n * seconds + 1:02},500\n{text}\n\n"
        for n, text in enumerate(texts, 1)
    )


@pytest.mark.parametrize(
    ("target", "translation", "expected"),
    [
        (
            "de",
            "Als es dunkel wurde, gingen wir nach Paris zurück.",
            ["<i>Als es dunkel wurde,</i>", "gingen wir nach\nParis zurück."],
        ),
        ("de", "Abends Rückkehr.", ["<i>Abends</i>", "Rückkehr."]),
        ("de", "Rückkehr.", ["<i>Rückkehr.</i>", "Rückkehr."]),
        ("zh", "天黑以后，我们回到了巴黎。", ["<i>天黑以后，</i>", "我们回到\n了巴黎。"]),
    ],
)
def test_a_sentence_is_divided_among_its_cues(target, translation, expected):
    source = create_subtitles("<i>When it got dark</i>", "we went back to\nParis again.", "Bye.")
    document = parse(source.encode(), "a.srt", "srt", EN, get_language(target))
    texts = [unit.segment.text for unit in document.units]
    assert texts == ["When it got dark we went back to Paris again.", "Bye."]
    document.units[0].write(translation)
    assert document.render_text() == create_subtitles(*expected, "Bye.")


def test_a_pause_or_another_speaker_ends_a_sentence():
    for source in (create_subtitles("I was", "so.", seconds=9), create_subtitles("I was", "- so.")):
        assert [unit.segment.text for unit in read_document("a.srt", source).units] == [
            "I was",
            "so.",
        ]


def test_subtitles_are_checked_by_their_cues(write):
    source = write("en.srt", create_subtitles("The dog sleeps", "in the house.", "Good night."))
    output = write("de.srt", create_subtitles("Der Hund schläft.", "Im Haus", "gute Nacht."))
    pairs = CheckedFiles(source, output, None, None, "", (EN, DE)).pairs
    assert [(segment.text, text) for segment, text in pairs] == [
        ("The dog sleeps in the house.", "Der Hund schläft. Im Haus"),
        ("Good night.", "gute Nacht."),
    ]


def test_a_directory_keeps_its_configuration_and_typescript(tmp_path):
    copied = {"mkdocs.yml": "a: b", "gradle.properties": "a=b", "en.ts": "let a: Array<TS>;"}
    translated = {"en.yml": "a: b", "i18n/app.yml": "a: b", "messages.properties": "a=b"}
    for name, text in (copied | translated).items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text(text)
    run_merge(tmp_path / "docs", tmp_path / "out")
    for name, text in (copied | {n: t.replace("b", "m1 b") for n, t in translated.items()}).items():
        assert (tmp_path / "out" / name).read_text() == text
