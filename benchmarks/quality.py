"""`ufer translate` against the plain model, on MuCoW or on news, with no corpus."""

import json
from collections import Counter
from pathlib import Path

import common

from ufer.morphology import Lexeme, get_morphology
from ufer.runtime.files import write_lines
from ufer.wsd.sense_dictionary import SenseDictionary


def show_coverage(suite, outputs, drafts):
    """Score apart the items whose lemma the dictionary has."""
    dictionary = SenseDictionary()
    lemmas = {item.lemma for item in suite.items}
    covered = {lemma for lemma in lemmas if dictionary.get_entry(lemma)}
    indices = [index for index, item in enumerate(suite.items) if item.lemma in covered]
    common.show("coverage", lemmas=len(lemmas), covered=len(covered))
    for name in ("sources", "references", "items"):
        setattr(suite, name, [getattr(suite, name)[index] for index in indices])
    common.show_mucow(
        "covered lemmas", suite, *([row[i] for i in indices] for row in (outputs, drafts))
    )


def judge_change(morphology, change, reference):
    """A reference confirms a change if it has the new lemma and not the old one."""
    old_lexemes = [Lexeme(lemma) for lemma in morphology.get_lemmas(change.before)]
    has_old = bool(morphology.find_lexemes(reference, old_lexemes))
    has_new = bool(morphology.find_lexemes(reference, [Lexeme(change.target)]))
    return "neither" if has_old == has_new else "confirmed" if has_new else "refuted"


def main(data, case, pair, model, lexicons, lines, output):
    source, target = pair.split("-")
    engine = common.engine(data, source, target, model, lexicons)
    if case == "mucow":
        suite, text = common.mucow(data, pair, slice(lines))
        references = suite.references
    else:
        text, references = common.news(data, target, lines)
    results, seconds = common.timed(lambda: list(engine.translate_lines(text)))
    outputs, drafts = [r.text for r in results], [r.draft for r in results]
    morphology = get_morphology(engine.target)
    verdicts = [
        [judge_change(morphology, change, reference) for change in result.changes]
        for result, reference in zip(results, references, strict=True)
    ]
    common.show(
        "changes",
        lines=len(text),
        chrf=[common.chrf(texts, references) for texts in (drafts, outputs)],
        **Counter(verdict for row in verdicts for verdict in row),
        suggestions=sum(len(result.suggestions) for result in results),
        seconds=round(seconds),
    )
    if output:
        rows = zip(results, references, verdicts, strict=True)
        records = (r.as_json() | {"reference": ref, "verdicts": v} for r, ref, v in rows)
        write_lines(output, (json.dumps(record, ensure_ascii=False) for record in records))
    if case == "mucow":
        common.show_mucow(pair, suite, outputs, drafts)
        if source == "en":
            show_coverage(suite, outputs, drafts)


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("case", choices=["mucow", "news"])
    parser.add_argument("--pair", default="en-de")
    parser.add_argument("--model", default=common.SMALL)
    parser.add_argument("--lexicons", action="store_true", help="give the data's lexicons too")
    parser.add_argument("--lines", type=int, help="use only the first lines; the sets are shuffled")
    parser.add_argument("-o", "--output", type=Path, help="keep the results as JSON lines")
    main(**vars(parser.parse_args()))
