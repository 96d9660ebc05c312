"""The constructs of each format that a reader must tell from text."""

import json
import re

import pytest
from conftest import DE, EN
from test_documents import translate  # noqa: F401
from test_merge_properties import run_merge

from ufer import InputError
from ufer.documents import open_document
from ufer.documents.glossaries import read_glossary_rows, write_glossary
from ufer.lexicon import Lexicon
from ufer.text.languages import get_language

# ruff: noqa: F811

XLIFF = '<xliff version="1.2"><file source-language="en" target-language="{}"><body><trans-unit id="1">{}</trans-unit></body></file></xliff>'


def read_texts(path):
    return [unit.segment.text for unit in open_document(path, EN, DE).units]


@pytest.mark.parametrize(
    "template",
    [
        "> [!WARNING]\n> {0}\n",
        "{0}\n:::note Kept\n{0}\n:::\n",
        '!!! danger\n    {0}\n\n??? tip "{0}"\n\n    {0}\n',
        '=== "Kept"\n\n    {0}\n\n{0}\n',
        "import {{\n  Card,\n}} from './card';\nexport const size = 3;\n\n{0}\n",
        "{0}[^a] {0}\n\n[^a]: {0}\n[^b]: {0}\n",
        "{0} :octicons-alert-16: {0}\n",
        "{0}\n: {0}\n\n$$\nkept\n\nkept\n$$\n\n{{% include kept %}}\n{0}\n",
    ],
)
def test_markdown_extensions_are_kept(translate, template):
    assert translate("a.md", template.format("dog")) == template.format("DOG")


def test_a_paragraph_may_start_with_import(write):
    assert read_texts(write("a.md", "import the file first")) == ["import the file first"]


@pytest.mark.parametrize(
    "page",
    [
        "<p translate=no>kept<p>dog",
        "<div><p class='notranslate'>kept</div>dog",
        "<ul><li translate=no>kept<ul><li>kept</ul>kept<li>dog</ul>",
        "<table><tr><td translate=no>kept<td>dog<tr translate=no><td>kept<tr></table>",
        "<dl><dt translate=no>kept<dd>dog</dl>",
        "<p>dog<span translate=no>kept</p>",
        "<?php if ($a > 1) kept(); ?>dog",
        "<svg><path/><text>kept</text></svg><p>dog",
        "<p>dog <![odd[ kept</p>",
    ],
)
def test_html_skips_only_the_excluded_element(translate, page):
    assert translate("a.html", page) == page.replace("dog", "DOG")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("<![CDATA[dog & cat]]>", "<![CDATA[DOG & CAT]]>"),
        ("dog <![CDATA[cat & tree]]>", "DOG <![CDATA[CAT & TREE]]>"),
        ('dog <mrk mtype="protected">kept</mrk> cat', 'DOG <mrk mtype="protected">kept</mrk> CAT'),
    ],
)
def test_xliff_inline_content(translate, source, target):
    assert f">{target}</target>" in translate(
        "a.xlf", XLIFF.format("de", f"<source>{source}</source>")
    )


def test_an_xliff_export_of_the_source_language_is_translated(translate):
    result = translate("a.xlf", XLIFF.format("en", "<source>dog</source><target>dog</target>"))
    target = '<target state="needs-review-translation">DOG</target>'
    assert result == XLIFF.format("de", f"<source>dog</source>{target}")


def test_a_translation_in_such_an_export_is_kept(translate):
    unit = "<source>dog</source><target>Hund</target>"
    assert translate("a.xlf", XLIFF.format("en", unit)) == XLIFF.format("de", unit)


