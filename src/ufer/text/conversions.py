"""Imperial quantities that a translation has rightly converted to metric ones."""

from collections.abc import Iterable
from decimal import Decimal

import regex

_TOLERANCE = 0.03  # relative; translators round
_METRE, _CENTIMETRE = r"m|m[eè]t(?:er|re|ro)\w*", r"cm|[cz]ent[ií]m\w+"
# The source's unit, the translation's unit, and metric = factor * imperial + offset.
_UNITS = (
    ("miles?|mph", r"km|[kq]\w{1,2}l[oó]m\w+", 1.609, 0.0),
    ("yards?", _METRE, 0.9144, 0.0),
    ("f(?:oo|ee)?t", _METRE, 0.3048, 0.0),
    ("f(?:oo|ee)?t", _CENTIMETRE, 30.48, 0.0),
    ("inch(?:es)?", _CENTIMETRE, 2.54, 0.0),
    ("pounds?|lbs?", r"kg|kilo(?:s|gram\w*)?", 0.4536, 0.0),
    ("degrees|fahrenheit|(?<=°)F", r"[°º] ?C|grad\w*|degrés", 5 / 9, -160 / 9),
)


def is_converted(
    source: str, translation: str, imperial: Iterable[object], metric: Iterable[object]
) -> bool:
    """Say whether a value of `metric` is one of `imperial`, by units that the two texts name."""
    left, right = (
        [float(v) for v in values if isinstance(v, Decimal)] for values in (imperial, metric)
    )
    return any(
        abs(factor * old + offset - new) <= _TOLERANCE * new
        for source_unit, target_unit, factor, offset in _UNITS
        if regex.search(rf"(?i)\b(?:{source_unit})\b", source)
        and regex.search(rf"(?i)(?<!\p{{L}})(?:{target_unit})\b", translation)
        for old in left
        for new in right
    )
