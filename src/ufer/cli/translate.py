"""`ufer translate`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ufer.cli import options
from ufer.cli.summary import RunSummary
from ufer.runtime.errors import InputError

if TYPE_CHECKING:
    from ufer.api import Ufer
    from ufer.pipeline.files import Entry, FileTranslation


@options.add_shared_options(*options.TRANSLATION_OPTIONS, "memory", "ray")
def translate(
    settings: options.Settings,
    file: Annotated[
        Path, Argument(help="Text, a document or a directory; - is standard input.")
    ] = Path("-"),
    glossary: options.GlossaryFile = None,
    glossary_out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the chosen words here, as a glossary.")
    ] = None,
    retranslate: Annotated[
        bool, Option("--retranslate", help="Redo machine output that no one has edited.")
    ] = False,
    plain: Annotated[bool, Option("--plain", help="Use the model alone.")] = False,
    suggest_only: Annotated[
        bool, Option("--suggest-only", help="Apply nothing but glossary terms.")
    ] = False,
    beam: Annotated[int, Option(metavar="N", help="The beam size; 1 is greedy.")] = 1,
    context: options.Subject = "",
    format_name: options.Format = None,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Translate, and correct words that are in the wrong sense."""
    from ufer.documents import detect_format
    from ufer.documents.glossaries import write_glossary
    from ufer.runtime.progress import is_progress_shown

    options.check_outputs([glossary_out], [file, output, glossary, *(settings["memory"] or ())])
    if glossary and output and not output.is_dir():
        options.check_outputs([output], [glossary])
    engine, summary = options.create_engine(settings), RunSummary()
    terms: list[tuple[str, str]] = []

    def record_entry(entry: Entry) -> None:
        summary.add_entry(entry)
        changes = entry.result.changes if glossary_out else ()
        terms.extend((change.choice.lemma, change.target) for change in changes if change.choice)

    translation_options: dict[str, Any] = {
        "plain": plain,
        "beam": beam,
        "glossary": glossary,
        "context": context,
        "suggest_only": suggest_only,
    }
    if (
        not file.is_dir()
        and detect_format(file, format_name, engine.source, engine.target) == "text"
    ):
        report = _translate_text(
            engine,
            file,
            output or Path("-"),
            translation_options,
            retranslate,
            as_json,
            record_entry,
        )
    else:
        if as_json and not output:
            raise InputError("with --json, name a file for the translated document (-o)")
        report = engine.translate_file(
            file, output or "-", format=format_name, retranslate=retranslate, **translation_options
        )
        for entry in report:
            record_entry(entry)
            if as_json:
                location = {"file": entry.file, "line": entry.line, "key": entry.key}
                print(options.format_json_line(location | entry.result.as_json()))
    # A run that translated nothing leaves the glossary of the run that did.
    if glossary_out and (summary.translated_count or not glossary_out.exists()):
        write_glossary(glossary_out, terms)
    summary.print_lines(report, is_quiet=not is_progress_shown())


def _translate_text(
    engine: Ufer,
    file: Path,
    output_path: Path,
    translation_options: dict[str, Any],
    retranslate: bool,
    as_json: bool,
    record_entry: Callable[[Entry], None],
) -> FileTranslation:
    """Stream plain text. Its entries go to ``record_entry``, and not into the result."""
    from ufer.documents import output as outputs
    from ufer.documents.matching import FAILED
    from ufer.documents.plain import TextStream
    from ufer.documents.state import LanguageState
    from ufer.pipeline.files import Entry, FileTranslation
    from ufer.runtime.files import check_output

    file, output_path, report = file.expanduser(), output_path.expanduser(), FileTranslation()
    if outputs.is_same_file(file, output_path):
        raise outputs.create_overwrite_error(output_path)
    check_output(output_path)
    lines = TextStream(file)
    results = engine.translate_lines(lines, **translation_options)
    output = outputs.OutputFile(output_path, file, engine.target.code)
    state = LanguageState()
    if not output.is_stream:
        state.source_hash = outputs.hash_content(file)
        state.settings_hash = engine.hash_settings(**translation_options) + "-json" * as_json
        if output.is_current(state.source_hash, state.settings_hash) and not retranslate:
            report.kept_count = sum(bool(line.strip()) for line in lines)
            return report

    def encode_results() -> Iterator[bytes]:
        name = "standard input" if str(file) == "-" else str(file)
        for number, result in enumerate(results, 1):
            record_entry(Entry(name, number, "", result))
            state.settings_hash = FAILED if result.is_untranslated else state.settings_hash
            data = lines.encode_translation(result.text)
            if as_json:
                data = f"{options.format_json_line({'line': number} | result.as_json())}\n".encode()
            yield data

    output.overwrite(encode_results(), state)
    report.backups += filter(None, [output.backup])
    return report
