"""The entries of the sense dictionary, and the parser of their text format (docs/dictionary.md)."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ufer.morphology import Lexeme
from ufer.runtime.errors import InputError

TARGET_LANGUAGES = ("de", "fr", "es")
PARTS_OF_SPEECH = ("n", "v", "adj", "adv", "other", "label")
DOMAINS = (
    "general", "computing", "business", "finance", "law", "politics", "medicine", "biology",
    "science", "mathematics", "engineering", "transport", "military", "sport", "games", "music",
    "arts", "media", "food", "clothing", "household", "agriculture", "geography", "religion",
    "education", "slang",
)  # fmt: skip
MARKED_WORD = re.compile(r"\*([^*]+)\*")
_LEXEME = re.compile(r"(~?)([^()~;]+?)(?:/(m|f|n|p|mp|fp)(?:/([^/]+))?)?")


@dataclass(frozen=True)
class DictionarySense:
    """One sense. `lexemes` maps a language code to its translations, the best first."""

    id: str
    pos: str
    family: str
    domain: str
    prior: float
    gloss: str
    examples: tuple[str, ...]
    lexemes: Mapping[str, tuple[Lexeme, ...]]
    is_from_lexicon: bool = False

    @property
    def lemma(self) -> str:
        return self.id.rpartition(".")[0]

    @cached_property
    def vector_key(self) -> str:
        """A hash of the text that the sense's vector is computed from."""
        text = "\n".join([self.lemma, *(self.examples or [self.gloss])])
        return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class DictionaryEntry:
    lemma: str
    senses: tuple[DictionarySense, ...]
    fixed_phrases: tuple[str, ...] = ()
    is_program_name: bool = False


@dataclass(frozen=True, slots=True)
class EntryText:
    """The unparsed lines of one entry, and the location of its heading."""

    lemma: str
    body: str
    file: str
    line: int


def split_entries(text: str, file: str) -> Iterator[EntryText]:
    """Yield each entry of a dictionary file, without parsing its senses."""
    preamble, *blocks = re.split(r"(?m)^# ", text)
    if preamble.strip():
        raise InputError(f"{file}:1: expected a heading such as '# bank'")
    line = 1 + preamble.count("\n")
    for block in blocks:
        lemma, _, body = block.partition("\n")
        yield EntryText(lemma.strip(), body, file, line)
        line += block.count("\n")


def parse_entry(entry: EntryText) -> DictionaryEntry:
    """Parse one entry. A malformed line raises InputError with its file and line number."""
    options: dict[str, str] = {}
    blocks: list[tuple[list[str], dict[str, tuple[Lexeme, ...]], list[str]]] = []
    for line_number, line in enumerate(entry.body.split("\n"), entry.line + 1):
        name, _, value = line.partition(": ")
        try:
            if not line.strip():
                continue
            if name in ("phrases", "program") and not blocks:
                options[name] = value.strip()
            elif line.startswith("- ") and blocks:
                blocks[-1][2].append(line[2:].strip())
            elif name in TARGET_LANGUAGES and blocks:
                blocks[-1][1][name] = tuple(map(parse_lexeme, value.split(", ")))
            else:
                blocks.append((_parse_sense_header(line), {}, []))
        except ValueError as error:
            raise InputError(f"{entry.file}:{line_number}: {error}") from None
    senses = tuple(
        DictionarySense(
            f"{entry.lemma}.{index}", pos, family, domain, int(share) / 100, gloss,
            tuple(examples), lexemes,
        )
        for index, ((pos, family, domain, share, gloss), lexemes, examples) in enumerate(blocks, 1)
    )  # fmt: skip
    phrases = tuple(filter(None, options.get("phrases", "").lower().split(", ")))
    return DictionaryEntry(entry.lemma, senses, phrases, "program" in options)


def parse_lexeme(text: str) -> Lexeme:
    match = _LEXEME.fullmatch(text.strip())
    if not match:
        raise ValueError(f"{text!r} is not a translation such as 'Ufer/n' or '~an|fangen'")
    tilde, lemma, gender, plural = match.groups("")
    particle = lemma.partition("|")[0].rpartition(" ")[2] if "|" in lemma else ""
    return Lexeme(lemma.replace("|", ""), gender, plural, not tilde, particle)


def _parse_sense_header(line: str) -> list[str]:
    fields = [field.strip() for field in line.split(" | ", 4)]
    if len(fields) != 5:
        raise ValueError(f"expected 'pos | family | domain | share | gloss', not {line!r}")
    pos, _, domain, share, _ = fields
    if pos not in PARTS_OF_SPEECH:
        raise ValueError(f"pos {pos!r} is not one of {', '.join(PARTS_OF_SPEECH)}")
    if domain not in DOMAINS:
        raise ValueError(f"domain {domain!r} is not one of {', '.join(DOMAINS)}")
    if not share.isdecimal() or not 1 <= int(share) <= 100:
        raise ValueError(f"share {share!r} is not an integer from 1 to 100")
    return fields


def find_entry_faults(entry: DictionaryEntry) -> Iterator[str]:
    """Yield each way in which a parsed entry is incomplete."""
    if not entry.senses:
        yield "the entry has no sense"
    for sense in entry.senses:
        if not 3 <= len(set(sense.examples)) <= 5:
            yield f"{sense.id} has {len(set(sense.examples))} distinct examples, not 3 to 5"
        for example in sense.examples:
            is_marked = bool(MARKED_WORD.search(example)) and example.count("*") % 2 == 0
            if is_marked == (sense.pos == "label"):
                yield f"{sense.id} has wrong asterisks in {example!r}"
        for language in TARGET_LANGUAGES:
            lexemes = sense.lexemes.get(language, ())
            if not lexemes:
                yield f"{sense.id} has no {language} line"
            elif sense.pos == "n" and lexemes[0].is_proposable and not lexemes[0].gender:
                yield f"{sense.id} has no gender for the {language} noun {lexemes[0].lemma!r}"
