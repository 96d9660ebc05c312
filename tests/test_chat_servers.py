"""The ways in which OpenAI-compatible servers differ, on mock servers."""

import sqlite3
import threading
from email.utils import formatdate

import pytest
from conftest import DE, EN

from ufer.models import openai_client
from ufer.models.openai_client import OpenAIClient
from ufer.models.remote import RemoteTranslator
from ufer.runtime import cache as cache_module

SOURCE, TRANSLATION = "The train leaves soon.", "Der Zug fährt bald ab."


@pytest.fixture(autouse=True)
def isolate_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("UFER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(openai_client, "_INITIAL_RETRY_DELAY", 0)


def build_response(content, finish_reason="stop", **fields):
    message = {"content": content, **fields}
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason}]}


def decode_sentence(url, source=SOURCE):
    return RemoteTranslator(OpenAIClient(url, "m"), EN, DE).decode([source])[0]


@pytest.mark.parametrize(
    "template",
    [
        "Sure! Here is the translation: {}",
        "Sure! Here is the translation:\n\n{}\n\nLet me know if you need anything else.",
        "Gerne!\n\nHier ist der Satz auf Deutsch:\n{}",
        "Certainly!\n\n{}",
        '**German:** "{}"',
        "{}\nNote: this is the formal register.",
        "{} (Note: this is a literal translation.)",
        "{}\n\n---\n\nDas Verb ist hier trennbar.",
        "```text\n{}\n```",
        "<think>It is about\n\na train.</think>\n{}",
        "It is about a train.</think>{}",
    ],
)
def test_commentary_is_removed(serve_http, template):
    url = serve_http(lambda *_: build_response(template.format(TRANSLATION)))
    assert decode_sentence(url) == TRANSLATION


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Here is the translation: a poem.", "Hier ist die Übersetzung: ein Gedicht."),
        ("Note: the door is open.", "Hinweis: Die Tür ist offen."),
        ("Choose a language:", "Wählen Sie eine Sprache:"),
        ('"Come in."', "„Komm herein.“"),
        ("Sure!", "Natürlich!"),
        ("I can't help you.", "Ich kann dir nicht helfen."),
    ],
)
def test_a_translation_that_resembles_commentary_is_kept(serve_http, source, translation):
    assert (
        decode_sentence(serve_http(lambda *_: build_response(translation)), source) == translation
    )


@pytest.mark.parametrize(
    "failure",
    [
        build_response("I'm sorry, but I can't assist with that request."),
        build_response("Es tut mir leid, aber ich kann dabei nicht helfen."),
        build_response(None, refusal="No."),
        build_response("<think>The user asks"),
        build_response("Der Zug", "content_filter"),
        build_response("Der Zug", "length"),
        build_response(""),
    ],
)
def test_a_failed_answer_is_empty_and_not_cached(serve_http, failure):
    responses = [failure]
    url = serve_http(lambda *_: responses[-1])
    assert decode_sentence(url) == ""
    responses.append(build_response(TRANSLATION))
    assert decode_sentence(url) == TRANSLATION


def test_refused_parameters_are_omitted_from_then_on(serve_http):
    bodies = []

    def respond(_, headers, body):
        bodies.append(body)
        for name in body.keys() & {"max_tokens", "temperature"}:
            return 400, {"error": {"message": "Unsupported parameter", "param": name}}
        return build_response("Ufer")

    server = OpenAIClient(serve_http(respond), "m")
    assert [server.complete([prompt], 12) for prompt in "ab"] == [["Ufer"], ["Ufer"]]
    assert len(bodies) == 4


@pytest.mark.parametrize("probe_status", [404, 500])
def test_a_reasoning_model_gets_enough_tokens_to_pick(serve_http, probe_status):
    def respond(path, _, body):
        if "chat" not in path:
            return probe_status, {}
        if body["max_tokens"] < 1000:
            return build_response("<think>Bank or", "length")
        return build_response("<think>Ufer or Bank?</think>Ufer")

    [[bank, shore]] = OpenAIClient(serve_http(respond), "m").score([("It is", ["Bank", "Ufer"])])
    assert shore > bank


@pytest.mark.parametrize(
    ("value", "expected"),
    [("7", 7), ("900", 60), (formatdate(1030, usegmt=True), 30), (formatdate(5), 0), ("soon", 2)],
)
def test_retry_after_is_seconds_or_a_date(monkeypatch, value, expected):
    monkeypatch.setattr("time.time", lambda: 1000)
    assert openai_client._parse_retry_after(value, 2) == expected


def test_an_interrupt_does_not_wait_for_stalled_requests():
    release, finished = threading.Event(), []

    def request(index):
        if index:
            release.wait(10)
            finished.append(index)
        return threading.current_thread().daemon

    results = openai_client._map_requests(request, range(20))
    assert next(results)
    with pytest.raises(KeyboardInterrupt):
        results.throw(KeyboardInterrupt)
    assert not finished
    release.set()


def test_cached_answers_are_private_and_optional(serve_http, monkeypatch, tmp_path):
    url, path = serve_http(lambda *_: build_response(TRANSLATION)), tmp_path / "cache"
    monkeypatch.setenv("UFER_CACHE_ANSWERS", "0")
    assert decode_sentence(url) == TRANSLATION
    assert not list(path.glob("*"))
    monkeypatch.delenv("UFER_CACHE_ANSWERS")
    decode_sentence(url)
    assert [p.stat().st_mode & 0o777 for p in (path, path / "answers-1.sqlite")] == [0o700, 0o600]


def test_a_damaged_database_is_closed_before_it_is_deleted(monkeypatch):
    (cache_module.get_cache_directory() / "damaged.sqlite").write_bytes(b"not SQLite" * 200)
    connections, connect = [], sqlite3.connect

    def record_connection(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    def remove_closed_file(path):
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connections[0].cursor()
        path.unlink()

    monkeypatch.setattr(sqlite3, "connect", record_connection)
    monkeypatch.setattr(cache_module, "remove_path", remove_closed_file)
    store = cache_module.KeyValueCache("damaged")
    store.put([("key", b"value")])
    assert store.get("key") == b"value"
