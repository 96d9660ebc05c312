"""Finding a project's catalogs by the language codes in their paths."""

import os
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import regex

from ufer.documents import find_format, get_suffix, open_document
from ufer.documents.batch import is_document
from ufer.documents.string_catalog import StringCatalog
from ufer.project.config import get_placeholders
from ufer.runtime.files import read_bytes
from ufer.text.languages import Language, parse_locale

_SKIPPED_DIRECTORY = regex.compile(
    r"\..*|node_modules|bower_components|vendor|third_party|site-packages|venv|Pods|Carthage"
    r"|build|dist|target|out|bin|obj|_build|_site|__pycache__|tests?|__tests__|fixtures|testdata"
)
_TAG = r"[a-z]{2}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?"
_LANGUAGE_POSITIONS = (
    regex.compile(r"(?<=(?:^|/)values-)(?P<android>[a-z]{2}(?:-r[A-Z]{2})?)(?=/[^/]+\.xml$)"),
    regex.compile(rf"(?<=^|/){_TAG}(?=(?:\.lproj)?/)"),
    regex.compile(rf"(?<=^|[/._-]){_TAG}(?=\.\w+$)"),
)
"""Where a path may name its language: Android's qualifier, a directory, or the end of its stem."""
_SLOT = "\0"
_DEFAULT_TARGETS = (
    (r"(^|/)values(/[^/]+\.xml)$", rf"\1values-{_SLOT}\2"),
    (r"(^|/)Base(\.lproj/.*\.strings)$", rf"\1{_SLOT}\2"),
    (r"()(\.properties)$", rf"_{_SLOT}\2"),
    (r"()(\.resx)$", rf".{_SLOT}\2"),
)
"""How each platform names the translation of a source that has no language in its path."""


class Catalog(NamedTuple):
    """A source, the pattern of its outputs if it is not its own, and the languages that exist."""

    source: str
    target: str | None
    languages: list[Language]


def find_catalogs(root: Path, source: Language) -> list[Catalog]:
    """Return the catalogs below ``root``, with paths that are relative to it."""
    names = _list_files(root)
    families: dict[str, dict[str, Language]] = defaultdict(dict)  # by the path with its slot
    for name in names:
        if found := _split_language(name):
            families[found[0]][name] = found[1]
    catalogs, claimed = [], {""}
    for name in names:
        pattern = _get_pattern(name, source, families)
        if name.endswith(".xcstrings"):
            tags = StringCatalog(root / name, read_bytes(root / name), source, source).list_tags()
            catalogs.append(Catalog(name, None, [*filter(None, map(parse_locale, tags))]))
        elif pattern not in claimed and _is_source(root, name, source, families[pattern]):
            claimed.add(pattern)
            catalogs.append(_create_catalog(name, pattern, families[pattern]))
    for pattern, family in families.items():
        is_bilingual = pattern.endswith((".po", ".ts", ".xlf", ".xliff"))
        if is_bilingual and pattern not in claimed and is_document(root / min(family), root):
            catalog = _create_catalog("", pattern, family)
            catalogs.append(catalog._replace(source=catalog.target or "", target=None))
    return [
        catalog._replace(languages=[found for found in catalog.languages if found != source])
        for catalog in _merge_siblings(catalogs, names)
    ]


def _merge_siblings(catalogs: list[Catalog], names: list[str]) -> list[Catalog]:
    """List a language's directory as ``en/*.json``, so that files that are added later count."""

    def generalize(name: str) -> str:
        return regex.sub(r"(?<=/)[^/{}]+(?=\.\w+$)", "*", name)

    sources = {catalog.source for catalog in catalogs}
    mixed = {generalize(name) for name in names if name not in sources}
    merged: dict[tuple[str, str | None], list[Language]] = defaultdict(list)
    for source, target, languages in catalogs:
        has_same_name = target and PurePosixPath(source).name == PurePosixPath(target).name
        if (
            target
            and has_same_name
            and "{android}" not in target
            and generalize(source) not in mixed
        ):
            source, target = generalize(source), generalize(target)
        merged[source, target] += languages
    return [Catalog(*paths, languages) for paths, languages in merged.items()]


