"""The plain sentences of a source segment, and the way from their words back to its text."""

from collections.abc import Iterator
from typing import NamedTuple

from ufer.text.languages import Language
from ufer.text.segments import Segment, blank_markup
from ufer.text.sentences import split_sentences, split_to_fit
from ufer.text.shortcuts import remove_shortcut
from ufer.text.words import Occurrence

MAX_SENTENCE_LENGTH = 1500  # characters


class UnmarkedSegment:
    """A segment without its shortcut's mark, which would split a word such as ``Sa_ve``."""

    def __init__(self, original: Segment, language: Language) -> None:
        text, self.shortcut = (
            remove_shortcut(original.text, language)
            if original.is_ui_string
            else (original.text, None)
        )
        self.segment, self._original = original._replace(text=text), original.text
        self._mark_length = len(original.text) - len(text)
        differences = (index for index, c in enumerate(text) if c != original.text[index])
        self._mark_offset = next(differences, 0) if self.shortcut else 0

    def locate_word(self, word: Occurrence, offset: int = 0) -> Occurrence:
        """Return as a span of the original text a word of the sentence that starts at `offset`."""
        start, end = offset + word.start, offset + word.end
        return Occurrence(
            self._original,
            start + self._mark_length * (start >= self._mark_offset),
            end + self._mark_length * (end > self._mark_offset or start >= self._mark_offset),
        )

    def restore_mark(self, text: str) -> str:
        """Return an edited version of the text with the mark: in its word, if that is unchanged."""
        if not self.shortcut:
            return text
        plain, index = self.segment.text, self._mark_offset
        for shift in (0, len(text) - len(plain)):
            if text[max(index + shift, 0) :].startswith(plain[index:].split()[0]):
                return text[: index + shift] + self.shortcut.sign + text[index + shift :]
        return "".join(self.shortcut.insert_mark([text]))


class SourceSentence(NamedTuple):
    """A sentence without markup or a shortcut's mark. `start` is its offset in `unmarked`."""

    text: str
    unmarked: UnmarkedSegment
    start: int

    def locate_word(self, word: Occurrence) -> Occurrence:
        """Return a word of `text` as a span of the segment's own text."""
        return self.unmarked.locate_word(word, self.start)


def extract_plain_text(segment: Segment, language: Language) -> str:
    """Return the text of `segment` with no shortcut mark, and with spaces for its markup."""
    return blank_markup(UnmarkedSegment(segment, language).segment)


def split_source(segment: Segment, language: Language) -> Iterator[SourceSentence]:
    """Yield the sentences of `segment` that are not blank."""
    unmarked, offset = UnmarkedSegment(segment, language), 0
    for sentence in split_sentences(blank_markup(unmarked.segment), language):
        for text in split_to_fit(sentence, lambda piece: len(piece) <= MAX_SENTENCE_LENGTH):
            if text.strip():
                yield SourceSentence(
                    text.strip(), unmarked, offset + len(text) - len(text.lstrip())
                )
            offset += len(text)
