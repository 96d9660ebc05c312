"""German morphology."""

from collections.abc import Iterable
from dataclasses import replace

from ufer.morphology.base import Morphology, get_case_variants
from ufer.morphology.forms import find_slots
from ufer.morphology.german import labels
from ufer.morphology.german.adjectives import replace_adjective
from ufer.morphology.german.declension import CONTRACTIONS, DETERMINERS, PREPOSITION_CASES
from ufer.morphology.german.faults import is_misinflected
from ufer.morphology.german.noun_table import ADJECTIVAL, find_nouns, load_english_words
from ufer.morphology.german.nouns import replace_noun
from ufer.morphology.german.verbs import replace_verb
from ufer.morphology.german.vocabulary import (
    PARTICLES,
    find_lowercase_lemmas,
    find_modifier_lemmas,
    find_paradigms,
    is_adjective,
    is_unlisted_compound,
    is_verb,
    lookup_lemma,
    split_word,
)
from ufer.morphology.lexeme import CompoundPart, Lexeme, Replacement
from ufer.morphology.tokens import HYPHENATED_WORD, capitalize_first, is_sentence_start
from ufer.text.words import Occurrence

_CLAUSE_CONTINUATIONS = ("und", "oder", "aber", "sondern", "als", "wie")
_MAX_PARTICLE_DISTANCE = 40  # words


class GermanMorphology(Morphology):
    function_words = frozenset({"sich", *DETERMINERS, *CONTRACTIONS, *PREPOSITION_CASES}) - {"sein"}

    def _find_lemmas(self, word: str) -> set[str]:
        lemmas: set[str] = set()
        for form in get_case_variants(word):
            if form[0].isupper() or form[0].isdigit() or "-" in form:
                nouns = {noun.lemma for noun in find_paradigms(form)}
                lemmas |= nouns or {lookup_lemma(form)}
            if form.islower():
                lemmas |= find_lowercase_lemmas(form)
        return lemmas - {""}

    def _is_known_part(self, word: str) -> bool:
        english = load_english_words()
        return any(
            form not in english
            and bool(
                lookup_lemma(form)
                or (
                    (find_paradigms(form) or is_unlisted_compound(form))
                    if form[0].isupper()
                    else find_lowercase_lemmas(form)
                )
            )
            for form in get_case_variants(word)
        )

    def _split_closed_compound(self, word: str) -> tuple[CompoundPart, ...]:
        if word.isupper() and len(word.lower()) == len(word):
            word = capitalize_first(word.lower())
        return split_word(word)

    def _build_keys(self, lexeme: Lexeme) -> tuple[frozenset[str], ...]:
        """*Beamte* and *Beamter* name one noun."""
        first, *others = super()._build_keys(lexeme) or [frozenset[str]()]
        nouns = find_nouns(lexeme.lemma) if lexeme.lemma.endswith("e") else ()
        return (first | {noun.lemma for noun in nouns if noun.genitive == ADJECTIVAL}, *others)

    def _get_key(self, lemma: str) -> str:
        return lemma

    def _get_constituent_lemmas(
        self, word: str, first: CompoundPart, last: CompoundPart
    ) -> Iterable[str]:
        text = word[first.start : last.end]
        if word[last.end : last.end + 1].isalpha():
            return find_modifier_lemmas(text.lower())
        if word[0].isupper():
            text = capitalize_first(text)
            return {text, *(noun.lemma for noun in find_paradigms(text))}
        return self.get_lemmas(text)

    def _lemmatize(self, words: list[Occurrence]) -> list[frozenset[str]]:
        lemmas = super()._lemmatize(words)
        for index, word in enumerate(words):
            if not word.word.istitle() or is_sentence_start(word.sentence, word.start):
                continue
            following = words[index + 1] if index + 1 < len(words) else word
            is_attribute = following.start == word.end + 1 and following.word[0].isupper()
            if find_paradigms(word.word) and not is_attribute:
                lemmas[index] = frozenset(lemma for lemma in lemmas[index] if not lemma.islower())
        for index, word in enumerate(words):
            is_last = index + 1 == len(words) or _has_punctuation(word, words[index + 1])
            if word.word.islower() and (is_last or words[index + 1].word in _CLAUSE_CONTINUATIONS):
                _attach_particle(words, lemmas, index)
        return lemmas

    def is_misinflected(self, word: Occurrence, lexeme: Lexeme, pos: str) -> bool:
        return " " not in word.word and is_misinflected(word, lexeme, pos)

    def may_be_singular(self, form: str, lemma: str) -> bool:
        forms = {
            singular.lower()
            for noun in find_paradigms(lemma)
            if noun.lemma == lemma
            for case in "ADG"
            for singular in noun.get_forms(case, False)
        }
        return form.lower().endswith((lemma.lower(), *filter(None, forms)))

    def word_label(self, text: str, verb: str = "", is_plural: bool = False) -> str:
        return labels.word_label(text, verb, is_plural)

    def word_command(self, others: str, verb: str, is_plural: bool = False) -> str:
        return labels.word_command(others, verb, is_plural)

    def split_command(self, text: str) -> tuple[str, str] | None:
        return labels.split_command(text)

    def _guess_pos(self, text: str) -> str:
        words = text.split()
        if words and words[-1].islower() and (words[0] == "sich" or is_verb(words[-1])):
            return "v"
        if not text.islower():
            return "n"
        if is_adjective(text) or text.endswith(("ig", "lich", "isch", "bar", "t", "end")):
            return "adj"
        if lookup_lemma(text):
            return "adv"
        return "v" if text.endswith(("en", "ern", "eln")) else "adj"

    def _replace(self, replacement: Replacement) -> list[Occurrence]:
        replacement = _extend_to_hyphenated_word(replacement)
        if replacement.pos == "n":
            return replace_noun(replacement)
        if replacement.pos == "v":
            return replace_verb(replacement)
        if replacement.pos in ("adj", "adv"):
            return replace_adjective(replacement)
        return super()._replace(replacement)


