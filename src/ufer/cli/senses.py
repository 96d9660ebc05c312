"""`ufer senses`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ufer.cli import options

if TYPE_CHECKING:
    from ufer.senses.labels import Labelled


@options.add_shared_options("source", *options.LABELLING_OPTIONS)
def senses(
    settings: options.Settings,
    file: Annotated[Path, Argument(help="The text; - is standard input.")] = Path("-"),
    via: options.Via = "",
    method: options.SenseMethod = None,
    whole_set: Annotated[
        bool, Option("--set/--best", help="Give each word's set of senses, or its best one.")
    ] = False,
    _target: Annotated[str, Option("--to", hidden=True)] = "",
    format_name: options.Format = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Label nouns, verbs, adjectives and adverbs with wordnet senses."""
    from ufer.documents.plain import read_source_lines

    options.check_outputs([output], [file])
    engine = options.create_labelling_engine(settings, settings["source"])
    numbers, lines = read_source_lines(file, format_name, engine.source)
    rows = engine.senses_of_lines(lines, via=options.parse_languages(via), method=method)
    labels = (
        (number, label if whole_set else replace(label, senses=label.senses[:1]))
        for number, row in zip(numbers, rows, strict=False)
        for label in row
    )
    if as_json:
        options.write_output(
            (options.format_json_line({"line": n} | label.as_json()) for n, label in labels), output
        )
    else:
        options.write_output((row for n, label in labels for row in _format_rows(n, label)), output)


def _format_rows(number: int, label: Labelled) -> Iterator[str]:
    prefix = f"{number}\t{options.replace_control_characters(label.word.word)}"
    for sense in label.senses:
        votes = ", ".join(f"{code}: {word}" for code, word in sense.votes.items())
        gloss = sense.gloss or ", ".join(sense.words)
        yield f"{prefix}\t{sense.id}\t{sense.probability:.0%}\t{gloss}\t{votes}".rstrip()
    if not label.senses:
        yield f"{prefix}\t-"
