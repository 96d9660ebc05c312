"""The editor for pasted text, in `ufer serve`. The server keeps no state for it."""

from collections.abc import Sequence
from functools import partial

from ufer.models.engine import Engine
from ufer.pipeline.context import build_segments
from ufer.server.editor import schema
from ufer.server.editor.marks import convert_findings, convert_result
from ufer.server.editor.session import Operations, Session
from ufer.server.service import Service
from ufer.text.segments import Segment


class TextSession(Session):
    """A row is a line of the text, and its id is its index."""

    def __init__(self, service: Service) -> None:
        super().__init__(service.engine, service.scheduler)
        self._service = service

    def get_segments(self, request: schema.DocumentRequest) -> dict[str, Segment]:
        segments = self._build_segments(request.sources, request.context)
        return {str(index): segment for index, segment in enumerate(segments)}

    def get_model(self) -> Engine:
        return self.engine.translator

    def list_operations(self) -> Operations:
        return super().list_operations() | {"text": (schema.TextRequest, self.create_rows)}

    def _build_segments(self, sources: Sequence[str], context: str) -> list[Segment]:
        return list(build_segments(sources, context[:200] or self._service.context))

    async def create_rows(self, request: schema.TextRequest) -> list[schema.Row]:
        """Translate the source or, if the request has a translation, check that."""
        if request.translation.strip():
            return await self._scheduler.run_function(partial(self._check_text, request))
        segments = self._build_segments(request.source.split("\n"), request.context)
        results = await self._service.translate_segments(segments, {})
        languages = self.engine.source, self.engine.target
        return await self._scheduler.run_function(
            lambda: [
                schema.Row(
                    id=str(index),
                    source=segment.text,
                    draft=result.draft,
                    text=result.text,
                    marks=convert_result(result, segment, languages),
                )
                for index, (segment, result) in enumerate(zip(segments, results, strict=True))
            ]
        )

    def _check_text(self, request: schema.TextRequest) -> list[schema.Row]:
        sources, texts = _pair_lines(request.source, request.translation)
        rows = self.engine.check_pairs(
            zip(self._build_segments(sources, request.context), texts, strict=True),
            glossary=self._service.glossary,
            ignore=None if self.engine.lenient_reviewer.disambiguator else "sense",
        )
        return [
            schema.Row(
                id=str(index), source=source, draft=text, text=text, marks=convert_findings(row)
            )
            for index, (source, text, row) in enumerate(zip(sources, texts, rows, strict=True))
        ]


def _pair_lines(source: str, translation: str) -> tuple[list[str], list[str]]:
    """Pair the lines in order, with or without blank ones, or else the whole texts."""
    sources, texts = source.split("\n"), translation.split("\n")
    paragraphs = [line for line in sources if line.strip()]
    if len(paragraphs) == sum(bool(text.strip()) for text in texts):
        remaining = iter(paragraphs)
        return [next(remaining) if text.strip() else "" for text in texts], texts
    return (sources, texts) if len(sources) == len(texts) else ([source], [translation])