def _has_punctuation(first: Occurrence, second: Occurrence) -> bool:
    return any(mark in first.sentence[first.end : second.start] for mark in ",.;:!?()–—")


def _attach_particle(words: list[Occurrence], lemmas: list[frozenset[str]], index: int) -> None:
    """If the word at `index` is a separated particle, give its verb the full verb's lemma."""
    particle = words[index].word
    for verb_index in range(index - 1, max(-1, index - _MAX_PARTICLE_DISTANCE), -1):
        word = words[verb_index]
        is_embedded = verb_index < index - 1 and _has_punctuation(word, words[verb_index + 1])
        verbs = {
            particle + lemma
            for lemma in lemmas[verb_index]
            if is_verb(lemma)
            and (particle in PARTICLES or is_verb(particle + lemma))
            and (not is_embedded or verb_index < 2 or is_verb(particle + lemma))
            and any(
                row != "past_participle" for row, _ in find_slots(word.word.lower(), lemma, "de")
            )
        }
        if verbs and word.word not in DETERMINERS:
            lemmas[verb_index], lemmas[index] = frozenset(verbs), frozenset()
            return
        if is_sentence_start(word.sentence, word.start):
            return


def _extend_to_hyphenated_word(replacement: Replacement) -> Replacement:
    """If the word is one part of a hyphenated compound, make it the `part` of that compound."""
    word = replacement.word
    spans = [
        match.span()
        for match in HYPHENATED_WORD.finditer(word.sentence)
        if match.start() < word.end and match.end() > word.start
    ]
    start, end = min([word.start, *(s for s, _ in spans)]), max([word.end, *(e for _, e in spans)])
    if (start, end) == (word.start, word.end):
        return replacement
    part = replacement.part or (word.start, word.end)
    return replace(replacement, word=Occurrence(word.sentence, start, end), part=part)
