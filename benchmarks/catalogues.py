"""`ufer translate` on German PO files, emptied first and then compared with their translations.

It needs gettext's msgfilter and msgfmt.
"""

import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import common
import regex

from ufer.documents import open_document
from ufer.documents.context import add_context
from ufer.text.markup import has_printf

PLACEHOLDER = regex.compile(
    r"%(?:\d\$)?[-+#0]*\d*(?:\.[\d*]+)?[hlz]*[a-zA-Z]|\{\w*\}|</?\w+[^<>]*>|&\w+;|https?://\S*\w"
)


def wording(text):
    """Where a shortcut's mark stands, and how dots are typed, is not the translation's matter."""
    return regex.sub(r"[_&]|\s*(\.\.\.|…)", "", text).strip()


def is_short(unit):
    return 1 <= len(unit.segment.text.split()) <= 3


def count_short_matches(engine, path):
    """Translate only the short strings, each with its context in the whole catalogue."""
    document = open_document(path, engine.source, engine.target)
    units = list(filter(is_short, document.units))
    counts = Counter(short=len(units))
    results = engine.translate_lines(add_context(units, document, ""))
    for unit, result in zip(units, results, strict=True):
        is_plain_match, is_match = (
            wording(text) == wording(unit.translation or "") for text in (result.draft, result.text)
        )
        counts.update(
            plain_matches=is_plain_match,
            steered_matches=is_match,
            lost_matches=is_plain_match and not is_match,
        )
    return counts


def main(data, work, catalogues, short_only):
    work.mkdir(parents=True, exist_ok=True)
    engine, total = common.engine(data), Counter()
    if short_only:
        common.show("all", **sum(map(partial(count_short_matches, engine), catalogues), total))
        return
    for path in catalogues:
        empty = work / f"{path.stem}.pot"
        subprocess.run(
            ["msgfilter", "--keep-header", "-i", path, "-o", empty, "sed", "-e", "d"], check=True
        )
        humans = open_document(path, engine.source, engine.target).units
        short = list(map(is_short, humans))
        counts = Counter(messages=len(humans), short=sum(short))
        for mode in ("plain", "steered"):
            output = work / f"{path.stem}.{mode}.po"
            _, seconds = common.timed(
                partial(engine.translate_file, empty, output, plain=mode == "plain")
            )
            checked = subprocess.run(
                ["msgfmt", "--check", "--use-fuzzy", "-o", work / "out.mo", output]
            )
            units = open_document(output, engine.source, engine.target).units
            counts[f"{mode}_seconds"] = round(seconds)
            counts[f"{mode}_fails_msgfmt"] = checked.returncode
            for unit, human, is_counted in zip(units, humans, short, strict=True):
                source, text = unit.segment.text, unit.translation or ""
                counts[f"{mode}_matches"] += is_counted and wording(text) == wording(
                    human.translation or ""
                )
                if Counter(PLACEHOLDER.findall(source)) - Counter(
                    PLACEHOLDER.findall(text)
                ) or has_printf(source) != has_printf(text):
                    counts[f"{mode}_broken_placeholders"] += 1
                    print(repr(source), repr(text))
        common.show(path.stem, **counts)
        total.update(counts)
    common.show("all", **total)


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the translations")
    parser.add_argument("catalogues", type=Path, nargs="+")
    parser.add_argument("--short-only", action="store_true", help="skip the longer strings")
    main(**vars(parser.parse_args()))
