"""Vectors of words in context and of senses, in one space. The dictionary's ship precomputed."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from ufer import defaults
from ufer.models.encoder import Encoder, Vectors, normalize_vectors, softmax
from ufer.runtime.batching import split_chunks, unflatten
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.runtime.cluster import PickledByArguments
from ufer.wsd.entries import MARKED_WORD, DictionarySense

SHIPPED_VECTORS = Path(__file__).with_name("sense_vectors.npz")
PROBED_POS = ("n", "v", "adj")
_SENTENCE_WEIGHT = 0.5  # of the sentence's mean vector, which carries its topic
_NEUTRAL_PREFIX = "So, "
_OPENING_MARK = regex.compile(r"(?<!\S)[\"'“‘«(\[]")


class MarkedText(NamedTuple):
    """A sentence, and the spans of the word or phrase to embed."""

    sentence: str
    spans: tuple[tuple[int, int], ...]


def parse_marked_text(text: str) -> MarkedText:
    """Remove the asterisks from "gave it *up*" and the like."""
    spans = tuple(
        (match.start() - 2 * index, match.end() - 2 * index - 2)
        for index, match in enumerate(MARKED_WORD.finditer(text))
    )
    return MarkedText(MARKED_WORD.sub(r"\1", text), spans)


def mark_description(description: str, word: str) -> MarkedText:
    """Put a word after a description of its meaning, so that the encoder reads it in that sense."""
    start = f"{description.rstrip('. ')}: "
    return MarkedText(f"{start}{word}.", ((len(start), len(start) + len(word)),))


def get_examples(sense: DictionarySense) -> list[MarkedText]:
    """Return the texts whose mean vector is the sense's."""
    if sense.pos == "label" or not sense.examples:
        return [mark_description(text, sense.lemma) for text in sense.examples or [sense.gloss]]
    return [parse_marked_text(text) for text in sense.examples]


def normalize_marked_texts(texts: Sequence[MarkedText]) -> list[MarkedText]:
    """Remove a quote or bracket that opens at a marked word, and put a prefix before a first word.

    RoBERTa's vector at the first position says little about the word there, and a word that
    follows no space has other subwords. Texts that share a sentence still share one afterwards.
    """
    starts: dict[str, set[int]] = {}
    for sentence, spans in texts:
        starts.setdefault(sentence, set()).update(start for start, _ in spans)
    versions = {sentence: _normalize_sentence(sentence, row) for sentence, row in starts.items()}
    results = []
    for sentence, spans in texts:
        text, removed, prefix_length = versions[sentence]
        shifts = [prefix_length - bisect_left(removed, start) for start, _ in spans]
        moved = ((start + n, end + n) for (start, end), n in zip(spans, shifts, strict=True))
        results.append(MarkedText(text, tuple(moved)))
    return results


def _normalize_sentence(sentence: str, starts: set[int]) -> tuple[str, list[int], int]:
    """Return the new sentence, the offsets of the removed marks, and the prefix's length."""
    removed = [mark.start() for mark in _OPENING_MARK.finditer(sentence) if mark.end() in starts]
    text = _OPENING_MARK.sub(lambda mark: "" if mark.end() in starts else mark[0], sentence)
    if 0 not in starts and 0 not in removed:
        return text, removed, 0
    if text[1:2].islower():
        text = text[0].lower()[0] + text[1:]
    return _NEUTRAL_PREFIX + text, removed, len(_NEUTRAL_PREFIX)


def encode_marked_texts(encoder: Encoder, texts: Sequence[MarkedText]) -> Vectors:
    """Return the raw vectors of each word and of its sentence: (texts, 2, width)."""
    indices: dict[str, list[int]] = {}
    for index, text in enumerate(texts):
        indices.setdefault(text.sentence, []).append(index)
    vectors = np.zeros((len(texts), 2, encoder.width), np.float32)
    for sentences in split_chunks(indices, 512):
        # A leading space gives the first word the same subwords as it has anywhere else.
        encodings = encoder.encode([f" {sentence}" for sentence in sentences])
        for sentence, encoded in zip(sentences, encodings, strict=True):
            vectors[indices[sentence], 1] = encoded.pool_sentence()
            for index in indices[sentence]:
                spans = [(start + 1, end + 1) for start, end in texts[index].spans]
                vectors[index, 0] = encoded.pool_spans(spans).mean(axis=0)
    return vectors


