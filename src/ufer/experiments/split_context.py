"""The data, mining resources and step cache that the steps for one training split share."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ufer.corpus import Corpus
from ufer.experiments.config import ExperimentConfig
from ufer.experiments.data import ExperimentData
from ufer.experiments.splits import SPLITS
from ufer.experiments.systems import STEP_VERSION, SystemTrainer
from ufer.lexicon import Lexicon
from ufer.mining.miner import Miner, Mining
from ufer.mining.resources import MiningResources
from ufer.models.encoder import Encoder
from ufer.models.translator import Translator
from ufer.runtime.cache import hash_file, hash_values
from ufer.runtime.files import write_lines
from ufer.runtime.run_directory import RunDirectory


class SplitContext:
    def __init__(
        self, config: ExperimentConfig, run: RunDirectory, data: ExperimentData, name: str
    ) -> None:
        self.config, self.run, self.data = config, run, data
        self.source, self.target = config.languages
        mining, suites = config.mining, data.suites.values()
        self.pairs = SPLITS[name](data.pairs, data.matcher)
        self.sense_counts = data.matcher.count_senses(self.pairs)
        self.trainer = SystemTrainer(
            config, run.directory / "models", name, self.pairs, data.validation
        )
        self.test_sentences = [sentence for suite in suites for sentence in suite.sources]
        self.tested_words = [w for suite in suites for w in suite.find_tested_words(self.source)]
        self.parallel_path = self._write_input("pairs", ["\t".join(pair) for pair in self.pairs])
        self.pool_path = self._write_input("pool", data.sample_pool(mining.pool, mining.longest))
        self._lexicon = Lexicon(config.data.lexicons, self.source, self.target)
        self._input_hash = hash_values(
            STEP_VERSION,
            [*map(hash_file, mining.vectors or ()), self.parallel_path.name, self.pool_path.name],
            self._lexicon.fingerprint,
            self.tested_words,
            mining.vocabulary,
        )
        self._get_resources = cache(self._load_resources)

    def run_step(self, name: str, inputs: list[Any], compute: Callable[[], object]) -> Any:
        """Return the result of `compute`, cached under `inputs` and the split's data."""
        return self.run.run_step(f"{name}-{hash_values(self._input_hash, inputs)}", compute)

    def build_miner(self, encoder: str, *, use_map: bool) -> Miner:
        mining = self.config.mining
        settings = Mining(mining.pool, mining.vocabulary, use_map, lean=0, vectors=mining.vectors)
        return Miner(self._get_resources(encoder), self.parallel_path, settings)

    def translate_sentences(self, model: Path, sentences: list[str]) -> list[str]:
        """Decode each sentence once, with no validation or retry, to measure the model alone."""
        beam = self.config.beam

        def decode() -> list[str]:
            translator = Translator(model, self.source, self.target, is_transient=True)
            inputs = [text if translator.fits_input_limit(text) else "" for text in sentences]
            return translator.decode(inputs, beam)

        name = f"translation-{hash_values(model.name, sentences, beam)}"
        return list(self.run.run_step(name, decode))

    def _write_input(self, name: str, lines: list[str]) -> Path:
        path = self.run.work_directory / f"{name}-{hash_values(lines)}.txt"
        if not path.exists():
            self.run.work_directory.mkdir(exist_ok=True)
            write_lines(path, lines)
        return path

    def _load_resources(self, encoder: str) -> MiningResources:
        corpus = Corpus(self.pool_path, self.target)
        return MiningResources(self.source, corpus, self._lexicon, Encoder.from_name(encoder))
