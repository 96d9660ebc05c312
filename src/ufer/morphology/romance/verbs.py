"""Replace a French or Spanish verb by another in the same form."""

from ufer.morphology.forms import AUXILIARY, PAST_PARTICIPLE, Slot, conjugate_verb, find_slots
from ufer.morphology.lexeme import InflectionError, Replacement
from ufer.morphology.romance.grammar import NONFINITE_ROWS, Grammar
from ufer.morphology.romance.sentence import Sentence
from ufer.text.words import Occurrence


def replace_verb(replacement: Replacement, grammar: Grammar) -> Occurrence:
    sentence = Sentence(replacement.word, grammar)
    words, target = sentence.words, sentence.target
    form = words[target]
    lemma, is_reflexive = grammar.split_reflexive(replacement.new)
    verb, _, complement = lemma.partition(" ")
    old_lemma, was_reflexive = grammar.split_reflexive(replacement.old or replacement.new)
    old_verbs = [v for v in grammar.find_verbs(form) if v == old_lemma] or grammar.find_verbs(form)
    paradigm = conjugate_verb(verb, grammar.code)
    is_noun = (
        sentence.find_determiner(target - 1)
        and words[target - 2] not in grammar.subject_persons
        and grammar.is_noun(form)
    )
    if not old_verbs or not paradigm or is_noun or (replacement.old and " " in old_lemma):
        raise InflectionError(f"{form!r} is not a simple verb")
    if complement and (
        complement.split()[0] not in grammar.prepositions - grammar.governed_prepositions
        or words[target + 1] in grammar.adverbs
        or replacement.word.after.startswith("-")
    ):
        raise InflectionError(f"the complement of {lemma!r} has no position")
    auxiliary = _find_auxiliary(sentence)
    has_reflexive = _has_reflexive(sentence, target if auxiliary is None else auxiliary)
    if is_reflexive != (has_reflexive or bool(replacement.old and was_reflexive)):
        raise InflectionError("only one of the verbs is reflexive")
    if verb not in old_verbs:
        _check_valency(sentence, old_verbs[0], verb, auxiliary is not None and not is_reflexive)
    forms = set()
    for old in old_verbs:
        slots = find_slots(form, old, grammar.code)
        old_participle, new_participle = grammar.get_participle(old), grammar.get_participle(verb)
        is_participle = old_participle and form in old_participle
        finite = [slot for slot in slots if slot != PAST_PARTICIPLE]
        if (
            old_participle
            and new_participle
            and is_participle
            and (auxiliary is not None or not finite)
        ):
            forms.add(new_participle[old_participle.index(form)])
        elif auxiliary is None:
            forms |= {paradigm.get(slot, "") for slot in _filter_slots(sentence, finite)}
    if len(forms) != 1 or "" in forms:
        raise InflectionError(f"the form of {form!r} is ambiguous")
    return sentence.render(f"{forms.pop()} {complement}".strip())


def _find_auxiliary(sentence: Sentence) -> int | None:
    grammar = sentence.grammar
    index = sentence.skip_adverbs(sentence.target - 1, -1)
    lemmas = {grammar.perfect_auxiliary, "être", "ser", "estar"}
    is_participle = sentence.find_adjective(sentence.target) is not None
    return index if is_participle and sentence.has_verb(index, lemmas) else None


def _has_reflexive(sentence: Sentence, verb: int) -> bool:
    words = sentence.words
    pairs = (("je", "me"), ("tu", "te"), ("nous", "nous"), ("vous", "vous"))
    return "se" in words[max(0, verb - 2) : verb] or (words[verb - 2], words[verb - 1]) in pairs


def _check_valency(sentence: Sentence, old: str, new: str, has_auxiliary: bool) -> None:
    """Refuse a verb that may not take the complements and the auxiliary that the clause has."""
    grammar = sentence.grammar
    following = sentence.words[sentence.skip_adverbs(sentence.target + 1)]
    auxiliaries = {conjugate_verb(verb, grammar.code).get(AUXILIARY) for verb in (old, new)}
    if has_auxiliary and len(auxiliaries) > 1:
        raise InflectionError("the verbs take different auxiliaries")
    if {old, new} & {*grammar.copulas, grammar.perfect_auxiliary} - {"encontrar", "seguir"}:
        raise InflectionError("the verb is a copula or an auxiliary")
    if grammar.is_transitive(old) and grammar.is_transitive(new) is False:
        raise InflectionError(f"{new!r} takes no object")
    is_object = following == "des" and grammar.is_transitive(new)
    if (following in grammar.governed_prepositions and not is_object) or grammar.is_verb(following):
        raise InflectionError(f"{following!r} may depend on the old verb")


def _filter_slots(sentence: Sentence, slots: list[Slot]) -> list[Slot]:
    """Return those of `slots` that the subject pronoun and the position allow."""
    grammar, index = sentence.grammar, sentence.target - 1
    if nonfinite := [slot for slot in slots if slot[0] in NONFINITE_ROWS]:
        return nonfinite
    while sentence.words[index] in (*grammar.clitics, "le", "la", "les", "en"):
        index -= 1
    person = grammar.subject_persons.get(sentence.words[index])
    commands = [slot for slot in slots if slot[0] == "imperative"]
    if commands and index < 0 and grammar.code == "fr":
        return commands
    slots = [slot for slot in slots if slot not in commands]
    slots = (
        [slot for slot in slots if slot[1] == person]
        or [slot for slot in slots if slot[1] in (2, 5)]
        or slots
    )
    indicative = [slot for slot in slots if not slot[0].startswith("subjunctive")]
    may_be_subjunctive = "que" in sentence.words[: sentence.target]
    return (slots if may_be_subjunctive else indicative or slots) or commands
