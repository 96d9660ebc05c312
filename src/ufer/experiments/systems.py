"""The models that an experiment trains. Each directory is named by a hash of its inputs."""

import random
from collections.abc import Callable
from pathlib import Path

from ufer.experiments.config import ExperimentConfig
from ufer.experiments.splits import Pairs
from ufer.models import marian
from ufer.models.schedule import Schedule
from ufer.runtime.cache import hash_values
from ufer.runtime.files import remove_path, write_atomically
from ufer.text.languages import Language
from ufer.text.marking import MARKER

STEP_VERSION = 2
"""Part of every cache key. Raise it when the same inputs give another model or other pairs."""


class SystemTrainer:
    """Trains one split's baseline, reverse and fine-tuned models, unless they exist."""

    def __init__(
        self, config: ExperimentConfig, directory: Path, name: str, pairs: Pairs, validation: Pairs
    ) -> None:
        self._config, self._directory, self._name = config, directory, name
        self._pairs, self._validation = pairs, validation
        self._key = hash_values(
            STEP_VERSION, pairs, validation, config.model.model_dump(), config.training.model_dump()
        )

    def train_baseline(self) -> Path:
        config = self._config

        def create_model(directory: Path) -> None:
            text = (sentence for pair in self._pairs for sentence in pair)
            marian.create_model(directory, config.model, text, *config.languages)

        return self._train_cached("baseline", create_model, config.training, lambda: self._pairs)

    def train_reverse_model(self) -> Path:
        """Initialize from the baseline, whose embeddings of both languages save most updates."""
        config, start = self._config, self.train_baseline()
        return self._train_cached(
            "reverse",
            lambda directory: marian.initialize_reverse_model(
                start, directory, *config.languages[::-1]
            ),
            config.reverse,
            lambda: [
                (b, a) for a, b in insert_markers(self._pairs, config.marked, *config.languages)
            ],
            config.marked,
            is_reverse=True,
        )

    def finetune_baseline(self, method: str, synthetic: Pairs) -> Path:
        share = self._config.synthetic_share
        synthetic_count = round(len(self._pairs) * share / (1 - share))
        repeats, remainder = divmod(max(synthetic_count, len(synthetic)), max(len(synthetic), 1))
        mixed = self._pairs + synthetic * repeats + synthetic[:remainder]
        schedule = self._config.finetuning
        return self._train_cached(
            method, self.train_baseline(), schedule, lambda: mixed, synthetic, share
        )

    def _train_cached(
        self,
        name: str,
        start: Path | Callable[[Path], None],
        schedule: Schedule,
        pairs: Callable[[], Pairs],
        *inputs: object,
        is_reverse: bool = False,
    ) -> Path:
        key = hash_values(self._key, name, schedule.model_dump(), *inputs)[:10]
        model = self._directory / f"{self._name}-{name}-{key}"
        untrained = model.with_name(f"{model.name}.start")
        if not model.exists():
            from ufer.models.scheduled_training import train_model

            self._directory.mkdir(exist_ok=True)
            if callable(start) and not untrained.exists():
                with write_atomically(untrained) as temporary_path:
                    start(temporary_path)
            languages, validation = self._config.languages, self._validation
            if is_reverse:
                languages, validation = languages[::-1], [(b, a) for a, b in validation]
            initial_model = untrained if callable(start) else start
            train_model(initial_model, languages, pairs(), validation, schedule, model)
        remove_path(untrained)
        return model


def insert_markers(pairs: Pairs, share: float, source: Language, target: Language) -> Pairs:
    """Replace one aligned word pair by the marker in a fraction `share` of `pairs`."""
    from ufer.mining.word_alignment import align_words

    rng = random.Random("markers")  # with the training's own seed, they would all come first
    order = rng.sample(range(len(pairs)), len(pairs))
    remaining_count = round(share * len(pairs))
    order = order[: max(3 * remaining_count, 50_000)]  # enough for the aligner to learn from
    marked = list(pairs)
    for i, links in zip(order, align_words([pairs[i] for i in order], source, target), strict=True):
        if remaining_count and (long_links := [link for link in links if len(link[0].word) > 3]):
            source_word, target_word = rng.choice(long_links)
            marked[i] = (
                source_word.replaced(MARKER).sentence,
                target_word.replaced(MARKER).sentence,
            )
            remaining_count -= 1
    return marked
