"""Scoring a word's senses against a description: a comment, a key, or a lexicon's gloss."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ufer import policy
from ufer.models.encoder import Vectors
from ufer.runtime.batching import unflatten
from ufer.wsd.domains import extract_stems
from ufer.wsd.embeddings import SenseEmbedder, mark_description
from ufer.wsd.entries import DictionarySense

_STOP_STEMS = frozenset(
    extract_stems("the and for with that this from are was has its not who which used into one")
)


class Description(NamedTuple):
    text: str
    lemma: str
    senses: Sequence[DictionarySense]


def score_similarity(
    word_vector: Vectors, sense_vectors: Vectors, length_weight: float = policy.LENGTH_WEIGHT
) -> Vectors:
    """Return the dot product with each sense's mean, less a share of its squared length."""
    lengths = (sense_vectors**2).sum(axis=1)
    return np.asarray(sense_vectors @ word_vector - length_weight * lengths)


def score_descriptions(
    embedder: SenseEmbedder, descriptions: Sequence[Description]
) -> list[Vectors]:
    """Return the log-odds that each description adds to each of its senses."""
    senses = [sense for description in descriptions for sense in description.senses]
    embedder.load_sense_vectors(senses)
    vectors = embedder.embed_groups([[mark_description(d.text, d.lemma)] for d in descriptions])
    gloss_vectors = embedder.embed_groups([[mark_description(s.gloss, s.lemma)] for s in senses])
    rows = unflatten(gloss_vectors, [description.senses for description in descriptions])
    return [
        policy.DESCRIPTION_SIMILARITY_WEIGHT
        * score_similarity(vector, embedder.get_sense_vectors(description.senses))
        + policy.DESCRIPTION_GLOSS_WEIGHT * (np.array(glosses) @ vector)
        + policy.DESCRIPTION_OVERLAP_WEIGHT * _measure_overlap(description)
        for description, vector, glosses in zip(descriptions, vectors, rows, strict=True)
    ]


def _measure_overlap(description: Description) -> Vectors:
    """Count each word of the description once, shared among the senses that use it."""
    stems = set(extract_stems(description.text)) - _STOP_STEMS - {*extract_stems(description.lemma)}
    overlap = np.zeros(len(description.senses), np.float32)
    glosses = [extract_stems(f"{s.gloss} {s.family} {s.domain}") for s in description.senses]
    examples = [extract_stems(" ".join(sense.examples)) for sense in description.senses]
    for stem in sorted(stems):
        counts = np.array(
            [(stem in g) + (stem in e) / 2 for g, e in zip(glosses, examples, strict=True)]
        )
        overlap += counts / max(counts.sum(), 1)
    return overlap
