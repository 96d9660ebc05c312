"""The editor for a bilingual file or a pair of files, in `ufer review`."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ufer.api import Ufer
from ufer.checking.files import CheckedFiles
from ufer.checking.findings import Finding
from ufer.checking.review import Review
from ufer.documents.document import Target
from ufer.documents.output import OutputChangedError, hash_bytes
from ufer.models.engine import Engine
from ufer.pipeline.context import add_document_sample
from ufer.runtime.cache import hash_values
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_bytes, require_file
from ufer.server.editor import schema
from ufer.server.editor.marks import convert_findings
from ufer.server.editor.saving import find_machine_units, write_translations
from ufer.server.editor.session import Operations, Session
from ufer.server.scheduler import Scheduler
from ufer.text.segments import Segment
from ufer.text.words import Occurrence

_VERDICTS = {"picked": "accepted", "rejected": "rejected"}


@dataclass(frozen=True)
class ReviewOptions:
    source: Path
    translation: Path | None
    review: Path | None
    format_name: str | None
    context: str
    kinds: frozenset[str]
    threshold: float
    glossary: Path | None


class FileSession(Session):
    """`_rows` mirror the files. `_revision` is a hash of the files when they last did."""

    def __init__(self, engine: Ufer, options: ReviewOptions) -> None:
        super().__init__(engine, Scheduler())
        self._options = options
        require_file(options.source)
        self.path = require_file(options.translation or options.source)
        self._rows: dict[str, schema.Row] = {}
        self._segments: dict[str, Segment] = {}
        self._revision = ""

    def get_segments(self, request: schema.DocumentRequest) -> dict[str, Segment]:
        return self._segments

    def get_model(self) -> Engine | None:
        return self.engine.translator if self.engine.model else None

    def get_settings(self) -> dict[str, Any]:
        review = self._options.review
        file = {
            "id": hash_values(str(self.path.resolve()), self.engine.target.tag),
            "name": self.path.name,
            "reviewName": review.name if review else "",
        }
        return super().get_settings() | {"file": file}

    def list_operations(self) -> Operations:
        return super().list_operations() | {
            "open": (schema.OpenRequest, self._schedule(lambda _: self.load_rows())),
            "save": (schema.SaveRequest, self._schedule(self.save_rows)),
        }

    def _read_files(self) -> CheckedFiles:
        options, languages = self._options, (self.engine.source, self.engine.target)
        paths = options.source, options.translation
        return CheckedFiles(*paths, None, options.format_name, options.context, languages)

    def _read_review(self) -> Review | None:
        return Review(self._options.review, self.engine.target) if self._options.review else None

    def load_rows(self) -> dict[str, Any]:
        """Return the rows and their revision, after checking the files if they have changed."""
        options = self._options
        paths = filter(None, (options.source, options.translation))
        if "".join(hash_bytes(read_bytes(path)) for path in paths) != self._revision:
            files = self._read_files()
            findings = self.engine.check_entries(
                files,
                options.kinds,
                threshold=options.threshold,
                review=self._read_review(),
                glossary=options.glossary,
            )
            self._rows = {row.id: row for row in _build_rows(files, findings)}
            segments = add_document_sample(segment for segment, _ in files.pairs)
            self._segments = dict(zip(self._rows, segments, strict=True))
            self._revision = _hash_files(files)
        return {"revision": self._revision, "rows": list(self._rows.values())}

    def save_rows(self, request: schema.SaveRequest) -> dict[str, Any]:
        """Write the changed rows and their verdicts, unless the files are at another revision."""
        try:
            return self._save_rows(request)
        except OSError as error:
            raise InputError(f"{error.filename or self.path}: {error.strerror}") from error

    def _save_rows(self, request: schema.SaveRequest) -> dict[str, Any]:
        files, review = self._read_files(), self._read_review()
        if not request.revision == self._revision == _hash_files(files):
            raise OutputChangedError(self.path)
        indexes = {row_id: index for index, row_id in enumerate(self._rows)}
        updates: dict[int, Target] = {}
        for row in request.rows:
            if not (saved := self._rows.get(row.id)) or saved.source != row.source:
                raise InputError(f"{self.path}: has no entry with the source {row.source!r:.60}")
            if (row.text, row.needs_review) != (saved.text, saved.needs_review):
                if saved.is_read_only:
                    raise InputError(f"{self.path}: lacks {saved.location}; run ufer translate")
                updates[indexes[row.id]] = Target(row.text, row.needs_review)
            if review:
                line = files.locations[indexes[row.id]][1].line
                self._record_verdicts(review, row, line, request.saved_verdicts.get(row.id, ()))
        notice = ""
        if updates:
            notice, written = write_translations(files, updates, self._read_files)
            self._revision = _hash_files(files, written)
        self._rows |= {row.id: row for row in request.rows}
        if review:
            review.save(())
        return {"revision": self._revision, "changedCount": len(updates), "notice": notice}

    def _record_verdicts(
        self, review: Review, row: schema.Row, line: int, saved_ids: Container[str]
    ) -> None:
        """Set each verdict of `row`, and reopen the marks in `saved_ids` that have none now."""
        for mark in row.marks:
            if mark.is_finding and (mark.state in _VERDICTS or mark.id in saved_ids):
                draft = row.draft if mark.draft_word in row.draft else mark.draft_word
                start = draft.index(mark.draft_word)
                finding = Finding(
                    Occurrence(row.source, *(mark.source_span or (0, 0))),
                    mark.lemma,
                    Occurrence(draft, start, start + len(mark.draft_word)),
                    better=mark.word,
                    file=str(self.path),
                    line=line,
                    kind=mark.kind,
                    warning="" if mark.word else mark.reason,
                )
                review.set_verdict(finding, _VERDICTS.get(mark.state, "open"))


def _hash_files(files: CheckedFiles, translation: bytes | None = None) -> str:
    """Hash the source and the translation, for which `translation` is new content if given."""
    (source,), ((document, _),) = files.source_documents, files.batch.documents
    source_hash = "" if source is document else hash_bytes(source.data)
    return source_hash + hash_bytes(document.data if translation is None else translation)


def _build_rows(files: CheckedFiles, findings: Iterator[list[Finding]]) -> Iterator[schema.Row]:
    """A row's id depends on its key and its source, so it outlasts edits elsewhere in the file."""
    ((document, _),) = files.batch.documents
    machine_units, own_units = find_machine_units(files), set(document.units)
    counts: Counter[str] = Counter()
    for (segment, text), (_, unit), row in zip(files.pairs, files.locations, findings, strict=True):
        name = hash_values(unit.path, unit.form, segment.text)
        counts[name] += 1
        is_missing = unit not in own_units
        labels = (
            "" if is_missing else f"line {unit.line}",
            unit.key,
            unit.form and f"form {unit.form}",
        )
        comment = segment.context.comment
        yield schema.Row(
            id=f"{name}-{counts[name]}",
            source=segment.text,
            draft=text,
            text=text,
            marks=convert_findings(row),
            needs_review=unit.target.needs_review or unit in machine_units,
            is_read_only=is_missing,
            location=" · ".join(filter(None, labels)),
            comment="" if comment == unit.key else comment,
        )
