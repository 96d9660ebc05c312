"""Word translation by prompting: WLT and C-WLT (Kang, Blevins and Zettlemoyer, 2023)."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from ufer.models.encoder import softmax
from ufer.models.language import LanguageModel, ScoringQuery
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.progress import create_progress_bar
from ufer.text.languages import Language
from ufer.text.words import Occurrence
from ufer.wsd.choices import Choice, Sense, Translation

_BATCH_SIZE = 32  # words whose scores are stored together
_ANSWER = regex.compile(r"[\p{L}\p{M}]+(?:[ '’-][\p{L}\p{M}]+){0,2}")

WordCandidates = tuple[Occurrence, list[str]]
"""A word, and the candidates to rank."""


class Prompter(PickledByArguments):
    """Asks one language model for translations into one language. Scores stay in the cache."""

    def __init__(self, model: LanguageModel, target: Language) -> None:
        self.model, self._target = model, target
        self._store = KeyValueCache("prompts-1")

    def prompt(self, word: Occurrence, in_context: bool) -> str:
        """Quotation marks in the text become single ones, so that it cannot end the quotation."""
        sentence, form = (" ".join(t.replace('"', "'").split()) for t in (word.sentence, word.word))
        lead = f'In the sentence "{sentence}", the' if in_context else "The"
        return f'{lead} word "{form}" is translated into {self._target.name} as'

    def scores(
        self, words_to_rank: Sequence[WordCandidates], in_context: bool
    ) -> list[list[float]]:
        """Return the mean log-probability of each candidate's subwords."""
        queries = [(self.prompt(word, in_context), words) for word, words in words_to_rank]
        keys = [hash_values(self.model.fingerprint, query) for query in queries]
        # Equal scores mean that a chat model named no candidate, which is not cached.
        return self._store.get_or_compute(
            keys,
            queries,
            self._score_queries,
            _BATCH_SIZE,
            lambda row: len(set(row)) > 1 or len(row) < 2,
        )

    def _score_queries(self, queries: list[ScoringQuery]) -> Iterator[list[float]]:
        with create_progress_bar("Scoring translations", len(queries), "words") as bar:
            for part in split_chunks(queries, _BATCH_SIZE):
                yield from self.model.score(part)
                bar.update(len(part))

    def choose(
        self, words_to_rank: Sequence[WordCandidates], lemmas: Sequence[str], in_context: bool
    ) -> list[Choice]:
        """Rank each word's candidates or, where it has none, let the model write one."""
        ranked = iter(self.scores([item for item in words_to_rank if item[1]], in_context))
        free = [self.prompt(word, in_context) for word, words in words_to_rank if not words]
        written = iter(self.model.complete(free, 12))
        choices = []
        for (word, words), base in zip(words_to_rank, lemmas, strict=True):
            if words:
                found = _rank_translations(words, next(ranked))
            else:
                found = [Translation(answer, 1.0) for answer in _ANSWER.findall(next(written))[:1]]
            choices.append(Choice(word, base, tuple(Sense((t,)) for t in found)))
        return choices


def _rank_translations(words: list[str], scores: list[float]) -> list[Translation]:
    shares = softmax(np.array(scores, np.float32)).tolist()
    rows = sorted(zip(words, shares, scores, strict=True), key=lambda row: -row[2])
    return [Translation(word, share, evidence={"likelihood": score}) for word, share, score in rows]
