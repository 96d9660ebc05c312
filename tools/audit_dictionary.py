"""List the dictionary's entries that disagree with other lexicons or with translators.

    python tools/audit_dictionary.py DATA words      # first words and genders that lexicons lack
    python tools/audit_dictionary.py DATA parallel   # findings in human translations

Each row is a lead for a reader: the entry may lack a word or an example, or be right.
"""

import argparse
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import ufer
from ufer.corpus import read_pairs
from ufer.lexicon import Lexicon
from ufer.morphology import get_morphology
from ufer.pipeline.alignment import SentencePair
from ufer.text.languages import get_language
from ufer.wsd.entries import TARGET_LANGUAGES
from ufer.wsd.instances import find_instances
from ufer.wsd.sense_dictionary import SenseDictionary

PAIR_COUNT = 80_000  # of the parallel text, which is shuffled


def audit_words(data, **_):
    english, counts = get_language("en"), Counter()
    for code in TARGET_LANGUAGES:
        paths = [data / f"senses/wiktionary/en-{code}.txt.gz"]
        paths += [data / "lexicons/ding.de-en.txt.gz"] * (code == "de")
        lexicon, morphology = (
            Lexicon(paths, english, get_language(code)),
            get_morphology(get_language(code)),
        )
        for sense in (s for entry in SenseDictionary() for s in entry.senses if s.pos != "label"):
            for rank, lexeme in enumerate(sense.lexemes[code]):
                if not lexeme.lemma.isalpha() or not lexeme.is_proposable:
                    continue
                genders = {
                    gender
                    for term in lexicon.find_noun_forms(lexeme.lemma)
                    for gender in term.gender
                }
                is_listed = lexeme.lemma in lexicon.find_translations(sense.lemma)
                counts[code, "first words"] += not rank
                counts[code, "first words listed"] += not rank and is_listed
                if (
                    genders - {"p"}
                    and lexeme.gender in tuple("mfn")
                    and lexeme.gender not in genders
                ):
                    print(f"{sense.id}\t{code}\t{lexeme.lemma}/{lexeme.gender}\tgender {genders}")
                elif not rank and not is_listed and not morphology.is_known(lexeme.lemma):
                    print(f"{sense.id}\t{code}\t{lexeme.lemma}\tunknown word\t{sense.gloss}")
    print("#", dict(counts))


def sample_pairs(engine, path, size):
    """Yield up to `size` pairs for each lemma and each word that translators chose for it."""
    counts, languages = Counter(), (engine.source, engine.target)
    dictionary = engine.disambiguator.dictionary
    for source, translation in islice(read_pairs(path), PAIR_COUNT):
        if not 45 < len(source) < 160:
            continue
        pair = SentencePair(source, translation, languages)
        keys = [
            (instance.lemma, listed[0].senses[0].family)
            for instance in find_instances(dictionary, source)
            if (listed := pair.find_listed_words(instance.word, instance.senses))
        ]
        if any(counts[key] < size for key in keys):
            counts.update(keys)
            yield source, translation


def audit_parallel(data, target, size, threshold):
    engine = ufer.Ufer("en", target)
    pairs = list(sample_pairs(engine, data / f"parallel.en-{target}.tsv.gz", size))
    groups = defaultdict(list)
    for findings in engine.check_pairs(pairs, threshold=threshold):
        for finding in findings:
            groups[finding.lemma].append(finding)
    for lemma, findings in sorted(groups.items()):
        for finding in sorted(findings, key=lambda finding: -finding.probability)[:4]:
            cells = lemma, f"{finding.probability:.2f}", finding.gloss
            print(
                *cells, finding.word.window(7).marked(), finding.found.window(4).marked(), sep="\t"
            )
    print(f"# {sum(map(len, groups.values())):,} findings in {len(pairs):,} pairs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("case", choices=["words", "parallel"])
    parser.add_argument("--target", default="de")
    parser.add_argument("--size", type=int, default=4)
    parser.add_argument("--threshold", type=float, default=0.3)
    arguments = vars(parser.parse_args())
    ufer.show_progress()
    {"words": audit_words, "parallel": audit_parallel}[arguments.pop("case")](**arguments)
