"""Writing a person's translations into a reviewed file, and changing nothing else in it."""

from collections.abc import Callable, Mapping

from ufer.checking.files import CheckedFiles
from ufer.documents.document import Document, Target, Unit
from ufer.documents.matching import get_slot, pair_by_key, read_old_entries
from ufer.documents.merge import Merge
from ufer.documents.output import OutputChangedError, OutputFile
from ufer.runtime.errors import InputError
from ufer.runtime.files import read_bytes

type Updates = Mapping[int, Target]
"""New translations by their index in `CheckedFiles.pairs`."""


def _get_documents(files: CheckedFiles) -> tuple[Document, Document, OutputFile]:
    (source,), ((document, _),) = files.source_documents, files.batch.documents
    return source, document, OutputFile(document.path, source.path, source.state_key)


def find_machine_units(files: CheckedFiles) -> set[Unit]:
    """Return the units that the state file shows to be ufer's own unedited output."""
    source, document, output = _get_documents(files)
    entries = read_old_entries(document, output.state.entries, source is document)
    return {e.unit for e in entries if e.unit and e.unit.translation and not e.is_human}


def write_translations(
    files: CheckedFiles, updates: Updates, read_files: Callable[[], CheckedFiles]
) -> tuple[str, bytes]:
    """Write `updates`, and return a notice for the user with the file's new content.

    Raises OutputChangedError if the file is no longer the one in `files`.
    """
    source, document, output = _get_documents(files)
    approvals = [
        index
        for index, target in updates.items()
        if target == files.locations[index][1].target._replace(notes=())
    ]
    merge = _prepare_merge(read_files(), updates) if output.state.entries else None
    if (data := _render_updates(files, updates)) is None:
        invalid = (i for i, t in updates.items() if _render_updates(read_files(), {i: t}) is None)
        raise document.create_error(
            files.locations[next(invalid, min(updates))][1].line,
            "the new translation does not fit the file's format, so nothing was saved; "
            "check its markup and line breaks",
        )
    if merge and merge.document.render() == data:
        _check_content(document)
        merge.save()
        return "", data
    # The merge rule takes any entry that differs from the state file for a person's work.
    with output.lock_unchanged():
        _check_content(document)
        if data != document.data:
            output.write(data)
    notice = (
        f"Approvals of unchanged entries were not recorded, as {document.path.name} is out of "
        f"step with {source.path.name}. Run ufer translate, and approve them again."
    )
    return notice if approvals and output.state.entries else "", data


def _check_content(document: Document) -> None:
    if read_bytes(document.path) != document.data:
        raise OutputChangedError(document.path)


def _prepare_merge(files: CheckedFiles, updates: Updates) -> Merge:
    """Return a merge that records `updates` in the state file as a person's work."""
    source, _, output = _get_documents(files)
    units = [unit for _, unit in files.locations]
    merge = Merge(source, output.path)
    merged_units = [*merge.document.units, *merge.document.optional_units]
    counterparts = pair_by_key(units, merged_units, get_slot, get_slot)
    for index, target in updates.items():
        if unit := counterparts.get(units[index]):
            merge.set_human_translation(unit, target.text, target.needs_review)
            unit.write(*_add_notes(target, units[index]))
    merge.document.set_target_language()
    return merge


def _add_notes(target: Target, unit: Unit) -> Target:
    return target._replace(notes=unit.target.notes if target.needs_review else ())


def _render_updates(files: CheckedFiles, updates: Updates) -> bytes | None:
    """Return the file with `updates`, or None if a reader would not find the same entries in it."""
    (source,), ((document, _),) = files.source_documents, files.batch.documents
    for index, target in updates.items():
        unit = files.locations[index][1]
        unit.write(*_add_notes(target, unit))
    try:
        data = document.render()
        written = type(document)(document.path, data, document.source, document.target)
        if source is not document:
            written.align_with(source)
    except InputError:
        return None
    old_units, new_units = ([u for u in d.units if u.is_in_file] for d in (document, written))
    is_intact = len(old_units) == len(new_units) and all(
        old.update or old.target.text == new.target.text
        for old, new in zip(old_units, new_units, strict=True)
    )
    return data if is_intact else None
