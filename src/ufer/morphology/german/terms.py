"""The paradigm of a German noun lexeme, alone or as part of a compound."""

from typing import NamedTuple

from ufer.morphology.german.declension import (
    Cell,
    get_adjective_ending,
)
from ufer.morphology.german.noun_table import ADJECTIVAL, Noun, find_nouns, join_compound
from ufer.morphology.german.syntax import NounPhrase
from ufer.morphology.german.vocabulary import (
    find_head_offset,
    find_paradigms,
    has_linking_n,
    inflect_modifier,
    is_adjective,
    is_verb,
    lookup_lemma,
    split_adjective_ending,
)
from ufer.morphology.lexeme import InflectionError, Lexeme
from ufer.morphology.tokens import apply_edits, capitalize_first
from ufer.text.words import Occurrence

_FEMININE_SUFFIXES = ("ung", "heit", "keit", "schaft", "tion", "tät")
_WEAK_SUFFIXES = ("e", "ist", "ent", "ant")
_MIN_MODIFIER_LENGTH = 3
_MIN_HEAD_LENGTH = 5  # a shorter noun is often the end of a word by chance


class ParsedTerm(NamedTuple):
    """A noun with the words of its lexeme before and after it, as in *Rote Karte*."""

    noun: Noun
    attributes: tuple[str, ...] = ()
    suffix: str = ""


def build_term(lexeme: Lexeme, draft_form: str = "") -> ParsedTerm:
    """Return the paradigm of a noun lexeme. Its gender is "" if no source gives one.

    A lexeme that has several plurals and names none keeps the plural `draft_form`.
    """
    attributes, head, suffix = split_term(lexeme.lemma)
    gender = lexeme.gender[-1:]
    is_infinitive = is_verb(head.lower()) and not find_nouns(head)  # not Ein + Greifen
    paradigms = () if is_infinitive else find_paradigms(head) or _infer_paradigms(head)
    is_plural_form = bool(paradigms) and all(
        head in n.plurals and n.lemma != head for n in paradigms
    )
    if gender == "p" or (is_plural_form and not gender):
        return ParsedTerm(Noun(head, "p", head, head, head, (head,)), attributes, suffix)
    nouns = [
        noun
        for noun in paradigms
        if (noun.lemma == head or noun.genitive == ADJECTIVAL) and gender in ("", noun.gender)
    ] or [_derive_paradigm(head, gender)]
    plural = split_term(lexeme.plural)[1] if lexeme.plural else ""
    noun = next((noun for noun in nouns if plural in noun.plurals), nouns[0])
    plurals = [form for other in nouns if other.gender == noun.gender for form in other.plurals]
    plurals.sort(key=lambda form: form != draft_form)
    if draft_form not in plurals:
        plurals.sort(key=lambda form: f"{form}n" != draft_form)
    return ParsedTerm(
        noun._replace(plurals=(plural,) if plural else tuple(plurals)), attributes, suffix
    )


def _infer_paradigms(lemma: str) -> tuple[Noun, ...]:
    """Return the paradigms of an unlisted noun from its longest listed head or new spelling."""
    if lemma.endswith("ß"):  # Prozeß, as it was spelt until 1996
        return tuple(
            noun._replace(lemma=lemma, dative=lemma, accusative=lemma)
            for noun in find_paradigms(f"{lemma[:-1]}ss")
        )
    for offset in range(_MIN_MODIFIER_LENGTH, len(lemma) - _MIN_HEAD_LENGTH + 1):
        head = capitalize_first(lemma[offset:])
        if nouns := [noun for noun in find_nouns(head) if noun.lemma == head]:
            return tuple(noun.add_prefix(lemma[:offset]) for noun in nouns)
    return ()


def _infer_gender(lemma: str) -> str:
    """Return the gender that a noun's derivation determines, or "" if there is none."""
    text = lemma.lower()
    if text.endswith(_FEMININE_SUFFIXES):
        return "f"
    if is_verb(text) or text.endswith(("chen", "lein")):
        return "n"
    is_agent = text.endswith("er") and any(
        is_verb(f"{text[offset:-2]}en") for offset in range(len(text) - _MIN_HEAD_LENGTH)
    )
    return "m" * (is_agent or text.endswith(("ismus", "ator")))


