"""Vectors of words and of corpus contexts, computed when first needed and then kept."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ufer.models.encoder import Encoder, Vectors
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.runtime.progress import create_progress_bar
from ufer.text.words import Occurrence

_FORMAT = 1
_WINDOW = 6  # words on each side; more context costs time and adds nothing
CONTEXT_BLOCK_SIZE = 12
"""Contexts are stored in blocks of this many."""


class ContextVectors(NamedTuple):
    """Uses of a word, with its vector in each: (uses, width)."""

    uses: list[Occurrence]
    words: Vectors


class VectorCache:
    """One encoder's vectors, stored under a hash of the very text they were computed from."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._cache = KeyValueCache(f"vectors-{hash_values(_FORMAT, encoder.fingerprint)}")

    def embed_texts(
        self, texts: Iterable[str], label: str = "Encoding words"
    ) -> dict[str, Vectors]:
        """Return the mean subword vector of each word or short text."""
        distinct = list(dict.fromkeys(texts))
        blocks = [[Occurrence(text, 0, len(text))] for text in distinct]
        found = self._get_or_encode(blocks, label, has_sentence=False)
        return {text: block[0, 0] for text, block in zip(distinct, found, strict=True)}

    def embed_occurrences(
        self, uses: Iterable[Occurrence], label: str
    ) -> dict[Occurrence, Vectors]:
        """Return the vectors of each word and of its whole sentence: (2, width)."""
        distinct = list(dict.fromkeys(uses))
        found = self._get_or_encode([[use] for use in distinct], label, has_sentence=True)
        return {use: block[0] for use, block in zip(distinct, found, strict=True)}

    def embed_contexts(self, uses: dict[str, list[Occurrence]]) -> dict[str, ContextVectors]:
        """Return the vectors of each word's uses."""
        blocks = {
            word: list(split_chunks((use.window(_WINDOW) for use in found), CONTEXT_BLOCK_SIZE))
            for word, found in uses.items()
        }
        flat = [block for word_blocks in blocks.values() for block in word_blocks]
        vectors = iter(self._get_or_encode(flat, "Encoding contexts", has_sentence=False))
        empty = np.zeros((0, 1, self.encoder.width), np.float32)
        return {
            word: ContextVectors(
                uses[word], np.concatenate([empty, *islice(vectors, len(word_blocks))])[:, 0]
            )
            for word, word_blocks in blocks.items()
        }

    def get_or_compute_array(self, key: object, compute: Callable[[], Vectors]) -> Vectors:
        """Return rows of the encoder's width that were derived from it, computing them once."""
        name = hash_values("array", key)
        if (stored := self._cache.get(name)) is None:
            stored = compute().astype(np.float16).tobytes()
            self._cache.put([(name, stored)])
        return np.frombuffer(stored, np.float16).astype(np.float32).reshape(-1, self.encoder.width)

    def _get_or_encode(
        self, blocks: Sequence[list[Occurrence]], label: str, has_sentence: bool
    ) -> list[Vectors]:
        """Return each block's word and sentence vectors: (occurrences, 1 or 2, width)."""
        keys = [hash_values(has_sentence, block) for block in blocks]
        stored = {key: self._cache.get(key) for key in keys}
        missing = {key: block for key, block in zip(keys, blocks, strict=True) if not stored[key]}
        with create_progress_bar(label, len(missing), "words") as bar:
            for batch in split_chunks(missing, 2000 // max(map(len, missing.values()), default=1)):
                uses = [use for key in batch for use in missing[key]]
                encoded = self.encoder.encode([use.sentence for use in uses])
                rows = (
                    [text.pool_span(use.start, use.end), text.pool_sentence()][: 1 + has_sentence]
                    for use, text in zip(uses, encoded, strict=True)
                )
                computed = {
                    key: np.array([next(rows) for _ in missing[key]], np.float16).tobytes()
                    for key in batch
                }
                self._cache.put(computed.items())
                stored.update(computed)
                bar.update(len(batch))
        shape = (-1, 1 + has_sentence, self.encoder.width)
        return [
            np.frombuffer(stored[key] or b"", np.float16).astype(np.float32).reshape(shape)
            for key in keys
        ]
