"""The editor's data and requests, which static/types.js mirrors. Offsets count code points."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, field_validator
from pydantic.alias_generators import to_camel

from ufer.server import messages

type TextRange = tuple[NonNegativeInt, NonNegativeInt]
type MarkState = Literal["applied", "suggested", "flagged", "picked", "rejected", "edited"]
"""ufer sets the first three, and a person's decision the others."""

_RowText = Annotated[str, Field(pattern="^[^\\x00]*$")]


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, serialize_by_alias=True, frozen=True
    )

    def copy_with(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Mark(Model):
    """An edit or a suggestion for one word or, with no `word`, a warning about the whole row."""

    id: str
    kind: str
    state: MarkState
    reason: str = ""
    source_span: TextRange | None = None
    target_span: TextRange | None = None  # in the row's current text
    lemma: str = ""
    gloss: str = ""
    word: str = ""  # the target lemma that is proposed or picked
    draft_word: str = ""
    probability: float | None = None  # that ufer's proposal helps
    is_finding: bool = False  # whether the review file can hold a verdict on it


class Row(Model):
    """A paragraph or a catalog entry. `draft` is its translation before any edit."""

    id: str
    source: _RowText
    draft: _RowText
    text: _RowText
    marks: list[Mark] = []
    is_retyped: bool = False  # whether a person has edited the text itself
    needs_review: bool = False
    is_read_only: bool = False
    location: str = ""
    comment: str = ""


class SenseOption(Model):
    id: str
    pos: str
    gloss: str
    probability: float
    examples: list[str]  # each with its word between asterisks
    words: list[str]


class WordInfo(Model):
    """A word's senses. `current_word` is the listed lemma that `target_span` is a form of."""

    source_span: TextRange | None
    target_span: TextRange | None
    lemma: str
    current_word: str
    senses: list[SenseOption]


class PickResult(Model):
    """With a `reason`, no result is certain: `row` has only a suggestion, besides `variants`."""

    row: Row
    mark_id: str
    variants: list[Row] = []
    reason: str = ""


class Use(Model):
    row_id: str
    source_span: TextRange


class TextRequest(Model):
    source: messages.Text
    translation: messages.Text = ""
    context: messages.Text = ""


class DocumentRequest(Model):
    """For pasted text, of which the server keeps nothing, `sources` has each row's source."""

    sources: list[messages.Text] = []
    context: messages.Text = ""

    @field_validator("sources")
    @classmethod
    def _check_length(cls, sources: list[str]) -> list[str]:
        messages.check_total_length(sources)
        return sources


class WordRequest(DocumentRequest):
    """A word, by its span on either side or on both."""

    row: Row
    source_span: TextRange | None = None
    target_span: TextRange | None = None


class PickRequest(WordRequest):
    word: Annotated[str, Field(max_length=1000, pattern="^[^\\x00]*[^\\s\\x00][^\\x00]*$")]
    sense_id: str = ""
    is_typed: bool = False  # a typed word replaces a whole compound, and a listed one its part


class RestoreRequest(DocumentRequest):
    row: Row
    mark_id: str


class RetypeRequest(DocumentRequest):
    row: Row
    text: _RowText


class UsesRequest(DocumentRequest):
    sense_id: str
    word: str


class GlossaryRequest(Model):
    terms: list[tuple[str, str, str]]  # lemma, word and gloss


class OpenRequest(Model):
    pass


class SaveRequest(Model):
    revision: str
    rows: list[Row]
    saved_verdicts: dict[str, list[str]] = {}  # by row id, the marks whose verdict was saved before
