"""Having a chat model revise its translation, with words that it must use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ufer.editing.edits import EditState
from ufer.models.engine import Engine
from ufer.morphology import get_morphology
from ufer.text.validation import validate_translation


def revise_with_server(engine: Engine, states: Sequence[EditState]) -> list[EditState]:
    """Ask a chat model to revise its own text. ufer never splices words into it."""
    proposals = [[edit for edit in state.edits if edit.status == "proposed"] for state in states]
    jobs = [
        (state.source, {edit.word.word: edit.target.lemma for edit in edits}, state.draft)
        for state, edits in zip(states, proposals, strict=True)
        if edits
    ]
    revisions = iter(engine.revise_with_terms(jobs))
    return [
        _accept_revision(engine, state, next(revisions)) if edits else state
        for state, edits in zip(states, proposals, strict=True)
    ]


def _accept_revision(engine: Engine, state: EditState, revision: str) -> EditState:
    """Keep the draft, unless the revision is valid and has a word that the draft lacks."""
    morphology = get_morphology(engine.target)
    is_valid = not validate_translation(state.source, revision, engine.source, engine.target)
    applied: Counter[str] = Counter()
    edits = []
    for edit in state.edits:
        if edit.status == "proposed":
            old, new = (morphology.find_lexemes(t, [edit.target]) for t in (state.draft, revision))
            if is_valid and len(new) > len(old) + applied[edit.target.lemma]:
                applied[edit.target.lemma] += 1
                edit = edit.mark_applied(new[-1].word.word)
            else:
                edit = edit.mark_suggested("the model's revision does not use it")
        edits.append(edit)
    return replace(state, text=revision if applied else state.text, edits=tuple(edits))
