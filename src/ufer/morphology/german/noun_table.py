"""The genders and forms of German nouns, from Wiktionary (see nouns-license.txt)."""

import lzma
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ufer.runtime.cache import hash_file
from ufer.runtime.string_table import StringTable

TABLE_PATH = Path(__file__).with_name("nouns.tsv.xz")
ENGLISH_WORDS_PATH = Path(__file__).with_name("english_words.txt.xz")
ADJECTIVAL = "*"
"""The `genitive` of a noun that is declined as an adjective, such as *Beamter*."""


class Noun(NamedTuple):
    """One paradigm. `gender` is p for a plural-only noun; `is_stem` marks a common simplex."""

    lemma: str
    gender: str
    genitive: str
    dative: str
    accusative: str
    plurals: tuple[str, ...]
    is_stem: bool = False

    def get_forms(self, case: str, is_plural: bool) -> tuple[str, ...]:
        """Return the forms in `case` (N, A, D or G), the preferred one first."""
        if self.genitive == ADJECTIVAL:
            stem = self.lemma.removesuffix("r")
            return (stem, f"{stem}n") if is_plural else tuple(stem + end for end in ("", *"nrms"))
        if is_plural:
            return tuple(
                form + "n" * (case == "D" and form.endswith(("e", "er", "el")))
                for form in self.plurals
            )
        form = {"N": self.lemma, "A": self.accusative, "D": self.dative, "G": self.genitive}[case]
        if case == "G" and self.gender != "f":
            return form, f"{self.lemma}s", f"{self.lemma}es"
        return form, self.lemma

    def has_form(self, form: str) -> bool:
        return form == self.lemma or any(
            form in self.get_forms(case, is_plural) for case in "ADG" for is_plural in (False, True)
        )

    def add_prefix(self, prefix: str) -> Noun:
        """Return the paradigm of the compound of `prefix` and this noun."""
        lemma, genitive, dative, accusative, *plurals = (
            form if form in ("", ADJECTIVAL) else join_compound(prefix, form)
            for form in (self.lemma, self.genitive, self.dative, self.accusative, *self.plurals)
        )
        return Noun(lemma, self.gender, genitive, dative, accusative, tuple(plurals))


def join_compound(prefix: str, noun: str) -> str:
    return prefix + (noun[0].lower() + noun[1:] if prefix[-1:].isalpha() else noun)


@cache
def load_rows() -> Mapping[str, str]:
    """Return the unparsed rows of the table, one a line, under each lemma and plural in them."""
    return StringTable(f"nouns-{hash_file(TABLE_PATH)}", _group_rows)


def _group_rows() -> Iterable[tuple[str, str]]:
    rows: dict[str, list[str]] = {}
    for row in lzma.decompress(TABLE_PATH.read_bytes()).decode().split("\n"):
        fields = row.split("\t")
        for key in {fields[0], *fields[5].split(",")} - {""}:
            rows.setdefault(key, []).append(row)
    return ((key, "\n".join(group)) for key, group in rows.items())


@cache
def load_english_words() -> frozenset[str]:
    return frozenset(lzma.decompress(ENGLISH_WORDS_PATH.read_bytes()).decode().split())


@lru_cache(maxsize=200_000)
def find_nouns(form: str) -> tuple[Noun, ...]:
    """Return the table's nouns that have `form` in any case and number."""
    keys = (form, form[:-1], form[:-2], form[:-3], f"{form}r", f"{form[:-1]}r")
    rows = (row for key in keys for row in load_rows().get(key, "").splitlines())
    nouns = map(_parse_row, dict.fromkeys(rows))
    return tuple(noun for noun in nouns if noun.has_form(form))


def _parse_row(row: str) -> Noun:
    lemma, gender, genitive, dative, accusative, plurals, is_stem = row.split("\t")
    return Noun(
        lemma, gender, genitive or lemma, dative or lemma, accusative or lemma,
        tuple(filter(None, plurals.split(","))), bool(is_stem),
    )  # fmt: skip
