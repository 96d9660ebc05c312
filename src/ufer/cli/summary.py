"""The closing summary of `ufer translate`."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ufer.cli import options

if TYPE_CHECKING:
    from ufer.pipeline.files import Entry, FileTranslation

_MAX_COPIES_NAMED = 10


class RunSummary:
    """Counts the translated entries, and collects a line for each thing that needs review."""

    def __init__(self) -> None:
        self.translated_count = self._flagged_count = self._failed_count = 0
        self._review_lines: list[str] = []

    def add_entry(self, entry: Entry) -> None:
        result = entry.result
        self.translated_count += bool(result.source.strip()) and not result.is_untranslated
        self._failed_count += result.is_untranslated
        self._flagged_count += bool(result.review_notes)
        status = ["left untranslated"] * result.is_untranslated
        self._add_notes(entry.file, entry.line, entry.key, [*result.review_notes, *status])

    def _add_notes(self, file: str, line: int, key: str, notes: Iterable[str]) -> None:
        if text := "; ".join(notes):
            self._review_lines.append(f"{file}:{line}: {f'{key}: ' if key else ''}{text}")

    def print_lines(self, report: FileTranslation, is_quiet: bool, label: str = "") -> None:
        """Print to standard error. With ``is_quiet``, do so only if something needs review."""
        for file, line, key, note in report.unconfirmed:
            self._add_notes(file, line, key, [note])
        lines = self._review_lines
        for item in report.displaced:
            subject = " ".join(filter(None, (item.key, item.source and f'"{item.source}"')))
            lines.append(
                f"{item.output}: {'stale' if item.is_stale else 'obsolete'} translation "
                f'of {subject}: "{item.translation}" is kept in {item.kept_in}'
            )
        lines += [f"an output had other content, which is kept in {p}" for p in report.backups]
        is_empty = not (self.translated_count or self._failed_count or report.kept_count)
        if is_quiet and not lines and not is_empty:
            return
        if report.copied:
            names = ", ".join(map(str, report.copied[:_MAX_COPIES_NAMED]))
            rest = len(report.copied) - _MAX_COPIES_NAMED
            lines.append(f"copied untranslated: {names}" + f" and {rest:,} more" * (rest > 0))
        counts = {
            "already had a translation": report.kept_count,
            "flagged for review": self._flagged_count + len(report.unconfirmed),
            "left untranslated": self._failed_count,
        }
        totals = [f"{count:,} {label}" for label, count in counts.items() if count]
        total_line = ", ".join([f"{self.translated_count:,} translated", *totals])
        lines.append("found no text to translate" if is_empty else total_line)
        sys.stdout.flush()
        for text in lines:
            print(f"ufer: {label}{options.replace_control_characters(text)}", file=sys.stderr)
