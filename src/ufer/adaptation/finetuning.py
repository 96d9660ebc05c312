"""Fine-tuning: select a checkpoint by held-out sense accuracy, and check it for forgetting."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ufer.adaptation.forgetting import ForgettingCheck, ForgettingResult
from ufer.adaptation.summary import count_accuracy, judge_translations
from ufer.adaptation.training_set import TrainingSet
from ufer.models.training import Trainer
from ufer.models.training_loop import Metrics, TrainingPlan, Update, run_training_loop
from ufer.models.translator import Translator
from ufer.morphology import get_morphology
from ufer.runtime.files import PARTIAL_SUFFIX, write_atomically
from ufer.runtime.run_directory import RunDirectory

MAX_EPOCH_COUNT = 6
_MIN_EPOCH_COUNT = 3
_PAIR_BUDGET = 4200  # in all epochs together; longer training changes more untaught words
_MINED_PAIR_BUDGET = 7000  # each epoch has only a sample of the mined pairs
_MIN_BATCH_COUNT = 8  # in an epoch, so that a short text needs no more epochs than a long one
_WARM_UP_COUNT = 10  # updates
_LEARNING_RATE = 2.4e-3  # relative to each tensor's scale
_BLENDS = (1.0, 0.8, 0.6, 0.4)


def finetune_model(
    run: RunDirectory, translator: Translator, training_set: TrainingSet
) -> dict[str, Any]:
    """Write the run's model, and return the summary's `training` and `accuracy`."""
    trainer = Trainer(translator)
    plan = _AdaptationPlan(trainer, translator, training_set, run.work_directory)
    check = ForgettingCheck(translator, training_set.held_out_ordinary, training_set.is_gold)
    history = run_training_loop(trainer, plan, run.work_directory / "checkpoints")
    before = after = plan.judge_model(translator)
    blend, result = 0.0, ForgettingResult()
    for candidate in _BLENDS if history else ():
        with trainer.blend_weights(candidate), plan.load_current_model() as adapted:
            if (candidate_result := check.check_model(adapted)).is_passed:
                blend, result, after = candidate, candidate_result, plan.judge_model(adapted)
                break
    with write_atomically(run.directory / "model") as directory, trainer.blend_weights(blend):
        trainer.export_model(directory)
    training = {
        "losses": history,
        "epoch": plan.rank_checkpoints(history)[0] if history else 0,
        "blend": blend,
        "ordinary_sentences": len(check.pairs),
        "ordinary_measure": check.measure,
        "ordinary_change": result.quality_change,
        "ordinary_agreement": result.agreement,
    }
    accuracy = count_accuracy(training_set.held_out_examples, before, after)
    return {"training": training, "accuracy": list(map(asdict, accuracy))}


class _AdaptationPlan(TrainingPlan):
    """One checkpoint for each epoch. The learning rate falls linearly to zero."""

    early_stopping_count = 2

    def __init__(
        self, trainer: Trainer, translator: Translator, training_set: TrainingSet, directory: Path
    ) -> None:
        self._trainer, self._translator, self._set = trainer, translator, training_set
        self._directory, self._epoch = directory, 0
        is_mined = all(item.origin == "mined" for item in training_set.synthetic)
        budget = _MINED_PAIR_BUDGET if is_mined else _PAIR_BUDGET
        epoch_count = round(budget / max(1, len(training_set.sample_epoch(0))))
        self._epoch_count = min(MAX_EPOCH_COUNT, max(_MIN_EPOCH_COUNT, epoch_count))

    def get_updates(self, history: Sequence[Metrics]) -> list[Update]:
        epoch = len(history)
        self._epoch = epoch + 1
        if epoch == self._epoch_count or all(item.is_contrast for item in self._set.synthetic):
            return []
        batches = self._trainer.build_batches(self._set.sample_epoch(epoch), _MIN_BATCH_COUNT)
        random.Random(epoch).shuffle(batches)
        warm_up_count = 1 if epoch else min(_WARM_UP_COUNT, len(batches) / 3)
        return [
            Update(
                [batch],
                _LEARNING_RATE
                * min(1, (index + 1) / warm_up_count)
                * (1 - (epoch + index / len(batches)) / self._epoch_count),
            )
            for index, batch in enumerate(batches)
        ]

    def evaluate(self, training_loss: float) -> Metrics:
        metrics = {"epoch": self._epoch, "training": training_loss}
        if pairs := self._set.held_out_synthetic:
            metrics["held_back"] = self._trainer.compute_loss(pairs, is_focus_only=True)
        if self._set.held_out_examples:
            with self.load_current_model() as model:
                verdicts = self.judge_model(model)
            metrics["accuracy"] = sum(verdicts) / len(verdicts)
        return metrics

    def get_cost(self, metrics: Metrics) -> float:
        """An earlier epoch must be more accurate by two standard errors, at most 1 / sqrt(n)."""
        if "accuracy" not in metrics:
            return metrics.get("held_back", metrics["training"])
        return -metrics["accuracy"] - metrics["epoch"] / sqrt(len(self._set.held_out_examples))

    def judge_model(self, model: Translator) -> list[bool]:
        examples = self._set.held_out_examples
        translations = model.translate_once([example.source for example in examples])
        return judge_translations(examples, translations, get_morphology(model.target))

    @contextmanager
    def load_current_model(self) -> Iterator[Translator]:
        """Yield the trainer's weights as an inference model."""
        self._directory.mkdir(exist_ok=True)
        with TemporaryDirectory(PARTIAL_SUFFIX, ".", self._directory) as directory:
            self._trainer.export_model(Path(directory))
            yield self._translator.load_retrained(Path(directory))
