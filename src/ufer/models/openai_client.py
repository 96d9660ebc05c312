"""A language model behind an OpenAI-compatible server."""

import json
import os
import re
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property, partial
from statistics import fmean
from threading import Thread
from typing import Any, TypeVar

import httpx

from ufer.models.answers import parse_chat_response
from ufer.models.language import ScoringQuery
from ufer.runtime.batching import unflatten
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.errors import InputError, ModelError
from ufer.runtime.progress import create_progress_bar

T = TypeVar("T")

_CHAT_PATH = "chat/completions"
_MAX_CONCURRENT_REQUESTS = 4  # requests
_MAX_ATTEMPTS = 6
_INITIAL_RETRY_DELAY = 0.5  # seconds; it doubles with each try
_UNSUPPORTED_STATUSES = (400, 404, 405, 422, 501)
_OPTIONAL_PARAMETERS = ("max_tokens", "temperature")  # OpenAI's reasoning models refuse both
_REASONING_TOKENS = 16_384  # the limit once a model has used up a smaller one without answering
_MAX_RETRY_DELAY = 60  # seconds
# These replace log-probabilities if a server returns none.
_SELECTED_SCORE, _UNSELECTED_SCORE = -0.5, -5.0


class _UnsupportedRequestError(ModelError):
    """The server does not support the endpoint or a parameter of a request."""

    response_text = ""


