"""Spans that must come through translation exactly, hidden behind names that models copy.

X1, X2 and so on may change places. Y1, Y2 and so on must keep their order, as tags must.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

PLACEHOLDER_NAME = re.compile(r"(?<![A-Za-z\d])[XY]\d+(?![A-Za-z\d])")
_NAME = re.compile(r"[XY]\d+")  # a model may glue a placeholder to a word


@dataclass(frozen=True)
class MaskedText:
    """Text with a placeholder for each protected span."""

    text: str
    hidden: dict[str, str]

    def restore(self, translation: str) -> str | None:
        """Restore the spans, or return None unless each placeholder occurs once and in order."""
        parts = self.split(translation)
        if _sort_names(parts[1::2]) != _sort_names(self.hidden):
            return None
        parts[1::2] = [self.hidden[name] for name in parts[1::2]]
        return "".join(parts)

    def parts(self) -> list[tuple[str, bool]]:
        """Return the original text in parts, each with whether it is protected."""
        parts = self.split(self.text)
        return [(self.hidden[p], True) if i % 2 else (p, False) for i, p in enumerate(parts)]

    def split(self, text: str) -> list[str]:
        """Cut a text at these placeholders, which get the odd indexes."""
        parts, position = [], 0
        for name in _NAME.finditer(text):
            if name[0] in self.hidden:
                parts += [text[position : name.start()], name[0]]
                position = name.end()
        return [*parts, text[position:]]


def mask(text: str, spans: Sequence[tuple[int, int]], ordered: Collection[int] = ()) -> MaskedText:
    """Replace separate spans by names that the text does not use. A span that is one stays so.

    The spans come in the text's order. ``ordered`` are the indexes of those that must keep it.
    """
    used = Counter(_NAME.findall(text) if spans else ())
    numbers = (n for n in count(1) if f"X{n}" not in used and f"Y{n}" not in used)
    hidden, kept, position = {}, [], 0
    for index, (start, end) in enumerate(spans):
        name = text[start:end]
        if used[name] != 1:
            name = f"{'Y' if index in ordered else 'X'}{next(numbers)}"
        hidden[name] = text[start:end]
        kept += [text[position:start], name]
        position = end
    return MaskedText("".join(kept) + text[position:], hidden)


def detach_hyphens(source: str, translation: str, names: Collection[str]) -> str:
    """Turn *X1-Lieder* into *X1 Lieder*, for the ``names`` of numbers that count a noun.

    A model takes a placeholder for a name, and joins it to the noun as a compound.
    """

    def detach(match: re.Match[str]) -> str:
        is_count = match[1] in names and re.search(rf"{match[1]} [^\W\d]", source)
        return f"{match[1]} " if is_count else match[0]

    return re.sub(r"([XY]\d+)-(?=[^\W\d]++(?!-))", detach, translation)


def _sort_names(names: Collection[str]) -> list[str]:
    return sorted(names, key=lambda name: name if name[0] == "X" else "Y")
