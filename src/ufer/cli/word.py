"""`ufer word`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ufer import defaults
from ufer.cli import options
from ufer.runtime.errors import InputError

if TYPE_CHECKING:
    from ufer.wsd.choices import Choice

_SENSES_SHOWN = _WORDS_SHOWN = 5


@options.add_shared_options(*options.TRANSLATION_OPTIONS, *options.MINING_OPTIONS, "ray")
def word(
    settings: options.Settings,
    sentence: Annotated[str | None, Argument(help="Such as 'We sat on the *bank*.'")] = None,
    batch: Annotated[
        Path | None, Option(metavar="FILE", help="One such sentence a line; - is standard input.")
    ] = None,
    method: Annotated[
        str, Option(metavar="NAME", help=f"One of: {', '.join(defaults.WORD_METHODS)}.")
    ] = defaults.METHOD,
    output: options.Output = None,
    as_json: options.Json = False,
) -> None:
    """Show how the word between asterisks is best translated."""
    if (sentence is None) == (batch is None):
        raise InputError("give either a sentence or --batch FILE")
    numbered = _read_sentences(batch) if batch else {1: sentence or ""}
    engine = options.create_engine(settings)
    choices = zip(numbered, engine.words(numbered.values(), method), strict=True)
    if as_json:
        options.write_output(
            (options.format_json_line({"line": n} | c.as_json()) for n, c in choices), output
        )
    else:
        options.write_output(
            (row for _, choice in choices for row in _format_choice(choice)), output
        )


def _read_sentences(path: Path) -> dict[int, str]:
    from ufer.runtime.files import read_lines
    from ufer.text.marking import parse_marked_word

    numbered = {n: line.strip() for n, line in enumerate(read_lines(path), 1) if line.strip()}
    for number, line in numbered.items():
        try:
            parse_marked_word(line)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return numbered


def _format_choice(choice: Choice) -> Iterator[str]:
    yield choice.word.marked()
    if not choice.senses:
        yield "        neither the dictionary nor a lexicon has this word"
    for sense in choice.senses[:_SENSES_SHOWN]:
        words = ", ".join(translation.word for translation in sense.translations[:_WORDS_SHOWN])
        yield f"{sense.probability:6.0%}  {words}" + (f"  ({sense.gloss})" if sense.gloss else "")
        uses = [use.window(9).marked() for use in sense.translations[0].examples]
        yield from (f"{'':10}{example}" for example in [*uses, *sense.examples][:1])
