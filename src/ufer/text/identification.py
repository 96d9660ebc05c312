"""Whether a translation is in the target language."""

from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import regex

from ufer.runtime.cache import build_cached, hash_values
from ufer.text.languages import LANGUAGES, Language, is_known, measure_known_share
from ufer.text.words import lemmatize, list_words

_SOURCE_MARGIN = 12.0
"""The log-likelihood ratio of the source to the target language from which text is flagged."""

_OTHER_MARGIN = 25.0
_COPIED_RUN = 5  # consecutive lower-case words
_CODE = regex.compile(
    r"^\W*\p{Ll}.*?(?:[\[|=]|\s--?\w)|^\w+[-\d][\w-]*$|^\w+:\S+$|^\p{Lu}\w+ \p{Lu}$"
)
"""A command line, an identifier or a designation such as Plan B, which stays as it is."""

_QUOTATION = regex.compile(r"""["“„«»‘][^"“”„«»]{1,200}["”“»«’]|\([^()]{1,200}\)""")


@cache
def load_identifier() -> Any:
    """Return py3langid's model, limited to ufer's languages. Its scores are log-likelihoods."""
    from py3langid.langid import LanguageIdentifier

    key = hash_values(version("py3langid"), [language.code for language in LANGUAGES])
    directory = build_cached(f"language-identifier-{key}", _unpack_identifier)
    arrays = {path.stem: np.load(path) for path in directory.iterdir()}
    arrays["nb_classes"] = arrays["nb_classes"].tolist()
    for name in ("tk_nextmove", "tk_output", "tk_row"):
        arrays[name] = memoryview(arrays[name])  # indexing it gives Python integers, and is fast
    return LanguageIdentifier(**arrays)


def _unpack_identifier(directory: Path) -> None:
    """Save the arguments of `LanguageIdentifier` uncompressed, so that they load quickly."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([x.code for x in LANGUAGES if x.code in identifier.nb_classes])
    directory.mkdir()
    for name in ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row"):
        np.save(directory / name, np.ascontiguousarray(getattr(identifier, name)))


def find_wrong_language(
    source: str, translation: str, source_language: Language, target_language: Language
) -> str | None:
    """Return a message if ``translation`` is a copy of ``source`` or in another language."""
    if source_language == target_language or _CODE.search(source):
        return None
    if source.isupper():
        source, translation = source.lower(), translation.lower()
    source_words = list_words(source, source_language)
    words = list_words(translation, target_language)
    if words == source_words and _is_translatable(words, source_language, target_language):
        return "the translation is a copy of the source"
    shared = set(source_words[1:])
    words = [w for w in words if not (w.isupper() or (w[0].isupper() and w in shared))]  # no names
    if len(words) < 3:
        return None
    scores = dict(load_identifier().rank(" ".join(words)))
    if (target_score := scores.get(target_language.code)) is not None:
        if scores.get(source_language.code, target_score) > target_score + _SOURCE_MARGIN:
            return f"the translation is in {source_language.name}"
        new_words = [word for word in words if word not in shared]
        if (
            max(scores.values()) > target_score + _OTHER_MARGIN
            and len(new_words) > 2
            and measure_known_share(new_words, target_language) < 0.6
        ):
            return f"the translation is not in {target_language.name}"
    if run := _find_copied_run(source, _QUOTATION.sub(".", translation)):
        return f"{run!r} is copied from the source"
    return None


def _is_translatable(words: list[str], source: Language, target: Language) -> bool:
    """Return whether ``words`` are ordinary words of ``source``, and not names or loanwords."""
    ordinary = [
        w for w in words if len(w) > 2 + (len(words) == 1) and not w.isupper() and w[1:].islower()
    ]
    if not ordinary or measure_known_share(map(str.lower, ordinary), source) < 0.7:
        return False
    if len(words) > 1 and any(lemmatize(word, source)[0].isupper() for word in ordinary):
        return any(word.islower() for word in ordinary)  # not just a name, such as New York
    return len(ordinary) > 2 or not all(is_known(word, target) for word in ordinary)


def _find_copied_run(source: str, translation: str) -> str | None:
    for match in regex.finditer(
        rf"\b(?:\p{{Ll}}++ ){{{_COPIED_RUN - 1}}}\p{{Ll}}++", translation, overlapped=True
    ):
        if match[0] in source:
            return match[0]
    return None
