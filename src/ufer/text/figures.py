"""Figures in text: their values under a language's separators, and their currencies and units."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from ufer.text.conversions import is_converted
from ufer.text.languages import Language
from ufer.text.protection import MaskedText, mask
from ufer.text.units import CURRENCIES, is_spelled_out, load_scale_words, load_unit_names
from ufer.text.words import lemmatize

_SPACE = r"[ \xa0\u202f\u2009]"
_DIGITS = rf"(?<!\d)\d{{1,3}}(?:{_SPACE}\d{{3}}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,'’٫٬]\d+)*"
_FIGURE = regex.compile(
    rf"(?:(?<![^\s(])(?P<minus>[-−–]))?(?:(?P<symbol>\p{{Sc}}){_SPACE}?)?"
    rf"(?P<digits>{_DIGITS})"
    r"(?P<suffix>\p{No}*)|(?<!\p{L})(?P<suffix>\p{No}+)"
)
_NEXT_WORD = regex.compile(
    rf"\.?(?:{_SPACE}|-)?(?:(?:de|of|degrees?|Grad|degrés?|\p{{Ll}}+ische[nr]?) "
    r"|d['’]|US-?|U\.S\. |多)?"
    rf"(\p{{Sc}}|°{_SPACE}?[CF]\b|[万亿億萬]|\p{{Han}}{{1,2}}|\p{{L}}+)"
)
_PREVIOUS_WORD = regex.compile(rf"(\p{{L}}+){_SPACE}?", regex.REVERSE)
_MERIDIEM = regex.compile(r"(?i)(?:[:.]\d\d)?(?:\s?(?:-|–|to|and)\s?[\d:.]+)?\s?[ap]\.?m\b")
_MASKED_FIGURE = regex.compile(
    rf"(?:(?<![^\s(])[-−])?(?:(?:\b[A-Z]{{1,2}})?\p{{Sc}}{_SPACE}?)?(?<![\p{{L}}\d]|\d[.,])\d++"
    rf"(?:[.,:/-]\d++)*+\p{{No}}*+(?:{_SPACE}?(?:%|°[CF]?|\p{{Sc}}(?!\d))|(?:m|bn|k)\b)?(?!\p{{L}})"
)
_VERSION = regex.compile(r"(?<=(?:version|release|section| \p{Lu}\p{L}+) )\d+\.\d\d?\b")
_MINUS_WORDS = ("minus", "moins", "menos", "meno", "минус")
_YEARS = range(1900, 2100)
_SMALL_NUMBERS = 31  # a translation may write a day, a month or "a dozen" in digits

type Reading = frozenset[Decimal | str]


@dataclass(frozen=True, slots=True)
class Figure:
    """A number with its sign, currency symbol and scale."""

    text: str
    readings: tuple[Reading, ...]  # "17.30" is one number or two, and "5 pm" is 5 or 17
    units: frozenset[str]
    is_negative: bool

    @property
    def values(self) -> Reading:
        return frozenset().union(*self.readings)


def find_figures(text: str, language: Language) -> list[Figure]:
    """Return the figures of ``text``, read by the conventions of ``language``."""
    return [_parse_figure(match, language) for match in _FIGURE.finditer(text)]


def _parse_figure(match: regex.Match[str], language: Language) -> Figure:
    text, end = match.string, match.end()
    readings = _read_digits(match["digits"] or "", language)
    if match["suffix"]:
        readings = [frozenset({(match["digits"] or "") + match["suffix"]})]
    word = _NEXT_WORD.match(text, end)
    if word and not _find_units(word[1], language) and (scale := _find_scale(word[1], language)):
        scaled: list[Reading] = [
            frozenset(v * scale for v in r if isinstance(v, Decimal)) for r in readings[:1]
        ]
        is_certain = len(word[1]) > 1 or match["symbol"] or not language.has_spaces
        readings = scaled if is_certain else readings + scaled  # "5m" may be 5 metres
        end = word.end()
        word = _NEXT_WORD.match(text, end)
    if _MERIDIEM.match(text, end):
        readings += [_shift_hour(match["digits"] or "0")]
    units = _find_units(match["symbol"] or "", language)
    if word and not units:
        units = _find_units(word[1], language)
    if previous := _PREVIOUS_WORD.match(text, 0, match.start()):
        names = _find_units(previous[1], language)
        is_code = previous[1].upper() in CURRENCIES
        is_day = len(match["digits"] or "") < 3
        units = units or frozenset(n for n in names if is_code or (is_day and "month-" in n))
    is_negative = bool(match["minus"] or (previous and previous[1].lower() in _MINUS_WORDS))
    return Figure(text[match.start() : end], tuple(readings), units, is_negative)


def _read_digits(digits: str, language: Language) -> list[Reading]:
    """Return the value in ``language``. If ``digits`` is not valid there, return all readings."""
    digits = regex.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), digits)
    digits = digits.replace("٫", _get_separators(language)[0]).replace("٬", " ")
    decimal = _get_separators(language)[0]
    parts = frozenset(map(Decimal, regex.findall(r"\d+", digits)))
    if (value := _parse_number(digits, decimal)) is not None:
        is_ambiguous = regex.fullmatch(rf"\d+(?:{_SPACE}\d+)+|\d\d?[.,]\d\d?", digits)
        return [frozenset({value}), *([parts] if is_ambiguous else [])]
    foreign = _parse_number(digits, "." if decimal == "," else ",")
    return [parts] if foreign is None else [frozenset({foreign}), parts]


def _parse_number(digits: str, decimal: str) -> Decimal | None:
    integer, _, fraction = digits.partition(decimal)
    if not regex.fullmatch(r"\d+|[1-9]\d{0,2}(?:(?:\D\d\d)*\D\d{3})+", integer):
        return None
    if fraction and not fraction.isdecimal():
        return None
    return Decimal(regex.sub(r"\D", "", integer) + "." + fraction)


@cache
def _get_separators(language: Language) -> tuple[str, str]:
    return get_decimal_symbol(language.code), get_group_symbol(language.code)


def _shift_hour(digits: str) -> Reading:
    hour, *minutes = map(Decimal, regex.findall(r"\d{1,2}", digits))
    return frozenset({hour + 12 if hour < 12 else hour - 12, *filter(None, minutes)})


def _find_scale(word: str, language: Language) -> int | None:
    scales = load_scale_words(language)
    return scales.get(word.lower()) or scales.get(lemmatize(word, language).lower())


def _find_units(word: str, language: Language) -> frozenset[str]:
    if not word:
        return frozenset()
    names, word = load_unit_names(language), "".join(word.split())
    if regex.match(r"\p{Sc}", word):
        return names.get(word, frozenset({word}))
    forms = (word, lemmatize(word, language), word.removesuffix("s"))
    return next((names[form.lower()] for form in forms if form.lower() in names), frozenset())


def compare_figures(
    source: str, translation: str, source_language: Language, target_language: Language
) -> Iterator[str]:
    """Yield a message for each figure that ``translation`` loses, changes or adds."""
    expected = find_figures(source, source_language)
    actual = find_figures(translation, target_language)
    by_value = _index_by_value(actual)
    for figure in expected:
        if _is_covered(figure, by_value):
            matches = [other for value in figure.values for other in by_value.get(value, ())]
            if matches and not any(_has_same_unit(figure, other) for other in matches):
                yield f"{figure.text!r} has another currency, unit or sign in the translation"
        elif not _is_in_words(figure, translation, target_language) and not is_converted(
            source, translation, figure.values, by_value
        ):
            yield f"{figure.text!r} is missing or has another value in the translation"
    # A small integer may stand for a word. Among other figures, only for "a" or a month.
    is_aligned = len(expected) == len(actual)
    by_value = _index_by_value(expected)
    for index, figure in enumerate(actual):
        unexplained = figure.values - by_value.keys()
        is_small = all(isinstance(v, Decimal) and v <= _SMALL_NUMBERS for v in unexplained)
        is_small &= not (is_aligned and (figure.text + expected[index].text).isdecimal())
        if is_small and expected and figure.text.isdecimal():
            is_small = figure.text == "1" or _names_month(source, source_language)
        if not (
            (is_small and (figure.text.isdecimal() or unexplained < figure.values))
            or _is_covered(figure, by_value)
            or _is_in_words(figure, source, source_language)
            or is_converted(source, translation, by_value, figure.values)
        ):
            yield f"{figure.text!r} is not in the source"
    yield from _compare_counts(expected, actual)


def _compare_counts(expected: list[Figure], actual: list[Figure]) -> Iterator[str]:
    """Yield a message if one integer has taken the position of another that the text repeats."""
    if len(expected) != len(actual):
        return
    pairs = [(a, b) for a, b in zip(expected, actual, strict=True) if a.values != b.values]
    if len(pairs) == 1 and (pairs[0][0].text + pairs[0][1].text).isdecimal():
        original, changed = pairs[0]
        if not original.values & changed.values and any(
            f.values == changed.values for f in expected
        ):
            yield f"{original.text!r} is {changed.text!r} in the translation"


def _names_month(text: str, language: Language) -> bool:
    words = regex.findall(r"\p{L}{3,}", text)
    return any("month-" in unit for word in words for unit in _find_units(word, language))


def _index_by_value(figures: list[Figure]) -> dict[Decimal | str, list[Figure]]:
    """Index figures by value. A year is also listed by its last two digits, as in *the 80s*."""
    index: dict[Decimal | str, list[Figure]] = {}
    for figure in {(f.readings, f.units, f.is_negative): f for f in figures}.values():
        for value in figure.values:
            index.setdefault(value, []).append(figure)
            if figure.text.isdecimal() and len(figure.text) == 4 and int(figure.text) in _YEARS:
                index.setdefault(Decimal(figure.text[2:]), []).append(figure)
    return index


def _is_covered(figure: Figure, by_value: dict[Decimal | str, list[Figure]]) -> bool:
    if figure.text == "00":  # the minutes of a full hour
        return True
    is_decade = (
        regex.fullmatch(r"(?:19|20)\d0", figure.text) and Decimal(figure.text[2:]) in by_value
    )
    return bool(is_decade) or any(reading <= by_value.keys() for reading in figure.readings)


def _has_same_unit(figure: Figure, other: Figure) -> bool:
    if figure.is_negative and not other.is_negative:
        return False
    if figure.units and other.units:
        return bool(figure.units & other.units)
    return not (figure.units and figure.units <= CURRENCIES)


def _is_in_words(figure: Figure, text: str, language: Language) -> bool:
    """Return whether ``text`` spells the figure out, as in *five* or *a million*."""
    words = set(regex.findall(r"\p{L}{3,}", text))
    scales = {1, *(_find_scale(word, language) or 1 for word in words)}
    return any(
        (scale > 1 and value == scale) or is_spelled_out(value / scale, text, language)
        for reading in figure.readings
        if len(reading) == 1
        for value in reading
        if isinstance(value, Decimal)
        for scale in scales
    )


def mask_figures(text: str, source_language: Language, target_language: Language) -> MaskedText:
    """Mask each figure with its sign and symbol. It is restored with the target's separators."""
    matches = list(_MASKED_FIGURE.finditer(text))
    masked = mask(text, [match.span() for match in matches])
    separators = _get_separators(source_language)[0], *_get_separators(target_language)
    hidden = {
        name: match[0] if _VERSION.match(text, match.start()) else _localize(match[0], *separators)
        for name, match in zip(masked.hidden, matches, strict=True)
    }
    return MaskedText(masked.text, hidden)


