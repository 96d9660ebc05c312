"""The models, corpus and lexicons for one direction, each loaded when first needed."""

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ufer import defaults
from ufer.corpus import Corpus
from ufer.corpus.index import check_language
from ufer.downloads import storage
from ufer.downloads.wiktionary import fetch_wiktionary_table
from ufer.lexicon import Lexicon
from ufer.lexicon.inventory import Inventory
from ufer.lexicon.wiktionary import is_wiktionary_table
from ufer.mining.miner import Miner, Mining
from ufer.mining.resources import MiningResources
from ufer.models.encoder import Encoder
from ufer.models.engine import Engine
from ufer.models.families import select_default_model
from ufer.models.language import LanguageModel, LocalLanguageModel
from ufer.models.translator import Translator
from ufer.pipeline.memory import TranslationMemory
from ufer.pipeline.reviewer import Reviewer
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.errors import InputError, UferError
from ufer.runtime.files import StrPath, require_file
from ufer.runtime.run_directory import RunSettings, describe_files
from ufer.senses.labeller import Labeller
from ufer.text.languages import Language, get_language
from ufer.wsd.crosslingual import CrossLingualDisambiguator
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.embeddings import SenseEmbedder
from ufer.wsd.english import EnglishDisambiguator
from ufer.wsd.entries import TARGET_LANGUAGES
from ufer.wsd.prompting import Prompter
from ufer.wsd.sense_dictionary import SenseDictionary

if TYPE_CHECKING:
    from ufer.models.openai_client import OpenAIClient

log = logging.getLogger(__name__)


class NoKnowledgeError(InputError):
    """ufer knows no senses for a pair of languages."""


