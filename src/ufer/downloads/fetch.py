"""Downloading from the sources themselves, or from a mirror that has the same file names."""

import bz2
import os
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.request import Request, urlopen

from defusedxml import DefusedXmlException
from xopen import xopen

import ufer
from ufer.downloads import storage
from ufer.downloads.wikipedia import read_sentences
from ufer.lexicon.ding import read_ding
from ufer.lexicon.tables import read_tab
from ufer.runtime.errors import InputError, UferError
from ufer.runtime.files import write_atomically
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import get_language

_WIKIPEDIA = "https://dumps.wikimedia.org/{0}wiki/latest/{0}wiki-latest-pages-articles.xml.bz2"
_DING = "https://ftp.tu-chemnitz.de/pub/Local/urz/ding/de-en/de-en.txt.gz"
_WORDNET = "https://raw.githubusercontent.com/omwn/omw-data/main/wns/wikt/{}"


class Download(NamedTuple):
    path: Path
    url: str
    licence: str


def get_corpus(lang: str, *, size: int = 1_000_000, mirror: str | None = None) -> Download:
    """Fetch the first ``size`` sentences of a Wikipedia. The rest of its dump is never read."""
    language = get_language(lang)
    if size < 1:
        raise InputError(f"the number of sentences must be above 0, not {size}")
    url = resolve_mirror(
        _WIKIPEDIA.format("no" if language.code == "nb" else language.code), mirror
    )
    path = storage.get_download_directory() / storage.get_corpus_name(language)
    with (
        open_download(url, path) as (response, temporary_path),
        create_progress_bar("Reading Wikipedia", size) as bar,
    ):
        count = 0
        with (
            xopen(temporary_path, "wt", format="gz", encoding="utf-8", threads=0) as file,
            bz2.open(response) as dump,
        ):
            for count, sentence in enumerate(islice(read_sentences(dump, language), size), 1):  # noqa: B007
                file.write(f"{sentence}\n")
                bar.update()
        if not count:
            raise UferError(f"{url}: holds no {language.name} articles")
    return Download(path, url, "CC BY-SA 4.0, by Wikipedia's authors")


def get_lexicon(source: str, target: str, *, mirror: str | None = None) -> list[Download]:
    """Fetch the lexicons for a pair of languages, which serve in either direction."""
    languages = get_language(source), get_language(target)
    downloads = []
    for name in storage.list_lexicon_names(*languages):
        is_ding = name == storage.DING
        url, path = (
            resolve_mirror(_DING if is_ding else _WORDNET.format(name), mirror),
            storage.get_download_directory() / name,
        )
        with open_download(url, path) as (response, temporary_path):
            temporary_path.write_bytes(response.read())
            if not sum(
                1
                for _ in (
                    read_ding(temporary_path, *languages) if is_ding else read_tab(temporary_path)
                )
            ):
                raise UferError(f"{url}: holds no entries")
        licence = (
            "GPL-2.0-or-later, by Frank Richter, TU Chemnitz"
            if is_ding
            else "CC BY-SA 3.0 or GFDL, by Wiktionary's contributors and Bond and Foster (2013)"
        )
        downloads.append(Download(path, url, licence))
    return downloads


def resolve_mirror(url: str, mirror: str | None) -> str:
    if mirror and not mirror.startswith(("http://", "https://")):
        raise InputError("a mirror's address must start with http:// or https://")
    return f"{mirror.rstrip('/')}/{url.rpartition('/')[2]}" if mirror else url


def build_user_agent() -> str:
    """Return the User-Agent, with the contact in ``$UFER_CONTACT`` that Wikimedia asks for."""
    contact = " ".join(os.environ.get("UFER_CONTACT", "").split())
    if not contact.isascii():
        raise InputError(f"UFER_CONTACT must be an ASCII email address or URL, not {contact!r}")
    comment = "; ".join(filter(None, (contact, "word senses for machine translation")))
    return f"ufer/{ufer.__version__} ({comment})"


@contextmanager
def open_download(url: str, path: Path) -> Iterator[tuple[IO[bytes], Path]]:
    """Yield the response, and a file that becomes ``path`` only if all goes well."""
    path.parent.mkdir(exist_ok=True)
    request = Request(url, headers={"User-Agent": build_user_agent()})
    try:
        with urlopen(request, timeout=60) as response, write_atomically(path) as temporary_path:
            yield response, temporary_path
    except (
        OSError,
        EOFError,
        SyntaxError,
        HTTPException,
        InputError,
        DefusedXmlException,
    ) as error:
        raise UferError(
            f"{url}: cannot be downloaded ({getattr(error, 'reason', error)})"
        ) from error
