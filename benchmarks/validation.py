"""What `ufer translate --plain` flags and misses, and the validator's false alarms.

The audits of figures and of English output share no code with the validator.
"""

import gettext
import random
from collections import Counter
from decimal import Decimal
from pathlib import Path

import common
import regex

import ufer
from ufer.text.languages import get_language
from ufer.text.validation import validate_translation

ENGLISH_WORDS = frozenset(
    ["the", "and", "is", "were", "we", "of", "to", "at", "with", "very", "my", "that", "it", "not"]
)
TEMPLATES = (
    "The repair costs {price}.",
    "We paid {price} for the tickets and {price} for the hotel.",
    "Your balance fell from {price} to {price} on {date}.",
    "The invoice of {date} shows a total of {price}.",
    "The parcel weighs {weight} and arrives on {date}.",
    "The trail is {length} long.",
    "Each of the {count} boxes holds {weight} of flour.",
    "The company sold {count} units in {year}.",
    "The tank holds {volume} and costs {price}.",
    "Order {count} was shipped on {date}.",
)
MONTHS = ("January", "March", "April", "June", "July", "October", "December")
GERMAN_UNITS = {
    "$": r"\$|Dollar|USD",
    "€": r"€|Euro|EUR",
    "£": r"£|Pfund|GBP",
    "miles": "Meile",
    "feet": r"Fuß|Fuss|ft",
    "pounds": r"Pfund|lb",
    "gallons": "[Gg]allon",
    "km": r"km|Kilometer",
    "kg": r"kg|Kilo",
    "liters": "Liter",
}


def generate_lines(count):
    """Return seeded sentences, each with the values and units that its translation must have."""
    generator = random.Random(12)

    def fill(match, values, units):
        kind = match[1]
        if kind in ("date", "year"):
            day, year = generator.randint(1, 28), generator.randint(1990, 2030)
            values += [day, year] if kind == "date" else [year]
            return f"{generator.choice(MONTHS)} {day}, {year}" if kind == "date" else str(year)
        digits = generator.randint(2, 7)
        value = Decimal(generator.randrange(10 ** (digits - 1), 10**digits))
        value = value if kind == "count" else value.scaleb(-generator.choice((0, 1, 2)))
        values.append(value)
        if kind == "count":
            return f"{value:,}"
        choices = {
            "price": "$€£",
            "weight": ("kg", "pounds"),
            "length": ("km", "miles", "feet"),
            "volume": ("liters", "gallons"),
        }
        units.append(unit := generator.choice(choices[kind]))
        return f"{unit}{value:,.2f}" if kind == "price" else f"{value:,} {unit}"

    for index in range(count):
        values, units = [], []
        template = TEMPLATES[index % len(TEMPLATES)]
        line = regex.sub(r"\{(\w+)\}", lambda m, v=values, u=units: fill(m, v, u), template)
        yield line, values, units


def read_german_numbers(text):
    numbers = regex.findall(r"\d{1,3}(?:[. ]\d{3})+(?!\d)(?:,\d+)?|\d+(?:,\d+)?", text)
    return {Decimal(regex.sub(r"[. ]", "", number).replace(",", ".")) for number in numbers}


def keeps_figures(text, values, units):
    has_units = all(regex.search(GERMAN_UNITS[unit], text) for unit in units)
    return has_units and set(values) <= read_german_numbers(text)


def keeps_digits(source, text):
    """Return whether each number of three or more digits is in ``text``, separators aside."""
    source = regex.sub(r"\d+[.:]\d\d ?pm", "", source)  # 5.30pm becomes 17.30
    expected, actual = (regex.sub(r"(?<=\d)[.,:\s](?=\d)", "", side) for side in (source, text))
    return all(number in actual for number in regex.findall(r"\d{3,}", expected))


def is_english(text):
    words = regex.findall(r"\p{L}+", text)
    return sum(word in ENGLISH_WORDS for word in words) >= max(2, len(words) / 5)


def audit(name, engine, lines, checks):
    """Translate ``lines``. Print those that fail their check, or are English, with no warning."""
    results, seconds = common.timed(lambda: list(engine.translate_lines(lines, plain=True)))
    missed = Counter(changed_figures_unflagged=0, english_unflagged=0)
    for result, check in zip(results, checks, strict=True):
        faults = {
            "changed_figures_unflagged": not check(result.text),
            "english_unflagged": is_english(result.text),
        }
        if not result.warnings and any(faults.values()):
            missed.update(faults)
            print(repr(result.source), repr(result.text))
    kinds = Counter(result.warnings[0].kind for result in results if result.warnings)
    common.show(
        name, lines=len(lines), flagged=kinds.total(), kinds=kinds, **missed, seconds=round(seconds)
    )
    return [result.text for result in results]


def count_false_alarms(name, pairs, target):
    languages = get_language("en"), get_language(target)
    found, seconds = common.timed(lambda: [validate_translation(*p, *languages) for p in pairs])
    kinds = Counter(warnings[0].kind for warnings in found if warnings)
    common.show(
        name,
        pairs=len(pairs),
        flagged_in_100=round(100 * kinds.total() / len(pairs), 2),
        kinds=kinds,
        milliseconds_per_pair=round(1000 * seconds / len(pairs), 2),
    )


def read_catalog(path):
    with path.open("rb") as file:
        messages = gettext.GNUTranslations(file)._catalog
    return [(k.rpartition("\x04")[2], v) for k, v in messages.items() if k and isinstance(k, str)]


def main(data, model, everyday, catalogs):
    engine = ufer.Ufer(model=model)
    sources, references = common.news(data, "de")
    checks = [lambda text, source=source: keeps_digits(source, text) for source in sources]
    common.show("news", chrf=common.chrf(audit("news", engine, sources, checks), references))
    rows = list(generate_lines(200))
    checks = [lambda text, row=row: keeps_figures(text, *row[1:]) for row in rows]
    audit("figures", engine, [row[0] for row in rows], checks)
    if everyday:
        lines = everyday.read_text("utf-8").splitlines()
        audit("everyday", engine, lines, [lambda _: True] * len(lines))
    count_false_alarms("news references", list(zip(sources, references, strict=True)), "de")
    if catalogs:
        count_false_alarms("catalogs", [p for path in catalogs for p in read_catalog(path)], "de")


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("--model", default=common.SMALL)
    parser.add_argument("--everyday", type=Path, help="a file of English sentences")
    parser.add_argument("--catalogs", type=Path, nargs="+", help="German .mo files")
    main(**vars(parser.parse_args()))
