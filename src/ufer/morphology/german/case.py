"""The case of a German noun phrase whose form is ambiguous, from its role in the clause."""

from itertools import dropwhile, takewhile
from typing import NamedTuple

from ufer.morphology.forms import AUXILIARY, conjugate_verb, find_slots
from ufer.morphology.german.declension import PREPOSITION_CASES, RELATIVE
from ufer.morphology.german.syntax import NounPhrase, Parse
from ufer.morphology.german.valency import (
    COPULAS,
    DATIVE_VERBS,
    DITRANSITIVE_VERBS,
    INTRANSITIVE_VERBS,
    SPEECH_VERBS,
)

_PRONOUN_CASES = {
    pronoun: cases
    for cases, pronouns in {
        "N": "ich du er wir man wer jemand niemand",
        "A": "mich dich ihn wen",
        "D": "mir dir ihm ihnen wem",
        "NA": "sie es was dies alles nichts",
        "AD": "sich uns euch",
        "ND": "ihr",
    }.items()
    for pronoun in pronouns.split()
}
_TIME_NOUNS = tuple("Tag Nacht Woche Wochenende Monat Jahr Zeit Stunde Minute Weile Mal".split())


class Argument(NamedTuple):
    """A noun phrase or pronoun that no preposition or other noun governs."""

    start: int
    cases: str
    is_pronoun: bool
    is_plural: bool = False


def infer_cases(parse: Parse, phrase: NounPhrase, cases: str, is_plural: bool) -> str:
    """Return those of `cases` that the phrase's context allows, the most probable first."""
    if governed := PREPOSITION_CASES.get(phrase.preposition):
        allowed = "".join(case for case in governed if case in cases)
        return allowed if governed == "AD" else allowed[:1]
    if len(cases) == 1:
        return cases
    if (conjunct := find_previous_conjunct(parse, phrase)) and (
        shared := _infer_conjunct_cases(parse, conjunct, cases)
    ):
        return shared
    clause = parse.get_clause(phrase.head)
    verb = parse.get_main_verb(clause)
    following = list(takewhile(lambda i: not parse.is_verb(i), clause[clause.index(phrase.head) :]))
    conjuncts = list(dropwhile(lambda index: parse.tags[index] != "KON", following))
    others = [a for a in find_arguments(parse, clause, phrase) if a.start not in conjuncts]
    takes_dative = verb in DATIVE_VERBS | DITRANSITIVE_VERBS and not any(
        "D" in other.cases and "N" not in other.cases for other in others
    )
    if "G" in cases and follows_noun(parse, phrase):
        is_after_subject = [other.start for other in others] == [
            parse.parse_noun_phrase(phrase.start - 1).start
        ] and not parse.has_finite_verb([i for i in clause if i > phrase.head][:1])
        if "D" in cases and takes_dative and verb in DATIVE_VERBS and is_after_subject:
            return "DG"
        if "N" in cases and not any("N" in other.cases for other in others) and verb:
            return "NG"
        return "G"
    if "D" in cases and parse.words[phrase.head + 1] in ("zufolge", "gegenüber", "gemäß"):
        return "D"
    cases = cases.replace("G", "") or cases
    if len(cases) == 1:
        return cases
    role = _infer_role(parse, phrase, clause, others, is_plural)
    if "D" in cases and (
        not set(role) & set(cases) or (role == "A" and verb in DATIVE_VERBS and takes_dative)
    ):
        return "D"
    return "".join(case for case in role if case in cases) or cases


def is_only_subject(parse: Parse, phrase: NounPhrase) -> bool:
    """Return whether the phrase opens a sentence whose verb has no other candidate for subject."""
    clause = parse.get_clause(phrase.head)
    verb = parse.get_main_verb(clause)
    before_conjunction = list(takewhile(lambda index: parse.tags[index] != "KON", clause))
    return (
        phrase.start == 0
        and not phrase.preposition
        and bool(verb)
        and verb not in DATIVE_VERBS | DITRANSITIVE_VERBS
        and not any(
            "N" in other.cases for other in find_arguments(parse, before_conjunction, phrase)
        )
    )


def follows_noun(parse: Parse, phrase: NounPhrase) -> bool:
    index = phrase.start - 1
    is_partitive = parse.tags[index] in ("PIS", "CARD") and parse.words[index] != "man"
    return not phrase.preposition and (parse.is_noun(index) or is_partitive)


def find_previous_conjunct(parse: Parse, phrase: NounPhrase) -> NounPhrase | None:
    """Return the noun phrase that `phrase` is coordinated with, or is in apposition to."""
    link = phrase.start - 1
    is_link = parse.words[link] in ("und", "oder", "sowie", ",") and parse.is_noun(link - 1)
    if not is_link:
        return None
    if link - 1 not in parse.get_clause(phrase.head) or parse.tags[phrase.head][:4] == "PREL":
        return None
    return parse.parse_noun_phrase(_find_first_noun(parse, link - 1))


