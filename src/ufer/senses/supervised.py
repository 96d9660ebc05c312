"""Evidence for English words: the sense encoder, against vectors of SemCor's tagged words."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ufer.lexicon.inventory import Inventory, Synset, WordSense
from ufer.models.encoder import Vectors, normalize_vectors
from ufer.models.vectors import VectorCache
from ufer.runtime.batching import unflatten
from ufer.senses.glosses import TaggedWord
from ufer.senses.profiles import find_first_occurrence
from ufer.wsd.descriptions import score_similarity
from ufer.wsd.embeddings import (
    MarkedText,
    SenseEmbedder,
    combine_vectors,
    encode_marked_texts,
    mark_description,
)

SHIPPED_SYNSET_VECTORS = Path(__file__).with_name("synset_vectors.npz")
FEATURE_WEIGHTS = np.array([6.9, 11.5, 7.6], np.float32)
"""Of the rows of `measure_features`. `benchmarks/senses.py folds` fits them on tuning lemmas."""
_SHRINKAGE = 2  # a synset's SemCor vector counts half if it has this many tagged words


class SupervisedEvidence:
    """With another encoder than the default, only the glosses and their examples are used."""

    def __init__(self, inventory: Inventory, embedder: SenseEmbedder) -> None:
        self._inventory, self._embedder = inventory, embedder
        self.vector_cache = VectorCache(embedder.encoder)

    @cached_property
    def table(self) -> Mapping[str, Any]:
        """The arrays of `tools/build_synset_vectors.py`, keyed by WordNet 3.0 synset."""
        if not self._embedder.is_default:
            return {}
        with np.load(SHIPPED_SYNSET_VECTORS) as arrays:
            return dict(arrays)

    def compute_log_odds(
        self, tokens: Sequence[TaggedWord], senses: Sequence[list[WordSense]]
    ) -> list[Vectors]:
        """Return what the context adds to the log-odds of each token's senses."""
        ambiguous = [index for index, row in enumerate(senses) if len(row) > 1]
        features = self.measure_features(
            *([rows[i] for i in ambiguous] for rows in (tokens, senses))
        )
        scores = {i: FEATURE_WEIGHTS @ row for i, row in zip(ambiguous, features, strict=True)}
        return [scores.get(i, np.zeros(len(row), np.float32)) for i, row in enumerate(senses)]

    def measure_features(self, tokens: Sequence[Any], senses: Sequence[Any]) -> list[Vectors]:
        """Return (features, senses) for each token."""
        if not tokens:
            return []
        embedder, table = self._embedder, self.table
        texts = [MarkedText(t.word.sentence, ((t.word.start, t.word.end),)) for t in tokens]
        raw = encode_marked_texts(embedder.encoder, texts)
        groups = [
            _describe_synset(sense.synset, token.lemma)
            for token, row in zip(tokens, senses, strict=True)
            for sense in row
        ]
        glosses = unflatten(embedder.embed_groups(groups), senses)
        features = []
        for vector, row, token_senses in zip(embedder.project(raw), glosses, senses, strict=True):
            features.append(np.zeros((len(FEATURE_WEIGHTS), len(token_senses)), np.float32))
            features[-1][0] = normalize_vectors(np.array(row)) @ vector
        if table:
            rows = {name: index for index, name in enumerate(table["ids"].astype(str).tolist())}
            combined = combine_vectors(raw, table["mean"], table["deviation"])
            vectors = normalize_vectors(combined @ table["projection"])
            for matrix, vector, token_senses in zip(features, vectors, senses, strict=True):
                indices = np.array([self._find_row(rows, sense.synset) for sense in token_senses])
                counts = np.where(indices >= 0, table["counts"][indices], 0)
                reliability = counts / (counts + _SHRINKAGE)
                means = table["vectors"][indices] * table["scale"][indices, None]
                similarity = score_similarity(vector, means, length_weight=0.5)
                center = reliability @ similarity / max(reliability.sum(), 1e-9)
                matrix[1:] = reliability * (similarity - center), reliability * center
        return features

    def _find_row(self, rows: Mapping[str, int], synset: Synset) -> int:
        """Return -1 for a synset with no vector. Another WordNet version may reuse an offset."""
        is_same = synset.id in rows and self._wordnet.get_synset(synset.id).gloss == synset.gloss
        return rows[synset.id] if is_same else -1

    @cached_property
    def _wordnet(self) -> Inventory:
        return Inventory()


def _describe_synset(synset: Synset, lemma: str) -> list[MarkedText]:
    occurrences = filter(
        None, (find_first_occurrence(text, [lemma, *synset.words]) for text in synset.examples[:3])
    )
    description = "; ".join(filter(None, [", ".join(synset.words[:4]), synset.definition]))
    return [
        mark_description(description, lemma),
        *(
            MarkedText(occurrence.sentence, ((occurrence.start, occurrence.end),))
            for occurrence in occurrences
        ),
    ]
