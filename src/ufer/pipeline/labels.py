"""Wording a program's strings of up to three words, which a local model treats as sentences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import regex
from babel import Locale

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.models.engine import Engine
from ufer.morphology import Lexeme, get_morphology
from ufer.pipeline.alignment import measure_spelling_similarity
from ufer.pipeline.decision import get_proposal
from ufer.text.languages import is_known
from ufer.text.protection import PLACEHOLDER_NAME
from ufer.text.segments import Segment
from ufer.text.validation import validate_translation
from ufer.text.words import ENGLISH_FUNCTION_WORDS, WORD, Occurrence, lemmatize
from ufer.wsd.english import EnglishDisambiguator
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance

_PLAIN_LABEL = regex.compile(r"[\p{L}\d]+(?:[ -][\p{L}\d]+)*")
_LABEL_WITH_PUNCTUATION = regex.compile(r"[\p{L}\s'’/-]+[.!]?")
_TITLE_WORD = regex.compile(r"\b\p{Lu}\p{Ll}+\b")
_ARTICLES = ("the", "a", "an")
_FUNCTION_WORDS = ENGLISH_FUNCTION_WORDS | set(
    """to in on of by as at up down or is no not out off left right here back backward backwards
    forward only now again anyway""".split()
)
_COMMON_WORD_NAMES = ("Polish", "Turkey", "Jersey", "Chad", "Jordan", "Georgia")


class LabelWriter:
    """Composes a label that the dictionary lacks from its parts, and from the model's draft."""

    def __init__(self, engine: Engine, disambiguator: EnglishDisambiguator) -> None:
        self._engine, self._disambiguator = engine, disambiguator
        self._morphology = get_morphology(engine.target)

    def propose_edits(
        self, states: Sequence[EditState], segments: Sequence[Segment]
    ) -> list[Edit | None]:
        """Return for each state an edit that replaces its whole text, if it is such a label."""
        labels = {
            index: state.source
            for index, (state, segment) in enumerate(zip(states, segments, strict=True))
            if self._is_unlisted_label(state.source, segment)
        }
        queries = list(dict.fromkeys(q for s in labels.values() for q in self._build_queries(s)))
        drafts = {
            query: text
            for query, text in zip(queries, self._engine.translate_once(queries), strict=True)
            if text and self._is_sound(query, text)
        }
        edits: list[Edit | None] = [None] * len(states)
        for index, label in labels.items():
            draft = states[index].text
            text = self._compose_label(label, draft, drafts, segments[index])
            text = text[:1].upper() + text[1:] if label[0].isupper() else text
            if text and text != draft and self._is_valid(label, text):
                found = AlignedWord(Occurrence(draft, 0, len(draft)))
                word = Occurrence(label, 0, len(label))
                edits[index] = Edit("label", word, label.lower(), Lexeme(text), "label", found)
        return edits

    def is_redundant(self, edit: Edit, segment: Segment) -> bool:
        """Say whether an edit would drop a label's symbols, or a word that labels do use."""
        if edit.kind == "label":
            return not _LABEL_WITH_PUNCTUATION.fullmatch(edit.word.sentence)
        entry = self._disambiguator.dictionary.get_entry(edit.lemma)
        if not (entry and edit.kind == "sense" and edit.found and segment.is_label):
            return False
        senses = [sense for sense in entry.senses if sense.pos == "label"]
        lexemes = [x for s in senses for x in s.lexemes.get(self._engine.target.code, ())[:1]]
        return edit.found.lexeme is not None and any(
            lexeme.lemma.lower() == edit.found.lexeme.lemma.lower() for lexeme in lexemes
        )

    def _is_unlisted_label(self, text: str, segment: Segment) -> bool:
        entry = self._disambiguator.dictionary.get_entry(text.lower())
        return (
            segment.is_label
            and bool(_PLAIN_LABEL.fullmatch(text))
            and any(map(str.islower, text))
            and not (entry and any(sense.pos == "label" for sense in entry.senses))
        )

    def _build_queries(self, label: str) -> list[str]:
        """Return the label without title case, and then its words after the first."""
        lowered = _TITLE_WORD.sub(
            lambda word: word[0].lower() if self._is_common_word(word[0]) else word[0], label
        )
        words = lowered.split()[1:]
        rest = " ".join(words[1:] if words[1:] and words[0] in _ARTICLES else words)
        return [lowered, rest] if rest else [lowered]

    def _is_common_word(self, word: str) -> bool:
        return lemmatize(word.lower(), self._engine.source).islower() and is_known(
            word.lower(), self._engine.source
        )

    def _compose_label(
        self, label: str, draft: str, drafts: dict[str, str], segment: Segment
    ) -> str:
        """Return the label's translation, or "" to keep the draft."""
        if name := self._find_locale_name(label):
            return name
        lowered, *rest = self._build_queries(label)
        redrafts = [
            drafts[query] if self._is_supported(drafts.get(query, ""), query, draft) else ""
            for query in (lowered, *rest)
        ]
        is_sound = self._is_sound(lowered, draft)
        texts = [text for text in (draft if is_sound else "", redrafts[0], draft) if text]
        commands = list(filter(None, map(self._morphology.split_command, texts)))
        if not rest:
            text = self._morphology.word_label(texts[0], "", self._is_plural(lowered))
            return text if text.islower() else texts[0]  # an adjective without its ending
        if lowered.split()[0].endswith("ing"):  # "Loading files" reports progress
            return texts[0]
        is_compound = " " not in draft and is_sound and not commands
        verb = "" if is_compound else self._find_command_verb(lowered, bool(commands), segment)
        objects = sorted(
            [*(others for _, others in commands), *redrafts[1:]],
            key=lambda text: not (text and self._is_sound(rest[0], text)),
        )
        if verb and (text := self._word_phrase(rest[0], objects, segment, verb)):
            return text
        if commands and (verb or regex.match(r"\w+ Sie\b", texts[0])):
            own_verb, others = commands[0]
            return self._morphology.word_command(others, own_verb, self._is_plural(lowered))
        if is_compound or commands:
            return texts[0]
        return self._word_phrase(lowered, texts, segment) or texts[0]

    def _is_supported(self, text: str, source: str, draft: str) -> bool:
        """Say whether a second draft has a part for each word, and no part that is a guess.

        A part is confirmed by the first draft, by the dictionary or by its spelling.
        """
        words = [word for word in WORD.findall(source) if word not in _ARTICLES]
        entries = [
            self._disambiguator.dictionary.get_entry(lemmatize(word.lower(), self._engine.source))
            for word in words
        ]
        listed = {
            lexeme.lemma.lower()
            for entry in filter(None, entries)
            for sense in entry.senses
            if sense.domain == "computing"
            for lexeme in sense.lexemes.get(self._engine.target.code, ())
        }
        parts = [
            part.lemma.lower()
            for word in WORD.findall(text)
            if word.lower() not in self._morphology.function_words or word in draft.split()
            for part in self._morphology.split_compound(word)
        ]
        return (
            len(parts) >= len(words)
            and text[:1].isalnum()
            and all(
                part in listed
                or part[: max(4, len(part) - 2)] in draft.lower()
                or any(
                    measure_spelling_similarity(part, word) >= policy.NAME_SPELLING_SIMILARITY
                    for word in words
                )
                for part in parts
            )
        )

    def _word_phrase(
        self, phrase: str, drafts: Sequence[str], segment: Segment, verb: str = ""
    ) -> str:
        """Return the first wording of a noun phrase, from the dictionary or else from `drafts`."""
        words = phrase.split()
        if _FUNCTION_WORDS.intersection(words) or PLACEHOLDER_NAME.search(phrase):
            return ""
        draft = " ".join(drafts[:1])
        listed = [self._find_noun(phrase, draft, segment)]
        if len(words) == 2 and not self._is_plural(words[0]):
            modifier, head = (self._find_noun(word, draft, segment) for word in words)
            listed += [f"{modifier} {head}"] if modifier and head else []
        is_plural = self._is_plural(phrase)
        labels = (self._morphology.word_label(t, verb, is_plural) for t in [*listed, *drafts])
        return next((label for label in labels if label and not label.islower()), "")

    def _is_plural(self, phrase: str) -> bool:
        return bool(regex.search(r"[^sui]s$", phrase))

    def _find_command_verb(self, label: str, is_command: bool, segment: Segment) -> str:
        """Return the dictionary's verb for a label's first word, unless it may be a noun there."""
        word, second = label.split()[:2]
        entry = self._disambiguator.dictionary.get_entry(word)
        senses = entry.senses if entry else ()
        verbs = [sense for sense in senses if self._get_pos(sense) == "v"]
        may_be_noun = any(
            not self._morphology.split_command(lexeme.lemma)
            for sense in [s for s in senses if s.pos == "label"] or senses
            for lexeme in sense.lexemes.get(self._engine.target.code, ())
        )
        if may_be_noun and not (is_command or second in _ARTICLES):
            return ""
        sense = self._select_sense(word, verbs, segment)
        lexeme = sense and get_proposal(sense, self._engine.target.code)
        return lexeme.lemma.lower() if lexeme else ""

    def _find_noun(self, phrase: str, draft: str, segment: Segment) -> str:
        """Return the dictionary's noun in the phrase's number: the draft's, if that is listed."""
        singular = regex.sub(r"\w+$", lambda word: lemmatize(word[0], self._engine.source), phrase)
        for text in dict.fromkeys([phrase, singular] if self._is_plural(phrase) else [phrase]):
            entry = self._disambiguator.dictionary.get_entry(text)
            nouns = [s for s in entry.senses if self._get_pos(s) == "n"] if entry else []
            if sense := self._select_sense(text, nouns, segment):
                lexemes = [x for x in sense.lexemes[self._engine.target.code] if x.is_proposable]
                matches = self._morphology.find_lexemes(draft, lexemes)
                lexeme = matches[0].lexeme if matches else lexemes[0]
                if text == phrase:
                    return lexeme.lemma
                return self._morphology.get_plural(lexeme)
        return ""

    def _get_pos(self, sense: DictionarySense) -> str:
        """Return a sense's part of speech or, for a label, that of its translation."""
        lexeme = get_proposal(sense, self._engine.target.code)
        if not lexeme or sense.pos != "label":
            return sense.pos if lexeme else "other"
        if command := self._morphology.split_command(lexeme.lemma):
            return "v" if command[1] in ("", "Neu") else "other"
        return "n" if self._morphology.word_label(lexeme.lemma)[:1].isupper() else "other"

    def _select_sense(
        self, word: str, senses: Sequence[DictionarySense], segment: Segment
    ) -> DictionarySense | None:
        """Return the likeliest of `senses` in the string's context, if it is one of software."""
        if not senses:
            return None
        instance = Instance(Occurrence(word, 0, len(word)), ((0, len(word)),), word, tuple(senses))
        instance = replace(instance, context=segment.context, is_ui_string=True)
        (prediction,) = self._disambiguator.predict([instance])
        sense = prediction.sense
        is_software = sense.pos == "label" or sense.domain == "computing"
        is_sure = prediction.confidence >= policy.LABEL_PART_THRESHOLD
        return sense if is_software and is_sure else None

    def _find_locale_name(self, label: str) -> str:
        """Return CLDR's name for a language or territory, unless it is a common word: Polish."""
        is_ambiguous = self._disambiguator.dictionary.get_entry(label.lower())
        names = _load_locale_names(self._engine.target.code)
        return "" if is_ambiguous or label in _COMMON_WORD_NAMES else names.get(label, "")

    def _is_sound(self, source: str, text: str) -> bool:
        """Say whether a text is valid and has real words only, but for the source's names."""
        names = {word for word in WORD.findall(source) if not self._is_common_word(word)}
        names |= {word for word in WORD.findall(source) if not word.islower()}
        return self._is_valid(source, text) and all(
            word in names or self._morphology.is_known(word) for word in WORD.findall(text)
        )

    def _is_valid(self, source: str, text: str) -> bool:
        return not validate_translation(source, text, self._engine.source, self._engine.target)


@cache
def _load_locale_names(code: str) -> dict[str, str]:
    """Map the English names of territories, and of languages with a two-letter code."""
    english, target = Locale("en"), Locale.parse(code)
    return {
        name: target_names[key]
        for names, target_names in (
            (english.languages, target.languages),
            (english.territories, target.territories),
        )
        for key, name in names.items()
        if len(key) == 2 and key in target_names and len(name) > 4
    }
