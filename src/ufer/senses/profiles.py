"""Vectors of the glosses, examples and related synsets of senses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from ufer.lexicon.inventory import Inventory, Synset, WordSense
from ufer.models.encoder import Vectors, normalize_vectors
from ufer.models.vectors import VectorCache
from ufer.text.languages import get_language
from ufer.text.words import Occurrence, find_words, lemmatize

_MAX_NEIGHBOURS = 12
_COMPONENT_WEIGHTS = np.array([0.5, 1, 1, 0.7], np.float32)
"""Of the word in its gloss, the gloss, the word in the examples, and the neighbours' words."""


class SenseProfile(NamedTuple):
    """One sense. ``meaning`` and ``examples`` are by the main encoder, ``field`` by the second."""

    meaning: Vectors  # all but the examples, not yet scaled
    examples: dict[str, Vectors]  # the word in each example sentence
    field: Vectors  # the glosses of the sense and its neighbours

    def add_examples(self, examples: list[Vectors]) -> Vectors:
        return normalize_vectors(
            self.meaning
            + _COMPONENT_WEIGHTS[2] * normalize_vectors(sum(examples, 0 * self.meaning))
        )


def build_profiles(
    inventory: Inventory,
    senses: Sequence[tuple[str, WordSense]],
    vector_cache: VectorCache,
    topic_cache: VectorCache,
) -> list[SenseProfile]:
    """Return the profile of each sense of a lemma."""
    synsets = [sense.synset for _, sense in senses]
    names = [[lemma, *synset.words] for (lemma, _), synset in zip(senses, synsets, strict=True)]
    neighbours = [_list_neighbours(inventory, synset) for synset in synsets]
    glosses = [
        find_first_occurrence(text := _describe_synset(synset) or lemmas[0], lemmas)
        or Occurrence(text, 0, len(text.partition(",")[0]))
        for synset, lemmas in zip(synsets, names, strict=True)
    ]
    examples = [
        [
            occurrence
            for text in synset.examples
            if (occurrence := find_first_occurrence(text, lemmas))
        ]
        for synset, lemmas in zip(synsets, names, strict=True)
    ]
    lists = [
        _join_words([s, *row]) or lemmas[0]
        for s, row, lemmas in zip(synsets, neighbours, names, strict=True)
    ]
    fields = [
        [gloss.sentence, *map(_describe_synset, row)]
        for gloss, row in zip(glosses, neighbours, strict=True)
    ]
    occurrence_vectors = vector_cache.embed_occurrences(
        [*glosses, *(occurrence for row in examples for occurrence in row)], "Encoding glosses"
    )
    listed = vector_cache.embed_texts(lists, "Encoding related words")
    related = topic_cache.embed_texts(
        (text for row in fields for text in row), "Encoding related glosses"
    )
    return [
        SenseProfile(
            _COMPONENT_WEIGHTS[:2] @ normalize_vectors(occurrence_vectors[gloss])
            + _COMPONENT_WEIGHTS[3] * normalize_vectors(listed[words]),
            {
                occurrence.sentence: normalize_vectors(occurrence_vectors[occurrence][0])
                for occurrence in occurrences
            },
            normalize_vectors(
                normalize_vectors(np.array([related[text] for text in texts])).mean(axis=0)
            ),
        )
        for gloss, occurrences, words, texts in zip(glosses, examples, lists, fields, strict=True)
    ]


def _list_neighbours(inventory: Inventory, synset: Synset) -> list[Synset]:
    found = map(
        inventory.get_synset, filter(None, [synset.hypernym, *synset.related[:_MAX_NEIGHBOURS]])
    )
    return [other for other in found if other.words or other.gloss]


def _describe_synset(synset: Synset) -> str:
    return ": ".join(filter(None, [", ".join(synset.words), synset.definition]))


def _join_words(synsets: list[Synset]) -> str:
    words = [*synsets[0].words[:3], *(word for other in synsets[1:12] for word in other.words[:2])]
    return ", ".join(list(dict.fromkeys(words))[:14])


def find_first_occurrence(sentence: str, words: Sequence[str]) -> Occurrence | None:
    """Return the occurrence of the first of some English words that a sentence has, in any form."""
    lowered = sentence.lower() if len(sentence.lower()) == len(sentence) else sentence
    for word in map(str.lower, words):
        stem = word[:-1] if len(word) > 3 and word[-1] in "ey" else word
        start = lowered.find(stem)
        while start >= 0:
            end = start + len(stem)
            if not lowered[start - 1 : start].isalpha() and (rest := _ENDING.match(lowered, end)):
                return Occurrence(sentence, start, rest.end())
            start = lowered.find(stem, end)
        for other in find_words(sentence):
            if lemmatize(other.word.lower(), get_language("en")) == word:
                return other
    return None


_ENDING = regex.compile(r"\w{0,4}\b")
