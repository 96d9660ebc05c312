"""`ufer get`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import ufer
from ufer.runtime.errors import InputError

if TYPE_CHECKING:
    from ufer.downloads.fetch import Download

app = Typer(
    help="Download a corpus or lexicon for later commands.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Mirror = Annotated[
    str | None,
    Option(metavar="URL", envvar="UFER_MIRROR", help="A server with the same file names."),
]


@app.command()
def corpus(
    lang: Annotated[str, Argument(help="The language that you translate into.")],
    sentences: Annotated[int, Option(metavar="N", help="How many to keep.")] = 1_000_000,
    mirror: Mirror = None,
) -> None:
    """Download sentences from Wikipedia."""
    _print_download(ufer.get_corpus(lang, size=sentences, mirror=mirror))


@app.command()
def lexicon(
    pair: Annotated[str, Argument(help="Two languages, such as en-de.")], mirror: Mirror = None
) -> None:
    """Download openly licensed lexicons."""
    if len(languages := pair.split("-")) != 2:
        raise InputError(f"name two languages, as in en-de, not {pair!r}")
    for download in ufer.get_lexicon(*languages, mirror=mirror):
        _print_download(download)


def _print_download(download: Download) -> None:
    print(f"{download.path}\n  from:    {download.url}\n  licence: {download.licence}")
