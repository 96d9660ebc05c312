"""What every translation engine shares: cutting lines into sentences, and losing no text."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import regex

from ufer.models.attention import Alignment
from ufer.models.retries import Draft, Drafter, DraftRequest
from ufer.models.vocabulary import UNKNOWN
from ufer.runtime.batching import unflatten
from ufer.runtime.errors import InputError
from ufer.text.languages import Language
from ufer.text.protection import PLACEHOLDER_NAME, MaskedText, mask
from ufer.text.sentences import restore_whitespace, split_sentences, split_to_fit
from ufer.text.words import Occurrence

MAX_BEAM = 64

_GAP = regex.compile(r"\t| {3,}| (?=\| )|(?<= )\| |(?<=[:.!?]) {2}")
_INDENTED_ROW = regex.compile(r"\s|-|[XY]\d")
_INDENTED_ROW_GAP = regex.compile(r"\t| {2,}| (?=\| )|(?<= )\| ")

type Instruction = Mapping[str, Any]
"""JSON data about one sentence, such as its context and terms."""


class Engine(ABC):
    """One direction of translation."""

    source: Language
    target: Language
    takes_instructions = False
    can_align = False

    @abstractmethod
    def fits_input_limit(self, text: str) -> bool:
        """Return whether the engine can take a text in one piece."""

    @abstractmethod
    def decode(
        self,
        sentences: Sequence[str],
        beam: int = 1,
        prefixes: Sequence[str] | None = None,
        instructions: Sequence[Instruction] | None = None,
        **options: Any,
    ) -> list[str]:
        """Return the raw output for sentences that fit, or "" where it never ends.

        Each translation is made to start with its entry of ``prefixes``. With the option
        ``check_coverage``, output that ignores its source is "" too, if the engine can tell.
        ``is_retry`` makes that check stricter.
        """

    def align_words(self, pairs: Sequence[tuple[str, str]]) -> list[Alignment | None]:
        """Align the `find_words` of each source and its translation.

        An entry is None if the engine cannot align, or the pair is too long for it.
        """
        return [None] * len(pairs)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        """Return the log-probability of each token of each translation, if the engine can."""
        return [[] for _ in pairs]

    def score_words(self, words: Sequence[tuple[str, Occurrence]]) -> Sequence[float | None]:
        """Return the log-probability of each word of a source's translation, if the engine can."""
        return [None] * len(words)

    def revise_with_terms(self, jobs: Sequence[tuple[str, dict[str, str], str]]) -> list[str]:
        """Translate each sentence with some terms, and the rest as in its draft, or give ""."""
        return [""] * len(jobs)

    def mask_text(self, text: str) -> MaskedText:
        """Return the engine's input for ``text``, with the spans to restore in its output."""
        return mask(text, [match.span() for match in PLACEHOLDER_NAME.finditer(text)])

    def split(self, line: str) -> list[str]:
        """Cut a line into sentences that the model can take. They join to give the line."""
        return [
            piece
            for cell in _split_cells(line)
            for sentence in split_sentences(cell, self.source)
            for piece in split_to_fit(sentence, self.fits_input_limit)
        ]

    def join(self, pieces: Sequence[str]) -> str:
        """Join the translations of a line's sentences, with spaces if the source had none."""
        if self.source.has_spaces or not self.target.has_spaces:
            return "".join(pieces)
        return regex.sub(r"(?<=\S)\0(?=\S)", " ", "\0".join(pieces)).replace("\0", "")

    def translate_lines(self, lines: Sequence[str], beam: int = 1) -> list[str]:
        """Return one translation for each line, with the line's own white space."""
        split = [self.split(line) for line in lines]
        translations = self.translate([piece for pieces in split for piece in pieces], beam)
        return [self.join(pieces) for pieces in unflatten(translations, split)]

    def translate(
        self,
        sentences: Sequence[str],
        beam: int = 1,
        *,
        instructions: Sequence[Instruction] | None = None,
    ) -> list[str]:
        """Return the text of each sentence's `draft`."""
        return [draft.text for draft in self.draft(sentences, beam, instructions=instructions)]

    def draft(
        self,
        sentences: Sequence[str],
        beam: int = 1,
        *,
        instructions: Sequence[Instruction] | None = None,
    ) -> list[Draft]:
        """Translate and validate sentences from `split`, keeping the white space around each.

        ``instructions`` has JSON data on each sentence, which only a server is given.
        """
        if not 1 <= beam <= MAX_BEAM:
            raise InputError(f"the beam size must be from 1 to {MAX_BEAM}, not {beam}")
        if not (instructions and self.takes_instructions):
            instructions = [{}] * len(sentences)
        requests = [
            DraftRequest(sentence.strip(), json.dumps(dict(instruction)))
            for sentence, instruction in zip(sentences, instructions, strict=True)
        ]
        drafts = Drafter(self, beam).draft(requests)
        return [
            draft._replace(text=restore_whitespace(sentence, draft.text))
            for sentence, draft in zip(sentences, drafts, strict=True)
        ]

    def translate_once(self, sentences: Sequence[str]) -> list[str]:
        """Translate short texts once each, and give "" where that fails."""
        masks = {text: self.mask_text(text) for text in sentences}
        outputs = self.decode(
            [m.text if self.fits_input_limit(m.text) else "" for m in masks.values()]
        )
        translations = {
            text: masks[text].restore(output)
            for text, output in zip(masks, outputs, strict=True)
            if UNKNOWN not in output
        }
        return [translations.get(text) or "" for text in sentences]


def _split_cells(line: str) -> list[str]:
    """Cut after line breaks, tabs and column gaps, which a model would turn into single spaces."""
    cells = []
    for row in line.splitlines(True):
        gaps = _INDENTED_ROW_GAP if _INDENTED_ROW.match(row) else _GAP
        cuts = [0, *(gap.end() for gap in gaps.finditer(row)), len(row)]
        cells += [row[start:end] for start, end in pairwise(cuts) if start < end]
    return cells or [line]
