"""From a word's translations to its senses (Kang, Blevins and Zettlemoyer, 2023)."""

from collections import Counter
from collections.abc import Callable, Sequence

from ufer.lexicon.inventory import Inventory, WordSense
from ufer.text.languages import Language, get_language

Candidates = dict[str, list[int]]
"""Translations, each with the indices of the source word's senses that it has too."""

Votes = dict[str, tuple[str, list[int]]]
"""For each language, its best translation and the indices of that one's senses."""


def find_candidates(
    inventory: Inventory, senses: Sequence[WordSense], target: Language
) -> Candidates:
    """Return the words that share a synset with a source word.

    Ranking only these is the paper's intersection, with its back-off to the next translation
    wherever the intersection would be empty.
    """
    found: Candidates = {}
    for index, sense in enumerate(senses):
        for word in inventory.find_words(sense.synset.id, target.code):
            found.setdefault(word, []).append(index)
    return found


def collect_votes(
    inventory: Inventory,
    senses: Sequence[Sequence[WordSense]],
    source: Language,
    languages: list[Language],
    select: Callable[[Language, list[Candidates]], list[str]],
) -> list[Votes]:
    """Return the votes of ``languages`` on each word. English votes if none of them can."""
    votes: list[Votes] = [{} for _ in senses]
    english = get_language("en")
    has_fallback = bool(languages) and english not in (source, *languages)
    for target in languages + [english] * has_fallback:
        candidates = [
            find_candidates(inventory, row, target) if target in languages or not word_votes else {}
            for row, word_votes in zip(senses, votes, strict=True)
        ]
        for word_votes, row, word in zip(
            votes, candidates, select(target, candidates), strict=True
        ):
            if word:
                word_votes[target.code] = word, row[word]
    return votes


def count_votes(votes: Votes, size: int) -> tuple[list[int], list[int]]:
    """Return the senses with the most votes, and each sense's count. With no votes, all tie."""
    word_votes = Counter(index for _, indices in votes.values() for index in indices)
    counts = [word_votes[index] for index in range(size)]
    max_count = max(counts, default=0)
    return [index for index, count in enumerate(counts) if count == max_count], counts
