"""Translating and checking all files of a project, in all of its languages."""

import glob
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ufer.api import Ufer
from ufer.checking.findings import Finding
from ufer.documents import detect_format
from ufer.documents.batch import read_batch
from ufer.documents.document import KeyPath
from ufer.documents.merge import Merge
from ufer.editing.terminology import load_glossary
from ufer.pipeline.files import FileTranslation
from ufer.project.config import CONFIG_NAME, ConfigFile, FileRule, get_placeholders
from ufer.runtime.errors import InputError, check_choice
from ufer.runtime.files import StrPath, require_file
from ufer.text.languages import LANGUAGES, get_language

log = logging.getLogger(__name__)

MULTILINGUAL_FORMATS = ("table", "tmx", "xcstrings")
"""The formats in which one file may be the output for several languages."""


class FilePair(NamedTuple):
    """A source file or directory, and its output for one language."""

    source: Path
    target: Path
    format: str | None
    context: str


class Project:
    """The files, languages and settings of a ``ufer.toml``, which is checked whole when read.

    Args:
        path: The file or its directory. The default is the nearest one, from the working
            directory upwards.
        overrides: Arguments of `Ufer`, in place of the settings in the file.
    """

    def __init__(self, path: StrPath | None = None, **overrides: Any) -> None:
        self._file = ConfigFile(_find_config(path))
        self.path, config = self._file.path, self._file.config
        self.source, self.languages = get_language(config.source), list(config.targets)
        self.files: dict[str, list[FilePair]] = {tag: [] for tag in self.languages}
        self._outputs: dict[Path, tuple[Path, str]] = {}  # each target's source and language
        for index, rule in enumerate(config.files):
            for tag in self.languages:
                for pair in self._expand_rule(rule, index, tag):
                    self._add_pair(pair, index, tag)
        self._check_sources_survive()
        self._settings = {tag: self._resolve_settings(tag) | overrides for tag in self.languages}

    def sync(
        self, languages: Sequence[str] | str = (), *, retranslate: bool = False
    ) -> dict[str, FileTranslation]:
        """Bring each language, or each of ``languages``, up to date, and return what was done.

        All sources, outputs and glossaries are read before any file is written.
        """
        return dict(self.sync_languages(languages, retranslate=retranslate))

    def sync_languages(
        self, languages: Sequence[str] | str = (), *, retranslate: bool = False
    ) -> Iterator[tuple[str, FileTranslation]]:
        """Do as `sync` does, and yield each language with its result as soon as it is written."""
        tags = self._select_languages(languages)
        for tag in tags:
            self._check_inputs(tag)
        for tag in tags:
            engine, settings = self.create_engine(tag), self._settings[tag]
            report = FileTranslation()
            try:
                for pair in self.files[tag]:
                    pair.target.parent.mkdir(parents=True, exist_ok=True)
                    result = engine.translate_file(
                        pair.source,
                        pair.target,
                        format=pair.format,
                        context=pair.context,
                        retranslate=retranslate,
                        glossary=settings["glossary"],
                        plain=settings["plain"],
                    )
                    report.add_report(result)
            except Exception:
                yield tag, report  # what became of a person's work in the files before the fault
                raise
            yield tag, report

    def check(self, languages: Sequence[str] | str = (), **options: Any) -> list[Finding]:
        """Check every translation. ``options`` are those of `Ufer.check_file`, except ``fix``."""
        if options.pop("fix", None):
            raise InputError("--fix needs a file to check, as it writes one output")
        tags = self._select_languages(languages)
        for tag in tags:
            self._check_inputs(tag)
        for pair in (pair for tag in tags for pair in self.files[tag]):
            if not pair.target.exists():
                raise InputError(f"{pair.target}: does not exist yet; run: ufer sync")
        findings = []
        for tag in tags:
            engine = self.create_engine(tag)
            for pair in self.files[tag]:
                if files := self._get_checked_files(pair, tag):
                    own: dict[str, Any] = {"format": pair.format, "context": pair.context}
                    own["glossary"] = self._settings[tag]["glossary"]
                    given = {
                        name: value for name, value in options.items() if value or name not in own
                    }
                    findings += engine.check_file(*files, **own | given)
        return findings

    def create_engine(self, tag: str) -> Ufer:
        """Return a `Ufer` for one of the languages. It loads its models on first use."""
        settings = self._settings[tag]
        arguments = {name: settings[name] for name in settings.keys() - {"glossary", "plain"}}
        return Ufer(self.source.tag, tag, **arguments)

    def list_paths(self) -> list[Path]:
        """Return the configuration, and every source, output, glossary and memory."""
        paths = [self.path]
        for tag, settings in self._settings.items():
            paths += [path for pair in self.files[tag] for path in (pair.source, pair.target)]
            paths += map(Path, filter(None, [settings["glossary"], *settings["memory"]]))
        return paths

    def _select_languages(self, names: Sequence[str] | str) -> list[str]:
        tags = [get_language(name).tag for name in ([names] if isinstance(names, str) else names)]
        for tag in tags:
            check_choice("project language", tag, self.languages)
        return list(dict.fromkeys(tags)) or self.languages

    def _get_checked_files(self, pair: FilePair, tag: str) -> tuple[Path, ...]:
        """Return the files to give to `Ufer.check_file`, or none if the source has no text."""
        batch = read_batch(pair.source, None, pair.format, self.source, get_language(tag))
        documents = [document for document, _ in batch.documents]
        if not any(unit.segment.text.strip() for document in documents for unit in document.units):
            return ()
        is_bilingual = all(document.is_bilingual for document in documents)
        return (pair.target,) if is_bilingual else (pair.source, pair.target)

    def _check_inputs(self, tag: str) -> None:
        """Read all that a language needs, so that a malformed file stops the run at its start."""
        target = get_language(tag)
        _ = self.create_engine(tag).memory
        load_glossary(self._settings[tag]["glossary"], self.source, target)
        for pair in self.files[tag]:
            output = pair.target if pair.target.exists() else None
            batch = read_batch(pair.source, output, pair.format, self.source, target)
            batch.check_sources_survive()
            for document, output_path in batch.documents:
                if output_path:
                    Merge(document, output_path)

    @contextmanager
    def _locate_errors(self, key: KeyPath) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self._file.create_error(key, str(error)) from error

    def _resolve_path(self, pattern: str, tag: str) -> Path:
        """Fill in the language. A relative path starts at the directory of the configuration."""
        path = Path(pattern.format_map(get_placeholders(get_language(tag)))).expanduser()
        return Path(os.path.normpath(self.path.parent / path))

    def _resolve_settings(self, tag: str) -> dict[str, Any]:
        names = ("model", "model_name", "encoder", "plain")
        settings = {name: self._file.get_setting(tag, name)[0] for name in names}
        for name in ("model", "encoder"):
            settings[name] = settings[name] or os.environ.get(f"UFER_{name.upper()}")
            if settings[name] and (directory := self.path.parent / settings[name]).is_dir():
                settings[name] = str(directory)
        for name in ("glossary", "lexicons", "memory"):
            value, key = self._file.get_setting(tag, name)
            patterns = [value] if isinstance(value, str) else value or []
            with self._locate_errors(key):
                paths = [require_file(self._resolve_path(pattern, tag)) for pattern in patterns]
            settings[name] = paths if isinstance(value, list) else next(iter(paths), None)
        if settings["plain"] and settings["glossary"]:
            key = self._file.get_setting(tag, "plain")[1]
            raise self._file.create_error(key, "a plain translation cannot use a glossary")
        return settings

    def _expand_rule(self, rule: FileRule, index: int, tag: str) -> Iterator[FilePair]:
        """Yield a rule's files. The part of a source that ``*`` matches goes into its target."""
        source, target = (
            self._resolve_path(p, tag) for p in (rule.source, rule.target or rule.source)
        )
        counts = [str(path).count("*") for path in (source, target)]
        if counts not in ([0, 0], [1, 1]):
            cause = "source and target must both have one *, or both have none"
            raise self._file.create_error(("files", index, "source"), cause)
        pairs = [(source, target)] if source.exists() else []
        if counts[0]:
            prefix, suffix = str(source).split("*")
            matches = sorted(glob.glob(f"{glob.escape(prefix)}*{glob.escape(suffix)}"))
            names = [match.removeprefix(prefix).removesuffix(suffix) for match in matches]
            pairs = [(Path(prefix + n + suffix), Path(str(target).replace("*", n))) for n in names]
            outputs = self._list_outputs(rule, names)  # which the pattern may match too
            pairs = [pair for pair in pairs if pair[0] not in outputs or pair[0] == pair[1]]
        paths = (self._resolve_path(rule.source, other) for other in self.languages)
        if not pairs and not rule.target and any(map(Path.exists, paths)):
            log.warning("%s does not exist, and has no template to be created from", source)
        elif not pairs:
            raise self._file.create_error(("files", index, "source"), f"{source}: no such file")
        context = (
            self._file.get_setting(tag, "context")[0] if rule.context is None else rule.context
        )
        return (FilePair(*pair, rule.format, context) for pair in pairs)

    def _list_outputs(self, rule: FileRule, names: list[str]) -> set[Path]:
        """Return the outputs for the names that ``*`` matched, also in languages not listed."""
        tags = {*self.languages, *(known.code for known in LANGUAGES if known != self.source)}
        patterns = {str(self._resolve_path(rule.target, tag)) for tag in tags if rule.target}
        return {Path(pattern.replace("*", name)) for pattern in patterns for name in names}

    def _add_pair(self, pair: FilePair, index: int, tag: str) -> None:
        file_format = None
        if pair.format or not pair.source.is_dir():
            with self._locate_errors(("files", index, "format" if pair.format else "source")):
                file_format = detect_format(pair.source, pair.format, self.source)
        source, other_tag = self._outputs.get(pair.target.resolve(), (None, tag))
        is_shared = source == pair.source and other_tag != tag
        if source and not (is_shared and file_format in MULTILINGUAL_FORMATS):
            cause = f"{pair.target} is also the output of {source}"
            if is_shared:
                cause = (
                    f"{pair.target} would hold {other_tag} and {tag}; put {{lang}} in the target"
                )
            raise self._file.create_error(("files", index, "target"), cause)
        self._outputs[pair.target.resolve()] = pair.source, tag
        self.files[tag].append(pair)

    def _check_sources_survive(self) -> None:
        """Refuse an output that is, or is within, the source of another pair."""
        sources = {source.resolve() for source, _ in self._outputs.values()}
        for target, (source, _) in self._outputs.items():
            if target != source.resolve() and not sources.isdisjoint((target, *target.parents)):
                cause = f"the output {target} is also a source, or is in a source directory"
                raise self._file.create_error(("files",), cause)


def _find_config(path: StrPath | None) -> Path:
    if path:
        given = Path(path).expanduser()
        return given / CONFIG_NAME if given.is_dir() else given
    for directory in (Path.cwd(), *Path.cwd().parents):
        if (directory / CONFIG_NAME).is_file():
            return Path(os.path.relpath(directory / CONFIG_NAME))
    raise InputError(f"no {CONFIG_NAME} is in this directory or above it; run: ufer init")
