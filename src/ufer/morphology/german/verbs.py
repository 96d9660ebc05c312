"""Replace a German verb by another in the same form, and move separable particles."""

from collections.abc import Mapping
from itertools import takewhile

from ufer.morphology.forms import (
    AUXILIARY,
    INFINITIVE,
    PAST_PARTICIPLE,
    Slot,
    conjugate_verb,
)
from ufer.morphology.german.case import find_arguments
from ufer.morphology.german.declension import CONTRACTIONS, DETERMINERS, PREPOSITION_CASES
from ufer.morphology.german.syntax import NounPhrase, Parse
from ufer.morphology.german.valency import (
    COPULAS,
    DATIVE_VERBS,
    GOVERNED_PREPOSITIONS,
    INTRANSITIVE_VERBS,
)
from ufer.morphology.german.vocabulary import (
    PARTICLES,
    find_lowercase_lemmas,
    find_paradigms,
    is_verb,
    lookup_lemma,
    split_adjective_ending,
)
from ufer.morphology.lexeme import InflectionError, Lexeme, Replacement
from ufer.morphology.tokens import Edits, apply_edits, is_sentence_start
from ufer.text.words import Occurrence

_ZU_INFINITIVE: Slot = ("zu_infinitive", 0)
_PRESENT_PARTICIPLE: Slot = ("present_participle", 0)
_FINITE_ROWS = ("present", "preterite", "konjunktiv1", "konjunktiv2", "imperative")
_MODALS = ("können", "müssen", "sollen", "wollen", "dürfen", "mögen", "lassen", "haben")
_TWO_PARADIGMS = ("hängen", "schaffen", "schleifen", "wiegen", "erschrecken", "weichen", "senden")
"""Verbs whose past forms are strong in one sense and weak in another."""
_REFLEXIVES = {"ich": ("mich", "mir"), "du": ("dich", "dir"), "wir": ("uns",), "ihr": ("euch",)}
_SUBJECT_PERSONS = {"ich": 0, "du": 1, "wir": 3, "ihr": 4}


def replace_verb(replacement: Replacement) -> list[Occurrence]:
    word, new = replacement.word, replacement.new
    form = word.word.lower()
    if replacement.part or " " in form:
        raise InflectionError("only a whole single word can be replaced by a verb")
    lemmas = sorted(filter(is_verb, find_lowercase_lemmas(form)))
    if any(verb != form == conjugate_verb(verb, "de")[PAST_PARTICIPLE] for verb in lemmas):
        lemmas = [verb for verb in lemmas if verb != form or form.startswith("ge")]
    is_initial = is_sentence_start(word.sentence, word.start)
    if (not lemmas and lookup_lemma(form)) or (
        word.word[0].isupper() and not (is_initial and (lemmas or not find_paradigms(word.word)))
    ):
        raise InflectionError(f"{word.word!r} is not a verb")
    parse = Parse(word, form if lemmas else "prüfen")
    target, clause = parse.target, parse.get_clause(parse.target)
    paradigm = _build_paradigm(new)
    stem, ending = split_adjective_ending(form)
    if parse.is_attribute(target) and ending:
        slot = _PRESENT_PARTICIPLE if stem.endswith("nd") else PAST_PARTICIPLE
        if new.lemma.startswith("sich ") or (
            _is_intransitive(new.lemma) and slot == PAST_PARTICIPLE
        ):
            raise InflectionError(f"{new.lemma!r} has no attributive participle")
        return [apply_edits(word, _get_form(paradigm, slot) + ending, {})]
    old_lemma = replacement.old.lemma.split()[-1] if replacement.old else ""
    particle = _find_particle(parse, clause, lemmas, old_lemma)
    prefix = "" if particle is None else parse.words[particle]
    lemmas = [lemma for lemma in lemmas if prefix + lemma == old_lemma] or lemmas
    slots = _filter_slots(parse, clause, _find_form_slots(form, lemmas) if lemmas else None)
    if len({_get_form(paradigm, slot) for slot in slots}) != 1:
        raise InflectionError(f"the form of {word.word!r} is ambiguous")
    slot = slots[0]
    old = next((lemma for lemma in lemmas if slot in _find_form_slots(form, [lemma])), "")
    _check_valency(parse, clause, old and prefix + old, replacement, slot)
    text, edits = _position_verb(parse, clause, _get_form(paradigm, slot), slot, particle)
    if not lemmas and target == 0 and slot == ("present", 5) and parse.words[1] != "sie":
        text += " Sie"
    return [apply_edits(word, text, edits)]


