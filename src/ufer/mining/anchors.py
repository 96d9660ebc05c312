"""The seed word pairs of a cross-lingual map, and their mean contextual embeddings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ufer.corpus.parallel import sample_pairs
from ufer.mining.word_alignment import AlignedWordPair, align_words
from ufer.models.encoder import Encoder, Vectors
from ufer.runtime.batching import unflatten
from ufer.runtime.cache import KeyValueCache, hash_file, hash_values
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import Language
from ufer.text.words import Occurrence, lemmatize

_MAX_SENTENCE_PAIRS = 60_000  # to align_words
_MAX_ANCHORS = 5000
_MIN_CONTEXTS = 3  # for each anchor

Anchors = dict[tuple[str, str], list[AlignedWordPair]]
"""Lemma pairs by descending frequency, each with a sample of its aligned occurrences."""


def find_anchors(parallel: StrPath, source: Language, target: Language) -> Anchors:
    """Return the most frequent aligned lemma pairs, cached because eflomal takes no seed."""

    def compute_anchors() -> list[list[AlignedWordPair]]:
        rows = align_words(
            sample_pairs(parallel, _MAX_SENTENCE_PAIRS, source, target), source, target
        )
        counts = Counter(lemmatize_link(link) for links in rows for link in links)
        anchors: Anchors = {pair: [] for pair, n in counts.most_common(_MAX_ANCHORS) if n > 1}
        for links in sorted(
            rows,
            key=lambda links: min(map(counts.__getitem__, map(lemmatize_link, links)), default=0),
        ):
            anchor_links = [link for link in links if lemmatize_link(link) in anchors]
            if any(len(anchors[lemmatize_link(link)]) < _MIN_CONTEXTS for link in anchor_links):
                for link in anchor_links:
                    if len(contexts := anchors[lemmatize_link(link)]) < 10 * _MIN_CONTEXTS:
                        contexts.append(link)
        return list(anchors.values())

    def lemmatize_link(link: AlignedWordPair) -> tuple[str, str]:
        return lemmatize(link[0].word, source), lemmatize(link[1].word, target)

    key = hash_values(hash_file(parallel), source.code, target.code)
    (stored,) = KeyValueCache("anchors-1").get_or_compute_by_key([key], lambda _: compute_anchors())
    groups = [[(Occurrence(*a), Occurrence(*b)) for a, b in links] for links in stored]
    if not groups:
        raise InputError(f"{parallel}: too few sentence pairs to learn a map from")
    return {lemmatize_link(links[0]): links for links in groups}


def average_embeddings(encoder: Encoder, groups: Sequence[Sequence[Occurrence]]) -> Vectors:
    """Return the mean vector of each group of a word's occurrences: (groups, width)."""
    vectors = encoder.encode_words([word for group in groups for word in group])
    return np.array([np.mean(rows, axis=0) for rows in unflatten(vectors, groups)])
