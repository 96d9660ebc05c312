"""The mining methods `cmbt`, `cmbt+`, `all+` and `bwe` (Hangya et al., 2021)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import chain
from math import log
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ufer.corpus import read_pairs
from ufer.mining import mapping
from ufer.mining.anchors import find_anchors
from ufer.mining.detection import induce_senses, merge_synsets
from ufer.mining.embedding_space import EmbeddingSpace
from ufer.mining.pool import SentencePool
from ufer.mining.resources import MiningResources
from ufer.mining.static_embeddings import StaticEmbeddings, train_embeddings
from ufer.models.encoder import normalize_vectors
from ufer.models.vectors import CONTEXT_BLOCK_SIZE
from ufer.runtime.cache import hash_file
from ufer.runtime.errors import InputError
from ufer.text.words import Occurrence, lemmatize
from ufer.wsd.choices import Choice, Sense, Translation

MINED_SENTENCE_COUNT = 5  # target occurrences for each source occurrence
_MAX_TRANSLATIONS = 10  # translations in a choice, at most
_SAMPLE_SIZE = 2 * CONTEXT_BLOCK_SIZE  # corpus occurrences of each candidate of cmbt+
_PROMINENCE_WEIGHT = 0.04  # in a candidate's prior, of the log of its prominence in the lexicon
_FREQUENCY_WEIGHT = 0.01  # of the log of its count in the corpus
_MAX_FREQUENCY = 1000  # higher counts do not raise the prior
_INVERSE_TEMPERATURE = 20  # of the softmax over cosines


@dataclass(frozen=True)
class Mining:
    """The settings of the paper's methods."""

    pool: int = 100_000  # corpus sentences that cmbt encodes
    vocabulary: int = 500_000  # the most frequent lemmas, which cmbt and bwe may propose
    map: bool = False  # whether cmbt and cmbt+ learn a map from the parallel text
    lean: float = 0.8  # `EmbeddingSpace`'s `lemma_projection`; the paper has 0
    vectors: tuple[Path, Path] | None = None  # fastText files for the source and the target

    def __post_init__(self) -> None:
        if min(self.pool, self.vocabulary) < 1:
            raise InputError(
                f"pool ({self.pool}) and vocabulary ({self.vocabulary}) must be above 0"
            )


class _Match(NamedTuple):
    score: float
    occurrence: Occurrence  # in the corpus
    lemma: str


