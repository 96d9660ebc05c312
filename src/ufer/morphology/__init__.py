"""Lemmas, compounds and inflection of target languages (docs/morphology.md)."""

from functools import cache

from ufer.morphology.base import Morphology
from ufer.morphology.english import EnglishMorphology
from ufer.morphology.german import GermanMorphology
from ufer.morphology.lexeme import CompoundPart, Lexeme, LexemeMatch
from ufer.morphology.romance.morphology import RomanceMorphology
from ufer.text.languages import Language

__all__ = ["CompoundPart", "Lexeme", "LexemeMatch", "Morphology", "get_morphology"]

_CLASSES: dict[str, type[Morphology]] = {
    "de": GermanMorphology,
    "en": EnglishMorphology,
    "es": RomanceMorphology,
    "fr": RomanceMorphology,
}


@cache
def get_morphology(language: Language) -> Morphology:
    """Return the morphology of a language. Its data is loaded on first use."""
    return _CLASSES.get(language.code, Morphology)(language)
