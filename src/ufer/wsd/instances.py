"""Finding the words and phrases of an English sentence that the dictionary has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from ufer.text.segments import SegmentContext
from ufer.text.words import Occurrence, starts_sentence
from ufer.wsd.entries import MARKED_WORD, DictionaryEntry, DictionarySense
from ufer.wsd.phrases import SourceToken, is_in_phrase, match_phrase, tokenize
from ufer.wsd.sense_dictionary import SenseDictionary

_JOINED_BEFORE = regex.compile(r"(?r)(?:\w[-_./@]|[-_/\\@#$\d])$")
_JOINED_AFTER = regex.compile(r"[-_./@\\]\w|[(\d]")


@dataclass(frozen=True, slots=True)
class Instance:
    """A word or phrase to disambiguate. `spans` are its parts, two for "gave it up"."""

    word: Occurrence
    spans: tuple[tuple[int, int], ...]
    lemma: str
    senses: tuple[DictionarySense, ...]
    context: SegmentContext = SegmentContext()
    is_ui_string: bool = False
    is_fixed: bool = False
    """Whether it is part of a name, an identifier or a fixed phrase, and is never changed."""
    may_be_name: bool = False
    """Whether a translation that copies it is to be trusted."""


def find_instances(
    dictionary: SenseDictionary,
    sentence: str,
    context: SegmentContext = SegmentContext(),
    is_ui_string: bool = False,
) -> list[Instance]:
    """Return the instances of a sentence in order. A phrase takes precedence over its words."""
    tokens = tokenize(sentence)
    instances: list[Instance] = []
    consumed: set[int] = set()
    for index in range(len(tokens)):
        if index in consumed:
            continue
        indices, entries = _find_entries(dictionary, tokens, index)
        words = [tokens[i].word for i in indices]
        whole = Occurrence(sentence, words[0].start, words[-1].end)
        is_whole_string = is_ui_string and len(indices) == len(tokens)
        if not (senses := _select_senses(entries, tokens[index], is_whole_string)):
            continue
        consumed.update(indices)
        is_capitalized = words[0].word[0].isupper()
        is_name = is_capitalized and _is_name(tokens, index, is_ui_string)
        instances.append(
            Instance(
                whole,
                tuple((word.start, word.end) for word in words),
                entries[0].lemma,
                senses,
                context,
                is_ui_string,
                is_fixed=is_name
                or _is_joined(whole)
                or _is_in_fixed_phrase(entries, tokens, index),
                may_be_name=(is_capitalized and not is_whole_string)
                or any(entry.is_program_name for entry in entries),
            )
        )
    return instances


def find_marked_instance(dictionary: SenseDictionary, word: Occurrence) -> Instance | None:
    """Return the instance that is exactly `word`, even in a name or a longer phrase."""
    tokens = [t for t in tokenize(word.sentence) if word.start <= t.word.start < word.end]
    indices, entries = _find_entries(dictionary, tokens, 0) if tokens else ([], [])
    is_whole_string = not any(map(str.isalnum, word.before + word.after))
    senses = _select_senses(entries, tokens[0], is_whole_string) if entries else ()
    if not senses or indices[-1] != len(tokens) - 1:
        return None
    spans = tuple((tokens[index].word.start, tokens[index].word.end) for index in indices)
    is_label = is_whole_string and word.word[0].isupper()
    return Instance(word, spans, entries[0].lemma, senses, is_ui_string=is_label)


def _select_senses(
    entries: Iterable[DictionaryEntry], token: SourceToken, is_whole_string: bool
) -> tuple[DictionarySense, ...]:
    return tuple(
        sense
        for entry in entries
        for sense in entry.senses
        if _is_admissible(sense, entry, token, is_whole_string)
    )


def _find_entries(
    dictionary: SenseDictionary, tokens: Sequence[SourceToken], index: int
) -> tuple[list[int], list[DictionaryEntry]]:
    """Return the token indices and entries of the longest lemma that starts at `index`."""
    token = tokens[index]
    lemmas = sorted(token.lemmas, key=lambda lemma: (lemma != token.text, lemma))
    phrase_index = dictionary.phrases_by_first_word
    phrases = (p for lemma in token.phrase_lemmas for p in phrase_index.get(lemma, ()))
    for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)):
        if (indices := match_phrase(phrase, tokens, index)) and (
            entry := dictionary.get_entry(phrase)
        ):
            is_label = all(sense.pos == "label" for sense in entry.senses)
            if not is_label or len(indices) == len(tokens):
                return indices, [entry]
    return [index], [entry for lemma in lemmas if (entry := dictionary.get_entry(lemma))]


def _is_admissible(
    sense: DictionarySense, entry: DictionaryEntry, token: SourceToken, is_whole_string: bool
) -> bool:
    """Say whether a token's form can have a sense: "bored" is no noun, "arm" not "weapons"."""
    form, base = token.word.word.lower(), regex.split(r"[ -]", entry.lemma)[0]
    if sense.pos == "label":
        return is_whole_string and form == base
    if base != entry.lemma:
        return True
    example_forms = {w.lower() for text in sense.examples for w in MARKED_WORD.findall(text)}
    if form in example_forms:
        return True
    if form == base:
        return sense.pos == "v" or len(example_forms) != 1
    if form.endswith("s"):
        return sense.pos in ("n", "v")
    return sense.pos == ("adj" if form.endswith(("er", "est")) else "v")


def _is_name(tokens: Sequence[SourceToken], index: int, is_ui_string: bool) -> bool:
    """Say whether a capitalised word is part of a name, and not of a title-case label."""
    word = tokens[index].word
    if is_ui_string and all(t.word.word[0].isupper() for t in tokens if len(t.text) > 4):
        return False
    following = tokens[index + 1 : index + 2]
    precedes_name = any(token.word.word.istitle() and token.text != "i" for token in following)
    return not starts_sentence(word) or word.word.isupper() or (precedes_name and not is_ui_string)


def _is_joined(word: Occurrence) -> bool:
    return bool(_JOINED_BEFORE.search(word.before) or _JOINED_AFTER.match(word.after))


def _is_in_fixed_phrase(
    entries: Iterable[DictionaryEntry], tokens: Sequence[SourceToken], index: int
) -> bool:
    return any(is_in_phrase(p, tokens, index) for entry in entries for p in entry.fixed_phrases)
