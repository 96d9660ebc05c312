"""`ufer index`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ufer.cli import options


@options.add_shared_options("corpus", "ray")
def index(
    settings: options.Settings,
    file: Annotated[Path | None, Argument(help="The corpus; --corpus does as well.")] = None,
    lang: Annotated[
        str,
        Option("--to", "--lang", metavar="LANG", envvar="UFER_TO", help="The corpus's language."),
    ] = "de",
    _source: Annotated[str, Option("--from", hidden=True)] = "",
    as_json: options.Json = False,
) -> None:
    """Index a corpus now. Other commands do so when they first need it."""
    from ufer.corpus import Corpus
    from ufer.downloads import storage
    from ufer.runtime.errors import InputError
    from ufer.text.languages import get_language

    if not (path := file or settings["corpus"] or storage.find_corpus(get_language(lang))):
        raise InputError("name the corpus file to index")
    size = Corpus(path, get_language(lang), settings["ray"]).size
    print(
        options.format_json_line({"sentences": size})
        if as_json
        else f"{path}: {size:,} sentences indexed"
    )
