"""A fault in a translation, and the kinds of faults."""

from collections.abc import Iterable
from dataclasses import dataclass

from ufer.runtime.errors import InputError, check_choice
from ufer.text.words import Occurrence

KINDS = {
    "sense": "A word is translated in the wrong sense.",
    "term": "A glossary term is not used.",
    "consistency": "A word or string differs from its usual translation.",
    "number": "A number is changed, lost or added.",
    "placeholder": "A placeholder is lost or added.",
    "untranslated": "A translation is missing, or is not in the target language.",
}

type KindNames = str | Iterable[str] | None


def select_kinds(select: KindNames = None, ignore: KindNames = None) -> frozenset[str]:
    """Return the kinds in `select`, or all if it is empty, without those in `ignore`."""
    kinds = (_parse_kinds(select) or frozenset(KINDS)) - _parse_kinds(ignore)
    if not kinds:
        raise InputError("nothing would be checked, as every selected kind is ignored")
    return kinds


def _parse_kinds(names: KindNames) -> frozenset[str]:
    text = names if isinstance(names, str) else ",".join(names or ())
    kinds = text.lower().replace(",", " ").split()
    for kind in kinds:
        check_choice("kind", kind, tuple(KINDS))
    return frozenset(kinds)


@dataclass(frozen=True)
class Finding:
    """`word` is a span of the source text and `found` one of the translation. Both may be empty."""

    word: Occurrence
    lemma: str
    found: Occurrence
    taken_as: tuple[str, ...] = ()  # the gloss of the sense that ``found`` expresses
    better: str = ""
    probability: float = 1.0  # that ``found`` is wrong
    examples: tuple[Occurrence, ...] = ()
    file: str = ""
    line: int = 1
    key: str = ""
    fixed: str | None = None  # the translation with its findings repaired, if this one could be
    kind: str = "sense"
    gloss: str = ""  # of the sense that ``word`` has
    warning: str = ""  # the validator's message, if the finding is from it

    @property
    def message(self) -> str:
        word, found = self.word.word, self.found.word
        subject = f'"{word}" became "{found}"'
        if self.warning:
            return self.warning
        if self.kind == "term":
            subject = subject if found else f'"{word}" lacks its term'
            return f'{subject}; the glossary has "{self.better}"'
        if self.kind == "consistency":
            return f'{subject}; other translations have "{self.better}"'
        sense = f" ({', '.join(self.taken_as)})" if self.taken_as else ""
        return f'{subject}{sense}; better "{self.better}" ({self.probability:.0%})'

    def as_json(self) -> dict[str, object]:
        return {
            "file": self.file,
            "line": self.line,
            "key": self.key,
            "kind": self.kind,
            "message": self.message,
            "word": self.word.word,
            "start": self.word.start,
            "found": self.found.word,
            "taken_as": self.taken_as,
            "gloss": self.gloss,
            "better": self.better,
            "probability": round(self.probability, 4),
            "examples": [use.sentence for use in self.examples],
            "source": self.word.sentence,
            "translation": self.found.sentence,
            "fixed": self.fixed,
        }
