"""`ufer eval`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import ufer
from ufer import defaults
from ufer.cli import options

if TYPE_CHECKING:
    from ufer.evaluation.scores import MucowScores
    from ufer.evaluation.wsd import WsdScores

app = Typer(
    help="Score translations or sense labels on a test set.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def mucow(
    prefix: Annotated[Path, Argument(help="The suite's files without their endings: mucow/en-de.")],
    translations: Annotated[Path, Argument(metavar="OUTPUT", help="One translation a line.")],
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Another system's output, for a paired test.")
    ] = None,
    target: Annotated[
        str | None,
        Option("--to", metavar="LANG", help="The target language, if not in the prefix."),
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="LANG", help="The source language, likewise.")
    ] = None,
    parallel: Annotated[
        Path | None, Option(metavar="FILE", help="The training pairs, to score by sense frequency.")
    ] = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Score word senses, BLEU and chrF on MuCoW."""
    scores = ufer.evaluate_mucow(
        prefix, translations, against, target=target, source=source, parallel=parallel
    )
    options.write_output(
        [options.format_json_line(asdict(scores))] if as_json else _format_mucow_report(scores),
        output,
    )


@app.command()
@options.add_shared_options(*options.TRANSLATION_OPTIONS, *options.MINING_OPTIONS)
def word(
    settings: options.Settings,
    prefix: Annotated[Path, Argument(help="A MuCoW suite, as for `ufer eval mucow`.")],
    method: Annotated[str, Option(metavar="NAME", help="As for `ufer word`.")] = defaults.METHOD,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Score `ufer word` on the tested words of MuCoW."""
    scores = asdict(ufer.evaluate_words(options.create_engine(settings), prefix, method))
    lines = (f"{name:18}{value}" for name, value in scores.items() if value is not None)
    options.write_output([options.format_json_line(scores)] if as_json else lines, output)


@app.command()
@options.add_shared_options(*options.LABELLING_OPTIONS)
def wsd(
    settings: options.Settings,
    data: Annotated[
        Path, Argument(metavar="DATA.xml", help="XL-WSD, or the English all-words format.")
    ],
    key: Annotated[Path, Argument(metavar="GOLD.key", help="Its answers.")],
    predictions: Annotated[
        Path | None,
        Option(metavar="OUT", help="Write the best senses here, laid out as the key is."),
    ] = None,
    source: Annotated[
        str | None, Option("--from", metavar="LANG", help="The language, if the data does not say.")
    ] = None,
    via: options.Via = "",
    method: options.SenseMethod = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Score `ufer senses` on a word sense disambiguation test set."""
    from ufer.evaluation.wsd import WsdDataset

    options.check_outputs([predictions, output], [data, key])
    instances = WsdDataset(data)
    engine = options.create_labelling_engine(settings, source or instances.language or "en")
    scores = ufer.evaluate_wsd(
        engine,
        instances,
        key,
        predictions=predictions,
        via=options.parse_languages(via),
        method=method,
    )
    options.write_output(
        [options.format_json_line(asdict(scores))] if as_json else _format_wsd_table(scores), output
    )


def _format_wsd_table(scores: WsdScores) -> Iterator[str]:
    yield "       items  recall  Jaccard  set size     F1  first sense  right if not first"
    for name, row in (scores.by_pos | {"all": scores.all}).items():
        yield (
            f"{name:4}{row.items:8}{row.recall:8.1f}{row.jaccard:9.1f}{row.set_size:10.2f}"
            f"{row.f1:7.1f}{row.first_sense_f1:13.1f}{row.not_first_accuracy:20.1f}"
        )


def _format_mucow_report(scores: MucowScores) -> Iterator[str]:
    yield from _format_mucow_table(scores)
    if comparison := scores.against:
        yield "\nThe other system:"
        yield from _format_mucow_table(comparison.scores)
        yield f"\nIts wrong senses made right: {comparison.wrong_made_right:.1f}%"
        yield f"Its right senses lost: {comparison.right_lost:.1f}%"
        yield "p: " + ", ".join(f"{name} {p:.4f}" for name, p in comparison.p_values.items())
    yield f"\n{scores.signature}"


def _format_mucow_table(scores: MucowScores) -> Iterator[str]:
    yield "senses     items  precision  recall A  recall B     F1  wrong"
    for name, row in (("rare", scores.rare), ("all", scores.all), *scores.by_frequency.items()):
        yield (
            f"{name:8}{row.items:8}{row.precision:11.1f}{row.recall_a:10.1f}{row.recall_b:10.1f}"
            f"{row.f1:7.1f}{row.wrong_share:6.1f}%"
        )
    if scores.weighted_precision is not None:
        yield f"Weighted precision {scores.weighted_precision:.1f}"
    yield f"BLEU {scores.bleu:.1f}, chrF {scores.chrf:.1f}"
