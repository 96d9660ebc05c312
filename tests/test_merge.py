"""What happens to an output that exists, and to the files around it."""

import json
import shutil
import subprocess

import pytest
from conftest import DATA, DE, EN, FR
from lxml import etree
from test_merge_properties import KEYED_FORMATS, read_directory, run_merge

from ufer import InputError, Ufer
from ufer.documents import open_document
from ufer.documents.merge import Merge
from ufer.documents.output import OutputChangedError
from ufer.documents.state import get_state_path
from ufer.text.languages import get_language

PO_HEADER = """msgid ""
msgstr ""
"Last-Translator: The team\\n"
"Language: de\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=n != 1;\\n"

"""
XLIFF = '<xliff version="1.2"><file source-language="en" target-language="de"><body>{}</body></file></xliff>'


def replace_in_file(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_po_file_is_merged_as_msgmerge_does_it(write):
    template = write(
        "ui.pot",
        '#: new.c:2\nmsgid "Open"\nmsgstr ""\n\nmsgid "Save"\nmsgstr ""\n\nmsgid "Quit"\nmsgstr ""\n',
    )
    kept = '# Ask sales\n#: {}\n#, fuzzy\n#| msgid "Opn"\nmsgid "Open"\nmsgstr ""\n"Öff"\n"nen"\n\n'
    old_entries = 'msgid "Print"\nmsgstr "Drucken"\n\n#~ msgid "Quit"\n#~ msgstr "Beenden"\n'
    output = write(
        "de.po", (PO_HEADER + kept.format("old.c:1") + old_entries).replace("\n", "\r\n")
    )
    (displaced,) = run_merge(template, output).displaced
    assert output.read_bytes().decode() == (
        PO_HEADER
        + kept.format("new.c:2")
        + '#, fuzzy\nmsgid "Save"\nmsgstr "m1 Save"\n\nmsgid "Quit"\nmsgstr "Beenden"\n\n'
        + '#~ msgid "Print"\n#~ msgstr "Drucken"\n'
    ).replace("\n", "\r\n")
    assert (displaced.translation, displaced.kept_in) == ("Drucken", output)


def test_a_changed_plural_keeps_the_old_form_and_stays_valid(write):
    entry = 'msgid "%d cat"\nmsgid_plural "%d {}"\nmsgstr[0] "{}"\nmsgstr[1] "{}"\n'
    output = write("de.po", PO_HEADER + entry.format("cat", "%d Katze", "%d Katzen"))
    (displaced,) = run_merge(write("a.pot", entry.format("cats", "", "")), output).displaced
    assert output.read_text() == (
        PO_HEADER
        + '# ufer: the source was "%d cat", translated as "%d Katzen"\n#, fuzzy\n'
        + entry.format("cats", "%d Katze", "m1 %d cats")
    )
    assert displaced.is_stale
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "-o", output.with_suffix(".mo"), output], check=True)


@pytest.mark.parametrize(
    ("name", "mark", "approval"),
    [
        ("a.po", "#, fuzzy\n", ""),
        ("v1.xlf", "needs-review-translation", "final"),
        ("v1.xlf", 'id="k"', 'id="k" approved="yes"'),
        ("v2.xlf", 'state="translated" subState="ufer:needs-review"', 'state="reviewed"'),
        ("a.tmx", '<prop type="x-state">needs-review</prop>', ""),
        ("keys.csv", "needs-review", "approved"),
    ],
)
def test_approving_machine_output_makes_it_human_work(write, tmp_path, name, mark, approval):
    render_source, read_targets = KEYED_FORMATS[name]
    output = tmp_path / f"de-{name}"
    run_merge(write(name, render_source([("k", "dog")])), output)
    replace_in_file(output, mark, approval)
    run_merge(write(name, render_source([("k", "dog"), ("l", "cat")])), output, "m2")
    assert read_targets(output.read_bytes()) == ["m1 dog", "m2 cat"]
    assert approval in output.read_text()


