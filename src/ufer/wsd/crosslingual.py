"""Senses for another source language than English, from a lexicon and a multilingual encoder."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ufer import policy
from ufer.corpus import Corpus
from ufer.lexicon import Lexicon
from ufer.models.encoder import Encoder, normalize_vectors, project_out_direction
from ufer.models.vectors import VectorCache
from ufer.morphology import Lexeme
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence, find_words
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance
from ufer.wsd.predictor import SensePrediction

_MAX_SENSES = 10


class CrossLingualDisambiguator(Disambiguator):
    """Each listed translation of a noun is a sense, which also accepts that word's synonyms."""

    def __init__(
        self,
        languages: tuple[Language, Language],
        lexicon: Lexicon,
        encoder: Encoder,
        corpus: Corpus | None,
    ) -> None:
        super().__init__(languages[1], lexicon, corpus)
        self._source, self._lexicon, self._vectors = languages[0], lexicon, VectorCache(encoder)
        self._get_senses = cache(self._build_senses)

    def find_instances(
        self, sentences: Sequence[str], segments: Sequence[Segment]
    ) -> list[list[Instance]]:
        rows = (map(self.find_marked_instance, find_words(s, self._source)) for s in sentences)
        return [[item for item in row if item and self._is_noun(item)] for row in rows]

    def find_marked_instance(self, word: Occurrence) -> Instance | None:
        lemma = self._lexicon.find_lemma(word, self._source)
        senses = self._get_senses(lemma)
        return Instance(word, ((word.start, word.end),), lemma, senses) if senses else None

    def predict(self, instances: Sequence[Instance]) -> list[SensePrediction]:
        """Compare what the sentence adds to the word with each sense's target words."""
        vectors = normalize_vectors(
            self._vectors.encoder.encode_words([instance.word for instance in instances])
        )
        texts = [[_describe_sense(sense) for sense in item.senses] for item in instances]
        isolated = self._vectors.embed_texts(
            [
                *(item.lemma for item in instances),
                *(t for row in texts for pair in row for t in pair),
            ]
        )
        predictions = []
        for instance, vector, row in zip(instances, vectors, texts, strict=True):
            lemma = normalize_vectors(isolated[instance.lemma])
            query = project_out_direction(vector, lemma, policy.CROSS_LINGUAL_LEMMA_SHARE)
            keys = normalize_vectors(
                normalize_vectors(np.array([[isolated[t] for t in pair] for pair in row])).sum(
                    axis=1
                )
            )
            priors = np.array([sense.prior for sense in instance.senses], np.float32)
            evidence = {
                "prior": policy.CROSS_LINGUAL_PRIOR_WEIGHT * np.log(priors),
                "sentence": policy.CROSS_LINGUAL_SIMILARITY_WEIGHT * (keys @ query),
            }
            predictions.append(SensePrediction(instance, evidence))
        return predictions

    def _is_noun(self, instance: Instance) -> bool:
        if self._source.capitalises_nouns and not instance.lemma[0].isupper():
            return False
        return len(instance.word.word) > 2 and all(
            sense.pos == "n" for sense in instance.senses[:3]
        )

    def _build_senses(self, lemma: str) -> tuple[DictionarySense, ...]:
        links = [link for link in self._lexicon.find_links(lemma) if not link.phrase]
        if self._source.capitalises_nouns:
            links = [link for link in links if (link.pos in ("n", "")) == lemma[0].isupper()]
        priors: dict[str, float] = {}
        for link in links:
            priors[link.target] = priors.get(link.target, 0) + link.prominence
        senses: list[DictionarySense] = []
        for word in sorted(priors, key=lambda word: -priors[word])[:_MAX_SENSES]:
            own = [link for link in links if link.target == word]
            entries = {link.entry for link in own}
            words = dict.fromkeys([word, *(link.target for link in links if link.entry in entries)])
            lexemes = {self._code: tuple(Lexeme(w, is_proposable=w == word) for w in words)}
            pos = {"v": "v", "a": "adj", "r": "adv"}.get(own[0].pos, "n")
            gloss = own[0].note or own[0].synonyms
            name = f"{lemma}.{len(senses) + 1}"
            senses.append(
                DictionarySense(name, pos, word, "general", priors[word], gloss, (), lexemes, True)
            )
        return tuple(senses)


def _describe_sense(sense: DictionarySense) -> tuple[str, str]:
    """Return the sense's first word, and its synonyms with its gloss."""
    words = [lexeme.lemma for lexemes in sense.lexemes.values() for lexeme in lexemes]
    return words[0], ", ".join(filter(None, [*words[:4], sense.gloss]))
