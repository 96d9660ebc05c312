"""simplemma on tables in the cache. It would take a second to decode German's in each process."""

import unicodedata
from collections.abc import Mapping
from functools import cache

import simplemma
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryLookupStrategy

from ufer.runtime.cache import hash_values
from ufer.runtime.string_table import StringTable


@cache
def load_lemma_table(code: str) -> Mapping[str, str]:
    """Return the mapping from each word form of a language to its most common lemma."""
    return StringTable(
        f"lemmas-{hash_values(code, simplemma.__version__)}",
        lambda: DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code).items(),
    )


class _TableFactory:
    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return load_lemma_table(lang)


_LEMMATIZER = simplemma.Lemmatizer(
    cache_max_size=0, lemmatization_strategy=DefaultStrategy(dictionary_factory=_TableFactory())
)
_LOOKUP = DictionaryLookupStrategy(_TableFactory())


def find_lemma(word: str, code: str) -> str:
    """Return the lemma of ``word`` by the table and by rules, or else ``word``."""
    return _LEMMATIZER.lemmatize(word, code)


def is_listed(word: str, code: str) -> bool:
    """Return whether the table has ``word``, with either case of its first letter."""
    return _LOOKUP.get_lemma(unicodedata.normalize("NFC", word), code) is not None
