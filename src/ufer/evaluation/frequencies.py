"""Counts and relative frequencies of a suite's senses in parallel text."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ufer.evaluation.mucow import SuiteItem, WordSet, list_spellings
from ufer.text.languages import Language
from ufer.text.words import WORD

SenseKey = tuple[str, WordSet]
"""A source lemma, and the target words of one of its senses."""

BINS = ("unseen", "0-20%", "20-40%", "40-60%", "60-80%", "80-100%")


class SenseMatcher:
    """Matches a sense if its lemma is in the source and one of its words is in the target."""

    def __init__(
        self, senses: Mapping[str, list[WordSet]], source: Language, target: Language
    ) -> None:
        self.senses = senses
        self._match_source = lru_cache(300_000)(
            lambda word: list_spellings(word, source) & senses.keys()
        )
        self._list_target_spellings = lru_cache(300_000)(lambda word: list_spellings(word, target))

    def find_lemmas(self, source: str) -> set[str]:
        return set().union(*map(self._match_source, WORD.findall(source)))

    def find_senses(self, source: str, target: str) -> list[SenseKey]:
        if not (lemmas := self.find_lemmas(source)):
            return []
        words = set().union(*map(self._list_target_spellings, WORD.findall(target)))
        return [
            (lemma, sense)
            for lemma in sorted(lemmas)
            for sense in self.senses[lemma]
            if sense & words
        ]

    def count_senses(self, pairs: Iterable[tuple[str, str]]) -> Counter[SenseKey]:
        return Counter(sense for pair in pairs for sense in self.find_senses(*pair))


def compute_frequencies(items: Iterable[SuiteItem], counts: Mapping[SenseKey, int]) -> list[float]:
    """Return the relative frequency of each item's right sense among its lemma's senses."""
    totals: Counter[str] = Counter()
    for (lemma, _), count in counts.items():
        totals[lemma] += count
    return [counts.get((item.lemma, item.right), 0) / max(totals[item.lemma], 1) for item in items]


def get_frequency_bin(frequency: float) -> str:
    return BINS[min(int(frequency * 5 + 1e-9) + 1, 5) if frequency else 0]
