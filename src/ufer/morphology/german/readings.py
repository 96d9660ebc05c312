"""The case and number that a German noun phrase has in the draft."""

from ufer.morphology.german.case import (
    find_arguments,
    follows_noun,
    get_verb_number,
    infer_cases,
    is_coordinated,
    is_only_subject,
)
from ufer.morphology.german.declension import (
    CELLS,
    PREPOSITION_CASES,
    RELATIVE,
    Cell,
)
from ufer.morphology.german.noun_table import Noun
from ufer.morphology.german.syntax import NounPhrase, Parse
from ufer.morphology.german.valency import DATIVE_VERBS, DITRANSITIVE_VERBS
from ufer.morphology.german.vocabulary import (
    PARTICLES,
)
from ufer.morphology.lexeme import InflectionError, Replacement

MASS_QUANTIFIERS = ("viel", "wenig", "etwas", "bisschen")


def find_readings(
    parse: Parse, phrase: NounPhrase, form: str, nouns: tuple[Noun, ...], replacement: Replacement
) -> list[Cell]:
    """Return the cells that the phrase may be in. `nouns` are the paradigms of its noun `form`."""
    is_correction = not nouns or replacement.new.lemma in (noun.lemma for noun in nouns)
    cells = _find_cells(parse, phrase, form, nouns, is_correction)
    if is_correction and is_undeclined_genitive(parse, phrase):
        cells = [("G", gender) for _, gender in cells]
    if phrase.article == "der" and is_only_subject(parse, phrase):
        return [("N", "m")]  # a draft may give a feminine noun the wrong article
    readings: dict[bool, list[Cell]] = {}
    for is_plural in {gender == "p" for _, gender in cells}:
        subset = [cell for cell in cells if (cell[1] == "p") == is_plural]
        cases = infer_cases(parse, phrase, "".join(dict.fromkeys(c for c, _ in subset)), is_plural)
        readings[is_plural] = [next(cell for cell in subset if cell[0] == case) for case in cases]
    if len(readings) > 1:
        return readings[_choose_number(parse, phrase, readings, replacement.is_plural)]
    (is_plural,) = readings
    if nouns and is_plural not in _get_numbers(form, nouns):
        raise InflectionError("the noun and its determiner differ in number")
    return readings[is_plural]


def _get_numbers(form: str, nouns: tuple[Noun, ...]) -> set[bool]:
    """Return the values of `is_plural` that a noun form allows."""
    return {
        is_plural
        for noun in nouns
        for is_plural in (False, True)
        if any(form in noun.get_forms(case, is_plural) for case in "NADG")
        and (is_plural or noun.gender != "p")
    }


def _find_cells(
    parse: Parse, phrase: NounPhrase, form: str, nouns: tuple[Noun, ...], is_correction: bool
) -> list[Cell]:
    """Return the cells that the phrase's words allow. A constraint that none meets is skipped."""
    paradigm, preposition = phrase.paradigm, phrase.preposition
    governed = PREPOSITION_CASES.get(preposition, "NADG")
    cells = [cell for cell in paradigm or CELLS if cell[0] in governed]
    by_article = [cell for cell in cells if not paradigm or paradigm[cell] == phrase.article]
    may_be_particle = preposition in PARTICLES and not is_correction
    if not by_article and (
        governed == "AD" or preposition in ("seit", "während") or may_be_particle
    ):
        raise InflectionError(f"the case after {preposition!r} is unknown")
    is_bare = not (paradigm or phrase.adjectives)  # a bare singular has no case ending
    by_noun = [
        (case, gender)
        for case, gender in by_article
        for noun in nouns
        if gender in ("p", noun.gender)
        and form
        in ((noun.lemma,) if is_bare and gender != "p" else noun.get_forms(case, gender == "p"))
    ]
    if nouns and not parse.filter_by_adjectives(phrase, by_noun):
        _check_simple_phrase(parse, phrase, form, nouns)
        if (
            not paradigm
            and any(parse.words[i].endswith(("e", "en")) for i in phrase.adjectives)
            and not is_correction
        ):
            raise InflectionError("the determiner of a weak adjective was not found")
    by_attributes = parse.filter_by_adjectives(phrase, by_article)
    if (
        by_attributes
        and not is_correction
        and not {gender == "p" for _, gender in by_attributes} & _get_numbers(form, nouns)
    ):
        raise InflectionError("the noun and its attributes differ in number")
    by_number = [cell for cell in by_article if (cell[1] == "p") in _get_numbers(form, nouns)]
    cells = list(dict.fromkeys(by_noun)) or by_number or by_article or cells
    cells = parse.filter_by_adjectives(phrase, cells) or cells
    if is_bare and not preposition:
        return [cell for cell in cells if cell[0] != "G"] or cells
    return cells


