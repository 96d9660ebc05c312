"""From the paths that a user names to documents, their outputs, and the files to copy."""

import json
import logging
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import regex

from ufer.documents import detect_xml_format, find_format, get_suffix, open_document
from ufer.documents.document import Document
from ufer.documents.output import (
    OutputChangedError,
    create_backup,
    create_overwrite_error,
    get_file_id,
    get_mode,
    hash_content,
    is_same_file,
    lock_outputs,
)
from ufer.documents.state import read_state, write_state
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, check_output, read_bytes, write_atomically, write_bytes
from ufer.text.languages import Language, parse_locale

log = logging.getLogger(__name__)

_TOOL_FILE = regex.compile(
    r"(?i)(?:^|/)(?:(?:node_modules|requirements)/.*"
    r"|(?:[\w.-]*(?:requirements|constraints)[\w.-]*|cmakelists|robots|ads|runtime"
    r"|(?:licen[cs]e|copying|notice)(?:[.-][\w.-]+)?)\.txt"
    r"|(?:package|package-lock|npm-shrinkwrap|composer|bower|deno|manifest|angular|vercel"
    r"|[jt]sconfig[\w.-]*|[\w.-]+[.-](?:config|schema|lock))\.json)$"
)
"""Files that programs read, whose suffix is that of a document."""

_CATALOG_NAME = regex.compile(
    r"(?i)locales?|i18n|l10n|lang(?:uage)?s?|translations?|\w*(?:messages|strings|labels|bundle)"
)


@dataclass
class Batch:
    """Documents that were all read without an error, each with its output, and files to copy."""

    documents: list[tuple[Document, Path | None]] = field(default_factory=list)
    copies: list[tuple[Path, Path]] = field(default_factory=list)
    output_directory: Path | None = None

    def check_sources_survive(self) -> None:
        """Refuse an output that is a source file, unless that is translated in place."""
        pairs = [(document.path, output) for document, output in self.documents] + self.copies
        source_ids = {get_file_id(source) for source, _ in pairs} - {None}
        in_place = {
            output
            for document, output in self.documents
            if document.is_bilingual
            and not document.is_template
            and is_same_file(document.path, output)
        }
        for _, output in pairs:
            is_file = output and str(output) != "-" and output not in in_place
            if output and is_file and get_file_id(output) in source_ids:
                raise create_overwrite_error(output)

    def create_directories(self) -> None:
        """Create each missing directory of the outputs, with the mode of the source's."""

        def create(directory: Path, source_directory: Path) -> None:
            if not directory.exists():
                create(directory.parent, source_directory.parent)
                directory.mkdir(exist_ok=True)
                if self.output_directory and directory.is_relative_to(self.output_directory):
                    directory.chmod(source_directory.stat().st_mode | 0o700)

        for source, output in [*((d.path, o) for d, o in self.documents), *self.copies]:
            if output:
                create(output.parent, source.parent)

    def copy_files(self) -> list[Path]:
        """Refresh the copies whose source changed, and return the backups of edited ones."""
        if not self.copies or not self.output_directory:
            return []
        state_path = self.output_directory / ".ufer"
        state, backups = read_state(state_path), []
        for source, output in self.copies:
            name = output.relative_to(self.output_directory).as_posix()
            source_hash, output_hash = hash_content(source), hash_content(output)
            if not output_hash or source_hash not in (output_hash, state.copies.get(name)):
                if output_hash != state.copies.get(name):
                    backups.append(create_backup(output))
                with write_atomically(output.resolve()) as staged:
                    staged.touch(0o600)
                    shutil.copy2(source, staged)
            state.copies[name] = source_hash
        write_state(state_path, state)
        return list(filter(None, backups))

    def write(self) -> None:
        """Write each document as it is, with no merge. Another file in its way gets a backup."""
        rendered = [(doc, output, doc.render()) for doc, output in self.documents if output]
        self.create_directories()
        backups = []
        for document, output, data in rendered:
            with lock_outputs():
                old_data = read_bytes(output) if output.is_file() else None
                if is_same_file(document.path, output):
                    if old_data != document.data:
                        raise OutputChangedError(output)
                elif old_data not in (data, document.data):
                    backups.append(create_backup(output))
                write_bytes(output, [data], get_mode(document.path))
        for backup in filter(None, [*backups, *self.copy_files()]):
            log.warning("the earlier content of an output is kept in %s", backup)


