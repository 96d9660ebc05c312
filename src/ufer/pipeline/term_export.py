"""The preferred word of each sense in a memory, as glossary terms."""

from ufer.editing.terminology import Term
from ufer.pipeline.memory import TranslationMemory
from ufer.pipeline.source_text import split_source
from ufer.pipeline.usage import WordUsage
from ufer.text.languages import Language
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.instances import Instance


def extract_terms(
    disambiguator: Disambiguator, languages: tuple[Language, Language], memory: TranslationMemory
) -> list[Term]:
    """Return a term for each noun or verb sense with a preferred word, in alphabetical order."""
    usage = WordUsage(disambiguator, languages, memory)
    instances: dict[tuple[str, ...], Instance] = {}
    for segment in memory.read_segments():
        for sentence in split_source(segment, languages[0]):
            for instance in usage.find_instances(sentence.text, segment):
                instances.setdefault(tuple(sense.id for sense in instance.senses), instance)
    terms: dict[tuple[str, str, str], Term] = {}
    for instance in instances.values():
        preferences = usage.find_preferences(instance, {})
        for sense in sorted(instance.senses, key=lambda sense: -sense.prior):
            if sense.pos in ("n", "v") and sense.id in preferences:
                term = Term(sense.lemma, preferences[sense.id].lexeme.lemma, sense.gloss)
                terms.setdefault((sense.lemma, sense.family, sense.pos), term)
    return [terms[key] for key in sorted(terms)]
