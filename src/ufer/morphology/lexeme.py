"""The value types of the morphology interface."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ufer.text.words import Occurrence

type Role = Literal["word", "head", "modifier"]
type Offsets = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Lexeme:
    """A target-language word or phrase.

    `gender` is m, f or n; p, mp or fp for a plural-only noun; or "" if unknown. `plural` is set
    where it depends on the sense. `particle` is the separable prefix of the verb in `lemma`.
    """

    lemma: str
    gender: str = ""
    plural: str = ""
    is_proposable: bool = True
    particle: str = ""


class CompoundPart(NamedTuple):
    """A part of a word, by offsets in the word. A modifier's span includes its linking element."""

    start: int
    end: int
    lemma: str


class LexemeMatch(NamedTuple):
    """An occurrence of a lexeme. `start` and `end` are the matching part's sentence offsets."""

    lexeme: Lexeme
    word: Occurrence
    start: int
    end: int
    role: Role


@dataclass(frozen=True, slots=True)
class Replacement:
    """The arguments of `Morphology.replace_word`."""

    word: Occurrence
    new: Lexeme
    pos: str
    old: Lexeme | None = None
    is_plural: bool | None = None
    part: Offsets | None = None


class InflectionError(Exception):
    """No result is certain to be grammatical. `replace_word` catches it and returns no result."""
