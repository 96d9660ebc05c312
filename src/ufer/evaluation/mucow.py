"""The MuCoW test suites (Raganato, Scherrer and Tiedemann), of WMT 2019 and LREC 2020."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from sacremoses import MosesTokenizer

from ufer.documents.tabbed import read_tsv_rows
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_lines
from ufer.text.languages import Language, get_language
from ufer.text.words import Occurrence, find_words, lemmatize

Verdict = Literal["right", "wrong", "unknown"]
WordSet = frozenset[str]

_RARE_FREQUENCY = 0.2  # the relative frequency below which a sense of the LREC suite counts as rare
_LREC_SUFFIXES = (".test.txt.gz", ".test.txt")


@dataclass(frozen=True)
class SuiteItem:
    """One test sentence's ambiguous lemma, with the target words of its right and wrong senses."""

    lemma: str
    right: WordSet
    wrong: WordSet
    rare: bool
    frequency: float | None = None  # of the right sense among the lemma's, if the suite gives it
    distances: Mapping[WordSet, float] = field(default_factory=dict)  # to each wrong sense


class Suite:
    """The files that share a prefix such as ``mucow/en-de``. An LREC test file may be named too."""

    def __init__(self, prefix: StrPath, target: str | None = None) -> None:
        self._prefix = str(prefix).removesuffix(_LREC_SUFFIXES[0]).removesuffix(_LREC_SUFFIXES[1])
        self.name = Path(self._prefix).name
        self.senses: dict[str, list[WordSet]] = {}
        self.items: list[SuiteItem] = []
        test_paths = [
            path for suffix in _LREC_SUFFIXES if (path := Path(self._prefix + suffix)).exists()
        ]
        self.is_lemma_only = bool(test_paths)
        if test_paths:
            self._read_lrec(test_paths[0])
        else:
            self._read_wmt()
        try:
            self.language = get_language(target or self.name.rpartition("-")[2])
        except InputError as error:
            if target:
                raise
            raise InputError(
                f"{prefix}: the name gives no target language; set it with --to"
            ) from error
        self._tokenizer = MosesTokenizer(self.language.code)

    def _read_wmt(self) -> None:
        domains, keys = (f"{self._prefix}.{name}.txt" for name in ("domain", "key"))
        rare = {}
        for number, (word, words, domain, *_) in _read_rows(domains, 3):
            if domain.lower() not in ("in", "out"):
                raise InputError(f"{domains}, line {number}: expected in or out, found {domain!r}")
            rare[word.lower(), _parse_words(words)] = domain.lower() == "out"
            self.senses.setdefault(word.lower(), []).append(_parse_words(words))
        for number, (_, _, word, right, wrong, *_) in _read_rows(keys, 5):
            if (sense := (word.lower(), _parse_words(right))) not in rare:
                raise InputError(
                    f"{keys}, line {number}: this sense of {word!r} is not in {domains}"
                )
            self.items.append(SuiteItem(*sense, _parse_words(wrong), rare[sense]))
        if not self.items:
            raise InputError(f"{keys}: the key is empty")
        self.references = self.read_item_lines(f"{self._prefix}.ref.txt")

    def _read_lrec(self, test_path: Path) -> None:
        def find_table(kind: str) -> Path:
            paths = [
                parent / f"{kind}.{self.name}.txt" for parent in test_path.absolute().parents[:2]
            ]
            return next((path for path in paths if path.exists()), paths[0])

        senses_path, distances_path = find_table("senses"), find_table("distances")
        senses: dict[str, dict[str, tuple[WordSet, float]]] = {}
        for number, (word, sense, _, frequency_cell, words, *_) in _read_rows(senses_path, 5):
            frequency = _parse_fraction(frequency_cell, senses_path, number)
            senses.setdefault(word.lower(), {})[sense] = (_parse_words(words), frequency)
            self.senses.setdefault(word.lower(), []).append(_parse_words(words))
        distances = {
            (word.lower(), frozenset(pair.split("-"))): _parse_fraction(
                value, distances_path, number
            )
            for number, (word, pair, value, *_) in (
                _read_rows(distances_path, 3) if distances_path.exists() else ()
            )
        }
        self.sources, self.references = [], []
        for number, (word, sense, _, source, reference, *_) in _read_rows(test_path, 6):
            if sense not in (known := senses.get(word := word.lower(), {})):
                raise InputError(
                    f"{test_path}, line {number}: sense {sense} of {word!r} is not in {senses_path}"
                )
            right, frequency = known[sense]
            others = {
                words - right: distances.get((word, frozenset((sense, other))), 1)
                for other, (words, _) in known.items()
                if words - right
            }
            wrong = frozenset().union(*others)
            rare = frequency < _RARE_FREQUENCY
            self.items.append(
                SuiteItem(word, right, wrong, rare, frequency, others if distances else {})
            )
            self.sources.append(source)
            self.references.append(reference)
        if not self.items:
            raise InputError(f"{test_path}: the test set is empty")

    def get_source_language(self, name: str | None = None) -> Language:
        """Return the language `name`, or else the source language in the prefix."""
        return get_language(name or self.name.rpartition("-")[0].rpartition(".")[2])

    @cached_property
    def sources(self) -> list[str]:
        return self.read_item_lines(f"{self._prefix}.text.txt")

    def read_item_lines(self, path: StrPath) -> list[str]:
        """Read a file that must have one line for each item."""
        lines = [_normalize(line) for line in read_lines(path)]
        while len(lines) > len(self.items) and not lines[-1].strip():
            lines.pop()
        if len(lines) != len(self.items):
            raise InputError(f"{path}: has {len(lines)} lines, but the key has {len(self.items)}")
        return lines

    def find_tested_words(self, source: Language) -> list[Occurrence]:
        """Return each source's first word with the item's lemma, or else with its stem."""
        occurrences = []
        for sentence, item in zip(self.sources, self.items, strict=True):
            words = find_words(sentence) or [Occurrence(sentence, 0, len(sentence))]
            exact = [w for w in words if item.lemma in list_spellings(w.word, source)]
            by_stem = [w for w in words if item.lemma[:-1] in w.word.lower()]
            occurrences.append((exact or by_stem or words)[0])
        return occurrences

    def find_matches(self, outputs: Sequence[str]) -> Iterator[WordSet]:
        """Yield the listed words of each output: its tokens or, if none is listed, its lemmas."""
        for item, output in zip(self.items, outputs, strict=True):
            tokens = self._tokenizer.tokenize(output, escape=False)
            listed = item.right | item.wrong
            surface_forms = () if self.is_lemma_only else map(str.lower, tokens)
            lemmas = (lemmatize(token, self.language).lower() for token in tokens)
            yield listed.intersection(surface_forms) or listed.intersection(lemmas)

    def classify_outputs(self, outputs: Sequence[str]) -> list[Verdict]:
        return [
            "wrong" if words & item.wrong else "right" if words else "unknown"
            for item, words in zip(self.items, self.find_matches(outputs), strict=True)
        ]


def list_spellings(word: str, language: Language) -> set[str]:
    """Return a word and its lemmas in lower case, as the suites write them."""
    return {
        word.lower(),
        lemmatize(word, language).lower(),
        lemmatize(word.lower(), language).lower(),
    }


def _parse_words(cell: str) -> WordSet:
    return frozenset(cell.lower().split())


def _parse_fraction(cell: str, path: Path, number: int) -> float:
    try:
        if 0 <= float(cell) <= 1:
            return float(cell)
    except ValueError:
        pass
    raise InputError(f"{path}, line {number}: expected a number from 0 to 1, found {cell!r}")


def _read_rows(path: StrPath, column_count: int) -> Iterator[tuple[int, list[str]]]:
    for number, cells in read_tsv_rows(path, keyed=True):
        if len(cells) < column_count:
            raise InputError(
                f"{path}, line {number}: expected {column_count} columns, separated by tabs"
            )
        yield number, [_normalize(cell) for cell in cells]


def _normalize(text: str) -> str:
    """Normalize to NFC, so that canonically equivalent words compare equal."""
    return unicodedata.normalize("NFC", text)