def _list_files(root: Path) -> list[str]:
    """Return the files in a format of ufer's, first those that have no language in their path."""
    names = []
    for directory, subdirectories, files in os.walk(root):
        subdirectories[:] = [n for n in subdirectories if not _SKIPPED_DIRECTORY.fullmatch(n)]
        for file in files:
            name = Path(directory, file).relative_to(root).as_posix()
            is_known = find_format(get_suffix(file)) not in (None, "text")
            if is_known and not file.startswith(".") and not regex.search(r"[{}*\\]|\p{C}", name):
                names.append(name)
    return sorted(names, key=lambda name: (bool(_split_language(name)), name))


def _split_language(name: str) -> tuple[str, Language] | None:
    """Return a path with a slot where it names a language, and that language."""
    for position in _LANGUAGE_POSITIONS:
        for match in reversed(list(position.finditer(name))):
            if found := parse_locale(match[0].replace("-r", "-")):
                return name[: match.start()] + _SLOT + name[match.end() :], found
    return None


def _get_pattern(name: str, source: Language, families: dict[str, dict[str, Language]]) -> str:
    """Return the path of a file's translations, or an empty string if the file is no source."""
    if name.endswith(".pot"):
        return _find_po_pattern(PurePosixPath(name), families)
    if found := _split_language(name):
        pattern, own = found
        closest = min(
            (other for other in families[pattern].values() if other == source),
            key=lambda other: (other.tag != source.tag, len(other.subtags), other.tag),
            default=None,
        )
        return pattern if closest is own and not name.endswith(".po") else ""
    for expression, replacement in _DEFAULT_TARGETS:
        if (pattern := regex.sub(expression, replacement, name)) != name:
            return pattern
    stem, _, suffix = name.rpartition(".")
    patterns = (f"{stem}{separator}{_SLOT}.{suffix}" for separator in "._-")
    return next((pattern for pattern in patterns if families.get(pattern)), "")


def _find_po_pattern(template: PurePosixPath, families: dict[str, dict[str, Language]]) -> str:
    directory = str(template.parent / "_").removesuffix("_")
    if template.parent.name == "templates":
        directory = directory.removesuffix("templates/")
    layouts = ("{0}/LC_MESSAGES/{1}.po", "{0}/{1}.po", "{1}.{0}.po", "{1}-{0}.po", "{1}_{0}.po")
    patterns = [directory + layout.format(_SLOT, template.stem) for layout in (*layouts, "{0}.po")]
    default = patterns[-1] if template.parent.name == "po" else patterns[0]
    return next((pattern for pattern in patterns if families.get(pattern)), default)


def _is_source(root: Path, name: str, source: Language, family: dict[str, Language]) -> bool:
    """Return False for a configuration, and for a resource file that has no strings."""
    path = root / name
    if not (is_document(path, root) or (name.endswith(".properties") and family)):
        return False
    return not name.endswith((".xml", ".resx")) or bool(open_document(path, source, source).units)


def _create_catalog(source: str, pattern: str, family: dict[str, Language]) -> Catalog:
    """Choose the placeholder that gives the names of the files that exist."""
    is_underscored = (
        pattern.endswith((".po", ".properties", ".ts", ".arb")) or "_locales/" in pattern
    )
    candidates = ["locale", "lang"] if is_underscored else ["lang", "locale"]
    if f"values-{_SLOT}/" in pattern:
        candidates = ["android"]

    def count_matches(placeholder: str) -> int:
        return sum(
            pattern.replace(_SLOT, get_placeholders(found)[placeholder]) == name
            for name, found in family.items()
        )

    target = pattern.replace(_SLOT, f"{{{max(candidates, key=count_matches)}}}")
    return Catalog(source, target, list(family.values()))
