"""A file as a list of units. Rendering changes the units that were written, and no other byte."""

import codecs
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import regex

from ufer.runtime.errors import InputError
from ufer.text.languages import Language, get_language
from ufer.text.segments import Segment

MAX_DEPTH = 200
"""How deep elements or JSON values may be nested."""

NOTE_PREFIX = "ufer: "
"""The start of each comment that ufer writes, by which it finds them again."""

NOT_TEXT = "not UTF-8 text; save the file as UTF-8"
BOM = "\ufeff"
LINE_END = regex.compile(r"\r*\n|\r")

UTF16_CODECS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}

KeyPath = tuple[str | int, ...]
"""What identifies a unit in its file. An integer is an array index."""


class Target(NamedTuple):
    """A translation in its file's notation, with its review mark and ufer's review notes."""

    text: str = ""
    needs_review: bool = False
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class Unit:
    """A segment, and the slot that its translation is written to."""

    line: int
    segment: Segment
    writer: Callable[[Unit, Target], None]  # called by `Document.render` if there is an update
    target: Target  # the slot's content, which in a monolingual file is the segment's own text
    path: KeyPath = ()
    form: str = ""  # the plural category or form index
    key: str = ""  # the name that messages use
    is_in_file: bool = True  # false for a plural form that only the translation will have
    state: str = ""  # the review state as written, in a format that has more than one
    node: Any = None  # the reader's own handle on the entry
    update: Target | None = None
    previous: Unit | None = None  # the entry of an earlier output whose metadata is carried over

    @property
    def translation(self) -> str | None:
        """The translation that a bilingual file has, unless it is blank."""
        return self.target.text if self.target.text.strip() else None

    def write(self, text: str, needs_review: bool = True, notes: Iterable[str] = ()) -> None:
        """Set the translation. Each note is reduced to one line of printable characters."""
        lines = (regex.sub(r"[\s\p{Cc}\p{Cs}\p{Cn}]+", " ", note).strip() for note in notes)
        self.update = Target(text, needs_review, tuple(dict.fromkeys(filter(None, lines))))