def get_verb_number(parse: Parse, clause: list[int]) -> bool | None:
    """Return whether the clause's finite verb is plural, or None if that is unknown."""
    numbers = {person > 2 for person in _get_verb_persons(parse, clause) if person != 4}
    return numbers.pop() if len(numbers) == 1 else None


def find_arguments(parse: Parse, clause: list[int], excluded: NounPhrase) -> list[Argument]:
    """Return the clause's subjects and objects, other than the phrase `excluded`."""
    arguments = []
    for index in clause:
        word, tag = parse.words[index], parse.tags[index]
        if excluded.start <= index <= excluded.head or parse.tags[index - 1] in ("APPR", "KOKOM"):
            continue
        if word in _PRONOUN_CASES and tag not in ("PPOSAT", "PIAT"):
            arguments.append(Argument(index, _PRONOUN_CASES[word], True))
        elif tag in ("PDS", "PIS") or parse.is_relative_pronoun(index):
            cases = {"der": "N", "den": "A"}.get(word) or "".join(
                dict.fromkeys(case for (case, _), form in RELATIVE.items() if form == word)
            )
            arguments.append(Argument(index, cases or "NA", True))
        elif parse.is_noun(index) and _find_first_noun(parse, index) == index:
            phrase = parse.parse_noun_phrase(index)
            cells = parse.get_cells(phrase)
            cases = "".join(dict.fromkeys(case for case, _ in cells))
            is_dependent = (
                phrase.preposition
                or (
                    parse.words[phrase.start - 1] in ("als", "wie")
                    and parse.tags[phrase.start - 1] != "KOUS"
                )
                or ("G" in cases and follows_noun(parse, phrase))
                or find_previous_conjunct(parse, phrase)
                or _is_apposition(parse, phrase)
                or (parse.lemmas[index] in _TIME_NOUNS and "A" in cases)
            )
            if not is_dependent:
                is_plural = all(gender == "p" for _, gender in cells)
                arguments.append(Argument(phrase.start, cases, False, is_plural))
    return arguments


def _is_apposition(parse: Parse, phrase: NounPhrase) -> bool:
    """Return whether the phrase starts a verbless segment between commas, inside a clause."""
    segment = parse.get_segment(phrase.head)
    return (
        parse.words[phrase.start - 1] == ","
        and segment[0] != parse.get_clause(phrase.head)[0]
        and not any(map(parse.is_verb, segment))
    )


def _find_first_noun(parse: Parse, index: int) -> int:
    """Return the first of the nouns in a name or title, such as *Präsident Jacques Chirac*."""
    while parse.is_noun(index - 1) and parse.tags[index] == "NE":
        index -= 1
    return index


def _infer_conjunct_cases(parse: Parse, conjunct: NounPhrase, cases: str) -> str:
    """Return the cases of a previous conjunct, or of the phrase that it is an attribute of."""
    cells = parse.get_cells(conjunct)
    own = "".join(dict.fromkeys(case for case, _ in cells))
    is_plural = all(gender == "p" for _, gender in cells)
    inferred = infer_cases(parse, conjunct, own, is_plural or is_coordinated(parse, conjunct))
    return "".join(case for case in inferred if case in cases)


def is_coordinated(parse: Parse, phrase: NounPhrase) -> bool:
    """Return whether a conjunction or comma links the phrase to another in its clause."""
    clause = parse.get_clause(phrase.head)
    for index in clause[clause.index(phrase.head) :]:
        if parse.is_verb(index):
            break
        if parse.tags[index] == "KON" or (parse.words[index + 1] == "," and index + 2 in clause):
            return True
    return phrase.start - 2 in clause and parse.tags[phrase.start - 1] == "KON"


def _get_verb_persons(parse: Parse, clause: list[int]) -> set[int]:
    for index in filter(parse.is_finite, clause):
        lemma, word = parse.lemmas[index].lower(), parse.words[index]
        particle = conjugate_verb(lemma, "de").get(("present", 0), "").partition(" ")[2]
        form = f"{word.removeprefix(particle)} {particle}".strip()
        slots = find_slots(form, lemma, "de")
        persons = {person for row, person in slots if row.startswith(("present", "pret", "konj"))}
        if index == 0:  # a sentence does not start with a subjunctive
            persons = {person for row, person in slots if row == "present"} or persons
        return persons or ({5} if word.endswith("n") else set())
    return set()


