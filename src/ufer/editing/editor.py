"""Applying proposed edits. One that cannot be made grammatically becomes a suggestion."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import regex

from ufer.editing.edits import Edit, EditState
from ufer.editing.revision import revise_with_server
from ufer.models.engine import Engine
from ufer.morphology import get_morphology
from ufer.text.languages import Language
from ufer.text.validation import validate_translation
from ufer.text.words import Occurrence

_TOKEN = regex.compile(r"\w+|\S")


class Editor:
    """`engine` ranks the variants of an edit or, if it is a server, makes the edit itself."""

    def __init__(self, source: Language, target: Language, engine: Engine | None) -> None:
        self._source, self._target, self._engine = source, target, engine
        self._morphology = get_morphology(target)

    def apply_edits(self, states: Sequence[EditState]) -> list[EditState]:
        """Return the states with each proposed edit either applied or suggested."""
        if self._engine and self._engine.takes_instructions:
            return revise_with_server(self._engine, states)
        return self._splice_all(states)

    def _splice_all(self, states: Sequence[EditState]) -> list[EditState]:
        """Make the first edit of every sentence, then the second, so that scoring is batched."""
        results = list(states)
        for turn in range(max((len(state.edits) for state in states), default=0)):
            variants = {
                index: self._build_variants(state, turn)
                for index, state in enumerate(results)
                if turn < len(state.edits) and state.edits[turn].status == "proposed"
            }
            contested = [(v.source, v.text) for row in variants.values() if row[1:] for v in row]
            scores = iter(self._engine.score(contested) if self._engine else ())
            for index, row in variants.items():
                if len(row) == 1:
                    results[index] = row[0]
                elif self._engine:
                    results[index] = max(row, key=lambda _: sum(next(scores)))
                else:
                    edit = results[index].edits[turn].mark_suggested("its case is ambiguous")
                    results[index] = results[index].update_edit(turn, edit)
        return results

    def _build_variants(self, state: EditState, index: int) -> list[EditState]:
        """Return each grammatical result of one edit or, with none, the edit as a suggestion."""
        edit = state.edits[index]
        word = edit.found and locate_word(edit.found.word, state.text)
        if not word:
            reason = "no word of the translation stands for it"
            return [state.update_edit(index, edit.mark_suggested(reason))]
        variants = [
            state.update_edit(index, edit.mark_applied(new.word), new.sentence)
            for new in self._replace_word(edit, word)
        ]
        return [variant for variant in variants if self._is_valid(variant)] or [
            state.update_edit(index, edit.mark_suggested("it does not fit the sentence's grammar"))
        ]

    def _replace_word(self, edit: Edit, word: Occurrence) -> list[Occurrence]:
        assert edit.found
        if edit.kind in ("label", "name"):
            return [word.replaced(edit.target.lemma)]
        shift = word.start - edit.found.word.start
        part = edit.found.part and (edit.found.part[0] + shift, edit.found.part[1] + shift)
        results = self._morphology.replace_word(
            word, edit.target, edit.pos, old=edit.found.lexeme, is_plural=edit.is_plural, part=part
        )
        if edit.pos == "n" and edit.kind != "term" and not edit.is_synonym:
            return [new for new in results if not self._has_other_number(new.word, edit)]
        return results

    def _has_other_number(self, form: str, edit: Edit) -> bool:
        """Say whether the noun `form` certainly differs in number from the source word."""
        noun, morphology = edit.target, self._morphology
        if edit.is_plural is None or morphology.may_be_singular(form, noun.lemma) != edit.is_plural:
            return False
        plural = morphology.get_plural(noun).lower()
        if not plural or plural == noun.lemma.lower():
            return False
        return form.lower().endswith((plural, f"{plural}n")) != edit.is_plural

    def _is_valid(self, state: EditState) -> bool:
        """Say whether the text fails no check that the draft passes."""
        before, after = (
            {w.kind for w in validate_translation(state.source, text, self._source, self._target)}
            for text in (state.draft, state.text)
        )
        return after - {"length"} <= before  # a longer or shorter word loses no content


def locate_word(word: Occurrence, text: str) -> Occurrence | None:
    """Return where a word stands in an edited version of its sentence, unless it was changed."""
    if text == word.sentence:
        return word
    old, new = (list(_TOKEN.finditer(version)) for version in (word.sentence, text))
    matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
    for old_index, new_index, size in matcher.get_matching_blocks():
        for before, after in zip(old[old_index:][:size], new[new_index:], strict=False):
            if before.start() == word.start and text.startswith(word.word, after.start()):
                return Occurrence(text, after.start(), after.start() + len(word.word))
    return None


def suggest_only(state: EditState) -> EditState:
    """Turn each proposed edit but those of glossary terms into a suggestion."""
    edits = (
        edit.mark_suggested("only suggestions were requested")
        if edit.kind != "term" and edit.status == "proposed"
        else edit
        for edit in state.edits
    )
    return replace(state, edits=tuple(edits))


def rewrite_text(state: EditState, edit: Edit | None, is_suggest_only: bool) -> EditState:
    """Apply or suggest an edit whose target is written as it is, with no morphology."""
    if not (edit and edit.found):
        return state
    state = replace(state, edits=(*state.edits, edit))
    if is_suggest_only:
        return suggest_only(state)
    text = edit.found.word.replaced(edit.target.lemma).sentence
    return state.update_edit(len(state.edits) - 1, edit.mark_applied(edit.target.lemma), text)


def chain_states(first: EditState, second: EditState) -> EditState:
    """Join two passes over a sentence, of which `second` started from the text of `first`."""
    edits = (*first.edits, *second.edits)
    if first.text != first.draft == second.text:  # the second pass has undone the first
        edits = tuple(edit for edit in edits if edit.status != "applied")
    return replace(first, text=second.text, edits=edits)
