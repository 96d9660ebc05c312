"""Make the words after a French or Spanish noun agree with its new gender, or refuse."""

from dataclasses import dataclass

from ufer.morphology.lexeme import InflectionError
from ufer.morphology.romance.grammar import AgreementForms
from ufer.morphology.romance.sentence import Sentence

_SENTENCE_ENDS = ("", ".", "!", "?")
_IMPERSONAL_CONTINUATIONS = ("y", "faut", "semble", "existe", "fallait", "faudra")


@dataclass
class Agreement:
    """The phrase that starts at the token `start`, and the gender that it is changed to."""

    sentence: Sentence
    start: int
    gender: str
    is_plural: bool

    def __post_init__(self) -> None:
        self.grammar, self.words = self.sentence.grammar, self.sentence.words
        self.old_gender = "m" if self.gender == "f" else "f"
        self.has_preposition = self.words[
            self.start - 1
        ] in self.grammar.prepositions or self.words[
            self.start
        ] in self.grammar.contractions.keys() - {"des"}
        self.is_subject = not self.has_preposition and not self._follows_verb(self.start)
        if self.words[self.start] == "des" and not self.sentence.is_boundary(self.start - 1):
            self.is_subject = self.words[self.start - 1] in self.grammar.subordinators

    def update(self) -> None:
        """Change attributes and predicatives. Raise InflectionError if another word may agree."""
        end = self._update_adjectives(self.sentence.target + 1, is_attribute=True)
        if self._is_unknown(end):
            raise InflectionError(f"the unknown word {self.words[end]!r} may agree with the noun")
        relative = end + (self.words[end] == ",")
        if self.words[relative] == self.grammar.subject_relative:
            self._update_predicative(relative + 1)
        elif self.is_subject and self.words[self.start - 1] not in self.grammar.conjunctions:
            self._update_predicative(self._skip_complements(end))
        self._check_preceding_words()
        for index in range(end, len(self.sentence.tokens)):
            if self.words[index] in _SENTENCE_ENDS:
                break
            if index not in self.sentence.changes:
                self._check_pronoun(index, end)
                self._check_adjective(index)

    def _is_unknown(self, index: int) -> bool:
        index = self.sentence.skip_adverbs(index)
        word, grammar = self.words[index], self.grammar
        if not word.isalpha() or self.sentence.is_name(index) or grammar.is_function_word(word):
            return False
        return not (grammar.lookup_lemma(word) or grammar.find_verbs(word) or grammar.is_noun(word))

    def _is_stale(self, paradigm: AgreementForms | None, index: int) -> bool:
        """Return whether the token has the old gender's form, and not the new one's."""
        return paradigm is not None and (
            paradigm.get_form(self.old_gender, self.is_plural)
            == self.words[index]
            != paradigm.get_form(self.gender, self.is_plural)
        )

    def _follows_verb(self, index: int) -> bool:
        previous = self.sentence.skip_adverbs(index - 1, -1)
        word = self.words[previous]
        is_noun = self.sentence.find_determiner(previous - 1) and self.grammar.is_noun(word)
        return bool(self.grammar.find_verbs(word)) and not (
            is_noun or self.grammar.is_function_word(word)
        )

    def _is_finite_verb(self, index: int) -> bool:
        """Decide between the adjective and the verb reading of the word after a noun."""
        if not self.grammar.is_finite(self.words[index]):
            return False
        following = self.sentence.skip_adverbs(index + 1)
        word = self.words[following]
        has_object = word in self.grammar.determiners or word == "que"
        if self.is_subject and has_object:
            return True
        is_unambiguous = self.grammar.is_finite(word) and not self.grammar.is_function_word(word)
        if self._follows_verb(self.start) or is_unambiguous or word in ("par", "por"):
            return False
        if self.has_preposition and not has_object and self._has_earlier_verb():
            return False
        raise InflectionError(f"{self.words[index]!r} may be a verb or an adjective")

    def _has_earlier_verb(self) -> bool:
        index = self.start - 1
        while not (
            self.sentence.is_boundary(index) or self.words[index] in self.grammar.subordinators
        ):
            if self._follows_verb(index + 1):
                return True
            index -= 1
        return False

    def _update_adjectives(self, index: int, is_attribute: bool) -> int:
        """Change a run of coordinated adjectives, and return the index after it."""
        sentence, end = self.sentence, index
        while True:
            is_linked = end > index and (
                self.words[end] in self.grammar.conjunctions or self.words[end] == ","
            )
            article = end + is_linked
            is_superlative = self.words[article] in ("le", "la", "les") and self.words[
                article + 1
            ] in ("plus", "moins")
            position = sentence.skip_adverbs(article + is_superlative)
            adjective = sentence.find_adjective(position)
            if not adjective or self.is_plural not in adjective.get_numbers(self.words[position]):
                return end
            if (is_linked or not is_attribute) and self._is_prenominal(position):
                return end
            if self._is_stale(adjective, position):
                if is_attribute and (
                    self._is_finite_verb(position) or self._agrees_with_governor()
                ):
                    return end
                sentence.changes[position] = adjective.get_form(self.gender, self.is_plural)
            elif is_attribute and self.is_subject and self.grammar.is_finite(self.words[position]):
                return end
            if is_superlative:
                sentence.changes[article] = self.grammar.determiners["le"].get_form(
                    self.gender, self.is_plural
                )
            end = position + 1

    def _is_prenominal(self, index: int) -> bool:
        adjective, word = self.sentence.find_adjective(index), self.words[index + 1]
        return bool(adjective and self.grammar.is_prenominal(adjective)) and (
            self.grammar.is_noun(word) and not self.grammar.is_function_word(word)
        )

    def _agrees_with_governor(self) -> bool:
        """Return whether an adjective may belong to the first noun of *taux de change élevé*."""
        governor = self.start - 2
        if self.start != self.sentence.target or self.words[self.start - 1] != "de":
            return False
        return self._is_agreeing_noun(governor)

    def _is_agreeing_noun(self, index: int) -> bool:
        word = self.words[index]
        if index == self.sentence.target or self.sentence.is_boundary(index):
            return False
        if self.grammar.is_function_word(word) or self.sentence.has_verb(
            index, self.grammar.copulas
        ):
            return False
        if self.grammar.find_verbs(word) and not self.grammar.is_noun(word):
            return False
        is_plural = bool(self.grammar.get_singulars(word)) or (self.is_plural and word[-1] in "sx")
        gender = self.sentence.get_noun_gender(index)
        if not gender and self.sentence.is_name(index):
            return False
        is_listed = self.grammar.is_noun(word) or self.sentence.find_determiner(index - 1)
        return bool(is_listed) and is_plural == self.is_plural and gender != self.gender

    def _skip_complements(self, index: int) -> int:
        """Return the index of the subject's verb, after any prepositional phrases."""
        grammar, start = self.grammar, index
        while (
            not self.sentence.is_boundary(index) and self.words[index] not in grammar.subordinators
        ):
            word, previous = self.words[index], self.words[index - 1]
            is_noun = previous in grammar.prepositions or self.sentence.find_determiner(index - 1)
            if word in grammar.conjunctions or word in grammar.subject_persons:
                return start
            if word in grammar.clitics or word == "no":
                break
            if grammar.is_finite(word) and not (is_noun or grammar.is_function_word(word)):
                break
            index += 1
        return index

    def _update_predicative(self, index: int) -> None:
        """Follow a chain of auxiliaries, and change the adjectives after a copula."""
        grammar, sentence = self.grammar, self.sentence
        is_reflexive = False
        while True:
            index = sentence.skip_adverbs(index)
            is_reflexive |= self.words[index] in grammar.reflexives
            if sentence.has_verb(index, grammar.copulas):
                following = sentence.skip_adverbs(index + 1)
                is_stale = self._is_stale(sentence.find_adjective(following), following)
                if (
                    is_stale
                    and is_reflexive
                    and sentence.has_verb(index, {"être"})
                    and self.gender == "f"
                ):
                    raise InflectionError("a reflexive verb's participle may be invariable")
                if self._is_unknown(self._update_adjectives(index + 1, is_attribute=False)):
                    raise InflectionError("an unknown predicative may agree with the noun")
            elif self.words[index] not in grammar.clitics and (
                grammar.is_function_word(self.words[index])
                or not grammar.find_verbs(self.words[index])
            ):
                return
            index += 1

    def _check_preceding_words(self) -> None:
        """Refuse *l'une des*, *quelle est la* and a participle before the subject."""
        sentence = self.sentence
        previous = self.start - 1 - (self.words[self.start - 1] in self.grammar.prepositions)
        is_partitive = self.is_plural and {"de", "des"} & {
            self.words[self.start - 1],
            self.words[self.start],
        }
        if is_partitive and previous >= 0:
            word = self.words[previous]
            is_pronoun = word in self.grammar.determiners or word in self.grammar.anaphors
            is_nominal = sentence.find_adjective(previous) and self.words[previous - 1] in (
                "le",
                "la",
                "el",
                "plus",
                "más",
                "les",
                "los",
                "las",
            )
            if (is_pronoun and word not in ("le", "les")) or (
                is_nominal and (self.grammar.code == "es" or not self.grammar.is_noun(word))
            ):
                raise InflectionError(f"{word!r} may agree with the noun")
        if self.has_preposition:
            return
        first = self.start
        while self.words[first - 1] not in (*_SENTENCE_ENDS, ":", ";", "¿", "¡"):
            first -= 1
        first = sentence.skip_adverbs(first)
        is_initial = (
            self.is_subject and not self._is_prenominal(first) and self.words[self.start - 1] == ","
        )
        candidates = [first] * (is_initial and first < self.start)
        if (
            sentence.has_verb(sentence.skip_adverbs(previous - 1, -1), self.grammar.copulas)
            and self.grammar.code == "es"
        ):
            candidates.append(previous)
        if any(self._is_stale(sentence.find_adjective(index), index) for index in candidates) or (
            self.words[previous - 1].startswith("quel")
            and sentence.has_verb(previous, self.grammar.copulas)
        ):
            raise InflectionError("a word before the noun may agree with it")

    def _has_rival(self, start: int, end: int) -> bool:
        """Return whether another noun or a name in a range may be a pronoun's antecedent."""
        return any(
            self._is_agreeing_noun(index) or (self.sentence.is_name(index) and start == 0)
            for index in range(start, end)
            if not self.start <= index <= self.sentence.target
            and (self.sentence.find_determiner(index - 1) or self.sentence.is_name(index))
        )

    def _check_pronoun(self, index: int, phrase_end: int) -> None:
        grammar = self.grammar
        word, following = self.words[index].partition("-")[0], self.words[index + 1]
        is_article = self._is_stale(grammar.determiners.get(word), index)
        relative = grammar.relatives.get(word)
        if (
            (relative and word == relative.get_form(self.old_gender, self.is_plural))
            or (is_article and following == "que")
        ) and not self._has_rival(phrase_end, index):
            raise InflectionError(f"{word!r} may refer to the noun")
        _, hyphen, pronoun = self.words[index].rpartition("-")
        is_inverted = hyphen and pronoun in grammar.subject_persons and pronoun in grammar.anaphors
        if is_inverted and self.is_subject and self.words[index - 1] != ",":
            raise InflectionError(f"{self.words[index]!r} may repeat the subject")
        anaphor = grammar.anaphors.get(word)
        is_anaphor = anaphor and word == anaphor.get_form(self.old_gender, self.is_plural)
        is_clitic = (
            is_article
            and word in ("le", "la", "los", "las")
            and grammar.find_verbs(following)
            and not grammar.is_noun(following)
        )
        enclitic = ("lo", "la", "los", "las")[(self.old_gender == "f") + 2 * self.is_plural]
        is_clitic = is_clitic or (
            word.endswith(f"r{enclitic}") and grammar.is_verb(word.removesuffix(enclitic))
        )
        is_impersonal = word in ("il", "lo") and (
            following in (*_IMPERSONAL_CONTINUATIONS, "que")
            or self.words[index + 2].startswith("agi")
        )
        is_nominalized = (
            is_article
            and following in ("plus", "moins", "más", "menos")
            and self.sentence.has_verb(index - 1, grammar.copulas)
        )
        if is_impersonal or not (
            is_clitic or is_nominalized or (is_anaphor and word not in self.words[: self.start])
        ):
            return
        if self.is_subject or word not in grammar.subject_persons or not self._has_rival(0, index):
            raise InflectionError(f"{word!r} may refer to the noun")

    def _check_adjective(self, index: int) -> None:
        """Refuse an adjective of the old gender that no other word accounts for."""
        sentence, grammar = self.sentence, self.grammar
        adjective = sentence.find_adjective(index)
        is_coordinated = (
            self.gender == "m" and self.is_subject and not self.is_plural and adjective is not None
            and adjective.masculine_plural != adjective.feminine_plural == self.words[index]
            and sentence.has_verb(sentence.skip_adverbs(index - 1, -1), grammar.copulas)
        )  # fmt: skip
        if not (self._is_stale(adjective, index) or is_coordinated) or self._is_prenominal(index):
            return
        anchor = index - 1
        while (
            anchor > sentence.target
            and not self._is_agreeing_noun(anchor)
            and (
                grammar.is_adverb(self.words[anchor])
                or self.words[anchor] in (*grammar.conjunctions, ",")
                or (
                    sentence.find_adjective(anchor)
                    and not sentence.find_determiner(anchor - 1)
                    and not sentence.has_verb(anchor, grammar.copulas)
                )
            )
        ):
            anchor -= 1
        word = self.words[anchor]
        if sentence.has_verb(anchor, {grammar.perfect_auxiliary}) or word.startswith("a-t-"):
            is_object = grammar.code == "fr" and "que" in self.words[sentence.target : anchor][:4]
            is_explained = not is_object and self.words[anchor - 1] not in ("le", "les")
        elif sentence.find_determiner(anchor):
            is_elliptical = adjective is not None and grammar.is_prenominal(adjective)
            is_explained = (
                anchor == index - 1
                and not is_elliptical
                and (grammar.is_noun(self.words[index]) or not self._follows_verb(anchor))
            )
        elif sentence.has_verb(anchor, grammar.copulas):
            is_explained = self._has_other_subject(anchor)
        else:
            is_verb = grammar.is_finite(self.words[index]) and (
                word in (*grammar.clitics, *grammar.subject_persons, *grammar.subordinators)
                or self.words[index + 1] in (*grammar.determiners, "que")
            )
            is_explained = (
                is_verb
                or word in grammar.prepositions
                or self._is_agreeing_noun(anchor)
                or (anchor == sentence.target and self._agrees_with_governor())
                or (not self.is_subject and self._has_rival(sentence.target + 1, anchor + 1))
            )
        if not is_explained:
            raise InflectionError(f"{self.words[index]!r} may agree with the noun")

    def _has_other_subject(self, copula: int) -> bool:
        """Return whether a copula's subject is certainly not the noun."""
        grammar, index = self.grammar, copula - 1
        while index > self.sentence.target and (
            self.words[index] in grammar.clitics
            or grammar.is_adverb(self.words[index])
            or self.sentence.has_verb(
                index, {grammar.perfect_auxiliary, "pouvoir", "devoir", "poder", "deber"}
            )
        ):
            index -= 1
        word = self.words[index]
        if word in grammar.subject_persons or word == "ce":
            return True
        if word == grammar.subject_relative:
            return self._has_rival(self.sentence.target + 1, index)
        if not self.is_subject:
            return grammar.code == "fr" or self._has_rival(0, copula)
        is_subordinate = not grammar.subordinators.isdisjoint(
            self.words[self.sentence.target : index]
        )
        return is_subordinate and word != "," and self._is_agreeing_noun(index)
