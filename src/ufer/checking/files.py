"""Checking files: one that holds both languages, two that match, or directories of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ufer.checking.findings import Finding
from ufer.checking.validation import has_singular_form
from ufer.documents import detect_format, find_format, get_suffix, open_document
from ufer.documents.batch import read_batch
from ufer.documents.context import add_context
from ufer.documents.document import Document, Target, Unit
from ufer.documents.matching import get_slot, pair_by_key
from ufer.documents.output import create_overwrite_error, is_same_file
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath
from ufer.text.languages import LANGUAGES, Language, measure_known_share
from ufer.text.plurals import get_plural_categories
from ufer.text.segments import Segment, blank_markup
from ufer.text.words import WORD


class _UnitPair(NamedTuple):
    source: Unit
    target: Unit  # the same unit, in a bilingual file


class CheckedFiles:
    """``pairs`` are what to check. All files are read before any work starts."""

    def __init__(
        self,
        source: StrPath,
        translation: StrPath | None,
        fix: StrPath | None,
        format_name: str | None,
        context: str,
        languages: tuple[Language, Language],
    ) -> None:
        self.batch = read_batch(translation or source, fix, format_name, *languages)
        self.pairs: list[tuple[Segment, str]] = []
        self.locations: list[tuple[Document, Unit]] = []  # of each pair's translation
        self.source_documents: list[Document] = []
        root = Path(translation or source).expanduser()
        for document, output in self.batch.documents:
            original = document
            if translation:
                path = Path(source, document.path.relative_to(root)) if root.is_dir() else source
                if is_same_file(path, output):
                    raise create_overwrite_error(path)
                source_format = format_name
                if not format_name and find_format(get_suffix(path)) in (None, "text"):
                    source_format = detect_format(document.path, None, *languages)
                original = open_document(path, *languages, source_format)
                unit_pairs = _pair_documents(original, document)
            elif document.is_bilingual:
                unit_pairs = [_UnitPair(unit, unit) for unit in document.units]
            elif root.is_dir():
                continue
            else:
                raise InputError(f"{source}: holds one language, so name its translation too")
            segments = add_context([pair.source for pair in unit_pairs], original, context)
            segments = [
                segment._replace(number=1) if _is_singular(unit, languages[1]) else segment
                for segment, (_, unit) in zip(segments, unit_pairs, strict=True)
            ]
            texts = [unit.target.text for _, unit in unit_pairs]
            pairs = list(zip(segments, texts, strict=True))
            _check_languages(original, document, [pair for pair in pairs if pair[1].strip()])
            self.pairs += pairs
            self.source_documents.append(original)
            self.locations += [(document, unit) for _, unit in unit_pairs]
        if not any(text.strip() for _, text in self.pairs):
            raise InputError(f"{root}: nothing was checked, as it holds no translation")

    def placed(self, rows: Iterator[list[Finding]]) -> Iterator[Finding]:
        """Give each finding its file and line, and write each repair, marked for review."""
        for (document, unit), row in zip(self.locations, rows, strict=True):
            if fixed := [finding for finding in row if finding.fixed]:
                notes = [f'check changed "{f.found.word}" to "{f.better}"' for f in fixed]
                unit.write(fixed[-1].fixed or "", needs_review=True, notes=notes)
            yield from (
                replace(f, file=str(document.path), line=unit.line, key=unit.key) for f in row
            )


def _is_singular(unit: Unit, language: Language) -> bool:
    return unit.form in ("0", "one") and has_singular_form(language)


def _is_required(unit: Unit, language: Language) -> bool:
    """Say whether a translation needs the source's `unit`, unlike a plural form that it lacks."""
    return not unit.form or unit.form in get_plural_categories(language)


def _pair_documents(source: Document, translation: Document) -> list[_UnitPair]:
    """Pair the units of two monolingual files: by key if they have keys, and else by order."""
    if source.is_bilingual:
        raise InputError(f"{source.path}: holds its own translations, so name no second file")
    translation.align_with(source)
    targets = [unit for unit in translation.units if unit.is_in_file]
    if source.is_keyed:
        matches = pair_by_key(targets, [*source.units, *source.optional_units], get_slot, get_slot)
        matched = set(matches.values())
        return [_UnitPair(original, unit) for unit, original in matches.items()] + [
            _UnitPair(unit, replace(unit, line=1, target=Target()))  # the translation lacks its key
            for unit in source.units
            if unit not in matched and _is_required(unit, source.target)
        ]
    sources = list(source.units)
    for units in (sources, targets):
        while units and not units[-1].segment.text.strip():
            units.pop()
    if len(sources) != len(targets):
        raise InputError(
            f"{translation.path}: has {len(targets)} lines or passages, "
            f"but {source.path} has {len(sources)}"
        )
    return list(map(_UnitPair, sources, targets, strict=True))


def _check_languages(
    source: Document, translation: Document, pairs: list[tuple[Segment, str]]
) -> None:
    """Refuse swapped files or a wrong ``--from`` or ``--to``, which would give no findings."""
    sample = pairs[:300]
    translations = [segment._replace(text=text) for segment, text in sample]
    for document, side, segments, language in (
        (translation, "translation", translations, source.target),
        (source, "source", [segment for segment, _ in sample], source.source),
    ):
        if cause := _find_language_mismatch(segments, language, source.source, source.target):
            raise InputError(
                f"{document.path}: nothing was checked, as the {side} is not in {language.name} "
                f"({cause}); check --from, --to and the order of the files"
            )


def _find_language_mismatch(
    segments: Iterable[Segment], expected: Language, *likely: Language
) -> str | None:
    """Return the evidence that text is not in ``expected``, if there is any."""
    text = " ".join(map(blank_markup, segments))
    words = [word for word in WORD.findall(text) if len(word) > 2]
    if len(words) < 3 or (share := measure_known_share(words, expected)) > 0.6:
        return None
    from py3langid import classify

    code = classify(text)[0]
    for language in (*likely, *(known for known in LANGUAGES if known.code == code)):
        if measure_known_share(words, language) >= max(0.75, share + 0.3):
            return f"it is in {language.name}"
    return f"only {share:.0%} of its first words are" if len(words) >= 30 and share < 0.4 else None
