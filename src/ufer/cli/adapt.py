"""`ufer adapt`, and `ufer demo`, which runs it on a sample."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import ufer
from ufer import defaults
from ufer.cli import options

if TYPE_CHECKING:
    from ufer.adaptation.summary import Summary

_SAMPLE = Path(__file__).parent.parent / "sample"


@options.add_shared_options(*options.TRANSLATION_OPTIONS, *options.MINING_OPTIONS, "ray")
def adapt(
    settings: options.Settings,
    run: options.RunPath,
    text: Annotated[
        Path | None, Argument(help="The text, document or folder. Optional with --words.")
    ] = None,
    method: Annotated[
        str, Option(metavar="NAME", help=f"One of: {', '.join(defaults.ADAPT_METHODS)}.")
    ] = defaults.METHOD,
    reverse_model: Annotated[
        str | None, Option(metavar="NAME_OR_DIR", help="A model to back-translate mined sentences.")
    ] = None,
    words: Annotated[
        Path | None, Option(metavar="FILE", help="The source lemmas to teach, one a line.")
    ] = None,
    detect: Annotated[
        str, Option(metavar="NAME", help=f"How to find them: {', '.join(defaults.DETECTORS)}.")
    ] = defaults.DETECTORS[0],
    format_name: options.Format = None,
    as_json: options.Json = False,
) -> None:
    """Teach a model the senses that a text needs, and translate the text."""
    summary = options.create_engine(settings).adapt(
        text,
        run,
        method=method,
        reverse_model=reverse_model,
        words=words,
        detect=detect,
        format=format_name,
    )
    options.write_output(
        [options.format_json_line(asdict(summary))] if as_json else _format_summary(summary, run),
        None,
    )


def demo(run: options.RunPath = Path("demo-run")) -> None:
    """Adapt t5-small to a small sample, and show sentences before and after."""
    engine = ufer.Ufer("en", "de", model="google-t5/t5-small")
    summary = engine.adapt(_SAMPLE / "text.en.txt", run)
    for word in summary.words:
        print(f"{word.word.marked()}\n  before: {word.before}\n  after:  {word.after}\n")
    options.write_output(_format_summary(summary, run), None)


def _format_summary(summary: Summary, run: Path) -> Iterator[str]:
    def format_counts(by_kind: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {kind}" for kind, count in by_kind.items()) or "none"

    yield f"Pairs: {format_counts(summary.pairs)}. Dropped: {format_counts(summary.dropped)}."
    if summary.accuracy:
        total, before, after = (
            sum(getattr(row, name) for row in summary.accuracy)
            for name in ("examples", "before", "after")
        )
        yield f"Right senses in {total:,} held-out examples: {before:,} before, {after:,} after."
    if summary.lines:
        yield (
            f"{len(summary.words):,} words changed as taught; "
            f"{summary.changed_lines:,} of {summary.lines:,} lines differ."
        )
        yield f"Translation: {run / 'translation.txt'}"
    yield f"Model:       {run / 'model'}"
    yield f"Report:      {run / 'report.html'}"
