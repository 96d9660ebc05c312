"""What every lexicon format is read into."""

from typing import NamedTuple


class LexiconTerm(NamedTuple):
    """A word or phrase. Fields that the lexicon does not give are empty."""

    text: str
    gender: str = ""  # any of m, f and n, or p for a noun that has only a plural
    plural: str = ""


class LexiconEntry(NamedTuple):
    """One meaning, with its terms in the source and the target language."""

    sources: list[LexiconTerm]
    targets: list[LexiconTerm]
    pos: str = ""  # n, v, a or r, as in WordNet
    main: bool = True  # false for a subentry, which shows a compound or a special use
    note: str = ""  # what the lexicon says of the meaning, in either language
    computing: bool = False  # whether the lexicon marks it as a term of computing


class Link(NamedTuple):
    """One translation of a source word, in one entry."""

    target: str
    entry: int
    lexicon: int  # which of the lexicons holds the entry
    pos: str
    main: bool
    computing: bool
    source_rank: int  # the words' indices among the entry's synonyms, from 0
    target_rank: int
    synonyms: str  # the entry's other source terms, joined by "; "
    note: str
    phrase: str  # the source term, if the word is only a part of it

    @property
    def prominence(self) -> float:
        """A half if both words come first in their entry, and less for later ones."""
        return 1 / (2 + self.source_rank + self.target_rank)