class Miner:
    def __init__(
        self,
        resources: MiningResources,
        parallel: Path | None,
        settings: Mining,
        ray: str | None = None,
    ) -> None:
        self._ray = ray
        self.resources, self._parallel, self._settings = resources, parallel, settings
        map_parallel = self._require_parallel("the map") if settings.map else None
        self._space = EmbeddingSpace(resources, map_parallel, settings.lean)

    def mine(self, method: str, words: Sequence[Occurrence]) -> list[Choice]:
        """Return each word's translations. Their examples are the sentences to train on."""
        methods: dict[str, Callable[[Sequence[Occurrence], list[str]], Iterable[list[Translation]]]]
        methods = {
            "cmbt": self._mine_pool,
            "cmbt+": self._mine_lexicon_translations,
            "all+": self._mine_all_translations,
            "bwe": self._mine_static_neighbors,
        }
        lemmas = [self.resources.get_source_lemma(word) for word in words]
        rows = methods[method](words, lemmas) if words else []
        return [
            Choice(word, lemma, tuple(Sense((translation,)) for translation in row))
            for word, lemma, row in zip(words, lemmas, rows, strict=True)
        ]

    def is_ambiguous(self, word: str, detector: str) -> bool:
        """Return whether `detector` ("synsets" or "embeddings") finds several senses of `word`."""
        if detector == "synsets":
            return len(merge_synsets(self.resources.lexicon, word)) > 1
        return len(induce_senses(self._source_vectors, word)) > 1

    def _mine_pool(
        self, words: Sequence[Occurrence], lemmas: list[str]
    ) -> Iterator[list[Translation]]:
        settings, target = self._settings, self.resources.target
        pool = SentencePool(self.resources, settings.pool, settings.vocabulary, self._ray)
        queries = self._space.embed_source(words, lemmas)
        for neighbors in pool.find_nearest(self._space, queries, 20 * _MAX_TRANSLATIONS):
            yield _rank_translations(
                [
                    _Match(cosine, occurrence, lemmatize(occurrence.word, target))
                    for cosine, occurrence in neighbors
                ]
            )

    def _mine_lexicon_translations(
        self, words: Sequence[Occurrence], lemmas: list[str]
    ) -> Iterator[list[Translation]]:
        """Score a sample of each candidate's occurrences: mean of two cosines, plus its prior.

        The cosines are to the occurrence and to the centroid of the sample. The centroid keeps an
        atypical occurrence, such as a name or another sense, from deciding the translation.
        """
        priors = {lemma: self._compute_priors(lemma) for lemma in dict.fromkeys(lemmas)}
        candidates = dict.fromkeys(word for row in priors.values() for word in row)
        corpus = self.resources.corpus
        samples = self.resources.vectors.embed_contexts(
            {word: corpus.find_occurrences(word, _SAMPLE_SIZE) for word in candidates}
        )
        keys = {}
        for word, sample in samples.items():
            vectors = self._space.project_target(sample.words)  # (occurrences, width)
            keys[word] = (vectors + normalize_vectors(vectors.sum(axis=0))) / 2
        for lemma, query in zip(lemmas, self._space.embed_source(words, lemmas), strict=True):
            matches = [
                _Match(similarity + prior, occurrence, word)
                for word, prior in priors[lemma].items()
                for similarity, occurrence in zip(
                    (keys[word] @ query).tolist(), samples[word].uses, strict=True
                )
            ]
            yield _rank_translations(sorted(matches, reverse=True))

    def _compute_priors(self, lemma: str) -> dict[str, float]:
        """Return the candidates with the highest priors, which are on the scale of a cosine.

        The paper searches the whole corpus, where a usual translation has more and therefore
        nearer occurrences than an obscure one. Samples of equal size lack that bias.
        """
        prominences = self.resources.lexicon.find_translations(lemma)
        count_lemma = self.resources.corpus.count_lemma
        priors = {
            word: _PROMINENCE_WEIGHT * log(prominences[word])
            + _FREQUENCY_WEIGHT * log(min(count_lemma(word), _MAX_FREQUENCY))
            for word in self._list_candidates(lemma)
        }
        return dict(nlargest(_MAX_TRANSLATIONS, priors.items(), key=itemgetter(1)))

    def _mine_all_translations(
        self, _: Sequence[Occurrence], lemmas: list[str]
    ) -> Iterator[list[Translation]]:
        listed = {lemma: self._list_candidates(lemma) for lemma in lemmas}
        return self._sample_examples(
            [dict.fromkeys(listed[lemma], 0.0) for lemma in lemmas], lemmas, None
        )

    def _mine_static_neighbors(
        self, _: Sequence[Occurrence], lemmas: list[str]
    ) -> Iterator[list[Translation]]:
        resources, source, target = self.resources, self._source_vectors, self._target_vectors
        anchors = find_anchors(self._require_parallel("bwe"), resources.source, resources.target)
        rows = [
            (source.indices[a], target.indices[b])
            for a, b in anchors
            if a in source.indices and b in target.indices
        ]
        if not rows or source.matrix.shape[1] != target.matrix.shape[1]:
            raise InputError(
                "the word vectors differ in dimension, or have no word of the parallel text"
            )
        matrices = mapping.fit_map(
            source.matrix[[a for a, _ in rows]], target.matrix[[b for _, b in rows]]
        )
        keys = normalize_vectors(target.matrix @ matrices.target)
        best: dict[str, dict[str, float]] = {lemma: {} for lemma in lemmas}
        for lemma in best.keys() & source.indices.keys():
            cosines = keys @ normalize_vectors(
                source.matrix[source.indices[lemma]] @ matrices.source
            )
            best[lemma] = {
                target.words[i]: cosines[i] for i in np.argsort(-cosines)[:_MAX_TRANSLATIONS]
            }
        return self._sample_examples(
            [best[lemma] for lemma in lemmas], lemmas, MINED_SENTENCE_COUNT
        )

    def _sample_examples(
        self, scores: list[dict[str, float]], lemmas: list[str], limit: int | None
    ) -> Iterator[list[Translation]]:
        """Assign each source occurrence the next corpus sentence of its `limit` best words."""
        lemma_counts = Counter(lemmas)
        occurrences: dict[tuple[str, str], list[Occurrence]] = {}
        for lemma, row in zip(lemmas, scores, strict=True):
            examples = {}
            for word in list(row)[:limit]:
                if (lemma, word) not in occurrences:
                    occurrences[lemma, word] = self.resources.corpus.find_occurrences(
                        word, lemma_counts[lemma]
                    )
                examples[word] = occurrences[lemma, word][:1]
                occurrences[lemma, word] = occurrences[lemma, word][1:] + examples[word]
            yield _build_translations(row, examples)

    def _list_candidates(self, lemma: str) -> list[str]:
        nouns = sorted(set().union(*merge_synsets(self.resources.lexicon, lemma)))
        return [word for word in nouns if self.resources.corpus.count_lemma(word)]

    @cached_property
    def _source_vectors(self) -> StaticEmbeddings:
        language, files = self.resources.source, self._settings.vectors
        path = (
            files[0]
            if files
            else train_embeddings(self._hash_parallel(), lambda: self._read_side(0), language)
        )
        return StaticEmbeddings(path, language, self._settings.vocabulary)

    @cached_property
    def _target_vectors(self) -> StaticEmbeddings:
        corpus, files = self.resources.corpus, self._settings.vectors

        def text() -> Iterable[str]:
            return chain(self._read_side(1), corpus.sample_evenly(corpus.size))

        path = (
            files[1]
            if files
            else train_embeddings(
                [self._hash_parallel(), corpus.fingerprint], text, corpus.language
            )
        )
        return StaticEmbeddings(path, corpus.language, self._settings.vocabulary)

    def _hash_parallel(self) -> str:
        return hash_file(self._require_parallel("training word vectors"))

    def _read_side(self, side: int) -> Iterator[str]:
        path, resources = self._require_parallel("training word vectors"), self.resources
        return (pair[side] for pair in read_pairs(path, resources.source, resources.target))

    def _require_parallel(self, purpose: str) -> Path:
        if not self._parallel:
            raise InputError(f"{purpose} needs parallel text (--parallel)")
        return self._parallel


def _rank_translations(matches: list[_Match]) -> list[Translation]:
    """Rank lemmas by their best match. `matches` are sorted, and the first become examples."""
    scores: dict[str, float] = {}
    for match in matches:
        if len(scores) < _MAX_TRANSLATIONS:
            scores.setdefault(match.lemma, match.score)
    examples = {
        lemma: [
            match.occurrence for match in matches[:MINED_SENTENCE_COUNT] if match.lemma == lemma
        ]
        for lemma in scores
    }
    return _build_translations(scores, examples)


def _build_translations(
    scores: dict[str, float], examples: dict[str, list[Occurrence]]
) -> list[Translation]:
    weights = {word: float(np.exp(_INVERSE_TEMPERATURE * score)) for word, score in scores.items()}
    lemma_counts = sum(weights.values())
    return [
        Translation(w, weight / lemma_counts, tuple(examples.get(w, ())))
        for w, weight in weights.items()
    ]