@pytest.mark.parametrize("name", ["v1.xlf", "v2.xlf", "a.tmx", "keys.csv", "keys.xml", "keys.json"])
def test_a_stale_translation_is_replaced_marked_and_named(write, tmp_path, name):
    render_source, read_targets = KEYED_FORMATS[name]
    output = tmp_path / f"de-{name}"
    run_merge(write(name, render_source([("k", "Lock the door")])), output)
    replace_in_file(output, "m1 Lock the door", "Tür abschließen")
    report = run_merge(write(name, render_source([("k", "Never lock it")])), output)
    state_path = get_state_path(output)
    assert read_targets(output.read_bytes()) == ["m1 Never lock it"]
    assert report.displaced == [("k", "Lock the door", "Tür abschließen", True, output, state_path)]
    state = json.loads(state_path.read_text())["languages"]["de"]
    assert state["retired"][0]["translation"] == "Tür abschließen"
    assert "Tür abschließen" in state["entries"][0]["review_notes"][0]


@pytest.mark.parametrize("name", ["a.po", "v1.xlf", "v2.xlf", "a.tmx", "keys.xml"])
def test_review_notes_stay_text_and_replace_earlier_ones(write, tmp_path, name):
    render_source, read_targets = KEYED_FORMATS[name]
    source, output = write(name, render_source([("k", "flag")])), tmp_path / f"de-{name}"
    for model in ("m1", "m2"):
        run_merge(source, output, model)
    if name != "keys.xml":
        run_merge(output, output, "m3", retranslate=True)
    assert output.read_text().count("ufer: test: a") == 1
    assert read_targets(output.read_bytes())[0].endswith(" flag")
    assert open_document(output, EN, DE).units[0].segment.context.comment in ("", "k")


@pytest.mark.parametrize("name", ["keys.json", "keys.xml"])
def test_an_output_without_a_state_file_is_human_work(write, name):
    render_source, read_targets = KEYED_FORMATS[name]
    output = write(f"de-{name}", render_source([("a", "Updates"), ("gone", "Weg")]))
    source = write(name, render_source([("a", "Updates"), ("b", "dog")]))
    report = run_merge(source, output, retranslate=True)
    assert read_targets(output.read_bytes()) == ["Updates", "m1 dog"]
    assert [(item.key, item.is_stale) for item in report.displaced] == [("gone", False)]
    assert "Weg" in get_state_path(output).read_text()


@pytest.mark.parametrize("name", ["array.json", "array.xml"])
def test_an_array_of_another_length_is_not_matched_by_position(write, name):
    render_source, read_targets = KEYED_FORMATS[name]
    output = write(f"de-{name}", render_source([("", "Hund")]))
    report = run_merge(write(name, render_source([("", "cat"), ("", "dog")])), output)
    assert read_targets(output.read_bytes()) == ["m1 cat", "m1 dog"]
    assert [item.translation for item in report.displaced] == ["Hund"]


def test_duplicate_texts_keep_their_own_translations(write):
    source, output = write("en.json", '["Open", "Open"]'), write("de.json", '["Öffnen", "Offen"]')
    run_merge(source, output)
    run_merge(write("en.json", '["New", "Open", "Open"]'), output)
    assert json.loads(output.read_text()) == ["m1 New", "Öffnen", "Offen"]


def test_dotted_keys_and_added_plural_forms_are_kept(write):
    source = write(
        "en.json", '{"x.y": "a", "x": {"y": "b"}, "n_one": "c", "n_other": "d", "z": "e"}'
    )
    human = {"x.y": "A", "x": {"y": "B"}, "n_one": "C", "n_other": "D", "n_zero": "Keine"}
    output = write("de.json", json.dumps(human))
    run_merge(source, output)
    assert json.loads(output.read_text()) == human | {"z": "m1 e"}


def test_xliff_keeps_states_notes_and_a_tools_segmentation(write):
    unit = '<trans-unit id="1"{}><source>Go. Stop.</source>{}</trans-unit>'
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    edited = unit.format(
        ' approved="yes"',
        f"<seg-source>{marks.format('Go.', 'Stop.')}</seg-source>"
        f"<target state='signed-off'>{marks.format('Los.', 'Halt.')}</target><note>Agreed</note>",
    )
    output = write("de.xlf", XLIFF.format(edited))
    added = '<trans-unit id="2"><source>dog</source></trans-unit>'
    report = run_merge(write("en.xlf", XLIFF.format(added + unit.format("", ""))), output)
    assert edited in output.read_text()
    assert (len(report), report.backups) == (1, [])


