"""The Python interface: one long-lived object that holds the models, corpus and lexicons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import cached_property, partial
from operator import length_hint
from typing import Any, Self

from ufer import defaults
from ufer.adaptation.job import AdaptationRequest, run_adaptation
from ufer.adaptation.summary import Summary
from ufer.documents.batch import read_batch
from ufer.editing.terminology import Glossary, GlossarySource, load_glossary
from ufer.models.translator import Translator
from ufer.pipeline.consistency import Consistency
from ufer.pipeline.context import Contexts, build_segments
from ufer.pipeline.drafting import translate_segments
from ufer.pipeline.files import FileTranslation, translate_batch
from ufer.pipeline.memory import TranslatedSegment
from ufer.pipeline.results import TranslationResult
from ufer.pipeline.translation import SenseTranslator
from ufer.pipeline.usage import WordCounts
from ufer.resources import ResourceLoader
from ufer.runtime.batching import split_chunks
from ufer.runtime.cache import hash_values
from ufer.runtime.errors import InputError, check_choice
from ufer.runtime.files import StrPath
from ufer.senses.labels import Labelled
from ufer.text.marking import parse_marked_word
from ufer.text.samples import get_sample_sentence
from ufer.text.segments import Segment
from ufer.text.words import Occurrence
from ufer.workflow import CHUNK_SIZE, Workflow
from ufer.wsd.choices import Choice

_MAX_CANDIDATES = 10  # listed translations that a language model ranks


class Ufer(Workflow):
    __doc__ = f"Word senses for one direction of translation.\n{ResourceLoader.__doc__}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the models, corpus, lexicons and memory. A later call loads them again."""
        for name, member in vars(ResourceLoader).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    def warm_up(self, translate: bool | None = None) -> Self:
        """Load now what the first call would, so that a fault shows now and that call is quick.

        Args:
            translate: Whether to load the translation model. The default is to, if one is named.
        """
        sample = get_sample_sentence(self.source)
        if self.lenient_reviewer.disambiguator:
            self.hints(sample)
            self.check(sample, get_sample_sentence(self.target))
        if self.model if translate is None else translate:
            self.translate(sample)
        return self

    def word(self, sentence: str, method: str = defaults.METHOD) -> Choice:
        """Return the choice for the word that stands between asterisks."""
        return next(self.words([sentence], method))

    def words(
        self, sentences: Iterable[str | Occurrence], method: str = defaults.METHOD
    ) -> Iterator[Choice]:
        """Stream the choice for each sentence's marked word. This is faster than one by one."""
        check_choice("method", method, defaults.WORD_METHODS)
        for chunk in split_chunks(
            sentences, 2000 if method in defaults.MINING_METHODS else CHUNK_SIZE
        ):
            words = [
                (parse_marked_word(word) if isinstance(word, str) else word).window(40)
                for word in chunk
            ]
            yield from self._choices(words, method)

    def _choices(self, words: list[Occurrence], method: str) -> Sequence[Choice]:
        if method in defaults.MINING_METHODS:
            return self.miner.mine(method, words)
        if method in ("wlt", "cwlt"):
            prompter = self.create_prompter(self.target)
            lemmas = [self.lexicon.find_lemma(word, self.source) for word in words]
            listed = [self.lexicon.rank_translations(lemma)[:_MAX_CANDIDATES] for lemma in lemmas]
            return prompter.choose(list(zip(words, listed, strict=True)), lemmas, method == "cwlt")
        return self.disambiguator.choose(words)

    def translate(self, text: str, **options: Any) -> str:
        """Translate a text of one or more lines. The options are those of `translate_lines`."""
        return "\n".join(line.text for line in self.translate_lines(text.split("\n"), **options))

    def translate_lines(
        self,
        lines: Iterable[str | Segment],
        *,
        plain: bool = False,
        beam: int = 1,
        glossary: GlossarySource = None,
        context: Contexts = "",
        suggest_only: bool = False,
        approved: Sequence[TranslatedSegment] = (),
    ) -> Iterator[TranslationResult]:
        """Stream each line's translation, with its draft and changes.

        Args:
            plain: Use the model alone.
            beam: The beam size; 1 is greedy decoding.
            glossary: A file or dictionary of terms to use.
            context: A few words on what the text is about, or a list with some for each line.
            suggest_only: Apply nothing but glossary terms.
            approved: People's translations of other segments, whose words are preferred.
        """
        if isinstance(lines, str):
            raise InputError("translate_lines takes a list of lines; use translate for a string")
        if plain and glossary:
            raise InputError("a plain translation cannot use a glossary")
        terms = load_glossary(glossary, self.source, self.target)
        if not plain:
            _ = self.memory, self.lenient_reviewer  # a fault in their inputs shows before any work
        passages = build_segments(lines, context)
        work = partial(
            _translate,
            plain=plain,
            beam=beam,
            glossary=terms,
            suggest_only=suggest_only,
            word_counts={} if plain else self._count_words(approved),
        )
        return self._stream("Translating", work, passages, length_hint(lines))

    def translate_file(
        self,
        path: StrPath,
        output: StrPath,
        *,
        format: str | None = None,
        context: str = "",
        retranslate: bool = False,
        **options: Any,
    ) -> FileTranslation:
        """Translate a document or a directory of them, merging with any existing output.

        Args:
            retranslate: Redo machine output even if it was made with these settings.
            options: Those of `translate_lines`.
        """
        batch = read_batch(path, output, format, self.source, self.target)
        batch.check_sources_survive()

        def translate(
            segments: list[Segment], approved: list[TranslatedSegment]
        ) -> Iterator[TranslationResult]:
            return self.translate_lines(segments, approved=approved if segments else (), **options)

        settings_hash = self.hash_settings(context=context, **options)
        return translate_batch(batch, translate, settings_hash, context, retranslate)

    def hash_settings(
        self,
        *,
        plain: bool = False,
        beam: int = 1,
        glossary: GlossarySource = None,
        context: str = "",
        suggest_only: bool = False,
    ) -> str:
        """Hash the model and the options of `translate_lines`, which machine output depends on."""
        model: object = (str(self.model), self._model_name)
        if isinstance(self.translator, Translator):
            model = self.translator.checkpoint.fingerprint
        loaded = load_glossary(glossary, self.source, self.target)
        terms = [astuple(term) for term in loaded.terms] if loaded else []
        languages = self.source.code, self.target.tag
        memory = [self.memory.fingerprint] if self.memory and not plain else []
        return hash_values(
            languages, model, plain, beam, sorted(terms), context, suggest_only, *memory
        )

    def senses(self, text: str, **options: Any) -> list[Labelled]:
        """Label a text's words with wordnet senses. The options are those of `senses_of_lines`."""
        return [label for row in self.senses_of_lines(text.split("\n"), **options) for label in row]

    def senses_of_lines(
        self, lines: Iterable[str], *, via: Sequence[str] = (), method: str | None = None
    ) -> Iterator[list[Labelled]]:
        """Stream the labels of each line's words, or of its one word between asterisks.

        Args:
            via: The languages whose translations vote.
            method: How those are found: ``choices``, ``wlt`` or ``cwlt``.
        """
        return self.labeller.label_lines(
            lines, via.split(",") if isinstance(via, str) else via, method
        )

    def index(self) -> int:
        """Index the corpus, unless the cache has its index, and return its number of sentences."""
        return self.corpus.size

    def adapt(
        self,
        text: StrPath | None,
        run: StrPath,
        *,
        method: str = defaults.METHOD,
        reverse_model: StrPath | None = None,
        words: StrPath | None = None,
        detect: str = defaults.DETECTORS[0],
        format: str | None = None,
    ) -> Summary:
        """Teach the model the senses that a file or folder needs, or go on with an unfinished run.

        Args:
            text: None teaches `words` from the dictionary's examples alone, for any later text.
            run: The folder for the adapted model, the translation and the report.
            method: One of `defaults.ADAPT_METHODS`.
            reverse_model: A model that translates back mined sentences.
            words: A file of the source lemmas to teach, in place of detection.
            detect: How to find the words to teach: one of `defaults.DETECTORS`.
        """
        from ufer.report import adaptation_report  # its template library is slow to import

        request = AdaptationRequest(text, run, method, reverse_model, words, detect, format)
        return run_adaptation(self, request, adaptation_report)


def _translate(
    engine: Ufer,
    segments: list[Segment],
    plain: bool,
    beam: int,
    glossary: Glossary | None,
    suggest_only: bool,
    word_counts: WordCounts,
) -> list[TranslationResult]:
    if plain:
        return translate_segments(engine.translator, segments, beam)
    reviewer = engine.lenient_reviewer
    translator = SenseTranslator(
        engine.translator, reviewer, Consistency(reviewer, engine.memory, word_counts)
    )
    return translator.translate(segments, beam, glossary, suggest_only)