def _build_paradigm(lexeme: Lexeme) -> Mapping[Slot, str]:
    """Conjugate a lexeme. A finite form is followed by a space and whatever separates from it."""
    *complement, verb = lexeme.lemma.removeprefix("sich ").split()
    if complement and (complement[0] in {"es", *DETERMINERS} or not complement[0].islower()):
        raise InflectionError(f"{lexeme.lemma!r} has its own object")
    paradigm = conjugate_verb(verb, "de")
    if not paradigm:
        raise InflectionError(f"{verb!r} is not an infinitive")
    particle = lexeme.particle
    if particle and not paradigm["present", 0].endswith(f" {particle}"):
        base = conjugate_verb(verb.removeprefix(particle), "de")
        paradigm = {
            slot: f"{form} {particle}"
            if slot[0] in _FINITE_ROWS
            else particle + form.replace(" ", "")
            for slot, form in base.items()
        } | {AUXILIARY: paradigm[AUXILIARY]}
    if verb.startswith("miss"):
        paradigm = {slot: form.replace("miß", "miss") for slot, form in paradigm.items()}
    separated = paradigm["present", 5].partition(" ")
    if separated[2] and not particle and not is_verb(separated[0]):
        raise InflectionError(f"the particle of {verb!r} is unknown")
    if verb.endswith(_TWO_PARADIGMS):
        paradigm = {
            slot: form
            for slot, form in paradigm.items()
            if slot[0] not in ("preterite", "konjunktiv2", "past_participle")
        }
    if not complement:
        return paradigm
    return {
        slot: " ".join(
            [form.split()[0], *complement, *form.split()[1:]]
            if slot[0] in _FINITE_ROWS
            else [*complement, form]
        )
        for slot, form in paradigm.items()
    }


def _get_form(paradigm: Mapping[Slot, str], slot: Slot) -> str:
    if slot not in paradigm:
        raise InflectionError(f"the form for {slot} is uncertain")
    return paradigm[slot]


def _join_particle(form: str) -> str:
    verb, _, particle = form.partition(" ")
    return particle + " " * (" " in particle or is_verb(particle)) + verb


def _find_form_slots(form: str, lemmas: list[str]) -> list[Slot]:
    return [
        slot
        for lemma in lemmas
        for slot, value in conjugate_verb(lemma, "de").items()
        if slot != AUXILIARY
        and form == (_join_particle(value) if slot[0] in _FINITE_ROWS else value)
    ]


def _find_particle(parse: Parse, clause: list[int], lemmas: list[str], old: str) -> int | None:
    """Return the index of the separated particle of the target, whose lemma may be `old`."""
    for index in takewhile(
        lambda i: not parse.is_finite(i), (i for i in clause if i > parse.target)
    ):
        word = parse.tokens[index].text
        is_final = parse.is_boundary(index + 1) or parse.tags[index + 1] in ("KON", "KOKOM")
        is_tagged = parse.tags[index] == "PTKVZ"
        if (is_final or is_tagged) and any(word + lemma == old for lemma in lemmas):
            return index
        if is_tagged or (is_final and word in PARTICLES):
            is_listed = any(is_verb(word + lemma) for lemma in lemmas)
            if old or not is_listed or word in ("wieder", "weiter"):
                raise InflectionError(f"{word!r} may be the verb's particle")
            return index
    return None


