"""Replace a German noun, and decline its phrase."""

import regex

from ufer.morphology.german.case import get_verb_number
from ufer.morphology.german.declension import (
    CONTRACTIONS,
    DEFINITE,
    PREPOSITION_CASES,
    RELATIVE,
    Cell,
    get_adjective_ending,
)
from ufer.morphology.german.noun_table import Noun
from ufer.morphology.german.readings import MASS_QUANTIFIERS, find_readings
from ufer.morphology.german.references import update_references
from ufer.morphology.german.syntax import NounPhrase, Parse
from ufer.morphology.german.terms import (
    attach_modifier,
    build_term,
    decline_term,
    replace_modifier,
    split_term,
)
from ufer.morphology.german.vocabulary import (
    find_paradigms,
    is_verb,
    lookup_lemma,
    split_adjective_ending,
)
from ufer.morphology.lexeme import InflectionError, Replacement
from ufer.morphology.tokens import Edits, apply_edits, capitalize_first, copy_case
from ufer.text.lemma_tables import load_lemma_table
from ufer.text.words import Occurrence

_CONTRACTED = {
    CONTRACTIONS[short]: short for short in ("im", "am", "vom", "beim", "zum", "zur", "ins")
}
_DATIVE_E_NOUNS = ("Lauf", "Sinn", "Fall")  # im Laufe des Jahres
_PARTITIVE = regex.compile(r"(k?ein|jed|welch)(e[mnrs]?|s)")


def replace_noun(replacement: Replacement) -> list[Occurrence]:
    word, part, old = replacement.word, replacement.part, replacement.old
    form = split_term(word.word)[1]
    form = capitalize_first(form.lower()) if form.isupper() and form.isalpha() else form
    term = build_term(replacement.new, form)
    if part and part[1] < word.end:
        return [replace_modifier(word, term, part[0] - word.start, part[1] - word.start)]
    if part:
        term = attach_modifier(word.sentence[word.start : part[0]], term)
    old_nouns = find_paradigms(form)
    old_nouns = tuple(n for n in old_nouns if old and n.gender == old.gender[-1:]) or old_nouns
    parse = Parse(word, old_nouns[0].lemma.rpartition("-")[2] if old_nouns else "Gerät")
    _check_part_of_speech(parse, word.word)
    parse.tags[parse.target] = "NN"
    phrase = parse.parse_noun_phrase(parse.target)
    results = []
    for case, old_gender in find_readings(parse, phrase, form, old_nouns, replacement):
        gender = _choose_gender(
            parse, phrase, (case, old_gender), term.noun, old_nouns, replacement
        )
        _check_context(parse, phrase, old_nouns, old_gender, term.noun)
        edits = _decline_attributes(parse, phrase, (case, gender))
        text = decline_term(term, phrase, (case, gender))
        if {text, word.word} == {f"{term.noun.lemma}s", f"{term.noun.lemma}es"} and gender != "p":
            text = word.word
        is_idiom = (phrase.preposition, phrase.start, case) == ("in", phrase.head - 1, "D")
        if (
            text in _DATIVE_E_NOUNS
            and is_idiom
            and parse.tags[phrase.head + 1] in ("ART", "PPOSAT")
        ):
            text += "e" * (phrase.paradigm is DEFINITE)
        results += [
            apply_edits(word, text, edits | references)
            for references in update_references(parse, phrase, case, old_gender, gender)
        ]
    return results


def _check_part_of_speech(parse: Parse, word: str) -> None:
    """Refuse a German word that is not a noun. An English word after a determiner passes."""
    target = parse.target
    is_german = bool(lookup_lemma(word.lower()))
    if word.islower() and is_german:
        is_head = not (parse.is_noun(target + 1) or parse.is_attribute(target + 1))
        is_determined = parse.tags[target - 1] in ("ART", "APPRART", "PPOSAT")
        if not (is_head and is_determined and word in load_lemma_table("en")):
            raise InflectionError(f"{word!r} is not a noun")
    is_command = is_verb(word.lower()) and parse.words[1] == "sie"
    is_other = parse.tags[target][0] in "VA" or is_command
    if is_german and is_other and target == 0 and len(parse.tokens) > 2:
        raise InflectionError(f"{word!r} is not a noun in this sentence")


def _choose_gender(
    parse: Parse,
    phrase: NounPhrase,
    cell: Cell,
    noun: Noun,
    old_nouns: tuple[Noun, ...],
    replacement: Replacement,
) -> str:
    """Return the new phrase's gender, or p if it is plural."""
    case, old_gender = cell
    is_plural = old_gender == "p"
    has_plural = not phrase.paradigm or (case, "p") in phrase.paradigm
    is_mass = parse.words[phrase.head - 1] in MASS_QUANTIFIERS
    if noun.gender == "p":
        if not is_plural and (not has_plural or (case == "N" and _has_verb(parse, phrase))):
            raise InflectionError(f"{noun.lemma!r} has no singular")
        return "p"
    is_listed = bool(old_nouns and replacement.old)  # the number of a guessed word is no evidence
    if not is_listed and replacement.is_plural and has_plural and not is_mass and noun.plurals:
        has_plural_verb = bool(get_verb_number(parse, parse.get_clause(phrase.head)))
        is_plural |= case != "N" or not _has_verb(parse, phrase) or has_plural_verb
    if is_plural and replacement.is_plural is False and {n.gender for n in old_nouns} == {"p"}:
        if (case == "N" and _has_verb(parse, phrase)) or not phrase.paradigm:
            raise InflectionError("a plural-only noun cannot become singular here")
        is_plural = False
    is_countable = phrase.start == phrase.head - 1 - len(phrase.adjectives) and all(
        parse.words[index][:4] not in ("beid", "viel", "meis", "weni")
        for index in phrase.adjectives
    )
    is_object = phrase.paradigm is DEFINITE and case == "A" and not phrase.preposition
    if replacement.is_plural is False and is_object and is_countable and noun.gender:
        is_plural = False  # the draft has mistaken the source's number
    if not noun.gender and not is_plural and (phrase.paradigm or phrase.adjectives):
        raise InflectionError(f"the gender of {noun.lemma!r} is unknown")
    return "p" if is_plural else noun.gender or old_gender


