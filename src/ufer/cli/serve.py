"""`ufer serve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ufer.cli import options

if TYPE_CHECKING:
    from fastapi import FastAPI


@options.add_shared_options(*options.TRANSLATION_OPTIONS, "memory", "wordnet")
def serve(
    settings: options.Settings,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 5000,
    api_key: Annotated[
        str | None,
        Option(metavar="KEY", envvar="UFER_SERVER_KEY", help="Refuse requests without it."),
    ] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Terms to use in every translation.")
    ] = None,
    plain: Annotated[bool, Option("--plain", help="Translate with the model alone.")] = False,
    context: options.Subject = "",
) -> None:
    """Serve LibreTranslate's API, more endpoints, and the review editor."""
    from ufer.server.app import create_app
    from ufer.server.editor.text_session import TextSession
    from ufer.server.listener import run_server
    from ufer.server.service import Service

    service = Service(options.create_engine(settings), plain, glossary, context)

    def load_app(is_loopback: bool) -> FastAPI:
        service.warm_up()
        if not plain:
            TextSession(service).warm_up()
        return create_app(service, api_key, is_loopback)

    run_server(load_app, host, port)
