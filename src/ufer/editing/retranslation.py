"""Translating a sentence again, for the glossary terms that could not be written into its draft."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import regex

from ufer import policy
from ufer.editing.editor import Editor
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.models.engine import Engine
from ufer.morphology import Lexeme, get_morphology
from ufer.text.protection import mask
from ufer.text.validation import validate_translation
from ufer.text.words import (
    ENGLISH_FUNCTION_WORDS,
    Occurrence,
    find_occurrences,
    find_words,
    match_case,
    starts_sentence,
)

type EditTexts = Callable[[Mapping[int, str]], list[EditState]]
"""Reviews and edits a translation of each sentence, given by the sentence's index."""


class _Strategy(NamedTuple):
    is_masked: bool  # whether a term is a placeholder in the source, or else its translation
    scope: Literal["missing", "all", "first", "last"]  # the last two are of the missing terms
    beam: int


_STRATEGIES = (
    _Strategy(False, "missing", 1),
    _Strategy(True, "missing", 1),
    _Strategy(False, "all", 4),
    _Strategy(True, "all", 4),
    _Strategy(False, "first", 4),
    _Strategy(False, "last", 4),
)


class _Request(NamedTuple):
    """A source in which `markers` stand for the terms of their edits."""

    text: str
    markers: dict[Edit, str]