def _has_verb(parse: Parse, phrase: NounPhrase) -> bool:
    return parse.has_finite_verb(parse.get_clause(phrase.head))


def _check_context(
    parse: Parse, phrase: NounPhrase, old_nouns: tuple[Noun, ...], old_gender: str, noun: Noun
) -> None:
    """Refuse where a word outside the phrase depends on the old noun or its gender."""
    words, head = parse.words, phrase.head
    if parse.tags[head - 1] == "TRUNC" or parse.tags[head - 2] == "TRUNC":
        raise InflectionError("a truncated compound shares the noun's head")
    endings = {
        split_adjective_ending(words[index])[1].replace("m", "n") for index in phrase.adjectives
    }
    if len(endings) > 1 and old_nouns:
        raise InflectionError("the adjectives have different endings")
    if parse.tags[head - 1] == "CARD" and phrase.paradigm and parse.is_attribute(head + 1):
        raise InflectionError("the noun is a measure inside another phrase")
    measure = parse.tags[max(phrase.start - 3, 0) : phrase.start]
    if phrase.adjectives and not phrase.paradigm and measure == ["ART", "CARD", "NN"]:
        raise InflectionError("a measure separates the adjective from its determiner")
    if old_gender == "p":
        partitive = words[phrase.start - 1 - (phrase.preposition == "von")]
        if _PARTITIVE.fullmatch(partitive) and {old.gender for old in old_nouns} != {noun.gender}:
            raise InflectionError(f"{partitive!r} agrees with the noun")
        return
    if old_gender == noun.gender:
        return
    if phrase.paradigm and words[head + 1] in ("und", "oder", "/") and parse.tags[head + 2] == "NN":
        second = parse.parse_noun_phrase(head + 2)
        if all(gender not in ("p", noun.gender) for _, gender in parse.get_cells(second)):
            raise InflectionError("a second noun shares the determiner")
    if not phrase.paradigm and _has_detached_determiner(parse, phrase):
        raise InflectionError("an unknown word separates the noun from its determiner")
    pronoun = head + 1 + (words[head + 1] in PREPOSITION_CASES)
    if parse.tags[pronoun] == "PRELS" or (
        words[pronoun] in RELATIVE.values() and parse.tags[pronoun + 1] in ("PPER", "PIS")
    ):
        raise InflectionError("a relative clause without a comma may refer to the noun")


def _has_detached_determiner(parse: Parse, phrase: NounPhrase) -> bool:
    """Return whether an article precedes the phrase, with no noun of its own in between."""
    for index in range(phrase.start - 1, -1, -1):
        if parse.tags[index] in ("ART", "APPRART", "PPOSAT"):
            return True
        is_noun = parse.is_noun(index) and find_paradigms(parse.tokens[index].text)
        is_unknown = parse.is_noun(index) or parse.tags[index][:2] == "AD"
        if is_noun or not (is_unknown or parse.words[index] == "-"):
            break
    return False


def _decline_attributes(parse: Parse, phrase: NounPhrase, cell: Cell) -> Edits:
    ending = get_adjective_ending(phrase.paradigm, cell)
    edits: Edits = {}
    for index in phrase.adjectives:
        token = parse.tokens[index]
        edits[token.span] = split_adjective_ending(token.text)[0] + ending
    if phrase.determiner is None or phrase.paradigm is None:
        return edits
    if cell not in phrase.paradigm:
        raise InflectionError(f"{phrase.article!r} has no form for {cell}")
    token, article = parse.tokens[phrase.determiner], phrase.paradigm[cell]
    if article == phrase.article:
        return edits
    contraction = _CONTRACTED.get((phrase.preposition, article))
    if token.lower in CONTRACTIONS:
        text = contraction or f"{phrase.preposition} {article}"
        return edits | {token.span: copy_case(text, token.text)}
    previous = parse.tokens[phrase.determiner - 1]
    is_demonstrative = (phrase.preposition, phrase.article) in _CONTRACTED or (
        parse.words[phrase.head + 1] == "," and parse.is_relative_pronoun(phrase.head + 2)
    )
    if contraction == "ins" and phrase.adjectives:
        contraction = None
    is_adjacent = previous.end + 1 == token.start and previous.lower == phrase.preposition
    if contraction and is_adjacent and not is_demonstrative:
        return edits | {(previous.start, token.end): copy_case(contraction, previous.text)}
    return edits | {token.span: copy_case(article, token.text)}
