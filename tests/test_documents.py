import json
import re

import pytest
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st
from samples import PO, SAMPLES, TBX, TMX, XLIFF_1, XLIFF_2
from test_segments import Model

from ufer import InputError, Ufer
from ufer.corpus import read_pairs
from ufer.documents import detect_format, parse
from ufer.documents.context import add_context
from ufer.documents.state import get_state_path
from ufer.editing.terminology import Glossary
from ufer.text.languages import get_language

PHRASES = st.lists(st.sampled_from(["dog", "cat", "tree", "house"]), min_size=1, max_size=5).map(
    " ".join
)
SAVED = st.sampled_from([("", "\n"), ("\ufeff", "\r\n"), ("", "\r\n")])


def shouting(target="de"):
    engine = Ufer("en", target)
    engine.translator = Model(str.upper, get_language(target))
    return engine


@pytest.fixture
def translate(write, tmp_path):
    def translate(name, content, target="de"):
        output = tmp_path / f"out-{name}"
        output.unlink(missing_ok=True)
        get_state_path(output).unlink(missing_ok=True)
        shouting(target).translate_file(write(name, content), output, plain=True)
        return output.read_bytes() if isinstance(content, bytes) else output.read_bytes().decode()

    return translate


def saved(text, how):
    return how[0] + text.replace("\n", how[1])


@pytest.mark.parametrize("name", SAMPLES)
@given(first=PHRASES, second=PHRASES, how=SAVED)
def test_all_that_is_not_translated_survives(translate, name, first, second, how):
    expected = SAMPLES[name].format(first.upper(), second.upper())
    assert translate(name, saved(SAMPLES[name].format(first, second), how)) == saved(expected, how)


@given(phrase=PHRASES, how=SAVED)
def test_xliff_1_keeps_translations_and_marks_new_ones(translate, phrase, how):
    state = 'state="needs-review-translation"'
    given_ = XLIFF_1.format("", '<target state="new"/>').replace("house", phrase)
    expected = (
        XLIFF_1.format(
            f'\n    <target {state}>DOG <g id="1">CAT</g> <x id="2"/></target>',
            f"<target {state}>{phrase.upper()}</target>",
        )
        .replace("house", phrase)
        .replace('"plaintext"', '"plaintext" target-language="de"')
    )
    assert translate("a.xlf", saved(given_, how)) == saved(expected, how)


@given(phrase=PHRASES, how=SAVED)
def test_xliff_2(translate, phrase, how):
    target = f'<target>{phrase.upper()} <pc id="1">CAT</pc></target>'
    expected = XLIFF_2.format(
        ' trgLang="de"', ' state="translated" subState="ufer:needs-review"', target
    )
    given_ = XLIFF_2.format("", "", "")
    assert translate("a.xliff", saved(given_.replace("dog", phrase), how)) == saved(
        expected.replace("dog", phrase), how
    )


@given(phrase=PHRASES)
def test_tmx_in_utf16(translate, phrase):
    added = (
        '<tuv xml:lang="de" creationtool="ufer"><prop type="x-state">needs-review</prop>'
        f"<seg>{phrase.upper()} <ph>&lt;br/&gt;</ph> CAT</seg></tuv>"
    )
    given_, expected = (
        TMX.format(tuv).replace("dog", phrase).encode("utf-16") for tuv in ("", added)
    )
    assert translate("a.tmx", given_) == expected


@given(phrase=PHRASES, how=SAVED)
def test_po_keeps_comments_and_marks_new_translations(translate, phrase, how):
    expected = (
        PO.replace('"dog"\nmsgstr ""', f'"{phrase}"\nmsgstr "{phrase.upper()}"')
        .replace("main.c:1\n", "main.c:1\n#, fuzzy\n")
        .replace("#, c-format", "#, c-format, fuzzy")
        .replace('[0] ""', '[0] "ONE CAT"')
        .replace('[1] ""', '[1] "%d CATS"')
        .replace("CHARSET", "UTF-8")
        .replace("Language: ", "Language: de")
        .replace("INTEGER; plural=EXPRESSION", "2; plural=(n != 1)")
    )
    assert translate("a.po", saved(PO.replace('"dog"', f'"{phrase}"'), how)) == saved(expected, how)


def test_a_translated_po_file_is_left_as_it_is(translate):
    done = translate("a.po", PO).replace("DOG", "Hund")
    assert translate("b.po", done) == done


@pytest.mark.parametrize(
    ("target", "forms"),
    [("ru", ["%d CATS"] * 3), ("ja", ["%d CATS"]), ("fr", ["ONE CAT", "%d CATS"])],
)
def test_po_plurals_follow_the_target_language(translate, target, forms):
    assert re.findall(r'msgstr\[\d\] "(.*)"', translate("a.pot", PO, target)) == forms


def test_android_and_i18next_plurals_follow_the_target_language(translate):
    android = translate("a.xml", SAMPLES["a.xml"].format("dog", "dogs"), "pl")
    assert re.findall(r"quantity=.(\w+)", android) == ["one", "other", "few", "many"]
    catalogue = translate("a.json", '{"n_one": "{{count}} dog", "n_other": "{{count}} dogs"}', "pl")
    assert json.loads(catalogue) == {"n_one": "{{count}} DOG"} | {
        f"n_{form}": "{{count}} DOGS" for form in ("other", "few", "many")
    }


