"""Encoding SemCor's tagged words, for the shipped synset vectors and for their benchmark."""

import gzip
import json
from typing import NamedTuple

import numpy as np

from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import build_cached, hash_values
from ufer.wsd.embeddings import MarkedText, encode_marked_texts

PUNCTUATION = {"``": '"', "''": '"'}


class TaggedWord(NamedTuple):
    document: str
    text: MarkedText
    lemma: str
    synset: str
    keys: list[str]


def read_semcor(path):
    """Yield each tagged word that is no name, in its detokenised sentence."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            sentence, spans = "", []
            for token in row["tokens"]:
                text = PUNCTUATION.get(token, token).replace("_", " ")
                is_clitic = text[:1] in ",.;:!?')" or text == "n't"
                sentence += " " * (bool(sentence) and not is_clitic)
                spans.append((len(sentence), len(sentence) + len(text)))
                sentence += text
            for target in row["targets"]:
                if target.get("synset") and not target.get("name"):
                    text = MarkedText(sentence, (spans[target["i"]],))
                    lemma, synset, keys = target["lemma"], target["synset"], target["keys"]
                    yield TaggedWord(row["doc"], text, lemma, synset, keys)


def load_raw_vectors(encoder, words):
    """Yield (words, 2, width) for each chunk of `words`. Chunks stay in ufer's cache."""
    for texts in split_chunks((word.text for word in words), 5000):

        def build(path, texts=texts):
            with path.open("wb") as file:
                np.save(file, encode_marked_texts(encoder, texts).astype(np.float16))

        path = build_cached(f"semcor-{hash_values(encoder.fingerprint, texts)}.npy", build)
        yield np.load(path).astype(np.float32)
