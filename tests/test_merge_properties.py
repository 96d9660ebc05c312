"""Sequences of source edits, human edits and reruns, for each format.

Files are written and read here with other code than ufer's readers.
"""

import csv
import io
import itertools
import json
import random
import re

import pytest
import yaml
from conftest import DE, EN
from lxml import etree
from translate.storage import properties, pypo

from ufer.documents.batch import read_batch
from ufer.pipeline.files import translate_batch
from ufer.pipeline.results import TranslationResult
from ufer.text.validation import ValidationWarning

SEEDS = range(3)
STEP_COUNT = 20


def run_merge(source, output, model="m1", target=DE, on_translate=None, **options):
    """Translate "x" as "m1 x". "fail" in a text fails it, and "flag" adds a warning."""

    def translate(segments, approved):
        if on_translate:
            on_translate(segments)
        for text in (segment.text for segment in segments):
            warnings = (ValidationWarning("test", "a <b> -- & c\n#"),) * bool(
                re.search("fail|flag", text)
            )
            translation = text if "fail" in text else f"{model} {text}"
            yield TranslationResult(text, translation, translation, warnings=warnings)

    batch = read_batch(source, output, None, EN, target)
    batch.check_sources_survive()
    return translate_batch(batch, translate, model, **options)


def join_rows(head, row, tail):
    return lambda entries: head + "".join(row.format(*entry) for entry in entries) + tail


def read_po(data):
    entries = pypo.pofile.parsestring(data).units
    return [str(entry.target) for entry in entries if entry.istranslatable()]


def read_xml(expression):
    return lambda data: [node.text or "" for node in etree.fromstring(data).xpath(expression)]


def read_csv(data):
    return [row["de"] for row in csv.DictReader(io.StringIO(data.decode()))]


def read_properties(personality):
    return lambda data: [
        unit.source
        for unit in properties.propfile(io.BytesIO(data), personality, "utf-8").units
        if unit.name
    ]


def render_string_catalog(entries):
    strings = {
        key: {"localizations": {"en": {"stringUnit": {"state": "translated", "value": text}}}}
        for key, text in entries
    }
    return json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2)


def read_string_catalog(data):
    entries = json.loads(data)["strings"].values()
    missing = {"stringUnit": {"value": ""}}
    return [entry["localizations"].get("de", missing)["stringUnit"]["value"] for entry in entries]


KEYED_FORMATS = {
    "a.po": (join_rows("", 'msgctxt "{}"\nmsgid "{}"\nmsgstr ""\n\n', ""), read_po),
    "v1.xlf": (
        join_rows(
            '<xliff version="1.2"><file source-language="en"><body>',
            '\n <trans-unit id="{}">\n  <source>{}</source>\n </trans-unit>',
            "</body></file></xliff>",
        ),
        read_xml("//target"),
    ),
    "v2.xlf": (
        join_rows(
            '<xliff version="2.0" srcLang="en"><file id="f">',
            '\n<unit id="{}"><segment><source>{}</source></segment></unit>',
            "</file></xliff>",
        ),
        read_xml("//target"),
    ),
    "a.tmx": (
        join_rows(
            "<tmx><body>",
            '\n<tu tuid="{}"><tuv xml:lang="en"><seg>{}</seg></tuv></tu>',
            "</body></tmx>",
        ),
        read_xml("//tuv[@xml:lang='de']/seg"),
    ),
    "keys.csv": (join_rows("key,source,state\n", "{},{},\n", ""), read_csv),
    "keyless.csv": (join_rows("source\n", "{1}\n", ""), read_csv),
    "keys.xml": (
        join_rows("<resources>", '\n <string name="{}">{}</string>', "\n</resources>"),
        read_xml("//string"),
    ),
    "array.xml": (
        join_rows(
            '<resources><string-array name="a">',
            "\n<item>{1}</item>",
            "</string-array></resources>",
        ),
        read_xml("//item"),
    ),
    "keys.json": (lambda rows: json.dumps(dict(rows)), lambda data: [*json.loads(data).values()]),
    "array.json": (lambda rows: json.dumps([text for _, text in rows]), json.loads),
    "keys.yml": (
        join_rows("en:\n", "  {}: {} # kept\n", "size: 1\n"),
        lambda data: [*yaml.safe_load(data)["de"].values()],
    ),
    "array.yml": (join_rows("", "- '{1}'\n", ""), yaml.safe_load),
    "a.properties": (join_rows("", "# kept\n{} = {}\n", ""), read_properties("java-utf8")),
    "a.strings": (join_rows("", '/* kept */\n"{}" = "{}";\n', ""), read_properties("strings-utf8")),
    "a.xcstrings": (render_string_catalog, read_string_catalog),
    "a.resx": (
        join_rows("<root>", '\n <data name="{}"><value>{}</value></data>', "</root>"),
        read_xml("//value"),
    ),
    "id.ts": (
        join_rows(
            "<TS><context>",
            '<message id="{}"><source>{}</source><translation type="unfinished"/></message>',
            "</context></TS>",
        ),
        read_xml("//translation"),
    ),
    "a.ts": (
        join_rows(
            "<TS><context><name>Main</name>",
            "\n <message><source>{1}</source><comment>{0}</comment></message>",
            "</context></TS>",
        ),
        read_xml("//translation"),
    ),
}
UNKEYED_FORMATS = {
    "a.txt": join_rows("", "{1}\n", ""),
    "a.md": join_rows("", "{1}\n\n", ""),
    "a.html": join_rows("", "<p>{1}</p>\n", ""),
    "a.mdx": join_rows("import A from 'a'\n\n", "<A>\n  {1}\n</A>\n", ""),
    "a.srt": join_rows("", "1\n00:00:01,000 --> 00:00:02,000\n- {1}\n\n", ""),
    "a.vtt": join_rows("WEBVTT\n\n", "00:01.000 --> 00:02.000\n<v Ann>{1}\n\n", ""),
}