@given(
    phrase=PHRASES,
    how=SAVED,
    mark=st.sampled_from(",;\t"),
    title=st.sampled_from(["", "Strings\n\n"]),
)
def test_tables_as_people_save_them(translate, phrase, how, mark, title):
    def table(new):
        return saved(
            f'{title}Key|English|DE\nk|"{phrase}"|{new}\n||\nl|tree|Baum\n'.replace("|", mark), how
        )

    assert translate("a.csv", table("")) == table(f'"{phrase.upper()}"')


def test_a_table_gets_a_column_and_no_formula(translate, write, tmp_path):
    assert translate("a.tsv", 'dog\n"cat" tree\n') == 'dog\tDOG\n"cat" tree\t"CAT" TREE\n'
    engine = Ufer()
    engine.translator = Model(lambda _: "=A1, B2")
    engine.translate_file(write("b.csv", "id,source\n1,dog\n"), tmp_path / "c.csv", plain=True)
    assert (tmp_path / "c.csv").read_text() == 'id,source,de\n1,dog," =A1, B2"\n'


def test_a_catalogue_keeps_what_its_output_has_translated(write):
    output = write("de.json", '{"a": "Hund", "b": ""}')
    shouting().translate_file(
        write("en.json", '{"a": "dog", "b": "cat", "c": "tree"}'), output, plain=True
    )
    assert json.loads(output.read_text()) == {"a": "Hund", "b": "CAT", "c": "TREE"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.po", 'msgid "a"\nmsgstr "b"\n\nmsgid "c"\nnonsense\n', "a.po, line 5: not valid PO"),
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "c\nmsgstr ""\n', "a.po, line 4: not valid PO"),
        ("a.json", '{\n"a": "b",\n}', "a.json, line [23]: not valid JSON"),
        ("a.json", "[" * 5000, "a.json, line 1: nested over 200 deep"),
        ("a.xml", "<resources>\n<string name='a'>b</resources>", "a.xml, line 2: not well-formed"),
        ("a.xml", "<resources>" * 5000, "a.xml, line 1: nested over 256 deep"),
        ("a.xlf", XLIFF_2.format(' trgLang="fr"', "", ""), "line 1: the file says fr where German"),
        ("a.csv", 'source,target\na,b\n"c,d\n', "a.csv, line 3: a quoted cell does not end"),
        ("a.csv", "a,b,c\n", "a.csv, line 1: expected a text and its translation"),
        ("a.csv", "key,de\na,b\n", "a.csv, line 1: expected a text and its translation"),
        ("a.md", b"a\n\xe4\n", "a.md, line 2: not UTF-8"),
    ],
)
def test_a_malformed_file_is_named_and_no_output_is_touched(tmp_path, name, content, message):
    source, output = tmp_path / "in", tmp_path / "out"
    for folder in (source, output):
        folder.mkdir()
        (folder / "0.md").write_text("dog")
    (source / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=message):
        shouting().translate_file(source, output, plain=True)
    assert [(file.name, file.read_text()) for file in output.iterdir()] == [("0.md", "dog")]


def test_an_external_entity_is_never_read(translate, write):
    secret = write("secret", "hidden")
    head = f'<!DOCTYPE resources [<!ENTITY s SYSTEM "{secret.as_uri()}">]>'
    text = head + "<resources><string name='a'>dog &s; cat</string></resources>"
    assert translate("a.xml", text) == text.replace("dog", "DOG").replace("cat<", "CAT<")


def test_a_folder_keeps_its_shape(tmp_path):
    for name, text in {
        "a/b.md": "dog",
        "a/c.png": "x",
        "l.xml": "<layout/>",
        ".git/d.txt": "e",
    }.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    shouting().translate_file(tmp_path / "in", tmp_path / "out", plain=True)
    files = (file for file in (tmp_path / "out").rglob("[!.]*") if file.is_file())
    assert {file.name: file.read_text() for file in files} == {
        "b.md": "DOG",
        "c.png": "x",
        "l.xml": "<layout/>",
    }


def test_a_short_string_gets_its_notes_and_neighbours_as_context():
    document = parse(PO.encode(), "a.po", detect_format("a.po"), EN, DE)
    dog, cat, _ = (s.context for s in add_context(document.units, document, "a zoo"))
    assert dog == ("a zoo", "menu; a note", "", ("one cat",), "")
    assert cat.neighbors == ("dog",)


def test_tmx_serves_as_parallel_text_and_tbx_as_a_glossary(write):
    memory = write("a.tmx", TMX.format("").encode("utf-16"))
    assert list(read_pairs(memory, EN, DE)) == [("tree & house", "Baum & Haus")]
    ((_, terms),) = Glossary(write("a.tbx", TBX), EN, DE).find_terms("the banks")
    assert [(term.target, term.sense) for term in terms] == [("Ufer", "")]


def test_the_command_translates_a_document_with_a_model(command, forward, write):
    page = write("a.html", "<p>The dog sees the cat.</p>\n")
    assert (
        command("translate", page, "--plain", "--model", forward)[1]
        == "<p>Der Hund sieht die Katze.</p>\n"
    )
