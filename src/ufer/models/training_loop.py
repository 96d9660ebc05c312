"""The training loop: updates, checkpoints to resume from, early stopping and weight averaging."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from ufer.models.training import Batch, Trainer
from ufer.runtime.files import remove_path, write_atomically
from ufer.runtime.progress import create_progress_bar
from ufer.runtime.run_directory import read_json, write_json

type Metrics = dict[str, float]
"""Of one checkpoint. The loop adds `updates` and `batches`, the totals so far."""


class Update(NamedTuple):
    """One optimizer step. The processes divide `batches` among them."""

    batches: Sequence[Batch]
    learning_rate: float


class TrainingPlan(ABC):
    """What the loop trains on, and how it ranks checkpoints."""

    early_stopping_count = 1
    """The number of checkpoints without improvement after which training stops."""
    averaged_count = 1
    """The number of best checkpoints whose weights are averaged."""

    @abstractmethod
    def get_updates(self, history: Sequence[Metrics]) -> Sequence[Update]:
        """Return the updates up to the next checkpoint, or none if training is complete."""

    @abstractmethod
    def evaluate(self, training_loss: float) -> Metrics:
        """Evaluate the current weights. `training_loss` is the mean on the focus tokens."""

    @abstractmethod
    def get_cost(self, metrics: Metrics) -> float:
        """Return the value that the best checkpoint minimises."""

    def rank_checkpoints(self, history: Sequence[Metrics]) -> list[int]:
        """Return the checkpoints' numbers, from 1, the best first."""
        return sorted(range(1, len(history) + 1), key=lambda n: self.get_cost(history[n - 1]))


def run_training_loop(trainer: Trainer, plan: TrainingPlan, directory: Path) -> list[Metrics]:
    """Train from the last checkpoint in `directory`, and load the average of the best ones."""
    accelerator, history_path = trainer.accelerator, directory / "history.json"
    history: list[Metrics] = read_json(history_path) if history_path.exists() else []
    if history:
        trainer.load_state(directory / f"state-{len(history)}")
    while not _has_converged(plan, history) and (updates := plan.get_updates(history)):
        update_count, batch_count = (
            int(history[-1][name]) if history else 0 for name in ("updates", "batches")
        )
        torch.manual_seed(update_count + accelerator.process_index)
        loss_sum = token_count = 0.0
        label = f"Training, checkpoint {len(history) + 1}"
        with create_progress_bar(label, len(updates), "updates") as bar:
            for batches, learning_rate in updates:
                own_batches = batches[accelerator.process_index :: accelerator.num_processes]
                loss_sum += trainer.update_weights(own_batches, learning_rate)
                token_count += sum(sum(pair.focus) for batch in own_batches for pair in batch)
                batch_count += len(batches)
                bar.update()
        totals = {"updates": update_count + len(updates), "batches": batch_count}
        history.append(totals | plan.evaluate(loss_sum / max(token_count, 1)))
        if accelerator.is_main_process:
            _save_checkpoint(trainer, plan, directory, history)
        accelerator.wait_for_everyone()
    best_numbers = plan.rank_checkpoints(history)[: plan.averaged_count]
    if accelerator.is_main_process:
        trainer.load_average([directory / f"weights-{number}" for number in best_numbers])
    return history


def _has_converged(plan: TrainingPlan, history: Sequence[Metrics]) -> bool:
    return bool(history) and (
        len(history) - plan.rank_checkpoints(history)[0] >= plan.early_stopping_count
    )


def _save_checkpoint(
    trainer: Trainer, plan: TrainingPlan, directory: Path, history: list[Metrics]
) -> None:
    """Write a checkpoint, and then delete those that are neither the last nor among the best."""
    directory.mkdir(parents=True, exist_ok=True)
    for kind in ("state", "weights"):
        with write_atomically(directory / f"{kind}-{len(history)}") as temporary_path:
            trainer.save_state(temporary_path, with_optimizer=kind == "state")
    write_json(directory / "history.json", history)
    remove_path(directory / f"state-{len(history) - 1}")
    for number in plan.rank_checkpoints(history)[plan.averaged_count :]:
        remove_path(directory / f"weights-{number}")