def _infer_role(
    parse: Parse, phrase: NounPhrase, clause: list[int], others: list[Argument], is_plural: bool
) -> str:
    """Return N for a subject or predicative, A for an object, or both if that is ambiguous."""
    verb = parse.get_main_verb(clause)
    finite = next(filter(parse.is_finite, clause), None)
    has_zu = any(parse.tags[index] in ("PTKZU", "VV(IZU)") for index in clause)
    if finite is None and parse.is_subordinate(clause) and not has_zu:
        finite = clause[-1]  # the tagger took it for an infinitive or a participle
    if parse.words[phrase.start - 1] in ("als", "wie") and parse.tags[phrase.start - 1] != "KOUS":
        return "NA" if any("A" in other.cases for other in others) else "N"
    if not verb:
        return "N" if clause[0] == 0 or parse.words[clause[0] - 1] in ":(" else "NA"
    finite_verbs = list(filter(parse.is_finite, clause))
    if any(parse.tags[i][1] != "M" or not parse.is_verb(i - 1) for i in finite_verbs[1:]):
        return "NA"  # the clause boundaries are uncertain; "bekommen sollen" is one verb
    if _is_apposition(parse, phrase):
        return "NA"
    subjects = [other for other in others if "N" in other.cases]
    if subjects and parse.lemmas[phrase.head].endswith(_TIME_NOUNS) and verb != "sein":
        return "A" if subjects[0].is_pronoun or subjects[0].start < phrase.start else "NA"
    has_subject = any(other.cases == "N" for other in others)
    if (
        verb not in COPULAS
        and parse.words[clause[0]] in ("und", "oder")
        and finite == clause[0] + 1
    ):
        return "A"  # the subject is that of the previous clause
    is_infinitive_phrase = finite is None and has_zu  # it has no subject
    if verb in COPULAS or (
        not (has_subject or is_infinitive_phrase) and _has_no_object(parse, clause, verb)
    ):
        return "N"
    if finite is None or has_subject:
        is_initial = phrase.start == 0 and finite is None and not has_zu
        return "NA" if is_initial and parse.words[clause[-1] + 1] == "," else "A"
    if verb == "geben" and any(parse.words[index] in ("es", "s") for index in clause):
        return "A"
    persons = _get_verb_persons(parse, clause)
    has_plural_subject = any(other.is_plural and other.start < phrase.start for other in subjects)
    may_be_plural = is_coordinated(parse, phrase) and not has_plural_subject
    follows_conjunction = any(parse.tags[i] == "KON" for i in clause[1:] if i < phrase.start)
    if follows_conjunction and persons == {3, 5} and phrase.head < finite and not is_plural:
        return "NA"  # the phrase may be the second half of the subject
    if persons and (5 if is_plural else 2) not in persons and not may_be_plural:
        return "A"
    is_verb_first = finite == clause[0] + (parse.tags[clause[0]] == "KON")
    if not subjects:
        if "IMP" in parse.tags[finite]:
            return "A"
        if parse.tags[clause[0]] == "KON" and finite == clause[-1]:
            return "AN"
        if is_verb_first and parse.words[clause[0] - 1] == "," and verb not in SPEECH_VERBS:
            previous = parse.get_clause(clause[0] - 2)  # the subject may be in that clause
            return "N" if parse.tags[previous[0]] in ("KOUS", "KOUI", "PWAV") else "NA"
        is_initial = is_verb_first and parse.words[clause[0] - 1] != ","
        return "AN" if is_initial and parse.words[clause[-1] + 1] in ".!" else "N"
    if 5 not in persons and persons:
        subjects = [other for other in subjects if not other.is_plural]
    if not subjects or any(other.cases == "A" for other in others):
        follows_name = any(parse.tags[o.start] == "NE" and o.start < phrase.start for o in others)
        return "NA" if follows_name else "N"  # a name's number is a guess
    first = subjects[0]
    if first.start < phrase.start:
        is_bare_noun = parse.tags[first.start] in ("NN", "NE") and clause[0] < first.start < finite
        is_ambiguous_pronoun = first.is_pronoun and parse.words[first.start] == "die"
        if is_bare_noun or is_ambiguous_pronoun:
            return "AN"  # the noun may be part of an earlier phrase, and "die" an object
        is_open = parse.words[first.start] in ("es", "das", "was", "dies")
        return (
            "AN" if is_open and (first.start < finite or parse.words[first.start] != "es") else "A"
        )
    if phrase.head < finite < first.start and first.start == finite + 1 and not first.is_pronoun:
        return "NA"  # a fronted object is followed by the verb and the subject
    is_inverted = parse.words[first.start] == "sie" and first.start == finite + 1
    if is_inverted and parse.tokens[first.start].text == "Sie":
        return "AN"
    return "AN" if is_inverted or (first.is_pronoun and phrase.start == phrase.head) else "N"


def _has_no_object(parse: Parse, clause: list[int], verb: str) -> bool:
    """Return whether the clause is passive or intransitive."""
    verbs = [index for index in clause if parse.is_verb(index)]
    auxiliaries = {parse.lemmas[index] for index in verbs if parse.tags[index][1] == "A"}
    has_participle = any(parse.tags[index] == "VV(PP)" for index in verbs)
    if "lassen" in (parse.lemmas[index] for index in verbs):
        return False
    if "sein" in auxiliaries or (has_participle and auxiliaries == {"werden"}):
        return True
    is_unaccusative = conjugate_verb(verb, "de").get(AUXILIARY) == "sein"
    has_pronoun = any(parse.words[index] == "sie" for index in clause)
    return (is_unaccusative or verb in INTRANSITIVE_VERBS) and not has_pronoun