def read_batch(
    path: StrPath,
    output: StrPath | None,
    format_name: str | None,
    source: Language,
    target: Language,
) -> Batch:
    """Read a file, or every document in a directory, whose output has the same layout."""
    root, output_root = Path(path).expanduser(), Path(output).expanduser() if output else None
    if not root.is_dir():
        if output_root:
            check_output(output_root)
        return Batch([(open_document(path, source, target, format_name), output_root)])
    if output_root and (
        str(output_root) == "-"
        or (output_root.exists(follow_symlinks=False) and not output_root.is_dir())
    ):
        raise InputError(f"{path}: is a directory, so the output must be one too (-o)")
    is_in_place = bool(output_root and output_root.resolve() == root.resolve())
    is_nested = output_root and root.resolve() in output_root.resolve().parents
    excluded = output_root.resolve() if output_root and is_nested else None
    batch = Batch(output_directory=output_root)
    for file in _list_files(root):
        if excluded in file.resolve().parents:
            continue
        output_path = output_root and output_root / file.relative_to(root)
        if output_path and output_path.parent.is_dir():
            check_output(output_path)
        # A template beside its catalog is not translated a second time.
        is_template = file.suffix == ".pot"
        if is_document(file, root) and not (is_template and file.with_suffix(".po").exists()):
            if output_path and is_template:
                output_path = output_path.with_suffix(".po")
            batch.documents.append((open_document(file, source, target, format_name), output_path))
        elif output_path and not is_in_place:
            batch.copies.append((file, output_path))
    if not batch.documents:
        raise InputError(f"{path}: the directory holds no file in a format that ufer reads")
    return batch


def _list_files(directory: Path) -> list[Path]:
    """Return the files in a directory and below it, except hidden ones."""
    return [
        path
        for path in sorted(directory.rglob("*"))
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(directory).parts)
    ]


def is_document(path: Path, root: Path) -> bool:
    """Return whether a file in a directory is for people, unlike a layout or a configuration."""
    suffix = get_suffix(path)
    if not find_format(suffix) or _TOOL_FILE.search(path.relative_to(root).as_posix()):
        return False
    if suffix in (".xml", ".ts"):
        return bool(detect_xml_format(read_bytes(path)))
    if suffix in (".yml", ".yaml", ".properties"):
        return _has_catalog_name(path, root)
    return suffix != ".json" or _is_catalog(path)


def _has_catalog_name(path: Path, root: Path) -> bool:
    """Return whether a file's name or directory has a language's code or a word for catalogs."""
    directories = root.resolve().name, *path.relative_to(root).parts[:-1]
    names = (path.parent.resolve().name, path.stem, *regex.findall(r"[._]([\w-]+)$", path.stem))
    is_named = any(map(_CATALOG_NAME.fullmatch, (*directories, path.stem)))
    return is_named or any(map(parse_locale, names))


def _is_catalog(path: Path) -> bool:
    """Return False for JSON with a schema, a version or a Boolean setting."""
    is_configuration = False

    def inspect_object(node: dict[str, object]) -> dict[str, object]:
        nonlocal is_configuration
        is_configuration |= any(
            isinstance(value, bool)
            or (key == "version" and bool(regex.fullmatch(r"v?\d[\w.+-]*", str(value))))
            or (key == "$schema" and "json-schema.org" in str(value))
            for key, value in node.items()
        )
        return node

    try:
        json.loads(read_bytes(path), object_hook=inspect_object)
    except ValueError, RecursionError:  # the reader reports it, with its line
        return True
    return not is_configuration
