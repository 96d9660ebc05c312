"""English morphology: number, verb forms, and *a* or *an*."""

from functools import cache
from typing import TYPE_CHECKING

import regex

from ufer.morphology.base import Morphology
from ufer.morphology.forms import conjugate_verb, find_slots, load_lexicon
from ufer.morphology.lexeme import InflectionError, Replacement
from ufer.morphology.tokens import apply_edits, copy_case
from ufer.text.words import Occurrence

if TYPE_CHECKING:
    import inflect

_ARTICLE = regex.compile(r"""(?ir)\b(an?)\s+(?:["“‘'*_]|<[^<>]*>)*\Z""")
_COUNT_DETERMINER = regex.compile(r"(?ir)\b(?:an?|each|every|another|one)\s+(?:\w+\s+)?\Z")
_PLURAL_DETERMINER = regex.compile(r"(?ir)\b(?:these|those|many|several|both|two|three)\s+\Z")
_PERFECT_AUXILIARY = regex.compile(
    r"(?ir)(?:\b(?:ha(?:s|ve|d|ving)|is|are|was|were|be|been|being)|['’]ve)(?:\s+(?:not|\w+ly|never|already))?\s+\Z"
)
_POS_TAGS = {"N": "n", "V": "v", "A": "adj", "Adv": "adv"}


@cache
def _load_inflector() -> inflect.engine:
    import inflect

    return inflect.engine()


class EnglishMorphology(Morphology):
    function_words = frozenset("a an the of to oneself one's".split())

    def _find_lemmas(self, word: str) -> set[str]:
        form, lexicon = word.lower(), load_lexicon("en")
        singulars = {form[:-1], form[:-2], f"{form[:-3]}y", f"{form[:-3]}f", f"{form[:-3]}fe"}
        nouns = {
            lemma
            for lemma in singulars
            if form.endswith("s") and "N" in lexicon.get(lemma, ()) and _pluralize(lemma) == form
        }
        return super()._find_lemmas(word) | nouns

    def _guess_pos(self, text: str) -> str:
        entries = load_lexicon("en").get(text, ())
        return next((pos for tag, pos in _POS_TAGS.items() if tag in entries), "n")

    def _replace(self, replacement: Replacement) -> list[Occurrence]:
        word, pos = replacement.word, replacement.pos
        if replacement.part:
            raise InflectionError("a part of a compound cannot be replaced")
        lexicon = load_lexicon("en")
        form = word.word.lower()
        lemmas = self.get_lemmas(form.rpartition(" ")[2])
        tags = {_POS_TAGS.get(tag) for lemma in lemmas for tag in lexicon.get(lemma, ())}
        if tags and pos not in tags:
            raise InflectionError(f"{form!r} is not of the part of speech {pos!r}")
        if pos == "n":
            text = self._inflect_noun(replacement, form)
        elif pos == "v":
            text = _inflect_verb(replacement, form, lemmas)
        elif form.endswith(("er", "est")) and len(lemmas) > 1:
            raise InflectionError(f"{form!r} is a comparative or superlative")
        else:
            text = replacement.new.lemma
        article = _ARTICLE.search(word.before)
        if not article:
            return [apply_edits(word, text, {})]
        expected = _load_inflector().a(text).partition(" ")[0]
        return [apply_edits(word, text, {article.span(1): copy_case(expected, article[1])})]

    def _inflect_noun(self, replacement: Replacement, form: str) -> str:
        word, new = replacement.word, replacement.new
        head = form.partition(" of ")[0].rpartition(" ")[2]
        plurals = {_pluralize(lemma) for lemma in self.get_lemmas(head) - {head}}
        is_open = not self.is_known(head) or _pluralize(head) == head
        needs_singular = bool(_COUNT_DETERMINER.search(word.before))
        is_plural = head in plurals or (
            is_open
            and not needs_singular
            and bool(replacement.is_plural or _PLURAL_DETERMINER.search(word.before))
        )
        is_mass = load_lexicon("en").get(new.lemma, {}).get("N", {}).get("cnt") == "no"
        if (is_mass and (is_plural or needs_singular)) or (new.gender == "p" and not is_plural):
            raise InflectionError(f"{new.lemma!r} does not have the number of {form!r}")
        text = (
            new.lemma if not is_plural or new.gender == "p" else new.plural or _pluralize(new.lemma)
        )
        if word.after[:1] in ("'", "’") and is_plural and text.endswith("s") != head.endswith("s"):
            raise InflectionError("the possessive ending would change")
        return text


def _pluralize(noun: str) -> str:
    return _load_inflector().plural_noun(noun)


def _inflect_verb(replacement: Replacement, form: str, lemmas: frozenset[str]) -> str:
    verb, space, particle = replacement.new.lemma.partition(" ")
    paradigm, lexicon = conjugate_verb(verb, "en"), load_lexicon("en")
    slots = {
        slot
        for lemma in lemmas
        if "V" in lexicon.get(lemma, ())
        for slot in find_slots(form, lemma, "en")
    }
    participle = {slot for slot in slots if slot[0] == "past_participle"}
    if _PERFECT_AUXILIARY.search(replacement.word.before):
        slots = participle or slots
    else:
        slots = slots - participle or slots
    forms = {paradigm.get(slot, "") for slot in slots}
    if len(forms) != 1 or "" in forms or (particle and replacement.word.after[:1] == " "):
        raise InflectionError(f"the form of {form!r} or the position of a particle is ambiguous")
    return forms.pop() + space + particle
