"""Draw ambiguous words from SemCor 3.0's XML files, and write them in the all-words format.

A hash splits the lemmas in two: `tuning` was looked at in designing `ufer senses`, `test` was not.
"""

import argparse
import random
import zlib
from pathlib import Path
from xml.etree import ElementTree

SEED = 13
POS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}


def sense_counts(wordnet):
    keys = {line.split()[0] for line in (wordnet / "index.sense").read_text().splitlines()}
    counts = {}
    for key in keys:
        lemma, _, rest = key.partition("%")
        counts[lemma, POS[rest[0]]] = counts.get((lemma, POS[rest[0]]), 0) + 1
    return keys, counts


def main(semcor, wordnet, prefix, part, size):
    keys, counts = sense_counts(wordnet)
    files = sorted(semcor.glob("brown[12]/tagfiles/*.xml"))  # brownv has only its verbs tagged
    texts = [list(ElementTree.parse(file).iter("s")) for file in files]
    gold = {}
    for token in (token for text in texts for sentence in text for token in sentence):
        lemma = token.get("lemma", "")
        found = [f"{lemma}%{sense}" for sense in token.get("lexsn", "").split(";")]
        in_part = zlib.crc32(lemma.encode()) % 2 == (part == "test")
        if in_part and not token.get("pn") and keys.issuperset(found):
            token.set("pos", POS[found[0].partition("%")[2][0]])
            if counts[lemma, token.get("pos")] > 1:
                gold[token] = found
    drawn = set(random.Random(SEED).sample(list(gold), size))
    corpus, lines = ElementTree.Element("corpus", lang="en"), []
    for t, text in enumerate(texts):
        document = ElementTree.SubElement(corpus, "text", id=f"d{t:03}")
        for s, sentence in enumerate(text):
            written = ElementTree.SubElement(document, "sentence", id=f"d{t:03}.s{s:03}")
            for w, token in enumerate(sentence):
                word = (token.text or "").replace("_", " ")
                facts = {"lemma": token.get("lemma", word.lower()), "pos": token.get("pos", ".")}
                if token in drawn:
                    facts["id"] = f"d{t:03}.s{s:03}.t{w:03}"
                    lines.append(" ".join([facts["id"], *gold[token]]) + "\n")
                tag = "instance" if token in drawn else "wf"
                ElementTree.SubElement(written, tag, facts).text = word
    ElementTree.ElementTree(corpus).write(f"{prefix}.data.xml", "utf-8")
    Path(f"{prefix}.gold.key.txt").write_text("".join(lines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor", type=Path)
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0's database files")
    parser.add_argument("prefix", help="of the two files to write")
    parser.add_argument("--part", choices=["test", "tuning"], default="test")
    parser.add_argument("--size", type=int, default=2000)
    main(**vars(parser.parse_args()))
