"""Two-column word lists, and plain lists of words."""

from collections.abc import Iterator

from ufer.documents.glossaries import measure_columns, read_term_rows
from ufer.lexicon.entry import LexiconEntry, LexiconTerm
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_lines
from ufer.text.languages import Language
from ufer.text.words import WORD


def read_word_pairs(path: StrPath, source: Language, target: Language) -> Iterator[LexiconEntry]:
    """Read a word and its translation from each row. The columns may stand in either order."""
    rows = read_term_rows(path, source, target, has_senses=False)
    shares = measure_columns(rows, source, target)
    for column, language in enumerate((source, target)):
        has_words = any(WORD.search(row[column]) for _, row in rows)
        if rows and (not has_words or (len(rows) >= 20 and shares[column] < 0.1)):
            raise InputError(
                f"{path}: not in a known lexicon format; as word pairs, "
                f"it has no column of {language.name} words"
            )
    for _, (word, translation) in rows:
        yield LexiconEntry([LexiconTerm(word)], [LexiconTerm(translation)])


def read_words(path: StrPath) -> list[str]:
    """Read a list of source words, one a line."""
    words = []
    for number, line in enumerate(read_lines(path), 1):
        word = line.strip(' \t,;"')
        if word and not word.startswith("#"):
            if not WORD.fullmatch(word):
                raise InputError(f"{path}, line {number}: expected one word, found {line[:60]!r}")
            words.append(word)
    if not words:
        raise InputError(f"{path}: the word list is empty")
    return words
