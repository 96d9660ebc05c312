"""The README and the manual, read as they are: their commands, options, names and links."""

import bz2
import gzip
import inspect
import re
import shlex
import tomllib
from collections import Counter
from itertools import pairwise
from os.path import normpath
from pathlib import Path

import pytest
import tiny
from conftest import DATA
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt
from typer.main import get_command

import ufer
from ufer.cli import app
from ufer.runtime.files import write_lines

ROOT = Path(__file__).parent.parent
PAGES = {
    page: MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def find_tokens(*kinds, pages=PAGES):
    blocks = (block for page in pages for block in PAGES[page])
    return [t for block in blocks for t in (block, *(block.children or ())) if t.type in kinds]


EXAMPLES = [fence.content for fence in find_tokens("fence") if fence.info == "python"]
"""These name real models, so test_real_models.py runs them."""

SPANS = [span.content for span in find_tokens("code_inline")]
LINES = [
    line.strip()
    for block in find_tokens("code_block", "fence")
    if block.info != "python"
    for line in block.content.replace("\\\n", " ").splitlines()
]


def find_calls(program, texts):
    """Return the arguments of each different call of a program."""
    found = (re.match(rf"(?:\w+=\S* )*{program} (.+)", text) for text in texts)
    return list(dict.fromkeys(tuple(shlex.split(m[1], comments=True)) for m in found if m))


def walk_commands(command):
    yield command
    for inner in getattr(command, "commands", {}).values():
        yield from walk_commands(inner)


def list_options(*some, hidden=True):
    options = (o for c in some for o in c.params if o.param_type_name == "option")
    return {f for o in options if hidden or not o.hidden for f in (*o.opts, *o.secondary_opts)}


def find_options(*texts):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(texts)))


CLI = get_command(app)
SOURCE, TARGET = "The dog sees the bank.", "Der Hund sieht die Bank."
PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "{}"\nmsgstr "{}"\n'
WORDNET = "09213565-n\t{0}:lemma\t{1}\n02084071-n\t{0}:lemma\t{2}\n"
FILES = {
    "text.txt": SOURCE,
    "source.txt": SOURCE,
    "words.txt": "bank",
    "translation.txt": TARGET,
    "run/translation.txt": TARGET,
    "run/baseline.txt": TARGET,
    "messages.pot": PO.format(SOURCE, ""),
    "memory.tsv": f"{SOURCE}\t{TARGET}",
    "de.po": PO.format(SOURCE, TARGET),
    "mono.de.txt.gz": "\n".join(tiny.build_toy_corpus()),
    "ding.txt": (DATA / "ding.txt").read_text("utf-8"),
    "wn-wikt-deu.tab": WORDNET.format("deu", "Bank", "Hund"),
    "wn-wikt-cmn.tab": WORDNET.format("cmn", "岸", "狗"),
    "wn-wikt-rus.tab": WORDNET.format("rus", "берег", "собака"),
    "wn-wikt-fin.tab": WORDNET.format("fin", "ranta", "koira"),
    "ALL.data.xml": '<corpus lang="en"><text><sentence><instance id="1" lemma="bank" pos="NOUN">bank</instance></sentence></text></corpus>',
    "ALL.gold.key.txt": "1 bank%1:17:01::",
}
INPUTS = {name: {name: text} for name, text in FILES.items()} | {
    "docs": {"docs/page.md": f"# {SOURCE}"},
    "mucow/en-de": {
        "mucow/en-de.text.txt": SOURCE,
        "mucow/en-de.ref.txt": TARGET,
        "mucow/en-de.key.txt": "1\tbooks\tbank\tbank\tufer",
        "mucow/en-de.domain.txt": "bank\tbank\tin\t9\t1",
    },
    "experiments/small.toml": {
        "experiments/small.toml": (ROOT / "experiments/small.toml").read_text("utf-8")
    },
}
"""The files to lay out for each argument. A command with a new input needs an entry."""

OUTPUTS = ("-o", "--fix", "--review", "--report", "--predictions", "--glossary-out")
ADDED = {
    "serve": ["--port", "0"],
    "review": ["--port", "0"],
    "experiment": ["--check"],
}  # its run takes an hour


