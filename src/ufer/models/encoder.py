"""Vectors for words in context, from a multilingual encoder."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ufer.models.checkpoint import Checkpoint
from ufer.models.hardware import get_batch_token_count, get_inference_options, map_batches, pad_rows
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import hash_values
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.errors import ModelError
from ufer.runtime.files import StrPath
from ufer.runtime.progress import create_progress_bar
from ufer.text.words import Occurrence

Vectors = NDArray[np.float32]

_MAX_SUBWORDS = 256  # subwords; longer text is encoded in parts


class Embeddings(NamedTuple):
    """A sentence's subwords: their character spans (subwords, 2) and vectors (subwords, width)."""

    spans: NDArray[np.int_]
    vectors: Vectors

    def pool_span(self, start: int, end: int) -> Vectors:
        """Return the mean vector of the subwords within a span, or zeros if there are none."""
        vector: Vectors = self.pool_spans([(start, end)])[0]
        return vector

    def pool_spans(self, spans: Sequence[tuple[int, int]]) -> Vectors:
        """Return the result of `pool_span` for each span: (spans, width)."""
        starts, ends = np.array(spans, int).reshape(-1, 2, 1).transpose(1, 0, 2)
        inside = ((self.spans[:, 0] < ends) & (self.spans[:, 1] > starts)).astype(np.float32)
        means: Vectors = inside @ self.vectors / np.maximum(inside.sum(axis=1, keepdims=True), 1)
        return means

    def pool_sentence(self) -> Vectors:
        """Return the mean vector of all subwords."""
        total: Vectors = self.vectors.sum(axis=0)
        return total / np.float32(max(len(self.vectors), 1))


