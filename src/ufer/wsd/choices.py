"""A choice: a word's senses by probability, each with its gloss, target words and examples."""

from dataclasses import dataclass, field

from ufer.text.words import Occurrence


@dataclass(frozen=True)
class Translation:
    """A target lemma. `examples` are corpus sentences that use it."""

    word: str
    probability: float
    examples: tuple[Occurrence, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)
    """What each kind of evidence adds to its sense's score, relative to the average sense."""


@dataclass(frozen=True)
class Sense:
    """One sense with its translations, likeliest first. `examples` are in the source language."""

    translations: tuple[Translation, ...]
    gloss: str = ""
    examples: tuple[str, ...] = ()

    @property
    def probability(self) -> float:
        return sum(translation.probability for translation in self.translations)


@dataclass(frozen=True)
class Choice:
    """The senses of a source word in its sentence, likeliest first."""

    word: Occurrence
    lemma: str
    senses: tuple[Sense, ...]
    better: Translation | None = None
    """For a change, the word that replaces the draft's."""
    benefit: float = 0.0
    """For a change, the probability that the draft's word is wrong."""

    @property
    def translations(self) -> list[Translation]:
        """The words of all senses, likeliest first."""
        words = (translation for sense in self.senses for translation in sense.translations)
        return sorted(words, key=lambda translation: -translation.probability)

    def as_json(self) -> dict[str, object]:
        sense_numbers = {
            translation.word: number
            for number, sense in enumerate(self.senses, 1)
            for translation in sense.translations
        }
        return {
            "word": self.word.word,
            "lemma": self.lemma,
            "translations": [
                {
                    "word": translation.word,
                    "probability": round(translation.probability, 4),
                    "sense": sense_numbers[translation.word],
                    "examples": [example.sentence for example in translation.examples],
                }
                for translation in self.translations
            ],
            "senses": [
                {
                    "gloss": sense.gloss,
                    "probability": round(sense.probability, 4),
                    "examples": sense.examples,
                }
                for sense in self.senses
            ],
        }
