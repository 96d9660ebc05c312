"""Compute the sense vectors that ship beside the dictionary.

    python tools/build_sense_vectors.py

The examples' raw vectors stay in ufer's cache, so a second run encodes only new examples.
"""

import numpy as np

import ufer
from ufer import defaults
from ufer.models.encoder import Encoder, normalize_vectors
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.runtime.progress import create_progress_bar
from ufer.wsd.embeddings import (
    PROBED_POS,
    SHIPPED_VECTORS,
    combine_vectors,
    encode_marked_texts,
    get_examples,
    normalize_marked_texts,
)
from ufer.wsd.sense_dictionary import SenseDictionary

SHRINKAGE = 2.0  # added to each within-sense variance, in units of their mean
POS_LOGIT_SCALE = 6.0


def load_raw_vectors(encoder, texts):
    """Return (texts, 2, width)."""
    cache = KeyValueCache(f"examples-{encoder.fingerprint}")
    missing = [text for text in texts if not cache.get(hash_values(text))]
    with create_progress_bar("Encoding examples", len(missing)) as bar:
        for chunk in split_chunks(missing, 2000):
            vectors = encode_marked_texts(encoder, chunk).astype(np.float16)
            cache.put(zip(map(hash_values, chunk), map(np.ndarray.tobytes, vectors), strict=True))
            bar.update(len(chunk))
    data = b"".join(cache.get(hash_values(text)) for text in texts)
    return np.frombuffer(data, np.float16).reshape(len(texts), 2, -1).astype(np.float32)


def fit_whitening(groups):
    """Return the matrix that shrinks the directions in which one sense's examples vary."""
    residuals = np.concatenate([group - group.mean(axis=0) for group in groups])
    variances, directions = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    return (directions / np.sqrt(variances / variances.mean() + SHRINKAGE)).astype(np.float16)


def fit_pos_probe(groups, parts_of_speech):
    """Return a ridge regression from a word's vector to logits: (width, classes)."""
    rows = [(g, pos) for g, pos in zip(groups, parts_of_speech, strict=True) if pos in PROBED_POS]
    x = np.concatenate([group for group, _ in rows])
    y = np.concatenate([[np.equal(PROBED_POS, pos)] * len(group) for group, pos in rows])
    weights = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ (y - y.mean(axis=0)))
    return (POS_LOGIT_SCALE * weights).astype(np.float32)


def quantize_vectors(vectors):
    """Round to six bits a value, which compresses well."""
    scale = np.abs(vectors).max(axis=1) / 31
    return {"vectors": np.round(vectors / scale[:, None]).astype(np.int8), "scale": scale}


def main():
    ufer.show_progress()
    senses = {sense.vector_key: sense for entry in SenseDictionary() for sense in entry.senses}
    examples = {key: get_examples(sense) for key, sense in senses.items()}
    texts = normalize_marked_texts([text for group in examples.values() for text in group])
    raw = load_raw_vectors(Encoder.from_name(defaults.SENSE_ENCODER), texts)
    mean, deviation = raw.mean(axis=0), raw.std(axis=0)
    boundaries = np.cumsum([len(group) for group in examples.values()])[:-1]
    combined = combine_vectors(raw, mean, deviation)
    whitening = fit_whitening(np.split(combined, boundaries))
    groups = np.split(normalize_vectors(combined @ whitening.astype(np.float32)), boundaries)
    vectors = np.array([group.mean(axis=0) for group in groups])  # (senses, width)
    np.savez_compressed(
        SHIPPED_VECTORS,
        keys=np.array(list(examples), "S16"),
        **quantize_vectors(vectors),
        mean=mean,
        deviation=deviation,
        whitening=whitening,
        pos_probe=fit_pos_probe(groups, [sense.pos for sense in senses.values()]),
    )


if __name__ == "__main__":
    main()
