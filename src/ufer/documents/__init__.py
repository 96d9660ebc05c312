"""File formats, each read as a list of units, and the one rule that merges their outputs."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ufer.runtime.errors import InputError
from ufer.runtime.files import COMPRESSED, StrPath, read_bytes
from ufer.text.languages import LANGUAGES, Language

if TYPE_CHECKING:
    from ufer.documents.document import Document

FORMATS = {
    "text": ("plain.PlainText", ".txt .text .src .ref"),
    "markdown": ("markdown.Markdown", ".md .markdown"),
    "html": ("html_page.HtmlPage", ".html .htm .xhtml"),
    "table": ("table.Table", ".csv .tsv"),
    "po": ("po.Po", ".po .pot"),
    "xliff": ("xliff.Xliff", ".xlf .xliff"),
    "tmx": ("tmx.Tmx", ".tmx"),
    "android": ("android.Android", ".xml"),
    "json": ("json_catalog.JsonCatalog", ".json .arb"),
    "yaml": ("yaml_catalog.YamlCatalog", ".yaml .yml"),
    "properties": ("properties.Properties", ".properties"),
    "strings": ("apple_strings.AppleStrings", ".strings"),
    "xcstrings": ("string_catalog.StringCatalog", ".xcstrings"),
    "resx": ("resx.Resx", ".resx .resw"),
    "qt": ("qt.QtLinguist", ".ts"),
    "srt": ("subtitles.SubRip", ".srt"),
    "vtt": ("subtitles.WebVtt", ".vtt"),
    "mdx": ("mdx.Mdx", ".mdx"),
}
"""Each format's reader class and file suffixes."""

_XML_ROOTS = {"resources": "android", "xliff": "xliff", "tmx": "tmx", "TS": "qt"}
_SOURCE_CODE_SUFFIXES = (".cs", ".el", ".mk", ".nb", ".pl", ".sv")  # also language codes


def get_suffix(path: StrPath) -> str:
    """Return the suffix that names a file's format, in lower case."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix


def find_format(name: str) -> str | None:
    """Return the format with this name or suffix, or None."""
    for file_format, (_, suffixes) in FORMATS.items():
        if name == file_format or f".{name.lstrip('.')}" in suffixes.split():
            return file_format
    return None


def detect_format(path: StrPath, format_name: str | None = None, *languages: Language) -> str:
    """Return the format that ``format_name`` or else the suffix names, and refuse any other.

    A file with no suffix, or with a language's code as in ``news.en``, is plain text. A code that
    also marks source code counts only if it is that of one of ``languages``.
    """
    if format_name:
        if file_format := find_format(format_name.lower()):
            return file_format
        raise InputError(f"unknown format {format_name!r}; choose from: {', '.join(FORMATS)}")
    suffix = get_suffix(path)
    if file_format := find_format(suffix):
        return file_format
    candidates = languages if suffix in _SOURCE_CODE_SUFFIXES else LANGUAGES
    if not suffix or any(language.is_called(suffix[1:]) for language in candidates):
        return "text"
    raise InputError(
        f"{path}: ufer does not read {suffix} files. Its formats are {', '.join(FORMATS)}; "
        "to read every line as plain text, add --format text"
    )


def parse(
    data: bytes, name: StrPath, file_format: str, source: Language, target: Language
) -> Document:
    """Read a document from its bytes. ``name`` is for messages."""
    module, _, reader = FORMATS[file_format][0].partition(".")
    document: Document = getattr(import_module(f"{__name__}.{module}"), reader)(
        Path(name), data, source, target
    )
    return document


def open_document(
    path: StrPath, source: Language, target: Language, format_name: str | None = None
) -> Document:
    file_format = detect_format(path, format_name, source, target)
    data = read_bytes(path)
    if file_format == "android" and not format_name:  # ".xml" is not specific
        file_format = detect_xml_format(data) or file_format
    return parse(data, "standard input" if str(path) == "-" else path, file_format, source, target)


def detect_xml_format(data: bytes) -> str | None:
    """Return the format that an XML file's root element shows, if ufer reads it."""
    head = data[:10_000].replace(b"\0", b"")
    root = re.match(rb"(?s)[\x80-\xff\s]*+(?=<).*?<(resources|xliff|tmx|TS)[\s>]", head)
    return _XML_ROOTS[root[1].decode()] if root else None
