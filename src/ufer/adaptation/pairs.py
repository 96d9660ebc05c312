"""The values that a method produces: training pairs, held-out examples and taught words."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator
from ufer.models.vocabulary import UNKNOWN
from ufer.text.words import Occurrence

type Origin = Literal["steered", "dictionary", "mined", "gold"]


class TaughtWord(NamedTuple):
    """A word of the text, a target lemma for it, and corpus sentences that have that lemma."""

    word: Occurrence
    lemma: str
    target: str
    examples: list[Occurrence]


class SyntheticPair(NamedTuple):
    """A training pair that teaches the translation of `lemma` as `target`."""

    pair: TrainingPair
    lemma: str
    target: str
    origin: Origin
    match_count: int = 1
    """The number of words of the text for which it was mined."""
    is_contrast: bool = False
    """Whether the model already translates it so, and is only to keep doing that."""


class HeldOutExample(NamedTuple):
    """A sentence that is not trained on. A right translation has one of the `accepted` lemmas."""

    source: str
    lemma: str
    accepted: tuple[str, ...]


@dataclass
class SyntheticData:
    """`taught_words` has the words of each sentence of the text, and `dropped` counts by cause."""

    pairs: list[SyntheticPair] = field(default_factory=list)
    held_out: list[HeldOutExample] = field(default_factory=list)
    taught_words: dict[str, list[TaughtWord]] = field(default_factory=dict)
    dropped: Counter[str] = field(default_factory=Counter)


def prepare_pair(translator: Translator, pair: TrainingPair) -> TrainingPair | None:
    """Return a pair as the model will read its source, or None if it is too long or unreadable."""
    masked = translator.mask_text(pair.source)
    if (
        any(name != text for name, text in masked.hidden.items())
        or not translator.fits_input_limit(masked.text)
        or not translator.fits_output_limit(pair.target)
        or UNKNOWN in pair.target
    ):
        return None
    return pair._replace(source=masked.text)