def test_android_unicode_escapes_are_characters(write):
    file = write(
        "a.xml",
        r'<resources><string name="a">caf\u00e9 won\u2019t\u0020\\u0041</string></resources>',
    )
    assert read_texts(file) == [r"café won’t\u0020\\u0041"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_declaration(translate, encoding):
    text = '\ufeff<tmx><body><tu><tuv xml:lang="en"><seg>dog</seg></tuv></tu></body></tmx>'
    result = translate("a.tmx", text.encode(encoding)).decode(encoding)
    assert result.startswith("\ufeff<tmx>")
    assert "<seg>DOG</seg>" in result


def test_a_description_is_a_note_only_where_the_format_says_so(write):
    content = '{"e": {"message": "dog", "description": "cat"}}'
    assert read_texts(write("en.json", content)) == ["dog", "cat"]
    (unit,) = open_document(write("messages.json", content), EN, DE).units
    assert unit.segment.context.comment == "cat"


def test_a_form_that_covers_21_is_translated_with_its_number(write):
    android = '<resources><plurals name="n"><item quantity="one">One dog</item><item quantity="other">%d dogs</item></plurals></resources>'
    catalog = '{"n_one": "One dog", "n_other": "%d dogs"}'
    for file in (write("a.xml", android), write("a.json", catalog)):
        first = [open_document(file, EN, get_language(code)).units[0] for code in ("ru", "de")]
        assert [unit.segment.text for unit in first] == ["%d dogs", "One dog"]


@pytest.mark.parametrize(("target", "added"), [("ru", []), ("it", ["many"])])
def test_ordinal_keys_get_ordinal_categories(write, tmp_path, target, added):
    source = write("a.json", '{"n_ordinal_one": "a", "n_ordinal_other": "b"}')
    run_merge(source, tmp_path / "b.json", target=get_language(target))
    keys = json.loads((tmp_path / "b.json").read_text())
    assert list(keys) == [f"n_ordinal_{form}" for form in ("one", "other", *added)]


def test_a_data_column_named_like_a_review_state_is_left(translate):
    table = "status,text\nshipped,dog\n,cat\n"
    assert translate("a.csv", table) == "status,text,de\nshipped,dog,DOG\n,cat,CAT\n"


@pytest.mark.parametrize(
    "table",
    ["Yes, we are open.\nThank you\n", "title,Welcome home\n", "Well, sorry.\nNo, my dear.\n"],
)
def test_a_second_column_in_the_source_language_is_refused(translate, table):
    with pytest.raises(InputError, match=r"line 1: .*second column is English"):
        translate("a.csv", table)


def test_a_quoted_tsv_cell_may_span_lines(write):
    table = 'source\ttarget\n"dog\ncat"\t\n"stray\t\ntree"\t\n'
    assert read_texts(write("a.tsv", table)) == ["dog\ncat", '"stray', 'tree"']


@pytest.mark.parametrize(
    ("name", "content", "comment", "key"),
    [
        ("a.xml", '<resources><!-- A river --><!-- ufer: x --><string name="river_bank">Bank</string></resources>', "A river", "river bank"),
        ("a.arb", '{"riverBank": "Bank", "@riverBank": {"description": "A river"}}', "A river", "river bank"),
        ("a.csv", "key,source,comment\nriver.bank,Bank,A river\n", "A river", "river bank"),
        ("a.po", '# ufer: x\n#. A\n#. river\n#: a.c:1\nmsgctxt "map"\nmsgid "Bank"\nmsgstr ""\n', "map; A river", ""),
    ],
)  # fmt: skip
def test_readers_fill_the_context(write, name, content, comment, key):
    (unit,) = open_document(write(name, content), EN, DE).units
    assert (unit.segment.context.comment, unit.segment.context.key) == (comment, key)


def test_a_reversed_glossary_is_read_by_its_languages(write):
    rows = read_glossary_rows(write("a.tsv", "Schraube\tscrew\nGelbe Karte\tyellow card\n"), EN, DE)
    assert [row[:2] for _, row in rows] == [["screw", "Schraube"], ["yellow card", "Gelbe Karte"]]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_a_written_glossary_reads_back_and_has_no_formula(tmp_path, name):
    terms = [("#tag; x", "Marke"), ('12" pipe', "Rohr, lang"), ("=2*3", "@Summe")]
    write_glossary(tmp_path / name, terms)
    assert [tuple(row[:2]) for _, row in read_glossary_rows(tmp_path / name, EN, DE)] == terms
    assert not re.search(r'(?m)(?:^|[,\t])"?[=@]', (tmp_path / name).read_text())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"dog": "Hund", "cat": "Katze"}'),
        ("a.tsv", "dog\t12\ncat\t7\n"),
        ("b.tsv", "dog\tсобака\n" * 20),
    ],
)
def test_a_lexicon_in_no_known_format_is_refused(write, name, content):
    with pytest.raises(InputError, match="not in a known lexicon format"):
        Lexicon([write(name, content)], EN, DE)
