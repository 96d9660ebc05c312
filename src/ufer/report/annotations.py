"""Findings for a CI service: a SARIF 2.1.0 log, and GitHub's workflow commands."""

import json
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import ufer
from ufer.checking.findings import KINDS, Finding
from ufer.checking.lint import Ambiguity

_RULES = KINDS | {Ambiguity.kind: "A translator cannot decide a source string's sense."}
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})
"""Square brackets would start a link (SARIF 2.1.0, section 3.11.6)."""


def format_sarif(findings: Iterable[Finding | Ambiguity]) -> str:
    rules = [{"id": kind, "shortDescription": {"text": text}} for kind, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "ufer", "version": ufer.__version__, "rules": rules}},
        "results": list(map(_build_result, findings)),
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, ensure_ascii=False, indent=1)


def _build_result(finding: Finding | Ambiguity) -> dict[str, object]:
    path = _get_relative_path(finding.file)
    location = {
        "artifactLocation": {
            "uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())
        },
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.kind,
        "level": "error",
        "message": {"text": finding.message.translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": location}],
        "properties": {"key": finding.key, "source": finding.word.sentence},
    }


def format_annotation(finding: Finding | Ambiguity) -> str:
    """Return the workflow command that has GitHub Actions show `finding` at its line."""
    file = _get_relative_path(finding.file).as_posix().translate(_PROPERTY_ESCAPES)
    message = finding.message.translate(_MESSAGE_ESCAPES)
    return f"::error file={file},line={finding.line},title=ufer {finding.kind}::{message}"


def _get_relative_path(file: str) -> Path:
    """Return `file` relative to the working directory if it is inside, as CI services expect."""
    path = Path(file).absolute()
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
