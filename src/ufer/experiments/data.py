"""An experiment's sentences: the pairs to train, validate and test on, and the pool to mine."""

import copy
import heapq
import random
from collections import Counter
from functools import cached_property
from pathlib import Path

from ufer.corpus import read_pairs
from ufer.evaluation.frequencies import SenseKey, SenseMatcher
from ufer.evaluation.mucow import Suite, SuiteItem
from ufer.experiments.config import ExperimentConfig
from ufer.experiments.splits import Pairs, find_rarest_senses, hold_out_pairs
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_lines
from ufer.text.words import WORD


class ExperimentData:
    """No sentence that is held out for a test stays in the training pairs or in the pool."""

    def __init__(self, config: ExperimentConfig) -> None:
        self._files, (source, target) = config.data, config.languages
        self._languages = config.languages
        self.suite = Suite(self._files.suite, target.code)
        self.matcher = SenseMatcher(self.suite.senses, source, target)
        pairs = list(dict.fromkeys(self._read_training_pairs()))
        self._rarest = find_rarest_senses(pairs, self.matcher)
        rng = random.Random(0)
        self._sense_tests, pairs = hold_out_pairs(pairs, self._sample_sense_tests(pairs, rng))
        held_out_sets = []
        for file in (self._files.validation, self._files.test):
            sources = sorted({source for source, _ in pairs})
            if not file and len(sources) < 3 * self._files.held_out:
                raise InputError(f"{self._files.parallel}: too few pairs for data.held_out")
            held_out, pairs = hold_out_pairs(
                pairs, [] if file else rng.sample(sources, self._files.held_out)
            )
            held_out_sets.append(self._read_pairs(file) if file else held_out)
        self.pairs = pairs
        self.validation, self.test = held_out_sets

    def _read_pairs(self, path: Path) -> Pairs:
        if not (pairs := list(read_pairs(path, *self._languages))):
            raise InputError(f"{path}: holds no sentence pairs")
        return pairs

    def _read_training_pairs(self) -> Pairs:
        files = self._files
        pairs = self._read_pairs(files.parallel)
        if not files.labels:
            return pairs
        labels = [line.strip() for line in read_lines(files.labels)]
        while len(labels) > len(pairs) and not labels[-1]:
            labels.pop()
        if len(labels) != len(pairs):
            raise InputError(f"{files.labels}: has {len(labels)} labels for {len(pairs)} pairs")
        kept = [pair for pair, label in zip(pairs, labels, strict=True) if label in files.keep]
        if not kept:
            raise InputError(f"{files.labels}: has none of the labels in data.keep")
        return kept

    def _sample_sense_tests(self, pairs: Pairs, rng: random.Random) -> list[str]:
        """Sample sources with one sense: at most a quarter of its pairs, unless it is a rarest."""
        counts = self.matcher.count_senses(pairs)
        sampled_counts: Counter[SenseKey] = Counter()
        sources: dict[str, None] = {}
        for source, target in rng.sample(pairs, len(pairs)):
            if (
                len(matches := self.matcher.find_senses(source, target)) == 1
                and source not in sources
            ):
                available = (
                    counts[matches[0]] if matches[0] in self._rarest else counts[matches[0]] // 4
                )
                if sampled_counts[matches[0]] < min(self._files.sense_tests, available):
                    sampled_counts.update(matches)
                    sources[source] = None
        return list(sources)

    @cached_property
    def suites(self) -> dict[str, Suite]:
        """The suite and, if any were held out, a second one made of pairs that hold its words."""
        held_out = copy.copy(self.suite)
        matches = [
            (pair, s[0])
            for pair in self._sense_tests
            if len(s := self.matcher.find_senses(*pair)) == 1
        ]
        held_out.sources, held_out.references = (
            [pair[side] for pair, _ in matches] for side in (0, 1)
        )
        held_out.items = [
            SuiteItem(lemma, right, frozenset().union(*held_out.senses[lemma]) - right, rare=False)
            for _, (lemma, right) in matches
        ]
        return {"MuCoW": self.suite} | ({"held-out pairs": held_out} if matches else {})

    def sample_pool(self, size: int, max_length: int) -> list[str]:
        """Sample `size` corpus sentences of at most `max_length` words."""
        references = [r for suite in self.suites.values() for r in suite.references]
        tested = {
            _normalize(t) for t in [*references, *(p[1] for p in self.validation + self.test)]
        }
        lines = (
            line
            for line in read_lines(self._files.corpus)
            if 0 < len(line.split()) <= max_length and _normalize(line) not in tested
        )
        rng = random.Random(0)
        return heapq.nsmallest(size, lines, key=lambda _: rng.random())


def _normalize(sentence: str) -> str:
    return "".join(WORD.findall(sentence.lower()))
