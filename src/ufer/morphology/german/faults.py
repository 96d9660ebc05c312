"""German forms that are wrong under every reading of their sentence."""

from ufer.morphology.forms import conjugate_verb
from ufer.morphology.german.declension import DETERMINERS
from ufer.morphology.german.readings import is_undeclined_genitive
from ufer.morphology.german.syntax import Parse
from ufer.morphology.german.vocabulary import find_paradigms
from ufer.morphology.lexeme import Lexeme
from ufer.text.words import Occurrence


def is_misinflected(word: Occurrence, lexeme: Lexeme, pos: str) -> bool:
    """Detect *die Mütter* for nuts, *den Pumpe*, *ein defekt Lager* and *Festziehen Sie*."""
    parse = Parse(word)
    target = parse.target
    if pos == "n":
        return _is_misdeclined_noun(parse, word.word, lexeme)
    if pos == "v":
        is_separable = " " in conjugate_verb(lexeme.lemma, "de").get(("present", 5), "")
        is_command = target == 0 and word.after.startswith(" Sie ")
        return is_separable and is_command and parse.words[0] == lexeme.lemma

    return (
        pos == "adj"
        and word.word == lexeme.lemma
        and parse.words[target - 1] in DETERMINERS
        and parse.tags[target - 1] == "ART"
        and parse.tags[target + 1] == "NN"
        and not word.word.endswith(("a", "e", "er"))  # lila and siebziger are not declined
    )


def _is_misdeclined_noun(parse: Parse, form: str, lexeme: Lexeme) -> bool:
    nouns = [noun for noun in find_paradigms(form) if noun.lemma == lexeme.lemma]
    is_plural = bool(nouns) and not any(
        form in noun.get_forms(case, False) for noun in nouns for case in "NADG"
    )
    if is_plural and lexeme.plural and not form.startswith(lexeme.plural):
        return True
    phrase = parse.parse_noun_phrase(parse.target)
    is_contiguous = phrase.head - phrase.start == len(phrase.adjectives) + 1
    is_modifier = parse.is_noun(phrase.head + 1) or parse.words[phrase.head + 1] == "-"
    may_be_pronoun = "," in parse.words[max(0, phrase.start - 2) : phrase.start]
    if not (nouns and phrase.paradigm and is_contiguous) or is_modifier or may_be_pronoun:
        return False
    if parse.tags[phrase.start] not in ("ART", "APPRART") and phrase.article[:4] != "kein":
        return False  # "das", "ihr" and "dieses" may be pronouns
    is_agreeing = any(
        article == phrase.article and form in noun.get_forms(case, gender == "p")
        for (case, gender), article in phrase.paradigm.items()
        for noun in find_paradigms(form)
        if gender in ("p", noun.gender)
    )
    has_one_gender = bool(lexeme.gender) or len({noun.gender for noun in nouns}) == 1
    return has_one_gender and (not is_agreeing or is_undeclined_genitive(parse, phrase))
