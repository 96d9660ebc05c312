"""From cross-attention between subword tokens to alignment weights between words."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import NDArray

from ufer.text.words import Occurrence

type Attention = NDArray[np.float32]
"""Cross-attention weights of shape (target tokens, source tokens)."""

type Alignment = NDArray[np.float32]
"""Weights of shape (target words, source words). Each row sums to 1, or is all zero."""


def map_tokens_to_words(tokens: Sequence[str], words: Sequence[Occurrence]) -> NDArray[np.float32]:
    """Return a 0/1 matrix (words, tokens) that says which tokens spell a part of each word.

    Characters are matched, since not every tokenizer gives offsets, and each normalises its input.
    """
    token_letters = [(c, i) for i, token in enumerate(tokens) for c in token if c.isalpha()]
    word_letters = [(c, i) for i, word in enumerate(words) for c in word.word if c.isalpha()]
    spellings = [[c.lower() for c, _ in letters] for letters in (word_letters, token_letters)]
    blocks = (
        [(0, 0, len(word_letters))]
        if spellings[0] == spellings[1]
        else SequenceMatcher(None, spellings[0], spellings[1], autojunk=False).get_matching_blocks()
    )
    matrix = np.zeros((len(words), len(tokens)), np.float32)
    for word_start, token_start, size in blocks:
        for offset in range(size):
            matrix[word_letters[word_start + offset][1], token_letters[token_start + offset][1]] = 1
    return matrix


def pool_attention(
    attention: Attention, source_map: NDArray[np.float32], target_map: NDArray[np.float32]
) -> Alignment:
    """Sum ``attention`` (target tokens, source tokens) over each word, and normalise the rows."""
    weights = attention @ source_map.T  # (target tokens, source words)
    return _normalize_rows(target_map @ _normalize_rows(weights))


def measure_coverage(attention: Attention, source_tokens: Sequence[str]) -> float:
    """Return the peak attention that each source token receives, averaged over its characters.

    A model that hallucinates attends to its prompt and end token instead, so this is near 0.
    """
    lengths = np.array([sum(map(str.isalnum, token)) for token in source_tokens], np.float32)
    return float(attention.max(0, initial=0) @ lengths / max(lengths.sum(), 1))


def _normalize_rows(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    normalized: NDArray[np.float32] = matrix / np.maximum(matrix.sum(1, keepdims=True), 1e-9)
    return normalized
