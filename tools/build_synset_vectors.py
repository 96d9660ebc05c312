"""Compute the vectors of WordNet 3.0's synsets from SemCor, which ship for `ufer senses`.

python tools/build_synset_vectors.py DATA
"""

import sys
from pathlib import Path

import numpy as np
from build_sense_vectors import quantize_vectors
from semcor_vectors import load_raw_vectors, read_semcor

from ufer import defaults
from ufer.lexicon.inventory import Inventory
from ufer.models.encoder import Encoder, normalize_vectors
from ufer.senses.supervised import SHIPPED_SYNSET_VECTORS
from ufer.wsd.embeddings import combine_vectors

DIMENSIONS = 256
SHRINKAGE = 0.5  # added to each within-synset variance, in units of their mean


def load_semcor(data):
    """Return the tagged words, their combined vectors, and the statistics of the raw ones."""
    words = list(read_semcor(data / "senses/semcor.jsonl.gz"))
    chunks, statistics = [], None
    for raw in load_raw_vectors(Encoder.from_name(defaults.SENSE_ENCODER), words):
        statistics = statistics or {"mean": raw.mean(axis=0), "deviation": raw.std(axis=0)}
        chunks.append(combine_vectors(raw, **statistics))
    return words, np.concatenate(chunks), statistics


def average_rows(vectors, indices, counts):
    sums = np.zeros((len(counts), vectors.shape[1]), np.float32)
    np.add.at(sums, indices, vectors)
    return sums / counts[:, None].astype(np.float32)


def build_table(synsets, vectors, statistics):
    """Project by linear discriminant analysis, and average each synset's vectors."""
    ids, indices, counts = np.unique(synsets, return_inverse=True, return_counts=True)
    means = average_rows(vectors, indices, counts)
    residuals = vectors - means[indices]
    variances, directions = np.linalg.eigh(residuals.T @ residuals)
    whitening = directions / np.sqrt(variances / variances.mean() + SHRINKAGE)
    frequent = means[counts >= 5] @ whitening
    projection = whitening @ np.linalg.eigh(frequent.T @ frequent)[1][:, -DIMENSIONS:]
    projection = projection.astype(np.float16)
    means = average_rows(
        normalize_vectors(vectors @ projection.astype(np.float32)), indices, counts
    )
    wordnet = Inventory()
    is_needed = np.array(
        [
            any(len(wordnet.find_senses(w, "en")) > 1 for w in wordnet.get_synset(s).words)
            for s in ids.tolist()
        ]
    )
    return {
        "ids": ids[is_needed].astype("S"),
        "counts": counts[is_needed].astype(np.int32),
        "projection": projection,
        **quantize_vectors(means[is_needed]),
        **statistics,
    }


if __name__ == "__main__":
    words, vectors, statistics = load_semcor(Path(sys.argv[1]))
    table = build_table([word.synset for word in words], vectors, statistics)
    np.savez_compressed(SHIPPED_SYNSET_VECTORS, **table)
