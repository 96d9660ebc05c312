"""The `ufer` command. Each subcommand declares options, calls the Python interface and prints."""

import io
import logging
import os
import signal
import sqlite3
import sys
import traceback
from typing import Annotated

import typer

import ufer
from ufer.cli import (
    adapt,
    check,
    evaluate,
    experiment,
    get,
    hints,
    index,
    lint,
    project,
    review,
    senses,
    serve,
    terms,
    translate,
    word,
)

app = typer.Typer(
    help="Make machine translation pick the right sense of a word.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    translate.translate,
    check.check,
    review.review,
    hints.hints,
    lint.lint,
    terms.terms,
    project.init,
    project.sync,
    adapt.adapt,
    word.word,
    senses.senses,
    serve.serve,
    index.index,
    experiment.experiment,
    adapt.demo,
):
    app.command()(command)
app.add_typer(evaluate.app, name="eval")
app.add_typer(get.app, name="get")


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"ufer {ufer.__version__}")
        raise typer.Exit


@app.callback()
def _apply_global_options(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Show only errors and what to review.")
    ] = False,
) -> None:
    ufer.show_progress(not quiet)


def main() -> None:
    """Run the command. An expected error is one line on standard error, and exit status 2."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("ufer: warning: %(message)s"))
    logging.getLogger("ufer").handlers = [handler]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Exiting by an exception runs the `finally` blocks that remove partial files.
    old_handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="ufer")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (ufer.UferError, OSError, sqlite3.Error) as error:
        prefix = "the cache: " if isinstance(error, sqlite3.Error) else ""
        print(f"ufer: {prefix}{error}", file=sys.stderr)
        sys.exit(2)
    except Exception:  # status 1 would pass for findings of `ufer check`
        traceback.print_exc()
        sys.exit(3)
    finally:
        signal.signal(signal.SIGTERM, old_handler)