def localize_figures(
    source: str, translation: str, source_language: Language, target_language: Language
) -> str:
    """Give the target's separators to each quantity that ``translation`` copies with wrong ones.

    A decimal with no unit, currency or grouping may be a version or a time, and is left alone.
    """
    decimal = _get_separators(source_language)[0]
    target_separators = _get_separators(target_language)
    quantities = {}
    for match in _FIGURE.finditer(source):
        digits = match["digits"] or ""
        if not digits.isdecimal() and (value := _parse_number(digits, decimal)) is not None:
            is_quantity = _parse_figure(match, source_language).units or not regex.fullmatch(
                rf"\d+{regex.escape(decimal)}\d+", digits
            )
            if is_quantity:
                quantities[regex.sub(r"\D", "", digits)] = value, digits
    if not quantities:
        return translation
    expected = _index_by_value(find_figures(source, source_language))

    def convert(match: regex.Match[str]) -> str:
        value, digits = quantities.get(regex.sub(r"\D", "", match[0]), (None, ""))
        actual = _parse_number(match[0], target_separators[0])
        if value is None or actual == value or actual in expected:
            return match[0]
        return _localize(digits, decimal, *target_separators)

    return regex.sub(rf"(?<![\p{{L}}\d])(?:{_DIGITS})", convert, translation)


def _localize(figure: str, decimal: str, target_decimal: str, target_group: str) -> str:
    def convert(match: regex.Match[str]) -> str:
        if _parse_number(match[0], decimal) is None:
            return match[0]
        return regex.sub(
            r"\D", lambda mark: target_decimal if mark[0] == decimal else target_group, match[0]
        )

    return regex.sub(r"\d+(?:[.,]\d+)+", convert, figure)
