"""A tokenised French or Spanish sentence, and the rendering of its changed words."""

from ufer.morphology.romance.grammar import AgreementForms, Grammar
from ufer.morphology.tokens import Edits, apply_edits, copy_case, tokenize_around
from ufer.text.words import Occurrence


class Sentence:
    """The sentence of `word`, which is the token `target`. `words` has full lower-case forms."""

    def __init__(self, word: Occurrence, grammar: Grammar) -> None:
        self.word, self.grammar = word, grammar
        self.tokens, self.target = tokenize_around(word)
        self.words = [*map(grammar.get_full_form, self.tokens), "", ""]  # -2 to n + 1 are valid
        self.changes: dict[int, str] = {}

    def is_boundary(self, index: int) -> bool:
        return not self.words[index][:1].isalnum()

    def is_name(self, index: int) -> bool:
        return (
            not self.is_boundary(index - 1)
            and not self.is_boundary(index)
            and self.tokens[index].text[0].isupper()
        )

    def find_adjective(self, index: int) -> AgreementForms | None:
        if self.is_boundary(index) or self.is_name(index):
            return None
        return self.grammar.find_adjective(self.words[index])

    def find_determiner(self, index: int) -> tuple[AgreementForms, str] | None:
        """Return the paradigm and the form of a determiner, or of a contraction's article."""
        word = self.words[index]
        word = self.grammar.contractions.get(word, word).rpartition(" ")[2]
        paradigm = self.grammar.determiners.get(word)
        return (paradigm, word) if paradigm else None

    def get_determiner_genders(self, index: int) -> set[str]:
        """Return the genders that a determiner allows, in view of elision and *mon amie*."""
        determiner = self.find_determiner(index)
        is_neutral = self.tokens[index].lower.endswith("'") or (
            self.words[index] in ("mon", "ton", "son") and self.words[index + 1][:1] in "aeéèiouh"
        )
        return (
            {"m", "f"} if is_neutral or not determiner else determiner[0].get_genders(determiner[1])
        )

    def get_noun_gender(self, index: int) -> str:
        """Return the gender of the noun at `index`, or "" if it is unknown."""
        listed = self.grammar.get_noun_gender(self.words[index])
        genders = self.get_determiner_genders(index - 1) if index else set()
        is_euphonic = listed == "f" and self.words[index].startswith(("a", "á", "ha"))
        return genders.pop() if len(genders) == 1 and not is_euphonic else listed

    def skip_adverbs(self, index: int, step: int = 1) -> int:
        while index != self.target and (
            self.grammar.is_adverb(self.words[index]) or self.words[index] == "poco"
        ):
            index += step
        return index

    def has_verb(self, index: int, lemmas: frozenset[str] | set[str]) -> bool:
        return not lemmas.isdisjoint(self.grammar.find_verbs(self.words[index]))

    def render(self, text: str, gender: str = "", is_noun: bool = False) -> Occurrence:
        """Write `text` and `changes`, with elision and contraction before each changed word."""
        grammar, tokens = self.grammar, self.tokens
        edits: Edits = {
            tokens[index].span: copy_case(value, tokens[index].text)
            for index, value in self.changes.items()
            if index > self.target
        }
        index, following, is_changed = self.target - 1, text, True
        while index >= 0 and not self.is_boundary(index):
            if not is_changed and index < min(self.changes, default=self.target):
                break
            token, word = tokens[index], self.words[index]
            preposition, _, article = grammar.contractions.get(word, word).rpartition(" ")
            value = f"{preposition} {self.changes.get(index, article)}".lstrip()
            first = token
            if (
                index in self.changes
                and not preposition
                and index
                and tokens[index - 1].end + 1 == token.start
            ):
                phrase = f"{self.words[index - 1]} {value}"
                merged = grammar.apply_sandhi(phrase, following, is_noun, "")
                if merged in grammar.contractions:
                    first, value = tokens[index - 1], phrase
            value = grammar.apply_sandhi(
                value, following, is_noun, gender * (index in self.changes)
            )
            if word in ("ce", "vieux", "beau", "nouveau") and index not in self.changes:
                value = token.lower
            is_changed = value != token.lower
            if is_changed:
                edits |= self._build_edit(first.start, index, copy_case(value, first.text[:1]))
            index -= 1 + (first is not token)
            following, is_noun = value, False
        return apply_edits(self.word, text, edits)

    def _build_edit(self, start: int, index: int, value: str) -> Edits:
        """Replace the text from `start` through a token, and adjust the space of an elision."""
        sentence, end = self.word.sentence, self.tokens[index].end
        has_space = sentence[end].isspace()
        if value.endswith("'"):
            return {(start, end + has_space): value.replace("'", "’" if "’" in sentence else "'")}
        return {(start, end): value + " " * (sentence[end - 1] in "'’" and not has_space)}
