"""The source segment for each plural form of a catalog entry."""

from collections.abc import Iterator, Mapping
from functools import cache

from ufer.text.languages import Language
from ufer.text.plurals import Form, get_plural_categories
from ufer.text.segments import Segment

CATEGORIES = ("zero", "one", "two", "few", "many", "other")


def select_first_form(singular: Segment, plural: Segment, form: Form) -> Segment:
    """Return the source of the form that covers 1.

    Where that form covers other numbers too, as Russian's covers 21, a singular that omits the
    count ("One file") cannot be its source.
    """
    has_count = _count_values(singular) >= _count_values(plural)
    return (singular if form.singular or has_count else plural)._replace(number=form.number)


def select_indexed_forms(singular: Segment, plural: Segment, forms: list[Form]) -> list[Segment]:
    """Return the source of each form of a catalog that numbers them, as gettext and Qt do."""
    return [
        select_first_form(singular, plural, form)
        if form.singular or (index == 0 < len(forms) - 1 and form.number in (1, None))
        else plural._replace(number=form.number)
        for index, form in enumerate(forms)
    ]


def list_forms(
    segments: Mapping[str, Segment], target: Language, is_ordinal: bool = False
) -> Iterator[tuple[str, Segment, bool]]:
    """Yield each CLDR category, its source segment, and whether the output must have it.

    ``segments`` are the source's own forms by category. Any other is translated from ``other``.
    """
    forms = _get_ordinal_forms(target) if is_ordinal else get_plural_categories(target)
    other = segments.get("other")
    for category in dict.fromkeys((*segments, *CATEGORIES)):
        if not (segment := segments.get(category, other)):
            continue
        if form := forms.get(category):
            segment = segment._replace(number=form.number)
            if category == "one" and other and not is_ordinal:
                segment = select_first_form(segment, other, form)
        yield category, segment, category in segments or form is not None


@cache
def _get_ordinal_forms(language: Language) -> dict[str, Form]:
    from babel import Locale

    tags = {*Locale.parse(language.code).ordinal_form.tags, "other"}
    return dict.fromkeys(tags, Form(False, None))


def _count_values(segment: Segment) -> int:
    return sum(not span.tag for span in segment.markup.spans(segment.text))
