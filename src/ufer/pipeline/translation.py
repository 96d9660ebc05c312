"""Translating with the right senses: draft, review, edit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ufer.editing.editor import Editor, chain_states, rewrite_text, suggest_only
from ufer.editing.edits import Edit, EditState
from ufer.editing.retranslation import TermRetranslator
from ufer.editing.terminology import Glossary
from ufer.models.engine import Engine
from ufer.pipeline.consistency import Consistency
from ufer.pipeline.drafting import build_context_instructions, translate_segments
from ufer.pipeline.hints import find_hints
from ufer.pipeline.labels import LabelWriter
from ufer.pipeline.names import NameRestorer
from ufer.pipeline.results import Change, TranslationResult
from ufer.pipeline.reviewer import Reviewer, triage_edit
from ufer.text.segments import Segment
from ufer.text.sentences import restore_whitespace
from ufer.text.validation import ValidationWarning
from ufer.wsd.choices import Choice, Translation
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.english import EnglishDisambiguator


class SenseTranslator:
    """A translation engine whose drafts are reviewed for senses and glossary terms."""

    def __init__(
        self, engine: Engine, reviewer: Reviewer, consistency: Consistency | None = None
    ) -> None:
        self.engine, self.reviewer = engine, reviewer
        self._consistency = consistency or Consistency(reviewer, None)
        self._editor = Editor(engine.source, engine.target, engine)
        self._labels: LabelWriter | None = None
        self._rewriters = []
        if isinstance(disambiguator := reviewer.disambiguator, EnglishDisambiguator):
            self._labels = LabelWriter(engine, disambiguator)
            self._rewriters = [
                self._labels.propose_edits,
                NameRestorer(engine, disambiguator.dictionary).propose_edits,
            ]

    def translate(
        self,
        segments: Sequence[Segment],
        beam: int = 1,
        glossary: Glossary | None = None,
        is_suggest_only: bool = False,
    ) -> list[TranslationResult]:
        improve = partial(self.improve, glossary=glossary, is_suggest_only=is_suggest_only)
        build_instructions = partial(self._build_instructions, glossary=glossary)
        reused = [self._consistency.find_translations(segment) for segment in segments]
        missing = [segment for segment, texts in zip(segments, reused, strict=True) if not texts]
        results = iter(translate_segments(self.engine, missing, beam, improve, build_instructions))
        return [
            TranslationResult(segment.text, texts[0], texts[0], is_from_memory=True)
            if texts
            else next(results)
            for segment, texts in zip(segments, reused, strict=True)
        ]

    def improve(
        self,
        sentences: Sequence[str],
        drafts: Sequence[str],
        segments: Sequence[Segment] = (),
        glossary: Glossary | None = None,
        is_suggest_only: bool = False,
    ) -> list[TranslationResult]:
        """Edit each sentence's draft."""
        sources = [sentence.strip() for sentence in sentences]
        origins = segments or [Segment(sentence) for sentence in sentences]
        author = None if self.engine.takes_instructions else self.engine

        def edit_texts(texts: Mapping[int, str]) -> list[EditState]:
            own_segments = [origins[index] for index in texts]
            states = self.reviewer.review(
                [sources[i] for i in texts], [*texts.values()], own_segments, glossary, author
            )
            states = self._consistency.add_edits(states, own_segments, glossary)
            for index, state in enumerate(states):
                proposed = [
                    edit
                    for edit in state.edits
                    if not (self._labels and self._labels.is_redundant(edit, own_segments[index]))
                ]
                edits = filter(None, map(triage_edit, proposed))
                state = replace(state, edits=tuple(edits))
                states[index] = suggest_only(state) if is_suggest_only else state
            return self._editor.apply_edits(states)

        states = [EditState(s, d.strip(), d.strip()) for s, d in zip(sources, drafts, strict=True)]
        for propose in self._rewriters if author else ():
            states = [
                rewrite_text(state, edit, is_suggest_only)
                for state, edit in zip(states, propose(states, origins), strict=True)
            ]
        rewritten, states = states, edit_texts({i: state.text for i, state in enumerate(states)})
        if author and glossary:
            states = TermRetranslator(author, self._editor).insert_terms(states, edit_texts)
        states = list(map(chain_states, rewritten, states, strict=True))
        return list(map(self._build_result, sentences, drafts, states, strict=True))

    def _build_instructions(
        self, sentences: Sequence[str], segments: Sequence[Segment], glossary: Glossary | None
    ) -> list[dict[str, Any]]:
        """Return each sentence's context with its sure senses and terms, for a chat model."""
        instructions = build_context_instructions(sentences, segments)
        texts = [sentence.strip() for sentence in sentences]
        rows = find_hints(self.reviewer, texts, segments, glossary, self._consistency)
        for instruction, hints in zip(instructions, rows, strict=True):
            for hint in hints:
                if hint.is_term:
                    instruction.setdefault("required_terms", {})[hint.word.word] = hint.use[0]
                else:
                    sense = {"word": hint.word.word, "meaning": hint.gloss, "such_as": hint.use}
                    instruction.setdefault("senses", []).append(sense)
        return instructions

    def _build_result(self, sentence: str, draft: str, state: EditState) -> TranslationResult:
        edits = sorted(state.edits, key=lambda edit: edit.word)
        changes, suggestions = (
            tuple(build_change(e, self.reviewer.disambiguator) for e in edits if e.status == status)
            for status in ("applied", "suggested")
        )
        warnings = tuple(
            ValidationWarning("term", f'"{edit.lemma}" is not translated as "{edit.target.lemma}"')
            for edit in edits
            if edit.kind == "term" and edit.status != "applied"
        )
        text = restore_whitespace(draft, state.text)
        return TranslationResult(sentence, text, draft, changes, warnings, suggestions)


def build_change(edit: Edit, disambiguator: Disambiguator | None) -> Change:
    choice = None
    if edit.kind != "term":
        choice = Choice(edit.word, edit.lemma, ())
        if edit.prediction and disambiguator:
            choice = replace(disambiguator.build_choice(edit.prediction), lemma=edit.lemma)
        listed = (t for t in choice.translations if t.word == edit.target.lemma)
        better = next(listed, Translation(edit.target.lemma, edit.probability))
        choice = replace(choice, better=better, benefit=edit.probability)
    return Change(
        edit.word,
        edit.found.word.word if edit.found else "",
        edit.replacement or edit.target.lemma,
        edit.target.lemma,
        choice,
        edit.prediction.sense.gloss if edit.prediction else "",
        edit.reason,
        edit.pos,
    )
