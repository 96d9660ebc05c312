"""Rank English lemmas and phrases for the sense dictionary. No test set is read.

    python tools/select_lemmas.py DATA OUTPUT_DIRECTORY

The divergence of a lemma is the number of languages whose Wiktionary tables give disjoint
translations for two of its senses with one part of speech. `lemmas.txt` ranks by that, with a
bonus for several etymologies, weighted by frequency; the words of seed_lemmas.txt come first.
`nouns.txt` gives frequency little weight, and ranks by how far apart a noun's senses are.
`phrases.txt` ranks verb phrases. The writer of an entry skips a word with only one family.
"""

import gzip
import itertools
import json
import math
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import simplemma

from ufer.lexicon import princeton

ROW = re.compile(r"^([a-z][a-z' -]+) \{(n|v|adj)\} (?:\[[^\]]*\] )*\((.+)\) :: (.+)$")
ANNOTATION = re.compile(r"\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|/[^/]*/")
PARTICLES = frozenset("up down in out on off over away back through around along across".split())
# Auxiliaries, light verbs and function words have no sense of their own outside a phrase.
EXCLUDED = PARTICLES | frozenset(
    """be have do get make go take come put give let say the of to and for but not you that this
    with all one two three four five six seven eight nine ten may must can't no so as at by he
    she it we they there here then than more most much many some any each own other very well
    why how what who when while about after before still just only even ever now yes too""".split()
)


def read_tables(data):
    """Return translations[lemma][pos, gloss][language] as sets of lowercase words."""
    translations = defaultdict(lambda: defaultdict(dict))
    for path in sorted((data / "senses/wiktionary").glob("*.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for match in filter(None, map(ROW.match, lines)):
                lemma, pos, gloss, targets = match.groups()
                words = re.split("[,;]", ANNOTATION.sub("", targets).lower())
                translations[lemma][pos, gloss][path.name] = {word.strip() for word in words} - {""}
    return translations


def measure_divergence(senses):
    """Return the largest count of diverging languages over sense pairs, net of agreeing ones."""
    counts = [0.0]
    for (first, left), (second, right) in itertools.combinations(senses.items(), 2):
        shared = left.keys() & right.keys()
        disjoint_count = sum(left[language].isdisjoint(right[language]) for language in shared)
        count = disjoint_count - 0.25 * (len(shared) - disjoint_count)
        counts.append(count if first[0] == second[0] else count / 4)
    return max(counts)


def count_etymologies(data):
    with gzip.open(data / "senses/wiktionary-definitions.en.jsonl.gz", "rt") as lines:
        return {
            entry["word"]: len({sense["etymology"] for sense in entry["senses"]})
            for entry in map(json.loads, lines)
        }


def count_ngrams(data):
    """Count lemma n-grams of up to four words in general text and in software documentation."""
    counts = Counter()
    for name in ("mono.en.txt.gz", "parallel.en-de.tsv.gz"):
        with gzip.open(data / name, "rt", encoding="utf-8") as lines:
            for line in lines:
                words = re.findall(r"[A-Za-z]+(?:['-][a-z]+)*", line.split("\t")[0])
                words = [word.lower() for word in words[:1]] + words[1:]
                lemmas = [simplemma.lemmatize(w, "en") if w.islower() else "" for w in words]
                counts.update(
                    word
                    for word, lemma in zip(words, lemmas, strict=False)
                    if lemma not in ("", word)
                )
                for size in range(1, 5):
                    for index, lemma in enumerate(lemmas[: len(lemmas) - size + 1]):
                        counts[" ".join([lemma, *words[index + 1 : index + size]])] += 1
    return counts


def score_nouns(data, tables, counts):
    """Return a score for each noun, from the number and spread of its senses in four sources.

    The weights approximate a logistic regression on which of the first 2,300 lemmas got an entry
    with several families of noun senses.
    """
    categories, ding_counts = defaultdict(set), Counter()
    for fact in princeton.extract_records(princeton.read_shipped_rows()):
        if match := re.match(r"([a-z]{3,})%1:(\d\d)", getattr(fact, "key", "")):
            categories[match[1]].add(match[2])
    with gzip.open(data / "lexicons/ding.de-en.txt.gz", "rt", encoding="utf-8") as lines:
        for german, _, english in (line.partition("::") for line in lines):
            if re.search(r"\{[mfn]\}", german.split("|")[0]):
                ding_counts[re.split(r"[|;(\[]", english)[0].strip()] += 1
    with gzip.open(data / "senses/wiktionary-definitions.en.jsonl.gz", "rt") as lines:
        sense_counts = {
            entry["word"]: sum(sense["pos"] == "noun" for sense in entry["senses"])
            for entry in map(json.loads, lines)
        }
    scores = {}
    for lemma in categories.keys() - EXCLUDED:
        senses = {key: row for key, row in tables.get(lemma, {}).items() if key[0] == "n"}
        spread = len(categories[lemma]), sense_counts.get(lemma, 0), ding_counts[lemma]
        scores[lemma] = (
            0.5 * math.log1p(measure_divergence(senses))
            + 0.75 * sum(map(math.log1p, spread))
            + 0.25 * min(math.log1p(counts[lemma]), 3)
        )
    return scores


def main():
    data, output_directory = map(Path, sys.argv[1:])
    tables, etymologies, counts = read_tables(data), count_etymologies(data), count_ngrams(data)
    lemma_scores, phrase_scores = {}, {}
    for lemma, senses in tables.items():
        frequency = math.log1p(counts[lemma])
        if " " not in lemma and lemma not in EXCLUDED and len(lemma) > 2:
            bonus = 0.5 * (etymologies.get(lemma, 1) > 1)
            divergence = math.log1p(measure_divergence(senses))
            lemma_scores[lemma] = (divergence + bonus) * min(frequency, 5)
        elif " " in lemma and any(pos == "v" for pos, _ in senses):
            row_count = sum(map(len, senses.values()))
            phrase_scores[lemma] = math.log1p(row_count) * (1 + frequency)
    seed_text = Path(__file__).with_name("seed_lemmas.txt").read_text("utf-8")
    for lemma in set(re.sub("#.*", "", seed_text).split()):
        lemma_scores[lemma] = lemma_scores.get(lemma, 0) + 100
    for name, scores in (
        ("lemmas", lemma_scores),
        ("nouns", score_nouns(data, tables, counts)),
        ("phrases", phrase_scores),
    ):
        ranking = sorted(scores, key=lambda lemma: (-scores[lemma], lemma))
        (output_directory / f"{name}.txt").write_text("\n".join(ranking) + "\n", "utf-8")


if __name__ == "__main__":
    main()
