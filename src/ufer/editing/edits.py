"""An edit: a target word that a translation should have, and what became of that proposal."""

from dataclasses import dataclass, replace
from typing import Literal

import regex

from ufer.morphology import Lexeme
from ufer.text.words import Occurrence
from ufer.wsd.entries import MARKED_WORD, DictionarySense
from ufer.wsd.predictor import SensePrediction

type EditKind = Literal["sense", "non-word", "unlisted", "label", "term", "name"]
type EditStatus = Literal["proposed", "applied", "suggested"]

_INVARIABLE_NOUNS = frozenset(
    "aircraft cattle craft data deer fish fruit media offspring people police sheep".split()
)


@dataclass(frozen=True)
class AlignedWord:
    """What a translation has for a source word. `part` is its span within a compound."""

    word: Occurrence
    lexeme: Lexeme | None = None  # None if no dictionary or lexicon lists it
    senses: tuple[DictionarySense, ...] = ()  # those that list it
    part: tuple[int, int] | None = None

    @property
    def span(self) -> Occurrence:
        """The part of the compound, or else the whole word."""
        return Occurrence(self.word.sentence, *self.part) if self.part else self.word


@dataclass(frozen=True, eq=False)
class Edit:
    """Translate the source `word` as a form of `target`, in place of `found`."""

    kind: EditKind
    word: Occurrence
    lemma: str
    target: Lexeme
    pos: str
    found: AlignedWord | None
    probability: float = 1.0  # that the translation is wrong without the edit
    prediction: SensePrediction | None = None
    status: EditStatus = "proposed"
    replacement: str = ""  # the form of `target` that was written
    reason: str = ""  # why the edit is only a suggestion
    is_synonym: bool = False  # whether `found` has the right sense, and people prefer `target`

    @property
    def is_plural(self) -> bool | None:
        """The source word's number, or None if its form does not show it, as with "scales"."""
        form = self.word.word.lower()
        if self.pos == "n" and not form.endswith(self.lemma.lower()):
            examples = self.prediction.sense.examples if self.prediction else ()
            forms = {word.lower() for text in examples for word in MARKED_WORD.findall(text)}
            return None if forms == {form} else True
        return None if form in _INVARIABLE_NOUNS or regex.search(r"[^su]s$", form) else False

    def mark_applied(self, replacement: str) -> Edit:
        return replace(self, status="applied", replacement=replacement, reason="")

    def mark_suggested(self, reason: str) -> Edit:
        return replace(self, status="suggested", reason=reason)


@dataclass(frozen=True)
class EditState:
    """A sentence, its translation so far, and its edits. Each `found` refers to the draft."""

    source: str
    draft: str
    text: str
    edits: tuple[Edit, ...] = ()
    predictions: tuple[SensePrediction, ...] = ()  # none if the draft cannot have a wrong sense

    def update_edit(self, index: int, edit: Edit, text: str | None = None) -> EditState:
        edits = (*self.edits[:index], edit, *self.edits[index + 1 :])
        return replace(self, edits=edits, text=self.text if text is None else text)
