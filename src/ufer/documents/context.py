"""The context that a unit gets from the user and from the units beside it."""

from ufer.documents.document import Document, Unit
from ufer.runtime.errors import InputError
from ufer.text.segments import Segment, blank_markup


def get_untranslated_units(document: Document) -> list[Unit]:
    """Return the units that have source text and no translation."""
    return [
        unit
        for unit in document.units
        if unit.segment.text.strip() and not (document.is_bilingual and unit.translation)
    ]


def add_context(units: list[Unit], document: Document, subject: str) -> list[Segment]:
    """Return each unit's segment with ``subject`` and, for a UI string, its two neighbors."""
    indexes: dict[Unit, int] = {}
    texts: list[str] = []  # one for each entry, as plural forms are not each other's neighbors
    last = None
    for unit in document.units:
        text = _get_words(unit, document)
        if not (last and last.form and unit.form and last.path == unit.path):
            texts.append(text)
        indexes[unit], last = len(texts) - 1, unit
    segments = []
    for unit in units:
        segment, index = unit.segment, indexes[unit]
        adjacent = texts[max(index - 1, 0) : index] + texts[index + 1 : index + 2]
        neighbors = tuple(filter(None, adjacent)) if segment.is_ui_string else ()
        context = segment.context._replace(subject=subject, neighbors=neighbors)
        segments.append(segment._replace(context=context))
    return segments


def _get_words(unit: Unit, document: Document) -> str:
    """Return a unit's text without markup. An error in its syntax is given its location."""
    try:
        return " ".join(blank_markup(unit.segment).split())
    except InputError as error:
        cause = f"key {unit.key!r}: {error}" if unit.key else str(error)
        raise document.create_error(unit.line, cause) from error
