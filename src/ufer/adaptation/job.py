"""One adaptation: validating its inputs, and keeping its run directory."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ufer import defaults
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.summary import Summary
from ufer.documents import detect_format, open_document
from ufer.documents.batch import Batch, read_batch
from ufer.documents.context import get_untranslated_units
from ufer.lexicon.wordlist import read_words
from ufer.mining import LEXICON_METHODS
from ufer.models.families import select_default_model
from ufer.models.translator import Translator
from ufer.pipeline.reviewer import Reviewer
from ufer.runtime.errors import InputError, check_choice
from ufer.runtime.files import StrPath, read_lines, remove_path, require_file, write_lines
from ufer.runtime.run_directory import (
    check_run_directory,
    describe_files,
    open_run,
    read_json,
    write_json,
)
from ufer.text.segments import Segment

if TYPE_CHECKING:
    from ufer.resources import ResourceLoader

type RenderReport = Callable[[Summary, str, list[tuple[str, str, str]]], str]

_METHODS_WITHOUT_MINING = (defaults.METHOD, "gold")


class AdaptationRequest(NamedTuple):
    """The arguments of `Ufer.adapt`."""

    text: StrPath | None
    run: StrPath
    method: str
    reverse_model: StrPath | None
    words: StrPath | None
    detect: str
    format: str | None


def run_adaptation(
    resources: ResourceLoader, request: AdaptationRequest, render_report: RenderReport
) -> Summary:
    """Complete the run directory and return its summary. Bad input fails before it is created."""
    _check_request(resources, request)
    check_run_directory(request.run)
    text = _SourceText(resources, request)
    words = frozenset(map(str.lower, read_words(request.words))) if request.words else None
    has_detector = request.detect != defaults.DETECTORS[0]
    needs_miner = request.method not in _METHODS_WITHOUT_MINING or has_detector
    if needs_miner or request.reverse_model:
        resources.check_corpus()
    forward, reverse = _load_translators(resources, request)
    _ = resources.lexicon  # a fault in its files shows before the run directory is created
    settings = resources.describe_settings() | {
        "text": describe_files(*text.files),
        "method": {"value": request.method},
        "model": _describe_model(forward),
        "reverse-model": _describe_model(reverse),
        "words": describe_files(request.words),
        "detect": {"value": request.detect if has_detector else None},
    }
    summary_path = Path(request.run).expanduser() / "summary.json"
    if summary_path.exists():  # a finished run needs no encoder, and may name a removed one
        settings.pop("encoder", None)
    check_run_directory(request.run, settings)
    needs_senses = request.method == defaults.METHOD or (
        needs_miner and not has_detector and not words
    )
    context = AdaptationContext(
        forward,
        resources.reviewer if needs_senses else Reviewer(resources.source, resources.target, None),
        resources.miner if needs_miner and not summary_path.exists() else None,
        words,
        request.detect,
    )
    if not (request.text or any(map(context.find_listed_entry, words or ()))):
        raise InputError(f"{request.words}: the sense dictionary has none of these words")
    with open_run(request.run, settings) as run:
        run.ray = resources.ray
        if not summary_path.exists():
            from ufer.adaptation.backtranslation import BackTranslator
            from ufer.adaptation.pipeline import AdaptationJob, adapt_model

            job = AdaptationJob(
                text.segments,
                request.method,
                context,
                BackTranslator(reverse) if reverse else None,
                resources.corpus if reverse else None,
                resources.parallel,
            )
            summary, before, after = adapt_model(run, job)
            text.write_documents(after)
            lines = list(zip((s.text for s in text.segments), before, after, strict=True))
            title = Path(request.text or request.words or "").name
            write_lines(run.directory / "report.html", [render_report(summary, title, lines)])
            write_json(summary_path, asdict(summary))
        remove_path(run.work_directory)
        return Summary.from_json(read_json(summary_path))


class _SourceText:
    """Plain text's lines, or the segments of documents, which go to the run's `translated`."""

    def __init__(self, resources: ResourceLoader, request: AdaptationRequest) -> None:
        self._batch = _read_documents(resources, request)
        documents = [document for document, _ in self._batch.documents]
        self._units = [unit for document in documents for unit in get_untranslated_units(document)]
        self.files = [str(document.path) for document in documents]
        self.segments = [unit.segment for unit in self._units]
        if request.text and not documents:
            self.files = [str(request.text)]
            self.segments = [Segment(line) for line in read_lines(require_file(request.text))]
        if request.text and not any(segment.text.strip() for segment in self.segments):
            raise InputError(f"{request.text}: holds no text to translate")

    def write_documents(self, translations: list[str]) -> None:
        for unit, translation in zip(self._units, translations, strict=False):
            unit.write(translation)
        for document, _ in self._batch.documents:
            document.set_target_language()
        self._batch.write()


def _check_request(resources: ResourceLoader, request: AdaptationRequest) -> None:
    method = request.method
    check_choice("method", method, defaults.ADAPT_METHODS)
    check_choice("detector", request.detect, defaults.DETECTORS)
    if not (request.text or request.words):
        raise InputError("give a text to adapt to, or a list of words to teach (--words)")
    if not request.text and method != defaults.METHOD:
        raise InputError(f"the method {method} needs a text")
    lexicon_users = {method, request.detect} & LEXICON_METHODS
    if lexicon_users and not resources.lexicon_files and not resources.parallel:
        raise InputError(f"the method {min(lexicon_users)} needs a lexicon")
    if method in ("gold", "bwe") and not resources.parallel:
        raise InputError(f"the method {method} needs parallel text (--parallel)")


def _read_documents(resources: ResourceLoader, request: AdaptationRequest) -> Batch:
    """Plain text, or no text, gives an empty batch."""
    if not request.text:
        return Batch()
    path, output = Path(request.text).expanduser(), Path(request.run).expanduser() / "translated"
    if path.is_dir():
        return read_batch(path, output, request.format, resources.source, resources.target)
    if detect_format(path, request.format) == "text":
        return Batch()
    document = open_document(path, resources.source, resources.target, request.format)
    return Batch([(document, output / path.name)])


def _load_translators(
    resources: ResourceLoader, request: AdaptationRequest
) -> tuple[Translator, Translator | None]:
    """Return the model to adapt and, if one is named or needed, the reverse model."""
    if not isinstance(forward := resources.translator, Translator):
        raise InputError("a model behind a server cannot be trained; name a local one with --model")
    name = request.reverse_model
    if not name and request.method not in _METHODS_WITHOUT_MINING:
        name = select_default_model(resources.target, resources.source)
    return forward, Translator(name, resources.target, resources.source) if name else None


def _describe_model(translator: Translator | None) -> dict[str, Any]:
    if not translator:
        return {"value": ""}
    return {"value": translator.checkpoint.name, "fingerprint": translator.checkpoint.fingerprint}
