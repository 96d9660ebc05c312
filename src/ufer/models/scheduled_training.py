"""Training on parallel text by a `Schedule`, with early stopping on validation perplexity.

As a program, this is what each process runs when there are several devices.
"""

import logging
import math
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import torch

from ufer.models.schedule import Schedule
from ufer.models.training import Batch, Trainer, TrainingOptions
from ufer.models.training_loop import Metrics, TrainingPlan, Update, run_training_loop
from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator
from ufer.runtime.batching import split_chunks
from ufer.runtime.errors import ModelError
from ufer.runtime.files import remove_path, write_atomically
from ufer.runtime.run_directory import read_json, write_json
from ufer.text.languages import Language, get_language

log = logging.getLogger(__name__)

_BLOCK_BATCH_COUNT = 40  # pairs are grouped by length within a block of this many batches


def train_model(
    initial_model: Path,
    languages: tuple[Language, Language],
    pairs: Sequence[tuple[str, str]],
    validation: Sequence[tuple[str, str]],
    schedule: Schedule,
    output: Path,
) -> None:
    """Train `initial_model` and write it to `output`, resuming from any checkpoint."""
    directory = output.with_name(f"{output.name}.checkpoints")
    directory.mkdir(parents=True, exist_ok=True)
    job = {
        "start": str(initial_model),
        "output": str(output),
        "languages": [language.code for language in languages],
        "schedule": schedule.model_dump(),
        "pairs": pairs,
        "validation": validation,
    }
    write_json(directory / "job.json", job)
    if schedule.devices == 1:
        _run_job(directory)
    else:
        launch = ["-m", "torch.distributed.run", "--nproc-per-node", str(schedule.devices)]
        local = ["--standalone", "--local-addr", "127.0.0.1"]
        if subprocess.call([sys.executable, *launch, *local, "-m", __name__, str(directory)]):
            raise ModelError(f"training on {schedule.devices} devices failed; see the output above")
    remove_path(directory)


def _run_job(directory: Path) -> None:
    job = read_json(directory / "job.json")
    schedule = Schedule(**job["schedule"])
    translator = Translator(job["start"], *map(get_language, job["languages"]))
    options = TrainingOptions(
        schedule.batch_tokens,
        schedule.dropout,
        schedule.label_smoothing,
        freeze_embeddings=False,
        has_relative_rate=False,
    )
    trainer = Trainer(translator, options)
    pairs, validation = (_filter_by_length(translator, job[key]) for key in ("pairs", "validation"))
    batches = _generate_batches(trainer, translator, pairs, schedule)
    history = run_training_loop(
        trainer, _ScheduledPlan(trainer, schedule, batches, validation), directory
    )
    if trainer.accelerator.is_main_process:
        with write_atomically(job["output"]) as temporary_directory:
            trainer.export_model(temporary_directory)
            write_json(temporary_directory / "training.json", history)


class _ScheduledPlan(TrainingPlan):
    def __init__(
        self,
        trainer: Trainer,
        schedule: Schedule,
        batches: Iterator[Batch],
        validation: list[TrainingPair],
    ) -> None:
        self._trainer, self._schedule, self._validation = trainer, schedule, validation
        self._numbered_batches = enumerate(batches)
        self.early_stopping_count, self.averaged_count = schedule.patience, schedule.average

    def get_updates(self, history: Sequence[Metrics]) -> list[Update]:
        schedule = self._schedule
        done, seen = (int(history[-1][name]) if history else 0 for name in ("updates", "batches"))
        unseen = (batch for index, batch in self._numbered_batches if index >= seen)
        size = schedule.batches_per_update * self._trainer.accelerator.num_processes
        return [
            Update(list(islice(unseen, size)), schedule.get_learning_rate(number + 1))
            for number in range(done, min(done + schedule.checkpoint_every, schedule.updates))
        ]

    def evaluate(self, training_loss: float) -> Metrics:
        loss = self._trainer.compute_loss(self._validation, is_focus_only=False)
        return {"perplexity": math.exp(min(loss, 50))}

    def get_cost(self, metrics: Metrics) -> float:
        return metrics["perplexity"]


def _filter_by_length(translator: Translator, rows: list[list[str]]) -> list[TrainingPair]:
    limit = translator.checkpoint.config["max_position_embeddings"]
    pairs = [
        TrainingPair(source, target)
        for source, target in rows
        if max(len(source), len(target)) < limit - 2
        or max(map(len, translator.vocabulary.encode_training_pair(source, target))) < limit
    ]
    if len(pairs) < len(rows):
        log.warning("left out %d pairs of over %d subwords", len(rows) - len(pairs), limit)
    return pairs


def _generate_batches(
    trainer: Trainer, translator: Translator, pairs: list[TrainingPair], schedule: Schedule
) -> Iterator[Batch]:
    """Yield the same endless stream of batches in every process and after every restart."""
    sample = pairs[:: len(pairs) // 200 + 1]
    tokens = sum(
        len(ids) for p in sample for ids in translator.vocabulary.encode_training_pair(*p[:2])
    )
    size = max(1, _BLOCK_BATCH_COUNT * schedule.batch_tokens * len(sample) // tokens)
    for epoch in count():
        rng = random.Random(epoch)
        for block in split_chunks(rng.sample(pairs, len(pairs)), size):
            batches = trainer.build_batches(block)
            yield from rng.sample(batches, len(batches))


if __name__ == "__main__":
    _run_job(Path(sys.argv[1]))
    torch.distributed.destroy_process_group()