class Document:
    """The base of all readers. A reader implements `_parse`, which fills `units`.

    A format whose entries have keys sets `is_keyed`, and gives each unit a path. The merge needs no
    more; `adopt_output` and `keep_obsolete` are for formats with metadata to carry over.
    """

    is_bilingual = False
    is_keyed = False
    comment_template = ""  # of a comment line before an entry, if the writer writes no notes
    allows_utf16 = False  # true if the format's own tools write UTF-16 with a byte order mark
    needs_skeleton = True  # false if the merge carries over all that a person can add to an output

    def __init__(
        self,
        path: Path,
        data: bytes,
        source: Language,
        target: Language,
        template: Self | None = None,
    ) -> None:
        """``template`` is the source document, if this one is its output."""
        self.path, self.data, self.source, self.target = path, data, source, target
        self.template = template
        self.units: list[Unit] = []
        self.optional_units: list[Unit] = []  # plural forms and values that only a person sets
        self.obsolete_units: list[Unit] = []  # entries that the file itself keeps as obsolete
        self._edits: dict[tuple[int, int], str] = {}
        self._encoding = "utf-8"
        self._sets_language = False
        self._output: Self | None = None
        self.text = self._decode(data)
        self._parse()

    def _decode(self, data: bytes) -> str:
        if self.allows_utf16:
            self._encoding = UTF16_CODECS.get(data[:2], self._encoding)
        try:
            text = data.decode(self._encoding)
        except UnicodeDecodeError as error:
            raise self.create_error(data.count(b"\n", 0, error.start) + 1, NOT_TEXT) from error
        if "\0" in text:
            raise self.create_error(text.count("\n", 0, text.index("\0")) + 1, NOT_TEXT)
        return text

    def _parse(self) -> None:
        raise NotImplementedError

    def _write_language(self) -> None:
        """Record the target language in the header, if the format has one."""

    def set_target_language(self) -> None:
        self._sets_language = True

    def parse_output(self, path: Path, data: bytes) -> Self:
        """Read a translation of this document."""
        return type(self)(path, data, self.source, self.target, self)

    def adopt_output(self, output: Self) -> None:
        """Take over what an existing output has for the whole file. This may rebuild `units`."""
        self._output = output

    def keep_obsolete(self, unit: Unit) -> bool:
        """Keep a unit of the adopted output as obsolete, and return whether the format can."""
        return False

    def check_translations(self) -> None:
        """Refuse a file in which the reader may have taken other text for translations."""

    def align_with(self, source: Document) -> None:
        """Divide a translation into units as ``source`` is, if its own text does not show how."""

    @property
    def is_template(self) -> bool:
        """Whether a bilingual file is the source of all languages, so that it is no output."""
        return False

    @property
    def state_key(self) -> str:
        """The name of the target language in the output's state file."""
        return self.target.code

    def join_surrogates(self, text: str, offset: int) -> str:
        """Combine the surrogate pairs that escapes gave for the string at ``offset``."""
        try:
            return text.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError as error:
            line = self.get_line_number(offset)
            raise self.create_error(line, "a string has half of a surrogate pair") from error

    def create_error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")

    def check_language(self, declared: str | None, expected: Language, line: int) -> None:
        """Refuse another language. A caller that reads only the source gives it as both."""
        if declared and self.source != self.target and not matches_locale(declared, expected):
            name = expected.tag if expected.subtags else expected.name
            raise self.create_error(
                line, f"the file says {declared} where {name} is expected; set --from and --to"
            )

    def declares_target(self, declared: str) -> bool:
        """Return whether a header's language is the target, with every subtag that was given."""
        return matches_locale(declared, self.target) and (
            set(self.target.subtags) <= set(get_language(declared.partition("@")[0]).subtags)
        )

    @property
    def start(self) -> int:
        """The offset of the content, after any byte order mark."""
        return int(self.text.startswith(BOM))

    @cached_property
    def newline(self) -> str:
        return (LINE_END.search(self.text) or ["\n"])[0]

    @cached_property
    def line_starts(self) -> list[int]:
        return [self.start, *(end.end() for end in regex.finditer(r"\r\n?|\n", self.text))]

    def get_line_number(self, offset: int) -> int:
        return max(bisect_right(self.line_starts, offset), 1)

    def get_indent(self, offset: int) -> str:
        """Return the white space before ``offset``, to indent a new sibling in the same way."""
        match = regex.compile(r"(?r)\s*").match(self.text, 0, offset)
        space = match[0] if match else ""
        return self.newline + space.rpartition("\n")[2] if "\n" in space else space

    def replace(self, start: int, end: int, text: str) -> None:
        self._edits[start, end] = text

    def insert(self, offset: int, text: str) -> None:
        self._edits[offset, offset] = self._edits.get((offset, offset), "") + text

    def write_comment_lines(self, unit: Unit, target: Target) -> None:
        """A writer that only puts the notes of ``target`` above an entry, in place of old ones."""
        end = start = self.line_starts[unit.line - 1]
        prefix, _, suffix = self.comment_template.format(NOTE_PREFIX + "\0").partition("\0")
        for index in reversed(range(unit.line - 1)):
            if not self.text[self.line_starts[index] : start].lstrip().startswith(prefix):
                break
            start = self.line_starts[index]
        indent = regex.compile(r"[ \t]*").match(self.text, end)
        notes = (note.replace("*/", "* /") for note in target.notes)
        lines = (f"{indent[0] if indent else ''}{prefix}{n}{suffix}{self.newline}" for n in notes)
        if start < end:
            self.replace(start, end, "")
        self.insert(end, "".join(lines))

    def add_span(
        self, start: int, end: int, segment: Segment, escape: Callable[[str], str] = str
    ) -> Unit:
        """Add a unit whose translation replaces the text from ``start`` to ``end``."""

        def write(_: Unit, target: Target) -> None:
            if target.text != segment.text:
                self.replace(start, end, escape(target.text))

        self.units.append(Unit(self.get_line_number(start), segment, write, Target(segment.text)))
        return self.units[-1]

    def add_entry(
        self, key: str, start: int, end: int, segment: Segment, escape: Callable[[str], str]
    ) -> None:
        """Add a string of a flat catalog. Its key is context, unless that is the text itself."""
        words = "" if key == segment.text else split_key_words(key)
        segment = segment._replace(context=segment.context._replace(key=words), is_ui_string=True)
        unit = self.add_span(start, end, segment, escape)
        unit.path, unit.key = (key,), key

    def render(self) -> bytes:
        return self.render_text().encode(self._encoding, "xmlcharrefreplace")

    def render_text(self) -> str:
        """Return the file, with the line ends and byte order mark of any adopted output."""
        self._edits.clear()
        if self._sets_language:
            self._write_language()
        for unit in (*self.units, *self.optional_units):
            if unit.update is not None:
                unit.writer(unit, unit.update)
        text = self._serialize()
        if output := self._output:
            if output.newline != self.newline and LINE_END.search(output.text):
                text = LINE_END.sub(output.newline, text)
            if self._encoding == output._encoding == "utf-8":
                text = BOM * output.start + text.removeprefix(BOM)
        return text

    def _serialize(self) -> str:
        """Apply the edits. One within another, as of an attribute, is made in its result."""
        parts: list[str] = []
        offset = 0
        for start, end in sorted(self._edits, key=_get_edit_order):
            text = self._edits[start, end]
            if start < offset:
                parts[-1] = parts[-1].replace(self.text[start:end], text, 1)
            else:
                parts += [self.text[offset:start], text]
                offset = end
        return "".join(parts) + self.text[offset:]


def _get_edit_order(span: tuple[int, int]) -> tuple[int, bool, int]:
    """At one offset an insertion comes first, and then an edit before those within it."""
    start, end = span
    return start, start < end, -end


def matches_locale(declared: str, expected: Language) -> bool:
    """Return whether a tag names ``expected``. Subtags conflict only if both have some."""
    name = declared.partition("@")[0]
    if not expected.is_called(name):
        return False
    subtags = set(get_language(name).subtags)
    return subtags <= set(expected.subtags) or subtags >= set(expected.subtags)


def split_key_words(key: str) -> str:
    """Return the words of a key such as ``menu.saveFile_title``."""
    return " ".join(regex.findall(r"\p{Lu}?\p{Ll}{2,}|\p{Lu}{2,}(?!\p{Ll})", key)).lower()


def join_comments(*comments: str | None) -> str:
    """Join comments into one line, without ufer's own review notes."""
    lines = (" ".join(comment.split()) for comment in comments if comment)
    return "; ".join(line for line in lines if line and not line.startswith(NOTE_PREFIX))


def extract_notes(comments: Iterable[str]) -> tuple[str, ...]:
    """Return ufer's own review notes among ``comments``."""
    return tuple(c.removeprefix(NOTE_PREFIX) for c in comments if c.startswith(NOTE_PREFIX))
