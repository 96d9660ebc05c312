"""Training sets in which some senses are missing or scarce (Hangya et al., 2021)."""

import random
from collections.abc import Callable, Sequence

from ufer.evaluation.frequencies import SenseKey, SenseMatcher

Pairs = list[tuple[str, str]]


def find_rarest_senses(pairs: Pairs, matcher: SenseMatcher) -> set[SenseKey]:
    counts = matcher.count_senses(pairs)
    return {
        min(((lemma, sense) for sense in senses), key=lambda key: (counts[key], sorted(key[1])))
        for lemma, senses in matcher.senses.items()
        if len(senses) > 1
    }


def remove_rarest_senses(pairs: Pairs, matcher: SenseMatcher) -> Pairs:
    """Remove every pair with a word's rarest sense."""
    removed = find_rarest_senses(pairs, matcher)
    return [pair for pair in pairs if removed.isdisjoint(matcher.find_senses(*pair))]


def subsample_ambiguous_pairs(pairs: Pairs, matcher: SenseMatcher) -> Pairs:
    """Keep a random tenth of the pairs with an ambiguous word, and all others.

    The sample is stratified: it has every tenth of the pairs, sorted by their senses.
    """
    rng = random.Random(0)
    ambiguous = [i for i, pair in enumerate(pairs) if matcher.find_lemmas(pair[0])]
    ambiguous.sort(
        key=lambda i: ([(n, min(s)) for n, s in matcher.find_senses(*pairs[i])], rng.random())
    )
    dropped = set(ambiguous) - set(ambiguous[rng.randrange(10) :: 10])
    return [pair for i, pair in enumerate(pairs) if i not in dropped]


def hold_out_pairs(pairs: Pairs, sources: Sequence[str]) -> tuple[Pairs, Pairs]:
    """Return one pair for each of `sources`, and the pairs that share neither side."""
    held_out = dict.fromkeys(sources, "")
    held_out |= {source: target for source, target in reversed(pairs) if source in held_out}
    targets = {target for source, target in pairs if source in held_out}
    return list(held_out.items()), [
        p for p in pairs if p[0] not in held_out and p[1] not in targets
    ]


SPLITS: dict[str, Callable[[Pairs, SenseMatcher], Pairs]] = {
    "unseen": remove_rarest_senses,
    "sample-10": subsample_ambiguous_pairs,
}
