"""Monolingual and parallel corpora."""

from ufer.corpus.index import Corpus
from ufer.corpus.parallel import read_pairs

__all__ = ["Corpus", "read_pairs"]
