"""`ufer adapt` on MuCoW en-de with t5-small. Set UFER_CACHE to an empty folder for a cold run."""

import resource
import time
from itertools import compress
from pathlib import Path

import common

from ufer.runtime.files import read_lines, write_lines

CASES = {
    "cmbt+": "the published method, given the suite's lemmas: the baseline to beat",
    "default": "the default method, with no word list",
    "halves": "the default method on the odd lines, scored on the even ones",
}


def show_lemma_halves(data, outputs, drafts):
    """Score apart the lemmas on which the weights of cmbt+ were tuned, and the others."""
    for name, start in (("tuning lemmas", 0), ("held-out lemmas", 1)):
        suite, _ = common.mucow(data)
        lemmas = sorted({item.lemma for item in suite.items})[start::2]
        mask = [item.lemma in lemmas for item in suite.items]
        suite.items, suite.references, *translations = (
            list(compress(column, mask))
            for column in (suite.items, suite.references, outputs, drafts)
        )
        common.show_mucow(name, suite, *translations)


def main(data, work, case, reverse):
    work.mkdir(parents=True, exist_ok=True)
    suite, text = common.mucow(data, part=slice(0, None, 2) if case == "halves" else slice(None))
    write_lines(work / "text.txt", text)
    options = {"reverse_model": common.FLAN} if reverse or case == "cmbt+" else {}
    if case == "cmbt+":
        write_lines(work / "words.txt", sorted({item.lemma for item in suite.items}))
        options |= {"method": "cmbt+", "words": work / "words.txt"}
    engine = common.engine(data, has_lexicons=case == "cmbt+", has_corpus=bool(options))
    run = work / "run"
    start = time.perf_counter()
    summary = engine.adapt(work / "text.txt", run, **options)
    common.show(
        case,
        minutes=round((time.perf_counter() - start) / 60, 1),
        peak_gb=round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, 1),
        pairs=summary.pairs,
        dropped=summary.dropped,
        training=summary.training,
    )
    outputs = [list(read_lines(run / name)) for name in ("translation.txt", "baseline.txt")]
    common.show_mucow(case, suite, *outputs)
    if case == "cmbt+":
        show_lemma_halves(data, *outputs)
    models = (run / "model", common.SMALL)
    if case == "halves":
        suite, text = common.mucow(data, part=slice(1, None, 2))
        common.show_mucow("even lines", suite, *(common.plain(model, text) for model in models))
    else:
        sources, references = common.news(data, "de")
        scores = [common.chrf(common.plain(model, sources), references) for model in models]
        common.show("news", chrf=scores[::-1])


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the run")
    parser.add_argument("case", choices=CASES, help="; ".join(map(": ".join, CASES.items())))
    parser.add_argument("--reverse", action="store_true", help="give the default a reverse model")
    main(**vars(parser.parse_args()))
