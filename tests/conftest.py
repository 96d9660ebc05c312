import gzip
import json
import socket
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
import tiny
import uvicorn
from filelock import FileLock
from hypothesis import HealthCheck, settings

from ufer import Ufer, show_progress
from ufer.cli import main
from ufer.runtime import errors
from ufer.runtime.cache import hash_file, hash_values
from ufer.runtime.files import write_atomically
from ufer.server.app import create_app
from ufer.server.service import Service
from ufer.text.languages import get_language
from ufer.wsd.predictor import SensePrediction, SensePredictor

DATA = Path(__file__).parent / "data"
EN, DE, FR = map(get_language, ("en", "de", "fr"))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def skip_without_build():
    """Skip a test when it first needs an extra's package that has no build for this Python."""

    def import_or_skip(module):
        if module.partition(".")[0] in errors.NO_BUILD_FOR_3_15 and sys.version_info >= (3, 15):
            pytest.skip(f"{module} has no build for Python 3.15")
        return import_module(module)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(errors, "import_module", import_or_skip)
        yield


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        directory = tmp_path_factory.mktemp("cache")
        patch.setenv("UFER_CACHE", str(directory))
        patch.setattr("ufer.downloads.wiktionary.TABLES", {})  # no test downloads one unasked
        yield directory


def train_once(config, source, target, pairs):
    """Train a tiny model, and keep it in pytest's cache until tiny.py or transformers changes."""
    key = hash_values(source, target, hash_file(tiny.__file__), version("transformers"))
    directory = config.cache.mkdir("models") / key
    with FileLock(f"{directory}.lock"):
        if not directory.exists():
            with write_atomically(directory) as temporary_directory:
                tiny.create_marian(temporary_directory, source, target, pairs)
    return directory


@pytest.fixture(scope="session")
def forward(pytestconfig):
    return train_once(pytestconfig, "en", "de", tiny.build_toy_pairs())


@pytest.fixture(scope="session")
def reverse(pytestconfig):
    return train_once(pytestconfig, "de", "en", [pair[::-1] for pair in tiny.build_toy_pairs()])


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny.create_bert(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "mono.de.txt"
    path.write_text("\n".join(tiny.build_toy_corpus()), "utf-8")
    return path


@pytest.fixture(scope="session")
def parts(forward, encoder, corpus):
    """The arguments of a `Ufer` on tiny models."""
    return {
        "model": forward,
        "corpus": corpus,
        "lexicons": [DATA / "ding.txt"],
        "encoder": encoder,
    }


@pytest.fixture(scope="session")
def engine(parts):
    return Ufer(**parts)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `ufer` in this process, and return its exit status, output and errors."""

    def command(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["ufer", "--quiet", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    yield command
    show_progress(False)


@pytest.fixture
def options(forward, corpus, encoder):
    return [
        *("--from", "en", "--to", "de", "--model", forward, "--corpus", corpus),
        *("--lexicon", DATA / "ding.txt", "--encoder", encoder),
    ]


@pytest.fixture
def predict(monkeypatch):
    """The tiny encoder knows nothing. `predict(bank="Ufer")` makes that sense sure instead."""

    def predict(**first_words):
        def score(instance):
            word = first_words.get(instance.lemma)
            scores = [
                9 * any(row[0].lemma == word for row in sense.lexemes.values() if row)
                + 0.3 * np.log(sense.prior)
                for sense in instance.senses
            ]
            return SensePrediction(instance, {"sentence": np.array(scores, np.float32)})

        monkeypatch.setattr(SensePredictor, "predict", lambda _, items: list(map(score, items)))

    return predict


@pytest.fixture
def doubted_banks(predict):
    predict(bank="Ufer")


@pytest.fixture
def serve_http():
    """Start a loopback server whose answer is a function of the path, headers and JSON body."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, data = respond(self.path, self.headers, json.loads(body) if body else None)
                data = data if isinstance(data, bytes) else json.dumps(data).encode()
                self.send_response(status)
                self.send_header("content-length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@contextmanager
def run_app(app, port=0):
    """Serve an application on loopback in a thread, and yield its address."""
    listener = socket.create_server(("127.0.0.1", port))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def served(engine):
    """The address of `ufer serve` on tiny models, with the API key "secret"."""
    with run_app(create_app(Service(engine, plain=True), "secret")) as url:
        yield url


@pytest.fixture
def lrec(tmp_path):
    """The prefix of a suite in the LREC 2020 format."""
    (tmp_path / "testdata").mkdir()
    senses = "bank\t0\t9\t0.85\tbank\nbank\t1\t1\t0.1\tufer\nbank\t2\t1\t0.05\thaus ufer\n"
    (tmp_path / "senses.en-de.txt").write_text(senses)
    (tmp_path / "distances.en-de.txt").write_text(
        "bank\t0-1\t0.8\nbank\t0-2\t0.6\nbank\t1-2\t0.1\n"
    )
    rows = [
        f"bank\t{sense}\tbooks\tThe dog sees the bank .\tDer Hund .\tbank\n" for sense in "00112"
    ]
    (tmp_path / "testdata/en-de.test.txt.gz").write_bytes(gzip.compress("".join(rows).encode()))
    return tmp_path / "testdata/en-de"
