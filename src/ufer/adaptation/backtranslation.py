"""Back-translation with the mined word replaced by a marker (Hangya et al., 2021)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ufer.models.translator import Translator
from ufer.models.vocabulary import UNKNOWN
from ufer.morphology import Lexeme, get_morphology
from ufer.text.faults import is_broken
from ufer.text.languages import measure_known_share
from ufer.text.marking import MARKER
from ufer.text.words import WORD, Occurrence

_MARKER_PATTERN = re.compile(r"(?<!\w)\[ ?MARK ?\](s?)(?!\w)")
_MIN_KNOWN_SHARE = 0.8  # of the lower-case words of a back-translation


class MinedSentence(NamedTuple):
    """A corpus sentence whose word `target` is to become the translation of `lemma`.

    With no `target`, the sentence is translated with no marker.
    """

    occurrence: Occurrence
    lemma: str
    target: str


class BackTranslation(NamedTuple):
    """The source side of a pair, or the cause for which the pair is dropped."""

    source: str = ""
    dropped: str = ""


class BackTranslator:
    def __init__(self, reverse: Translator, beam: int = 1) -> None:
        self._reverse, self._beam = reverse, beam

    def translate(self, mined: Sequence[MinedSentence]) -> list[BackTranslation]:
        """Return the source sentence for each mined one."""
        occurrences = [
            item.occurrence.replaced(MARKER) if item.target else item.occurrence for item in mined
        ]
        masks = [self._reverse.mask_text(occurrence.sentence) for occurrence in occurrences]
        valid_indices = [
            i
            for i, m in enumerate(masks)
            if not m.hidden and self._reverse.fits_input_limit(m.text)
        ]
        outputs = dict(
            zip(
                valid_indices,
                self._reverse.decode([masks[i].text for i in valid_indices], self._beam),
                strict=True,
            )
        )
        return [
            self.restore_word(item, outputs[i])
            if i in outputs
            else BackTranslation(dropped="unreadable")
            for i, item in enumerate(mined)
        ]

    def restore_word(self, item: MinedSentence, output: str) -> BackTranslation:
        """Replace the marker in `output` by the source lemma, in the mined word's number."""
        markers = list(_MARKER_PATTERN.finditer(output))
        if len(markers) != bool(item.target):
            return BackTranslation(dropped="lost the marker")
        words = [word for word in WORD.findall(_MARKER_PATTERN.sub("", output)) if word.islower()]
        if (
            UNKNOWN in output
            or is_broken(item.occurrence.sentence, output)
            or measure_known_share(words, self._reverse.target) < _MIN_KNOWN_SHARE
        ):
            return BackTranslation(dropped="garbled")
        if not item.target:
            return BackTranslation(output)
        is_plural = bool(markers[0][1]) or _is_plural(item.occurrence.word, item.target)
        marker = Occurrence(output, *markers[0].span()).replaced("X1")
        morphology = get_morphology(self._reverse.target)
        if not morphology.can_inflect:
            return BackTranslation(marker.replaced(item.lemma).sentence)
        replacements = morphology.replace_word(marker, Lexeme(item.lemma), "n", is_plural=is_plural)
        return (
            BackTranslation(replacements[0].sentence)
            if replacements
            else BackTranslation(dropped="garbled")
        )


def _is_plural(form: str, lemma: str) -> bool:
    """Guess from the spelling. A capitalised noun's "s" is taken for a German genitive."""
    is_genitive = lemma[0].isupper() and form in (f"{lemma}s", f"{lemma}es")
    return form.lower() != lemma.lower() and not is_genitive
