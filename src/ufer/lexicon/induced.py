"""A lexicon induced from parallel text, by how often two lemmas stand in the same pair."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ufer.corpus.parallel import sample_pairs
from ufer.lexicon.entry import LexiconEntry, LexiconTerm
from ufer.runtime.files import StrPath
from ufer.text.languages import Language
from ufer.text.words import lemmatize, list_words

_MAX_PAIRS = 300_000  # more are thinned out evenly
_MAX_TRANSLATIONS = 8


def induce_lexicon(path: StrPath, source: Language, target: Language) -> Iterator[LexiconEntry]:
    """Pair each target lemma with the source lemmas that have nearly its best Dice score."""
    pairs = sample_pairs(path, _MAX_PAIRS, source, target)
    if not pairs:
        return
    sources, left = _build_incidence_matrix([pair[0] for pair in pairs], source)
    targets, right = _build_incidence_matrix([pair[1] for pair in pairs], target)
    cooccurrence = (left.T @ right).tocoo()  # (source lemmas, target lemmas)
    rows, columns, counts = cooccurrence.row, cooccurrence.col, cooccurrence.data
    source_counts, target_counts = left.sum(axis=0)[rows], right.sum(axis=0)[columns]
    dice = 2 * counts / (source_counts + target_counts)
    best = np.zeros(len(targets))
    np.maximum.at(best, columns, dice)
    kept = (
        (counts >= 3)
        & (dice >= 0.7 * best[columns])
        & (counts >= 0.2 * target_counts)
        & (dice > 0.02)
    )
    found: dict[int, int] = {}
    for i in sorted(np.flatnonzero(kept), key=lambda i: -dice[i]):
        found[rows[i]] = found.get(rows[i], 0) + 1
        if found[rows[i]] <= _MAX_TRANSLATIONS:
            yield LexiconEntry(
                [LexiconTerm(sources[rows[i]])], [LexiconTerm(targets[columns[i]])], main=False
            )


def _build_incidence_matrix(sentences: list[str], lang: Language) -> tuple[list[str], Any]:
    """Return the lemmas, and which sentence has which: (sentences, lemmas)."""
    from scipy.sparse import csr_array  # slow to import

    ids: dict[str, int] = {}
    columns: list[int] = []
    ends = [0]
    for sentence in sentences:
        words = list_words(sentence if lang.capitalises_nouns else sentence.lower(), lang)
        columns += {ids.setdefault(lemmatize(word, lang), len(ids)) for word in words}
        ends.append(len(columns))
    ones = np.ones(len(columns), np.int32)
    return list(ids), csr_array((ones, columns, ends), shape=(len(sentences), len(ids)))
