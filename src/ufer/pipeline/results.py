"""The result of translating one segment."""

from dataclasses import dataclass

from ufer.text.validation import ValidationWarning
from ufer.text.words import Occurrence
from ufer.wsd.choices import Choice


@dataclass(frozen=True)
class Change:
    """A source word whose translation was changed or, in a suggestion, should be."""

    word: Occurrence
    before: str  # empty if the draft had no word for it
    after: str
    target: str  # the lemma or glossary term that ``after`` is a form of
    choice: Choice | None  # None for a glossary term
    gloss: str = ""  # of the word's sense
    reason: str = ""  # why a suggestion was not applied
    pos: str = "n"

    def describe_suggestion(self) -> str:
        found = f' instead of "{self.before}"' if self.before else ""
        sense = f" ({self.gloss})" if self.gloss else ""
        return f'suggestion: "{self.after}"{found} for "{self.word.word}"{sense}'

    def as_json(self) -> dict[str, object]:
        better = self.choice.better if self.choice else None
        return {
            "word": self.word.word,
            "before": self.before,
            "after": self.after,
            "gloss": self.gloss,
            "glossary": self.choice is None,
            "probability": round(self.choice.benefit, 4) if self.choice else 1.0,
            "evidence": better.evidence if better else {},
            "examples": [use.sentence for use in better.examples] if better else [],
        } | ({"reason": self.reason} if self.reason else {})


@dataclass(frozen=True)
class TranslationResult:
    """A line, its translation, the model's own draft, and how the two differ."""

    source: str
    text: str
    draft: str
    changes: tuple[Change, ...] = ()
    warnings: tuple[ValidationWarning, ...] = ()
    suggestions: tuple[Change, ...] = ()
    is_from_memory: bool = False

    @property
    def is_untranslated(self) -> bool:
        """Whether every attempt failed, so that `text` is the source."""
        return bool(self.warnings) and self.text == self.source

    @property
    def review_notes(self) -> list[str]:
        """One line for each thing that a reviewer should look at."""
        suggestions = (change.describe_suggestion() for change in self.suggestions if change.choice)
        return [*map(str, self.warnings), *suggestions]

    def as_json(self) -> dict[str, object]:
        changes = [change.as_json() for change in self.changes]
        return {
            "source": self.source,
            "translation": self.text,
            "draft": self.draft,
            "changes": changes,
            "suggestions": [change.as_json() for change in self.suggestions],
            "warnings": [str(warning) for warning in self.warnings],
            "memory": self.is_from_memory,
        }
