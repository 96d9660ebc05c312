"""The input of training, apart from training.py, so that importing it does not import torch."""

from typing import Literal, NamedTuple


class TrainingPair(NamedTuple):
    """A sentence pair, and the spans of the target words that it teaches.

    `scope` names the target tokens that count in the loss: all, those up to the last focus word,
    or only the focus words with the tokens just before them. `rivals` has, for each focus span,
    the words of other senses that the loss sets against it.
    """

    source: str
    target: str
    focus: tuple[tuple[int, int], ...] = ()
    scope: Literal["whole", "prefix", "focus"] = "whole"
    rivals: tuple[tuple[str, ...], ...] = ()
