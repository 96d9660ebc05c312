"""How probable each sense of a word is, from the inventory's glosses, relations and sense order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ufer.lexicon.inventory import Inventory, WordSense
from ufer.models.encoder import (
    Embeddings,
    Encoder,
    Vectors,
    normalize_vectors,
    project_out_direction,
)
from ufer.models.vectors import VectorCache
from ufer.runtime.files import StrPath
from ufer.senses.profiles import SenseProfile, build_profiles
from ufer.text.words import Occurrence

_ZIPF_EXPONENT = (
    0.8  # the exponent; a higher one is right more often, but finds fewer of the rarer senses
)
_RELATION_WEIGHT = 0.25
_WEIGHTS = {"meaning": 4.08, "example": 2.86, "field": 1.52}
"""Fitted on German-English pairs, without the lemmas that MuCoW tests."""
_MAX_CACHED_PROFILES = 20_000  # profiles in memory

Features = dict[str, Vectors]


class TaggedWord(NamedTuple):
    word: Occurrence
    lemma: str
    pos: str  # n, v, a or r


class GlossEvidence:
    """Compares words of any language with their senses' English glosses, by two encoders."""

    def __init__(self, inventory: Inventory, encoders: Sequence[StrPath]) -> None:
        self._inventory = inventory
        self.vector_cache, self._topic_cache = (
            VectorCache(Encoder.from_name(name)) for name in encoders
        )
        self._profiles: dict[tuple[str, str], SenseProfile] = {}

    def compute_log_odds(
        self, tokens: Sequence[TaggedWord], senses: Sequence[list[WordSense]]
    ) -> list[Vectors]:
        """Return what the context adds to the log-odds of each token's senses."""
        ambiguous = [i for i, row in enumerate(senses) if len(row) > 1]
        result = [np.zeros(len(row), np.float32) for row in senses]
        measured = self.measure_features(
            [tokens[i] for i in ambiguous], [senses[i] for i in ambiguous]
        )
        for i, features in zip(ambiguous, measured, strict=True):
            result[i] += sum(weight * features[name] for name, weight in _WEIGHTS.items())
        return result

    def measure_features(
        self, tokens: Sequence[TaggedWord], senses: Sequence[list[WordSense]]
    ) -> list[Features]:
        """Return the features of each token, with one value for each sense."""
        if len(self._profiles) > _MAX_CACHED_PROFILES:
            self._profiles.clear()
        required = {
            (t.lemma, s.synset.id): s for t, row in zip(tokens, senses, strict=True) for s in row
        }
        missing = [(key[0], sense) for key, sense in required.items() if key not in self._profiles]
        found = build_profiles(self._inventory, missing, self.vector_cache, self._topic_cache)
        self._profiles |= zip(((lemma, s.synset.id) for lemma, s in missing), found, strict=True)
        sentences = list(dict.fromkeys(token.word.sentence for token in tokens))
        caches = (self.vector_cache, self._topic_cache)
        texts = [dict(zip(sentences, c.encoder.encode(sentences), strict=True)) for c in caches]
        lemma_vectors = [c.embed_texts(token.lemma for token in tokens) for c in caches]
        return [
            self._compare(
                t,
                row,
                [text[t.word.sentence] for text in texts],
                [normalize_vectors(a[t.lemma]) for a in lemma_vectors],
            )
            for t, row in zip(tokens, senses, strict=True)
        ]

    def _compare(
        self,
        token: TaggedWord,
        senses: list[WordSense],
        texts: list[Embeddings],
        lemma_vectors: list[Vectors],
    ) -> Features:
        """Compute the features after projecting out the lemma's vector, which all senses share."""
        profiles = [self._profiles[token.lemma, sense.synset.id] for sense in senses]
        words = [normalize_vectors(text.pool_span(*token.word[1:])) for text in texts]
        sentence_vectors = [normalize_vectors(text.pool_sentence()) for text in texts]
        examples = [list(p.examples.values()) for p in profiles]
        add_examples = np.array(
            [p.add_examples(row) for p, row in zip(profiles, examples, strict=True)]
        )  # (senses, width)
        fields = project_out_direction(np.array([p.field for p in profiles]), lemma_vectors[1])
        word = project_out_direction(words[0], lemma_vectors[0])
        nearest = np.array(
            [
                (project_out_direction(np.array(row), lemma_vectors[0]) @ word).max()
                if row
                else np.nan
                for row in examples
            ]
        )
        has_examples = np.isfinite(nearest)
        return {
            "meaning": project_out_direction(add_examples, lemma_vectors[0])
            @ project_out_direction(
                project_out_direction(words[0], sentence_vectors[0], 0.5), lemma_vectors[0]
            ),
            "example": np.where(
                has_examples, nearest - nearest[has_examples].sum() / max(has_examples.sum(), 1), 0
            ),
            "field": fields
            @ (
                project_out_direction(words[1], lemma_vectors[1])
                + project_out_direction(sentence_vectors[1], lemma_vectors[1])
            ),
        }


def compute_prior(senses: Sequence[WordSense]) -> Vectors:
    """Return log-odds: Zipf's law over any sense order, and a little for having many relations."""
    is_ordered = any(sense.rank for sense in senses)
    ranks = np.log(np.arange(1, len(senses) + 1)) * is_ordered
    relations = np.log1p([len(sense.synset.related) for sense in senses])
    return np.asarray(_RELATION_WEIGHT * relations - _ZIPF_EXPONENT * ranks, np.float32)
