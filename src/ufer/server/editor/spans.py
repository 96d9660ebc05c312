"""Converting between spans of a row's raw text and the words of its plain sentences."""

from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher

import regex

from ufer.checking.repair import apply_sentence_edits
from ufer.editing.editor import locate_word
from ufer.pipeline.source_text import SourceSentence, UnmarkedSegment, split_source
from ufer.server.editor.schema import TextRange
from ufer.text.languages import Language
from ufer.text.segments import Segment, blank_markup
from ufer.text.words import Occurrence, find_occurrences


class RowSide:
    """A source or a translation. `plain` has spaces for markup, and no shortcut mark."""

    def __init__(self, segment: Segment, language: Language) -> None:
        self.segment, self._language = segment, language
        self._unmarked = UnmarkedSegment(segment, language)
        self.plain = blank_markup(self._unmarked.segment)
        self.sentences = list(split_source(segment, language))

    def replace_text(self, text: str) -> RowSide:
        return RowSide(self.segment._replace(text=text), self._language)

    def get_span(self, word: Occurrence, offset: int = 0) -> TextRange:
        """Return the raw span of a word whose sentence starts at `offset` in `plain`."""
        return self._unmarked.locate_word(word, offset)[1:]

    def get_word(self, span: TextRange) -> Occurrence:
        """Return a raw span as a span of `plain`."""

        def get_raw_offset(offset: int) -> int:
            return self.get_span(Occurrence(self.plain, offset, offset))[0]

        offsets = range(len(self.plain))
        return Occurrence(self.plain, *(bisect_left(offsets, o, key=get_raw_offset) for o in span))

    def find_sentence(self, span: TextRange) -> tuple[SourceSentence, Occurrence] | None:
        """Return the sentence that overlaps a raw span, and the span's part within it."""
        _, start, end = self.get_word(span)
        index = bisect_right(self.sentences, start, key=lambda s: s.start + len(s.text))
        if index == len(self.sentences):
            return None
        sentence = self.sentences[index]
        first, last = max(start - sentence.start, 0), min(end - sentence.start, len(sentence.text))
        return (sentence, Occurrence(sentence.text, first, last)) if first < last else None

    def get_counterpart(self, sentence: SourceSentence, other: RowSide) -> SourceSentence:
        """Return the sentence of `other` that goes with `sentence`: all of it, if counts differ."""
        if len(self.sentences) == len(other.sentences):
            return other.sentences[self.sentences.index(sentence)]
        return SourceSentence(other.plain, other._unmarked, 0)

    def find_spans(self, word: str) -> list[TextRange]:
        """Return the raw spans of `word`, even with a shortcut mark that `plain` still has."""
        spans = [self.get_span(found) for found in find_occurrences(word, self.plain)]
        pattern = "(?:_|&amp;|&)?".join(map(regex.escape, word))
        return spans or [match.span() for match in regex.finditer(pattern, self.segment.text)]

    def replace_sentence(self, sentence: SourceSentence, text: str) -> str | None:
        """Return the raw text with a new version of `sentence`, or None if markup is in the way."""
        if text == sentence.text:
            return self.segment.text
        unmarked = self._unmarked.segment
        versions = [(sentence.start, sentence.text, text)]
        edited = apply_sentence_edits(unmarked.text, versions, unmarked.markup)
        return edited and self._unmarked.restore_mark(edited)


class SpanMapper:
    """Where the spans of one version of a text are in another."""

    def __init__(self, old: RowSide, new: RowSide) -> None:
        self._old, self._new = old, new
        # A diff of words is quadratic, so it runs only within a block of sentences that differ.
        texts = [[sentence.text for sentence in side.sentences] for side in (old, new)]
        blocks = [(0, len(texts[0]), 0, len(texts[1]))]
        if len(texts[0]) != len(texts[1]):
            opcodes = SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_opcodes()
            blocks = [opcode[1:] for opcode in opcodes]
        self._ranges: dict[int, tuple[TextRange, TextRange]] = {}  # by the start of an old sentence
        for old_start, old_end, new_start, new_end in blocks:
            before, after = old.sentences[old_start:old_end], new.sentences[new_start:new_end]
            for index, sentence in enumerate(before if after else ()):
                pair = (
                    ([sentence], [after[index]]) if len(before) == len(after) else (before, after)
                )
                self._ranges[sentence.start] = _get_range(pair[0]), _get_range(pair[1])

    def map_span(self, span: TextRange) -> TextRange | None:
        """Return the new raw span, or None if its text was changed."""
        found = self._old.find_sentence(span)
        if not found or found[0].start not in self._ranges:
            return None
        sentence, word = found
        old_range, new_range = self._ranges[sentence.start]
        shift = sentence.start - old_range[0]
        word = Occurrence(self._old.plain[slice(*old_range)], word.start + shift, word.end + shift)
        located = locate_word(word, self._new.plain[slice(*new_range)])
        return located and self._new.get_span(located, new_range[0])


def _get_range(sentences: list[SourceSentence]) -> TextRange:
    return sentences[0].start, sentences[-1].start + len(sentences[-1].text)
