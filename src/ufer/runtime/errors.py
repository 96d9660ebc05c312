"""Every error that ufer raises on purpose. Each message is one line meant for the user."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

NO_BUILD_FOR_3_15 = ("fugashi", "ray", "unidic_lite")


class UferError(Exception):
    """The root of ufer's errors."""


class InputError(UferError):
    """A file, language or option cannot be used as given."""


class ModelError(UferError):
    """A model cannot be loaded, or cannot do what is asked of it."""


class RunError(UferError):
    """A run directory is busy, holds something else, or was made with other settings."""


def check_choice(kind: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        raise InputError(f"unknown {kind} {value!r}; choose from: {', '.join(known)}")


def import_optional_module(module: str, name: str) -> Any:
    """Import a module that only one of ufer's extras installs."""
    try:
        return import_module(module)
    except ImportError as error:
        needs_older = module.partition(".")[0] in NO_BUILD_FOR_3_15 and sys.version_info >= (3, 15)
        raise UferError(
            f"this needs the package {module}{', which needs Python 3.14' * needs_older}; "
            f'in a clone of ufer, run: pip install ".[{name}]"'
        ) from error
