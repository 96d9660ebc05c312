"""`ufer experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ufer
from ufer.cli import options


def experiment(
    config: Annotated[Path, Argument(metavar="CONFIG.toml", help="See docs/experiments.md.")],
    run: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="RUN",
            help="The directory for the results. [default: CONFIG-run]",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the data files are. [default: beside CONFIG]"),
    ] = None,
    check: Annotated[bool, Option("--check", help="Only check the configuration.")] = False,
    as_json: options.Json = False,
) -> None:
    """Train and score the published methods, or go on with an unfinished run."""
    if check:
        from ufer.experiments.config import read_config

        read_config(config, data)
        print(f"{config}: valid")
        return
    run = run or Path(f"{config.stem}-run")
    results = ufer.run_experiment(config, run, data=data)
    print(options.format_json_line(results) if as_json else (run / "tables.md").read_text("utf-8"))
