"""What an adaptation changed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ufer.adaptation.pairs import HeldOutExample, TaughtWord
from ufer.morphology import Lexeme, Morphology
from ufer.text.words import Occurrence


@dataclass(frozen=True)
class LearntWord:
    """A word of the text that the adapted model translates as it was taught, and did not before."""

    line: int
    word: Occurrence
    lemma: str
    target: str
    before: str
    after: str
    examples: list[Occurrence]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> LearntWord:
        examples = [Occurrence(*use) for use in stored["examples"]]
        return replace(cls(**stored), word=Occurrence(*stored["word"]), examples=examples)


@dataclass(frozen=True)
class WordAccuracy:
    """How many of a lemma's held-out examples the original and the adapted model get right."""

    lemma: str
    examples: int
    before: int
    after: int


@dataclass(frozen=True)
class Summary:
    """The content of a run's summary.json."""

    method: str
    lines: int
    changed_lines: int
    pairs: dict[str, int]  # by origin or, if not in synthetic.tsv, by purpose
    dropped: dict[str, int]  # by cause
    training: dict[str, Any]
    words: list[LearntWord]
    accuracy: list[WordAccuracy] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Summary:
        summary = cls(**stored)
        return replace(
            summary,
            words=[LearntWord.from_json(word) for word in stored["words"]],
            accuracy=[WordAccuracy(**row) for row in stored.get("accuracy", ())],
        )


def judge_translations(
    examples: Sequence[HeldOutExample], translations: Sequence[str], morphology: Morphology
) -> list[bool]:
    """Return whether each translation has one of its example's accepted lemmas."""
    return [
        bool(morphology.find_lexemes(translation, map(Lexeme, example.accepted)))
        for example, translation in zip(examples, translations, strict=True)
    ]


def count_accuracy(
    examples: Sequence[HeldOutExample], before: Sequence[bool], after: Sequence[bool]
) -> list[WordAccuracy]:
    """Sum the verdicts on held-out examples by lemma."""
    totals, before_counts, after_counts = (
        Counter(example.lemma for example, is_right in zip(examples, row, strict=True) if is_right)
        for row in ([True] * len(examples), before, after)
    )
    return [
        WordAccuracy(lemma, total, before_counts[lemma], after_counts[lemma])
        for lemma, total in sorted(totals.items())
    ]


def find_learnt_words(
    rows: Iterable[tuple[int, str, str, str]],
    taught_words: Mapping[str, Sequence[TaughtWord]],
    morphology: Morphology,
) -> list[LearntWord]:
    """Each row has a line number, a sentence, and its translation before and after."""
    learnt = []
    for line, sentence, before, after in rows:
        for word, lemma, target, examples in taught_words.get(sentence.strip(), ()):
            lexemes = [Lexeme(target)] if target else []
            old, new = (morphology.find_lexemes(text, lexemes) for text in (before, after))
            if len(new) > len(old):
                learnt.append(
                    LearntWord(line, word, lemma, target, before.strip(), after.strip(), examples)
                )
    return learnt