def combine_vectors(raw: Vectors, mean: Vectors, deviation: Vectors) -> Vectors:
    """Standardise (texts, 2, width) raw vectors, and add each sentence's to its word's."""
    standardized = normalize_vectors((raw - mean) / deviation)
    return normalize_vectors(standardized[:, 0] + np.float32(_SENTENCE_WEIGHT) * standardized[:, 1])


class SenseEmbedder(PickledByArguments):
    """With another encoder than the default, nothing is precomputed or whitened."""

    def __init__(self, encoder_name: str = defaults.SENSE_ENCODER) -> None:
        self._encoder_name = encoder_name
        self.is_default = encoder_name == defaults.SENSE_ENCODER
        self._sense_vectors: dict[str, Vectors] = {}

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.from_name(self._encoder_name)

    def embed(self, texts: Sequence[MarkedText]) -> Vectors:
        """Return a unit vector for each marked word: (texts, dimensions)."""
        return self.project(encode_marked_texts(self.encoder, normalize_marked_texts(texts)))

    def project(self, raw: Vectors) -> Vectors:
        """Map the result of `encode_marked_texts` into the space of the sense vectors."""
        if not (shipped := self._shipped):
            return combine_vectors(raw, np.zeros(1, np.float32), np.ones(1, np.float32))
        combined = combine_vectors(raw, shipped["mean"], shipped["deviation"])
        return normalize_vectors(combined @ shipped["whitening"])

    def predict_pos(self, texts: Sequence[MarkedText]) -> list[dict[str, float]]:
        """Return each word's probability for each of `PROBED_POS`, if the encoder has a probe."""
        if not (texts and self._shipped):
            return [{} for _ in texts]
        probabilities = softmax(self.embed(texts) @ self._shipped["pos_probe"])
        return [dict(zip(PROBED_POS, row, strict=True)) for row in probabilities.tolist()]

    def embed_groups(self, groups: Sequence[Sequence[MarkedText]]) -> list[Vectors]:
        """Return the mean vector of each group of texts, from the cache if it is there."""

        def compute(missing: list[Sequence[MarkedText]]) -> list[list[float]]:
            vectors = self.embed([text for group in missing for text in group]) if missing else ()
            means = (np.mean(row, axis=0, dtype=float) for row in unflatten(vectors, missing))
            return [mean.round(5).tolist() for mean in means]

        keys = [hash_values(group) for group in groups]
        rows = self._cache.get_or_compute(keys, groups, compute, len(groups)) if groups else []
        return [np.array(row, np.float32) for row in rows]

    def load_sense_vectors(self, senses: Sequence[DictionarySense]) -> None:
        """Make `get_sense_vectors` work for `senses`. New and edited ones are encoded."""
        missing = {}
        for sense in senses:
            if (key := sense.vector_key) in self._sense_vectors:
                continue
            if (row := self._shipped_rows.get(key)) is None:
                missing[key] = get_examples(sense)
            else:
                self._sense_vectors[key] = (
                    self._shipped["vectors"][row] * self._shipped["scale"][row]
                )
        self._sense_vectors |= zip(missing, self.embed_groups([*missing.values()]), strict=True)

    def get_sense_vectors(self, senses: Sequence[DictionarySense]) -> Vectors:
        """Return (senses, dimensions)."""
        return np.array([self._sense_vectors[sense.vector_key] for sense in senses], np.float32)

    @cached_property
    def _shipped(self) -> dict[str, Any]:
        if not self.is_default:
            return {}
        with np.load(SHIPPED_VECTORS) as arrays:
            return dict(arrays)

    @cached_property
    def _shipped_rows(self) -> dict[str, int]:
        keys = self._shipped["keys"].astype(str).tolist() if self._shipped else []
        return {key: row for row, key in enumerate(keys)}

    @cached_property
    def _cache(self) -> KeyValueCache:
        space = self._shipped["whitening"][0].tolist() if self._shipped else None
        return KeyValueCache(f"senses-{hash_values(self.encoder.fingerprint, space)}")
