"""`ufer check`."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from ufer import policy
from ufer.cli import options, project

if TYPE_CHECKING:
    from ufer.checking.findings import Finding
    from ufer.text.words import Occurrence


@options.add_shared_options(*options.TRANSLATION_OPTIONS, "memory", "ray")
def check(
    settings: options.Settings,
    invocation: Context,
    file: Annotated[
        Path | None,
        Argument(
            metavar="[SOURCE]",
            help="The source, a bilingual file, or a folder. [default: all in ufer.toml]",
        ),
    ] = None,
    translation: Annotated[
        Path | None, Argument(help="Its translation, unless SOURCE holds that.")
    ] = None,
    fix: Annotated[
        Path | None, Option(metavar="OUT", help="Write the repaired translation here.")
    ] = None,
    review: Annotated[
        Path | None, Option(metavar="FILE", help="Keep findings here, to accept or reject them.")
    ] = None,
    baseline: Annotated[
        bool, Option("--baseline", help="Record the findings in --review, so only new ones fail.")
    ] = False,
    select: Annotated[
        list[str] | None,
        Option(
            metavar="KINDS",
            help="sense, term, consistency, number, placeholder, untranslated. [default: all]",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="KINDS", help="Kinds not to report.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write the findings as .html or .sarif too.")
    ] = None,
    glossary_out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the better words here, as a glossary.")
    ] = None,
    glossary: options.GlossaryFile = None,
    threshold: Annotated[
        float, Option(metavar="P", help="The least probability to report.")
    ] = policy.REPORT_THRESHOLD,
    context: options.Subject = "",
    format_name: options.Format = None,
    output: options.Output = None,
    as_json: options.Json = False,
    as_github: options.GitHub = False,
) -> None:
    """Find faults in a translation. The exit status is 1 if there are any."""
    from ufer.documents.glossaries import write_glossary
    from ufer.report.annotations import format_annotation

    options.check_outputs(
        [review, report, glossary_out, output],
        [file, translation, fix, glossary, *(settings["memory"] or ())],
    )
    if translation and fix and not fix.is_dir():
        options.check_outputs([fix], [file])
    check_files = (
        partial(options.create_engine(settings).check_file, file, translation)
        if file
        else project.create_checker(invocation, settings, [review, report, output])
    )
    findings = check_files(
        fix=fix,
        review=review,
        format=format_name,
        context=context,
        threshold=threshold,
        glossary=glossary,
        baseline=baseline,
        select=select,
        ignore=ignore,
    )
    if report:
        _write_report(report, findings, (translation or file or Path.cwd()).name)
    if glossary_out:
        write_glossary(glossary_out, ((f.lemma, f.better) for f in findings if f.better))
    if as_json:
        lines: Iterable[str] = (options.format_json_line(finding.as_json()) for finding in findings)
    elif baseline:
        lines = [f"{_format_count(findings)} recorded in {review} as the baseline"]
    else:
        lines = (
            map(format_annotation, findings) if as_github else _format_findings(findings, bool(fix))
        )
    options.write_output(lines, output)
    raise Exit(1 if findings and not baseline else 0)


def _write_report(path: Path, findings: list[Finding], title: str) -> None:
    from ufer.report import render_check_report
    from ufer.report.annotations import format_sarif
    from ufer.runtime.files import write_lines

    is_sarif = path.name.lower().endswith((".sarif", ".sarif.json"))
    write_lines(
        path, [format_sarif(findings) if is_sarif else render_check_report(findings, title)]
    )


def _format_findings(findings: list[Finding], is_fixing: bool) -> Iterator[str]:
    for finding in findings:
        state = "" if not is_fixing else "; fixed" if finding.fixed else "; could not be fixed"
        lines = [
            f"{finding.file}:{finding.line}: {finding.kind}: {finding.message}{state}",
            f"    source:      {_quote(finding.word)}",
            f"    translation: {_quote(finding.found)}",
            *(f"    example:     {_quote(use)}" for use in finding.examples[:2]),
            "",
        ]
        yield from map(options.replace_control_characters, lines)
    fixed = f", {sum(bool(finding.fixed) for finding in findings):,} fixed" if is_fixing else ""
    yield _format_count(findings) + fixed


def _quote(span: Occurrence) -> str:
    return span.window(12).marked() if span.word else span.sentence


def _format_count(findings: list[Finding]) -> str:
    return f"{len(findings):,} finding{'s' * (len(findings) != 1)}"
