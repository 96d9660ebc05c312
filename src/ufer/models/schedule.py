"""The settings of a long training."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

Share = Annotated[float, Field(ge=0, lt=1)]


class Schedule(BaseModel):
    """The defaults are those of Hangya et al., for one device."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    devices: PositiveInt = 1
    batch_tokens: PositiveInt = 8192  # source and target together, on each device
    batches_per_update: PositiveInt = 2
    rate: PositiveFloat = 7e-4
    warm_up: PositiveInt = 4000  # updates
    updates: PositiveInt = 200_000  # at most
    checkpoint_every: PositiveInt = 500
    patience: PositiveInt = 10  # checkpoints with no better validation perplexity
    average: PositiveInt = 10  # of the best checkpoints
    dropout: Share = 0.1
    label_smoothing: Share = 0.1

    def get_learning_rate(self, update: int) -> float:
        """Warm up, decay with the inverse square root, and to zero over the last 30%."""
        shape = min(update / self.warm_up, (self.warm_up / update) ** 0.5)
        return float(self.rate * shape * min(1, (1 - (update - 1) / self.updates) / 0.3))
