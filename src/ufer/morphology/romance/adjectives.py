"""Replace a French or Spanish adjective or adverb."""

from ufer.morphology.lexeme import InflectionError, Replacement
from ufer.morphology.romance.grammar import AgreementForms, Grammar
from ufer.morphology.romance.sentence import Sentence
from ufer.text.words import Occurrence


def replace_adjective(replacement: Replacement, grammar: Grammar) -> Occurrence:
    sentence, lemma = Sentence(replacement.word, grammar), replacement.new.lemma
    words, target = sentence.words, sentence.target
    old, new = grammar.find_adjective(words[target]), _find_paradigm(lemma, grammar)
    if not old or not new:
        raise InflectionError(f"{words[target]!r} or {lemma!r} is not a listed adjective")
    previous = sentence.skip_adverbs(target - 1, -1)
    if sentence.has_verb(previous, {grammar.perfect_auxiliary}) or words[previous] in (
        *grammar.clitics,
        *grammar.subject_persons,
    ):
        raise InflectionError(f"{words[target]!r} is a verb in this sentence")
    following = words[target + 1]
    is_prenominal = bool(sentence.find_determiner(previous)) or (
        words[previous] in grammar.prepositions and not grammar.is_function_word(following)
    )
    if is_prenominal and not (grammar.is_prenominal(new) and grammar.is_noun(following)):
        raise InflectionError(f"{lemma!r} does not precede its noun")
    if (
        words[target + 1] in grammar.governed_prepositions
        and old != new
        and sentence.has_verb(previous, grammar.copulas)
    ):
        raise InflectionError(f"{words[target + 1]!r} may depend on the old adjective")
    genders, numbers = old.get_genders(words[target]), old.get_numbers(words[target])
    noun = target + 1 if is_prenominal else _find_noun(sentence, previous)
    if noun is not None and (len(genders) > 1 or old == new):
        gender = (
            is_prenominal and _get_article_gender(sentence, previous)
        ) or sentence.get_noun_gender(noun)
        genders = {gender} if gender else genders
    if noun is not None and len(numbers) > 1 and words[noun][-1] not in "sxz":
        numbers = {False}
    elif noun is not None and len(numbers) > 1 and grammar.get_singulars(words[noun]):
        numbers = {True}
    forms = {new.get_form(gender, is_plural) for gender in genders for is_plural in numbers}
    if len(forms) != 1:
        raise InflectionError(f"the gender or number of {words[target]!r} is unknown")
    form = forms.pop()
    if is_prenominal:
        form = grammar.apply_sandhi(form, following, True, "".join(genders))
        if determiner := sentence.find_determiner(previous):
            sentence.changes[previous] = (
                determiner[1]
                if len(genders) > 1
                else determiner[0].get_form(genders.pop(), numbers.pop())
            )
    return sentence.render(form)


def replace_adverb(replacement: Replacement, grammar: Grammar) -> Occurrence:
    sentence = Sentence(replacement.word, grammar)
    word = sentence.words[sentence.target]
    if not grammar.is_adverb(word) or word in ("pas", "plus", "jamais", "no", "non"):
        raise InflectionError(f"{word!r} is not an adverb that can be replaced")
    return sentence.render(replacement.new.lemma)


def _find_paradigm(lemma: str, grammar: Grammar) -> AgreementForms | None:
    """Return an adjective's paradigm. A prepositional phrase, as *à la mode*, is invariable."""
    first, space, _ = lemma.partition(" ")
    if space:
        return AgreementForms(lemma, lemma, lemma, lemma) if first in grammar.prepositions else None
    is_regular = lemma.endswith(("o",) if grammar.code == "es" else ("ant", "é"))
    return grammar.find_adjective(lemma) or (
        grammar.inflect_participle(lemma) if is_regular else None
    )


def _get_article_gender(sentence: Sentence, index: int) -> str:
    genders = sentence.get_determiner_genders(index)
    return genders.pop() if len(genders) == 1 else ""


def _find_noun(sentence: Sentence, index: int) -> int | None:
    """Return the noun of the adjective after the token `index`, which may be a copula."""
    if sentence.has_verb(index, sentence.grammar.copulas):
        index -= 1
    determiner = index - 1
    is_simple = sentence.find_determiner(determiner) is not None
    is_complement = sentence.words[determiner] in sentence.grammar.contractions or (
        sentence.words[determiner - 1] == "de"
    )
    return index if is_simple and not is_complement and not sentence.is_boundary(index) else None