def is_undeclined_genitive(parse: Parse, phrase: NounPhrase) -> bool:
    """Detect the last phrase of *Ein Lager beschädigt die Welle die Pumpe*, which has no role."""
    clause = parse.get_clause(phrase.head)
    if phrase.article not in ("die", "das") or not follows_noun(parse, phrase):
        return False
    previous = parse.parse_noun_phrase(phrase.start - 1)
    arguments = find_arguments(parse, clause, phrase)
    return (
        clause == list(range(clause[0], phrase.head + 1))
        and len(arguments) == 2
        and arguments[1].start == previous.start
        and previous.paradigm is not None
        and all({"N", "A"} & set(argument.cases) for argument in arguments)
    )


def _check_simple_phrase(
    parse: Parse, phrase: NounPhrase, form: str, nouns: tuple[Noun, ...]
) -> None:
    """Refuse a phrase that does not agree, if the fault may be the parser's and not the draft's."""
    is_contiguous = phrase.head - phrase.start == len(phrase.adjectives) + bool(phrase.paradigm)
    may_be_pronoun = (
        phrase.article in RELATIVE.values()
        and "," in parse.words[max(0, phrase.start - 1 - bool(phrase.preposition)) : phrase.start]
    )
    is_base_form = any(
        form in (noun.lemma, *noun.get_forms("D", True), *noun.plurals) for noun in nouns
    )
    is_modifier = parse.is_noun(phrase.head + 1) or parse.is_attribute(phrase.head + 1)
    if not is_contiguous or may_be_pronoun or is_modifier or not is_base_form:
        raise InflectionError("the noun does not agree with the words before it")


def _choose_number(
    parse: Parse, phrase: NounPhrase, readings: dict[bool, list[Cell]], is_plural: bool | None
) -> bool:
    """Return whether a phrase whose form fits both numbers is plural."""
    clause = parse.get_clause(phrase.head)
    previous = parse.words[phrase.head - 1]
    if previous in MASS_QUANTIFIERS or previous == "1":
        return False
    if parse.tags[phrase.head - 1] == "CARD" and not previous.endswith("."):
        return True
    cases = {number: {case for case, _ in cells} for number, cells in readings.items()}
    if not phrase.preposition:
        if cases[True] == {"G"} != cases[False] and not follows_noun(parse, phrase):
            return False
        arguments = find_arguments(parse, clause, phrase)
        if cases[True] == {"D"} and cases[False] == {"A"}:  # den Studenten
            verb = parse.get_main_verb(clause)
            has_object = len(arguments) > 1 and all(a.cases != "D" for a in arguments)
            return verb in DATIVE_VERBS or (verb in DITRANSITIVE_VERBS and has_object)
        verb_number = get_verb_number(parse, clause)
        has_subject = any("N" in other.cases for other in arguments)
        if (
            verb_number is not None
            and "N" in cases[verb_number]
            and not is_coordinated(parse, phrase)
        ) and (not has_subject or phrase.start == clause[0]):
            return verb_number
    return bool(is_plural)
