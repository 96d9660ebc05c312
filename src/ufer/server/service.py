"""The request handlers of `ufer serve`, independent of HTTP."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import Any

from ufer.api import Ufer
from ufer.checking.findings import select_kinds
from ufer.documents import parse
from ufer.editing.terminology import Glossary
from ufer.pipeline.context import add_document_sample
from ufer.pipeline.results import TranslationResult
from ufer.runtime.batching import unflatten
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.server import messages
from ufer.server.scheduler import ChunkProcessor, Scheduler, group_segments, split_segment
from ufer.server.source_strings import StringsRequest, extend_glossary, process_source_strings
from ufer.server.uploads import FileStore
from ufer.text.languages import LANGUAGES, measure_known_share
from ufer.text.marking import parse_marked_word
from ufer.text.samples import get_sample_sentence
from ufer.text.segments import Segment, SegmentContext, blank_markup
from ufer.text.words import WORD

Json = dict[str, Any]

# Weblate saves a service's settings only if this request succeeds, whatever languages it lists.
_WEBLATE_PROBE = ("en", "de", ["test"])
_MIN_CONFIDENCE = 0.5
_MIN_KNOWN_SHARE = 0.8  # of a text's words, for it to count as the source language
_DETECTION_CHARACTERS = 2000


def _list_findings(rows: list[Any]) -> Json:
    return {"findings": [f.as_json() | {"line": n} for n, row in enumerate(rows, 1) for f in row]}


class Service:
    def __init__(
        self, engine: Ufer, plain: bool = False, glossary: StrPath | None = None, context: str = ""
    ) -> None:
        self.engine, self._plain, self.context = engine, plain, context
        self.glossary = Glossary(glossary, engine.source, engine.target) if glossary else None
        self.scheduler = Scheduler()
        self.file_store = FileStore(engine.source, engine.target, context)
        self.has_private_data = bool(glossary or engine.memory_files)

    def warm_up(self) -> None:
        """Load what translating needs, so that errors show now and the first request is quick."""
        sample = get_sample_sentence(self.engine.source)
        self.engine.translate(sample, plain=self._plain, glossary=self.glossary)

    def list_languages(self) -> list[Json]:
        source, target = self.engine.source, self.engine.target
        return [
            {"code": source.code, "name": source.name, "targets": [target.code]},
            {"code": target.code, "name": target.name, "targets": []},
        ]

    async def detect_language(self, request: messages.TextsRequest) -> list[Json]:
        """As in LibreTranslate, a list of texts is taken as one."""
        return await self._detect_languages([" ".join(request.texts)])

    async def translate_text(self, request: messages.TranslateRequest) -> Json:
        engine = self.engine
        is_probe = (request.source, request.target, request.texts) == _WEBLATE_PROBE
        if is_probe and (engine.source.code, engine.target.code) != _WEBLATE_PROBE[:2]:
            return {"translatedText": request.q}
        self._check_direction(request)
        documents = [
            parse(text.encode(), "q", request.format, engine.source, engine.target)
            for text in request.texts
        ]
        context = SegmentContext(request.context[:200] or self.context)
        rows = [[u.segment._replace(context=context) for u in d.units] for d in documents]
        detected, is_source = await self._select_texts(request, rows)
        selected = [s for row, flag in zip(rows, is_source, strict=True) if flag for s in row]
        translated = iter(await self.translate_segments(selected, request.glossary))
        results = [
            next(translated) if flag else TranslationResult(s.text, s.text, s.text)
            for row, flag in zip(rows, is_source, strict=True)
            for s in row
        ]
        units = [unit for document in documents for unit in document.units]

        def render_documents(field: str) -> list[str]:
            for unit, result in zip(units, results, strict=True):
                unit.write(getattr(result, field))
            return [document.render().decode() for document in documents]

        drafts = render_documents("draft") if request.alternatives > 0 else []
        response: Json = {"translatedText": render_documents("text")}
        if drafts:
            pairs = zip(drafts, response["translatedText"], strict=True)
            response["alternatives"] = [[draft] * (draft != text) for draft, text in pairs]
        if request.source == "auto":
            response["detectedLanguage"] = detected
        if request.explain:
            response["lines"] = [[r.as_json() for r in row] for row in unflatten(results, rows)]
        return (
            {name: rows[0] for name, rows in response.items()}
            if isinstance(request.q, str)
            else response
        )

    async def translate_file(self, request: messages.UploadRequest) -> str:
        """Return the key of the translated file in `file_store`."""
        self._check_direction(request)

        async def translate(segments: list[Segment]) -> list[TranslationResult]:
            detected, is_source = await self._select_texts(request, [segments])
            if not all(is_source):
                raise InputError(f"{detected[0]['language']} is not supported")
            return await self.translate_segments(segments, {})

        return await self.file_store.translate_upload(request.filename, request.file, translate)

    async def _select_texts(
        self, request: messages.LanguagePairRequest, rows: list[list[Segment]]
    ) -> tuple[list[Json], list[bool]]:
        """Return the language detected in each row, and whether the row is to be translated.

        With ``auto``, a row in the target language is not, and one in a third language is refused.
        """
        if request.source != "auto":
            return [], [True] * len(rows)
        detected = await self._detect_languages([" ".join(map(blank_markup, row)) for row in rows])
        codes = [result["language"] for result in detected]
        if others := set(codes) - {self.engine.source.code, self.engine.target.code}:
            raise InputError(f"{min(others)} is not supported")
        return detected, [code == self.engine.source.code for code in codes]

    async def translate_segments(
        self, segments: list[Segment], terms: dict[str, str]
    ) -> list[TranslationResult]:
        """Translate in chunks, all of which have the document sample of the whole request."""
        engine = self.engine
        get_glossary = cache(partial(extend_glossary, self.glossary, terms, engine))

        def process(chunk: list[Segment]) -> Iterator[TranslationResult]:
            glossary = get_glossary()
            return engine.translate_lines(
                chunk, plain=self._plain and not glossary, glossary=glossary
            )

        rows = [split_segment(s, engine.source) for s in add_document_sample(segments)]
        chunks = group_segments([part for row in rows for part in row])
        results = await self.scheduler.run_chunks(process, chunks)
        return [self._join_results(parts) for parts in unflatten(results, rows)]

    def _join_results(self, parts: Sequence[TranslationResult]) -> TranslationResult:
        if len(parts) == 1:
            return parts[0]
        join = self.engine.translator.join
        return TranslationResult(
            "".join(part.source for part in parts),
            join([part.text for part in parts]),
            join([part.draft for part in parts]),
            tuple(change for part in parts for change in part.changes),
            tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
            tuple(change for part in parts for change in part.suggestions),
        )

    async def check_translation(self, request: messages.CheckRequest) -> Json:
        self._check_direction(request)
        sides = [text.rstrip().split("\n") for text in (request.q, request.translation)]
        pairs = (
            list(zip(*sides, strict=True))
            if len(sides[0]) == len(sides[1])
            else [(request.q, request.translation)]
        )
        options: Json = {
            "threshold": request.threshold,
            "context": request.context[:200] or self.context,
            "glossary": extend_glossary(self.glossary, request.glossary, self.engine),
            "select": select_kinds(request.select, request.ignore),
        }
        rows = await self._run_chunk(partial(self.engine.check_pairs, **options), pairs)
        return _list_findings(rows)

    async def find_hints(self, request: StringsRequest) -> Json:
        rows = await self._process_strings(request, self.engine.hints_of_lines)
        return {"strings": [row.as_json() | {"line": n} for n, row in enumerate(rows, 1)]}

    async def lint_strings(self, request: StringsRequest) -> Json:
        return _list_findings(await self._process_strings(request, self.engine.lint_lines))

    async def _process_strings(self, request: StringsRequest, method: Any) -> list[Any]:
        self._check_direction(request)
        defaults = self.glossary, self.context
        return await process_source_strings(request, method, self.engine, defaults, self._run_chunk)

    async def look_up_word(self, request: messages.MarkedWordRequest) -> Json:
        self._check_direction(request)
        (choice,) = await self._run_chunk(self.engine.words, [parse_marked_word(request.q)])
        return dict(choice.as_json())

    async def label_senses(self, request: messages.SensesRequest) -> Json:
        self._check_direction(request)
        lines = request.q.split("\n")
        rows = await self._run_chunk(partial(self.engine.senses_of_lines, via=request.via), lines)
        return {
            "words": [
                {"line": n} | label.as_json() for n, row in enumerate(rows, 1) for label in row
            ]
        }

    async def _run_chunk(self, process: ChunkProcessor, items: list[Any]) -> list[Any]:
        return await self.scheduler.run_chunks(process, [items])

    def _check_direction(self, request: messages.LanguagePairRequest) -> None:
        source = None if request.source == "auto" else request.source
        for code, language in ((source, self.engine.source), (request.target, self.engine.target)):
            if code and not language.is_called(code):
                raise InputError(f"{code[:20]} is not supported")

    async def _detect_languages(self, texts: list[str]) -> list[Json]:
        return await self._run_chunk(partial(map, self._classify_text), texts)

    def _classify_text(self, text: str) -> Json:
        """A text that is too short to tell, or has the source language's words, counts as that."""
        source, text = self.engine.source, text[:_DETECTION_CHARACTERS]
        code, confidence = self._identifier.classify(text)
        if confidence < _MIN_CONFIDENCE or (
            code != source.code
            and measure_known_share(WORD.findall(text), source) > _MIN_KNOWN_SHARE
        ):
            code, confidence = source.code, 0
        return {"confidence": round(100 * float(confidence), 1), "language": code}

    @cached_property
    def _identifier(self) -> Any:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        identifier.set_languages(
            [language.code for language in LANGUAGES if language.code in identifier.nb_classes]
        )
        return identifier
