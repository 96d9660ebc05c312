"""A word's label."""

from dataclasses import asdict, dataclass, field

from ufer.text.words import Occurrence


@dataclass(frozen=True)
class SenseLabel:
    id: str
    gloss: str
    probability: float
    words: tuple[str, ...]  # the synset's English words
    key: str  # WordNet's sense key, if it has one
    votes: dict[str, str] = field(default_factory=dict)  # the translations for it, by language


@dataclass(frozen=True)
class Labelled:
    """A word and its set of senses, the best one first. It is empty for an unknown word."""

    word: Occurrence
    lemma: str
    pos: str
    senses: tuple[SenseLabel, ...]

    def as_json(self) -> dict[str, object]:
        return {
            "word": self.word.word,
            "start": self.word.start,
            "lemma": self.lemma,
            "pos": self.pos,
            "senses": [asdict(s) | {"probability": round(s.probability, 4)} for s in self.senses],
        }
