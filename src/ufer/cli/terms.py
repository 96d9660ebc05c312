"""`ufer terms`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from ufer.cli import options


@options.add_shared_options(*options.SOURCE_OPTIONS, "memory")
def terms(
    settings: options.Settings,
    files: Annotated[
        list[Path] | None, Argument(help="People's translations: TMX or other bilingual files.")
    ] = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Export the words that people chose for each sense, as TSV or, by -o's suffix, TBX or CSV."""
    memory = [*(files or ()), *(settings["memory"] or ())]
    options.check_outputs([output], memory)
    engine = options.create_engine(settings | {"memory": memory})
    if as_json:
        options.write_output(
            (options.format_json_line(asdict(term)) for term in engine.terms()), output
        )
    else:
        engine.terms(output or "-")