def edit_source(rng, entries, removed, serials):
    """Make one random edit. Each text is unique and ends in ";", so none is part of another."""
    serial, index = next(serials), rng.randrange(len(entries))
    key, text = f"k{serial}", f"{rng.choice(['text', 'text', 'text', 'flag', 'fail'])} {serial};"
    match rng.choice(["insert", "change", "delete", "shuffle", "rename", "restore"]):
        case "insert":
            entries.insert(index, (key, text))
        case "change":
            removed.append(entries[index])
            entries[index] = (entries[index][0], text)
        case "delete" if len(entries) > 1:
            removed.append(entries.pop(index))
        case "shuffle":
            rng.shuffle(entries)
        case "rename":
            entries[index] = (key, entries[index][1])
        case "restore" if removed:
            old = removed.pop(rng.randrange(len(removed)))
            removed += [entry for entry in entries if entry[0] == old[0]]
            entries[:] = [entry for entry in entries if entry[0] != old[0]] + [old]


def read_directory(directory):
    return {file.name: file.read_bytes() for file in directory.iterdir()}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", KEYED_FORMATS)
def test_human_translations_follow_their_source_and_are_never_lost(tmp_path, name, seed):
    render_source, read_targets = KEYED_FORMATS[name]
    rng, serials = random.Random(seed), itertools.count(10)
    source, output = tmp_path / name, tmp_path / "out" / name
    output.parent.mkdir()
    entries, removed = [(f"k{n}", f"text {n};") for n in range(3)], []
    human, model = {}, "m0"  # the person's translation of each source text
    for _ in range(STEP_COUNT):
        source.write_text(render_source(entries))
        run_merge(source, output, model, retranslate=rng.random() < 0.1)
        targets = read_targets(output.read_bytes())
        for (_, text), target in zip(entries, targets, strict=True):
            machine = ("", text) if "fail" in text else (f"{model} {text}",)
            assert target in ((human[text],) if text in human else machine)
        files = read_directory(output.parent)
        assert all(text.encode() in b"".join(files.values()) for text in human.values())
        assert not [file for file in files if file.endswith(".bak")]

        rerun = run_merge(source, output, model)
        assert all("fail" in entry.result.source for entry in rerun)
        assert (read_directory(output.parent), rerun.displaced) == (files, [])

        for (_, text), target in zip(entries, targets, strict=True):
            if target and rng.random() < 0.2:
                human[text] = f"human {next(serials)};"
                output.write_bytes(
                    output.read_bytes().replace(target.encode(), human[text].encode())
                )
        for _ in range(rng.randrange(3)):
            edit_source(rng, entries, removed, serials)
        model = rng.choice([model, model, f"m{next(serials)}"])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "name", ["v1.xlf", "v2.xlf", "a.tmx", "keys.csv", "keyless.csv", "a.xcstrings", "id.ts"]
)
def test_in_place_no_translation_stays_on_a_changed_source(tmp_path, name, seed):
    render_source, read_targets = KEYED_FORMATS[name]
    rng, serials, file = random.Random(seed), itertools.count(10), tmp_path / name
    texts, human = [f"text {n};" for n in range(4)], {}
    file.write_text(render_source([(f"k{n}", text) for n, text in enumerate(texts)]))
    for _ in range(STEP_COUNT):
        run_merge(file, file)
        targets, files = read_targets(file.read_bytes()), read_directory(tmp_path)
        assert targets == [human.get(text, f"m1 {text}") for text in texts]
        assert all(text.encode() in b"".join(files.values()) for text in human.values())
        assert (run_merge(file, file), read_directory(tmp_path)) == ([], files)
        index, serial = rng.randrange(len(texts)), next(serials)
        old = targets[index] if rng.random() < 0.5 else texts[index]
        if old == texts[index]:
            new = texts[index] = f"text {serial};"
        else:
            new = human[texts[index]] = f"human {serial};"
        file.write_text(re.sub(f"(?<!m1 ){old}", new, file.read_text()))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", UNKEYED_FORMATS)
def test_an_edited_file_without_keys_is_kept_as_a_backup(tmp_path, name, seed):
    rng, serials = random.Random(seed), itertools.count(10)
    source, output = tmp_path / name, tmp_path / "out" / name
    output.parent.mkdir()
    entries, removed, edited_versions = [(f"k{n}", f"text {n};") for n in range(3)], [], []
    for _ in range(STEP_COUNT):
        source.write_text(UNKEYED_FORMATS[name](entries))
        run_merge(source, output)
        expected = [(key, text if "fail" in text else f"m1 {text}") for key, text in entries]
        assert output.read_text() == UNKEYED_FORMATS[name](expected)
        backups = [file.read_text() for file in output.parent.glob("*.bak")]
        assert sorted(backups) == sorted(edited_versions)

        files, rerun = read_directory(output.parent), run_merge(source, output)
        assert read_directory(output.parent) == files
        assert not rerun or "fail" in source.read_text()

        if rng.random() < 0.3:
            edited_versions.append(f"{output.read_text()}human {next(serials)};")
            output.write_text(edited_versions[-1])
        for _ in range(rng.randrange(3)):
            edit_source(rng, entries, removed, serials)
