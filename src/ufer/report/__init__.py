"""Self-contained HTML reports."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby

import regex
from jinja2 import Environment, PackageLoader, StrictUndefined

from ufer.adaptation.summary import Summary
from ufer.checking.findings import Finding

_OTHER_LINES = 2000  # the most changed lines to show that have no taught word


def diff_tokens(text: str, other: str) -> list[tuple[str, bool]]:
    """Return a text in parts, each with whether the other text lacks it."""
    tokens, other_tokens = (regex.findall(r"\w+|\W", side) for side in (text, other))
    blocks = SequenceMatcher(None, tokens, other_tokens, autojunk=len(tokens) > 1000).get_opcodes()
    return [
        ("".join(tokens[start:end]), kind != "equal")
        for kind, start, end, _, _ in blocks
        if end > start
    ]


def adaptation_report(summary: Summary, title: str, lines: Iterable[tuple[str, str, str]]) -> str:
    """Return a run's report. ``lines`` are the text's lines, with the old and new translation."""
    words = sorted(summary.words, key=lambda word: (word.lemma, word.target))
    groups = [list(group) for _, group in groupby(words, lambda word: (word.lemma, word.target))]
    shown = {word.line for word in words}
    others = [(n, *row) for n, row in enumerate(lines, 1) if row[1] != row[2] and n not in shown]
    return _render(
        "adaptation.html",
        title=title,
        summary=summary,
        groups=[
            (group, list(dict.fromkeys(use for word in group for use in word.examples)))
            for group in sorted(groups, key=len, reverse=True)
        ],
        others=others[:_OTHER_LINES],
        other_count=len(others),
    )


def render_check_report(findings: list[Finding], title: str) -> str:
    fixed_count = sum(bool(finding.fixed) for finding in findings)
    return _render("check.html", title=title, findings=findings, fixed_count=fixed_count)


def _render(name: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["diff_tokens"] = diff_tokens
    return environment.get_template(name).render(values)
