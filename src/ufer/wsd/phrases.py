"""Matching the dictionary's phrases and fixed expressions against an English sentence."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import regex

from ufer.text.languages import get_language
from ufer.text.words import Occurrence, lemmatize

_TOKEN = regex.compile(r"\p{L}+(?:['’]\p{L}+)?|\d+")
_PARTICLES = frozenset("up down in out on off over away back around through apart".split())
_DETERMINERS = frozenset("the a an my your his her its our their this that these those".split())
_POSSESSIVES = frozenset("my your his her its our their".split())
# Irregular verb forms that the lemmatiser takes for words of their own.
_VERB_FORMS = {
    "bit": "bite", "bore": "bear", "bound": "bind", "broke": "break", "broken": "break",
    "felt": "feel", "ground": "grind", "left": "leave", "rose": "rise", "shot": "shoot",
    "thought": "think", "wound": "wind",
}  # fmt: skip
_MAX_OBJECT_LENGTH = 3  # words between a verb and its particle


class SourceToken(NamedTuple):
    """A word with its lowercase text, and each lemma that it may be a form of."""

    word: Occurrence
    text: str
    lemmas: frozenset[str]

    @property
    def phrase_lemmas(self) -> frozenset[str]:
        """In a phrase such as "broke down", an ambiguous form is the verb's."""
        return self.lemmas | {_VERB_FORMS.get(self.text, self.text)}


def tokenize(sentence: str) -> list[SourceToken]:
    """Split an English sentence into words. A possessive ending is not part of the span."""
    tokens = []
    for match in _TOKEN.finditer(sentence):
        text = match[0].lower().replace("’", "'")
        stem = text.removesuffix("'s")
        end = match.end() - (len(text) - len(stem))
        tokens.append(
            SourceToken(Occurrence(sentence, match.start(), end), text, _get_lemmas(stem))
        )
    return tokens


@cache
def _get_lemmas(form: str) -> frozenset[str]:
    """The lemmatiser gives one lemma, so regular endings are also removed ("bores", "bearing")."""
    lemmas = {form, lemmatize(form, get_language("en")).lower()}
    if len(form) > 3 and form.endswith("s") and not form.endswith(("ss", "us", "is", "news")):
        lemmas.add(form[:-1])
    return frozenset(lemmas)


def match_phrase(phrase: str, tokens: Sequence[SourceToken], start: int) -> list[int]:
    """Return the indices of the tokens that spell `phrase` from index `start`, or an empty list."""
    words = _split_phrase(phrase)
    if start < 0 or not words or not _matches_word(words[0], tokens[start], True):
        return []
    indices = list(range(start, start + len(words)))
    if (
        indices[-1] < len(tokens)
        and all(
            _matches_word(word, tokens[index], index == indices[-1] or word == "be")
            for word, index in zip(words[1:], indices[1:], strict=True)
        )
        and _is_contiguous(tokens[start : indices[-1] + 1])
    ):
        return indices
    if len(words) == 2 and words[1] in _PARTICLES:
        return _match_separated_particle(words[1], tokens, start)
    return []


def is_in_phrase(phrase: str, tokens: Sequence[SourceToken], index: int) -> bool:
    """Say whether the token at `index` is a word of an occurrence of `phrase`."""
    starts = range(index - len(_split_phrase(phrase)) + 1, index + 1)
    return any(index in match_phrase(phrase, tokens, start) for start in starts)


@cache
def _split_phrase(phrase: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(phrase.replace("’", "'")))


def _matches_word(word: str, token: SourceToken, may_inflect: bool) -> bool:
    if word in ("one's", "someone's", "somebody's"):
        return token.text in _POSSESSIVES or token.text.endswith("'s")
    if word == "oneself":
        return token.text.endswith(("self", "selves"))
    if word in ("someone", "somebody", "something"):
        return True
    return word == token.text or (may_inflect and word in token.phrase_lemmas)


def _is_contiguous(tokens: Sequence[SourceToken]) -> bool:
    first, last = tokens[0].word, tokens[-1].word
    return not regex.search(r"[,.;:!?()\"“”]", first.sentence[first.end : last.start])


def _match_separated_particle(
    particle: str, tokens: Sequence[SourceToken], start: int
) -> list[int]:
    """Match "gave it up". A word that has an object of its own is a preposition, not a particle."""
    for index in range(start + 2, min(start + 2 + _MAX_OBJECT_LENGTH, len(tokens))):
        if tokens[index].text == particle and _is_contiguous(tokens[start : index + 1]):
            following = tokens[index + 1 : index + 2]
            ends_clause = not following or not _is_contiguous([tokens[index], *following])
            is_preposition = particle in ("in", "on", "over", "through", "around")
            if ends_clause or not (is_preposition or following[0].text in _DETERMINERS | {"of"}):
                return [start, index]
    return []
