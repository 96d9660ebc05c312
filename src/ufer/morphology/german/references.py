"""The pronouns that agree with a German noun, and must change with its gender."""

from ufer.morphology.german.case import find_arguments, infer_cases
from ufer.morphology.german.declension import (
    DETERMINERS,
    PERSONAL,
    POSSESSIVE_STEMS,
    PREPOSITION_CASES,
    RELATIVE,
    WELCHER,
)
from ufer.morphology.german.syntax import SENTENCE_ENDS, NounPhrase, Parse
from ufer.morphology.german.valency import COPULAS
from ufer.morphology.lexeme import InflectionError
from ufer.morphology.tokens import Edits

_IMPERSONAL_VERBS = (
    "geben",
    "gehen",
    "handeln",
    "kommen",
    "heißen",
    "regnen",
    "gelten",
    "gelingen",
)


def update_references(
    parse: Parse, phrase: NounPhrase, case: str, old: str, new: str
) -> list[Edits]:
    """Return the alternative edits that make pronouns agree with gender `new` instead of `old`."""
    if old == new:
        return [{}]
    _check_pronouns(parse, phrase, old)
    possessives = _update_possessives(parse, phrase, case, old, new)
    return [possessives | edits for edits in _update_relative_pronoun(parse, phrase, old, new)]


def _may_have_gender(parse: Parse, index: int, genders: str) -> bool:
    """Return whether the token is a noun, other than the target, of one of `genders`."""
    if not parse.is_noun(index) or index == parse.target:
        return False
    if parse.tags[index] == "NE" and parse.is_noun(index - 1):
        return False
    return any(gender in genders for _, gender in parse.get_cells(parse.parse_noun_phrase(index)))


def _find_sentence_end(parse: Parse, index: int) -> int:
    while parse.words[index] and parse.words[index] not in SENTENCE_ENDS - {";", ":"}:
        index += 1
    return index


def _update_relative_pronoun(parse: Parse, phrase: NounPhrase, old: str, new: str) -> list[Edits]:
    clause = parse.get_clause(phrase.head)
    comma = next(
        i
        for i in range(phrase.head + 1, len(parse.words))
        if parse.words[i] in ("", ",", *SENTENCE_ENDS)
    )
    index = comma + 1 + (parse.words[comma + 1] in PREPOSITION_CASES)
    if parse.words[comma] != "," or (comma - 1 not in clause and parse.words[comma - 1] != ")"):
        return [{}]
    is_demonstrative = parse.words[index] in RELATIVE.values() and parse.is_finite(index + 1)
    if not (parse.is_relative_pronoun(index) or (is_demonstrative and parse.words[index] != "das")):
        return [{}]
    word = parse.words[index]
    paradigm = WELCHER if word.startswith("welch") else RELATIVE
    pronoun = NounPhrase(index, index, preposition=parse.words[index - 1] * (index > comma + 1))
    relative_clause = parse.get_clause(index)
    cells = [cell for cell, form in paradigm.items() if form == word]
    if word.endswith("er") and not pronoun.preposition:
        arguments = find_arguments(parse, relative_clause, pronoun)
        has_subject = any("N" in argument.cases and argument.is_pronoun for argument in arguments)
        is_dative = has_subject or (old == "f" and any("N" in a.cases for a in arguments))
        cells = [cell for cell in cells if cell[0] == "N" or (is_dative and cell[0] == "D")]
    genders = "".join(gender for _, gender in cells)
    cases = "".join(case for case, gender in cells if gender == old)
    between = [i for i in clause if phrase.head < i < comma]
    if not cases or any(_may_have_gender(parse, i, genders) for i in between):
        return [{}]
    if cases != "G":
        cases = infer_cases(parse, pronoun, cases, old == "p")
    if not cases:
        return [{}]
    following = parse.words[relative_clause[-1] + 1 : relative_clause[-1] + 3]
    if "und" in following and set(following) & set(paradigm.values()):
        raise InflectionError("a second relative clause may refer to the noun")
    return [
        {parse.tokens[index].span: paradigm[case, new]}
        | _update_possessives(parse, pronoun, case, old, new)
        for case in cases
    ]


def _update_possessives(parse: Parse, phrase: NounPhrase, case: str, old: str, new: str) -> Edits:
    """Update the possessives in a subject's clause, and the one in *die Bank und ihre Kunden*."""
    old_stem, new_stem = POSSESSIVE_STEMS[old], POSSESSIVE_STEMS[new]
    clause = parse.get_clause(phrase.head)
    if parse.get_main_verb(clause) in COPULAS and any(
        other.start < phrase.start for other in find_arguments(parse, clause, phrase)
    ):
        return {}  # the phrase is a predicative
    genders = "mn" if old_stem == "sein" else "fp"
    edits: Edits = {}
    for index in range(clause[0], _find_sentence_end(parse, phrase.head)):
        token = parse.tokens[index]
        is_possessive = parse.tags[index] == "PPOSAT" and token.text.startswith(old_stem)
        if not is_possessive or old_stem == new_stem or phrase.start <= index <= phrase.head:
            continue
        is_attribute = index == phrase.head + 1 and token.text.endswith(("es", "er"))
        if token.text not in DETERMINERS or is_attribute or (index < phrase.head and case != "N"):
            continue
        pronouns = [
            form for (_, gender), form in PERSONAL.items() if gender in genders and form != "es"
        ]
        own_start = parse.get_clause(index)[0]
        has_rival = any(
            _may_have_gender(parse, i, genders) or parse.words[i] in pronouns for i in range(index)
        )
        has_earlier_rival = any(
            parse.words[i] in pronouns or parse.tags[i] == "NE" for i in range(index)
        )
        is_adjacent = index == phrase.head + 2 and parse.words[index - 1] in ("und", "mit", "samt")
        is_subject = case == "N" and (
            index in clause or (parse.is_finite(own_start + 1) and parse.tags[own_start] == "KON")
        )
        if (is_subject and not has_earlier_rival) or (is_adjacent and not has_rival):
            edits[token.span] = new_stem + token.text.removeprefix(old_stem)
        elif not has_rival or (
            is_subject and index in clause and parse.get_main_verb(clause) != "sein"
        ):
            raise InflectionError(f"{token.text!r} may refer to the noun")
    return edits


def _check_pronouns(parse: Parse, phrase: NounPhrase, old: str) -> None:
    """Refuse if the noun is the only antecedent of a later personal or demonstrative pronoun."""
    paradigms = PERSONAL, DETERMINERS["dieser"]
    forms = {form for row in paradigms for (_, gender), form in row.items() if gender == old}
    clause = parse.get_clause(phrase.head)
    for index in range(_find_sentence_end(parse, phrase.head)):
        word = parse.tokens[index].text if index else parse.words[0]
        if word not in forms or parse.tags[index] not in ("PPER", "PDS"):
            continue
        if index < phrase.head or index in clause:
            if word != "es":
                return
            continue
        own_clause = parse.get_clause(index)
        if word == "es" and (
            parse.get_main_verb(own_clause) in _IMPERSONAL_VERBS
            or parse.words[own_clause[-1] + 1] == ","
        ):
            continue
        genders = old + "p" * (word in ("sie", "diese")) + "mn" * (word in ("ihm", "diesem"))
        is_subject = not phrase.preposition
        rivals = [
            i
            for i in range(index)
            if _may_have_gender(parse, i, genders)
            and not (is_subject and parse.parse_noun_phrase(i).preposition)
        ]
        if not rivals:
            raise InflectionError(f"{word!r} may refer to the noun")
