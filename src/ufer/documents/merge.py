"""The one merge rule: a person's translation is never lost, and machine output is kept current."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import regex

from ufer.documents.context import get_untranslated_units
from ufer.documents.document import BOM, Document, KeyPath, Target, Unit
from ufer.documents.matching import (
    FAILED,
    HUMAN,
    SOURCE,
    OldEntry,
    get_mark,
    get_names,
    get_slot,
    hash_translation,
    match_entries,
    normalize_line_ends,
    pair_by_key,
    read_old_entries,
)
from ufer.documents.output import OutputFile, create_backup, hash_bytes, is_same_file
from ufer.documents.state import EntryState, LanguageState, RetiredTranslation
from ufer.runtime.cache import hash_values
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_bytes
from ufer.text.segments import Segment


class DisplacedTranslation(NamedTuple):
    """A person's translation that left the active entries of an output in this run."""

    key: str
    source: str | None
    translation: str
    is_stale: bool  # whether its key now has another source text; if not, it is obsolete
    output: Path
    kept_in: Path


class Merge:
    """A source document merged with its output, if that exists.

    Give each unit of `pending` to `set_machine_translation`, or any unit of `document` to
    `set_human_translation`, and call `save`. If that raises `OutputChangedError`, nothing was
    written: `reload` returns a merge with the output as it is then.
    """

    def __init__(
        self,
        document: Document,
        output_path: Path,
        settings_hash: str | None = None,
        retranslate: bool = False,
    ) -> None:
        """With no ``settings_hash``, machine output is kept whatever settings made it."""
        self.output = OutputFile(output_path, document.path, document.state_key)
        self._settings_hash, self._retranslate = settings_hash, retranslate
        self._is_in_place = is_same_file(document.path, output_path)
        self._old_data = (
            read_bytes(output_path) if document.is_keyed and self.output.exists else b""
        )
        if self._is_in_place and self._old_data != document.data:
            document = _reparse(document, self._old_data)
        self.document = document
        self._source_hash = hash_bytes(document.data)
        self.displaced: list[DisplacedTranslation] = []
        self.unconfirmed: list[tuple[Unit, str]] = []  # human translations marked in this run
        self.pending: list[Unit] = []
        self._origins: dict[Unit, str] = {}
        self._old_notes: dict[Unit, list[str]] = {}
        self._old_document: Document | None = None
        self._is_unchanged = False
        if document.is_keyed:
            self._merge_entries()
        else:
            is_current = self.output.is_current(self._source_hash, settings_hash or "")
            self._is_unchanged = is_current and not retranslate
            self.pending = [] if self._is_unchanged else get_untranslated_units(document)

    def reload(self) -> Merge:
        document = _reparse(self.document, self.document.data)
        return Merge(document, self.output.path, self._settings_hash, self._retranslate)

    def set_machine_translation(
        self, unit: Unit, text: str | None, notes: Iterable[str] = ()
    ) -> None:
        """Set a translation, marked for review. None is a failure, which the next run retries."""
        self._origins[unit] = FAILED if text is None else self._get_machine_origin(unit)
        if text is None:
            text = "" if self.document.is_bilingual else unit.segment.text
        unit.write(text, True, [*notes, *self._old_notes.get(unit, ())])
        self._is_unchanged = False

    def set_human_translation(self, unit: Unit, text: str, needs_review: bool = False) -> None:
        """Set a person's translation, or approve the present one by giving its text."""
        if not self.document.is_keyed:
            raise InputError(f"{self.output.path}: has no keys to keep a translation by")
        self._origins[unit] = HUMAN
        unit.write(text, needs_review)
        self._is_unchanged = False

    def list_approved_translations(self) -> list[tuple[Segment, str]]:
        """Return people's translations that are not marked for review, each with its source."""
        return [
            (unit.segment, target.text)
            for unit, origin in self._origins.items()
            if origin in (HUMAN, SOURCE) and not (target := unit.update or unit.target).needs_review
        ]

    def _get_machine_origin(self, unit: Unit) -> str:
        return hash_values(self._settings_hash, unit.segment.context.comment)

    def _read_old_entries(self) -> list[OldEntry]:
        document, output = self.document, self.output
        entries = []
        if self._old_data.removeprefix(BOM.encode()).strip():
            if output.other_languages and not document.is_bilingual:
                raise InputError(
                    f"{output.path}: holds translations into {output.other_languages[0]}, "
                    f"not {document.target.code}; change --to or -o"
                )
            self._old_document = document
            if not self._is_in_place:
                self._old_document = document.parse_output(output.path, self._old_data)
                document.adopt_output(self._old_document)
            entries = read_old_entries(self._old_document, output.state.entries, self._is_in_place)
        return entries + [
            OldEntry(r.key, r.form, r.source, Target(r.translation), retired=r, is_active=False)
            for r in output.state.retired
        ]

    def _merge_entries(self) -> None:
        document, state = self.document, self.output.state
        if not (self._is_in_place and state.entries):
            document.check_translations()
        entries = self._read_old_entries()
        units = [*document.units, *document.optional_units]
        matches = match_entries(units, entries)
        optional_units = set(document.optional_units)
        used: set[OldEntry] = set()
        self._is_unchanged = self._old_document is not None and (
            self._is_in_place or state.source_hash == self._source_hash
        )
        for unit in units:
            entry = matches.get(unit)
            if entry and entry.unit is not unit:
                unit.previous = entry.unit
            has_own = document.is_bilingual and not self._is_in_place and bool(unit.translation)
            is_edited = entry and entry.is_human and entry.origin != SOURCE
            if has_own and not is_edited:
                self._origins[unit] = SOURCE
                unit.update = unit.target if unit.previous else None
                self._is_unchanged &= bool(entry and entry.target.text == unit.target.text)
            elif entry and (
                entry.is_human or (unit not in optional_units and self._is_current(unit, entry))
            ):
                self._keep(unit, entry)
                if has_own and entry.target == unit.target:
                    self._origins[unit] = SOURCE
            elif unit.segment.text.strip() and unit not in optional_units:
                self.pending.append(unit)
            elif self._is_in_place and unit.translation:
                unit.write("", False)
                self._is_unchanged = False
            if entry:
                used.add(entry)
        self._retire([entry for entry in entries if entry not in used])

    def _is_current(self, unit: Unit, entry: OldEntry) -> bool:
        """Return whether an entry that is not a person's work may stay."""
        if self._retranslate or entry.origin == FAILED or not entry.target.text.strip():
            return False
        return self._settings_hash is None or entry.origin == self._get_machine_origin(unit)

    def _keep(self, unit: Unit, entry: OldEntry) -> None:
        target, doubt = entry.target, entry.doubt
        if _strip_numbers(entry.path) != _strip_numbers(unit.path):
            doubt = f'taken from "{_format_key(entry)}", which had the same source text'
        if doubt:
            target = Target(target.text, True, (doubt,))
            self.unconfirmed.append((unit, doubt))
        self._origins[unit] = entry.origin
        unit.write(*target)
        is_moved = entry.unit is not unit if self._is_in_place else entry.path != unit.path
        if doubt or is_moved or not entry.is_active:
            self._is_unchanged = False

    def _retire(self, leftovers: list[OldEntry]) -> None:
        """Keep the unmatched human translations, and note each on the entry that replaces it."""
        pending = [unit for unit in self.pending if unit.path and not unit.previous]
        active = [entry for entry in leftovers if entry.is_active]
        successors = pair_by_key(active, pending, get_slot, get_slot)
        retired = {entry.retired: None for entry in leftovers if entry.retired}
        for entry in leftovers:
            if (successor := successors.get(entry)) and successor is not entry.unit:
                successor.previous = entry.unit
            if not entry.is_human or not entry.unit:
                continue
            is_in_output = self.document.keep_obsolete(entry.unit)
            if not is_in_output:
                retired[
                    RetiredTranslation(entry.path, entry.source, entry.target.text, entry.form)
                ] = None
            if entry.is_active:
                kept_in = self.output.path if is_in_output else self.output.state_path
                self.displaced.append(
                    DisplacedTranslation(
                        entry.unit.key,
                        entry.source,
                        entry.target.text,
                        entry in successors and entry.source is not None,
                        self.output.path,
                        kept_in,
                    )
                )
        self._retired = list(retired)
        latest = {(item.key, item.form): item for item in retired if item.key and item.source}
        for unit in self.pending:
            if item := latest.get((unit.path, unit.form)):
                self._old_notes[unit] = [
                    f'the source was "{item.source}", translated as "{item.translation}"'
                ]

    def save(self) -> None:
        """Write the output and its state file."""
        document, output = self.document, self.output
        document.set_target_language()
        if output.is_stream:
            output.write(document.render())
        elif document.is_keyed:
            self._save_entries()
        elif not self._is_unchanged:
            is_complete = FAILED not in self._origins.values()
            settings_hash = (self._settings_hash or "") if is_complete else FAILED
            state = LanguageState(self._source_hash, settings_hash=settings_hash)
            output.overwrite([document.render()], state)

    def _save_entries(self) -> None:
        document, output, old_state = self.document, self.output, self.output.state
        data = self._old_data if self._is_unchanged else document.render()
        written = document.parse_output(output.path, data)
        state = replace(old_state, entries=self._list_states(written))
        state.source_hash = "" if self._is_in_place else self._source_hash
        needs_backup = False
        if self._is_unchanged:
            self.displaced.clear()  # they are still in the output
        else:
            state.retired = self._retired
            if document.needs_skeleton and not self._is_in_place:
                skeleton = _extract_skeleton(written)
                state.skeleton_hash = hash_values(skeleton)
                needs_backup = data != self._old_data and self._loses_edits(skeleton)
        with output.lock_unchanged():
            if data != self._old_data or not output.exists:
                output.backup = create_backup(output.path) if needs_backup else None
                if self.displaced:  # stored first, in case the process is killed between the writes
                    retired = list(dict.fromkeys([*old_state.retired, *state.retired]))
                    output.save_state(replace(old_state, retired=retired))
                output.write(data)
            output.save_state(state)

    def _list_states(self, written: Document) -> list[EntryState]:
        """Describe the entries as a reader finds them in the new output."""
        optional = (u for u in self.document.optional_units if u.is_in_file or u in self._origins)
        units = [*self.document.units, *optional]
        in_file = [unit for unit in written.units if unit.is_in_file]
        return [
            EntryState(
                unit.path,
                normalize_line_ends(unit.segment.text),
                hash_translation(result),
                self._origins.get(unit, FAILED),
                unit.form,
                get_mark(result),
                (unit.update or unit.target).notes,
            )
            for unit, result in pair_by_key(
                units, in_file, self._get_identity, self._get_identity
            ).items()
        ]

    def _get_identity(self, unit: Unit) -> tuple[KeyPath, str, str]:
        source = normalize_line_ends(unit.segment.text) if self.document.is_bilingual else ""
        return unit.path, unit.form, source

    def _loses_edits(self, new_skeleton: list[str]) -> bool:
        """Return whether a person changed more than translations, and the merge drops that."""
        if not self._old_document:
            return False
        skeleton = _extract_skeleton(self.document.parse_output(self.output.path, self._old_data))
        remaining = iter(new_skeleton)
        is_edited = hash_values(skeleton) != self.output.state.skeleton_hash
        return is_edited and not all(token in remaining for token in skeleton)


def _extract_skeleton(document: Document) -> list[str]:
    """Return the tokens of a document without its translations. This overwrites its units."""
    for unit in document.units:
        if unit.is_in_file:
            unit.write("-")
    return regex.findall(r"\w+", document.render_text())


def _reparse(document: Document, data: bytes) -> Document:
    return type(document)(document.path, data, document.source, document.target)


def _strip_numbers(path: KeyPath) -> KeyPath:
    """Return a path without indexes and serial numbers, which say nothing of a text's meaning."""
    return tuple(step for step in get_names(path) if not str(step).isdecimal())


def _format_key(entry: OldEntry) -> str:
    return (entry.unit and entry.unit.key) or ".".join(filter(None, map(str, entry.path)))
