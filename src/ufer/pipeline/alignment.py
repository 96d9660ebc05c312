"""Finding the word that a translation has for each source word."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property

import regex

from ufer import policy
from ufer.editing.edits import AlignedWord
from ufer.models.attention import Alignment
from ufer.morphology import Lexeme, LexemeMatch, get_morphology
from ufer.text.languages import Language, is_known
from ufer.text.words import (
    ENGLISH_FUNCTION_WORDS,
    Occurrence,
    find_words,
    lemmatize,
    starts_sentence,
)
from ufer.wsd.entries import DictionarySense

_POLITE_PRONOUNS = frozenset("Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres".split())


class SentencePair:
    """A source sentence and its translation. `attention` is set if a local model aligned them."""

    def __init__(self, source: str, draft: str, languages: tuple[Language, Language]) -> None:
        self.source, self.draft = source, draft
        self._source_language, self._target_language = languages
        self.morphology = get_morphology(self._target_language)
        self.attention: Alignment | None = None

    @cached_property
    def source_words(self) -> list[Occurrence]:
        return find_words(self.source, self._source_language)

    @cached_property
    def draft_words(self) -> list[Occurrence]:
        return find_words(self.draft, self._target_language)

    @cached_property
    def non_words(self) -> list[Occurrence]:
        """The draft's words that the target language lacks, but for names that the source has."""
        names = {word.word for word in self.source_words if not word.word.islower()}
        return [
            word
            for word in self.draft_words
            if len(word.word) > 2
            and not (word.word in names or word.word.removesuffix("s") in names)
            and not regex.match(r"['’\d]", word.after)
            and not self.morphology.is_known(word.word)
        ]

    def find_listed_words(
        self, word: Occurrence, senses: Sequence[DictionarySense]
    ) -> list[AlignedWord]:
        """Return the draft's words that any of `senses` lists, the nearest to `word` first."""
        listings: dict[Lexeme, list[DictionarySense]] = {}
        for sense in senses:
            for lexeme in sense.lexemes.get(self._target_language.code, ()):
                listings.setdefault(lexeme, []).append(sense)
        labels = [lexeme for lexeme, row in listings.items() if any(s.pos == "label" for s in row)]
        whole = Occurrence(self.draft, 0, len(self.draft))
        found = [
            AlignedWord(whole, label, tuple(listings[label]))
            for label in labels
            if _normalize_label(label.lemma) == _normalize_label(self.draft)
        ]
        words = (lexeme for lexeme, row in listings.items() if any(s.pos != "label" for s in row))
        found += [
            convert_match(match, tuple(s for s in listings[match.lexeme] if s.pos != "label"))
            for match in self.morphology.find_lexemes(self.draft, words)
        ]
        return sorted(found, key=lambda aligned: self.measure_offset(word, aligned.word))

    def find_lexemes(self, word: Occurrence, lexemes: Iterable[Lexeme]) -> list[AlignedWord]:
        """Return the draft's forms of `lexemes`, the nearest to `word` first."""
        found = map(convert_match, self.morphology.find_lexemes(self.draft, lexemes))
        return sorted(found, key=lambda aligned: self.measure_offset(word, aligned.word))

    def measure_offset(self, word: Occurrence, translation: Occurrence) -> float:
        """Return the difference in relative position, from 0 to 1."""
        source_position = (word.start + word.end) / len(self.source)
        return abs(source_position - (translation.start + translation.end) / len(self.draft)) / 2

    def is_near(self, word: Occurrence, translation: Occurrence, pos: str) -> bool:
        slack = policy.POSITION_SLACK / len(self.source_words)
        return self.measure_offset(word, translation) <= policy.MAX_POSITION_OFFSET[pos] + slack

    def measure_attention(self, word: Occurrence, translation: Occurrence) -> float | None:
        """Return the share of a draft word's attention that goes to a source span, if known."""
        if self.attention is None:
            return None
        rows, columns = (
            [index for index, item in enumerate(words) if overlaps(item, span)]
            for words, span in ((self.draft_words, translation), (self.source_words, word))
        )
        return float(self.attention[rows][:, columns].sum(axis=1).max(initial=0))

    def find_attending_words(self, word: Occurrence) -> list[Occurrence]:
        """Return the draft's content words that attend to a source span above all other words."""
        if self.attention is None:
            return []
        return [
            translation
            for translation, row in zip(self.draft_words, self.attention, strict=True)
            if overlaps(self.source_words[row.argmax()], word)
            and translation.word.lower() not in self.morphology.function_words
            and (self.measure_attention(word, translation) or 0) >= policy.MIN_ATTENTION
        ]

    def find_non_word(self, word: Occurrence) -> AlignedWord | None:
        """Return the garbled or copied word that stands for a source word, and for no other."""
        for non_word in sorted(self.non_words, key=lambda other: self.measure_offset(word, other)):
            similarity = measure_spelling_similarity(word.word, non_word.word)
            start = non_word.end - len(word.word)
            if non_word.word.lower().endswith(word.word.lower()) and start - non_word.start > 2:
                return AlignedWord(non_word, part=(start, non_word.end))  # as in "Gaspipe"
            if self.attention is None:
                is_aligned = similarity >= policy.MIN_SPELLING_SIMILARITY
            else:
                is_aligned = non_word in self.find_attending_words(word)
            is_copy = similarity >= policy.COPY_SPELLING_SIMILARITY
            if is_aligned and (is_copy or self.is_translated_alone(word, non_word)):
                return AlignedWord(non_word)
        return None

    def find_unlisted_noun(self, word: Occurrence) -> AlignedWord | None:
        """Return the one real noun that stands for a source word, and for no other."""
        attending = self.find_attending_words(word)
        if len(attending) != 1 or not self.is_translated_alone(word, noun := attending[0]):
            return None
        is_loan = (
            measure_spelling_similarity(word.word, noun.word) >= policy.COPY_SPELLING_SIMILARITY
        )
        is_noun = (
            self.morphology.guess_pos(Lexeme(lemmatize(noun.word, self._target_language))) == "n"
        )
        return AlignedWord(noun) if is_noun and not is_loan else None

    def is_translated_alone(self, word: Occurrence, translation: Occurrence) -> bool:
        """Say whether each content word next to `word`, or one further, has its own translation."""
        indices = [i for i, other in enumerate(self.source_words) if overlaps(other, word)]
        return all(
            set(self.find_attending_words(other)) - {translation}
            or (
                distance > 1
                and (self.measure_attention(other, translation) or 0) < policy.MIN_SHARED_ATTENTION
            )
            for index, other in enumerate(self.source_words)
            if 0 < (distance := min(abs(index - own) for own in indices)) <= 2
            and index not in indices
            and len(other.word) > 2
            and other.word.lower() not in ENGLISH_FUNCTION_WORDS
        )

    def is_noun(self, translation: Occurrence) -> bool | None:
        """Tell a noun by its capital, where that is possible."""
        if not self._target_language.capitalises_nouns or starts_sentence(translation):
            return None
        return translation.word[0].isupper()

    def precedes_noun(self, word: Occurrence, translation: Occurrence) -> bool:
        """Say whether a German noun starts a compound that is written apart (Media Player).

        A name that follows the lower-case source `word` too is an apposition: coach Ann Lee.
        """
        following = _find_neighbors(translation, self.draft_words)[1]
        name = _find_neighbors(word, self.source_words)[1]
        if not following or (name and name.word == following.word and word.word.islower()):
            return False
        return bool(self.is_noun(following)) and following.word not in _POLITE_PRONOUNS

    def is_in_copied_phrase(self, word: Occurrence, translation: Occurrence) -> bool:
        """Say whether the draft copies a source word's neighbour, as in a quotation or a title."""
        sides = (
            _find_neighbors(word, self.source_words),
            _find_neighbors(translation, self.draft_words),
        )
        is_copy = (
            measure_spelling_similarity(word.word, translation.word)
            >= policy.COPY_SPELLING_SIMILARITY
        )
        if is_copy and translation.after.startswith("-"):
            return True  # as in Power-Play-Tor
        for is_left, original, copy in zip((True, False), *sides, strict=True):
            if not (original and copy and original.word.lower() == copy.word.lower()):
                continue
            is_foreign = not self.morphology.is_known(copy.word)
            if copy.word[0].isupper():
                if is_left and (is_foreign or not starts_sentence(copy)):
                    return True
            elif is_foreign or (is_copy and len(copy.word) > 3):
                return True
        return False

    def is_lexicalized_compound(self, aligned: AlignedWord) -> bool:
        """Say whether a listed word is only part of a word with a meaning of its own (Sandbank)."""
        return bool(aligned.part) and is_known(aligned.word.word, self._target_language)


def _find_neighbors(
    span: Occurrence, words: Sequence[Occurrence]
) -> tuple[Occurrence | None, Occurrence | None]:
    """Return the words before and after `span` that only a space separates from it."""
    left = (word for word in words if word.end + 1 == span.start and span.before.endswith(" "))
    right = (word for word in words if word.start - 1 == span.end and span.after.startswith(" "))
    return next(left, None), next(right, None)


def convert_match(match: LexemeMatch, senses: tuple[DictionarySense, ...] = ()) -> AlignedWord:
    part = None if match.role == "word" else (match.start, match.end)
    return AlignedWord(match.word, match.lexeme, senses, part)


def overlaps(first: Occurrence, second: Occurrence) -> bool:
    return first.start < second.end and second.start < first.end


def measure_spelling_similarity(first: str, second: str) -> float:
    return SequenceMatcher(None, first.lower(), second.lower()).ratio()


def _normalize_label(text: str) -> str:
    return regex.sub(r"\W+", "", text).lower()
