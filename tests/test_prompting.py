import json
import re
import threading
import time

import pytest
import tiny
import torch
from conftest import DATA, DE

from ufer import ModelError, Ufer
from ufer.models.language import LocalLanguageModel
from ufer.models.openai_client import OpenAIClient
from ufer.text.marking import parse_marked_word
from ufer.wsd.prompting import Prompter

WORDS = ["Ufer", "Bank", "Sandbank", "a", "Der Hund sieht", "Böschung"]
BANK = "The dog sees the *bank*."


def compute_reference_score(model, prompt, word):
    """One whole forward pass for one candidate."""
    ids, (own,) = model.encode_prompt(prompt), model.encode_candidates([word])
    if model.is_seq2seq:
        logits = model.model(torch.tensor([ids]), labels=torch.tensor([own])).logits[0]
    else:
        logits = model.model(torch.tensor([ids + own])).logits[0, len(ids) - 1 : -1]
    return logits.float().log_softmax(-1)[range(len(own)), own].mean().item()


@pytest.mark.parametrize("make", [tiny.create_gpt2, tiny.create_t5])
def test_shared_prompts_give_the_scores_of_one_pass_for_each_candidate(make, tmp_path, monkeypatch):
    monkeypatch.setattr("ufer.models.checkpoint.has_bfloat16", lambda: False)
    model = LocalLanguageModel(make(tmp_path))
    prompts = ["The dog sees the", "The cat finds the house. The tree"]
    expected = [
        [compute_reference_score(model, prompt, word) for word in WORDS] for prompt in prompts
    ]
    scores = model.score([(prompt, WORDS) for prompt in prompts])
    assert scores == [pytest.approx(row, abs=1e-4) for row in expected]


def test_the_prompts_are_the_papers_and_text_cannot_end_the_quotation():
    prompter, word = Prompter(None, DE), parse_marked_word('A "big"\n*bank*')
    assert prompter.prompt(word, False) == 'The word "bank" is translated into German as'
    assert prompter.prompt(word, True) == (
        'In the sentence "A \'big\' bank", the word "bank" is translated into German as'
    )


def test_word_ranks_the_lexicons_candidates_and_needs_no_corpus(command, tmp_path):
    arguments = (
        "--method",
        "cwlt",
        "--lm",
        tiny.create_gpt2(tmp_path),
        "--lexicon",
        DATA / "ding.txt",
        "--json",
    )
    translations = json.loads(command("word", BANK, *arguments)[1])["translations"]
    assert {"Bank", "Ufer"} <= {translation["word"] for translation in translations}
    assert sum(t["probability"] for t in translations) == pytest.approx(1, abs=0.01)


def build_chat_response(text):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}


def scoring_server(path, _, body):
    tokens = list(re.finditer(r"\s?\S{1,3}", body["prompt"] + "!"))
    chances = [None, *(-1 if t[0] in (" Ufe", "r") else -3 for t in tokens[1:])]
    table = {"text_offset": [t.start() for t in tokens], "token_logprobs": chances}
    return (200, {"choices": [{"logprobs": table}]}) if path == "/v1/completions" else (404, {})


def test_a_server_that_scores_continuations(serve_http):
    server = OpenAIClient(serve_http(scoring_server), "m")
    assert server.score([("The word is", ["Bank", "Ufer"])]) == [[-3, -1]]


@pytest.mark.parametrize(
    "completions", [(404, {}), (200, {"choices": [{"text": "x", "logprobs": None}]})]
)
def test_a_server_that_only_chats(serve_http, completions):
    url = serve_http(
        lambda path, *_: build_chat_response('It is "ufer".') if "chat" in path else completions
    )
    engine = Ufer(lexicons=DATA / "ding.txt", lm="m", lm_url=url)
    assert engine.word(BANK, "cwlt").translations[0].word == "Ufer"


def test_a_servers_scores_are_stored_once(serve_http, monkeypatch, tmp_path):
    monkeypatch.setenv("UFER_CACHE", str(tmp_path))
    requests = []
    url = serve_http(lambda *request: requests.append(request) or scoring_server(*request))
    asked = [(parse_marked_word(BANK), ["Bank", "Ufer"])]
    for _ in range(2):
        assert Prompter(OpenAIClient(url, "m"), DE).scores(asked, True) == [[-3, -1]]
    assert len(requests) == 3  # one to see that the server scores, and one for each candidate
    assert [file.name for file in tmp_path.iterdir()] == ["prompts-1.sqlite"]


def test_answers_before_a_fault_are_kept(serve_http):
    broken = {"c"}

    def answer(_, headers, body):
        text = body["messages"][1]["content"]
        return (400, {}) if text in broken else build_chat_response(text)

    server = OpenAIClient(serve_http(answer), "kept")
    with pytest.raises(ModelError, match="answered 400"):
        server.complete(["a", "b", "c"], 5)
    broken = {"a", "b"}
    assert server.complete(["a", "b", "c"], 5) == ["a", "b", "c"]


def test_without_a_lexicon_the_model_writes_the_word(serve_http):
    engine = Ufer(lm="m", lm_url=serve_http(lambda *_: build_chat_response(' "Ufer".')))
    assert [t.word for t in engine.word(BANK, "wlt").translations] == ["Ufer"]


def test_requests_are_bounded_retried_and_cached_without_the_key(serve_http, monkeypatch, cache):
    monkeypatch.setenv("UFER_API_KEY", "k-12345")
    monkeypatch.setattr("ufer.models.openai_client._INITIAL_RETRY_DELAY", 0)
    seen, running, most, lock = [], [], [0], threading.Lock()

    def answer(_, headers, body):
        with lock:
            seen.append(headers["authorization"])
            running.append(1)
            most[0], number = max(most[0], len(running)), len(seen)
        time.sleep(0.01)
        running.pop()
        return (
            ({1: 429, 2: 503}[number], {})
            if number < 3
            else build_chat_response(body["messages"][1]["content"])
        )

    url, prompts = serve_http(answer), [str(number) for number in range(20)]
    assert (
        OpenAIClient(url, "m").complete(prompts, 5)
        == OpenAIClient(url, "m").complete(prompts, 5)
        == prompts
    )
    assert seen == ["Bearer k-12345"] * 22
    assert most[0] <= 4
    assert b"k-12345" not in (cache / "answers-1.sqlite").read_bytes()


def test_errors_hide_the_key_and_openais_goes_to_no_other_host(serve_http, monkeypatch):
    url = serve_http(
        lambda _, headers, body: (400, {"error": headers.get("authorization", "none")})
    )
    monkeypatch.setenv("OPENAI_API_KEY", "k-1")
    with pytest.raises(ModelError, match="none"):
        OpenAIClient(url, "m").complete(["a"], 5)
    monkeypatch.setenv("UFER_API_KEY", "k-2")
    with pytest.raises(ModelError, match="Bearer …"):
        OpenAIClient(url, "m").complete(["a"], 5)


def test_a_server_as_the_model_gets_the_terms_in_its_prompt(serve_http):
    def answer(path, _, body):
        if path == "/v1/models":
            return 200, {"data": [{"id": "only"}]}
        task, text = (message["content"] for message in body["messages"])
        assert (body["model"], text) == ("only", "The X1 sees the bank.")
        return build_chat_response(
            "Der X1 sieht das Ufer." if '{"bank": "Ufer"}' in task else "Der X1 sieht die Bank."
        )

    engine = Ufer(model=serve_http(answer))
    assert (
        engine.translate("The %s sees the bank.", glossary={"bank": "Ufer"})
        == "Der %s sieht das Ufer."
    )
