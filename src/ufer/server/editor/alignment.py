"""From a span on either side of a row to its source word, its senses and its translation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ufer.editing.edits import AlignedWord
from ufer.models.engine import Engine
from ufer.pipeline.alignment import SentencePair, overlaps
from ufer.pipeline.reviewer import Reviewer
from ufer.pipeline.source_text import SourceSentence
from ufer.server.editor.schema import Mark, Row, TextRange
from ufer.server.editor.spans import RowSide
from ufer.text.segments import Segment
from ufer.text.words import WORD, Occurrence
from ufer.wsd.instances import Instance


class WordLink(NamedTuple):
    """A source word, which has no senses if nothing lists it, and the word that translates it."""

    instance: Instance | None
    source_span: TextRange | None
    found: AlignedWord | None  # a span of the text of `sentence`
    sentence: SourceSentence | None  # of the translation
    target_span: TextRange | None
    mark: Mark | None


class RowAligner:
    """`model` adds its attention for words that the dictionary cannot align."""

    def __init__(self, row: Row, segment: Segment, reviewer: Reviewer, model: Engine | None):
        self.row, self._segment, self._reviewer, self._model = row, segment, reviewer, model
        self.source = RowSide(segment, reviewer.source)
        self.target = RowSide(segment._replace(text=row.text), reviewer.target)

    def link_word(self, source_span: TextRange | None, target_span: TextRange | None) -> WordLink:
        """Complete a pair of spans. If both are given, they are taken to be aligned."""
        mark = self._find_mark(source_span, target_span)
        if mark and source_span and target_span:
            source_span = mark.source_span
        elif mark:
            source_span, target_span = mark.source_span, mark.target_span
        elif target_span and not source_span:
            source_span, target_span = self._align_target(target_span)
            mark = self._find_mark(source_span, None)
        instance = None
        if located := source_span and self.source.find_sentence(source_span):
            sentence, word = located
            instance = self._get_instance(word, is_exact=bool(mark))
            if not mark:
                source_span = self.source.get_span(instance.word, sentence.start)
                mark = self._find_mark(source_span, None)
            target_span = target_span or (mark.target_span if mark else None)
            target_span = target_span or self._align_source(sentence, instance)
        if not (located := target_span and self.target.find_sentence(target_span)):
            return WordLink(instance, source_span, None, None, target_span, mark)
        sentence, word = located
        return WordLink(
            instance, source_span, self._describe_word(word, instance), sentence, target_span, mark
        )

    def _find_mark(
        self, source_span: TextRange | None, target_span: TextRange | None
    ) -> Mark | None:
        for mark in self.row.marks:
            span, other = (
                (source_span, mark.source_span) if source_span else (target_span, mark.target_span)
            )
            if span and other and span[0] < other[1] and other[0] < span[1]:
                return mark
        return None

    def _list_instances(self, sentence: str) -> list[Instance]:
        disambiguator = self._reviewer.disambiguator
        return disambiguator.find_instances([sentence], [self._segment])[0] if disambiguator else []

    def _get_instance(self, word: Occurrence, is_exact: bool) -> Instance:
        """Return the instance at `word`. Unless `is_exact`, it may be a longer phrase."""
        for instance in self._list_instances(word.sentence):
            parts = [Occurrence(word.sentence, *span) for span in instance.spans]
            if instance.word == word or (not is_exact and any(overlaps(p, word) for p in parts)):
                return instance
        disambiguator = self._reviewer.disambiguator
        if listed := disambiguator and disambiguator.find_marked_instance(word):
            return replace(listed, context=self._segment.context)
        return Instance(word, (word[1:],), word.word, ())

    def _build_pair(self, source: str, translation: str) -> SentencePair:
        return SentencePair(source, translation, (self._reviewer.source, self._reviewer.target))

    def _align_source(self, sentence: SourceSentence, instance: Instance) -> TextRange | None:
        other = self.source.get_counterpart(sentence, self.target)
        pair, word = self._build_pair(sentence.text, other.text), instance.word
        if not pair.draft_words:
            return None
        if other.text == self.target.plain and len(self.source.sentences) > 1:
            pair = self._build_pair(self.source.plain, other.text)
            word = Occurrence(pair.source, word.start + sentence.start, word.end + sentence.start)
        taken = {m.target_span for m in self.row.marks if m.source_span}

        def select_span(words: Iterable[Occurrence]) -> TextRange | None:
            spans = (self.target.get_span(item, other.start) for item in words)
            return next((span for span in spans if span not in taken), None)

        if not any(map(str.isalnum, word.before + word.after)):
            first, last = pair.draft_words[0], pair.draft_words[-1]
            return select_span([Occurrence(other.text, first.start, last.end)])
        namesakes = [w for w in pair.source_words if w.word.lower() == word.word.lower()]
        listed = (
            found.word
            for found in pair.find_listed_words(word, instance.senses)
            if all(
                pair.measure_offset(word, found.word) <= pair.measure_offset(namesake, found.word)
                for namesake in namesakes
            )
        )
        copies = (w for w in pair.draft_words if w.word.lower() == word.word.lower())
        if span := select_span(listed) or select_span(copies):
            return span
        if self._model:
            (pair.attention,) = self._model.align_words([(pair.source, pair.draft)])
        return select_span(reversed(pair.find_attending_words(word)))

    def _align_target(self, span: TextRange) -> tuple[TextRange | None, TextRange]:
        """Return the source word whose translation overlaps `span`, and that translation."""
        if not (located := self.target.find_sentence(span)):
            return None, span
        sentence, word = located
        other = self.target.get_counterpart(sentence, self.source)
        pair = self._build_pair(other.text, sentence.text)
        if not pair.source_words:
            return None, span
        links = [
            (pair.measure_offset(instance.word, found.word), instance.word, found.word)
            for instance in self._list_instances(other.text)
            for found in pair.find_listed_words(instance.word, instance.senses)
            if overlaps(found.word, word)
        ]
        if not links and self._model:
            (pair.attention,) = self._model.align_words([(pair.source, pair.draft)])
            links = [
                (0, source_word, word)
                for source_word in pair.source_words
                if any(overlaps(w, word) for w in pair.find_attending_words(source_word))
            ]
        if links:
            _, source_word, found = min(links)
            source_span = self.source.get_span(source_word, other.start)
            mark = self._find_mark(source_span, None)
            if not (mark and mark.target_span):  # else that source word has another translation
                return source_span, self.target.get_span(found, sentence.start)
        return None, span

    def _describe_word(self, word: Occurrence, instance: Instance | None) -> AlignedWord:
        """Return `word` with its lexeme and its senses, if `instance` lists it."""
        if not instance:
            return AlignedWord(word)
        pair = self._build_pair(instance.word.sentence, word.sentence)
        listed = [
            replace(found, word=word)
            for found in pair.find_listed_words(instance.word, instance.senses)
            if WORD.findall(found.word.word) == WORD.findall(word.word)
            and overlaps(found.word, word)
        ]
        return min(listed, key=lambda found: bool(found.part), default=AlignedWord(word))
