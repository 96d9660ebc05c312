"""The sentences of the articles in a MediaWiki XML dump."""

from collections.abc import Iterator
from typing import IO

import mwparserfromhell
import regex
from defusedxml.ElementTree import iterparse

from ufer.text.languages import Language
from ufer.text.sentences import split_sentences

_NOT_PROSE = regex.compile(
    r"(?s)<ref[^>]*/>|<ref\b.*?</ref>|\{\|.*?\n\|\}|\[\[[^\[\]|:]+:(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*\]\]"
    r"|(?m:^[*#:;=!|][^\n]*)"
)
_MARKUP_RESIDUE = regex.compile(
    r"[{}|<>=\[\]]|https?:|\(\s*[,;)]|\s[,.]|\s\s"
)  # of a template, mostly
_SENTENCE = regex.compile(r"[\p{Lu}\p{Lo}\p{Georgian}\d].{15,300}[.!?。！？؟।։]")


def read_sentences(dump: IO[bytes], lang: Language) -> Iterator[str]:
    for _, element in iterparse(dump):
        if element.tag.rpartition("}")[2] == "page":
            if element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
                yield from _extract_sentences(element.findtext("{*}revision/{*}text") or "", lang)
            element.clear()


def _extract_sentences(wikitext: str, lang: Language) -> Iterator[str]:
    text = mwparserfromhell.parse(_NOT_PROSE.sub("", wikitext)).strip_code()
    for paragraph in text.splitlines():
        for sentence in map(str.strip, split_sentences(paragraph, lang)):
            if _SENTENCE.fullmatch(sentence) and not _MARKUP_RESIDUE.search(sentence):
                yield sentence
