"""Context-independent detection of ambiguous source words (Hangya et al., 2021)."""

import random
from collections import Counter

import numpy as np

from ufer.lexicon import Lexicon
from ufer.mining.static_embeddings import StaticEmbeddings

_NEIGHBOR_COUNT = 50
_EDGE_COUNT = 6  # for each neighbour
_MIN_CLUSTER_SIZE = 5


def merge_synsets(lexicon: Lexicon, word: str) -> list[set[str]]:
    """Return the translations of a noun's entries, merging those that overlap."""
    entries: dict[int, set[str]] = {}
    for link in lexicon.find_links(word):
        if link.pos in ("n", "") and not link.phrase:
            entries.setdefault(link.entry, set()).add(link.target)
    merged: list[set[str]] = []
    for words in entries.values():
        overlapping = [other for other in merged if other & words]
        merged = [other for other in merged if not other & words] + [words.union(*overlapping)]
    return merged


def induce_senses(vectors: StaticEmbeddings, word: str) -> list[set[str]]:
    """Cluster the graph of a word's neighbours by Chinese Whispers, as SenseGram does."""
    if (index := vectors.indices.get(word)) is None:
        return []
    neighbors = np.argsort(-vectors.matrix @ vectors.matrix[index])[1 : _NEIGHBOR_COUNT + 1]
    cosines = vectors.matrix[neighbors] @ vectors.matrix[neighbors].T  # (neighbours, neighbours)
    edges = np.argsort(-cosines, axis=1)[:, 1 : _EDGE_COUNT + 1].tolist()
    labels, rng = list(range(len(neighbors))), random.Random(0)
    for _ in range(10):
        for node in rng.sample(range(len(neighbors)), len(neighbors)):
            votes: dict[int, float] = {}
            for other in edges[node]:
                votes[labels[other]] = votes.get(labels[other], 0) + cosines[node, other]
            labels[node] = max(votes, key=votes.__getitem__, default=node)
    return [
        {
            vectors.words[neighbors[node]]
            for node, node_label in enumerate(labels)
            if node_label == label
        }
        for label, size in Counter(labels).most_common()
        if size >= _MIN_CLUSTER_SIZE
    ]
