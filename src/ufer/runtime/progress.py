"""Progress bars with time left, on standard error. They are off until `show_progress` is called."""

import sys
from threading import RLock
from typing import Any

from tqdm import tqdm

_is_shown = False


class _ProgressBar(tqdm):  # type: ignore[type-arg]
    _lock = RLock()  # tqdm's own is shared between processes, and starts a process to track it


def show_progress(shown: bool = True) -> None:
    """Turn the progress bars of all long steps on or off."""
    global _is_shown
    _is_shown = shown


def is_progress_shown() -> bool:
    return _is_shown


def create_progress_bar(label: str, total: int | None, unit: str = "sentences") -> tqdm[Any]:
    """Return a bar that appears once its step has run for two seconds, and rarely in a log."""
    return _ProgressBar(
        desc=label,
        total=total,
        unit=f" {unit}",
        disable=not _is_shown,
        delay=2,
        leave=None,  # a bar within another goes when it is done
        mininterval=0.2 if sys.stderr.isatty() else 15,
        maxinterval=60,
        smoothing=0.05,
    )
