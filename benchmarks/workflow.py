"""`ufer hints`, `lint`, `check` as a gate, and the cost of a memory.

CATALOGS is a directory of gettext's German .mo files, such as /usr/share/locale/de/LC_MESSAGES.
Reading them needs gettext's msgunfmt and msgconv.
"""

import hashlib
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

import common
import regex

import ufer
from ufer.corpus import read_pairs
from ufer.documents import open_document
from ufer.evaluation.mucow import list_spellings
from ufer.text.segments import Segment, SegmentContext

PLACEHOLDER = regex.compile(r"%(?:\d\$)?[lz]*[sdu]")
NUMBER = regex.compile(r"(?<![\w%$.,-])\d+(?![\w$]|[.,]\d)")
GATE_CATALOGS = ("gettext-tools", "net-tools", "pg_dump-15")
TERMS = {
    "file": ("Datei", "Akte"),
    "directory": ("Verzeichnis", "Telefonbuch"),
    "package": ("Paket", "Bündel"),
    "printer": ("Drucker", "Druckerei"),
    "folder": ("Ordner", "Mappe"),
    "certificate": ("Zertifikat", "Zeugnis"),
    "connection": ("Verbindung", "Beziehung"),
    "color": ("Farbe", "Tönung"),
}
"""Model-written terms, each with its translation and the wrong word to plant."""


def read_catalog(catalogs, name, work):
    raw = subprocess.run(["msgunfmt", catalogs / f"{name}.mo"], capture_output=True, check=True)
    path = work / f"{name}.po"
    subprocess.run(["msgconv", "-t", "UTF-8", "-o", path], input=raw.stdout, check=True)
    engine = ufer.Ufer()
    return open_document(path, engine.source, engine.target)


def measure_hints(data, step, **_):
    """A hint is judged by the first word of `use` that the suite lists."""
    engine, counts = ufer.Ufer(), Counter()
    suite, text = common.mucow(data, part=slice(None, None, step))
    # Unrelated sentences are no document, so each gets no sample of the others.
    segments = [Segment(line, context=SegmentContext(document=" ")) for line in text]
    words, offers_right, avoids_right = suite.find_tested_words(engine.source), 0, 0
    for item, word, result in zip(suite.items, words, engine.hints_of_lines(segments), strict=True):
        for hint in (h for h in result.hints if h.word.start <= word.start < h.word.end):
            forms = [list_spellings(use, engine.target) for use in hint.use]
            offers_right += any(form & item.right for form in forms)
            avoids_right += any(list_spellings(w, engine.target) & item.right for w in hint.avoid)
            listed = next(filter(None, (f & (item.right | item.wrong) for f in forms)), set())
            counts["wrong" if listed & item.wrong else "right" if listed else "unjudged"] += 1
    common.show(
        "hints",
        words=len(text),
        with_hint=round(100 * counts.total() / len(text), 1),
        precision=round(100 * counts["right"] / (counts["right"] + counts["wrong"]), 1),
        offers_right=offers_right,
        avoids_right=avoids_right,
        **counts,
    )


def measure_lint(catalogs, work, **_):
    lines = Path(__file__).with_name("lint_labels.tsv").read_text().splitlines()
    labels = {(n, h): label for n, h, label in (x.split("\t") for x in lines if x[0] != "#")}
    counts = Counter()
    for name in sorted({name for name, _ in labels}):
        document = read_catalog(catalogs, name, work)
        flagged = {finding.line for finding in ufer.Ufer().lint_file(document.path)}
        for unit in document.units:
            digest = hashlib.sha256(unit.segment.text.encode()).hexdigest()[:12]
            if not unit.segment.context.comment and (label := labels.pop((name, digest), None)):
                counts[label] += 1
                counts[f"{label}_flagged"] += unit.line in flagged
    common.show("lint", **counts, not_in_catalogs=len(labels))


def plant_error(kind, source, translation):
    """Return `translation` with one error of `kind`, or None if it has no room for one."""
    if kind == "term":
        for term, (right, wrong) in TERMS.items():
            is_single = translation.lower().count(right.lower()) == 1
            if is_single and regex.search(rf"(?i)\b{term}\b", source):
                changed = regex.sub(rf"\b{right}\b", wrong, translation)
                return changed if changed != translation else None
        return None
    pattern = NUMBER if kind == "number" else PLACEHOLDER
    if not (match := pattern.search(translation)) or match[0] not in pattern.findall(source):
        return None
    replacement = str(int(match[0]) + 7) if kind == "number" else ""
    return translation[: match.start()] + replacement + translation[match.end() :]


def measure_gate(catalogs, work, **_):
    engine, glossary = ufer.Ufer(), {term: right for term, (right, _) in TERMS.items()}
    for name in GATE_CATALOGS:
        document = read_catalog(catalogs, name, work)
        findings = engine.check_file(document.path)
        common.show(
            f"{name}, untouched",
            strings=len(document.units),
            in_100=round(100 * len(findings) / len(document.units), 2),
            **Counter(finding.kind for finding in findings),
        )
        for kind in ("number", "placeholder", "term"):
            pairs = [
                (unit.segment, planted)
                for unit in document.units
                if (planted := plant_error(kind, unit.segment.text, unit.target.text))
            ]
            pairs = random.Random(0).sample(pairs, min(len(pairs), 60))
            rows = engine.check_pairs(pairs, glossary=glossary, select=kind)
            common.show(f"{name}, {kind}", planted=len(pairs), found=sum(map(bool, rows)))


def measure_news(data, step, work, **_):
    pairs = list(read_pairs(data / "news.en-de.tsv"))[::step]
    counts = Counter(f.kind for row in ufer.Ufer().check_pairs(pairs) for f in row)
    common.show(
        "news", lines=len(pairs), in_100=round(100 * counts.total() / len(pairs), 2), **counts
    )


def measure_memory(data, work, **_):
    """Time `check` on 100 news lines, in CPU seconds, with and without 200,000 pairs of TMX."""
    os.environ["UFER_CACHE"], memory = str(work / "cache"), work / "memory.tmx"
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>\n'
    pairs = islice(read_pairs(data / "parallel.en-de.tsv.gz"), 200_000)
    units = (unit.format(*(escape(regex.sub(r"\p{Cc}", " ", t)) for t in p)) for p in pairs)
    memory.write_text(f'<tmx version="1.4"><header/><body>\n{"".join(units)}</body></tmx>', "utf-8")
    news = list(read_pairs(data / "news.en-de.tsv"))

    def time_check(lines, *options):
        (path := work / "lines.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in lines), "utf-8")
        start = sum(os.times()[2:4])
        arguments = [sys.executable, "-m", "ufer", "-q", "check", path, *options]
        assert subprocess.run(arguments, stdout=subprocess.DEVNULL).returncode < 2
        return round(sum(os.times()[2:4]) - start, 1)

    time_check(news[:5])
    for name, lines in (
        ("first run", news[:100]),
        ("again", news[:100]),
        ("new text", news[500:600]),
    ):
        common.show(name, seconds=time_check(lines, "--memory", memory), without=time_check(lines))


if __name__ == "__main__":
    cases = {
        "hints": measure_hints,
        "lint": measure_lint,
        "gate": measure_gate,
        "news": measure_news,
        "memory": measure_memory,
    }
    parser = common.parser(__doc__)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--catalogs", type=Path, default=Path("/usr/share/locale/de/LC_MESSAGES"))
    parser.add_argument("--step", type=int, default=1, help="take every Nth line")
    arguments = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as directory:
        cases[arguments.pop("case")](**arguments, work=Path(directory))
