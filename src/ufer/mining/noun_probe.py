"""A linear probe for nouns, and its training data.

The encoder is multilingual, so a probe fitted on one language tags the words of others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from ufer.lexicon import princeton
from ufer.lexicon.inventory import Inventory
from ufer.models.encoder import Vectors
from ufer.senses.profiles import find_first_occurrence
from ufer.text.languages import Language, get_language
from ufer.text.words import Occurrence, find_words, lemmatize, starts_sentence

_EXAMPLE_COUNT = 450  # of WordNet's, for nouns and again for other words
_MIN_EXAMPLE_LENGTH = 35  # characters; shorter examples are seldom sentences

TaggedWord = tuple[Occurrence, bool]


def tag_by_capitalization(sentences: Sequence[str], language: Language) -> Iterator[TaggedWord]:
    """Tag the words of a language that capitalises its nouns."""
    for sentence in sentences:
        for word in find_words(sentence, language):
            if not starts_sentence(word):
                yield word, lemmatize(word.word, language)[0].isupper()


def tag_wordnet_examples(wordnet: Inventory) -> Iterator[TaggedWord]:
    """Tag a sample of examples: the synset's word, and words with an unambiguous tag."""
    ids = [row.id for row in princeton.read_shipped_rows() if '"' in row.gloss]
    Random(0).shuffle(ids)
    counts: Counter[bool] = Counter()
    for synset_id in ids:
        is_noun = synset_id.endswith("n")
        if counts[is_noun] == _EXAMPLE_COUNT:
            continue
        synset = wordnet.get_synset(synset_id)
        text = max(synset.examples, key=len, default="")
        illustrated = find_first_occurrence(
            f"{text[:1].upper()}{text[1:]}.", [w for w in synset.words if w.isalpha()]
        )
        if illustrated and len(text) >= _MIN_EXAMPLE_LENGTH:
            counts[is_noun] += 1
            yield illustrated, is_noun
            yield from _tag_unambiguous_words(wordnet, illustrated)


def _tag_unambiguous_words(wordnet: Inventory, excluded: Occurrence) -> Iterator[TaggedWord]:
    for word in find_words(excluded.sentence):
        if word != excluded and (word.word.islower() or not word.start):
            senses = wordnet.find_senses(lemmatize(word.word.lower(), get_language("en")), "en")
            nouns = {sense.pos == "n" for sense in senses} or {False}
            if nouns == {False} or (nouns == {True} and len(word.word) > 3):
                yield word, True in nouns


def fit_probe(vectors: Vectors, nouns: Sequence[bool]) -> Vectors:
    """Return ridge regression weights for the targets 1 (noun) and -1 (other word)."""
    ridge = vectors.T @ vectors + 0.5 * np.eye(vectors.shape[1])
    return np.asarray(np.linalg.solve(ridge, vectors.T @ np.where(nouns, 1, -1)), np.float32)
