"""Static fastText embeddings of lemmas, read from a file or trained."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ufer.mining.mapping import center_and_normalize
from ufer.models.encoder import Vectors
from ufer.models.hardware import get_core_count
from ufer.runtime.cache import build_cached, hash_values
from ufer.runtime.errors import InputError, import_optional_module
from ufer.runtime.files import StrPath, read_lines, write_lines
from ufer.text.languages import Language
from ufer.text.words import WORD, lemmatize, lemmatize_sentence

_DIMENSION = 300


class StaticEmbeddings:
    """Centred unit vectors from fastText's text format. A lemma has its first form's vector."""

    def __init__(self, path: StrPath, language: Language, limit: int) -> None:
        rows: dict[str, Vectors] = {}
        dimension = 0
        for number, line in enumerate(read_lines(path), 1):
            word, _, rest = line.strip().partition(" ")
            if " " not in rest or not WORD.fullmatch(word):  # the header, or a non-word token
                continue
            try:
                vector = np.loadtxt(io.StringIO(rest), np.float32).reshape(dimension or -1)
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number}: expected a word and its vector"
                ) from error
            dimension = len(rows.setdefault(lemmatize(word, language), vector))
            if len(rows) == limit:
                break
        if not rows:
            raise InputError(f"{path}: holds no word vectors")
        self.words = list(rows)
        self.indices = {word: index for index, word in enumerate(rows)}
        self.matrix = center_and_normalize(np.array(list(rows.values())))


def train_embeddings(
    key: object, sentences: Callable[[], Iterable[str]], language: Language
) -> Path:
    """Return a file of skip-gram vectors for the lemmas of `sentences`, cached under `key`."""

    def build(path: Path) -> None:
        floret = import_optional_module("floret", "research")  # fastText, still maintained
        with TemporaryDirectory() as temporary_directory:
            text = Path(temporary_directory, "text")
            write_lines(text, (" ".join(lemmatize_sentence(s, language)) for s in sentences()))
            model = floret.train_unsupervised(
                str(text),
                dim=_DIMENSION,
                minCount=3,
                minn=5,
                maxn=5,
                bucket=200_000,
                thread=get_core_count(),
                verbose=0,
            )
        model.save_vectors(str(path))

    return build_cached(f"fasttext-{hash_values(key, language.code)}.vec", build)
