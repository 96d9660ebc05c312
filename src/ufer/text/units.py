"""The words that give a figure its meaning: currencies, units, months, scales and numerals.

All come from CLDR, through Babel and unicode-rbnf.
"""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import product

import regex
from babel import Locale
from babel.units import UnknownUnitError, format_unit
from unicode_rbnf import FormatPurpose, RbnfEngine

from ufer.text.languages import Language
from ufer.text.words import WORD

CURRENCY_SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₽": "RUB"}
CURRENCIES = frozenset({*CURRENCY_SYMBOLS.values(), "CHF"})
_UNITS = """
length-mile length-kilometer length-meter length-centimeter length-millimeter length-inch
length-foot length-yard mass-kilogram mass-gram mass-milligram mass-pound mass-ounce volume-liter
volume-milliliter volume-gallon duration-second duration-minute duration-hour duration-day
duration-week duration-month duration-year area-acre area-hectare digital-kilobyte digital-megabyte
digital-gigabyte digital-terabyte
""".split()
_SYMBOLS = {
    "km": "length-kilometer",
    "cm": "length-centimeter",
    "mm": "length-millimeter",
    "kg": "mass-kilogram",
    "mg": "mass-milligram",
    "ml": "volume-milliliter",
    "mph": "length-mile",
    "ft": "length-foot",
    "lb": "mass-pound",
    "lbs": "mass-pound",
    "oz": "mass-ounce",
    "°c": "celsius",
    "°f": "fahrenheit",
    "celsius": "celsius",
    "fahrenheit": "fahrenheit",
}
_ENGLISH_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_SAMPLE_COUNTS = (1, 2, 5, 20)  # enough to reach each plural form


@cache
def load_unit_names(language: Language) -> dict[str, frozenset[str]]:
    """Map each lower-case name or symbol to the currencies, units or months that it can denote."""
    locale = Locale.parse(language.code)
    pairs = [*_SYMBOLS.items(), *CURRENCY_SYMBOLS.items(), *((c, c) for c in CURRENCIES)]
    for code in CURRENCIES:
        words = WORD.findall(locale.currencies.get(code, ""))
        pairs += [(word, code) for word in words if len(word) > 3 or len(words) < 3]
    for unit, count in product(_UNITS, _SAMPLE_COUNTS):
        try:
            name = format_unit(count, unit, locale=locale)
        except UnknownUnitError:
            continue
        pairs += [(word, unit) for word in WORD.findall(name)[-1:]]
    for context in ("format", "stand-alone"):
        months = locale.months[context]["wide"].items()
        pairs += [(name, f"month-{month}") for month, name in months]
    names: dict[str, frozenset[str]] = {}
    for name, unit in pairs:
        names[name.lower()] = names.get(name.lower(), frozenset()) | {unit}
    return names


@cache
def load_scale_words(language: Language) -> dict[str, int]:
    """Map lower-case words and abbreviations such as *million* and *Mio* to their factors."""
    scales = dict(_ENGLISH_SCALES) if language.code == "en" else {}
    for width in ("short", "long"):
        for patterns in Locale.parse(language.code).compact_decimal_formats[width].values():
            for magnitude, pattern in patterns.items():
                digit_count = pattern.pattern.count("0")
                if digit_count and (words := WORD.findall(pattern.pattern)):
                    scales[words[-1].lower()] = int(magnitude) // 10 ** (digit_count - 1)
    return scales


def is_spelled_out(value: Decimal, text: str, language: Language) -> bool:
    """Return whether ``text`` has ``value`` as a cardinal or ordinal word, or at a word's start."""
    if value != value.to_integral_value() or not 0 <= value < 10**12:
        return False
    text = regex.sub(r"[\s\xad-]+", " ", text.lower())
    start = r"(?<!\p{L})" if language.has_spaces else ""
    numerals = _list_numerals(int(value), language.code)
    return any(regex.search(start + regex.escape(word), text) for word in numerals if word in text)


def _list_numerals(number: int, code: str) -> Iterator[str]:
    if engine := _load_speller(code):
        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            try:
                spellings = engine.format_number(number, purpose).text_by_ruleset.values()
            except Exception:  # its errors have no common base; not every language has ordinals
                continue
            yield from {regex.sub(r"[\s-]+", " ", s.lower().replace("\xad", "")) for s in spellings}


@cache
def _load_speller(code: str) -> RbnfEngine | None:
    code = {"nb": "no", "tl": "fil"}.get(code, code)
    return RbnfEngine.for_language(code) if code in RbnfEngine.get_supported_languages() else None
