"""The options that mean the same in every command."""

import inspect
import json
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import ufer
from ufer.runtime.errors import InputError

Settings = dict[str, Any]
"""The values of a command's shared options."""


def _declare_option(
    kind: Any, default: object, flags: str, metavar: str | None, text: str, env: str | None = None
) -> tuple[Any, object]:
    return Annotated[kind, Option(*flags.split(), metavar=metavar, envvar=env, help=text)], default


_SHARED = {
    "source": _declare_option(str, "en", "--from", "LANG", "The source language.", "UFER_FROM"),
    "target": _declare_option(str, "de", "--to", "LANG", "The target language.", "UFER_TO"),
    "model": _declare_option(
        str | None,
        None,
        "--model",
        "NAME_OR_DIR",
        "The translation model, or a server's URL. [default: OPUS-MT]",
        "UFER_MODEL",
    ),
    "model_name": _declare_option(
        str | None, None, "--model-name", "NAME", "Which of that server's models to use."
    ),
    "corpus": _declare_option(
        Path | None,
        None,
        "--corpus",
        "FILE",
        "Target-language text, plain or compressed.",
        "UFER_CORPUS",
    ),
    "lexicons": _declare_option(
        list[Path] | None,
        None,
        "--lexicon --inventory",
        "FILE",
        "Ding, a wordnet, Wiktionary's table or word pairs. Repeatable.",
        "UFER_LEXICON",
    ),
    "parallel": _declare_option(
        Path | None,
        None,
        "--parallel",
        "FILE",
        "Sentence pairs: tab-separated, CSV, TMX, XLIFF or PO.",
    ),
    "memory": _declare_option(
        list[Path] | None,
        None,
        "--memory",
        "FILE",
        "People's translations: TMX or another bilingual file. Repeatable.",
    ),
    "encoder": _declare_option(
        str | None,
        None,
        "--encoder",
        "NAME[:LAYERS]",
        "The encoder for words in context. [default: RoBERTa; LaBSE for mining]",
        "UFER_ENCODER",
    ),
    "lm": _declare_option(
        str | None, None, "--lm", "NAME_OR_DIR", "A language model to prompt for translations."
    ),
    "lm_url": _declare_option(
        str | None, None, "--lm-url", "URL", "The OpenAI-compatible server that has it."
    ),
    "wordnet": _declare_option(
        Path | None,
        None,
        "--wordnet",
        "DIR",
        "Princeton WordNet's database files. [default: version 3.0]",
    ),
    "ray": _declare_option(
        str | None, None, "--ray", "ADDRESS", "Spread the work over a Ray cluster."
    ),
    "pool": _declare_option(
        int | None,
        None,
        "--pool",
        "N",
        "How many corpus sentences cmbt searches. [default: 100000]",
    ),
    "vocabulary": _declare_option(
        int | None,
        None,
        "--vocabulary",
        "N",
        "How many lemmas cmbt and bwe may propose. [default: 500000]",
    ),
    "map": _declare_option(
        bool, False, "--map", None, "Have cmbt and cmbt+ learn a cross-lingual map from --parallel."
    ),
    "vectors": _declare_option(
        tuple[Path, Path] | None,
        None,
        "--vectors",
        "SOURCE TARGET",
        "fastText .vec files. [default: trained]",
    ),
}
TRANSLATION_OPTIONS = (
    "source",
    "target",
    "model",
    "model_name",
    "corpus",
    "lexicons",
    "parallel",
    "encoder",
    "lm",
    "lm_url",
)
SOURCE_OPTIONS = ("source", "target", "lexicons", "encoder", "lm", "lm_url")
LABELLING_OPTIONS = ("lexicons", "wordnet", "encoder", "lm", "lm_url")
MINING_OPTIONS = ("pool", "vocabulary", "map", "vectors")

Output = Annotated[
    Path | None,
    Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]
RunPath = Annotated[
    Path, Option("-o", "--output", metavar="RUN", help="The directory for the results.")
]
GlossaryFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="Terms to use: term, translation, optional sense; or TBX."),
]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
GitHub = Annotated[bool, Option("--github", help="Write annotations for GitHub Actions.")]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="A format or its suffix, such as text, po, json or yaml. [default: by the name]",
    ),
]
Subject = Annotated[
    str,
    Option("--context", metavar="TEXT", help='What the text is about: "a spreadsheet program".'),
]
Via = Annotated[str, Option(metavar="LANGS", help="Languages whose translations vote: zh,ru,fi.")]
SenseMethod = Annotated[
    str | None,
    Option(
        "--method",
        metavar="NAME",
        help="choices, wlt or cwlt. [default: choices, or with --lm cwlt]",
    ),
]


def add_shared_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add shared options to a command, which gets their values as its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**values: Any) -> None:
            command({name: values.pop(name) for name in names}, **values)

        own_parameters = list(inspect.signature(command).parameters.values())[1:]
        kind = inspect.Parameter.KEYWORD_ONLY
        added = [
            inspect.Parameter(n, kind, annotation=_SHARED[n][0], default=_SHARED[n][1])
            for n in names
        ]
        run.__signature__ = inspect.Signature([*own_parameters, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {
            parameter.name: parameter.annotation for parameter in [*own_parameters, *added]
        }
        return run

    return decorate


def create_engine(settings: Settings) -> ufer.Ufer:
    """Return the engine that a command's shared options describe."""
    values = {name: value for name, value in settings.items() if value is not None}
    mining = ufer.Mining(**{name: values.pop(name) for name in MINING_OPTIONS if name in values})
    return ufer.Ufer(**values, mining=mining)


def create_labelling_engine(settings: Settings, source: str) -> ufer.Ufer:
    """Return an engine to label senses with. That needs no target language, so any will do."""
    from ufer.text.languages import get_language

    return create_engine(
        settings | {"source": source, "target": "de" if get_language(source).code == "en" else "en"}
    )


def parse_languages(text: str) -> list[str]:
    return text.replace(",", " ").split()


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse side outputs that cannot be written, or that would overwrite another file in use."""
    from ufer.runtime.files import check_output

    used_paths = {path.resolve() for path in inputs if path}
    for output in (path for path in outputs if path and str(path) != "-"):
        check_output(output)
        if output.resolve() in used_paths:
            raise InputError(f"{output}: is in use for something else; choose another name")
        used_paths.add(output.resolve())


def write_output(lines: Iterable[str], output: Path | None) -> None:
    """Write lines to the output file, or as they come to standard output."""
    from ufer.runtime.files import write_lines

    if output and str(output) != "-":
        write_lines(output, lines)
    else:
        for line in lines:
            print(line, flush=True)


def format_json_line(value: object) -> str:
    """Return JSON that is one line even to readers that break lines at Unicode's separators."""
    text = json.dumps(value, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def replace_control_characters(text: str) -> str:
    """Replace control characters by spaces, so that ``text`` cannot control a terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
