"""Make machine translation pick the right sense of a word."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ufer.runtime.errors import InputError, ModelError, RunError, UferError

if TYPE_CHECKING:
    from ufer.adaptation.summary import Summary
    from ufer.api import Ufer
    from ufer.checking.findings import Finding
    from ufer.checking.lint import Ambiguity, CompetingSense
    from ufer.downloads.fetch import get_corpus, get_lexicon
    from ufer.editing.terminology import Term
    from ufer.evaluation.scores import evaluate_mucow
    from ufer.evaluation.words import evaluate_words
    from ufer.evaluation.wsd import evaluate_wsd
    from ufer.experiments.runner import run_experiment
    from ufer.mining.miner import Mining
    from ufer.pipeline.files import FileTranslation
    from ufer.pipeline.hints import Hint, HintResult
    from ufer.pipeline.results import Change, TranslationResult
    from ufer.project.project import Project
    from ufer.project.scaffold import init_project
    from ufer.runtime.progress import show_progress
    from ufer.senses.labels import Labelled
    from ufer.text.validation import ValidationWarning
    from ufer.text.words import Occurrence
    from ufer.wsd.choices import Choice, Sense, Translation

__version__ = "0.4.0"
__all__ = [
    "Ambiguity",
    "Change",
    "Choice",
    "CompetingSense",
    "FileTranslation",
    "Finding",
    "Hint",
    "HintResult",
    "InputError",
    "Labelled",
    "Mining",
    "ModelError",
    "Occurrence",
    "Project",
    "RunError",
    "Sense",
    "Summary",
    "Term",
    "Translation",
    "TranslationResult",
    "Ufer",
    "UferError",
    "ValidationWarning",
    "__version__",
    "evaluate_mucow",
    "evaluate_words",
    "evaluate_wsd",
    "get_corpus",
    "get_lexicon",
    "init_project",
    "run_experiment",
    "show_progress",
]

_LAZY = {
    "Ambiguity": "checking.lint",
    "Change": "pipeline.results",
    "Choice": "wsd.choices",
    "CompetingSense": "checking.lint",
    "FileTranslation": "pipeline.files",
    "Finding": "checking.findings",
    "Hint": "pipeline.hints",
    "HintResult": "pipeline.hints",
    "Labelled": "senses.labels",
    "Mining": "mining.miner",
    "Occurrence": "text.words",
    "Sense": "wsd.choices",
    "Summary": "adaptation.summary",
    "Term": "editing.terminology",
    "Translation": "wsd.choices",
    "TranslationResult": "pipeline.results",
    "Project": "project.project",
    "Ufer": "api",
    "ValidationWarning": "text.validation",
    "evaluate_mucow": "evaluation.scores",
    "evaluate_words": "evaluation.words",
    "evaluate_wsd": "evaluation.wsd",
    "get_corpus": "downloads.fetch",
    "get_lexicon": "downloads.fetch",
    "init_project": "project.scaffold",
    "run_experiment": "experiments.runner",
    "show_progress": "runtime.progress",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'ufer' has no attribute {name!r}")
    return getattr(import_module(f"ufer.{_LAZY[name]}"), name)
