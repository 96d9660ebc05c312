"""Replace a French or Spanish noun, and inflect the words before it."""

from ufer.morphology.lexeme import InflectionError, Lexeme, Replacement
from ufer.morphology.romance.agreement import Agreement
from ufer.morphology.romance.grammar import AgreementForms, Grammar
from ufer.morphology.romance.sentence import Sentence
from ufer.text.words import Occurrence


def replace_noun(replacement: Replacement, grammar: Grammar) -> Occurrence:
    sentence, new = Sentence(replacement.word, grammar), replacement.new
    words, target = sentence.words, sentence.target
    old_head = _find_head(words[target], grammar)
    start, paradigms = _parse_phrase(sentence)
    is_bare = start == target and words[start - 1] not in grammar.prepositions
    is_verb = bool(grammar.find_verbs(old_head)) and (
        not grammar.is_noun(old_head)
        or words[target - 1] in (*grammar.clitics, *grammar.subject_persons)
    )
    if is_bare and is_verb:
        raise InflectionError(f"{old_head!r} is a verb")
    is_plural = _get_number(sentence, paradigms, old_head, replacement.is_plural)
    if new.gender.endswith("p") and not is_plural:
        raise InflectionError(f"{new.lemma!r} has no singular")
    gender = new.gender[:1].strip("pn") or grammar.get_noun_gender(_find_head(new.lemma, grammar))
    has_context = any(map(str.isalpha, replacement.word.before + replacement.word.after))
    if not gender and has_context:
        raise InflectionError(f"the gender of {new.lemma!r} is unknown")
    for index, paradigm in paradigms.items():
        sentence.changes[index] = paradigm.get_form(gender, is_plural)
        if not sentence.changes[index]:
            raise InflectionError(f"{words[index]!r} has no form for the noun's number")
    if _get_old_gender(sentence, paradigms, old_head, replacement) != gender:
        is_shared = words[target + 1] in grammar.conjunctions and grammar.is_noun(words[target + 2])
        if (
            is_shared
            and paradigms
            and not is_plural
            and not grammar.is_function_word(words[target + 2])
        ):
            raise InflectionError("a second noun may share the determiner")
        if (
            start == target
            and sentence.find_determiner(target - 2)
            and not grammar.is_function_word(words[target - 1])
        ):
            raise InflectionError("an unknown word separates the noun from its determiner")
        Agreement(sentence, start, gender, is_plural).update()
    return sentence.render(_inflect_term(new, is_plural, grammar), gender, is_noun=True)


def _find_head(term: str, grammar: Grammar) -> str:
    """Return the noun of a term: the first word, unless that is a prenominal adjective."""
    first, *rest = term.split()
    adjective = grammar.find_adjective(first) if rest else None
    is_adjective = adjective and grammar.is_prenominal(adjective)
    return rest[0] if is_adjective and not grammar.is_function_word(rest[0]) else first


def _parse_phrase(sentence: Sentence) -> tuple[int, dict[int, AgreementForms]]:
    """Return the index of the phrase's first token, and the paradigm of each that agrees."""
    grammar, words = sentence.grammar, sentence.words
    paradigms: dict[int, AgreementForms] = {}
    index = sentence.target - 1
    while not sentence.is_boundary(index):
        if determiner := sentence.find_determiner(index):
            paradigms[index] = determiner[0]
            if words[index - 1] in grammar.predeterminer and words[index] not in (
                "du",
                "au",
                "aux",
            ):
                index -= 1
                paradigms[index] = grammar.predeterminer
            return index, paradigms
        is_modifier = bool(paradigms) and (
            grammar.is_adverb(words[index])
            or (words[index] in grammar.conjunctions and sentence.find_adjective(index - 1))
        )
        if adjective := sentence.find_adjective(index):
            paradigms[index] = adjective
        elif not (
            is_modifier
            or words[index] in (*grammar.numerals, "même", "mêmes")
            or words[index][0].isdigit()
        ):
            break
        index -= 1
    start = sentence.target
    while start - 1 in paradigms and (
        grammar.is_prenominal(paradigms[start - 1]) or words[start - 2] in grammar.prepositions
    ):
        start -= 1
    while words[start - 1] in grammar.numerals or words[start - 1][:1].isdigit():
        start -= 1
    return start, {index: value for index, value in paradigms.items() if index >= start}


def _get_number(
    sentence: Sentence, paradigms: dict[int, AgreementForms], head: str, is_plural: bool | None
) -> bool:
    """Return whether the phrase is plural: by its determiner, else its noun, else `is_plural`."""
    for index in sorted(paradigms):
        determiner = sentence.find_determiner(index)
        numbers = paradigms[index].get_numbers(
            determiner[1] if determiner else sentence.words[index]
        )
        if len(numbers) == 1:
            return numbers.pop()
    if sentence.words[sentence.target - 1] in sentence.grammar.numerals:
        return True
    if sentence.grammar.get_singulars(head):
        return True
    is_known = sentence.grammar.lookup_lemma(head)
    return bool(is_plural) and (not is_known or head.endswith(("s", "x", "z")))


def _get_old_gender(
    sentence: Sentence,
    paradigms: dict[int, AgreementForms],
    head: str,
    replacement: Replacement,
) -> str:
    """Return the gender that the draft's phrase agrees in, or "" if it is unknown."""
    grammar = sentence.grammar
    listed = (replacement.old.gender[:1] if replacement.old else "") or grammar.get_noun_gender(
        head
    )
    if grammar.code == "es" and listed == "f" and head.startswith(("a", "á", "ha")):
        return listed
    for index, paradigm in paradigms.items():
        if sentence.find_determiner(index):
            genders = sentence.get_determiner_genders(index)
        else:
            genders = paradigm.get_genders(sentence.words[index])
        if len(genders) == 1:
            return genders.pop()
    return listed


def _inflect_term(lexeme: Lexeme, is_plural: bool, grammar: Grammar) -> str:
    """Return a term's plural: that of its noun and adjectives, up to the first preposition."""
    if not is_plural or lexeme.gender.endswith("p"):
        return lexeme.lemma
    if lexeme.plural:
        return lexeme.plural
    words, head = lexeme.lemma.split(" "), _find_head(lexeme.lemma, grammar)
    if not lexeme.gender and grammar.get_singulars(head):
        return lexeme.lemma
    for index, word in enumerate(words):
        if (grammar.is_function_word(word) and index) or "'" in word or "’" in word:
            break
        if word == head:
            words[index] = grammar.pluralize(word)
        elif adjective := grammar.find_adjective(grammar.full_forms.get(word, word)):
            words[index] = adjective[adjective.index(grammar.full_forms.get(word, word)) % 2 + 2]
        elif word.islower():
            raise InflectionError(f"the plural of {lexeme.lemma!r} is unknown")
    return " ".join(words)
