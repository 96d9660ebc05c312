"""The requests of `/hints` and `/lint`, which read source strings alone."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from pydantic import Field, field_validator

from ufer.api import Ufer
from ufer.editing.terminology import Glossary
from ufer.pipeline.context import build_segments
from ufer.server import messages
from ufer.server.scheduler import ChunkProcessor

_Texts = messages.Text | Annotated[list[messages.Text], Field(max_length=messages.MAX_TEXTS)]


class StringsRequest(messages.LanguagePairRequest):
    q: _Texts
    context: _Texts = Field("", description="What the strings are about, or a comment for each.")
    glossary: messages.Terms = Field({}, description="Terms to use.")

    @field_validator("q", "context")
    @classmethod
    def _check_size(cls, texts: str | list[str]) -> str | list[str]:
        return messages.check_total_length(texts)


async def process_source_strings(
    request: StringsRequest,
    method: Callable[..., Any],
    engine: Ufer,
    defaults: tuple[Glossary | None, str],
    run_chunk: Callable[[ChunkProcessor, list[Any]], Awaitable[list[Any]]],
) -> list[Any]:
    """Return the result of `method` for each string. `defaults` are a glossary and a context."""
    texts = [request.q] if isinstance(request.q, str) else request.q
    segments = list(build_segments(texts, request.context or defaults[1], are_ui_strings=True))

    def process(items: list[Any]) -> Any:
        return method(items, glossary=extend_glossary(defaults[0], request.glossary, engine))

    return await run_chunk(process, segments)


def extend_glossary(base: Glossary | None, terms: dict[str, str], engine: Ufer) -> Glossary | None:
    return Glossary(terms, engine.source, engine.target, base) if terms else base
