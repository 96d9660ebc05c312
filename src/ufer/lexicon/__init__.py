"""Bilingual lexicons in several formats, merged behind one lookup."""

from ufer.lexicon.entry import Link
from ufer.lexicon.merged import Lexicon

__all__ = ["Lexicon", "Link"]