class OpenAIClient(PickledByArguments):
    """``url`` ends where ``/chat/completions`` begins.

    Texts are kept in the cache. Scores are not, since their caller keeps those of any model.
    """

    def __init__(self, url: str, model: str | None = None) -> None:
        try:
            address = httpx.URL(url.strip().rstrip("/").removesuffix("/chat/completions"))
        except httpx.InvalidURL as error:
            raise InputError("the server's address is not a valid URL") from error
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("a server's address must start with http:// or https://")
        address = address if address.path.strip("/") else address.copy_with(path="/v1")
        self.name = str(address.copy_with(userinfo=b"", query=None))
        self._key = os.environ.get("UFER_API_KEY", "").strip()
        if not self._key and address.host == "api.openai.com":  # no other host is sent that key
            self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("the API key holds characters that a header cannot")
        self._client = httpx.Client(
            base_url=address.copy_with(query=None),
            params=address.params,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(300, connect=10),
        )
        self._model_name = model
        is_cached = os.environ.get("UFER_CACHE_ANSWERS", "").lower() not in ("0", "false", "no")
        self._cache = KeyValueCache("answers-1", is_private=True) if is_cached else None
        self._refused_parameters: frozenset[str] = frozenset()
        self._min_tokens = 0

    @cached_property
    def _model(self) -> str:
        if self._model_name:
            return self._model_name
        try:
            listing = self._send_request("models", None)
        except _UnsupportedRequestError:  # a server of one model may list none
            return "default"
        names = self._parse_response(
            lambda answer: [model["id"] for model in answer["data"]], listing
        )
        if len(names) != 1:
            raise InputError(
                f"{self.name} has {len(names)} models; name one: {', '.join(names[:8])}"
            )
        return str(names[0])

    @property
    def fingerprint(self) -> str:
        return hash_values(self.name, self._model)

    def complete(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        request = "Complete the user's sentence. Answer with the missing words only."
        return self.chat([(request, prompt) for prompt in prompts], max_tokens, is_complete=False)

    def chat(
        self,
        conversations: Sequence[tuple[str, str]],
        max_tokens: int,
        is_complete: bool = True,
        extract: Callable[[str, str], str] = lambda _, answer: answer,
    ) -> list[str]:
        """Answer each instruction and text. With ``is_complete``, a truncated answer is empty.

        ``extract`` maps a text and its answer to the result. An empty result is not cached.
        """

        def request(messages: tuple[str, str]) -> str:
            return extract(
                messages[1],
                self._request_chat(_build_chat_request(*messages, max_tokens), is_complete),
            )

        compute = partial(_map_requests, request)
        if not self._cache:
            return list(compute(conversations))
        keys = [
            hash_values(self.fingerprint, _CHAT_PATH, messages, max_tokens, is_complete)
            for messages in conversations
        ]
        return self._cache.get_or_compute(keys, conversations, compute, is_storable=bool)

    def score(self, queries: Sequence[ScoringQuery]) -> list[list[float]]:
        if not queries or not self._supports_echo:
            return self._score_by_selection(queries)
        flat = [(prompt, f"{prompt} {word}") for prompt, words in queries for word in words]
        answers = _map_requests(self._request_echo, [text for _, text in flat])
        scores = [
            fmean(
                log_probability for end, log_probability in tokens if len(prompt) < end <= len(text)
            )
            for (prompt, text), tokens in zip(flat, answers, strict=True)
        ]
        return unflatten(scores, [words for _, words in queries])

    @cached_property
    def _supports_echo(self) -> bool:
        """Whether the server gives the log-probabilities of a prompt's own tokens."""
        prompt = "One two three four five six"
        try:
            tokens = self._request_echo(prompt, attempt_count=2)
        except ModelError:  # an error that affects chat too is reported by the next request
            return False
        return sum(end <= len(prompt) for end, _ in tokens) >= 5

    def _score_by_selection(self, queries: Sequence[ScoringQuery]) -> list[list[float]]:
        """Prompt the model to select one candidate, for a server without log-probabilities."""
        request = "Complete the user's sentence with one of these, and answer with it only: "
        bodies = [
            _build_chat_request(request + json.dumps(sorted(words), ensure_ascii=False), prompt, 48)
            for prompt, words in queries
        ]
        answers = _map_requests(partial(self._request_chat, is_complete=False), bodies)
        scores = []
        for (_, words), answer in zip(queries, answers, strict=True):
            named = _find_last_candidate(words, answer)
            scores.append(
                [_SELECTED_SCORE if word == named else _UNSELECTED_SCORE for word in words]
            )
        return scores

    def _request_echo(
        self, text: str, attempt_count: int = _MAX_ATTEMPTS
    ) -> list[tuple[int, float]]:
        return self._parse_response(
            _parse_echo_response,
            self._send_request("completions", _build_echo_request(text), attempt_count),
        )

    def _request_chat(self, body: dict[str, Any], is_complete: bool) -> str:
        """Return the answer, omitting parameters that are refused and allowing for reasoning."""
        token_limit = max(body["max_tokens"], self._min_tokens)
        while True:
            parameters = {
                name: value
                for name, value in (body | {"max_tokens": token_limit, "temperature": 0}).items()
                if name not in self._refused_parameters
            }
            try:
                answer = self._parse_response(
                    parse_chat_response, self._send_request(_CHAT_PATH, parameters)
                )
            except _UnsupportedRequestError as error:
                named = {name for name in _OPTIONAL_PARAMETERS if name in error.response_text}
                if not named & parameters.keys():
                    raise
                self._refused_parameters |= named
                continue
            if not answer.is_truncated or (answer.text and not is_complete):
                return answer.text
            if parameters.get("max_tokens", _REASONING_TOKENS) >= _REASONING_TOKENS:
                return ""
            token_limit = _REASONING_TOKENS
            if not answer.text:
                self._min_tokens = _REASONING_TOKENS

    def _parse_response(self, read: Callable[[Any], T], answer: Any) -> T:
        try:
            return read(answer)
        except (LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"{self.name}: its answer is not in OpenAI's format") from error

    def _send_request(
        self, path: str, body: dict[str, Any] | None, attempt_count: int = _MAX_ATTEMPTS
    ) -> Any:
        body = body and {"model": self._model, **body}
        for attempt in range(attempt_count):
            delay = _INITIAL_RETRY_DELAY * 2**attempt
            try:
                response = self._client.request("POST" if body else "GET", path, json=body)
                if response.is_success:
                    return response.json()
            except httpx.TransportError as error:
                message = f"cannot be reached ({type(error).__name__})"
                if isinstance(error, httpx.ConnectError) and attempt:
                    break
            except ValueError as error:
                raise _UnsupportedRequestError(f"{self.name}: its answer is not JSON") from error
            else:
                status, message = response.status_code, self._describe_error(response)
                if status in _UNSUPPORTED_STATUSES:
                    refusal = _UnsupportedRequestError(f"{self.name}: {message}")
                    refusal.response_text = response.text
                    raise refusal
                if status != 429 and status < 500:
                    break
                delay = _parse_retry_after(response.headers.get("retry-after", ""), delay)
            if attempt + 1 < attempt_count:
                time.sleep(delay)
        raise ModelError(f"{self.name}: {message}")

    def _describe_error(self, response: httpx.Response) -> str:
        if response.status_code in (401, 403):
            return f"answered {response.status_code}; check UFER_API_KEY"
        body_text = response.text.replace(self._key, "…") if self._key else response.text
        return f"answered {response.status_code} ({' '.join(body_text.split())[:160]})"


def _map_requests[J, R](request: Callable[[J], R], jobs: Sequence[J]) -> Iterator[R]:
    """Yield the result of ``request`` for each job, in order. An exception cancels the rest.

    The threads are daemons, since an executor would delay Ctrl-C until a stalled server answers.
    """
    futures = [Future[R]() for _ in jobs]
    pending = deque(zip(jobs, futures, strict=True))

    def run_worker() -> None:
        while True:
            try:
                job, future = pending.popleft()
            except IndexError:
                return
            try:
                future.set_result(request(job))
            except Exception as error:
                future.set_exception(error)

    try:
        for _ in range(min(_MAX_CONCURRENT_REQUESTS, len(jobs))):
            Thread(target=run_worker, daemon=True).start()
        with create_progress_bar("Asking the server", len(jobs), "requests") as bar:
            for future in futures:
                yield future.result()
                bar.update()
    finally:
        pending.clear()


def _parse_retry_after(value: str, default: float) -> float:
    """Return the delay in seconds. ``value`` is a number or a date (RFC 9110, section 10.2.3)."""
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return min(float(value), _MAX_RETRY_DELAY)
    date = parsedate_tz(value)
    return min(max(mktime_tz(date) - time.time(), 0), _MAX_RETRY_DELAY) if date else default


def _build_chat_request(task: str, text: str, max_tokens: int) -> dict[str, Any]:
    messages = [{"role": "system", "content": task}, {"role": "user", "content": text}]
    return {"messages": messages, "max_tokens": max_tokens}


def _find_last_candidate(words: list[str], answer: str) -> str:
    """Return the candidate that ends last in an answer: the longest, and in its letter case."""
    named = [
        (found.end(), len(word), found[0] == word, word)
        for word in words
        if (found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", answer, re.IGNORECASE))
    ]
    return max(named)[-1] if named else ""


def _build_echo_request(text: str) -> dict[str, Any]:
    return {"prompt": text, "echo": True, "logprobs": 1, "max_tokens": 1, "temperature": 0}


def _parse_echo_response(answer: Any) -> list[tuple[int, float]]:
    """Return where each token of an echoed prompt ends, and its log-probability.

    The last token is the one that the server added.
    """
    table = answer["choices"][0]["logprobs"]
    ends = [offset - table["text_offset"][0] for offset in table["text_offset"][1:]]
    return [
        (end, log_probability)
        for end, log_probability in zip(ends, table["token_logprobs"], strict=False)
        if log_probability is not None
    ]
