"""A person's changes to one row: picking a word, restoring the draft's, and retyping the text."""

from dataclasses import replace

from ufer.editing.editor import Editor
from ufer.editing.edits import AlignedWord, Edit, EditKind, EditState
from ufer.models.engine import Engine
from ufer.morphology import Lexeme, get_morphology
from ufer.pipeline.reviewer import Reviewer
from ufer.runtime.errors import InputError
from ufer.server.editor.alignment import RowAligner, WordLink
from ufer.server.editor.marks import revalidate_row
from ufer.server.editor.schema import Mark, PickRequest, PickResult, Row
from ufer.server.editor.spans import RowSide, SpanMapper
from ufer.text.segments import Segment
from ufer.text.words import Occurrence, lemmatize, match_case
from ufer.wsd.entries import DictionarySense

_CHANGING_STATES = ("applied", "picked")


class RowEditor:
    """`model` ranks grammatical variants. Without one, the person chooses among them."""

    def __init__(self, row: Row, segment: Segment, reviewer: Reviewer, model: Engine | None):
        self.aligner = RowAligner(row, segment, reviewer, model)
        self._row, self._segment = row, segment
        self._languages = reviewer.source, reviewer.target
        self._editor = Editor(*self._languages, model)
        self._morphology = get_morphology(reviewer.target)

    def pick_word(self, request: PickRequest) -> PickResult:
        """Write a form of `request.word` for one occurrence, and correct its agreement."""
        link = self.aligner.link_word(request.source_span, request.target_span)
        lemma = request.word.strip()
        lexeme, sense = self._find_lexeme(link, {lemma}, request.sense_id)
        mark = link.mark or self._create_mark(link)
        mark = mark.copy_with(state="picked", word=lemma, target_span=link.target_span)
        mark = mark.copy_with(lemma=sense.lemma, gloss=sense.gloss) if sense else mark
        if link.found and request.is_typed:
            link = link._replace(found=replace(link.found, part=None))
        if mark.kind == "consistency" and mark.lemma == self._row.source and not lexeme:
            text = request.word  # a memory's translation of the whole string, with its markup
            plain = self.aligner.target.replace_text(text).plain.strip()
            return PickResult(mark_id=mark.id, row=self._build_row(text, mark, plain))
        return self._replace_word(link, mark, lexeme or Lexeme(lemma), sense)

    def restore_draft(self, mark_id: str) -> PickResult:
        """Go back to the draft's word: to its whole sentence, if nothing else in it has changed."""
        marks = (m for m in self._row.marks if m.id == mark_id and m.word)
        if not (mark := next(marks, None)):
            raise InputError(f"the row has no mark {mark_id!r:.40}")
        link = self.aligner.link_word(mark.source_span, mark.target_span)
        mark = mark.copy_with(state="rejected", target_span=link.target_span)
        draft_word = self.aligner.target.replace_text(mark.draft_word).plain.strip()
        if (text := self._restore_sentence(link, mark)) is not None:
            return PickResult(mark_id=mark.id, row=self._build_row(text, mark, draft_word))
        if not draft_word:
            raise InputError("the draft had no word here; edit the sentence instead")
        lemmas = {*self._morphology.get_lemmas(draft_word)}
        lexeme, sense = self._find_lexeme(link, lemmas, "")
        if link.found:
            link = link._replace(found=replace(link.found, part=None))
        lexeme = lexeme or Lexeme(lemmatize(draft_word, self._languages[1]))
        return self._replace_word(link, mark, lexeme, sense, draft_word)

    def retype_text(self, text: str) -> Row:
        """Take a person's text. A mark whose word is gone counts as settled by that edit."""
        row = self._build_row(text)
        had_span = {mark.id for mark in self._row.marks if mark.target_span}
        marks = [
            mark.copy_with(state="edited") if mark.id in had_span and not mark.target_span else mark
            for mark in row.marks
            if mark.word or mark.is_finding  # other warnings are about the model's text
        ]
        return row.copy_with(marks=marks, is_retyped=True, needs_review=False)

    def _create_mark(self, link: WordLink) -> Mark:
        start, end = link.target_span or (0, 0)
        return Mark(
            id=f"source:{link.source_span[0]}"
            if link.source_span
            else f"target:{start}:{len(self._row.marks)}",
            kind="pick",
            state="picked",
            source_span=link.source_span,
            lemma=link.instance.lemma if link.instance else "",
            draft_word=self._row.text[start:end],
        )

    def _find_lexeme(
        self, link: WordLink, lemmas: set[str], sense_id: str
    ) -> tuple[Lexeme | None, DictionarySense | None]:
        """Return the listed lexeme among `lemmas` with its sense, or else the requested sense."""
        senses = sorted(
            link.instance.senses if link.instance else (),
            key=lambda s: (s.id != sense_id, not (link.mark and link.mark.gloss == s.gloss)),
        )
        listings = (
            (lexeme, sense)
            for sense in senses
            for lexeme in sense.lexemes.get(self._languages[1].code, ())
            if lexeme.lemma in lemmas
        )
        return next(listings, (None, next((s for s in senses if s.id == sense_id), None)))

    def _replace_word(
        self,
        link: WordLink,
        mark: Mark,
        lexeme: Lexeme,
        sense: DictionarySense | None,
        literal: str = "",
    ) -> PickResult:
        """`literal` is what to offer if `lexeme` cannot be inflected. The default is its lemma."""
        cause = mark.reason or f"You picked “{mark.word}” for this sense."
        unchanged = self._build_row(self._row.text, mark.copy_with(state="suggested", reason=cause))
        if not (link.found and link.sentence):
            return PickResult(
                mark_id=mark.id, row=unchanged, reason="No word of the translation stands for it."
            )
        word, sentence = link.found.word, link.sentence
        is_present = link.found.lexeme and link.found.lexeme.lemma == lexeme.lemma
        is_proposed = link.mark and (link.mark.state, link.mark.word) == ("suggested", lexeme.lemma)
        if is_present and not is_proposed:  # a proposal of the present word corrects its form
            return PickResult(mark_id=mark.id, row=self._build_row(self._row.text, mark, word.word))
        edit = self._build_edit(link, lexeme, sense)
        state = EditState(edit.word.sentence, sentence.text, sentence.text, (edit,))
        (state,) = self._editor.apply_edits([state])
        (edit,) = state.edits
        target = self.aligner.target
        if edit.status == "applied" and (text := target.replace_sentence(sentence, state.text)):
            return PickResult(mark_id=mark.id, row=self._build_row(text, mark, edit.replacement))
        forms = self._morphology.replace_word(
            word, lexeme, edit.pos, old=link.found.lexeme, is_plural=edit.is_plural,
            part=link.found.part,
        )  # fmt: skip
        variants = [
            self._build_row(text, mark, form.word)
            for form in forms or [_insert_uninflected(link.found, literal or lexeme.lemma)]
            if (text := target.replace_sentence(sentence, form.sentence))
        ]
        reason = f"ufer cannot inflect “{lexeme.lemma}” in this sentence."
        if forms:
            reason = f"ufer is not sure of the right form of “{lexeme.lemma}” here."
        return PickResult(mark_id=mark.id, row=unchanged, variants=variants, reason=reason)

    def _build_edit(self, link: WordLink, lexeme: Lexeme, sense: DictionarySense | None) -> Edit:
        assert link.found
        found, instance = link.found, link.instance
        is_listed = sense and lexeme in sense.lexemes.get(self._languages[1].code, ())
        pos = sense.pos if sense and is_listed else self._morphology.guess_pos(lexeme)
        is_whole_text = not any(map(str.isalnum, found.word.before + found.word.after))
        is_label = is_whole_text and (self._segment.is_label or pos == "label")
        is_literal = is_label and (not is_listed or pos == "label")
        kind: EditKind = "label" if is_literal else "sense"
        word = instance.word if instance else Occurrence(self.aligner.source.plain, 0, 0)
        edit_type = Edit if instance else _UnalignedEdit
        return edit_type(kind, word, instance.lemma if instance else "", lexeme, pos, found)

    def _restore_sentence(self, link: WordLink, mark: Mark) -> str | None:
        """Return the text with the draft's sentence, unless that would lose another change."""
        row, target = self._row, self.aligner.target
        others = [m for m in row.marks if m.id != mark.id and m.state in _CHANGING_STATES]
        if row.is_retyped:
            return None
        if not others:
            return row.draft
        draft, sentence = target.replace_text(row.draft), link.sentence
        if not sentence or len(draft.sentences) != len(target.sentences):
            return None
        for other in others:
            located = other.target_span and target.find_sentence(other.target_span)
            if not located or located[0] == sentence:
                return None
        return target.replace_sentence(sentence, target.get_counterpart(sentence, draft).text)

    def _build_row(self, text: str, mark: Mark | None = None, word: str = "") -> Row:
        """Return the row with `text`, and with `mark` at the occurrence of `word` nearest to it."""
        row, old = self._row, self.aligner.target
        new = old.replace_text(text)
        mapper = SpanMapper(old, new)
        marks = {
            m.id: m.copy_with(target_span=m.target_span and mapper.map_span(m.target_span))
            for m in row.marks
            if m.word
        }
        if mark:
            marks[mark.id] = _place_mark(mark, marks.get(mark.id), word, new) if word else mark
        ordered = sorted(marks.values(), key=lambda m: m.source_span or m.target_span or (0, 0))
        flags = revalidate_row(row, text, self._segment, self._languages)
        return row.copy_with(text=text, marks=[*ordered, *flags])


class _UnalignedEdit(Edit):
    """An edit of a target word that has no known source word to take its number from."""

    @property
    def is_plural(self) -> None:
        return None


def _insert_uninflected(found: AlignedWord, text: str) -> Occurrence:
    """Return `found` with `text` in its place, and with any other parts of its compound."""
    word, part = found.word, found.span
    prefix, suffix = word.word[: part.start - word.start], word.word[part.end - word.start :]
    text = text.lower() if prefix[-1:].isalpha() else text
    return word.replaced(match_case(prefix + text + suffix, word))


def _place_mark(mark: Mark, previous: Mark | None, word: str, side: RowSide) -> Mark:
    """Move `mark` to `word`. If that is the draft's word, ufer's proposal counts as rejected."""
    start, _ = mark.target_span or (0, 0)
    span = min(side.find_spans(word), key=lambda span: abs(span[0] - start), default=None)
    is_draft_word = span and side.segment.text[slice(*span)] == mark.draft_word
    if previous and previous.kind != "pick" and is_draft_word:
        mark = previous.copy_with(state="rejected")
    return mark.copy_with(target_span=span)
