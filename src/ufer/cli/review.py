"""`ufer review`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zlib import crc32

from typer import Argument, Option

from ufer import policy
from ufer.cli import options

if TYPE_CHECKING:
    from fastapi import FastAPI

_PORTS = range(20_000, 30_000)  # below the ephemeral ports of Linux, macOS and Windows


@options.add_shared_options(*options.TRANSLATION_OPTIONS, "memory")
def review(
    settings: options.Settings,
    file: Annotated[
        Path, Argument(metavar="SOURCE", help="A bilingual file, or the source of a pair.")
    ],
    translation: Annotated[
        Path | None, Argument(help="Its translation, unless SOURCE holds that.")
    ] = None,
    review: Annotated[
        Path | None, Option(metavar="FILE", help="Read and write verdicts here, as check does.")
    ] = None,
    select: Annotated[
        list[str] | None, Option(metavar="KINDS", help="Kinds to report. [default: all]")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="KINDS", help="Kinds not to report.")
    ] = None,
    threshold: Annotated[
        float, Option(metavar="P", help="The least probability to report.")
    ] = policy.REPORT_THRESHOLD,
    glossary: options.GlossaryFile = None,
    context: options.Subject = "",
    format_name: options.Format = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help="[default: derived from the file's path]"),
    ] = None,
) -> None:
    """Review a translation's findings in the browser, and save the accepted changes."""
    from ufer.checking.findings import select_kinds
    from ufer.server.editor.file_session import FileSession, ReviewOptions
    from ufer.server.editor.routes import create_review_app
    from ufer.server.listener import run_server

    options.check_outputs([review], [file, translation, glossary, *(settings["memory"] or ())])
    kinds = select_kinds(select, ignore)
    session = FileSession(
        options.create_engine(settings),
        ReviewOptions(file, translation, review, format_name, context, kinds, threshold, glossary),
    )

    def load_app(_: bool) -> FastAPI:
        session.load_rows()
        session.warm_up()
        return create_review_app(session)

    # A browser stores unsaved work by origin, so a file gets the same port in every run.
    default_port = _PORTS[crc32(bytes(session.path.resolve())) % len(_PORTS)]
    run_server(load_app, "127.0.0.1", default_port if port is None else port)