def _filter_slots(parse: Parse, clause: list[int], slots: list[Slot] | None) -> list[Slot]:
    """Return those of `slots` that fit the clause. None stands for a word that is not German."""
    target = parse.target
    if parse.words[target - 1] == "zu" and (slots is None or INFINITIVE in slots):
        return [_ZU_INFINITIVE]
    auxiliaries = {
        parse.lemmas[i] for i in clause if i != target and parse.tags[i].startswith(("VA", "VM"))
    }
    is_final = parse.is_boundary(target + 1) or parse.tags[target + 1][:1] in ("V", "K")
    is_initial = parse.is_boundary(target - 1) or parse.tags[target - 1] == "KON"
    if slots is None:
        if parse.words[target + 1] in ("werden", "worden") and len(auxiliaries) > 1:
            return [PAST_PARTICIPLE]
        if parse.words[target - 1] in PREPOSITION_CASES or parse.tags[target - 1] == "ART":
            raise InflectionError("an unknown word after a preposition or article is no verb")
        if "sein" in auxiliaries and not parse.words[target].endswith(("t", "en", "ed")):
            raise InflectionError("an unknown word after a copula may be an adjective")
        if auxiliaries and is_final and "werden" not in auxiliaries:
            return [PAST_PARTICIPLE if auxiliaries & {"haben", "sein"} else INFINITIVE]
        is_command = target == 0 and parse.words[clause[-1] + 1] in (".", "!") and not auxiliaries
        has_subject = any(parse.words[i] in ("ich", "du", "er", "wir", "man") for i in clause)
        is_only_verb = not any(parse.is_verb(i) for i in clause if i != target)
        if is_command and is_only_verb and not has_subject:
            return [("present", 5)]
        raise InflectionError("the form of an unknown verb cannot be inferred")
    finite = [slot for slot in slots if slot[0] in _FINITE_ROWS]
    nonfinite = [slot for slot in slots if slot not in finite]
    if auxiliaries and (is_final or not finite):
        if {INFINITIVE, PAST_PARTICIPLE} <= set(slots) and "werden" not in auxiliaries:
            return [PAST_PARTICIPLE if auxiliaries & {"haben", "sein"} else INFINITIVE]
        return nonfinite or finite
    is_verb_final = parse.is_subordinate(clause) and is_final
    if nonfinite and is_final and not is_verb_final:
        arguments = find_arguments(parse, clause, NounPhrase(target, target))
        has_subject = any(a.cases in ("N", "NA") and a.is_pronoun for a in arguments)
        is_sentence = parse.words[target + 1] in (".", ",") and len(arguments) == 1
        if not finite or not (has_subject or (is_sentence and parse.tags[clause[0]] == "ART")):
            return nonfinite
    persons = {_SUBJECT_PERSONS.get(parse.words[i]) for i in clause if parse.tags[i] == "PPER"}
    is_command = is_initial and not persons - {None} and parse.words[clause[-1] + 1] != "?"
    candidates = (
        [slot for slot in finite if slot[1] in persons and slot[0] != "imperative"]
        or [slot for slot in finite if is_command and target == 0 and slot[0] == "imperative"]
        or [slot for slot in finite if slot[1] in (2, 5)]
        or [slot for slot in finite if is_command and slot == ("present", 0)]
    )
    if candidates == [("present", 0)] and 0 not in persons:
        return [("imperative", 0)]
    indicative = [slot for slot in candidates if not slot[0].startswith("konjunktiv")]
    if {slot[1] for slot in candidates} == {5} and _follows_singular_subject(parse, clause):
        return [(row, 2) for row, _ in indicative or candidates]
    return indicative or candidates


def _follows_singular_subject(parse: Parse, clause: list[int]) -> bool:
    """Return whether the clause starts with a masculine nominative and then the target."""
    if parse.words[clause[0]] != "der" or not parse.is_noun(parse.target - 1):
        return False
    phrase = parse.parse_noun_phrase(parse.target - 1)
    return phrase.start == clause[0] and ("N", "m") in parse.get_cells(phrase)


def _is_intransitive(verb: str) -> bool:
    return verb in INTRANSITIVE_VERBS or verb in DATIVE_VERBS or verb in COPULAS


def _check_valency(
    parse: Parse, clause: list[int], old: str, replacement: Replacement, slot: Slot
) -> None:
    """Refuse a verb that does not take the complements and the auxiliary that the clause has."""
    new = replacement.new.lemma.split()[-1]
    is_reflexive = replacement.new.lemma.startswith("sich ")
    words = {parse.words[index] for index in clause}
    pronouns = words & {"sich"}.union(*(_REFLEXIVES.get(word, ()) for word in words))
    if not words & _SUBJECT_PERSONS.keys() and parse.target == 0:
        pronouns |= words & {"dich", "euch"}
    if is_reflexive != bool(pronouns) or (
        is_reflexive and pronouns & {"mir", "dir"} and old != new
    ):
        raise InflectionError("only one of the verbs is reflexive")
    if old == new:
        return
    if " " in (replacement.old.lemma.removeprefix("sich ") if replacement.old else ""):
        raise InflectionError("the old verb is part of a phrase")
    others = [i for i in clause if i != parse.target and parse.tags[i].startswith("VV")]
    if {old, new} & {*COPULAS, *_MODALS} - {"haben"} or (others and slot[0] in _FINITE_ROWS):
        raise InflectionError("the verb governs another verb or a predicative")
    auxiliary = "haben" if is_reflexive else conjugate_verb(new, "de")[AUXILIARY]
    old_auxiliary = "haben" if is_reflexive else conjugate_verb(old, "de").get(AUXILIARY, "haben")
    is_intransitive = auxiliary == "sein" or _is_intransitive(new)
    was_intransitive = old_auxiliary == "sein" or _is_intransitive(old)
    lemmas = {parse.lemmas[i] for i in clause if i != parse.target}
    if slot == PAST_PARTICIPLE and (
        auxiliary != old_auxiliary or (is_intransitive and "werden" in lemmas)
    ):
        raise InflectionError("the verbs take different auxiliaries")
    arguments = find_arguments(parse, clause, NounPhrase(parse.target, parse.target))
    has_object = len(arguments) > 1 + is_reflexive or any("N" not in a.cases for a in arguments)
    if (old in DATIVE_VERBS) != (new in DATIVE_VERBS) or (
        is_intransitive != was_intransitive and (has_object or was_intransitive)
    ):
        raise InflectionError("the verbs take different objects")
    prepositions = {
        CONTRACTIONS.get(word, (word.removeprefix("dar").removeprefix("da"),))[0] for word in words
    }
    old_governed = GOVERNED_PREPOSITIONS.get(old, frozenset()) & prepositions
    new_governed = GOVERNED_PREPOSITIONS.get(new, frozenset())
    needs_preposition = new_governed and has_object and new not in ("halten", "suchen", "führen")
    if old_governed - new_governed or (needs_preposition and not new_governed & prepositions):
        raise InflectionError("the verbs govern different prepositions")