@pytest.fixture(scope="module")
def t5_model(tmp_path_factory):
    return tiny.create_t5(tmp_path_factory.mktemp("prompted"))


@pytest.fixture
def hub(forward, encoder, t5_model, monkeypatch):
    """Let a tiny model stand in for each one that the manual names."""
    models = {
        "google-t5/t5-small": forward,
        "Helsinki-NLP/opus-mt-en-de": forward,
        "google/flan-t5-base": t5_model,
    }
    monkeypatch.setattr("ufer.models.checkpoint.find_snapshot", lambda _: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, **_: models[name])
    monkeypatch.setenv("UFER_ENCODER", str(encoder))
    monkeypatch.setattr("ufer.senses.tagging._PROBE_SENTENCE_COUNT", 40)
    monkeypatch.setattr("ufer.adaptation.training_set._MIN_ORDINARY_COUNT", 9)


@pytest.fixture
def downloads(serve_http, tmp_path, monkeypatch):
    """Leave things as the README's `ufer get` lines do, with a mirror on loopback."""
    dump = f"<mediawiki><page><ns>0</ns><revision><text>{FILES['mono.de.txt.gz']}</text></revision></page></mediawiki>"
    served = {
        "/dewiki-latest-pages-articles.xml.bz2": bz2.compress(dump.encode()),
        "/de-en.txt.gz": gzip.compress(FILES["ding.txt"].encode(), mtime=0),
        "/wn-wikt-deu.tab": FILES["wn-wikt-deu.tab"].encode(),
    }
    mirror = serve_http(lambda path, *_: (200, served[path]))
    monkeypatch.setenv("UFER_MIRROR", mirror)
    monkeypatch.setattr(
        "ufer.downloads.storage.get_download_directory", lambda: tmp_path / "downloads"
    )
    ufer.get_corpus("de", mirror=mirror)
    ufer.get_lexicon("en", "de", mirror=mirror)


@pytest.fixture
def single_request(monkeypatch):
    """Have `ufer serve` or `ufer review` answer one request and stop."""

    def run(server, listeners):
        listeners[0].close()
        with TestClient(server.config.app, "http://127.0.0.1") as client:
            if "file" in client.get("/editor/settings").json():
                opened = client.post("/editor/open", json={}).json()
                print(client.post("/editor/save", json=opened).json()["revision"])
                return
            answer = client.post("/translate", json={"q": SOURCE, "source": "en", "target": "de"})
        print(answer.json()["translatedText"])

    monkeypatch.setattr("uvicorn.Server.run", run)


def is_local(arguments):
    """Say whether a command does without a cluster or a server elsewhere."""
    return not any(re.match("--ray|--lm-url|--mirror|--host|.*://", word) for word in arguments)


def resolve_command(arguments):
    """Return the groups and the command that some arguments name."""
    path = [CLI]
    for word in (word for word in arguments if re.fullmatch("[a-z]+", word)):
        if inner := getattr(path[-1], "commands", None):
            path.append(inner[word])
    return path


@pytest.mark.parametrize("arguments", find_calls("ufer", LINES), ids=" ".join)
def test_a_command_that_is_shown_parses(arguments):
    named = resolve_command(arguments)[-1]
    rest = list(arguments[arguments.index(named.name) + 1 :])
    assert named.make_context(named.name, rest).args == []


