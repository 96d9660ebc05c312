"""The sense dictionary. Its files are split when it opens, and an entry is parsed on first use."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from ufer.runtime.cache import hash_file, hash_values
from ufer.runtime.cluster import PickledByArguments
from ufer.wsd.entries import DictionaryEntry, parse_entry, split_entries

SHIPPED_DIRECTORY = Path(__file__).with_name("dictionary")


class SenseDictionary(PickledByArguments):
    """The entries of all .txt files in `directory`, by lemma."""

    def __init__(self, directory: Path = SHIPPED_DIRECTORY) -> None:
        self._paths = sorted(directory.glob("*.txt"))
        self._texts = {
            entry.lemma.lower(): entry
            for path in self._paths
            for entry in split_entries(path.read_text("utf-8-sig"), str(path))
        }
        self.get_entry = cache(self._parse_entry)

    def __iter__(self) -> Iterator[DictionaryEntry]:
        return map(parse_entry, self._texts.values())

    def _parse_entry(self, lemma: str) -> DictionaryEntry | None:
        return parse_entry(self._texts[lemma]) if lemma in self._texts else None

    @cached_property
    def phrases_by_first_word(self) -> dict[str, list[str]]:
        """The lemmas of several words."""
        phrases: dict[str, list[str]] = {}
        for lemma in self._texts:
            first_word, *other_words = lemma.replace("-", " ").split()
            if other_words:
                phrases.setdefault(first_word, []).append(lemma)
        return phrases

    @cached_property
    def fingerprint(self) -> str:
        return hash_values([hash_file(path) for path in self._paths])
