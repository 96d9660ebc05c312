"""`ufer lint`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ufer.cli import options

if TYPE_CHECKING:
    from ufer.checking.lint import Ambiguity


@options.add_shared_options(*options.SOURCE_OPTIONS)
def lint(
    settings: options.Settings,
    files: Annotated[list[Path], Argument(help="Source catalogs, or directories of them.")],
    glossary: options.GlossaryFile = None,
    context: options.Subject = "",
    format_name: options.Format = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.sarif", help="Write the findings as SARIF too.")
    ] = None,
    output: options.Output = None,
    as_json: options.Json = False,
    as_github: options.GitHub = False,
) -> None:
    """Find source strings whose sense is undecidable. The exit status is 1 if there are any."""
    from ufer.report.annotations import format_annotation, format_sarif
    from ufer.runtime.files import write_lines

    options.check_outputs([report, output], [*files, glossary])
    engine = options.create_engine(settings)
    findings = [
        finding
        for file in files
        for finding in engine.lint_file(
            file, format=format_name, context=context, glossary=glossary
        )
    ]
    if report:
        write_lines(report, [format_sarif(findings)])
    if as_json:
        options.write_output(
            (options.format_json_line(finding.as_json()) for finding in findings), output
        )
    else:
        options.write_output(
            map(format_annotation, findings) if as_github else _format_findings(findings), output
        )
    raise Exit(1 if findings else 0)


def _format_findings(findings: list[Ambiguity]) -> Iterator[str]:
    for finding in findings:
        location = f"{finding.file}:{finding.line}"
        string = f' in "{finding.source}"' * (finding.source != finding.word.word)
        yield options.replace_control_characters(
            f'{location}: "{finding.word.word}"{string} is ambiguous'
        )
        for sense in finding.senses:
            words = ", ".join(sense.translations)
            yield options.replace_control_characters(
                f"    {sense.probability:4.0%}  {sense.gloss}: {words}"
            )
    advice = "; add a comment that says which sense is meant" * bool(findings)
    yield f"{len(findings):,} finding{'s' * (len(findings) != 1)}{advice}"
