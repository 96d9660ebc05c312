"""The senses of English text, from the dictionary and the sense encoder."""

from collections.abc import Sequence
from dataclasses import replace

from ufer.corpus import Corpus
from ufer.lexicon import Lexicon
from ufer.text.languages import Language, get_language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence, lemmatize
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.domains import DomainClassifier
from ufer.wsd.embeddings import SenseEmbedder
from ufer.wsd.entries import TARGET_LANGUAGES
from ufer.wsd.instances import Instance, find_instances, find_marked_instance
from ufer.wsd.linking import LexiconLinker, build_lexicon_senses
from ufer.wsd.predictor import SensePrediction, SensePredictor
from ufer.wsd.prompting import Prompter
from ufer.wsd.second_opinion import SecondOpinion
from ufer.wsd.sense_dictionary import SenseDictionary

_MAX_LEXICON_SENSES = 12


class EnglishDisambiguator(Disambiguator):
    """`lexicon` adds words. It is needed only for another target than de, fr and es."""

    def __init__(
        self,
        dictionary: SenseDictionary,
        embedder: SenseEmbedder,
        target: Language,
        lexicon: Lexicon | None = None,
        corpus: Corpus | None = None,
        prompter: Prompter | None = None,
    ) -> None:
        super().__init__(target, lexicon, corpus)
        self.dictionary, self.embedder = dictionary, embedder
        self._predictor = SensePredictor(embedder, DomainClassifier(dictionary))
        self._second_opinion = prompter and SecondOpinion(prompter, dictionary, target.code)
        self._linker = None
        if lexicon and target.code not in TARGET_LANGUAGES:
            self._linker = LexiconLinker(lexicon, embedder, target.code)

    def find_instances(
        self, sentences: Sequence[str], segments: Sequence[Segment]
    ) -> list[list[Instance]]:
        return self._link_translations(
            [
                find_instances(self.dictionary, sentence, segment.context, segment.is_ui_string)
                for sentence, segment in zip(sentences, segments, strict=True)
            ]
        )

    def predict(self, instances: Sequence[Instance]) -> list[SensePrediction]:
        predictions = self._predictor.predict(instances)
        return self._second_opinion.revise(predictions) if self._second_opinion else predictions

    def find_marked_instance(self, word: Occurrence) -> Instance | None:
        if instance := find_marked_instance(self.dictionary, word):
            ((linked,),) = self._link_translations([[instance]])
            if any(sense.lexemes[self._code] for sense in linked.senses):
                return linked
        base = lemmatize(word.word.lower(), get_language("en"))
        senses = build_lexicon_senses(self.lexicon, base, self._code) if self.lexicon else []
        best = sorted(senses, key=lambda sense: -sense.prior)[:_MAX_LEXICON_SENSES]
        return Instance(word, ((word.start, word.end),), base, tuple(best)) if best else None

    def _link_translations(self, rows: list[list[Instance]]) -> list[list[Instance]]:
        if not (linker := self._linker):
            return rows
        lemmas = sorted({sense.lemma for row in rows for item in row for sense in item.senses})
        linker.link_senses(e.senses for e in map(self.dictionary.get_entry, lemmas) if e)
        return [
            [replace(item, senses=tuple(map(linker.get_linked_sense, item.senses))) for item in row]
            for row in rows
        ]
