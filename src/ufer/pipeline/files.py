"""Translating a file or a directory through the merge, and what such a run has to report."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ufer.documents.batch import Batch
from ufer.documents.context import add_context
from ufer.documents.merge import DisplacedTranslation, Merge
from ufer.documents.output import OutputChangedError
from ufer.pipeline.memory import TranslatedSegment
from ufer.pipeline.results import TranslationResult
from ufer.text.segments import Segment

_MAX_SAVE_ATTEMPTS = 3


class Entry(NamedTuple):
    """A translated segment of a file, and where it starts."""

    file: str
    line: int
    key: str
    result: TranslationResult


class FileTranslation(list[Entry]):
    """The entries that one run translated, and what became of the earlier outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.kept_count = 0  # of segments that needed no translation
        self.displaced: list[DisplacedTranslation] = []
        self.unconfirmed: list[tuple[str, int, str, str]] = []  # file, line, key and review note
        self.backups: list[Path] = []
        self.copied: list[Path] = []  # the source files that were not translated

    def add_report(self, other: FileTranslation) -> None:
        """Add the result of another run."""
        self.extend(other)
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


def translate_batch(
    batch: Batch,
    translate: Callable[[list[Segment], list[TranslatedSegment]], Iterable[TranslationResult]],
    settings_hash: str,
    subject: str = "",
    retranslate: bool = False,
) -> FileTranslation:
    """Translate what each output lacks. One that changes meanwhile is merged again."""
    merges = [
        Merge(document, output, settings_hash, retranslate)
        for document, output in batch.documents
        if output
    ]
    results: dict[Segment, TranslationResult] = {}

    def translate_pending(*merges: Merge) -> list[list[TranslationResult]]:
        rows = [add_context(merge.pending, merge.document, subject) for merge in merges]
        missing = list(dict.fromkeys(s for row in rows for s in row if s not in results))
        approved = [pair for merge in merges for pair in merge.list_approved_translations()]
        results.update(zip(missing, translate(missing, approved), strict=True))
        return [[results[segment] for segment in row] for row in rows]

    report = FileTranslation()
    rows = translate_pending(*merges)
    batch.create_directories()
    for merge, row in zip(merges, rows, strict=True):
        for attempt in range(1, _MAX_SAVE_ATTEMPTS + 1):
            for unit, result in zip(merge.pending, row, strict=True):
                text = None if result.is_untranslated else result.text
                merge.set_machine_translation(unit, text, result.review_notes)
            try:
                merge.save()
                break
            except OutputChangedError:
                if attempt == _MAX_SAVE_ATTEMPTS:
                    raise
                merge = merge.reload()
                (row,) = translate_pending(merge)
        document = merge.document
        report.extend(
            Entry(str(document.path), unit.line, unit.key, result)
            for unit, result in zip(merge.pending, row, strict=True)
        )
        report.kept_count += sum(bool(u.segment.text.strip()) for u in document.units) - len(row)
        report.displaced += merge.displaced
        report.unconfirmed += [
            (str(document.path), unit.line, unit.key, note) for unit, note in merge.unconfirmed
        ]
        report.backups += filter(None, [merge.output.backup])
    report.backups += batch.copy_files()
    report.copied = [source for source, _ in batch.copies]
    return report
