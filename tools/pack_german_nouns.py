"""Pack the german-nouns table, and list the English words in simplemma's German dictionary.

pip install --no-deps --target DIRECTORY german-nouns==1.2.5
python tools/pack_german_nouns.py DIRECTORY/german_nouns/nouns.csv
"""

import csv
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterator

from ufer.morphology.german.noun_table import ADJECTIVAL, ENGLISH_WORDS_PATH, TABLE_PATH
from ufer.morphology.german.syntax import load_tagger
from ufer.text.lemma_tables import load_lemma_table

COMMON_NOUN_TYPES = {"Substantiv", "Zahlklassifikator", "adjektivische Deklination", "Abkürzung"}
MONOSYLLABLE = re.compile(r"(?i)[^aeiouäöü]*[aeiouäöü]+[^aeiouäöü]*[bcdfghkt]")
LAST_SYLLABLE = re.compile(r"(?=([^aeiouäöü]{0,3}[aeiouäöü]+[^aeiouäöü]*(?:mt|pf|nd|ld|zt))$)")
NAME_TYPES = {"Toponym", "Vorname", "Nachname", "Eigenname"}


def get_morphemes(*excluded_tags: str, tag: str = "") -> set[str]:
    """Return the morphemes of HanTa's model that have `tag`, or any tag but `excluded_tags`."""
    tagger = load_tagger()
    return {
        morpheme
        for tag_id, morphemes in tagger.LP_m_t.items()
        if (name := tagger.int2tag[tag_id]) not in excluded_tags and tag in ("", name)
        for morpheme in morphemes
    }


def choose_genitive(lemma: str, listed: str) -> str:
    """Return the more common of the genitives in -s and -es, where the table lists either."""
    if listed not in (f"{lemma}s", f"{lemma}es") or lemma.endswith(("s", "ß", "x", "z", "sch")):
        return listed
    if lemma.endswith("st") and f"{lemma}es" in load_lemma_table("de"):
        return f"{lemma}es"
    frequent = load_tagger().cache
    ending = next(
        (
            max(endings, key=lambda end: max(score for _, score in frequent[stem + end]))
            for stem in (lemma.lower(), *LAST_SYLLABLE.findall(lemma[1:]))
            if (endings := [end for end in ("s", "es") if frequent.get(stem + end)])
        ),
        "es" if MONOSYLLABLE.fullmatch(lemma) else "s",
    )
    return lemma + ending if lemma + ending in load_lemma_table("de") else listed


def convert_row(row: dict[str, str], stems: set[str]) -> Iterator[list[str]]:
    """Yield the fields of one `Noun` for each gender of a row."""
    lemma = row["lemma"]
    is_stem = "1" * (lemma.lower() in stems)
    if row["nominativ singular stark"]:
        yield [lemma, row["genus"], ADJECTIVAL, "", "", "", is_stem]
        return
    for variant in [f" {number}" for number in "1234" if row[f"genus {number}"]] or [""]:
        nominative, genitive, dative, accusative = (
            row[f"{case} singular{variant}"] or row[f"{case} singular"] or row[f"{case} singular 1"]
            for case in ("nominativ", "genitiv", "dativ", "akkusativ")
        )
        plurals = [row[f"nominativ plural{number}"] for number in ("", variant, " 1", " 2")]
        plural_field = ",".join(dict.fromkeys(filter(None, plurals)))
        gender = row[f"genus{variant}"]
        if not nominative and lemma in plurals:
            yield [lemma, "p", "", "", "", plural_field, is_stem]
        elif gender and nominative == lemma:
            genitive = choose_genitive(lemma, genitive)
            dative = lemma if dative == f"{lemma}e" else dative  # the -e is archaic
            forms = ["" if form == lemma else form for form in (genitive, dative, accusative)]
            yield [lemma, gender, *forms, plural_field, is_stem]


def find_english_words(noun_forms: set[str]) -> list[str]:
    """Return the German dictionary's English words that no other source confirms as German."""
    german, english = load_lemma_table("de"), load_lemma_table("en")
    form_counts = Counter(german.values())
    native = get_morphemes("FM", "NE", "XY", "ACR_NE")
    return sorted(
        word
        for word in german
        if word.lower() in english
        and word not in noun_forms
        and german[word] not in noun_forms
        and word.lower() not in native
        and form_counts[german[word]] < (2 if word[0].isupper() else 4)
    )


if __name__ == "__main__":
    noun_stems = get_morphemes(tag="NN")
    lines, known_forms = [], set()
    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        for csv_row in csv.DictReader(file):
            types = set(csv_row["pos"].split(","))
            is_common = types <= COMMON_NOUN_TYPES or csv_row["lemma"].lower() in noun_stems
            is_person = bool(types & {"Vorname", "Nachname"})
            if is_common and not is_person and csv_row["lemma"].replace("-", "").isalpha():
                lines += ["\t".join(fields) for fields in convert_row(csv_row, noun_stems)]
            if types <= COMMON_NOUN_TYPES or types & NAME_TYPES:
                known_forms |= set(csv_row.values())
    TABLE_PATH.write_bytes(lzma.compress("\n".join(dict.fromkeys(lines)).encode()))
    ENGLISH_WORDS_PATH.write_bytes(
        lzma.compress("\n".join(find_english_words(known_forms)).encode())
    )
