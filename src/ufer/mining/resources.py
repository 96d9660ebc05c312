"""The corpus, lexicon and multilingual encoder of the mining methods."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ufer.corpus import Corpus
from ufer.lexicon import Lexicon
from ufer.lexicon.inventory import Inventory
from ufer.mining import noun_probe
from ufer.models.encoder import Encoder, Vectors, normalize_vectors
from ufer.models.vectors import VectorCache
from ufer.runtime.cluster import PickledByArguments
from ufer.text.languages import Language
from ufer.text.words import Occurrence, find_words, starts_sentence

_VOCABULARY_SIZE = 30_000
_VOCABULARY_STEP = 30  # the stride of the sample of lemmas for the mean isolated embedding
_SAMPLE_SIZE = 600  # sentences
_MIN_NOUN_SCORE = -0.3


class MiningResources(PickledByArguments):
    def __init__(
        self, source: Language, corpus: Corpus, lexicon: Lexicon, encoder: Encoder
    ) -> None:
        self.source, self.target = source, corpus.language
        self.corpus, self.lexicon = corpus, lexicon
        self.vectors = VectorCache(encoder)

    def get_source_lemma(self, word: Occurrence) -> str:
        return self.lexicon.find_lemma(word, self.source)

    def embed_isolated(self, words: Iterable[str]) -> dict[str, Vectors]:
        """Return centred unit vectors for words of either language, out of context."""
        return {
            w: normalize_vectors(v - self._isolated_mean)
            for w, v in self.vectors.embed_texts(words).items()
        }

    def center(self, vectors: Vectors) -> Vectors:
        """Centre and normalise the vectors of words in sentences."""
        return normalize_vectors(vectors - self._sample_statistics[0])

    def find_nouns(self, sentences: Sequence[str]) -> list[list[Occurrence]]:
        """Return the words of each source sentence that may be nouns."""
        rows = []
        for sentence, text in zip(sentences, self.vectors.encoder.encode(sentences), strict=True):
            words = find_words(sentence, self.source)
            scores = (
                self.center(text.pool_spans([w[1:] for w in words])) @ self._sample_statistics[1]
            )
            if self.source.capitalises_nouns:
                scores[[word.word.istitle() and not starts_sentence(word) for word in words]] = 1
            rows.append(
                [w for w, score in zip(words, scores, strict=True) if score > _MIN_NOUN_SCORE]
            )
        return rows

    @cached_property
    def _isolated_mean(self) -> Vectors:
        words = [
            word
            for word, _ in self.corpus.list_frequent_lemmas(_VOCABULARY_SIZE)[::_VOCABULARY_STEP]
        ]
        return np.asarray(np.mean(list(self.vectors.embed_texts(words).values()), axis=0))

    @cached_property
    def _sample_statistics(self) -> Vectors:
        """The mean word vector in corpus sentences, and a linear probe for nouns: (2, width)."""

        def compute() -> Vectors:
            encoder, sentences = self.vectors.encoder, self.corpus.sample_evenly(_SAMPLE_SIZE)
            words = [word for text in sentences for word in find_words(text, self.target)]
            tagged = dict(
                noun_probe.tag_by_capitalization(sentences, self.target)
                if self.target.capitalises_nouns
                else noun_probe.tag_wordnet_examples(Inventory())
            )
            corpus_vectors, tagged_vectors = np.split(
                encoder.encode_words([*words, *tagged]), [len(words)]
            )
            mean = corpus_vectors.mean(axis=0)
            return np.array(
                [
                    mean,
                    noun_probe.fit_probe(
                        normalize_vectors(tagged_vectors - mean), list(tagged.values())
                    ),
                ]
            )

        return self.vectors.get_or_compute_array(["nouns", self.corpus.fingerprint], compute)
