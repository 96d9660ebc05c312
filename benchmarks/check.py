"""`ufer check` on t5-small's MuCoW output, human news translations, and MQM's TED set."""

import csv
import gzip
import re
import zlib
from pathlib import Path

import common

from ufer import policy

THRESHOLDS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)
MQM_LABELS = Path(__file__).with_name("mqm_wrong_senses.tsv")


def find_sense_errors(engine, pairs):
    rows = engine.check_pairs(pairs, threshold=THRESHOLDS[0])
    return [[finding for finding in row if finding.kind == "sense"] for row in rows]


def show_thresholds(measure):
    for threshold in THRESHOLDS:
        suffix = ", the default" * (threshold == policy.REPORT_THRESHOLD)
        common.show(f"threshold {threshold}{suffix}", **measure(threshold))


def mucow(data, engine):
    suite, text = common.mucow(data)
    drafts = common.plain(common.SMALL, text)
    rows = zip(
        text,
        drafts,
        suite.classify_outputs(drafts),
        suite.find_tested_words(engine.source),
        strict=True,
    )
    scored = [row for row in rows if row[2] != "unknown"]
    found = find_sense_errors(engine, [row[:2] for row in scored])
    tested = [
        (max((f.probability for f in findings if f.word.word == word.word), default=0), verdict)
        for (_, _, verdict, word), findings in zip(scored, found, strict=True)
    ]
    pairs = list(zip(*common.news(data, "de"), strict=True))
    human = [f.probability for row in find_sense_errors(engine, pairs) for f in row]

    def measure(threshold):
        flagged = [verdict for probability, verdict in tested if probability >= threshold]
        return {
            "recall": round(100 * flagged.count("wrong") / sum(v == "wrong" for _, v in tested), 1),
            "precision": round(100 * flagged.count("wrong") / max(len(flagged), 1), 1),
            "in_100_human_lines": round(100 * sum(p >= threshold for p in human) / len(pairs), 1),
        }

    show_thresholds(measure)


def read_mqm(data):
    with gzip.open(data / "mqm.ted.en-de.tsv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def mqm(data, engine):
    """An error is found if a finding is on its source word. The labels name rows by number."""
    rows = read_mqm(data)
    labels = [line.split("\t") for line in MQM_LABELS.read_text("utf-8").splitlines()[1:]]

    def get_pair(row):
        return tuple(re.sub("</?v>", "", row[side]) for side in ("source", "target"))

    clean = sorted({get_pair(row) for row in rows if row["category"] == "No-error"})
    clean = sorted(clean, key=lambda pair: zlib.crc32(repr(pair).encode()))[:1500]
    found = find_sense_errors(engine, [get_pair(rows[int(label[0])]) for label in labels])
    distinct = {}
    for (number, start, end), findings in zip(labels, found, strict=True):
        hits = (
            f.probability for f in findings if f.word.start < int(end) and int(start) < f.word.end
        )
        distinct.setdefault((rows[int(number)]["seg_id"], start), []).append(max(hits, default=0))
    errors = [probability for group in distinct.values() for probability in group]
    alarms = [
        max((f.probability for f in row), default=0) for row in find_sense_errors(engine, clean)
    ]
    show_thresholds(
        lambda threshold: {
            "errors": [sum(p >= threshold for p in errors), len(errors)],
            "distinct": [
                sum(max(group) >= threshold for group in distinct.values()),
                len(distinct),
            ],
            "in_100_clean_lines": round(100 * sum(p >= threshold for p in alarms) / len(alarms), 1),
        }
    )


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("case", choices=["mucow", "mqm"])
    arguments = parser.parse_args()
    globals()[arguments.case](arguments.data, common.engine(arguments.data, model=None))
