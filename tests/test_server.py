import asyncio
import json
import logging
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import tiny
from conftest import EN
from fastapi.testclient import TestClient
from libretranslatepy import LibreTranslateAPI

from ufer import Ufer
from ufer.pipeline.drafting import translate_segments
from ufer.pipeline.results import Change, TranslationResult
from ufer.server import messages, scheduler
from ufer.server.app import create_app
from ufer.server.listener import redact_log_arguments
from ufer.server.service import Service
from ufer.text.segments import Segment
from ufer.text.words import Occurrence

DIRECTION = {"source": "en", "target": "de", "api_key": "secret"}


@pytest.fixture
def post(served):
    def post(path, **fields):
        response = httpx.post(f"{served}/{path}", json=DIRECTION | fields, timeout=120)
        return response.status_code, response.json()

    return post


def test_a_libretranslate_client_works(served):
    client = LibreTranslateAPI(served, "secret")
    assert client.translate("The dog sees the cat.", "en", "de") == "Der Hund sieht die Katze."
    assert client.detect("Die Kinder spielen jeden Tag im Garten.")[0]["language"] == "de"
    assert client.languages()[0] == {"code": "en", "name": "English", "targets": ["de"]}


def test_lists_html_and_detection(post):
    texts = ["<p id=a>The dog sees the cat.</p>", ""]
    _, answer = post("translate", q=texts, format="html", source="auto", alternatives=2)
    assert answer["translatedText"] == ["<p id=a>Der Hund sieht die Katze.</p>", ""]
    assert answer["alternatives"] == [[], []]
    assert [detected["language"] for detected in answer["detectedLanguage"]] == ["en", "en"]


def test_sixteen_clients_each_get_their_own_answers(served):
    pairs = tiny.build_toy_pairs({n: facts for n, facts in tiny.NOUNS.items() if n.islower()})[:64]
    with ThreadPoolExecutor(16) as pool:
        answers = pool.map(
            lambda pair: LibreTranslateAPI(served, "secret").translate(pair[0], "en", "de"), pairs
        )
    assert list(answers) == [german for _, german in pairs]


@pytest.mark.usefixtures("doubted_banks")
def test_ufers_own_endpoints(post, served, monkeypatch):
    monkeypatch.setattr("ufer.senses.tagging._PROBE_SENTENCE_COUNT", 40)
    _, checked = post(
        "check",
        q="Hi.\nThe dog sees the bank.",
        translation="Ho.\nDer Hund sieht die Bank.",
        threshold=0,
    )
    assert [(finding["line"], finding["better"]) for finding in checked["findings"]] == [
        (2, "Ufer")
    ]
    assert post("word", q="The *bank*.")[1]["translations"][0]["word"] == "Ufer"
    assert post("senses", q="The *riverbank*.")[1]["words"][0]["senses"][0]["id"] == "09415584-n"
    described = httpx.get(f"{served}/openapi.json").json()["paths"]
    assert set(described) == {
        "/translate",
        "/languages",
        "/detect",
        "/check",
        "/word",
        "/senses",
        "/hints",
        "/lint",
        "/health",
        "/translate_file",
    }


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({}, 400, "Invalid request: missing q parameter"),
        ({"q": "a", "target": "fr"}, 400, "fr is not supported"),
        ({"q": "a", "format": "pdf"}, 400, "Invalid request: format"),
        ({"q": "a" * (messages.MAX_CHARACTERS + 1)}, 400, "at most 50000 characters"),
        ({"q": ["a" * 30_000] * 2}, 400, "at most 50000 characters"),
        ({"q": "a" * messages.MAX_BYTES}, 413, "larger than"),
        ({"q": "a", "api_key": "wrong"}, 403, "Invalid API key"),
    ],
)
def test_errors_have_libretranslates_shape(post, fields, status, message):
    code, answer = post("translate", **fields)
    assert (code, list(answer)) == (status, ["error"])
    assert message in answer["error"]


def test_a_foreign_host_name_is_refused_on_loopback(served):
    assert (
        httpx.get(f"{served}/languages", headers={"Host": "elsewhere.example"}).status_code == 403
    )


def test_no_text_is_logged(post, engine, monkeypatch, caplog):
    monkeypatch.setattr(engine, "translate_lines", lambda *_, **options: int("private"))
    assert post("translate", q="private") == (500, {"error": "Cannot process the text"})
    record = logging.makeLogRecord({"msg": "left as it is: %.60r", "args": ("private",)})
    redact_log_arguments(record)
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text + record.getMessage()


def test_weblates_requests(served, post):
    assert [row["code"] for row in httpx.get(f"{served}/languages").json()] == ["en", "de"]
    texts = ["The [X7X] sees the cat.", "The dog sees the cat."]
    expected = ["Das [X7X] sieht die Katze.", "Der Hund sieht die Katze."]
    assert post("translate", q=texts) == (200, {"translatedText": expected})


def test_weblate_can_save_a_server_for_another_pair(reverse):
    client = TestClient(create_app(Service(Ufer("de", "en", model=reverse)), is_loopback=False))
    responses = [client.post("/translate", json=DIRECTION | {"q": [q]}) for q in ("test", "dog")]
    assert [response.status_code for response in responses] == [200, 400]


def test_libretranslates_other_endpoints(served, post):
    assert httpx.get(f"{served}/health").json() == {"status": "ok"}
    settings = httpx.get(f"{served}/frontend/settings").json()
    assert settings.keys() >= {"apiKeys", "filesTranslation", "frontendTimeout", "suggestions"}
    assert ".po" in settings["supportedFilesFormat"]
    [detected] = post("detect", q=["Die Kinder spielen", "jeden Tag im Garten."])[1]
    assert detected["language"] == "de"


