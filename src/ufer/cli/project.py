"""`ufer init` and `ufer sync`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

import ufer
from ufer.cli import options
from ufer.cli.summary import RunSummary
from ufer.runtime.errors import InputError

if TYPE_CHECKING:
    from ufer.checking.findings import Finding


@options.add_shared_options("source", "model", "model_name", "memory")
def init(
    settings: options.Settings,
    invocation: Context,
    directory: Annotated[Path, Argument(help="The project's root directory.")] = Path(),
    targets: Annotated[
        str,
        Option("--to", metavar="LANGS", help="Such as de,fr. [default: those with a catalog]"),
    ] = "",
    glossary: options.GlossaryFile = None,
    context: options.Subject = "",
) -> None:
    """Find a project's catalogs, and list them in a new ufer.toml."""
    project = ufer.init_project(
        directory,
        targets=options.parse_languages(targets),
        glossary=glossary,
        context=context,
        **_get_arguments(invocation, settings) | {"source": settings["source"]},
    )
    print(f"wrote {project.path}, from {project.source.tag} into {', '.join(project.languages)}")
    for pair in project.files[project.languages[0]]:
        print(options.replace_control_characters(f"  {pair.source} -> {pair.target}"))


@options.add_shared_options("model", "model_name")
def sync(
    settings: options.Settings,
    invocation: Context,
    path: Annotated[
        Path | None,
        Argument(metavar="[PROJECT]", help="ufer.toml or its directory. [default: the nearest]"),
    ] = None,
    targets: Annotated[
        str, Option("--to", metavar="LANGS", help="Only these languages: de,fr.")
    ] = "",
    retranslate: Annotated[
        bool, Option("--retranslate", help="Redo machine output that no one has edited.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Bring every language of a project up to date."""
    from ufer.runtime.progress import is_progress_shown

    project = ufer.Project(path, **_get_arguments(invocation, settings))
    for tag, report in project.sync_languages(
        options.parse_languages(targets), retranslate=retranslate
    ):
        summary = RunSummary()
        for entry in report:
            summary.add_entry(entry)
            if as_json:
                location = {
                    "language": tag,
                    "file": entry.file,
                    "line": entry.line,
                    "key": entry.key,
                }
                print(options.format_json_line(location | entry.result.as_json()))
        summary.print_lines(report, not is_progress_shown(), f"{tag}: ")


def create_checker(
    invocation: Context, settings: options.Settings, outputs: list[Path | None]
) -> Callable[..., list[Finding]]:
    """Return the nearest project's check, with the shared options that the command line has."""
    arguments = _get_arguments(invocation, settings)
    if "source" in arguments or invocation.params["glossary_out"]:
        raise InputError("--from and --glossary-out need a file to check")
    targets = options.parse_languages(arguments.pop("target", ""))
    project = ufer.Project(**arguments)
    options.check_outputs(outputs, project.list_paths())
    return partial(project.check, targets)


def _get_arguments(invocation: Context, settings: options.Settings) -> options.Settings:
    """Return the settings from the command line. Only these take precedence over ufer.toml."""
    sources = {name: invocation.get_parameter_source(name) for name in settings}
    return {
        n: settings[n] for n, source in sources.items() if source and source.name == "COMMANDLINE"
    }
