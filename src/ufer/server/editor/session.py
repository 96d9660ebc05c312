"""The editor's operations, which are the same for pasted text and for a file."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ufer.api import Ufer
from ufer.documents.glossaries import write_terms
from ufer.models.engine import Engine
from ufer.runtime.errors import InputError
from ufer.server.editor import schema
from ufer.server.editor.picks import RowEditor
from ufer.server.editor.senses import describe_word, find_uses
from ufer.server.routing import Handler
from ufer.server.scheduler import Scheduler
from ufer.text.samples import get_sample_sentence
from ufer.text.segments import Segment
from ufer.text.words import find_words

type Operations = dict[str, tuple[type[schema.Model], Handler]]
"""The request type and the handler of each route."""


class Session(ABC):
    """The page holds the rows. Each operation takes one, and returns a new one."""

    def __init__(self, engine: Ufer, scheduler: Scheduler) -> None:
        self.engine, self._scheduler = engine, scheduler

    @abstractmethod
    def get_segments(self, request: schema.DocumentRequest) -> Mapping[str, Segment]:
        """Return the source segment of each row by its id."""

    @abstractmethod
    def get_model(self) -> Engine | None:
        """Return the translation model, if the session has one."""

    def get_settings(self) -> dict[str, Any]:
        source, target = (
            {"code": language.tag, "name": language.name}
            for language in (self.engine.source, self.engine.target)
        )
        return {"source": source, "target": target}

    def list_operations(self) -> Operations:
        return {
            "word": (schema.WordRequest, self._schedule(self.look_up_word)),
            "pick": (schema.PickRequest, self._schedule(self.pick_word)),
            "restore": (schema.RestoreRequest, self._schedule(self.restore_draft)),
            "retype": (schema.RetypeRequest, self._schedule(self.retype_text)),
            "uses": (schema.UsesRequest, self._schedule(self.list_uses)),
            "glossary": (schema.GlossaryRequest, self._schedule(self.export_glossary)),
        }

    def _schedule(self, function: Callable[[Any], Any]) -> Handler:
        """Return a handler that runs `function` in the one thread that uses the models."""
        return lambda request: self._scheduler.run_function(lambda: function(request))

    def _create_editor(self, request: schema.DocumentRequest, row: schema.Row) -> RowEditor:
        segment = self.get_segments(request).get(row.id)
        if segment is None or segment.text != row.source:
            raise InputError("the server does not have this entry; reload the page")
        return self._create_row_editor(row, segment)

    def _create_row_editor(self, row: schema.Row, segment: Segment) -> RowEditor:
        model = self.get_model()
        # A chat model would revise the whole sentence, and a pick must change one word.
        local_model = model if model and not model.takes_instructions else None
        return RowEditor(row, segment, self.engine.lenient_reviewer, local_model)

    def warm_up(self) -> None:
        """Pick for each word of a sample, so that a person's first pick has nothing to load."""
        source, text = map(get_sample_sentence, (self.engine.source, self.engine.target))
        row = schema.Row(id="", source=source, draft=text, text=text)
        editor = self._create_row_editor(row, Segment(source))
        for word in find_words(source, self.engine.source):
            link = editor.aligner.link_word(word[1:], None)
            for sense in describe_word(link, self.engine.lenient_reviewer).senses[:2]:
                for lemma in sense.words[-1:]:
                    editor.pick_word(schema.PickRequest(row=row, source_span=word[1:], word=lemma))

    def look_up_word(self, request: schema.WordRequest) -> schema.WordInfo:
        aligner = self._create_editor(request, request.row).aligner
        link = aligner.link_word(request.source_span, request.target_span)
        return describe_word(link, self.engine.lenient_reviewer)

    def pick_word(self, request: schema.PickRequest) -> schema.PickResult:
        return self._create_editor(request, request.row).pick_word(request)

    def restore_draft(self, request: schema.RestoreRequest) -> schema.PickResult:
        return self._create_editor(request, request.row).restore_draft(request.mark_id)

    def retype_text(self, request: schema.RetypeRequest) -> schema.Row:
        return self._create_editor(request, request.row).retype_text(request.text)

    def list_uses(self, request: schema.UsesRequest) -> list[schema.Use]:
        return find_uses(request, self.get_segments(request), self.engine.lenient_reviewer)

    def export_glossary(self, request: schema.GlossaryRequest) -> str:
        """Return a table with the most often picked word for each sense of each lemma."""
        terms: dict[tuple[str, str], tuple[str, str, str]] = {}
        for term, _ in Counter(request.terms).most_common():
            lemma, word, gloss = (" ".join(cell.split()) for cell in term)
            terms.setdefault((lemma.lower(), gloss), (lemma, word, gloss))
        with TemporaryDirectory() as directory:
            path = Path(directory, "glossary.tsv")
            write_terms(path, sorted(terms.values()), self.engine.source, self.engine.target)
            return path.read_text("utf-8")
