"""Replace a treebank's noun by one of another gender, and count how often it is restored.

python benchmarks/morphology.py TREEBANK.conllu.gz [--verbose]
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

import ufer
from ufer.morphology import Lexeme, get_morphology
from ufer.text.languages import Language
from ufer.text.words import Occurrence

CASES = ("Nom", "Acc", "Dat", "Gen")
GENDERS = {"Masc": "m", "Fem": "f", "Neut": "n"}
# The corruption has its own tables, so that it does not share a fault with the code under test.
DEFINITE = {"m": "der den dem des", "f": "die die der der", "n": "das das dem des"}
INDEFINITE = {
    "m": "ein einen einem eines",
    "f": "eine eine einer einer",
    "n": "ein ein einem eines",
}
WEAK_ENDINGS = {"m": "e en en en", "f": "e e en en", "n": "e e en en"}
MIXED_ENDINGS = {"m": "er en en en", "f": "e e en en", "n": "es es en en"}
RELATIVE = {"m": "der den dem dessen", "f": "die die der deren", "n": "das das dem dessen"}
NOUN_ENDINGS = {
    "Nom": ("",),
    "Acc": ("", "n", "en"),
    "Dat": ("", "n", "en", "e"),
    "Gen": ("", "n", "en", "s", "es", "ses", "ns", "ens"),
}
CONTRACTIONS = {
    "in dem": "im", "an dem": "am", "von dem": "vom", "bei dem": "beim", "zu dem": "zum",
    "zu der": "zur", "in das": "ins",
}  # fmt: skip
SUBSTITUTES = {
    "m": ("Schrank Schranks", "Vertrag Vertrags", "Baum Baums"),
    "f": ("Lampe Lampe", "Brücke Brücke", "Wand Wand"),
    "n": ("Boot Boots", "Gerät Geräts", "Feld Felds"),
}
SOURCE_WORDS = {
    "Schrank": "cabinet", "Vertrag": "contract", "Baum": "tree", "Lampe": "light",
    "Brücke": "bridge", "Wand": "side", "Boot": "vessel", "Gerät": "device", "Feld": "field",
}  # fmt: skip
"""An English word for which the dictionary lists each substitute."""


class Word(NamedTuple):
    """A syntactic word. The two words of a contraction have the same offsets."""

    index: int
    form: str
    lemma: str
    upos: str
    xpos: str
    features: dict
    head: int
    relation: str
    start: int
    end: int


class Corruption(NamedTuple):
    """`word` is a form of `substitute` in the corrupted sentence, where `original` had `lexeme`."""

    original: str
    word: Occurrence
    substitute: Lexeme
    lexeme: Lexeme


def read_treebank(path):
    """Yield the text and the words of each sentence of a CoNLL-U file."""
    with xopen(path, encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        text = block.split("# text = ")[1].split("\n")[0]
        words, start, end, last_contracted = [], 0, 0, 0
        for fields in (line.split("\t") for line in block.split("\n") if line[0] != "#"):
            index, form, lemma, upos, xpos, features, head, relation = fields[:8]
            if "-" in index or int(index) > last_contracted:
                start = text.index(form, end)
                end = start + len(form)
            if "-" in index:
                last_contracted = int(index.split("-")[1])
                continue
            features = dict(pair.split("=") for pair in features.split("|") if "=" in pair)
            words.append(
                Word(int(index), form, lemma, upos, xpos, features, int(head), relation, start, end)
            )
        yield text, words


def get_form(table, gender, case):
    return table[gender].split()[CASES.index(case)]


def corrupt_noun(text, words, noun, generator):
    """Return the corruption of a singular noun with an article, or None for any other word."""
    gender, case = GENDERS.get(noun.features.get("Gender")), noun.features.get("Case")
    dependents = [word for word in words if word.head == noun.index]
    article = next((w for w in dependents if w.xpos == "ART" and w.index < noun.index), None)
    is_hyphenated = "-" in text[max(0, noun.start - 1) : noun.end + 1]
    if noun.upos != "NOUN" or noun.features.get("Number") != "Sing" or is_hyphenated:
        return None
    if not (gender and case and article and noun.lemma.isalpha()):
        return None
    if noun.form not in (noun.lemma + ending for ending in NOUN_ENDINGS[case]):
        return None  # the gold lemma or number contradicts the text
    is_definite = article.form.lower().startswith("d")
    articles, endings = (DEFINITE, WEAK_ENDINGS) if is_definite else (INDEFINITE, MIXED_ENDINGS)
    if article.form.lower() != get_form(articles, gender, case):
        return None  # the gold features contradict the text
    new_gender = generator.choice(sorted(set("mfn") - {gender}))
    lemma, genitive = generator.choice(SUBSTITUTES[new_gender]).split()
    edits = {(article.start, article.end): get_form(articles, new_gender, case)}
    previous = words[article.index - 2]
    if article.index > 1 and previous.upos == "ADP":
        was_contracted = previous.start == article.start
        is_separate = f"{previous.form} {article.form}".lower() in CONTRACTIONS
        phrase = f"{previous.form.lower()} {get_form(articles, new_gender, case)}"
        if was_contracted or (phrase in CONTRACTIONS and not is_separate):
            edits = {(previous.start, article.end): CONTRACTIONS.get(phrase, phrase)}
    edits = {
        span: new[0].upper() + new[1:] if text[span[0]].isupper() else new
        for span, new in edits.items()
    }
    heads = {noun.index} | {word.index for word in dependents if word.xpos == "ADJA"}
    old_ending = get_form(endings, gender, case)
    for word in words[article.index : noun.index - 1]:
        is_declined = word.form.endswith(old_ending) and not (
            word.form.istitle() and old_ending == "er"
        )
        if word.xpos == "ADJA" and word.head in heads and is_declined:
            edits[word.end - len(old_ending), word.end] = get_form(endings, new_gender, case)
    for clause in (word for word in dependents if word.relation.startswith("acl")):
        pronouns = [w for w in words[noun.index : clause.index] if w.xpos in ("PRELS", "PRELAT")]
        for pronoun in pronouns[:1]:
            pronoun_case = "Gen" if pronoun.xpos == "PRELAT" else pronoun.features.get("Case")
            if pronoun_case and pronoun.form == get_form(RELATIVE, gender, pronoun_case):
                edits[pronoun.start, pronoun.end] = get_form(RELATIVE, new_gender, pronoun_case)
    word = Occurrence(text, noun.start, noun.end).replaced(genitive if case == "Gen" else lemma)
    sentence, start = word.sentence, word.start
    growth = word.end - noun.end
    for (edit_start, edit_end), new in sorted(edits.items(), reverse=True):
        shift = growth if edit_start >= noun.end else 0
        sentence = sentence[: edit_start + shift] + new + sentence[edit_end + shift :]
        start += len(new) - (edit_end - edit_start) if edit_start < noun.start else 0
    word = Occurrence(sentence, start, start + len(word.word))
    return Corruption(text, word, Lexeme(lemma, new_gender), Lexeme(noun.lemma, gender))


def build_corruptions(path, seed=0):
    """Return one corruption for each singular noun that has an article.

    The article, the adjectives and the relative pronoun are declined by the gold features.
    """
    generator = random.Random(seed)
    return [
        corruption
        for text, words in read_treebank(path)
        for noun in words
        if (corruption := corrupt_noun(text, words, noun, generator))
    ]


def restore_with_morphology(corruptions, has_gender):
    """Return the results of `replace_word` for each corruption."""
    morphology = get_morphology(Language("de", "deu", "German"))
    for _, word, substitute, lexeme in corruptions:
        new = lexeme if has_gender else Lexeme(lexeme.lemma)
        yield [r.sentence for r in morphology.replace_word(word, new, "n", old=substitute)]


def restore_with_check(corruptions):
    """Return what `check` fixes with no model, if the source is the substitute's English word."""
    engine = ufer.Ufer()
    for _, word, substitute, lexeme in corruptions:
        source = SOURCE_WORDS[substitute.lemma]
        findings = engine.check(source, word.sentence, glossary={source: lexeme.lemma}, fix=True)
        yield [finding.fixed for finding in findings if finding.kind == "term" and finding.fixed]


def main(path, is_verbose):
    corruptions = build_corruptions(path)
    for name, rows in {
        "gender given": restore_with_morphology(corruptions, True),
        "gender looked up": restore_with_morphology(corruptions, False),
        "check": restore_with_check(corruptions),
    }.items():
        counts = Counter()
        for (original, word, _, _), results in zip(corruptions, rows, strict=True):
            if len(results) == 1:
                outcome = "restored" if results[0] == original else "wrong"
            else:
                outcome = "several" if results else "refused"
            counts[outcome] += 1
            if is_verbose and outcome != "restored":
                print(name, outcome, original, word.marked(), *results, sep="\t")
        shares = {key: round(100 * count / counts.total(), 1) for key, count in counts.items()}
        print(json.dumps({"case": name, "noun_count": counts.total(), **shares}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="a German CoNLL-U file")
    parser.add_argument(
        "--verbose", action="store_true", help="print each noun that is not restored"
    )
    arguments = parser.parse_args()
    main(arguments.treebank, arguments.verbose)
