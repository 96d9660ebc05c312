"""What the benchmarks share: the data's layout, and how results are printed."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from sacrebleu.metrics import CHRF

import ufer
from ufer.corpus import read_pairs
from ufer.evaluation.mucow import Suite
from ufer.evaluation.scores import score_outputs

SMALL = "google-t5/t5-small"
BASE = "google-t5/t5-base"
FLAN = "google/flan-t5-base"
LEXICONS = {
    "de": [
        "lexicons/ding.de-en.txt.gz",
        "lexicons/wn-wikt-deu.tab",
        "senses/wiktionary/en-de.txt.gz",
    ],
    "fr": ["lexicons/wn-wikt-fra.tab"],
    "ro": ["senses/wiktionary/en-ro.txt.gz"],
}


def parser(description):
    result = argparse.ArgumentParser(description=description)
    result.add_argument("data", type=Path, help="the data folder; see docs/measurements.md")
    ufer.show_progress()
    return result


def lexicons(data, language):
    return [data / name for name in LEXICONS[language]]


def engine(data, source="en", target="de", model=SMALL, has_lexicons=False, has_corpus=False):
    return ufer.Ufer(
        source,
        target,
        model=model,
        corpus=data / f"mono.{target}.txt.gz" if has_corpus else None,
        lexicons=lexicons(data, source if target == "en" else target) if has_lexicons else [],
    )


def mucow(data, pair="en-de", part=slice(None)):
    """Return the suite and its source text, both cut to a part."""
    suite = Suite(data / "mucow" / pair)
    suite.sources, suite.references = suite.sources[part], suite.references[part]
    suite.items = suite.items[part]
    return suite, suite.sources


def news(data, target, count=None):
    """Return the sources and the references."""
    pairs = list(read_pairs(data / f"news.en-{target}.tsv"))[:count]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def chrf(outputs, references):
    return round(CHRF().corpus_score(outputs, [references]).score, 2)


def plain(model, lines):
    return [line.text for line in ufer.Ufer(model=model).translate_lines(lines, plain=True)]


def timed(work):
    """Return a function's result, and the seconds that it took."""
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def measure_command(arguments, environment=None):
    """Run `ufer`, and return its seconds and its peak memory in MB."""
    command = [sys.executable, "-m", "ufer", "-q", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):  # `check` exits with 1 if it has findings
        sys.exit(f"{' '.join(command)} failed:\n{messages}")
    return seconds, usage.ru_maxrss // 1024


def show(name, **figures):
    print(json.dumps({"case": name, **figures}, ensure_ascii=False), flush=True)


def ratio(name, ours, theirs, **more):
    seconds = {"seconds": round(ours, 2), "baseline_seconds": round(theirs, 2)}
    show(name, **seconds, ours_by_baseline=round(ours / theirs, 4), **more)


def show_mucow(name, suite, outputs, drafts):
    """Print each figure as [before, after]."""
    new = score_outputs(suite, outputs, drafts)
    both = (new.against.scores, new)
    show(
        name,
        lines=len(outputs),
        rare_f1=[s.rare.f1 for s in both],
        all_f1=[s.all.f1 for s in both],
        wrong=[s.all.wrong_share for s in both],
        bleu=[s.bleu for s in both],
        wrong_made_right=new.against.wrong_made_right,
        right_lost=new.against.right_lost,
        p=new.against.p_values,
    )
