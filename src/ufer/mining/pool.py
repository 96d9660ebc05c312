"""Every word of many corpus sentences as a vector, searched with FAISS."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ufer.mining.embedding_space import EmbeddingSpace
from ufer.mining.resources import MiningResources
from ufer.models.encoder import Encoder, Vectors
from ufer.models.hardware import get_core_count, get_torch_device
from ufer.models.search import NearestNeighborIndex
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import build_cached, hash_values
from ufer.runtime.cluster import map_chunks
from ufer.runtime.errors import import_optional_module
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import Language
from ufer.text.words import Occurrence, find_words, lemmatize

_SHARD_SIZE = 4000  # sentences; the unit of caching and of search


class SentencePool:
    """Up to `size` corpus sentences, limited to the `vocabulary` most frequent lemmas."""

    def __init__(
        self, resources: MiningResources, size: int, vocabulary: int, ray: str | None
    ) -> None:
        self._faiss = import_optional_module("faiss", "research")
        self._faiss.omp_set_num_threads(get_core_count())
        self._resources, self._vocabulary, self._ray = resources, vocabulary, ray
        self._sentences = resources.corpus.sample_evenly(size)

    def find_nearest(
        self, space: EmbeddingSpace, queries: Vectors, count: int
    ) -> list[list[tuple[float, Occurrence]]]:
        """Return the `count` nearest occurrences for each query, by descending cosine."""
        heap = self._faiss.ResultHeap(len(queries), count, keep_max=True)
        shard_spans: list[NDArray[np.int32]] = []
        for spans, vectors in self._iterate_shards():
            cosines, rows = self._search(
                queries, space.project_target(vectors), min(count, len(spans))
            )
            heap.add_result(cosines, rows + sum(map(len, shard_spans)))
            shard_spans.append(spans)
        heap.finalize()
        table = np.concatenate(shard_spans)
        return [
            [
                (cosine, Occurrence(self._sentences[sentence], start, end))
                for cosine, (sentence, start, end) in zip(
                    cosines[rows >= 0].tolist(), table[rows[rows >= 0]].tolist(), strict=True
                )
            ]
            for cosines, rows in zip(heap.D, heap.I, strict=True)
        ]

    def _search(self, queries: Vectors, vectors: Vectors, count: int) -> Any:
        if get_torch_device() == "cpu":
            return self._faiss.knn(queries, vectors, count, self._faiss.METRIC_INNER_PRODUCT)
        return NearestNeighborIndex(vectors).find_nearest(
            queries, count
        )  # FAISS's own GPU build is not on PyPI

    def _iterate_shards(self) -> Iterator[tuple[NDArray[np.int32], Vectors]]:
        """Yield each word's sentence number, start and end, and its vector."""
        resources = self._resources
        allowed = {word for word, _ in resources.corpus.list_frequent_lemmas(self._vocabulary)}
        state = resources.vectors.encoder, resources.target, allowed
        with create_progress_bar("Searching the pool", len(self._sentences)) as bar:
            shards = map_chunks(
                _encode_shard, state, split_chunks(self._sentences, _SHARD_SIZE), self._ray
            )
            for number, (spans, vectors) in enumerate(shards):
                if spans:
                    yield (
                        np.array(spans, np.int32)
                        + np.array([number * _SHARD_SIZE, 0, 0], np.int32),
                        vectors.astype(np.float32),
                    )
                bar.update(min(_SHARD_SIZE, len(self._sentences) - number * _SHARD_SIZE))


def _encode_shard(
    state: tuple[Encoder, Language, set[str]], sentences: list[str]
) -> tuple[list[tuple[int, int, int]], Any]:
    encoder, language, allowed = state
    spans = [
        (i, word.start, word.end)
        for i, sentence in enumerate(sentences)
        for word in find_words(sentence, language)
        if lemmatize(word.word, language) in allowed
    ]

    def build(path: Path) -> None:
        with path.open("wb") as file:
            words = [Occurrence(sentences[i], start, end) for i, start, end in spans]
            np.save(file, encoder.encode_words(words).astype(np.float16))

    return spans, np.load(
        build_cached(f"pool-{hash_values(encoder.fingerprint, sentences, spans)}.npy", build)
    )