class Encoder(PickledByArguments):
    """A BERT, RoBERTa, XLM-R or MPNet model, read at one layer or as the mean of several.

    The layers above are never run. One layer runs on CTranslate2, which gives no others, and
    several on PyTorch, which is slower.
    """

    def __init__(
        self, name: StrPath, layer: int | None = None, first_layer: int | None = None
    ) -> None:
        self.checkpoint = Checkpoint(name)
        config = self.checkpoint.config
        if config.get("model_type") not in ("bert", "roberta", "xlm-roberta", "mpnet"):
            raise ModelError(f"{name}: an encoder must be a BERT, RoBERTa, XLM-R or MPNet model")
        depth = config["num_hidden_layers"]
        self._layer = depth if layer is None else layer
        self._first_layer = self._layer if first_layer is None else first_layer
        if not 1 <= self._first_layer <= self._layer <= depth:
            requested = layer if first_layer is None else f"{first_layer} to {layer}"
            raise ModelError(f"{name}: has layers 1 to {depth}, not {requested}")
        self.name = f"{name}:{self._first_layer}-{self._layer}" if layer else str(name)
        self.width: int = config["hidden_size"]
        layers = sorted({self._first_layer, self._layer})
        self.fingerprint = hash_values(self.checkpoint.fingerprint, *layers)

    @classmethod
    def from_name(cls, name: StrPath) -> Encoder:
        """Load ``NAME``, ``NAME:LAYER`` or ``NAME:FIRST-LAST``."""
        if not (match := re.fullmatch(r"(.+):(?:(\d+)-)?(\d+)", str(name))):
            return cls(name)
        return cls(match[1], int(match[3]), int(match[2]) if match[2] else None)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        file = self.checkpoint.directory / "tokenizer.json"
        tokenizer: Tokenizer = (
            Tokenizer.from_file(str(file))
            if file.exists()
            else self.checkpoint.tokenizer.backend_tokenizer
        )
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _forward(self) -> Callable[[list[list[int]]], Vectors]:
        """Turns rows of token ids into vectors: (rows, subwords, width)."""
        return (
            self._load_single_layer()
            if self._first_layer == self._layer
            else self._load_layer_range()
        )

    def _load_single_layer(self) -> Callable[[list[list[int]]], Vectors]:
        import ctranslate2

        model = ctranslate2.Encoder(
            self.checkpoint.convert_cached(self._layer), **get_inference_options()
        )
        positional = self.checkpoint.config["model_type"] == "mpnet"  # see mpnet.py

        def forward(batch: list[list[int]]) -> Vectors:
            types = [list(range(len(ids))) for ids in batch] if positional else None
            states = model.forward_batch(batch, token_type_ids=types).last_hidden_state
            if states.device == "cuda":
                states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
            return np.array(states, np.float32)

        return forward

    def _load_layer_range(self) -> Callable[[list[list[int]]], Vectors]:
        import torch

        model = self.checkpoint.load_pytorch_model("AutoModel", num_hidden_layers=self._layer)

        @torch.inference_mode()
        def forward(batch: list[list[int]]) -> Vectors:
            mask = pad_rows([[1] * len(ids) for ids in batch], 0)
            output = model(
                pad_rows(batch, model.config.pad_token_id or 0), mask, output_hidden_states=True
            )
            states = torch.stack(output.hidden_states[self._first_layer :]).float().mean(dim=0)
            return np.asarray(states.cpu())

        return forward

    def encode_words(self, words: Sequence[Occurrence]) -> Vectors:
        """Return the vector of each word in its sentence: (words, width)."""
        indices: dict[str, list[int]] = {}
        for index, word in enumerate(words):
            indices.setdefault(word.sentence, []).append(index)
        vectors = np.zeros((len(words), self.width), np.float32)
        with create_progress_bar("Encoding sentences", len(indices)) as bar:
            for sentences in split_chunks(indices, 1000):
                for sentence, text in zip(sentences, self.encode(sentences), strict=True):
                    vectors[indices[sentence]] = [
                        text.pool_span(*words[i][1:]) for i in indices[sentence]
                    ]
                bar.update(len(sentences))
        return vectors

    def encode(self, sentences: Sequence[str]) -> list[Embeddings]:
        """Return the subword vectors of each sentence."""
        if not sentences:
            return []
        encodings = self._tokenizer.encode_batch(list(sentences))
        parts = [
            (index, [ids[0], *ids[1:-1][start : start + _MAX_SUBWORDS], ids[-1]])
            for index, ids in enumerate(encoding.ids for encoding in encodings)
            for start in range(0, max(len(ids) - 2, 1), _MAX_SUBWORDS)
        ]
        batches = list(_batch_by_length([len(ids) for _, ids in parts]))
        forward = self._forward
        vectors: dict[int, Vectors] = {}
        outputs = map_batches(
            lambda b: forward([parts[i][1] for i in b]), batches, self._first_layer != self._layer
        )
        for batch, states in zip(batches, outputs, strict=True):
            for i, row in zip(batch, states, strict=True):  # row: (subwords, width)
                vectors[i] = row[1 : len(parts[i][1]) - 1]
        joined: list[list[Vectors]] = [[] for _ in sentences]
        for i, (index, _) in enumerate(parts):
            joined[index].append(vectors[i])
        return [
            Embeddings(np.array(encoding.offsets[1:-1], int).reshape(-1, 2), np.concatenate(pieces))
            for encoding, pieces in zip(encodings, joined, strict=True)
        ]


def _batch_by_length(lengths: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[i] > get_batch_token_count():
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def normalize_vectors(vectors: Vectors) -> Vectors:
    """Scale vectors to length 1 along the last axis. Zero vectors stay zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def project_out_direction(vectors: Vectors, direction: Vectors, fraction: float = 1) -> Vectors:
    """Subtract ``fraction`` of the projection onto a unit ``direction``, and normalize."""
    projection: Vectors = (vectors @ direction)[..., None] * direction
    return normalize_vectors(vectors - np.float32(fraction) * projection)


def softmax(scores: Vectors) -> Vectors:
    """Convert logits to probabilities along the last axis."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True, initial=-np.inf))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True), np.float32)
