"""Writing a word into a translation, or leaving the translation alone."""
