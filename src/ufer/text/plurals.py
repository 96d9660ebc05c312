"""A language's plural forms, from CLDR, and which English form each is translated from."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple, TypeVar

from ufer.text.languages import Language

K = TypeVar("K", bound=Hashable)


class Form(NamedTuple):
    singular: bool  # whether it is the form for 1 and, at most, for 0
    number: int | None  # one that takes this form, if the language has several plurals


def forms[K: Hashable](rule: Callable[[int], K]) -> dict[K, Form]:
    """Describe each value of a function from numbers to plural forms."""
    numbers: dict[K, list[int]] = {}
    for number in [*range(1, 200), 0]:
        numbers.setdefault(rule(number), []).append(number)
    return {
        name: Form(found[0] == 1 and max(found) == 1, found[0] if len(numbers) > 2 else None)
        for name, found in numbers.items()
    }


@cache
def get_plural_categories(lang: Language) -> dict[str, Form]:
    """Return the CLDR categories that whole numbers fall into, and ``other``, which all need."""
    from babel import Locale

    found = forms(Locale.parse(lang.code).plural_form)
    return found | {"other": found.get("other", Form(False, None))}