@pytest.mark.usefixtures("hub", "downloads", "single_request")
@pytest.mark.parametrize("arguments", [*filter(is_local, find_calls("ufer", LINES))], ids=" ".join)
def test_a_command_that_is_shown_runs(arguments, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if arguments[0] in ("init", "sync") or arguments == ("check",):
        write_lines("en.json", [f'{{"a": "{SOURCE}"}}'])
        if arguments[0] != "init":
            ufer.init_project(targets="de").sync()
    outputs = [name for flag, name in pairwise(arguments) if flag in OUTPUTS]
    for argument in Counter(arguments) - Counter(outputs):
        for file, text in INPUTS.get(argument, {}).items():
            Path(file).parent.mkdir(exist_ok=True)
            write_lines(file, [text])
    name = resolve_command(arguments)[-1].name
    added = ADDED.get(name, [])
    status, printed, errors = command(*arguments, *added)
    assert status in ((0, 1) if name in ("check", "lint") else (0,)), errors
    assert printed or "-o" in arguments or name == "sync"
    assert "--check" in added or all(Path(output).exists() for output in outputs)


@pytest.mark.parametrize("arguments", find_calls("ufer", SPANS), ids=" ".join)
def test_a_command_that_is_named_exists_with_those_options(arguments):
    assert find_options(*arguments) <= {"--help", *list_options(*resolve_command(arguments))}


def test_every_command_is_shown():
    named = {word for call in find_calls("ufer", LINES + SPANS) for word in call[:2]}
    assert {command.name for command in walk_commands(CLI) if command is not CLI} <= named


def list_documented_options():
    own = [span for span in SPANS if span.startswith("-") or span.split(" ")[0] in CLI.commands]
    return find_options(
        *own, *(word for call in find_calls("ufer", LINES + SPANS) for word in call)
    )


def test_every_option_is_documented():
    assert list_options(*walk_commands(CLI), hidden=False) - list_documented_options() == set()


def test_every_documented_option_exists():
    scripts = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("tools/*.py")]
    others = find_options(*(script.read_text("utf-8") for script in scripts))
    others |= {"--help", "--force"}  # the second is an example of a placeholder
    assert list_documented_options() - list_options(*walk_commands(CLI)) - others == set()


def test_the_documented_variables_are_those_that_ufer_reads():
    def find_variables(files):
        return {name for file in files for name in re.findall(r"UFER_\w+", file.read_text("utf-8"))}

    assert find_variables(PAGES) == find_variables(ROOT.glob("src/**/*.py")) - {
        "UFER_IN_WORKER"
    }  # internal


def test_scripts_make_targets_and_extras_exist():
    shown = LINES + SPANS
    scripts = {path for text in shown for path in re.findall(r"(?:benchmarks|tools)/\S+\.py", text)}
    assert scripts
    assert [script for script in scripts if not (ROOT / script).is_file()] == []
    targets = re.findall(r"(?m)^(\w+):", (ROOT / "Makefile").read_text())
    assert {call[0] for call in find_calls("make", shown)} <= set(targets)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = re.findall(r"pip install \S*\[([a-z,]+)\]", "\n".join(shown))
    assert {name for argument_text in extras for name in argument_text.split(",")} <= set(
        project["optional-dependencies"]
    )


@pytest.mark.parametrize(
    "call", [s for s in SPANS if re.fullmatch(r"(engine|ufer)\.(?!toml)\w+(\(.*)?", s)]
)
def test_a_python_name_exists_with_those_arguments(call):
    owner, name, argument_text = re.fullmatch(r"(\w+)\.(\w+)(.*)", call).groups()
    found = getattr(ufer.Ufer if owner == "engine" else ufer, name)
    assert owner == "engine" or name in ufer.__all__
    if keywords := set(re.findall(r"(\w+)=", argument_text)):
        parameters = inspect.signature(found).parameters
        has_variable_keywords = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        assert has_variable_keywords or keywords <= set(parameters)


def list_anchors(page):
    headings = (text.content for t, text in pairwise(PAGES[page]) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_resolvable(link):
        name, _, anchor = link.partition("#")
        file = Path(normpath(page.parent / name)) if name else page
        return file.exists() and (not anchor or anchor in list_anchors(file))

    links = [
        t.attrs.get("href") or t.attrs["src"]
        for t in find_tokens("link_open", "image", pages=[page])
    ]
    assert [link for link in links if "://" not in link and not is_resolvable(link)] == []


def test_the_readme_links_to_every_page():
    linked = {
        ROOT / link.attrs["href"] for link in find_tokens("link_open", pages=[ROOT / "README.md"])
    }
    assert set(PAGES) - linked == {ROOT / "README.md"}
