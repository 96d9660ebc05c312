"""The methods of `Ufer` that need no translation model: hints, lint, check and terms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import tee
from operator import length_hint
from typing import Any, Self

from ufer import policy
from ufer.checking.checker import Checker, CheckOptions
from ufer.checking.files import CheckedFiles
from ufer.checking.findings import Finding, KindNames, select_kinds
from ufer.checking.lint import Ambiguity, find_ambiguities
from ufer.checking.review import Review
from ufer.documents.glossaries import write_terms
from ufer.editing.editor import Editor
from ufer.editing.terminology import Glossary, GlossarySource, Term, load_glossary
from ufer.pipeline.consistency import Consistency, is_catalog_string
from ufer.pipeline.context import Contexts, build_segments
from ufer.pipeline.hints import HintResult, find_segment_hints
from ufer.pipeline.memory import TranslatedSegment
from ufer.pipeline.source_files import SourceFiles
from ufer.pipeline.term_export import extract_terms
from ufer.pipeline.usage import WordCounts, WordUsage
from ufer.resources import ResourceLoader
from ufer.runtime.batching import split_chunks
from ufer.runtime.cluster import map_chunks
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.runtime.progress import create_progress_bar
from ufer.text.segments import Segment

CHUNK_SIZE = 512  # lines


class Workflow(ResourceLoader):
    def hints(self, text: str, **options: Any) -> HintResult:
        """Return the sure senses of a text's words. The options are those of `hints_of_lines`."""
        return next(self.hints_of_lines([text], **options))

    def hints_of_lines(
        self,
        lines: Iterable[str | Segment],
        *,
        glossary: GlossarySource = None,
        context: Contexts = "",
    ) -> Iterator[HintResult]:
        """Stream each line's hints. `context` is one text for all lines, or one for each."""
        terms = self._load_knowledge(glossary)
        segments = build_segments(lines, context, are_ui_strings=True)
        work = partial(_find_hints, glossary=terms)
        return self._stream("Reading", work, segments, length_hint(lines))

    def hints_of_file(
        self,
        path: StrPath,
        output: StrPath | None = None,
        *,
        format: str | None = None,
        context: str = "",
        glossary: GlossarySource = None,
    ) -> list[HintResult]:
        """Return the hints of a file or directory. `output` gets a copy with them as comments."""
        files = SourceFiles(path, output, format, context, (self.source, self.target))
        rows = self.hints_of_lines(files.segments, glossary=glossary)
        results = [
            replace(result, file=str(document.path), line=unit.line, key=unit.key)
            for (document, unit), result in zip(files.units, rows, strict=True)
        ]
        if output:
            files.write_hints(results)
        return results

    def lint(self, text: str, **options: Any) -> list[Ambiguity]:
        """Return the undecidable words of a string. The options are those of `lint_lines`."""
        return next(self.lint_lines([text], **options))

    def lint_lines(
        self,
        lines: Iterable[str | Segment],
        *,
        glossary: GlossarySource = None,
        context: Contexts = "",
    ) -> Iterator[list[Ambiguity]]:
        """Stream the undecidable words of each string. `context` is as in `hints_of_lines`."""
        terms = load_glossary(glossary, self.source, self.target)
        _ = self.disambiguator  # refuses if ufer knows no senses
        segments = build_segments(lines, context, are_ui_strings=True)
        return self._stream("Linting", partial(_lint, glossary=terms), segments, length_hint(lines))

    def lint_file(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        context: str = "",
        glossary: GlossarySource = None,
    ) -> list[Ambiguity]:
        """Return the undecidable words of the source strings in a file or directory."""
        files = SourceFiles(path, None, format, context, (self.source, self.target))
        rows = self.lint_lines(files.segments, glossary=glossary)
        return [
            replace(ambiguity, file=str(document.path), line=unit.line, key=unit.key)
            for (document, unit), row in zip(files.units, rows, strict=True)
            for ambiguity in row
        ]

    def check(self, source: str, translation: str, **options: Any) -> list[Finding]:
        """Return the faults in the translation of a text. The options are `check_pairs`'s."""
        return next(self.check_pairs([(source, translation)], **options))

    def check_pairs(
        self,
        pairs: Iterable[tuple[str | Segment, str]],
        *,
        threshold: float = policy.REPORT_THRESHOLD,
        context: Contexts = "",
        fix: bool = False,
        review: Review | None = None,
        glossary: GlossarySource = None,
        select: KindNames = None,
        ignore: KindNames = None,
        word_counts: WordCounts | None = None,
    ) -> Iterator[list[Finding]]:
        """Stream the findings in each translation. With `fix`, they hold the repaired one.

        Args:
            select, ignore: The kinds to report, and those not to. The default is all.
            word_counts: The words of the file that the pairs are from, for `consistency`.
        """
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
        kinds = select_kinds(select, ignore)
        terms = self._load_knowledge(glossary, needs_senses="sense" in kinds)
        sources, translations = tee(pairs)
        segments = build_segments((source for source, _ in sources), context)
        rows = zip(segments, (text for _, text in translations), strict=True)
        options = CheckOptions(kinds, threshold, review, fix, terms)
        work = partial(_check, options=options, word_counts=word_counts)
        return self._stream("Checking", work, rows, length_hint(pairs))

    def check_file(
        self,
        source: StrPath,
        translation: StrPath | None = None,
        *,
        fix: StrPath | None = None,
        review: StrPath | None = None,
        baseline: bool = False,
        format: str | None = None,
        context: str = "",
        threshold: float = policy.REPORT_THRESHOLD,
        glossary: GlossarySource = None,
        select: KindNames = None,
        ignore: KindNames = None,
    ) -> list[Finding]:
        """Check a bilingual file, or a file and its translation, or directories of such.

        Args:
            fix: Where to write the translation with the findings repaired.
            review: A file of accepted and rejected findings, to respect and to add new ones to.
            baseline: Record the findings in `review`, so that later runs report only new ones.
        """
        if baseline and not review:
            raise InputError("a baseline is kept in the review file, so name one (--review)")
        kinds = select_kinds(select, ignore)
        verdicts = Review(review, self.target) if review else None
        files = CheckedFiles(source, translation, fix, format, context, (self.source, self.target))
        rows = self.check_entries(
            files, kinds, threshold=threshold, fix=bool(fix), review=verdicts, glossary=glossary
        )
        findings = list(files.placed(rows))
        files.batch.write()
        if verdicts:
            verdicts.save(findings, baseline)
        return findings

    def check_entries(
        self, files: CheckedFiles, kinds: frozenset[str], **options: Any
    ) -> Iterator[list[Finding]]:
        """Stream the findings of each pair in `files`. The options are `check_pairs`'s."""
        strings = [pair for pair in files.pairs if is_catalog_string(pair[0])]
        word_counts = self._count_words(strings) if "consistency" in kinds else None
        return self.check_pairs(files.pairs, select=kinds, word_counts=word_counts, **options)

    def terms(self, output: StrPath | None = None) -> list[Term]:
        """Return the word that the memory prefers in each sense. `output` is TBX or a table."""
        if not self.memory:
            raise InputError("terms are taken from a memory, so name a bilingual file")
        terms = extract_terms(self.disambiguator, (self.source, self.target), self.memory)
        if output:
            rows = [(term.source, term.target, term.sense) for term in terms]
            write_terms(output, rows, self.source, self.target)
        return terms

    def _load_knowledge(
        self, glossary: GlossarySource, needs_senses: bool = True
    ) -> Glossary | None:
        """Read the glossary and the memory, and refuse if neither senses nor terms are known."""
        terms = load_glossary(glossary, self.source, self.target)
        _ = self.memory, self.reviewer if needs_senses and not terms else None
        return terms

    def _count_words(self, entries: Sequence[TranslatedSegment]) -> WordCounts:
        if not entries or not (disambiguator := self.lenient_reviewer.disambiguator):
            return {}
        return WordUsage(disambiguator, (self.source, self.target), None).count_words(entries)

    def _stream[T, R](
        self, label: str, work: Callable[[Self, list[T]], list[R]], items: Iterable[T], size: int
    ) -> Iterator[R]:
        with create_progress_bar(label, size or None, "lines") as bar:
            for results in map_chunks(work, self, split_chunks(items, CHUNK_SIZE), self.ray):
                yield from results
                bar.update(len(results))


def _find_hints(
    engine: Workflow, segments: list[Segment], glossary: Glossary | None
) -> list[HintResult]:
    reviewer = engine.lenient_reviewer
    return find_segment_hints(reviewer, segments, glossary, Consistency(reviewer, engine.memory))


def _lint(
    engine: Workflow, segments: list[Segment], glossary: Glossary | None
) -> list[list[Ambiguity]]:
    languages = engine.source, engine.target
    return find_ambiguities(engine.disambiguator, languages, segments, glossary)


def _check(
    engine: Workflow,
    pairs: list[TranslatedSegment],
    options: CheckOptions,
    word_counts: WordCounts | None,
) -> list[list[Finding]]:
    def load_editor() -> Editor:
        return Editor(engine.source, engine.target, engine.translator if engine.model else None)

    reviewer = engine.lenient_reviewer
    consistency = Consistency(reviewer, engine.memory, word_counts, is_checked_file=True)
    return Checker(reviewer, consistency, load_editor, options).check(pairs)
