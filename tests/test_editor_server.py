"""The editor's back end, through its routes."""

import json

import pytest
from conftest import DATA, DE, EN
from editor_mocks import CATALOG, create_file_app, create_scripted_engine
from fastapi.testclient import TestClient

from ufer import Ufer
from ufer.editing.terminology import Glossary
from ufer.server.app import create_app
from ufer.server.editor.text_session import TextSession
from ufer.server.service import Service


class Client:
    def __init__(self, app):
        self.http, self.rows, self.revision = TestClient(app, "http://127.0.0.1"), [], ""

    def post(self, name, status=200, **fields):
        sources = [row["source"] for row in self.rows]
        response = self.http.post(f"/editor/{name}", json={"sources": sources} | fields)
        assert response.status_code == status, response.text
        return response.json()

    def load_text(self, source, translation=""):
        self.rows = self.post("text", source=source, translation=translation)
        return self.rows[0]

    def pick(self, row, source_word, word, occurrence=0, **fields):
        start = -1
        for _ in range(occurrence + 1):
            start = row["source"].index(source_word, start + 1)
        span = [start, start + len(source_word)]
        return self.post("pick", row=row, sourceSpan=span, word=word, **fields)

    def save(self, *rows, status=200, **fields):
        result = self.post("save", status, revision=self.revision, rows=rows, **fields)
        self.revision = result.get("revision", self.revision)
        return result


@pytest.fixture(scope="module")
def scripted(encoder):
    with create_scripted_engine(encoder) as engine:
        yield engine


@pytest.fixture
def client(scripted):
    return Client(create_app(Service(scripted)))


@pytest.fixture
def open_files(scripted):
    def open_files(*paths, **options):
        client = Client(create_file_app(scripted, *paths, **options))
        opened = client.post("open")
        client.rows, client.revision = opened["rows"], opened["revision"]
        return client

    return open_files


def list_marked_words(row):
    return [
        (row["source"][slice(*mark["sourceSpan"])], row["text"][slice(*mark["targetSpan"])])
        for mark in row["marks"]
    ]


def test_an_edit_is_marked_at_its_own_occurrence(client):
    row = client.load_text("The money is in the bank. We sat on the bank. We sat on the bank.")
    assert [mark["sourceSpan"][0] for mark in row["marks"]] == [40, 60]
    assert [mark["targetSpan"][0] for mark in row["marks"]] == [39, 58]
    assert list_marked_words(row) == [("bank", "Ufer")] * 2
    assert "“Bank” means: an institution" in row["marks"][0]["reason"]


def test_a_pick_changes_one_of_two_equal_words_in_a_sentence(client):
    row = client.load_text(
        "We sat on the bank and slept on the bank.",
        "Wir saßen an der Bank und schliefen an der Bank.",
    )
    row = client.pick(row | {"marks": []}, "bank", "Ufer", occurrence=1)["row"]
    assert row["text"] == "Wir saßen an der Bank und schliefen am Ufer."


def test_restoring_one_edit_keeps_the_other_in_its_sentence(client):
    row = client.load_text("He drew with a ruler on the bank.")
    assert row["text"] == "Er zeichnete mit einem Lineal am Ufer."
    row = client.post("restore", row=row, markId=row["marks"][1]["id"])["row"]
    assert row["text"] == "Er zeichnete mit einem Lineal an der Bank."
    assert list_marked_words(row) == [("ruler", "Lineal"), ("bank", "Bank")]
    assert (
        client.post("restore", row=row, markId=row["marks"][0]["id"])["row"]["text"] == row["draft"]
    )


def test_restoring_an_edit_keeps_retyped_text(client):
    row = client.load_text("We sat on the bank.")
    row = client.post("retype", row=row, text="Wir hockten lange am Ufer.")
    row = client.post("restore", row=row, markId=row["marks"][0]["id"])["row"]
    assert row["text"] == "Wir hockten lange an der Bank."


def test_picking_the_drafts_word_rejects_the_suggestion(client):
    row = client.load_text("We sat on the bank.", "Wir saßen an der Bank.")
    (mark,) = client.pick(row, "bank", "Bank")["row"]["marks"]
    assert (mark["state"], mark["word"]) == ("rejected", "Ufer")


def test_a_word_that_cannot_be_inflected_is_only_offered(client):
    row = client.load_text("We sat on the bank.", "Wir saßen an der Bank.")
    result = client.pick(row, "bank", "Xqzzy", isTyped=True)
    assert result["row"]["text"] == row["text"]
    assert [variant["text"] for variant in result["variants"]] == ["Wir saßen an der Xqzzy."]


