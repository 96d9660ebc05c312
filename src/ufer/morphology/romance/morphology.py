"""The `Morphology` of French and Spanish."""

from ufer.morphology.base import Morphology, get_case_variants
from ufer.morphology.lexeme import InflectionError, Lexeme, Replacement
from ufer.morphology.romance.adjectives import replace_adjective, replace_adverb
from ufer.morphology.romance.french import FrenchGrammar
from ufer.morphology.romance.nouns import replace_noun
from ufer.morphology.romance.spanish import SpanishGrammar
from ufer.morphology.romance.verbs import replace_verb
from ufer.text.languages import Language
from ufer.text.words import Occurrence

_REPLACERS = {"n": replace_noun, "v": replace_verb, "adj": replace_adjective, "adv": replace_adverb}
_ENGLISH_WORDS = frozenset("the and of to is with for in it you that this was from by".split())
"""Words that simplemma's dictionaries list from quoted English titles."""


class RomanceMorphology(Morphology):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        grammar = self._grammar = FrenchGrammar() if language.code == "fr" else SpanishGrammar()
        self.function_words = frozenset(
            {*grammar.determiners, *grammar.contractions, *grammar.prepositions, "se", *"dls"}
        )

    def _find_lemmas(self, word: str) -> set[str]:
        grammar = self._grammar
        lemmas = super()._find_lemmas(word)
        form = get_case_variants(word)[-1]
        adjective = grammar.find_adjective(grammar.full_forms.get(form, form))
        lemmas |= {*grammar.find_verbs(form), *grammar.get_singulars(form), *(adjective or ())[:1]}
        return lemmas | {lemma.removesuffix("se") for lemma in lemmas if lemma.endswith("rse")}

    def _get_key(self, lemma: str) -> str:
        key = lemma.lower()
        return key.removesuffix("se") if self.language.code == "es" and key.endswith("rse") else key

    def _is_known_part(self, word: str) -> bool:
        grammar, form = self._grammar, word.lower()
        return form not in _ENGLISH_WORDS and (
            super()._is_known_part(word)
            or f"{form}'" in grammar.full_forms
            or grammar.is_noun(form)
            or bool(grammar.find_verbs(form) or grammar.find_adjective(form))
        )

    def _guess_pos(self, text: str) -> str:
        grammar = self._grammar
        lemma, is_reflexive = grammar.split_reflexive(Lexeme(text))
        first = lemma.split(" ")[0]
        if is_reflexive or grammar.is_verb(first):
            return "v"
        if " " in lemma:
            return "n"
        if grammar.is_adverb(first):
            return "adv"
        adjective = grammar.find_adjective(first)
        if not adjective or adjective.masculine != first:
            return "n"
        if grammar.code == "fr":
            return "n" if grammar.is_noun(first) and not grammar.is_prenominal(adjective) else "adj"
        has_adverb = grammar.lookup_lemma(f"{adjective.feminine}mente")
        return (
            "adj"
            if has_adverb or (grammar.find_verbs(first) and first.endswith(("ado", "ido")))
            else "n"
        )

    def _replace(self, replacement: Replacement) -> list[Occurrence]:
        word = replacement.word
        is_hyphenated = (word.before[-1:] == "-" and word.before[-2:-1].isalpha()) or (
            word.after[:1] == "-" and replacement.pos != "v"
        )
        if replacement.part or is_hyphenated:
            raise InflectionError("a part of a compound cannot be replaced")
        if replacement.pos not in _REPLACERS or (
            replacement.pos != "n" and not any(map(str.isalnum, word.before + word.after))
        ):
            return super()._replace(replacement)
        return [_REPLACERS[replacement.pos](replacement, self._grammar)]
