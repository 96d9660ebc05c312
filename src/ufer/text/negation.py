"""Negators of the languages for which they are known, and the check that none is lost."""

from functools import cache
from typing import NamedTuple

import regex

from ufer.text.languages import Language


class _Negators(NamedTuple):
    """Regular expressions for whole words, in lower case."""

    explicit: str  # a translation must have a counterpart of these
    implicit: str  # other words that can be that counterpart


_NEGATORS = {
    "en": _Negators(
        r"not(?! (?:only|just|until|least))|\w+n['’]t|cannot|never|nobody|nothing|none of|neither"
        r"|nowhere|no(?= (?!doubt|matter|later|less|more than)\p{L})"
        r"|dis(?:agree|approve|like|satisfie|allow)[ds]?|impossible|illegal|in(?:valid|correct)"
        r"|un(?:able|available|acceptable|safe|likely|happy|true|necessary|supported)",
        r"not?|nor|without|hardly|only|(?:un|in|im|il|ir|non|dis|mis)\w{3,}|\w+less|fail\w*|lack\w*",
    ),
    "de": _Negators(
        r"nicht(?! nur)|nichts|kein\w*|nie|niemals|niemand\w*|nirgend\w*|weder",
        r"nicht\w*|nein|ohne|kaum|nur|erst|wenig\w*|un(?!ter|d\b|s\b|ser)\w{3,}|\w+(?:los|frei)(?:e\w?)?"
        r"|\w*fehl\w*|\w*mangel\w*|\w*weiger\w*|verb[oi]e?t\w*|außer\w*|(?:an)?statt|falsch\w*"
        r"|ver(?:meid|hinder|säum)\w*|\w*scheiter\w*|(?:deakt|ignor|miss)\w+|egal|leer\w*"
        r"|wider\w+|\w*lehn\w+|gegen|ander\w+ (?:meinung|ansicht|auffassung)|\w*widrig\w*|il?leg\w+"
        r"|in(?:akz|korr)\w+|gefährlich\w*|überflüssig\w*|ausgeschlossen",
    ),
    "fr": _Negators(
        r"pas(?! seulement)|jamais|aucun\w*|rien",
        r"ne|n(?=['’])|pas|non|ni|sans|nul\w*|guère|peu|(?:in|im|il|ir|dés|mé)\w{4,}|manqu\w+|faute"
        r"|éch(?:ec|ou)\w*|absen\w+|refus\w*|ignor\w+|évit\w+|mauvais\w*|erreur|vide|contre"
        r"|oppos\w+|contest\w+|dangereu\w+|mal\w*|erron\w+|fau(?:x|sses?)",
    ),
    "es": _Negators(
        r"no(?! s[oó]lo)|nunca|jamás|nadie|nada|ning[uú]n\w*|tampoco",
        r"no|ni|sin|apenas|(?:in|im|des)\w{4,}|fal[lt]\w+|error|ignor\w+|carec\w+|evit\w+",
    ),
    "it": _Negators(
        r"non(?! solo)|mai|nessun\w*|niente|nulla",
        r"non?|né|senza|(?:in|im|dis|scon)\w{4,}|manca\w*|fall\w+|errore|ignor\w+|evit\w+",
    ),
    "pt": _Negators(
        r"não(?! s[oó])|nunca|jamais|ninguém|nada|nenhum\w*",
        r"não|nem|sem|(?:in|im|des)\w{4,}|fal[ht]\w+|erro|ignor\w+|evit\w+",
    ),
    "ro": _Negators(
        r"nu(?! (?:numai|doar))|niciodată|nimeni|nimic|nici\w*",
        r"nu|n(?=-)|fără|(?:ne|in|im|dez)\w{4,}|lips\w+|eșu\w+|refuz\w*|evit\w+|doar",
    ),
    "nl": _Negators(
        r"niet(?! alleen)|geen|nooit|niemand|niets|nergens",
        r"niet|nee|noch|zonder|niks|(?:on(?!der)|mis)\w{3,}|\w+lo(?:os|ze)|pas|fout\w*",
    ),
    "sv": _Negators(
        r"inte(?! bara)|aldrig|ing(?:en|et|a|enting)",
        r"inte|ej|nej|icke|utan|varken|(?:o|miss|sakn)\w{3,}",
    ),
    "pl": _Negators(r"nie(?! tylko)|nigdy|nikt|nic", r"nie\w*|bez\w*|brak\w*|ani|żad\w+|błąd"),
    "ru": _Negators(
        r"не(?! только)|нет|никогда|никто|ничего|нельзя",
        r"н[еи]\w*|бе[зс]\w*|отсутств\w+|ошибк\w+|запре\w+|сбой",
    ),
}


def find_lost_negation(
    source: str, translation: str, source_language: Language, target_language: Language
) -> str | None:
    """Return the word that negates ``source``, if nothing negates ``translation``."""
    if not {source_language.code, target_language.code} <= _NEGATORS.keys():
        return None
    source, translation = source.lower(), translation.lower()
    negator = _compile_words(_NEGATORS[source_language.code].explicit).search(source)
    counterparts = _compile_words("|".join(_NEGATORS[target_language.code]))
    return negator[0] if negator and not counterparts.search(translation) else None


@cache
def _compile_words(pattern: str) -> regex.Pattern[str]:
    return regex.compile(rf"\b(?:{pattern})\b")
