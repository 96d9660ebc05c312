"""Replace a German adjective or adverb by another with the same ending and degree."""

import regex

from ufer.morphology.german.case import infer_cases
from ufer.morphology.german.declension import CONTRACTIONS, DETERMINERS, get_adjective_ending
from ufer.morphology.german.syntax import Parse
from ufer.morphology.german.vocabulary import (
    find_lowercase_lemmas,
    find_paradigms,
    get_attributive_stem,
    is_adjective,
    lookup_lemma,
    split_adjective_ending,
)
from ufer.morphology.lexeme import InflectionError, Replacement
from ufer.morphology.tokens import apply_edits, is_sentence_start
from ufer.text.words import Occurrence

_IRREGULAR_DEGREES = {
    "gut": ("besser", "best"),
    "hoch": ("höher", "höchst"),
    "nah": ("näher", "nächst"),
    "nahe": ("näher", "nächst"),
    "groß": ("größer", "größt"),
}
_LAST_VOWEL = regex.compile(r"(?<![aeiou])[aou](?=[^aeiouäöü]+$)")


def replace_adjective(replacement: Replacement) -> list[Occurrence]:
    word, new = replacement.word, replacement.new.lemma
    form = word.word.lower()
    is_noun = word.word[0].isupper() and not is_sentence_start(word.sentence, word.start)
    if replacement.part or " " in form or (is_noun and find_paradigms(word.word)):
        raise InflectionError(f"{word.word!r} is not an adjective")
    lemmas = find_lowercase_lemmas(form)
    parse = Parse(word, form if lemmas else "schön")
    tag, target = parse.tags[parse.target], parse.target
    is_attribute = _precedes_noun(parse)
    if not (tag.startswith(("ADJ", "ADV", "VV(PP")) or is_attribute or len(parse.tokens) < 3):
        raise InflectionError(f"{word.word!r} is not an adjective in this sentence")
    if tag == "VV(PP)" and any(
        parse.lemmas[i] in ("haben", "werden") for i in parse.get_clause(target)
    ):
        raise InflectionError(f"{word.word!r} is a verb in this sentence")
    is_declined = is_attribute or tag == "ADJ(A)" or parse.words[target - 1] == "am"
    stem, ending = split_adjective_ending(form) if is_declined else (form, "")
    if (
        is_attribute
        and is_adjective(form)
        and get_attributive_stem(form) == form
        and not _is_adjectival(stem)
    ):
        stem, ending = form, ""
    degree = _get_degree(stem, lemmas | {lookup_lemma(stem)})
    if not is_declined:
        return [apply_edits(word, _get_degree_stem(new, degree) if degree else new, {})]
    if lookup_lemma(new) and not _is_adjectival(get_attributive_stem(new)):
        raise InflectionError(f"{new!r} cannot be declined")
    if not (ending and lemmas):
        endings = _infer_endings(parse)
        if ending not in endings and len(endings) != 1:
            raise InflectionError("the adjective's ending is ambiguous")
        ending = ending if ending in endings else endings.pop()
    return [apply_edits(word, _get_degree_stem(new, degree) + ending, {})]


def _is_adjectival(stem: str) -> bool:
    """Return whether `stem` is an adjective's attributive stem, in any degree, or a participle."""
    return stem in find_lowercase_lemmas(f"{stem}em") or bool(lookup_lemma(f"{stem}em"))


def _find_noun(parse: Parse) -> int | None:
    index = parse.target + 1
    while parse.is_attribute(index) or (
        parse.words[index] in (",", "und", "oder") and parse.is_attribute(index + 1)
    ):
        index += 1
    return index if parse.is_noun(index) else None


def _precedes_noun(parse: Parse) -> bool:
    """Return whether the target is an attribute, even if it lacks its ending."""
    target = parse.target
    if _find_noun(parse) is None:
        return False
    previous = parse.words[target - 1]
    is_inside = (
        previous in DETERMINERS or previous in CONTRACTIONS or parse.tags[target - 1] == "APPR"
    )
    return parse.tags[target] == "ADJ(A)" or (is_inside and not parse.is_attribute(target + 1))


def _infer_endings(parse: Parse) -> set[str]:
    head = _find_noun(parse)
    if head is None:
        raise InflectionError("the adjective's noun was not found")
    parse.tags[parse.target], parse.words[parse.target] = "CARD", "3"
    phrase = parse.parse_noun_phrase(head)
    if phrase.determiner is None and not (
        phrase.preposition
        or parse.is_boundary(phrase.start - 1)
        or parse.tags[phrase.start - 1] in ("PPER", "VV(FIN)", "VA(FIN)")
    ):
        raise InflectionError("the adjective's determiner was not found")
    cells = parse.get_cells(phrase)
    cases = "".join(dict.fromkeys(case for case, _ in cells))
    cases = infer_cases(parse, phrase, cases, all(gender == "p" for _, gender in cells))
    return {get_adjective_ending(phrase.paradigm, cell) for cell in cells if cell[0] in cases}


def _get_degree(stem: str, lemmas: frozenset[str]) -> int:
    """Return 0 for a positive, 1 for a comparative and 2 for a superlative."""
    candidates = {*lemmas, stem[:-2], stem[:-3]} - {stem}
    adjectives = [lemma for lemma in candidates if _is_adjectival(get_attributive_stem(lemma))]
    for lemma in (*_IRREGULAR_DEGREES, *sorted(adjectives)):
        for degree in (1, 2):
            if stem in _list_degree_stems(lemma, degree):
                return degree
    return 0


def _list_degree_stems(adjective: str, degree: int) -> list[str]:
    if adjective in _IRREGULAR_DEGREES:
        return [_IRREGULAR_DEGREES[adjective][degree - 1]]
    stem = get_attributive_stem(adjective) if degree == 1 else adjective
    mutated = _LAST_VOWEL.sub(lambda match: "äöü"["aou".index(match[0])], stem)
    suffixes = ("er",) if degree == 1 else ("st", "est")
    return [base + suffix for base in (stem, mutated) for suffix in suffixes]


def _get_degree_stem(adjective: str, degree: int) -> str:
    if not degree or adjective in ("nächst", "besser", "best"):
        return get_attributive_stem(adjective)
    for stem in _list_degree_stems(adjective, degree):
        if lookup_lemma(f"{stem}em") in (adjective, stem) or adjective in _IRREGULAR_DEGREES:
            return stem
    raise InflectionError(f"{adjective!r} has no listed form of degree {degree}")
