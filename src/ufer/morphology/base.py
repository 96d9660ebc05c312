"""The morphology interface, with the behaviour of a language that has lemma lookup only."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ufer.morphology.lexeme import (
    CompoundPart,
    InflectionError,
    Lexeme,
    LexemeMatch,
    Offsets,
    Replacement,
    Role,
)
from ufer.morphology.tokens import HYPHENATED_WORD, apply_edits, capitalize_first
from ufer.text.languages import Language
from ufer.text.lemma_tables import load_lemma_table
from ufer.text.words import Occurrence, find_words, lemmatize

_WORD_CACHE_SIZE = 100_000
_SENTENCE_CACHE_SIZE = 256


class Posting(NamedTuple):
    """The location of a lemma in a sentence. `word_index` counts the sentence's words."""

    word_index: int
    word: Occurrence
    start: int
    end: int
    role: Role


class Morphology:
    """Analysis and inflection for one language. `get_morphology` creates the instances."""

    function_words: frozenset[str] = frozenset()
    """Articles, prepositions and reflexive pronouns, which a phrase may match without."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.get_lemmas = lru_cache(_WORD_CACHE_SIZE)(self._get_lemmas)
        """Return every lemma that a form may belong to, and the form itself."""
        self.is_known = lru_cache(_WORD_CACHE_SIZE)(self._is_known)
        """Return whether a form is a real word or a well-formed compound of real words."""
        self.split_compound = lru_cache(_WORD_CACHE_SIZE)(self._split_compound)
        """Return the parts of a word: one part if it is not a compound."""
        self._get_index = lru_cache(_SENTENCE_CACHE_SIZE)(self._build_index)
        self._get_keys = lru_cache(_WORD_CACHE_SIZE)(self._build_keys)

    @property
    def can_inflect(self) -> bool:
        """Whether `replace_word` has rules for this language."""
        return type(self) is not Morphology

    def __reduce__(self) -> tuple[Callable[[Language], Morphology], tuple[Language]]:
        from ufer.morphology import get_morphology

        return get_morphology, (self.language,)

    def find_lexemes(self, sentence: str, lexemes: Iterable[Lexeme]) -> list[LexemeMatch]:
        """Return each occurrence of each lexeme, in any inflection, in the order of `lexemes`."""
        index = self._get_index(sentence)
        matches = []
        for lexeme in lexemes:
            postings = [
                sorted({posting for key in keys for posting in index.get(key, ())})
                for keys in self._get_keys(lexeme)
            ]
            if len(postings) == 1:
                matches += [LexemeMatch(lexeme, *posting[1:]) for posting in postings[0]]
            elif postings and all(postings):
                matches += self._match_phrase(lexeme, postings)
        return matches

    def replace_word(
        self,
        word: Occurrence,
        new: Lexeme,
        pos: str,
        *,
        old: Lexeme | None = None,
        is_plural: bool | None = None,
        part: Offsets | None = None,
    ) -> list[Occurrence]:
        """Replace `word` by the matching form of `new`, and correct all agreement.

        Each result is the new word in the new sentence. There are several only if the case is
        ambiguous, and none if no result is certain to be grammatical. `old` is the lexeme of
        `word`, `is_plural` the source word's number, and `part` the sentence offsets of the
        compound part to replace, as in `LexemeMatch`.
        """
        if not word.word.strip() or not new.lemma.strip():
            return []
        if old and len(self._list_content_words(word.word)) > len(self._get_keys(old)):
            return []  # the span of a discontinuous phrase includes words that are not part of it
        if part == (word.start, word.end):
            part = None
        try:
            results = self._replace(Replacement(word, new, pos, old, is_plural, part))
        except InflectionError:
            return []
        return list(dict.fromkeys(results))

    def is_misinflected(self, word: Occurrence, lexeme: Lexeme, pos: str) -> bool:
        """Return whether `word`, a form of `lexeme`, is certainly wrong in its sentence."""
        return False

    def word_label(self, text: str, verb: str = "", is_plural: bool = False) -> str:
        """Return a noun phrase as a program's label has it, as the object of `verb` if given.

        The result is "" if `text` is no noun phrase, or the language has no such rules.
        """
        return ""

    def word_command(self, others: str, verb: str, is_plural: bool = False) -> str:
        """Return the label for the parts from `split_command`, or "" if it is uncertain."""
        return ""

    def split_command(self, text: str) -> tuple[str, str] | None:
        """Return the infinitive and the other words of a command, in any wording."""
        return None

    def get_plural(self, lexeme: Lexeme) -> str:
        """Return a noun's plural, or "" if it is unknown."""
        forms = self.replace_word(Occurrence("x1", 0, 2), lexeme, "n", is_plural=True)
        return forms[0].word if forms and self.can_inflect else ""

    def may_be_singular(self, form: str, lemma: str) -> bool:
        """Return whether `form`, which is or ends in a form of the noun `lemma`, fits one item."""
        return form.lower().endswith(lemma.lower())

    def guess_pos(self, lexeme: Lexeme) -> str:
        """Return "n", "v", "adj" or "adv" for a term that has no part of speech."""
        if lexeme.gender or lexeme.plural:
            return "n"
        return "v" if lexeme.particle else self._guess_pos(lexeme.lemma)

    def _guess_pos(self, text: str) -> str:
        return "n"

    def _replace(self, replacement: Replacement) -> list[Occurrence]:
        word = replacement.word
        if replacement.part or any(map(str.isalnum, word.before + word.after)):
            raise InflectionError(f"no inflection rules for {self.language.name}")
        return [apply_edits(word, replacement.new.lemma, {})]

    def _get_lemmas(self, word: str) -> frozenset[str]:
        if not word:
            return frozenset()
        return frozenset({word, *self._find_lemmas(unicodedata.normalize("NFC", word))})

    def _find_lemmas(self, word: str) -> set[str]:
        spellings = get_case_variants(word)
        return {*spellings, *(lemmatize(spelling, self.language) for spelling in spellings)}

    def _is_known(self, word: str) -> bool:
        parts = unicodedata.normalize("NFC", word).split("-")
        return any(parts) and all(
            not part or part.isdecimal() or self._is_known_part(part) for part in parts
        )

    def _is_known_part(self, word: str) -> bool:
        if not self.language.has_spaces:
            return not word.isascii()
        table = load_lemma_table(self.language.code)
        return any(spelling in table for spelling in get_case_variants(word))

    def _split_compound(self, word: str) -> tuple[CompoundPart, ...]:
        parts, offset = [], 0
        for piece in word.split("-"):
            if piece:
                parts += [
                    CompoundPart(offset + part.start, offset + part.end, part.lemma)
                    for part in self._split_closed_compound(piece)
                ]
            offset += len(piece) + 1
        return tuple(parts) or (CompoundPart(0, len(word), word),)

    def _split_closed_compound(self, word: str) -> tuple[CompoundPart, ...]:
        return (CompoundPart(0, len(word), lemmatize(word, self.language)),)

    def _build_keys(self, lexeme: Lexeme) -> tuple[frozenset[str], ...]:
        """Return, for each content word of `lexeme`, the index keys that match it."""
        content = self._list_content_words(lexeme.lemma)
        if len(content) == 1:
            return (frozenset(map(self._get_key, filter(None, (content[0], lexeme.plural)))),)
        return tuple(frozenset(map(self._get_key, self.get_lemmas(word))) for word in content)

    def _list_content_words(self, text: str) -> list[str]:
        words = [word.word for word in self._split_words(text)]
        return [word for word in words if word.lower() not in self.function_words] or words

    def _get_key(self, lemma: str) -> str:
        return lemma.lower()

    def _split_words(self, text: str) -> list[Occurrence]:
        if not self.language.has_spaces:
            return find_words(text, self.language)
        return [Occurrence(text, *match.span()) for match in HYPHENATED_WORD.finditer(text)]

    def _build_index(self, sentence: str) -> Mapping[str, list[Posting]]:
        index = defaultdict(list)
        words = self._split_words(sentence)
        for word_index, (word, lemmas) in enumerate(
            zip(words, self._lemmatize(words), strict=True)
        ):
            for key in set(map(self._get_key, lemmas)):
                index[key].append(Posting(word_index, word, word.start, word.end, "word"))
            for text, start, end in self._list_constituents(word.word):
                role: Role = "head" if end == len(word.word) else "modifier"
                posting = Posting(word_index, word, word.start + start, word.start + end, role)
                index[self._get_key(text)].append(posting)
        return dict(index)

    def _lemmatize(self, words: list[Occurrence]) -> list[frozenset[str]]:
        """Return the lemmas that each word may have in its sentence."""
        return [self.get_lemmas(word.word) for word in words]

    def _list_constituents(self, word: str) -> Iterator[tuple[str, int, int]]:
        """Yield the lemma and span of each run of a compound's parts, except the whole word."""
        parts = self.split_compound(word)
        for index, first in enumerate(parts):
            for last in parts[index:]:
                if (first, last) != (parts[0], parts[-1]):
                    for text in self._get_constituent_lemmas(word, first, last):
                        yield text, first.start, last.end

    def _get_constituent_lemmas(
        self, word: str, first: CompoundPart, last: CompoundPart
    ) -> Iterable[str]:
        return self.get_lemmas(word[first.start : last.end])

    def _match_phrase(self, lexeme: Lexeme, postings: list[list[Posting]]) -> Iterator[LexemeMatch]:
        """Match the content words of a phrase. Only those of a verb phrase may be far apart."""
        whole_words = [[item for item in items if item.role == "word"] for items in postings]
        if not all(whole_words):
            return
        word_count = len(self._split_words(lexeme.lemma))
        for anchor in min(whole_words, key=len):
            nearest = {
                min(items, key=lambda item: abs(item.word_index - anchor.word_index))
                for items in whole_words
            }
            first, last = min(nearest), max(nearest)
            is_compact = last.word_index - first.word_index <= word_count
            if len(nearest) == len(postings) and (is_compact or self.guess_pos(lexeme) == "v"):
                phrase = Occurrence(anchor.word.sentence, first.start, last.end)
                start = phrase.sentence.find(lexeme.lemma, max(0, last.end - len(lexeme.lemma)))
                if 0 <= start <= first.start:  # include the leading function words
                    phrase = phrase._replace(start=start)
                yield LexemeMatch(lexeme, phrase, phrase.start, phrase.end, "word")


def get_case_variants(word: str) -> list[str]:
    """Return the spellings that a word may have in a dictionary, given its capitals."""
    if word.isupper():
        return list(dict.fromkeys([word, capitalize_first(word.lower()), word.lower()]))
    return list(dict.fromkeys([word, word[:1].lower() + word[1:]]))
