"""Finding the nouns, verbs, adjectives and adverbs of raw text, with their lemmas.

A linear probe tells the parts of speech. It is fitted on the example sentences in WordNet's
glosses, and on a multilingual encoder it carries over to other languages.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from ufer.lexicon import princeton
from ufer.lexicon.inventory import Inventory, Synset
from ufer.models.encoder import Vectors, normalize_vectors
from ufer.models.vectors import VectorCache
from ufer.senses.glosses import TaggedWord
from ufer.senses.profiles import find_first_occurrence
from ufer.text.languages import Language, get_language
from ufer.text.words import Occurrence, find_words, lemmatize

_CLASSES = "nvar-"  # the last is for function words
_PROBE_SENTENCE_COUNT = 1800
_MAX_LEMMA_WORDS = 4  # words in a lemma
_FUNCTION_WORD_THRESHOLD = 0.55  # the probe's value above which a word is left out


class Tagger:
    def __init__(self, inventory: Inventory, vectors: VectorCache, lang: Language) -> None:
        self._inventory, self._vectors, self._language = inventory, vectors, lang

    def tag_sentences(self, sentences: Sequence[str]) -> list[list[TaggedWord]]:
        """Return each sentence's words that the inventory has. The longest match is taken."""
        rows = []
        for sentence, text in zip(sentences, self._vectors.encoder.encode(sentences), strict=True):
            words, row, index = find_words(sentence, self._language), [], 0
            scores = [self._probe @ normalize_vectors(text.pool_span(*word[1:])) for word in words]
            while index < len(words):
                size, token = self._match_longest(
                    words[index : index + _MAX_LEMMA_WORDS], scores[index]
                )
                row += [token] if token else []
                index += size
            rows.append(row)
        return rows

    def tag_word(self, word: Occurrence) -> TaggedWord:
        """Return the lemma and part of speech of a word that is to be labelled in any case."""
        (text,) = self._vectors.encoder.encode([word.sentence])
        scores = self._probe @ normalize_vectors(text.pool_span(*word[1:]))
        return self._select_lemma([word], scores) or TaggedWord(
            word, lemmatize(word.word, self._language), "n"
        )

    def _match_longest(
        self, words: list[Occurrence], scores: Vectors
    ) -> tuple[int, TaggedWord | None]:
        before = words[0].before
        is_clitic = before.endswith(("'", "’")) and before[-2:-1].isalpha()
        if scores[-1] > _FUNCTION_WORD_THRESHOLD or is_clitic:
            return 1, None
        is_verb = scores[:-1].argmax() == _CLASSES.index("v")
        for size in range(len(words), 0, -1):
            token = self._select_lemma(words[:size], scores)
            if token and (size == 1 or (token.pos == "v") == is_verb):
                return size, token
        return 1, None

    def _select_lemma(self, words: list[Occurrence], scores: Vectors) -> TaggedWord | None:
        phrase = Occurrence(words[0].sentence, words[0].start, words[-1].end)
        candidates = []
        for lemma in self._list_lemmas(words, phrase):
            counts = Counter(s.pos for s in self._inventory.find_senses(lemma, self._language.code))
            candidates += [
                (scores[_CLASSES.index(pos)], count, lemma, pos)
                for pos, count in counts.items()
                if pos in _CLASSES
            ]
        return TaggedWord(phrase, *max(candidates)[2:]) if candidates else None

    def _list_lemmas(self, words: list[Occurrence], phrase: Occurrence) -> set[str]:
        """The phrase as written, and with its first or its last word in the dictionary form."""
        found = {phrase.word}
        for word in (words[0], words[-1]):
            for form in (word.word, word.word.lower()):
                changed = word.replaced(lemmatize(form, self._language))
                found.add(changed.sentence[phrase.start : phrase.end + changed.end - word.end])
        return {lemma.lower() for lemma in found}

    @cached_property
    def _probe(self) -> Vectors:
        """(classes, width)"""

        def compute() -> Vectors:
            labelled = list(islice(_generate_probe_examples(), _PROBE_SENTENCE_COUNT))
            texts = self._vectors.encoder.encode([row[0][0].sentence for row in labelled])
            rows = zip(texts, labelled, strict=True)
            x = normalize_vectors(
                np.array([text.pool_span(*word[1:]) for text, row in rows for word, _ in row])
            )
            classes = [[pos == name for name in _CLASSES] for row in labelled for _, pos in row]
            y = np.array(classes, np.float32)  # (words, classes)
            weights = np.linalg.solve(x.T @ x + 0.1 * np.eye(x.shape[1]), x.T @ y)
            return np.asarray(weights.T, np.float32)

        return self._vectors.get_or_compute_array(
            ["parts of speech", _PROBE_SENTENCE_COUNT], compute
        )


def _generate_probe_examples() -> Iterator[list[tuple[Occurrence, str]]]:
    """Yield the words of example sentences whose class is sure, spread evenly over WordNet."""
    wordnet, english = Inventory(), get_language("en")
    rows = [row for row in princeton.read_shipped_rows() if '"' in row.gloss]
    for row in rows[:: len(rows) // _PROBE_SENTENCE_COUNT]:
        synset: Synset = wordnet.get_synset(row.id)
        text = max(synset.examples, key=len, default="")
        if not (headword := find_first_occurrence(text, synset.words)):
            continue
        labels = {}
        for word in find_words(text):
            forms = {word.word, lemmatize(word.word.lower(), english)}
            senses = [sense for form in forms for sense in wordnet.find_senses(form, "en")]
            kinds = {sense.pos for sense in senses} or {"-"}
            if len(word.word) <= 2 and "v" not in kinds:  # "in" and "he" are listed as nouns
                labels[word] = "-"
            elif len(kinds) == 1 and word.word.islower():
                labels[word] = kinds.pop()
        yield list((labels | {headword: row.id[-1]}).items())
