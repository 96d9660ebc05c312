"""Verb paradigms from ablaut, and pyrealb's lexicons."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import ablaut

type Slot = tuple[str, int]
"""A tense or non-finite form by ablaut's name, and the index of the person (0 to 5)."""

INFINITIVE: Slot = ("infinitive", 0)
PAST_PARTICIPLE: Slot = ("past_participle", 0)
AUXILIARY: Slot = ("auxiliary", 0)
_ROWS = """infinitive past_participle auxiliary present_participle gerund zu_infinitive present
    preterite imperfect past_historic future conditional konjunktiv1 konjunktiv2
    subjunctive_present subjunctive_imperfect imperative past third_singular""".split()


@cache
def load_lexicon(code: str) -> Mapping[str, Any]:
    """Return pyrealb's English or French lexicon: each lemma's entries by part of speech."""
    from pyrealb import getLexicon

    return dict(getLexicon(code))


@lru_cache(maxsize=20_000)
def conjugate_verb(infinitive: str, code: str) -> Mapping[Slot, str]:
    """Return the simple forms of a verb, or no forms if `infinitive` is not an infinitive."""
    try:
        conjugation: Any = ablaut.conjugate(infinitive, code)
    except ValueError:
        return {}
    rows = {name: getattr(conjugation, name, None) or () for name in _ROWS}
    return {
        (name, person): form
        for name, row in rows.items()
        for person, form in enumerate([row] if isinstance(row, str) else row)
        if form
    }


def find_slots(form: str, infinitive: str, code: str) -> list[Slot]:
    """Return the slots of a verb's paradigm that `form` fills."""
    paradigm = conjugate_verb(infinitive, code)
    return [slot for slot, value in paradigm.items() if value == form and slot != AUXILIARY]