def test_a_target_word_leads_to_its_source_words_senses(client):
    row = client.load_text("🙂 The money is in the bank.", "🙂 Das Geld ist in der Bank.")
    info = client.post("word", row=row, targetSpan=[22, 26])
    assert (info["sourceSpan"], info["currentWord"]) == ([22, 26], "Bank")
    assert sum(sense["probability"] for sense in info["senses"]) == pytest.approx(1)
    assert client.post("word", row=row, targetSpan=[900, 901])["senses"] == []


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("Eins.\n\n\nZwei.\n", ["One.", "", "", "Two.", ""]),
        ("Eins.\nZwei.", ["One.", "Two."]),
        ("Eins. Zwei.", ["One.\n\nTwo."]),
    ],
)
def test_pasted_paragraphs_are_paired_and_the_translation_is_kept(client, translation, expected):
    client.load_text("One.\n\nTwo.", translation)
    assert [row["source"] for row in client.rows] == expected
    assert "\n".join(row["text"] for row in client.rows) == translation


def test_the_glossary_has_one_word_for_each_sense(client, write):
    terms = [
        ["bank", "Ufer", "land"],
        *[["bank", "Damm", "land"]] * 2,
        ["bank", "=Bank", 'a "firm"'],
    ]
    text = client.post("glossary", terms=terms)
    assert "\t=Bank" not in text
    glossary = Glossary(write("glossary.tsv", text), EN, DE)
    assert {term.sense: term.target[-4:] for term in glossary.terms} == {
        "land": "Damm",
        'a "firm"': "Bank",
    }


def test_a_pick_keeps_markup_and_shortcuts(open_files, write):
    entry = '#, c-format\nmsgid "_Sit on <b>the bank</b> with %s"\nmsgstr "Mit %s <b>an der Bank</b> _sitzen"\n'
    client = open_files(write("de.po", entry))
    row = client.pick(client.rows[0], "bank", "Ufer")["row"]
    assert row["text"] == "Mit %s <b>am Ufer</b> _sitzen"
    assert list_marked_words(row) == [("bank", "Ufer")]


@pytest.mark.parametrize("encode", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_saving_changes_only_the_accepted_words(open_files, write, tmp_path, scripted, encode):
    path, review = write("de.po", encode(CATALOG)), tmp_path / "review.json"
    client = open_files(path, review=review)
    assert not review.exists()
    first, flagged, rejected, _ = client.rows
    for row in (flagged, rejected):
        row["marks"][0]["state"] = "rejected"
    assert (
        client.save(client.pick(first, "bank", "Böschung")["row"], flagged, rejected)[
            "changedCount"
        ]
        == 1
    )
    assert (
        path.read_bytes()
        == encode(CATALOG.replace("saßen an der Bank", "saßen an der Böschung")).encode()
    )
    assert sorted(file.name for file in tmp_path.iterdir()) == ["de.po", "review.json"]
    verdicts = [(f["status"], f["better"]) for f in json.loads(review.read_text())["findings"]]
    assert verdicts == [("accepted", "Böschung"), ("rejected", ""), ("rejected", "Ufer")]
    assert scripted.check_file(path, review=review) == []

    client.save(first, savedVerdicts={first["id"]: [first["marks"][0]["id"]]})
    assert path.read_bytes() == encode(CATALOG).encode()
    assert json.loads(review.read_text())["findings"][0]["status"] == "open"


@pytest.mark.parametrize(
    ("suffix", "template"),
    [
        ("txt", "{}\n\n{}\n"),
        ("md", "# {}\n\n{}\n"),
        ("json", '{{\n\t"a": "{}",   "b": "{}"}}'),
        ("yaml", "a: {}  # note\nb: {}\n"),
        ("xml", '<resources><string name="a">{}</string><string name="b">{}</string></resources>'),
        ("srt", "1\n00:00:01,000 --> 00:00:04,000\n{}\n\n2\n00:00:05,000 --> 00:00:08,000\n{}\n"),
    ],
)
def test_a_pair_of_files_is_saved_with_no_other_change(open_files, write, suffix, template):
    source = write(f"en.{suffix}", template.format("The dog sleeps.", "We sat on the bank."))
    path = write(f"de.{suffix}", template.format("Der Hund schläft.", "Wir saßen an der Bank."))
    client = open_files(source, path)
    client.save(client.pick(client.rows[-1], "bank", "Ufer")["row"])
    assert path.read_text() == template.format("Der Hund schläft.", "Wir saßen am Ufer.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "en.json",
            '{"a": "The dog sleeps.", "b": "We sat on the bank.", "c": "They slept on the bank."}',
        ),
        (
            "en.pot",
            'msgid "The dog sleeps."\nmsgstr ""\n\nmsgid "We sat on the bank."\nmsgstr ""\n\nmsgid "They slept on the bank."\nmsgstr ""\n',
        ),
    ],
)
def test_approved_and_picked_entries_survive_a_retranslation(
    open_files, write, scripted, name, content
):
    source = write(name, content)
    path = source.with_name("de.json" if name == "en.json" else "de.po")
    scripted.translate_file(source, path)
    client = open_files(*([source, path] if name == "en.json" else [path]))
    assert [row["needsReview"] for row in client.rows] == [True] * 3
    picked = client.pick(client.rows[1], "bank", "Böschung")["row"]
    assert client.save(client.rows[0] | {"needsReview": False}, picked)["notice"] == ""
    entries = scripted.translate_file(source, path, retranslate=True)
    assert [entry.result.source for entry in entries] == ["They slept on the bank."]
    assert "an der Böschung" in path.read_text()


