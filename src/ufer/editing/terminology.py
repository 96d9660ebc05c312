"""Glossaries: a source term, its translation and, optionally, the sense in which that applies."""

from collections.abc import Mapping
from dataclasses import dataclass

import regex

from ufer.documents.glossaries import read_glossary_rows
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import Language, is_known
from ufer.text.words import Occurrence, lemmatize
from ufer.wsd.entries import MARKED_WORD

_TOKEN = regex.compile(r"(?:(?![\p{Han}\p{Hiragana}\p{Katakana}])[\p{L}\p{M}\d])+|[^\s\-]")


@dataclass(frozen=True)
class Term:
    """`sense` is a description, or examples with the term between asterisks, separated by "|"."""

    source: str
    target: str
    sense: str = ""

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(text.strip() for text in self.sense.split("|") if MARKED_WORD.search(text))


class Glossary:
    """Terms, found in any inflection and letter case. A term in capitals must be in capitals."""

    def __init__(
        self,
        path: StrPath | Mapping[str, str],
        source: Language,
        target: Language,
        base: Glossary | None = None,
    ) -> None:
        """Read a file, or take terms with their translations. They override those of `base`."""
        self._language = source
        self._terms: dict[str, dict[tuple[str, ...], list[Term]]] = {}
        if isinstance(path, Mapping):
            rows = [(number, [*pair]) for number, pair in enumerate(path.items(), 1)]
            path = "the glossary"
        else:
            rows = list(read_glossary_rows(path, source, target))
        if not rows:
            raise InputError(f"{path}: the glossary has no terms")
        for number, cells in rows:
            term = Term(*cells)
            key = tuple(map(_fold_case, _TOKEN.findall(term.source)))
            if not key or not term.target.strip():
                raise InputError(f"{path}, line {number}: expected a term and its translation")
            same = self._terms.setdefault(key[0], {}).setdefault(key, [])
            if conflicts := [t for t in same if t.sense == term.sense and t.target != term.target]:
                raise InputError(
                    f"{path}, line {number}: {term.source!r} is already {conflicts[0].target!r}; "
                    "describe each sense in a third column"
                )
            same.append(term)
        for first, terms in base._terms.items() if base else ():
            self._terms[first] = terms | self._terms.get(first, {})

    @property
    def terms(self) -> list[Term]:
        return [term for group in self._terms.values() for row in group.values() for term in row]

    def find_terms(self, sentence: str) -> list[tuple[Occurrence, list[Term]]]:
        """Return the span of each term with its rows. The longest term at an offset wins."""
        tokens = list(_TOKEN.finditer(sentence))
        spellings = [self._get_spellings(token[0]) for token in tokens]
        found, index = [], 0
        while index < len(tokens):
            matches = [
                (len(key), key[0] == spellings[index][0], terms)
                for first in spellings[index]
                for key, terms in self._terms.get(first, {}).items()
                if len(key) <= len(tokens) - index
                and all(part in spellings[index + i] for i, part in enumerate(key))
            ]
            length, _, terms = max(matches, key=lambda match: match[:2], default=(1, False, []))
            if terms:
                end = tokens[index + length - 1].end()
                found.append((Occurrence(sentence, tokens[index].start(), end), terms))
            index += length
        return found

    def _get_spellings(self, token: str) -> list[str]:
        base = lemmatize(
            token if self._language.capitalises_nouns else token.lower(), self._language
        )
        if self._language.code == "en" and not is_known(token.lower(), self._language):
            base = regex.sub(r"(?<=[sxz]|[cs]h)es$|s$", "", token)  # the plural of a rare term
        return list(dict.fromkeys([_fold_case(token), token.lower(), base.lower()]))


type GlossarySource = StrPath | Mapping[str, str] | Glossary | None


def load_glossary(glossary: GlossarySource, source: Language, target: Language) -> Glossary | None:
    if isinstance(glossary, Glossary):
        return glossary
    return Glossary(glossary, source, target) if glossary else None


def _fold_case(token: str) -> str:
    return token if len(token) > 1 and token.isupper() else token.lower()
