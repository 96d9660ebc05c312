"""Text in capitals, which a model can only translate in ordinary case."""

import regex

from ufer.text.languages import Language, is_known
from ufer.text.protection import PLACEHOLDER_NAME
from ufer.text.words import lemmatize

_WORD = regex.compile(r"(?<![\w\\])\p{L}[\p{L}\p{M}]*+(?:['’]\p{L}++)?(?!\d)")
_CAPITALS_RUN = regex.compile(r"\b\p{Lu}[\p{Lu}'’]*+\b(?:[,:]? \p{Lu}[\p{Lu}'’]*+\b)*+")
_NEGATOR = regex.compile(r"(?:DO |MUST )?(?:NOT|NEVER)|CANNOT|DON['’]T|NICHT|NIEMALS|JAMAIS")
_MIN_RUN_WORDS = 3  # a shorter run within a sentence is taken for an acronym or a keyword
_MAX_ACRONYM_LENGTH = 4


def is_in_capitals(text: str, language: Language) -> bool:
    """Return whether ``text`` is all capitals and has ordinary words, not only acronyms."""
    words = _WORD.findall(PLACEHOLDER_NAME.sub("", text))
    return "".join(words).isupper() and any(
        len(word) > 1 and not _is_acronym(word, language) for word in words
    )


def find_capital_runs(text: str, language: Language) -> list[tuple[int, int]]:
    """Return the spans of the phrases and negators that a sentence stresses with capitals."""
    return [
        match.span()
        for match in _CAPITALS_RUN.finditer(text)
        if _NEGATOR.fullmatch(match[0])
        or sum(not _is_acronym(w, language) for w in _WORD.findall(match[0])) >= _MIN_RUN_WORDS
    ]


def restore_ordinary_case(text: str, language: Language, starts_sentence: bool = True) -> str:
    """Convert text in capitals to ordinary case. Acronyms and the length of ``text`` are kept."""

    def convert(match: regex.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        if len(lower) != len(word) or _is_acronym(word, language):
            return word
        is_first = starts_sentence and not _WORD.search(text, 0, match.start())
        stem = regex.split("['’]", lower)[0]
        is_name = not is_known(stem, language) and stem == lower
        is_capitalized = is_first or is_name or lemmatize(stem, language)[0].isupper()
        return lower.capitalize() if is_capitalized else lower

    return _WORD.sub(convert, text)


def convert_to_capitals(text: str, language: Language) -> str:
    return (text.replace("i", "İ") if language.code == "tr" else text).upper()


def is_lowercase_word(word: str, language: Language) -> bool:
    """Return whether the dictionary writes ``word`` in lower case, unlike a name or German noun."""
    lower = word.lower()
    return is_known(lower, language) and lemmatize(lower, language)[0].islower()


def _is_acronym(word: str, language: Language) -> bool:
    """Return whether ``word`` is short, and unknown or without a vowel."""
    if len(word) > _MAX_ACRONYM_LENGTH or not word.isalpha():
        return False
    return bool(regex.fullmatch("[B-DF-HJ-NP-TV-XZ]+|OK|ID|URL", word)) or not is_known(
        word.lower(), language
    )
