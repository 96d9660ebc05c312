"""The review file, in which people accept or reject findings, or keep them as a baseline."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ufer.checking.findings import Finding
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, check_output, read_text, write_lines
from ufer.text.languages import Language
from ufer.text.words import Occurrence

FORMAT = 2
"""Format 1 has no status "baseline", and its entries have no `language` and no `warning`."""

_STATUSES = ("open", "accepted", "rejected", "baseline")
_IDENTITY = ("language", "source", "word", "found", "warning")
_REQUIRED = ("source", "word", "found", "better", "status")


class Review:
    """A verdict holds on any line for a source text with its word and found word, or its warning.

    An entry with no `language` holds for every target language.
    """

    def __init__(self, path: StrPath, target: Language) -> None:
        self._path, self._language = Path(path).expanduser(), target.tag
        check_output(self._path)
        self._stored, self._is_changed = _read(self._path), False
        self._entries: dict[tuple[str, ...], dict[str, Any]] = {}
        for number, entry in enumerate(self._stored["findings"], 1):
            if not _is_valid(entry):
                raise InputError(
                    f"{path}: finding {number} needs a source, word, found and better, "
                    f"and a status that is one of: {', '.join(_STATUSES)}"
                )
            self._entries[tuple(str(entry.get(name, "")) for name in _IDENTITY)] = entry

    def get_verdict(
        self, word: Occurrence, found: Occurrence, warning: str = ""
    ) -> tuple[str, str]:
        """Return a finding's status, and the better word as the reviewer left it."""
        entry = self._find_entry(word.sentence, word.word, found.word, warning)
        entry = entry or {"status": "open", "better": ""}
        return entry["status"].strip().lower(), entry["better"].strip()

    def is_suppressed(self, finding: Finding) -> bool:
        status, _ = self.get_verdict(finding.word, finding.found, finding.warning)
        return status in ("rejected", "baseline")

    def _find_entry(self, *identity: str) -> dict[str, Any] | None:
        return self._entries.get((self._language, *identity)) or self._entries.get(("", *identity))

    def _get_or_add_entry(self, finding: Finding) -> dict[str, Any]:
        facts = finding.as_json() | {"language": self._language, "warning": finding.warning}
        key = tuple(str(facts[name]) for name in _IDENTITY)
        if not (entry := self._find_entry(*key[1:])):
            names = (
                "kind", *["warning"] * bool(finding.warning), "word", "found", "better",
                "source", "translation", "language", "file", "line",
            )  # fmt: skip
            entry = self._entries[key] = {"status": "open"} | {n: facts[n] for n in names}
            self._stored["findings"].append(entry)
            self._is_changed = True
        return entry

    def set_verdict(self, finding: Finding, status: str) -> None:
        """Set the status and the better word of `finding`, for `save` to write."""
        self._get_or_add_entry(finding).update(status=status, better=finding.better)
        self._is_changed = True

    def save(self, findings: Iterable[Finding], is_baseline: bool = False) -> None:
        """Add the new findings as open ones. With `is_baseline`, open ones become the baseline."""
        for finding in findings:
            entry = self._get_or_add_entry(finding)
            if is_baseline and entry["status"].strip().lower() == "open":
                entry["status"], self._is_changed = "baseline", True
        if self._is_changed or not self._path.exists():
            stored = self._stored | {"ufer_review": FORMAT}
            write_lines(self._path, [json.dumps(stored, ensure_ascii=False, indent=1)])


def _read(path: Path) -> dict[str, Any]:
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return {"ufer_review": FORMAT, "findings": []}
    try:
        stored = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from error
    except RecursionError, ValueError:  # too deep, or a number too long
        stored = None
    version = stored.get("ufer_review") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path}: has review format {version}, which needs a later ufer")
    if version not in (1, FORMAT) or not isinstance(stored.get("findings"), list):
        raise InputError(
            f'{path}: not a review file of ufer\'s, which has "ufer_review": {FORMAT} '
            'and a list of "findings"'
        )
    return dict(stored)


def _is_valid(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(name), str) for name in _REQUIRED)
        and entry["status"].strip().lower() in _STATUSES
    )
