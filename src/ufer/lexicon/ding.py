"""The Ding dictionary: ``German | subentry :: English | subentry``, synonyms split by ``;``."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ufer.lexicon.entry import LexiconEntry, LexiconTerm
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_lines
from ufer.text.languages import Language

_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|(?<= )/[^/ ]+/")
_MEANING = re.compile(r"\(([^().]{4,})\)")
_DESCRIBED_NOUN = re.compile(r"^\s*(\w+ \{[mfn]\}) .*")  # Stamm {m} von Mikroorganismen
_TAG = re.compile(r"\{([^{}]*)\}")
_SYNONYM = re.compile(r"(?:\{[^{}]*\}|[^;])+")
_SLOT = r"(?:etw\.|jd[mns]?\.|sich|sth\.|sb\.(?:[’']s)?|oneself)"
_SLOTS = re.compile(rf"(?<!\S){_SLOT}(?:/{_SLOT})*(?!\S)")
_POS = {"m": "n", "f": "n", "n": "n", "pl": "n", "adj": "a", "adv": "r"}
_POS |= dict.fromkeys(("v", "vt", "vi", "vr"), "v")


def read_ding(path: StrPath, source: Language, target: Language) -> Iterator[LexiconEntry]:
    """Read the entries, German to English or English to German."""
    if {source.code, target.code} != {"de", "en"}:
        raise InputError(
            f"{path}: Ding is a German-English dictionary, "
            f"of no use from {source.name} to {target.name}"
        )
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        german, separator, english = line.partition("::")
        if not separator:
            raise InputError(f"{path}, line {number}: expected 'German :: English'")
        for entry in _parse_entries(german, english):
            if source.code == "en":
                entry = entry._replace(sources=entry.targets, targets=entry.sources)
            yield entry


class _Subentry(NamedTuple):
    """An entry's head, or one of its subentries."""

    german: list[LexiconTerm]
    english: list[LexiconTerm]
    tags: list[str]  # of the German side
    note: str
    computing: bool

    @property
    def is_plural(self) -> bool:
        return bool(self.german) and all(term.gender == "p" for term in self.german)


def _parse_part(german: str, english: str) -> _Subentry:
    (terms, tags), both = _parse_terms(german), german + english
    return _Subentry(
        terms, _parse_terms(english)[0], tags, ", ".join(_MEANING.findall(both)), "[comp.]" in both
    )


def _parse_entries(german: str, english: str) -> Iterator[LexiconEntry]:
    parts = list(map(_parse_part, german.split("|"), english.split("|"), strict=False))
    for index, part in enumerate(parts):
        pos = next((_POS[tag] for tag in part.tags if tag in _POS), "")
        if part.tags and not pos:  # a preposition, pronoun or the like
            continue
        if index and (not pos or (part.is_plural and not parts[index - 1].is_plural)):
            continue  # inflected forms and example phrases
        terms, translations = part.german, part.english
        if index + 1 < len(parts) and (following := parts[index + 1]).is_plural:
            terms = _add_plurals(terms, following.german)
            translations = _add_plurals(translations, following.english)
        if pos == "v" or (translations and all(t.text.startswith("to ") for t in translations)):
            pos = "v"
            translations = [LexiconTerm(term.text.removeprefix("to ")) for term in translations]
        computing = part.computing or parts[0].computing
        yield LexiconEntry(terms, translations, pos, index == 0, part.note, computing=computing)


def _parse_terms(text: str) -> tuple[list[LexiconTerm], list[str]]:
    """Return the synonyms in a part of an entry, and the grammar tags among them."""
    terms, all_tags = [], []
    for synonym in _SYNONYM.findall(_NOTE.sub("", _NOTE.sub("", text))):
        synonym = _DESCRIBED_NOUN.sub(r"\1", synonym)
        tags = re.findall(r"\w+", " ".join(_TAG.findall(synonym)))
        all_tags += tags
        gender = "".join(dict.fromkeys(tag[0] for tag in tags if tag in ("m", "f", "n", "pl")))
        if words := _SLOTS.sub("", _TAG.sub("", synonym)).split():
            terms.append(LexiconTerm(" ".join(words), gender))
    return terms, all_tags


def _add_plurals(terms: list[LexiconTerm], plurals: list[LexiconTerm]) -> list[LexiconTerm]:
    """Pair each noun with the plural that shares its stem, since the two lists may differ."""

    def find_plural(text: str) -> str:
        stem = _fold_umlauts(text)[: max(3, len(text) - 2)]
        candidates = (p.text for p in plurals if -1 <= len(p.text) - len(text) <= 3)
        return next((plural for plural in candidates if _fold_umlauts(plural).startswith(stem)), "")

    return [term._replace(plural=find_plural(term.text)) for term in terms]


def _fold_umlauts(text: str) -> str:
    return text.lower().replace("ä", "a").replace("ö", "o").replace("ü", "u")
