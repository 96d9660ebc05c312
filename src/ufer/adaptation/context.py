"""The resources and options with which a method finds the words to teach."""

from dataclasses import dataclass

from ufer.mining.miner import Miner
from ufer.models.translator import Translator
from ufer.pipeline.reviewer import Reviewer
from ufer.text.words import Occurrence, lemmatize
from ufer.wsd.english import EnglishDisambiguator
from ufer.wsd.entries import DictionaryEntry
from ufer.wsd.sense_dictionary import SenseDictionary


@dataclass(frozen=True)
class AdaptationContext:
    """`miner` is None if the method and the detector need no corpus."""

    translator: Translator
    reviewer: Reviewer
    miner: Miner | None = None
    words: frozenset[str] | None = None  # the user's lemmas, in lower case
    detector: str = "doubt"

    @property
    def selects_by_doubt(self) -> bool:
        """Whether the drafts alone decide which words are taught."""
        return self.words is None and self.detector == "doubt"

    def get_miner(self) -> Miner:
        assert self.miner
        return self.miner

    @property
    def dictionary(self) -> SenseDictionary | None:
        """The sense dictionary, if the source is English and the method uses senses."""
        disambiguator = self.reviewer.disambiguator
        return disambiguator.dictionary if isinstance(disambiguator, EnglishDisambiguator) else None

    def find_entry(self, lemma: str) -> DictionaryEntry | None:
        return self.dictionary.get_entry(lemma.lower()) if self.dictionary else None

    def find_listed_entry(self, word: str) -> DictionaryEntry | None:
        """Return the entry for a word of the user's list, or else for its lemma."""
        return self.find_entry(word) or self.find_entry(lemmatize(word, self.translator.source))

    def is_selected(self, word: Occurrence) -> bool:
        """Return whether the word list or the detector admits a word."""
        if self.words is not None:
            lemma = lemmatize(word.word, self.translator.source)
            return bool({word.word.lower(), lemma.lower()} & self.words)
        if self.detector == "doubt":
            return True
        miner = self.get_miner()
        return miner.is_ambiguous(miner.resources.get_source_lemma(word), self.detector)