def test_auto_translates_only_the_source_language(post):
    texts = ["The dog sees the cat.", "Die Kinder spielen jeden Tag im Garten."]
    _, answer = post("translate", q=texts, source="auto")
    assert answer["translatedText"] == ["Der Hund sieht die Katze.", texts[1]]
    french = "Les enfants jouent chaque jour dans le jardin."
    assert post("translate", q=french, source="auto") == (400, {"error": "fr is not supported"})


def test_a_file_is_translated_and_downloaded(served):
    def upload(name, content):
        files = {"file": (name, content)}
        return httpx.post(
            f"{served}/translate_file", data=DIRECTION, files=files, timeout=120
        ).json()

    url = upload("en.json", b'{"a": "The dog sees the cat."}')["translatedFileUrl"]
    assert httpx.get(url).json() == {"a": "Der Hund sieht die Katze."}
    assert httpx.get(f"{served}/download_file/other.json").status_code == 404
    assert "format not supported" in upload("a.docx", b"PK")["error"]
    assert upload("en.json", b"{")["error"].startswith("en.json")


@pytest.mark.parametrize(
    ("has_glossary", "api_key", "expected"),
    [(False, None, "*"), (True, "k", "*"), (True, None, None)],
)
def test_cors_exposes_no_private_data(engine, write, has_glossary, api_key, expected):
    glossary = write("terms.tsv", "bank\tUfer\n") if has_glossary else None
    client = TestClient(create_app(Service(engine, glossary=glossary), api_key, is_loopback=False))
    headers = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    for response in (
        client.options("/translate", headers=headers),
        client.post("/translate", headers=headers),
    ):
        assert response.headers.get("access-control-allow-origin") == expected


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_requests_take_turns_and_share_no_context(engine, monkeypatch, separator):
    chunks = []

    def translate_lines(segments, **_):
        chunks.append(segments)
        return [TranslationResult(s.text, s.text.upper(), s.text) for s in segments]

    async def translate_both():
        service = Service(engine)
        requests = (
            messages.TranslateRequest(q=text, **DIRECTION) for text in (long_text, "Hello.")
        )
        return await asyncio.gather(*map(service.translate_text, requests))

    monkeypatch.setattr(engine, "translate_lines", translate_lines)
    long_text = separator.join(["The dog sees the cat."] * 2200)
    answers = asyncio.run(translate_both())
    assert [answer["translatedText"] for answer in answers] == [long_text.upper(), "HELLO."]
    (short,) = next(chunk for chunk in chunks[:5] if chunk[0].text == "Hello.")
    assert len(chunks) > 50
    assert (short.text, short.context.document) == ("Hello.", " ")
    assert max(sum(len(s.text) for s in chunk) for chunk in chunks) <= scheduler.CHUNK_CHARACTERS


def test_a_long_segment_is_not_split_within_a_plural():
    plural = "{n, plural, other {" + "They see # cats. " * 60 + "}}"
    text = "The dog sleeps. " * 60 + plural
    parts = [part.text for part in scheduler.split_segment(Segment(text), EN)]
    assert "".join(parts) == text
    assert len(parts) > 1
    assert plural in parts[-1]


def test_a_full_queue_is_refused(post, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_REQUESTS", 0)
    assert post("translate", q="a")[0] == 429


def open_request(url, body, length):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port))
    head = "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {length}\r\n\r\n{body}".encode())
    return connection


def test_a_disconnected_client_gets_no_more_chunks(served, post, engine, monkeypatch):
    started, release, chunks = threading.Event(), threading.Event(), []

    def translate_lines(segments, **_):
        chunks.append(segments)
        started.set()
        release.wait(30)
        return [TranslationResult(s.text, s.text, s.text) for s in segments]

    monkeypatch.setattr(engine, "translate_lines", translate_lines)
    body = json.dumps(DIRECTION | {"q": "The dog sees the cat. " * 400})
    with open_request(served, body, len(body)):
        assert started.wait(30)
    for _ in range(3):  # the server has seen the disconnect once it has answered later requests
        httpx.get(f"{served}/health")
    release.set()
    post("translate", q="Hello.")
    assert [chunk[0].text[:6] for chunk in chunks] == ["The do", "Hello."]


def test_a_half_sent_request_does_not_block_sigterm(serve_http):
    answer = {"choices": [{"message": {"content": "Die Kinder spielen jeden Tag im Garten."}}]}
    model = ["--model", serve_http(lambda *_: (200, answer)), "--model-name", "m"]
    arguments = [sys.executable, "-m", "ufer", "serve", "--plain", "--port", "0", *model]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line for line in process.stderr if "Listening" in line).split()[-1]
            with open_request(url, "{", 100):
                httpx.get(f"{url}/health")
                process.terminate()
                assert process.wait(30) in (0, -signal.SIGTERM, 128 + signal.SIGTERM)
        finally:
            process.kill()


def test_a_change_shows_no_placeholder(engine):
    def improve(sentences, drafts, _):
        change = Change(Occurrence(sentences[0], 0, 3), "X1-Leiter", "X1-Schaffner", "", None)
        return [TranslationResult(sentences[0], drafts[0], drafts[0], (change,))]

    [result] = translate_segments(engine.translator, [Segment("The %s sees the cat.")], 1, improve)
    assert [(change.before, change.after) for change in result.changes] == [("Leiter", "Schaffner")]


def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in command("serve", "--port", taken.getsockname()[1])[2]