def test_a_table_keeps_added_columns_and_other_languages(write):
    output = write("all.csv", "\ufeffid;en;checked by;de\r\n1;dog;QA;Hund\r\n")
    source = write("en.csv", "id,en\n2,cat\n1,dog\n")
    for target in (DE, FR, DE):
        assert run_merge(source, output, target=target).backups == []
    assert output.read_bytes().decode() == (
        "\ufeffid;en;checked by;de;fr\r\n2;cat;;m1 cat;m1 cat\r\n1;dog;QA;Hund;m1 dog\r\n"
    )


def test_an_edit_that_the_merge_cannot_carry_over_is_kept_as_a_backup(write, tmp_path):
    render_source, _ = KEYED_FORMATS["keys.xml"]
    source, output = write("en.xml", render_source([("a", "dog")])), tmp_path / "de.xml"
    run_merge(source, output)
    replace_in_file(output, "<resources>", "<resources><!-- Use Sie -->")
    edited = output.read_text()
    assert (run_merge(source, output).backups, output.read_text()) == ([], edited)
    (backup,) = run_merge(write("en.xml", render_source([("b", "cat")])), output).backups
    assert backup.read_text() == edited


def test_in_place_a_row_with_a_new_source_and_translation_is_kept_and_marked(write):
    table = write("a.csv", "key,source,de,state\nk,dog,Hund,final\n")
    run_merge(table, table)
    table.write_text("key,source,de,state\nk,cat,Katze,final\n")
    assert len(run_merge(table, table).unconfirmed) == 1
    assert table.read_text() == "key,source,de,state\nk,cat,Katze,needs-review\n"


def test_a_bilingual_sources_own_translations_are_followed(write, tmp_path):
    output = tmp_path / "out.csv"
    for translation in ("", "Hund", "Köter"):
        run_merge(write("in.csv", f"en,de\ndog,{translation}\n"), output)
        assert output.read_text() == f"en,de\ndog,{translation or 'm1 dog'}\n"


def test_a_failed_entry_is_left_empty_and_tried_again(write):
    table = write("a.csv", "source,target\nfail,\n")
    for _ in range(2):
        assert [entry.result.source for entry in run_merge(table, table)] == ["fail"]
        assert table.read_text() == "source,target\nfail,\n"


@pytest.mark.parametrize("name", ["a.po", "keys.json"])
def test_an_edit_during_the_run_is_merged(write, tmp_path, name):
    render_source, read_targets = KEYED_FORMATS[name]
    output = tmp_path / f"de-{name}"
    run_merge(write(name, render_source([("a", "dog")])), output)

    def edit_output(segments):
        if segments:
            replace_in_file(output, "m1 dog", "Hund")

    run_merge(
        write(name, render_source([("a", "dog"), ("b", "cat")])), output, on_translate=edit_output
    )
    assert read_targets(output.read_bytes()) == ["Hund", "m1 cat"]


def test_an_editor_saves_through_the_merge_and_the_second_writer_is_refused(write, tmp_path):
    source, output = write("en.json", '{"a": "dog", "b": "cat"}'), tmp_path / "de.json"
    run_merge(source, output)
    first, second = (Merge(open_document(source, EN, DE), output) for _ in range(2))
    first.set_human_translation(first.document.units[0], "m1 dog")  # an approval
    first.save()
    second.set_human_translation(second.document.units[1], "Katze")
    with pytest.raises(OutputChangedError, match=r"de\.json: changed"):
        second.save()
    run_merge(source, output, "m2")
    assert json.loads(output.read_text()) == {"a": "m1 dog", "b": "m2 cat"}


def test_the_settings_hash_covers_what_machine_output_depends_on(forward, write):
    engine = Ufer(model=forward)
    options = [
        {},
        {"plain": True},
        {"beam": 2},
        {"context": "a zoo"},
        {"glossary": {"dog": "Hund"}},
    ]
    hashes = [engine.hash_settings(**given) for given in options]
    hashes += [
        Ufer(model="http://127.0.0.1:1", model_name=name).hash_settings() for name in ("a", "b")
    ]
    assert len(set(hashes)) == len(hashes)
    assert engine.hash_settings(glossary=write("terms.csv", "dog,Hund\r\n")) == hashes[4]