class TermRetranslator:
    """Writes terms into the source, for a local model that copies what it does not know."""

    def __init__(self, engine: Engine, editor: Editor) -> None:
        self._engine, self._editor = engine, editor
        self._morphology = get_morphology(engine.target)

    def insert_terms(
        self, states: Sequence[EditState], edit_texts: EditTexts, *, is_greedy: bool = False
    ) -> list[EditState]:
        """Return each state, or else the first retranslation that lacks the fewest terms.

        With `is_greedy`, the strategies that need beam search are skipped.
        """
        results = list(states)
        for strategy in (s for s in _STRATEGIES if s.beam == 1 or not is_greedy):
            requests = {
                index: self._build_request(state, strategy)
                for index, state in enumerate(states)
                if _find_missing_terms(results[index])
            }
            drafts = self._engine.draft([r.text for r in requests.values()], strategy.beam)
            located = {
                index: state
                for (index, request), draft in zip(requests.items(), drafts, strict=True)
                if not draft.warnings
                and (state := self._locate_terms(states[index], request, draft.text))
            }
            texts = {
                index: state.text
                for index, state in zip(
                    located, self._editor.apply_edits([*located.values()]), strict=True
                )
                if not _find_missing_terms(state)
            }
            for index, edited in zip(texts, edit_texts(texts), strict=True):
                candidate = self._merge_edits(states[index], edited)
                missing_count = len(_find_missing_terms(results[index]))
                if len(_find_missing_terms(candidate)) < missing_count and self._is_complete(
                    candidate
                ):
                    results[index] = candidate
        return results

    def _build_request(self, state: EditState, strategy: _Strategy) -> _Request:
        """A verb stays in the source if it can be conjugated later: a copy of it is never right."""
        terms = [edit for edit in state.edits if edit.kind == "term"]
        edits = [
            edit
            for edit in (terms if strategy.scope == "all" else _find_missing_terms(state))
            if (edit.pos != "v" or not self._morphology.can_inflect)
            and not (edit.word.before.endswith("-") and edit.word.after.startswith("-"))
        ]
        edits.sort(key=lambda edit: edit.word)
        edits = {"first": edits[:1], "last": edits[-1:]}.get(strategy.scope, edits)
        masked = mask(state.source, [(edit.word.start, edit.word.end) for edit in edits])
        if strategy.is_masked:
            return _Request(masked.text, dict(zip(edits, masked.hidden, strict=True)))
        forms = [match_case(self._inflect_number(edit), edit.word) for edit in edits]
        inlined = replace(masked, hidden=dict(zip(masked.hidden, forms, strict=True)))
        text = inlined.restore(masked.text) or state.source
        return _Request(text, dict(zip(edits, forms, strict=True)))

    def _inflect_number(self, edit: Edit) -> str:
        """Return the term in the source word's number, so that the model makes its verb agree."""
        return (edit.is_plural and self._morphology.get_plural(edit.target)) or edit.target.lemma

    def _locate_terms(self, state: EditState, request: _Request, text: str) -> EditState | None:
        """Return a state whose edits inflect the markers in `text`, or None if one was lost."""
        edits: list[Edit] = []
        for edit, marker in request.markers.items():
            matches = self._morphology.find_lexemes(text, [edit.target, Lexeme(marker)])
            spans = [Occurrence(text, match.start, match.end) for match in matches]
            words = find_occurrences(marker, text) or spans
            taken = [other.found.word.start for other in edits if other.found]
            word = next((word for word in words if word.start not in taken), None)
            if not word or self._follows_modifier(edit, word):
                return None
            if self._precedes_head(edit, word):  # the hyphen takes the space's offset
                text = f"{word.before}{word.word}-{word.after[1:]}"
            edits.append(replace(edit, found=AlignedWord(word), status="proposed"))
        if self._morphology.can_inflect:
            return replace(state, text=text, edits=tuple(edits))
        for edit, marker in request.markers.items():
            for word in find_occurrences(marker, text)[:1]:
                is_initial = starts_sentence(word) and word.word[0].isupper()
                term = edit.target.lemma
                text = word.replaced(term[0].upper() + term[1:] if is_initial else term).sentence
        return replace(state, text=text, edits=())

    def _precedes_head(self, edit: Edit, word: Occurrence) -> bool:
        """Detect a German compound that the model left open after the term: *Pumpe Gehäuse*."""
        is_noun = self._engine.target.capitalises_nouns and edit.pos == "n" and not edit.is_plural
        source_head = regex.match(r" (\p{Ll}{3,})", edit.word.after)
        return bool(
            is_noun
            and source_head
            and source_head[1] not in ENGLISH_FUNCTION_WORDS
            and regex.match(r" (?!Sie\b|Ih[rn])\p{Lu}\p{Ll}", word.after)
        )

    def _follows_modifier(self, edit: Edit, word: Occurrence) -> bool:
        """Detect one that is open before the term, whose linking element is unknown."""
        is_noun = self._engine.target.capitalises_nouns and edit.pos == "n"
        source_modifier = regex.search(r"\b(\p{Ll}{3,}) $", edit.word.before)
        return bool(
            is_noun
            and source_modifier
            and source_modifier[1] not in ENGLISH_FUNCTION_WORDS
            and not source_modifier[1].endswith(("ed", "s"))  # a verb
            and regex.search(r"\w \p{Lu}\p{Ll}{3,} $", word.before)
        )

    def _merge_edits(self, original: EditState, edited: EditState) -> EditState:
        """Report the retranslation's edits against the first draft, with the terms it brought."""
        edits = {edit.word: edit for edit in edited.edits}
        for edit in (edit for edit in original.edits if edit.kind == "term"):
            if later := edits.get(edit.word):
                edits[edit.word] = replace(later, found=edit.found)
            else:
                matches = self._morphology.find_lexemes(edited.text, [edit.target])
                edits[edit.word] = edit.mark_applied(matches[0].word.word if matches else "")
        return replace(original, text=edited.text, edits=tuple(edits.values()))

    def _is_complete(self, state: EditState) -> bool:
        """Say whether the text is valid, and has the draft's names and about as many words."""
        source, target = self._engine.source, self._engine.target
        draft_words, words = (find_words(text, target) for text in (state.draft, state.text))
        names = {
            word.word
            for word in find_words(state.source, source)
            if word.word[0].isupper()
            and not (starts_sentence(word) or word.before.endswith(('"', "“")))
            and not any(edit.word.start <= word.start < edit.word.end for edit in state.edits)
        } & {word.word for word in draft_words}
        return (
            len(words) >= policy.MIN_RETRANSLATION_LENGTH * len(draft_words) - 1
            and all(name in state.text for name in names)
            and not validate_translation(state.source, state.text, source, target)
        )


def _find_missing_terms(state: EditState) -> list[Edit]:
    return [edit for edit in state.edits if edit.kind == "term" and edit.status != "applied"]
