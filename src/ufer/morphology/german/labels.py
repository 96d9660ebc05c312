"""How German words a program's labels: *Datei öffnen*, not *Öffnen Sie die Datei*."""

import regex

from ufer.morphology.german.declension import (
    CONTRACTIONS,
    DEFINITE,
    DETERMINERS,
    PREPOSITION_CASES,
    get_adjective_ending,
)
from ufer.morphology.german.noun_table import find_nouns, join_compound
from ufer.morphology.german.valency import DATIVE_VERBS
from ufer.morphology.german.vocabulary import (
    PARTICLES,
    find_lowercase_lemmas,
    find_paradigms,
    inflect_modifier,
    is_adjective,
    is_verb,
    lookup_lemma,
    split_adjective_ending,
)
from ufer.morphology.lexeme import InflectionError

_IMPERATIVE = regex.compile(r"(\w+) Sie\b ?(.*?) ?\b(\p{Ll}*)")
_NOMINALIZATION = regex.compile(r"(\w+) ((?!Sie\b|und |oder |ohne )(?:\p{Lu}|\w+ ).*)")
_FINAL_VERB = regex.compile(r"(.+?) (?:zu )?(\p{Ll}+n)")
_NAME = regex.compile(r"\p{Lu}\w*[\p{Lu}\d]\w*")
_PLACEHOLDER = regex.compile(r"[XY]\d+")
_ARTICLES = frozenset({*DEFINITE.values(), "ein", "eine", "einen", "einem", "einer", "eines"})


def split_command(text: str) -> tuple[str, str] | None:
    if (match := _IMPERATIVE.fullmatch(text)) and is_verb(verb := match[1].lower()):
        rest, last = match[2], match[3]
        if regex.search(r"\b(?:sich|und|oder|dass|nicht)\b|,", text):
            return None
        if last in PARTICLES or (is_verb(last + verb) and last):
            return last + " " * (last == "neu") + verb, rest
        return verb, f"{rest} {last}".strip()
    if (match := _FINAL_VERB.fullmatch(text)) and _is_infinitive(match[2]):
        return match[2], match[1]
    if (match := _NOMINALIZATION.fullmatch(text)) and _is_infinitive(match[1]):
        return match[1].lower(), match[2]
    return (text.lower(), "") if _is_infinitive(text) else None


def _is_infinitive(word: str) -> bool:
    """*Rahmen* is masculine, and so no nominalised infinitive."""
    is_noun = any(n.lemma == word and n.gender in "mf" for n in find_nouns(word))
    verb = word.lower()
    return not is_noun and (
        is_verb(verb) or (verb.endswith("ieren") and verb in find_lowercase_lemmas(verb))
    )


def word_command(others: str, verb: str, is_plural: bool) -> str:
    """Put the verb last. A genitive or a phrase with *von* must become an accusative for that."""
    is_attribute = regex.match(r"(?:von|de[rs]|\p{Ll}+e[rs]) ", others)
    fallback = f"{others} {verb}" if others and not is_attribute else ""
    return word_label(others, verb, is_plural) or fallback


def word_label(text: str, verb: str, is_plural: bool) -> str:
    """Drop the article, decline the adjectives for that, and close an open compound."""
    words = (text.removeprefix("von ") if verb else text).split()
    if verb in DATIVE_VERBS or not words:
        return ""
    if not (words[1:] or verb or is_plural) and _is_attribute(words[0]):
        return next(filter(is_adjective, [lookup_lemma(words[0].lower())]), "")
    cases = "NADG" if words[0] in ("des", "eines") else "NAD"
    words = words[1:] if words[1:] and words[0].lower() in _ARTICLES else words
    adjectives = []
    while words[1:] and _is_attribute(words[0]):
        adjectives.append(split_adjective_ending(words.pop(0))[0])
    if any(map(_is_function_word, words)) or not all(word[0].isupper() for word in words):
        return ""
    *modifiers, head = words
    nouns = find_paradigms(head)
    plurals = [n for n in nouns if is_plural and head in (*n.plurals, *n.get_forms("D", True))]
    singulars = [n for n in nouns if any(head in n.get_forms(case, False) for case in cases)]
    if plurals:
        gender = "p"
        head = next((form for form in plurals[0].plurals if head.startswith(form)), head)
    elif singulars and (len({noun.gender for noun in singulars}) == 1 or not adjectives):
        noun = next((noun for noun in singulars if noun.lemma == head), singulars[0])
        gender, head = noun.gender, noun.lemma
    elif nouns and not singulars and head in nouns[0].plurals:
        gender = "p"
    else:
        return ""
    try:
        for modifier in reversed(modifiers):
            head = _attach_modifier(modifier, head)
    except InflectionError:
        return ""
    ending = get_adjective_ending(None, ("A" if verb else "N", gender))
    return " ".join([*(stem + ending for stem in adjectives), head, verb]).strip()


def _is_function_word(word: str) -> bool:
    return any(word.lower() in table for table in (DETERMINERS, CONTRACTIONS, PREPOSITION_CASES))


def _is_attribute(word: str) -> bool:
    stem, ending = split_adjective_ending(word.lower())
    is_noun = any(noun.lemma == word and noun.is_stem for noun in find_nouns(word))
    lemmas = find_lowercase_lemmas(word.lower())
    return (
        bool(ending)
        and not _is_function_word(word)
        and (stem in lemmas or any(map(is_adjective, lemmas - {word.lower()})))
        and not is_noun
    )


def _attach_modifier(modifier: str, head: str) -> str:
    """A name takes a hyphen, and a noun its linking element."""
    if _PLACEHOLDER.fullmatch(modifier):
        raise InflectionError(f"{modifier!r} may be a number")
    if _NAME.fullmatch(modifier) or _NAME.match(head):
        return f"{modifier}-{head}"
    nouns = [noun for noun in find_paradigms(modifier) if noun.lemma == modifier]
    lowered = modifier.lower()
    is_other_word = lookup_lemma(lowered) == lowered and not is_verb(lowered)  # zwei, recht
    is_other_word |= is_adjective(lowered.removesuffix("e")) and lowered.endswith("e")  # breite
    if not nouns or not head.isalpha() or is_other_word:
        raise InflectionError(f"{modifier!r} is not a singular noun")
    return join_compound(inflect_modifier(nouns[0], head.lower()), head)