def _position_verb(
    parse: Parse, clause: list[int], form: str, slot: Slot, particle: int | None
) -> tuple[str, Edits]:
    """Return the text at the verb's position, and the edits for *zu* and the particle."""
    target, tokens = parse.target, parse.tokens
    if slot == _ZU_INFINITIVE and parse.words[target - 1] == "zu":
        if form.startswith("zu "):
            return form.removeprefix("zu "), {}
        return form, {(tokens[target - 1].start, tokens[target - 1].end + 1): ""}
    if slot[0] not in _FINITE_ROWS:
        if particle is not None:
            raise InflectionError("a non-finite verb is followed by a particle")
        return form, {}
    verb, _, new_particle = form.partition(" ")
    if particle is not None:
        start, end = tokens[particle].span
        start -= not new_particle and tokens[particle - 1].end < start
        return verb, {(start, end): new_particle}
    if not new_particle:
        return verb, {}
    old_verb = conjugate_verb(parse.lemmas[target], "de").get(("present", 5), "")
    is_joined = " " in old_verb and not parse.is_boundary(target - 1)
    if is_joined or (parse.is_subordinate(clause) and not parse.is_boundary(target - 1)):
        return _join_particle(form), {}
    _check_verb_second(parse, clause)
    end = tokens[_find_clause_end(parse, clause)].end
    sentence = parse.sentence
    while (tag_end := _skip_closing_mark(sentence, end)) > end:
        end = tag_end
    if end == tokens[target].end:
        return form, {}
    return verb, {(end, end): f" {new_particle}"}


def _check_verb_second(parse: Parse, clause: list[int]) -> None:
    """Refuse unless the finite target is certainly in first or second position."""
    preceding = [index for index in clause if index < parse.target]
    arguments = find_arguments(parse, preceding, NounPhrase(parse.target, parse.target))
    is_introduced = any(parse.tags[i] in ("KOUS", "KOKOM", "PRELS") for i in preceding[:2])
    is_final = parse.is_boundary(parse.target + 1) or parse.tags[parse.target + 1] == "KON"
    is_continuation = parse.tags[clause[0]] == "KON" or parse.words[clause[0] - 1] == ","
    if len(arguments) > 1 or (is_final and (is_introduced or is_continuation)):
        raise InflectionError("the verb may be in final position")


def _skip_closing_mark(sentence: str, offset: int) -> int:
    if sentence.startswith("</", offset):
        return sentence.find(">", offset) + 1
    return offset + sentence.startswith(tuple("\"“”«»‘'*_`]"), offset)


def _find_clause_end(parse: Parse, clause: list[int]) -> int:
    """Return the index of the token that a separated particle follows."""
    following = [index for index in clause if index >= parse.target]
    if any(parse.is_verb(index) or parse.tags[index] == "KOUS" for index in following[1:]):
        raise InflectionError("the end of the clause is uncertain")
    end = following[-1]
    if parse.words[end + 1] in ("-", "–", "(", ")") or parse.words[end] in ("und", "oder"):
        raise InflectionError("the end of the clause is uncertain")
    return end