@pytest.mark.parametrize("name", ["a.json", "a.md", "a.txt", "a.xml", "a.pot"])
def test_an_output_that_is_its_source_is_refused(write, tmp_path, name):
    content = {"a.json": "[]", "a.xml": "<resources></resources>", "a.pot": ""}.get(name, "dog")
    source, link = write(name, content), tmp_path / "link"
    link.hardlink_to(source)
    outputs = [(source, source), (source, link)] + [(tmp_path, tmp_path)] * (name != "a.pot")
    for arguments in outputs:
        with pytest.raises(InputError, match="is a source file"):
            run_merge(*arguments)
    assert read_directory(tmp_path) == dict.fromkeys((name, "link"), content.encode())


def test_an_output_in_another_language_is_refused(write, tmp_path):
    source, output = write("en.json", '["dog"]'), tmp_path / "out.json"
    run_merge(source, output)
    with pytest.raises(InputError, match="holds translations into de, not fr"):
        run_merge(source, output, target=FR)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD", "line 1: the state file is damaged"),
        ("[]", "is damaged"),
        ('{"ufer_state": 9}', "needs a later ufer"),
    ],
)
def test_an_unreadable_state_file_is_refused(write, content, message):
    output = write("de.json", '["Hund"]')
    write(".de.json.ufer", content)
    with pytest.raises(InputError, match=message):
        run_merge(write("en.json", '["cat"]'), output)
    assert output.read_text() == '["Hund"]'


def test_a_state_file_of_format_1_opens(write):
    output = write("de.json", '{"a": "m1 dog"}')
    shutil.copy(DATA / "state-1.json", get_state_path(output))
    run_merge(write("en.json", '{"a": "dog", "b": "cat"}'), output, "m2")
    assert json.loads(output.read_text()) == {"a": "m2 dog", "b": "Katze"}


def test_a_directory_keeps_modes_and_refreshes_its_copies(tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    (source / "private").mkdir(mode=0o700, parents=True)
    copies = {
        "package.json": '{"name": "demo"}',
        "settings.json": '{"mode": "dark", "debug": false}',
        "requirements-dev.txt": "requests",
        "guide.rst": "Title",
        "run.sh": "true",
    }
    for name, text in (copies | {"private/a.md": "dog"}).items():
        (source / name).write_text(text)
    modes = {"private/a.md": 0o600, "run.sh": 0o755, "private": 0o700}
    for name, mode in modes.items():
        (source / name).chmod(mode)
    assert len(run_merge(source, output).copied) == len(copies)
    assert {name: (output / name).read_text() for name in copies} == copies
    assert {name: (output / name).stat().st_mode & 0o777 for name in modes} == modes
    assert get_state_path(output / "private/a.md").stat().st_mode & 0o777 == 0o600

    (source / "run.sh").write_text("false")
    (output / "guide.rst").write_text("Titel")
    assert run_merge(source, output).backups == []
    assert [(output / name).read_text() for name in ("run.sh", "guide.rst")] == ["false", "Titel"]
    (source / "guide.rst").write_text("New title")
    assert [backup.read_text() for backup in run_merge(source, output).backups] == ["Titel"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.pot", 'msgid "dog"\nmsgstr ""\n', "Language: pt_BR"),
        ("a.arb", '{"@@locale": "en", "a": "dog"}', '"pt_BR"'),
        ("v1.xlf", KEYED_FORMATS["v1.xlf"][0]([("k", "dog")]), 'target-language="pt-BR"'),
        ("a.tmx", KEYED_FORMATS["a.tmx"][0]([("k", "dog")]), 'xml:lang="pt-BR"'),
        ("a.html", '<html lang="en">dog', 'lang="pt-BR"'),
    ],
)
def test_headers_name_the_region(write, tmp_path, name, content, expected):
    run_merge(write(name, content), tmp_path / f"out-{name}", target=get_language("pt_br"))
    assert expected in (tmp_path / f"out-{name}").read_text()


def test_a_partly_translated_segmented_unit_is_completed(write):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    file = write(
        "a.xlf",
        XLIFF.format(
            f'<trans-unit id="1"><source>Go. Stop.</source><seg-source>{marks.format("Go.", "Stop.")}'
            f"</seg-source><target>{marks.format('Los.', '')}</target></trans-unit>"
        ),
    )
    for model in ("m1", "m2"):
        run_merge(file, file, model)
        assert etree.parse(file).xpath("//target/mrk/text()") == ["Los.", f"{model} Stop."]
