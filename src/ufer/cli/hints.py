"""`ufer hints`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ufer.cli import options


@options.add_shared_options(*options.SOURCE_OPTIONS, "memory", "ray")
def hints(
    settings: options.Settings,
    file: Annotated[
        Path, Argument(help="Text, a document or a directory; - is standard input.")
    ] = Path("-"),
    glossary: options.GlossaryFile = None,
    context: options.Subject = "",
    format_name: options.Format = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Write a copy with the hints as comments."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the sure senses of ambiguous words, for an LLM, DeepL or a translator."""
    if output and not file.is_dir():
        options.check_outputs([output], [glossary, *(settings["memory"] or ())])
    results = options.create_engine(settings).hints_of_file(
        file, output, format=format_name, context=context, glossary=glossary
    )
    if str(output) == "-":
        return
    for result in results:
        if as_json:
            print(options.format_json_line(result.as_json()))
        elif result.hints and not output:
            print(
                options.replace_control_characters(f"{result.file}:{result.line}: {result.prompt}")
            )
    if not as_json:
        print(f"hints for {sum(bool(r.hints) for r in results):,} of {len(results):,} strings")
