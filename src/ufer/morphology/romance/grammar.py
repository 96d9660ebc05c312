"""What the shared French and Spanish rules need to know about each language."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ufer.morphology.forms import PAST_PARTICIPLE, conjugate_verb, find_slots
from ufer.morphology.lexeme import Lexeme
from ufer.morphology.tokens import Token
from ufer.text.lemma_tables import load_lemma_table

NONFINITE_ROWS = ("infinitive", "past_participle", "present_participle", "gerund")


class AgreementForms(NamedTuple):
    """The forms of a determiner or adjective."""

    masculine: str
    feminine: str
    masculine_plural: str
    feminine_plural: str

    def get_form(self, gender: str, is_plural: bool) -> str:
        return self[(gender == "f") + 2 * is_plural]

    def get_genders(self, form: str) -> set[str]:
        return {"mf"[index % 2] for index, value in enumerate(self) if value == form}

    def get_numbers(self, form: str) -> set[bool]:
        return {index > 1 for index, value in enumerate(self) if value == form}


def parse_paradigms(text: str) -> dict[str, AgreementForms]:
    """Index comma-separated rows of four forms by each form. A hyphen is a missing form."""
    rows = [AgreementForms(*(form.strip("-") for form in row.split())) for row in text.split(",")]
    return {form: row for row in reversed(rows) for form in row if form}


def parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Grammar(ABC):
    code: ClassVar[str]
    determiners: ClassVar[dict[str, AgreementForms]]
    predeterminer: ClassVar[AgreementForms]
    contractions: ClassVar[dict[str, str]]
    full_forms: ClassVar[dict[str, str]]
    """The full form of each elided or shortened word."""
    prepositions: ClassVar[frozenset[str]]
    conjunctions: ClassVar[frozenset[str]]
    subordinators: ClassVar[frozenset[str]]
    adverbs: ClassVar[frozenset[str]]
    adverb_suffix: ClassVar[str]
    numerals: ClassVar[frozenset[str]]
    clitics: ClassVar[frozenset[str]]
    reflexives: ClassVar[frozenset[str]]
    subject_persons: ClassVar[dict[str, int]]
    subject_relative: ClassVar[str]
    anaphors: ClassVar[dict[str, AgreementForms]]
    """Pronouns that agree with an earlier noun."""
    relatives: ClassVar[dict[str, AgreementForms]]
    copulas: ClassVar[frozenset[str]]
    perfect_auxiliary: ClassVar[str]
    infinitive_endings: ClassVar[tuple[str, ...]]
    governed_prepositions: ClassVar[frozenset[str]]

    def __init__(self) -> None:
        self.find_verbs = lru_cache(100_000)(self._find_verbs)

    def lookup_lemma(self, form: str) -> str:
        return load_lemma_table(self.code).get(form, "")

    def is_adverb(self, word: str) -> bool:
        return word in self.adverbs or (
            word.endswith(self.adverb_suffix) and not self.is_noun(word)
        )

    def is_finite(self, word: str) -> bool:
        return any(
            row not in NONFINITE_ROWS
            for verb in self.find_verbs(word)
            for row, _ in find_slots(word, verb, self.code)
        )

    def is_function_word(self, word: str) -> bool:
        return any(
            word in words
            for words in (
                self.determiners, self.contractions, self.prepositions, self.conjunctions,
                self.subordinators, self.adverbs, self.clitics, self.subject_persons,
            )
        )  # fmt: skip

    def get_participle(self, verb: str) -> AgreementForms | None:
        participle = conjugate_verb(verb, self.code).get(PAST_PARTICIPLE)
        return self.inflect_participle(participle) if participle else None

    def _find_verbs(self, form: str) -> tuple[str, ...]:
        """Return every verb that has `form`, as the dictionary gives only one lemma for each."""
        stems = {form[: len(form) - length] for length in range(4) if len(form) > length}
        candidates = {stem + ending for stem in stems for ending in self.infinitive_endings}
        candidates |= {
            self.lookup_lemma(stem + ending)
            for stem in stems
            for ending in ("", "s", "n", "nt", "o", "an", "en", "ieron")
        }
        return tuple(
            verb
            for verb in sorted(candidates)
            if self.is_verb(verb)
            and (find_slots(form, verb, self.code) or form in (self.get_participle(verb) or ()))
        )

    @abstractmethod
    def is_verb(self, lemma: str) -> bool: ...

    @abstractmethod
    def is_noun(self, form: str) -> bool: ...

    @abstractmethod
    def get_noun_gender(self, form: str) -> str:
        """Return m or f, or "" if the gender is unknown or depends on the sense."""

    @abstractmethod
    def get_singulars(self, form: str) -> Iterable[str]:
        """Return the listed words that `form` is the plural of."""

    @abstractmethod
    def pluralize(self, word: str) -> str: ...

    @abstractmethod
    def find_adjective(self, form: str) -> AgreementForms | None:
        """Return the paradigm of an adjective or past participle that has `form`."""

    @abstractmethod
    def inflect_participle(self, participle: str) -> AgreementForms: ...

    @abstractmethod
    def is_prenominal(self, adjective: AgreementForms) -> bool: ...

    @abstractmethod
    def split_reflexive(self, lexeme: Lexeme) -> tuple[str, bool]:
        """Return a verb's lemma without its reflexive pronoun, and whether it has one."""

    @abstractmethod
    def apply_sandhi(self, text: str, following: str, is_noun: bool, gender: str) -> str:
        """Return `text` as it is written before the word `following`: elided or contracted."""

    def is_transitive(self, verb: str) -> bool | None:
        """Return whether a verb can take a direct object, or None if that is unknown."""
        return None

    def get_full_form(self, token: Token) -> str:
        return self.full_forms.get(token.lower, token.lower)
