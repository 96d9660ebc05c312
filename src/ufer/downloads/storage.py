"""The paths of downloaded files in the cache."""

from pathlib import Path

from ufer.runtime.cache import get_cache_directory
from ufer.text.languages import Language

DING = "ding.de-en.txt.gz"


def get_download_directory() -> Path:
    return get_cache_directory() / "downloads"


def get_corpus_name(lang: Language) -> str:
    return f"wikipedia.{lang.code}.txt.gz"


def list_lexicon_names(*languages: Language) -> list[str]:
    """Return Ding for German and English, and a wordnet for each language but English."""
    file_codes = {"fa": "fas", "lv": "lav", "sw": "swa", "zh": "cmn"}
    wordnets = [
        f"wn-wikt-{file_codes.get(lang.code, lang.code3)}.tab"
        for lang in languages
        if lang.code != "en"
    ]
    return [DING] * ({lang.code for lang in languages} == {"de", "en"}) + wordnets


def find_corpus(lang: Language) -> Path | None:
    return path if (path := get_download_directory() / get_corpus_name(lang)).exists() else None


def find_lexicons(source: Language, target: Language) -> list[Path]:
    paths = [get_download_directory() / name for name in list_lexicon_names(source, target)]
    return paths if all(path.exists() for path in paths) else []


def find_wordnets() -> list[Path]:
    return sorted(get_download_directory().glob("wn-*.tab"))