@pytest.mark.parametrize("changed_name", ["en.txt", "de.txt"])
def test_a_file_that_changed_on_disk_is_not_overwritten(open_files, write, tmp_path, changed_name):
    source, path = (
        write("en.txt", "We sat on the bank.\n"),
        write("de.txt", "Wir saßen an der Bank.\n"),
    )
    client = open_files(source, path, review=tmp_path / "review.json")
    row = client.pick(client.rows[0], "bank", "Ufer")["row"]
    write(changed_name, (tmp_path / changed_name).read_text().replace(".", "!"))
    expected = path.read_bytes()
    client.save(row, status=409)
    client.post("open")  # as another tab would
    client.save(row, status=409)
    assert path.read_bytes() == expected
    assert not (tmp_path / "review.json").exists()


@pytest.mark.parametrize(
    ("suffix", "template", "text"),
    [
        ("txt", "{}\n", "Zwei\nZeilen"),
        ("xml", '<resources><string name="a">{}</string></resources>', "a < b"),
    ],
)
def test_text_that_breaks_the_format_is_refused(open_files, write, suffix, template, text):
    path = write(f"de.{suffix}", original := template.format("Der Hund schläft."))
    client = open_files(write(f"en.{suffix}", template.format("The dog sleeps.")), path)
    assert (
        "line 1: the new translation"
        in client.save(client.rows[0] | {"text": text}, status=400)["error"]
    )
    assert path.read_text() == original


def test_a_missing_key_is_shown_and_cannot_be_saved(open_files, write):
    source = write("en.json", '{"a": "The dog sleeps.", "b": "We sat on the bank."}')
    client = open_files(source, write("de.json", '{"a": "Der Hund schläft."}'))
    assert [row["isReadOnly"] for row in client.rows] == [False, True]
    assert "lacks b" in client.save(client.rows[1] | {"text": "Ufer"}, status=400)["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:8080"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example"}, 403),
        ({"Content-Type": "text/plain; json"}, 415),
    ],
)
def test_the_review_server_refuses_other_origins(open_files, write, headers, status):
    client = open_files(path := write("de.po", CATALOG))
    body = {"revision": client.revision, "rows": [client.rows[0] | {"text": "Anders."}]}
    response = client.http.post("/editor/save", json=body, headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers
    assert path.read_text() == CATALOG


def test_the_review_server_serves_no_other_file(open_files, write):
    client = open_files(write("de.po", CATALOG))
    statuses = [
        client.http.get(path).status_code
        for path in ("/static/main.js", "/de.po", "/static/..%2Fapp.py")
    ]
    assert statuses == [200, 404, 404]


def test_the_editors_routes_need_the_api_key(scripted):
    client = Client(create_app(Service(scripted), "secret"))
    client.post("text", 403, source="The dog sleeps.")
    assert (
        client.post("text", source="The dog sleeps.", api_key="secret")[0]["text"]
        == "Der Hund schläft."
    )


def test_review_names_a_bad_input_before_it_listens(command, write, tmp_path):
    assert "no such file" in command("review", tmp_path / "de.po")[2]
    assert "is a directory" in command("review", tmp_path)[2]
    assert (
        "name its translation too" in command("review", write("de.txt", "Hallo."), "--port", 0)[2]
    )
    assert (
        "in use for something else"
        in command("review", path := write("de.po", CATALOG), "--review", path)[2]
    )


def test_marks_follow_their_words_when_sentences_are_added_and_joined(client):
    row = client.load_text("We sat on the bank. The dog sleeps. They slept on the bank.")
    text = "Neu. Ganz neu. Wir saßen am Ufer. Der Hund schläft, und sie schliefen am Ufer."
    row = client.post("retype", row=row, text=text)
    assert [mark["targetSpan"][0] for mark in row["marks"]] == [
        text.index("Ufer"),
        text.rindex("Ufer"),
    ]
    row = client.post("retype", row=row, text="Wir saßen am Ufer.")
    assert [mark["state"] for mark in row["marks"]] == ["applied", "edited"]


@pytest.mark.parametrize("has_lexicon", [True, False])
def test_a_word_is_replaced_from_another_source_language(reverse, encoder, has_lexicon):
    lexicons = [DATA / "ding.txt"] * has_lexicon
    service = Service(Ufer("de", "en", model=reverse, encoder=encoder, lexicons=lexicons))
    TextSession(service).warm_up()
    client = Client(create_app(service))
    row = client.load_text("Der Hund sieht die Katze.", "The dog sees the cat.")
    result = client.pick(row, "Hund", "hound", targetSpan=[4, 7], isTyped=True)
    assert result["row"]["text"] == "The hound sees the cat."
