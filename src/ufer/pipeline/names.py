"""Restoring the lower-case names and commands that a local model respells or translates."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit, EditState
from ufer.models.engine import Engine
from ufer.morphology import Lexeme, get_morphology
from ufer.pipeline.alignment import measure_spelling_similarity
from ufer.text.protection import mask
from ufer.text.segments import Segment
from ufer.text.validation import validate_translation
from ufer.text.words import ENGLISH_FUNCTION_WORDS, WORD, Occurrence, find_occurrences, find_words
from ufer.wsd.sense_dictionary import SenseDictionary

_TOKEN = regex.compile(r"(?<![\w'’./@-])[a-z]{2,12}(?![\w'’/@-]|\.\w)")
_COMMAND_VERB = regex.compile(r"(?ir)\b(?:(?:re-?)?run(?:s|ning)?|type|execute|invoke|command) $")
_INSTRUMENT = regex.compile(r"(?ir)\b(?:us(?:e|ing)|with|via|try) $")
_SUBCOMMANDS = frozenset(
    """add build clone commit fetch init install list pull push remove run start status test
    uninstall update upgrade""".split()
)
_ARGUMENT = regex.compile(r" ([a-z]{2,})(?![\w'’/@-]|\.\w)")
_NO_ARGUMENTS = ENGLISH_FUNCTION_WORDS | set(
    """to in on of by as at or is it if so again first now once twice instead inside here there
    then next later afterwards too unless until without via using within from every each""".split()
)
_PROGRAMS = frozenset(
    """bash brew bundle cargo cat cd composer curl docker gem git go grep helm ls make ping poetry
    tar vim""".split()
)
"""Programs that the English word list has, and the dictionary may have no entry for."""
_DERIVED = regex.compile(r".{3,}(?:ed|ing|ly|ers?|ions?|ists?|ism|ness|able|ish|ive|al|ic|ies|y)")
_STEM_LENGTH = 4
_MAX_NAME_LENGTH = 9  # a longer unknown word is nearly always a rare English one


class NameRestorer:
    def __init__(self, engine: Engine, dictionary: SenseDictionary) -> None:
        self._engine, self._dictionary = engine, dictionary
        self._morphology = get_morphology(engine.target)

    def propose_edits(self, states: Sequence[EditState], _: Sequence[Segment]) -> list[Edit | None]:
        """Return for each state an edit that brings in the names that its text lacks."""
        names = [self._find_names(state.source) for state in states]
        texts = [self._respell_names(s, row) for s, row in zip(states, names, strict=True)]
        masks = {
            index: mask(states[index].source, [(name.start, name.end) for name in row])
            for index, row in enumerate(names)
            if any(self._is_command(n) and not find_occurrences(n.word, texts[index]) for n in row)
        }
        drafts = self._engine.draft([masked.text for masked in masks.values()])
        for (index, masked), draft in zip(masks.items(), drafts, strict=True):
            if not draft.warnings:
                texts[index] = masked.restore(draft.text) or texts[index]
        return list(map(self._build_edit, states, names, texts, strict=True))

    def _find_names(self, source: str) -> list[Occurrence]:
        """Return each unknown word with no vowel, and each command with its subcommands."""
        names: list[Occurrence] = []
        for match in _TOKEN.finditer(source):
            name = Occurrence(source, *match.span())
            if names and name.start < names[-1].end:
                continue
            is_command = self._is_command(name)
            # Any other unknown word may be a rare English one, with a right translation.
            is_acronym = not set(name.word) & set("aeiouy")
            if ((is_command or is_acronym) and self._is_unknown(name.word)) or (
                is_command and self._is_program(name.word)
            ):
                names.append(self._extend_command(name) if is_command else name)
        return names

    def _is_command(self, name: Occurrence) -> bool:
        """Say whether "run" precedes the name, or "use" and a subcommand surround it."""
        first_word = name.word.split()[0]
        argument = _ARGUMENT.match(name.sentence, name.start + len(first_word))
        return bool(
            _COMMAND_VERB.match(name.sentence, 0, name.start)
            or (
                argument
                and argument[1] in _SUBCOMMANDS
                and _INSTRUMENT.match(name.sentence, 0, name.start)
            )
        )

    def _is_program(self, word: str) -> bool:
        entry = self._dictionary.get_entry(word)
        return word in _PROGRAMS or bool(entry and entry.is_program_name)

    def _is_unknown(self, word: str) -> bool:
        """Say whether a word is neither English, nor derived or compounded from English words."""
        is_english = get_morphology(self._engine.source).is_known
        return 2 < len(word) <= _MAX_NAME_LENGTH and not (
            word in ENGLISH_FUNCTION_WORDS
            or is_english(word)
            or self._dictionary.get_entry(word)
            or _DERIVED.fullmatch(word)
            or any(is_english(word[:i]) and is_english(word[i:]) for i in range(4, len(word) - 3))
        )

    def _extend_command(self, name: Occurrence) -> Occurrence:
        while (
            (match := _ARGUMENT.match(name.sentence, name.end))
            and match[1] not in _NO_ARGUMENTS
            and not match[1].endswith(("ly", "ing"))
        ):
            name = name._replace(end=match.end())
        return name

    def _respell_names(self, state: EditState, names: Sequence[Occurrence]) -> str:
        """Write each missing name over its garbled copy: npm over nm."""
        text = state.text
        for name in dict.fromkeys(name.word.split()[0] for name in names):
            copies = [
                word
                for word in find_words(text, self._engine.target)
                if measure_spelling_similarity(name, word.word) >= policy.NAME_SPELLING_SIMILARITY
                and not find_occurrences(word.word, state.source)
                and (len(word.word) < 3 or not self._morphology.is_known(word.word))
                and not (word.word.lower() == name and word.after.startswith("-"))
            ]
            if copies and not find_occurrences(name, text):
                text = copies[0].replaced(name).sentence
        for command in (name for name in names if " " in name.word):
            text = self._respell_arguments(command, text)
        return text

    def _respell_arguments(self, command: Occurrence, text: str) -> str:
        """Write a command over its program and the cognates after it: npm installieren."""
        program, *arguments = command.word.split()
        stems = "".join(rf" (?i:{argument[:_STEM_LENGTH]})\w*" for argument in arguments)
        match = regex.search(rf"\b{program}{stems}", text)
        if not match or not WORD.search(text[: match.start()]):  # the cognate is the only verb
            return text
        return Occurrence(text, *match.span()).replaced(command.word).sentence

    def _build_edit(self, state: EditState, names: Sequence[Occurrence], text: str) -> Edit | None:
        """Return one edit for the words from the first to the last that differ."""
        languages = self._engine.source, self._engine.target
        restored = [
            n
            for n in names
            if find_occurrences(n.word, text) and not find_occurrences(n.word, state.text)
        ]
        if not restored or validate_translation(state.source, text, *languages):
            return None
        old, new = (regex.findall(r"\w+|\W", version) for version in (state.text, text))
        changes = [op for op in SequenceMatcher(None, old, new).get_opcodes() if op[0] != "equal"]
        start, end = (len("".join(old[:index])) for index in (changes[0][1], changes[-1][2]))
        target = Lexeme("".join(new[changes[0][3] : changes[-1][4]]))
        found = AlignedWord(Occurrence(state.text, start, end))
        return Edit("name", restored[0], restored[0].word, target, "other", found)
