"""A shared space for contextual embeddings of both languages, with an optional learned map."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from ufer.mining.anchors import average_embeddings, find_anchors
from ufer.mining.mapping import CrossLingualMap, fit_map
from ufer.mining.resources import MiningResources
from ufer.models.encoder import Encoder, Vectors, normalize_vectors, project_out_direction
from ufer.runtime.cache import hash_file
from ufer.runtime.files import StrPath
from ufer.text.words import Occurrence

_REGULARIZATION = 1.0  # a multilingual encoder starts out nearly aligned


class EmbeddingSpace:
    """The map is learned from `parallel`, if that is given.

    `lemma_projection` is the fraction of the isolated lemma's direction that is removed from a
    source word's vector.
    """

    def __init__(
        self, resources: MiningResources, parallel: StrPath | None, lemma_projection: float = 0
    ) -> None:
        self._resources, self._parallel, self._lemma_projection = (
            resources,
            parallel,
            lemma_projection,
        )
        self.key = [resources.vectors.encoder.fingerprint, parallel and hash_file(parallel)]

    def embed_source(self, words: Sequence[Occurrence], lemmas: Sequence[str]) -> Vectors:
        """Return unit vectors for source words: (words, width)."""
        resources = self._resources
        vectors = resources.center(_encode_words(resources.vectors.encoder, tuple(words)))
        if self._lemma_projection:
            isolated = resources.embed_isolated(lemmas)
            pairs = zip(vectors, lemmas, strict=True)
            vectors = np.array(
                [
                    project_out_direction(v, isolated[lemma], self._lemma_projection)
                    for v, lemma in pairs
                ]
            )
        return self._apply_map(vectors, 0)

    def project_target(self, vectors: Vectors) -> Vectors:
        """Return unit vectors for the encoder's vectors of target words."""
        return self._apply_map(self._resources.center(vectors), 1)

    def _apply_map(self, vectors: Vectors, side: int) -> Vectors:
        if not self._parallel:
            return vectors
        centres, matrices = self._map
        return normalize_vectors(normalize_vectors(vectors - centres[side]) @ matrices[side])

    @cached_property
    def _map(self) -> tuple[Vectors, CrossLingualMap]:
        resources, encoder = self._resources, self._resources.vectors.encoder

        def compute() -> Vectors:
            anchors = find_anchors(self._parallel or "", resources.source, resources.target)
            groups = ([[link[side] for link in row] for row in anchors.values()] for side in (0, 1))
            sides = [resources.center(average_embeddings(encoder, words)) for words in groups]
            centres = [vectors.mean(axis=0) for vectors in sides]
            source, target = (
                normalize_vectors(v - centre) for v, centre in zip(sides, centres, strict=True)
            )
            return np.vstack([*centres, *fit_map(source, target, _REGULARIZATION)])

        rows = resources.vectors.get_or_compute_array(
            [self.key, resources.corpus.fingerprint], compute
        )
        return rows[:2], CrossLingualMap(*np.split(rows[2:], 2))


@lru_cache(maxsize=1)  # the methods of an experiment query the same words
def _encode_words(encoder: Encoder, words: tuple[Occurrence, ...]) -> Vectors:
    return encoder.encode_words(words)
