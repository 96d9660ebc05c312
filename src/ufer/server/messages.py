"""The request bodies of the endpoints, and their size limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, field_validator

from ufer import policy

MAX_BYTES = 1_000_000
MAX_CHARACTERS = 50_000
MAX_TEXTS = 1000

Text = Annotated[str, Field(max_length=MAX_CHARACTERS, pattern="^[^\\x00]*$")]
Term = Annotated[str, Field(max_length=100, pattern="^[^\\x00-\\x1f]+$")]
Terms = Annotated[dict[Term, Term], Field(max_length=MAX_TEXTS)]


def check_total_length(texts: str | list[str]) -> str | list[str]:
    if isinstance(texts, list) and sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValueError(f"should have at most {MAX_CHARACTERS} characters in all")
    return texts


class RequestBody(BaseModel):
    api_key: str | None = Field(None, description="Needed if the server was given one.")


class TextsRequest(RequestBody):
    q: Text | Annotated[list[Text], Field(min_length=1, max_length=MAX_TEXTS)]

    @field_validator("q")
    @classmethod
    def _check_length(cls, q: str | list[str]) -> str | list[str]:
        return check_total_length(q)

    @property
    def texts(self) -> list[str]:
        return [self.q] if isinstance(self.q, str) else self.q


class LanguagePairRequest(RequestBody):
    source: str | None = Field(None, description="The server's source language, or auto.")
    target: str | None = Field(None, description="The server's target language.")


class UploadRequest(LanguagePairRequest):
    file: bytes
    filename: Text = Field("", description="The default is the name of the upload.")


class TranslateRequest(LanguagePairRequest, TextsRequest):
    source: str
    target: str
    format: Literal["text", "html"] = "text"
    alternatives: int = Field(0, description="If above 0, the model's own draft is offered too.")
    context: Text = Field("", description="A few words on what the text is about.")
    glossary: Terms = Field({}, description="Terms to use.")
    explain: bool = Field(False, description="Add the changed words of each line.")

    @field_validator("format", mode="before")
    @classmethod
    def _apply_default_format(cls, value: object) -> object:
        return value or "text"


class CheckRequest(LanguagePairRequest):
    q: Text
    translation: Text
    threshold: float = Field(policy.REPORT_THRESHOLD, ge=0, le=1)
    context: Text = ""
    glossary: Terms = Field({}, description="Terms to look for.")
    select: Text | list[Term] = Field("", description="The kinds to report. The default is all.")
    ignore: Text | list[Term] = Field("", description="Kinds not to report.")


class MarkedWordRequest(LanguagePairRequest):
    q: Text = Field(description="A sentence with one word between asterisks.")


class SensesRequest(LanguagePairRequest):
    q: Text
    via: list[str] = Field([], max_length=20, description="Languages whose translations vote.")