class ResourceLoader(PickledByArguments):
    """
    Args:
        source, target: Language codes or English names.
        model: A translation model's hub name or directory, or an OpenAI-compatible server's
            URL. The default is OPUS-MT.
        model_name: Which of that server's models to use.
        corpus: A file of target-language sentences. The default is the one from `ufer get`.
        lexicons: Bilingual lexicons or wordnets. The default is those from `ufer get`.
        parallel: Sentence pairs, for more candidates and for training.
        memory: Bilingual files of people's translations, to reuse and to take words from.
        encoder: An encoder, as ``NAME`` or ``NAME:LAYER``, in place of RoBERTa for English senses
            and of LaBSE for mining and other source languages.
        lm, lm_url: A language model's name or directory, and any server that has it.
        wordnet: A directory of Princeton WordNet's database files, in place of version 3.0.
        mining: The settings of the published methods.
        ray: The address of a Ray cluster to distribute work over.
    """

    def __init__(
        self,
        source: str = "en",
        target: str = "de",
        *,
        model: StrPath | None = None,
        model_name: str | None = None,
        corpus: StrPath | None = None,
        lexicons: Sequence[StrPath] | StrPath = (),
        parallel: StrPath | None = None,
        memory: Sequence[StrPath] | StrPath = (),
        encoder: StrPath | None = None,
        lm: StrPath | None = None,
        lm_url: str | None = None,
        wordnet: StrPath | None = None,
        mining: Mining = Mining(),  # noqa: B008
        ray: str | None = None,
    ) -> None:
        self.source, self.target = get_language(source), get_language(target)
        if self.source == self.target:
            raise InputError(f"the source and the target language are both {self.source.name}")
        lexicon_paths = [lexicons] if isinstance(lexicons, str | os.PathLike) else lexicons
        self._given_lexicons = [require_file(path) for path in lexicon_paths]
        self.lexicon_files = self._given_lexicons or storage.find_lexicons(self.source, self.target)
        self.corpus_file = require_file(corpus) if corpus else storage.find_corpus(self.target)
        self.parallel = require_file(parallel) if parallel else None
        memory_paths = [memory] if isinstance(memory, str | os.PathLike) else memory
        self.memory_files = [require_file(path) for path in memory_paths]
        self.model, self._model_name = model, model_name
        self._encoder_name = str(encoder) if encoder else None
        self._lm, self._lm_url, self._wordnet = lm, lm_url, wordnet
        self._mining, self.ray = mining, ray

    @cached_property
    def translator(self) -> Engine:
        if str(self.model).startswith(("http://", "https://")):
            from ufer.models.remote import RemoteTranslator

            return RemoteTranslator(
                _create_client(str(self.model), self._model_name), self.source, self.target
            )
        name = self.model or select_default_model(self.source, self.target)
        return Translator(name, self.source, self.target)

    @cached_property
    def language_model(self) -> LanguageModel | None:
        if self._lm_url:
            return _create_client(self._lm_url, str(self._lm) if self._lm else None)
        return LocalLanguageModel(self._lm) if self._lm else None

    def create_prompter(self, target: Language) -> Prompter:
        if not self.language_model:
            raise InputError("wlt and cwlt need a language model (--lm or --lm-url)")
        return Prompter(self.language_model, target)

    def check_corpus(self) -> Path:
        """Return the corpus file, if there is one and it is in the target language."""
        if not self.corpus_file:
            raise InputError(
                f"mining needs a corpus of {self.target.name} text: "
                f"name one with --corpus, or run: ufer get corpus {self.target.code}"
            )
        check_language(self.corpus_file, self.target)
        return self.corpus_file

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.check_corpus(), self.target, self.ray)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.lexicon_files, self.source, self.target, self.parallel)

    @cached_property
    def memory(self) -> TranslationMemory | None:
        paths = self.memory_files
        return TranslationMemory(paths, self.source, self.target) if paths else None

    @cached_property
    def embedder(self) -> SenseEmbedder:
        return SenseEmbedder(self._encoder_name or defaults.SENSE_ENCODER)

    @cached_property
    def disambiguator(self) -> Disambiguator:
        """Raises NoKnowledgeError if ufer knows no senses for the pair of languages."""
        lexicon = self.lexicon if self.lexicon_files or self.parallel else None
        corpus = self.corpus if self.corpus_file else None
        if self.source.code != "en":
            if not lexicon:
                raise NoKnowledgeError(
                    f"ufer knows no {self.source.name} senses: name a lexicon with --lexicon, "
                    f"or run: ufer get lexicon {self.source.code}-{self.target.code}"
                )
            encoder = Encoder.from_name(self._encoder_name or defaults.ENCODER)
            return CrossLingualDisambiguator((self.source, self.target), lexicon, encoder, corpus)
        has_table = any(map(is_wiktionary_table, self.lexicon_files))
        if self.target.code not in TARGET_LANGUAGES and not has_table:
            try:
                table = fetch_wiktionary_table(self.target, os.environ.get("UFER_MIRROR"))
                lexicon = Lexicon(
                    [table, *self.lexicon_files], self.source, self.target, self.parallel
                )
            except UferError as error:
                if not lexicon:
                    raise NoKnowledgeError(
                        f"{error}; ufer has no {self.target.name} words for its senses, "
                        "so name a lexicon with --lexicon"
                    ) from error
                log.warning("%s; only words that your lexicons describe can be checked", error)
        return EnglishDisambiguator(
            SenseDictionary(),
            self.embedder,
            self.target,
            lexicon,
            corpus,
            self.create_prompter(self.target) if self.language_model else None,
        )

    @cached_property
    def reviewer(self) -> Reviewer:
        disambiguator = self.disambiguator
        return Reviewer(self.source, self.target, disambiguator, disambiguator.lexicon)

    @cached_property
    def lenient_reviewer(self) -> Reviewer:
        """`reviewer` or, if ufer knows no senses for the languages, one for terms alone."""
        try:
            return self.reviewer
        except NoKnowledgeError as error:
            log.warning("no sense is checked or changed, as %s", error)
            return Reviewer(self.source, self.target, None, self.lexicon)

    @cached_property
    def miner(self) -> Miner:
        self.check_corpus()
        encoder, lexicon = Encoder.from_name(self._encoder_name or defaults.ENCODER), self.lexicon
        resources = MiningResources(self.source, self.corpus, lexicon, encoder)
        return Miner(resources, self.parallel, self._mining, self.ray)

    @cached_property
    def labeller(self) -> Labeller:
        inventory = Inventory(self._given_lexicons or storage.find_wordnets(), self._wordnet)
        prompter = self.create_prompter if self.language_model else None
        return Labeller(self.source, inventory, self.embedder, self._encoder_name, prompter)

    def describe_settings(self) -> RunSettings:
        """Return the settings for a run directory. An unused resource has the value None."""
        settings: RunSettings = {
            "from": {"value": self.source.code},
            "to": {"value": self.target.code},
            "corpus": describe_files(self.corpus_file),
            "lexicon": describe_files(*self.lexicon_files),
            "parallel": describe_files(self.parallel),
            "lm": {"value": self.language_model and self.language_model.fingerprint},
            "mining": {"value": str(asdict(self._mining)) if self._mining != Mining() else None},
        }
        if self._encoder_name:
            fingerprint = Encoder.from_name(self._encoder_name).fingerprint
            settings["encoder"] = {"value": self._encoder_name, "fingerprint": fingerprint}
        return settings


def _create_client(url: str, name: str | None) -> OpenAIClient:
    from ufer.models.openai_client import OpenAIClient  # its HTTP library is slow to import

    return OpenAIClient(url, name)
