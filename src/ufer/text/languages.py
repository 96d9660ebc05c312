"""The languages that ufer can lemmatise, and their names and codes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache

import regex

from ufer.runtime.errors import InputError

_TABLE = """
ar arb Arabic; bg bul Bulgarian; ca cat Catalan; cs ces Czech; cy cym Welsh; da dan Danish;
de deu German; el ell Greek; en eng English; eo epo Esperanto; es spa Spanish; et est Estonian;
fa pes Persian; fi fin Finnish; fr fra French; ga gle Irish; gl glg Galician; he heb Hebrew;
hi hin Hindi; hu hun Hungarian; hy hye Armenian; id ind Indonesian; is isl Icelandic;
it ita Italian; ka kat Georgian; lb ltz Luxembourgish; lt lit Lithuanian; lv lvs Latvian;
mk mkd Macedonian; ms zsm Malay; nb nob Norwegian; nl nld Dutch; nn nno Nynorsk; pl pol Polish;
pt por Portuguese; ro ron Romanian; ru rus Russian; sk slk Slovak; sl slv Slovenian;
sq als Albanian; sv swe Swedish; sw swh Swahili; tl tgl Tagalog; tr tur Turkish; uk ukr Ukrainian;
ja jpn Japanese; zh zho Chinese
"""
UNSPACED = {"ja": r"[\p{Han}\p{Hiragana}\p{Katakana}]", "zh": r"\p{Han}"}
"""The languages that put no spaces between words, with their scripts."""

_OWN_NAMES = {"de": "deutsch", "es": "español", "fr": "français", "it": "italiano", "zh": "cmn"}
# The ISO 639-3 macrolanguage codes, which OPUS-MT and the wordnets use.
_OWN_NAMES |= {"ar": "ara", "fa": "fas", "lv": "lav", "ms": "msa", "sq": "sqi", "sw": "swa"}


@dataclass(frozen=True)
class Language:
    """A language by its ISO 639-1 code, the three-letter code NLLB gives it, and English name."""

    code: str
    code3: str
    name: str
    subtags: tuple[str, ...] = field(default=(), compare=False)  # script and region, if given

    @property
    def tag(self) -> str:
        """The BCP 47 tag, such as ``pt-BR``."""
        return "-".join((self.code, *self.subtags))

    @property
    def has_spaces(self) -> bool:
        return self.code not in UNSPACED

    @property
    def capitalises_nouns(self) -> bool:
        return self.code in ("de", "lb")

    def is_called(self, name: str) -> bool:
        """Say whether ``name`` is this language's name or code, with or without a region."""
        base = name.strip().lower().replace("_", "-").partition("-")[0]
        return base in (self.code, self.code3, self.name.lower(), _OWN_NAMES.get(self.code))


LANGUAGES = tuple(
    Language(code, code3, name) for code, code3, name in map(str.split, _TABLE.split(";"))
)


@cache
def get_language(name: str) -> Language:
    """Look a language up by code (``de``, ``deu``, ``de-AT``) or English name."""
    for known in LANGUAGES:
        if known.is_called(name):
            subtags = regex.findall(r"(?i)[-_]([a-z]{4}|[a-z]{2}|\d{3})(?![a-z\d])", name)
            return replace(
                known, subtags=tuple(s.title() if len(s) == 4 else s.upper() for s in subtags)
            )
    codes = " ".join(known.code for known in LANGUAGES)
    raise InputError(f"unknown or unsupported language {name!r}; choose from: {codes}")


def parse_locale(name: str) -> Language | None:
    """Return the language of a tag such as ``de`` or ``pt_BR``, or None for any other word."""
    match = regex.fullmatch(r"([a-z]{2})(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?", name)
    return get_language(name) if match and any(k.code == match[1] for k in LANGUAGES) else None


@cache
def get_language_code(name: str) -> str:
    """Return the code of a language, or for one that ufer does not know its name as given."""
    return next((known.code for known in LANGUAGES if known.is_called(name)), name.lower())


def measure_known_share(words: Iterable[str], lang: Language) -> float:
    """Return the share of ``words`` that the language's dictionary holds."""
    known = [is_known(word, lang) for word in words]
    return sum(known) / max(len(known), 1)


def is_known(word: str, lang: Language) -> bool:
    """Say whether a word is in the language's dictionary or, failing one, in its script."""
    if not lang.has_spaces:
        return bool(regex.search(UNSPACED[lang.code], word))
    from ufer.text.lemma_tables import is_listed  # `ufer --help` does not import simplemma

    return is_listed(word, lang.code)