def _derive_paradigm(lemma: str, gender: str) -> Noun:
    """Return the forms of an unlisted noun that its ending determines. Any other form is ""."""
    if not gender:
        gender = _infer_gender(lemma)
    if gender == "f":
        ending = "n" if lemma.endswith("e") else "en" * lemma.endswith(_FEMININE_SUFFIXES)
        return Noun(lemma, gender, lemma, lemma, lemma, (lemma + ending,) if ending else ())
    if gender == "m" and lemma.endswith(_WEAK_SUFFIXES):
        return Noun(lemma, gender, "", "", "", ())
    genitive = lemma if lemma.isupper() else "" if lemma[-1] in "sßxz" else f"{lemma}s"
    listed = [
        lemma + ending for ending in ("e", "en", "s") if lookup_lemma(lemma + ending) == lemma
    ]
    plurals = [lemma] if lemma.endswith(("er", "el", "chen")) else listed[:1]
    return Noun(lemma, gender, genitive, lemma, lemma, tuple(plurals))


def split_term(text: str) -> tuple[tuple[str, ...], str, str]:
    """Split a term at its head: the first capitalised word that no other one follows."""
    words = text.split(" ")
    is_capitalized = [word[:1].isupper() for word in words] + [False]
    head = next((i for i in range(len(words)) if is_capitalized[i] > is_capitalized[i + 1]), -1)
    head %= len(words)
    return tuple(words[:head]), words[head], "".join(f" {word}" for word in words[head + 1 :])


def replace_modifier(word: Occurrence, term: ParsedTerm, start: int, end: int) -> Occurrence:
    prefix, head = word.word[:start], word.word[end:]
    noun = attach_modifier(prefix, term).noun
    if term.attributes or term.suffix:
        raise InflectionError("a phrase cannot be a compound's modifier")
    if capitalize_first(head.lstrip("-")) in term.noun.get_forms("N", False) or any(
        term.noun.lemma.lower().endswith(n.lemma.lower())
        for n in find_nouns(capitalize_first(head))
    ):
        raise InflectionError(f"{term.noun.lemma!r} already has the head {head!r}")
    if head.startswith("-") and not noun.lemma.endswith(("ung", "heit", "keit", "tion", "schaft")):
        return apply_edits(word, noun.lemma + "n" * has_linking_n(noun) + head, {})
    modifier = inflect_modifier(term.noun, head)
    text = join_compound(noun.lemma[: -len(term.noun.lemma)], modifier) + head
    return apply_edits(word, text if word.word[0].isupper() else text.lower(), {})


def attach_modifier(modifier: str, term: ParsedTerm) -> ParsedTerm:
    """Return the compound of `modifier` and `term`, without repeating a part that both have."""
    if not modifier:
        return term
    if term.attributes or term.suffix:
        raise InflectionError("a phrase cannot be part of a compound")
    own = term.noun.lemma[: find_head_offset(term.noun.lemma)].lower()
    shared = modifier.lower().rstrip("-")
    if own and shared.endswith(own):
        modifier = modifier[: len(shared) - len(own)]
    elif term.noun.lemma.lower().startswith(shared.removesuffix("s")):
        modifier = ""
    elif shared.removesuffix("s").endswith(term.noun.lemma.lower()):
        raise InflectionError(f"{modifier!r} already has {term.noun.lemma!r}")
    return ParsedTerm(term.noun.add_prefix(modifier))


def decline_term(term: ParsedTerm, phrase: NounPhrase, cell: Cell) -> str:
    (case, gender), noun = cell, term.noun
    ending = get_adjective_ending(phrase.paradigm, cell)
    if noun.genitive == ADJECTIVAL:
        form = split_adjective_ending(noun.lemma)[0] + ending
    else:
        is_bare = not (phrase.paradigm or phrase.adjectives or term.attributes)
        form = next(
            iter(noun.get_forms("N" if is_bare and gender != "p" else case, gender == "p")), ""
        )
    if not form:
        raise InflectionError(f"the form of {noun.lemma!r} for {cell} is unknown")
    attributes = []
    for attribute in term.attributes:
        stem, old_ending = split_adjective_ending(attribute)
        is_declined = old_ending and (
            attribute.islower() or is_adjective(lookup_lemma(attribute.lower()))
        )
        attributes.append(stem + ending if is_declined else attribute)
    return " ".join([*attributes, form]) + term.suffix
