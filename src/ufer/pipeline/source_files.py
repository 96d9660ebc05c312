"""Source files for the commands that translate nothing, and copies of them with hints."""

from collections.abc import Sequence

from ufer.documents.batch import read_batch
from ufer.documents.context import add_context
from ufer.documents.document import Document, Unit
from ufer.documents.output import hash_bytes
from ufer.pipeline.hints import HintResult
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import Language
from ufer.text.segments import Segment

_HINT_PREFIX = "hint: "


class SourceFiles:
    """The distinct source strings of a file or directory. All are read before any work starts."""

    def __init__(
        self,
        path: StrPath,
        output: StrPath | None,
        format_name: str | None,
        context: str,
        languages: tuple[Language, Language],
    ) -> None:
        self._batch = read_batch(path, output, format_name, *languages)
        self.units: list[tuple[Document, Unit]] = []
        self.segments: list[Segment] = []
        for document, output_path in self._batch.documents:
            units = _list_units(document)
            if output_path:
                _check_commentable(document)
            self.units += [(document, unit) for unit in units]
            self.segments += add_context(units, document, context)

    def write_hints(self, results: Sequence[HintResult]) -> None:
        """Write the copies. Hints replace those of an earlier run, and all else stays."""
        hints = {unit: result.hints for (_, unit), result in zip(self.units, results, strict=True)}
        for document, _ in self._batch.documents:
            for unit in (unit for unit in document.units if unit.is_in_file):
                _write_hints(document, unit, [hint.describe() for hint in hints.get(unit, ())])
            if document.comment_template:
                _check_text_survives(document)
        self._batch.write()


def _list_units(document: Document) -> list[Unit]:
    """Return the units with text, but only one of an entry's plural forms with the same text."""
    distinct: dict[object, Unit] = {}
    for unit in document.units:
        if unit.is_in_file and unit.segment.text.strip():
            distinct.setdefault((unit.path, unit.segment.text) if unit.form else unit, unit)
    return list(distinct.values())


def _write_hints(document: Document, unit: Unit, hints: list[str]) -> None:
    notes = [note for note in unit.target.notes if not note.startswith(_HINT_PREFIX)]
    notes += [_HINT_PREFIX + hint for hint in hints]
    if document.comment_template:
        unit.writer = document.write_comment_lines
    if document.comment_template or tuple(notes) != unit.target.notes:
        unit.write(unit.target.text, unit.target.needs_review, notes)


def _reparse(document: Document, data: bytes) -> Document:
    return type(document)(document.path, data, document.source, document.target)


def _check_text_survives(document: Document) -> None:
    """Refuse a layout in which a comment line would become part of a string."""
    copy = _reparse(document, document.render())
    if [u.segment.text for u in copy.units] != [u.segment.text for u in document.units]:
        raise InputError(f"{document.path}: a comment would change a string; use --json")


def _check_commentable(document: Document) -> None:
    """Refuse a format that would drop a comment, which rendering a second reading shows."""
    trial = _reparse(document, document.data)
    comment = hash_bytes(document.data)
    for unit in _list_units(trial)[:1]:
        _write_hints(trial, unit, [comment])
        if comment not in trial.render_text():
            raise InputError(
                f"{document.path}: ufer writes no comments in this format; "
                "leave out -o, and use --json"
            )
