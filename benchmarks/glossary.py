"""How often glossary terms appear, on news sentences whose plain translation lacks them.

The terms are Ding's noun pairs that a sentence and its reference have.
"""

from collections import Counter

import common

from ufer.editing.terminology import Glossary
from ufer.morphology import Lexeme, get_morphology
from ufer.text.segments import Segment
from ufer.text.words import lemmatize_sentence


def build_terms(engine, sources, references, drafts):
    """Return a glossary, and each source with a term that its reference has and its draft lacks."""
    glossary, cases = {}, []
    for source, reference, draft in zip(sources, references, drafts, strict=True):
        expected = set(lemmatize_sentence(reference, engine.target)) - set(
            lemmatize_sentence(draft, engine.target)
        )
        for word in sorted(set(lemmatize_sentence(source, engine.source))):
            links = engine.lexicon.find_links(word) if word.islower() and len(word) > 3 else []
            nouns = (link.target for link in links if link.pos == "n" and not link.phrase)
            term = next((noun for noun in nouns if noun in expected and noun[0].isupper()), None)
            if term and glossary.setdefault(word, term) == term:
                cases.append((source, word, term))
    return glossary, cases


def main(data, lines, model, verbose):
    sources, references = common.news(data, "de", lines)
    glossary, cases = build_terms(
        common.engine(data, has_lexicons=True), sources, references, common.plain(model, sources)
    )
    engine = common.engine(data, model=model)
    selected = list(dict.fromkeys(source for source, _, _ in cases))
    results = dict(zip(selected, engine.translate_lines(selected, glossary=glossary), strict=True))
    morphology = get_morphology(engine.target)
    rows = engine.lenient_reviewer.term_finder.find_terms(
        Glossary(glossary, engine.source, engine.target), selected, list(map(Segment, selected))
    )
    uses = dict(zip(selected, rows, strict=True))
    counts = Counter()
    for source, word, term in cases:
        result = results[source]
        if not any(use.term.source == word for use in uses[source]):
            outcome = "other_part_of_speech"
        elif morphology.find_lexemes(result.text, [Lexeme(term)]):
            outcome = "present"
        else:
            is_reported = any(term in warning.message for warning in result.warnings)
            outcome = "missing_reported" if is_reported else "missing_unreported"
        counts[outcome] += 1
        if verbose:
            print(outcome, word, term, source, result.draft, result.text, sep="\t")
    common.show(
        "glossary",
        terms=len(cases),
        **counts,
        chrf=[
            common.chrf(
                [getattr(results[source], name) for source in selected],
                [references[sources.index(source)] for source in selected],
            )
            for name in ("draft", "text")
        ],
    )


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("--lines", type=int)
    parser.add_argument("--model", default=common.SMALL)
    parser.add_argument("--verbose", action="store_true", help="print each term's sentence")
    main(**vars(parser.parse_args()))
