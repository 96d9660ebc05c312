"""Which of a word's listed translations people use, and so which is preferred in each sense."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ufer import policy
from ufer.editing.edits import AlignedWord
from ufer.morphology import Lexeme
from ufer.pipeline.alignment import SentencePair
from ufer.pipeline.memory import TranslatedSegment, TranslationMemory
from ufer.pipeline.source_text import MAX_SENTENCE_LENGTH, extract_plain_text
from ufer.runtime.cache import KeyValueCache, hash_values
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance

type WordCounts = Mapping[str, Mapping[str, int]]
"""For each source lemma, how often each target word translates it."""


class Preference(NamedTuple):
    """The usual word for a sense. `share` is its smoothed share of the sense's uses."""

    lexeme: Lexeme
    share: float
    use_count: int
    is_unanimous: bool


class WordUsage:
    """Counts target words in people's translations. It needs the dictionary, and no encoder."""

    def __init__(
        self,
        disambiguator: Disambiguator,
        languages: tuple[Language, Language],
        memory: TranslationMemory | None,
    ) -> None:
        self._disambiguator, self._languages, self.memory = disambiguator, languages, memory
        self._code = languages[1].code
        self._cache = KeyValueCache("memory-usage")

    def build_pair(self, segment: Segment, translation: str) -> SentencePair:
        """Return the plain text of `segment` and of its `translation`."""
        source, draft = (
            extract_plain_text(side, language).strip()
            for side, language in zip(
                (segment, segment._replace(text=translation)), self._languages, strict=True
            )
        )
        return SentencePair(source, draft, self._languages)

    def find_instances(self, text: str, segment: Segment) -> list[Instance]:
        """Return the instances of `text` that are no part of a name or a fixed phrase."""
        (instances,) = self._disambiguator.find_instances([text], [segment])
        return [instance for instance in instances if not instance.is_fixed]

    def count_words(
        self, entries: Iterable[TranslatedSegment], only_lemma: str | None = None
    ) -> WordCounts:
        """Count the listed word that each translation has for each instance of its source."""
        counts: dict[str, Counter[str]] = {}
        for segment, translation in entries:
            pair = self.build_pair(segment, translation)
            if not pair.draft or len(pair.source) > MAX_SENTENCE_LENGTH:
                continue
            for instance in self.find_instances(pair.source, segment):
                if only_lemma in (None, instance.lemma):
                    words = {w.lexeme.lemma for w in find_chosen_words(pair, instance) if w.lexeme}
                    counts.setdefault(instance.lemma, Counter()).update(words)
        return counts

    def find_preferences(
        self, instance: Instance, file_counts: WordCounts, is_approved: bool = True
    ) -> dict[str, Preference]:
        """Return the usual word by sense id. The memory decides where it has the sense.

        Unless `file_counts` are approved, they need several uses, and do not apply to verbs.
        """
        in_memory, in_file = self._count_in_memory(instance), file_counts.get(instance.lemma, {})
        preferences = {}
        for sense in instance.senses if in_memory or in_file else ():
            lexemes = sense.lexemes.get(self._code, ())
            is_in_memory = any(lexeme.lemma in in_memory for lexeme in lexemes)
            is_trusted = is_in_memory or is_approved
            if sense.pos == "v" and not is_trusted:
                continue
            counts = in_memory if is_in_memory else in_file
            min_count = 1 if is_trusted else policy.MIN_CONSISTENT_COUNT
            total = sum(counts.get(lexeme.lemma, 0) for lexeme in lexemes)
            for lexeme in self._list_own_lexemes(sense, instance.senses):
                count = counts.get(lexeme.lemma, 0)
                if count >= max(min_count, policy.MIN_PREFERRED_SHARE * total):
                    share = count / (total + policy.PREFERENCE_SMOOTHING)
                    preferences[sense.id] = Preference(lexeme, share, count, count == total)
        return preferences

    def _list_own_lexemes(
        self, sense: DictionarySense, senses: Sequence[DictionarySense]
    ) -> Iterator[Lexeme]:
        """Yield the proposable words of `sense` that are likelier in its family than in another."""
        for lexeme in sense.lexemes.get(self._code, ()):
            weights = [
                (other.prior * policy.TRANSLATION_RANK_DECAY**rank, other.family)
                for other in senses
                if (other.pos == "label") == (sense.pos == "label")
                for rank, listed in enumerate(other.lexemes.get(self._code, ()))
                if listed.lemma == lexeme.lemma
            ]
            if lexeme.is_proposable and max(weights)[1] == sense.family:
                yield lexeme

    def _count_in_memory(self, instance: Instance) -> Mapping[str, int]:
        if not (memory := self.memory):
            return {}
        lemma, limit = instance.lemma, policy.MEMORY_SAMPLE_SIZE

        def count(_: str) -> Mapping[str, int]:
            return self.count_words(memory.find_examples(lemma, limit), lemma).get(lemma, {})

        listed = [x.lemma for sense in instance.senses for x in sense.lexemes.get(self._code, ())]
        key = hash_values(memory.fingerprint, lemma, listed, limit)
        counts: Mapping[str, int] = self._cache.get_or_compute_by_key([key], count)[0]
        return counts


def find_chosen_words(pair: SentencePair, instance: Instance) -> list[AlignedWord]:
    """Return the listed word that translates `instance`, or none if several could.

    A whole label is returned both as a label and as a word, if it is listed as both.
    """
    words = [
        aligned
        for aligned in pair.find_listed_words(instance.word, instance.senses)
        if aligned.senses
        and not pair.is_lexicalized_compound(aligned)
        and pair.is_near(instance.word, aligned.word, aligned.senses[0].pos)
    ]
    return words if len({w.lexeme.lemma.lower() for w in words if w.lexeme}) == 1 else []
