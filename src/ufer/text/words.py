"""Words and their lemmas."""

from functools import lru_cache
from typing import NamedTuple

import regex

from ufer.text.languages import UNSPACED, Language
from ufer.text.lemma_tables import find_lemma
from ufer.text.segmenters import load_segmenter

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
"""A run of letters. Hyphens and apostrophes part words. In Chinese or Japanese it may be many."""

LETTER = r"[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}]]"
"""A letter that joins the word beside it. The pattern needs the flag ``regex.V1``."""

ENGLISH_FUNCTION_WORDS = frozenset(
    """the and but for with from into onto over under than that this these those which who whom
    whose what when where while his her its our your their you she they them him was were are has
    have had been will would can could not any some all about after before between""".split()
)

_JOINS = regex.compile(LETTER, regex.V1)


class Occurrence(NamedTuple):
    """A word at its place in a sentence."""

    sentence: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def before(self) -> str:
        return self.sentence[: self.start]

    @property
    def after(self) -> str:
        return self.sentence[self.end :]

    def replaced(self, word: str) -> Occurrence:
        """Return the sentence with ``word`` in this word's place."""
        return Occurrence(self.before + word + self.after, self.start, self.start + len(word))

    def window(self, width: int) -> Occurrence:
        """Return the word with at most ``width`` words on each side."""
        left = list(WORD.finditer(self.sentence, 0, self.start))
        right = list(WORD.finditer(self.sentence, self.end))
        start = left[-width].start() if len(left) > width else 0
        end = right[width - 1].end() if len(right) > width else len(self.sentence)
        return Occurrence(self.sentence[start:end], self.start - start, self.end - start)

    def marked(self) -> str:
        """Return the sentence with the word between asterisks."""
        return self.replaced(f"*{self.word}*").sentence


def find_words(sentence: str, lang: Language | None = None) -> list[Occurrence]:
    """Return every word of a sentence. A language that has no spaces must be named."""
    if lang and not lang.has_spaces:
        spans = load_segmenter(lang.code).spans(sentence)
        return [Occurrence(sentence, *span) for span in spans if sentence[span[0]].isalpha()]
    return [Occurrence(sentence, *match.span()) for match in WORD.finditer(sentence)]


def lemmatize(word: str, lang: Language) -> str:
    """Return a word's dictionary form, in the letter case that a dictionary gives it."""
    return _lemma(word, lang.code)


def lemmatize_sentence(sentence: str, lang: Language) -> list[str]:
    """Return the dictionary form of each word of a sentence."""
    return [_lemma(word, lang.code) for word in list_words(sentence, lang)]


def list_words(sentence: str, lang: Language) -> list[str]:
    return (
        WORD.findall(sentence) if lang.has_spaces else [w.word for w in find_words(sentence, lang)]
    )


@lru_cache(maxsize=300_000)
def _lemma(word: str, code: str) -> str:
    if code in UNSPACED:
        return load_segmenter(code).lemma(word)
    return find_lemma(word, code)


def is_spaced(word: str) -> bool:
    """Say whether a word is in a script that puts spaces between words."""
    return bool(_JOINS.match(word))


def starts_sentence(occurrence: Occurrence) -> bool:
    """Say whether a word stands where any word would be capitalised."""
    before = occurrence.before.rstrip(" \t\"'„“”‚‘«»([-–—")
    return not before or before[-1] in ".!?:"


def match_case(word: str, model: Occurrence) -> str:
    """Give ``word`` the capitals that the place of ``model`` calls for."""
    if len(model.word) > 1 and model.word.isupper():
        return word.upper()
    if model.word[:1].isupper() and starts_sentence(model):
        return word[:1].upper() + word[1:]
    return word


def find_occurrences(word: str, sentence: str) -> list[Occurrence]:
    """Return each place where a sentence has a word or phrase, spelt exactly so."""
    places = []
    start = sentence.find(word)
    while start >= 0:
        end = start + len(word)
        if not (_JOINS.match(sentence[start - 1 : start]) or _JOINS.match(sentence[end : end + 1])):
            places.append(Occurrence(sentence, start, end))
        start = sentence.find(word, end)
    return places
