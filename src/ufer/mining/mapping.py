"""A cross-lingual embedding map (Hangya et al., 2021; Doval et al., 2018)."""

from typing import NamedTuple

import numpy as np

from ufer.models.encoder import Vectors, normalize_vectors


class CrossLingualMap(NamedTuple):
    """A matrix for each language, to multiply its centred unit vectors by: (width, width)."""

    source: Vectors
    target: Vectors


def fit_rotation(source: Vectors, target: Vectors, regularization: float = 0) -> Vectors:
    """Return the orthogonal matrix that best maps `source` to `target` (Procrustes).

    `regularization` is the weight, in word pairs, of a penalty on the distance from the identity.
    """
    left, _, right = np.linalg.svd(source.T @ target + regularization * np.eye(source.shape[1]))
    return np.asarray(left @ right, np.float32)


def fit_map(source: Vectors, target: Vectors, regularization: float = 0) -> CrossLingualMap:
    """Rotate the source onto the target, and then map both to the midpoints of the word pairs."""
    rotation = fit_rotation(source, target, regularization)
    rotated = source @ rotation  # (pairs, width)
    midpoints = (rotated + target) / 2
    ridge = max(regularization, 1e-3) * np.eye(source.shape[1])

    def fit_to_midpoints(vectors: Vectors) -> Vectors:
        solved = np.linalg.solve(vectors.T @ vectors + ridge, vectors.T @ midpoints + ridge)
        return np.asarray(solved, np.float32)

    return CrossLingualMap(rotation @ fit_to_midpoints(rotated), fit_to_midpoints(target))


def center_and_normalize(vectors: Vectors) -> Vectors:
    """Normalize to length 1, subtract the mean, and normalize again."""
    scaled = normalize_vectors(vectors)
    return normalize_vectors(scaled - scaled.mean(axis=0))
