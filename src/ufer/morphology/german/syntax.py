"""A shallow parse of a German sentence: tags from HanTa, clauses, and noun phrases."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from ufer.morphology.german.declension import (
    CELLS,
    CONTRACTIONS,
    DETERMINERS,
    PREPOSITION_CASES,
    RELATIVE,
    WELCHER,
    Cell,
    Paradigm,
    get_adjective_ending,
)
from ufer.morphology.german.vocabulary import (
    find_paradigms,
    is_adjective,
    is_verb,
    split_adjective_ending,
)
from ufer.morphology.tokens import tokenize_around
from ufer.text.words import Occurrence

NOUN_TAGS = ("NN", "NE", "NNA", "NNI", "FM", "XY")
SENTENCE_ENDS = frozenset(".!?;:")
_DASHES = frozenset("-–—")
_BOUNDARIES = SENTENCE_ENDS | _DASHES | frozenset(",()…")
_SUBORDINATOR_TAGS = ("KOUS", "KOUI", "PRELS", "PRELAT", "PWAV", "PWS", "PWAT")
_RELATIVE_ADVERBS = ("wo", "wobei", "wodurch", "womit", "wonach", "worauf", "weshalb")
_QUANTIFIER_STEMS = ("solch", "viel", "wenig", "einig", "mehrer", "sämtlich", "etlich", "ander")


@cache
def load_tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    return HanoverTagger("morphmodel_ger.pgz")


@lru_cache(maxsize=256)
def _tag_words(words: tuple[str, ...]) -> list[tuple[str, str, str]]:
    return list(load_tagger().tag_sent(list(words), taglevel=1))


@dataclass(frozen=True)
class NounPhrase:
    """A noun phrase by token indexes. `start` is that of its first token after the preposition."""

    start: int
    head: int
    determiner: int | None = None
    article: str = ""
    preposition: str = ""
    adjectives: tuple[int, ...] = ()

    @property
    def paradigm(self) -> Paradigm | None:
        return DETERMINERS.get(self.article)


class Parse:
    """The sentence of `word`, which is the token `target` and is tagged as if it were `proxy`."""

    def __init__(self, word: Occurrence, proxy: str = "") -> None:
        self.sentence = word.sentence
        self.tokens, self.target = tokenize_around(word)
        texts = [
            "3" if token.text[0] in "%{#" else token.text[:40] for token in self.tokens
        ]  # a format placeholder is tagged as a numeral
        texts[self.target] = proxy or texts[self.target]
        analyses = _tag_words(tuple(texts))
        padding = ["", ""]  # the indexes -2, -1, n and n + 1 are valid
        self.words = [token.lower for token in self.tokens] + padding
        self.lemmas = [lemma for _, lemma, _ in analyses] + padding
        self.tags = [tag for _, _, tag in analyses] + padding
        for index, token in enumerate(self.tokens):
            is_initial = self.is_boundary(index - 1) and self.words[index - 1] != ","
            if is_initial and self.words[index + 1] == "sie" and is_verb(token.lower):
                self.tags[index], self.lemmas[index] = "VV(FIN)", token.lower

    def is_boundary(self, index: int) -> bool:
        return not self.words[index] or self.words[index] in _BOUNDARIES

    def is_finite(self, index: int) -> bool:
        return self.tags[index].endswith(("(FIN)", "(IMP)"))

    def is_verb(self, index: int) -> bool:
        return self.tags[index].startswith("V")

    def is_noun(self, index: int) -> bool:
        return self.tags[index] in NOUN_TAGS

    def has_finite_verb(self, indexes: list[int]) -> bool:
        return any(map(self.is_finite, indexes))

    def is_subordinate(self, clause: list[int]) -> bool:
        first = clause[0] + (self.tags[clause[0]] == "KON")
        if self.tags[first] in ("KOUS", "KOUI") or self.is_relative_pronoun(first):
            return True
        first += self.words[first] in PREPOSITION_CASES
        is_introduced = self.tags[first] in _SUBORDINATOR_TAGS or self.is_relative_pronoun(first)
        return is_introduced and self.words[clause[0] - 1] == "," and self.is_verb(clause[-1])

    def is_relative_pronoun(self, index: int) -> bool:
        """Return whether the token is a d-pronoun that starts a verb-final clause after a comma."""
        word = self.words[index]
        comma = index - 1 - (self.words[index - 1] in PREPOSITION_CASES)
        if self.words[comma] != "," or word not in (*RELATIVE.values(), *WELCHER.values()):
            return False
        end = next(
            i for i in range(index, len(self.words)) if self.is_boundary(i) or self.is_verb(i)
        )
        if self.tags[index] in ("PRELS", "PRELAT") and not self.is_noun(index + 1):
            return True
        if not self.is_verb(end) or self.words[end - 1] == "zu" or "IZU" in self.tags[end]:
            return False
        while self.is_verb(end + 1):
            end += 1
        if not (self.is_boundary(end + 1) or self.tags[end + 1] in ("KON", "KOKOM")):
            return False
        return self.tags[index].startswith("PREL") or (self.is_finite(end) and end > index + 2)

    @cached_property
    def segments(self) -> list[list[int]]:
        """The runs of tokens between punctuation and clause-level conjunctions."""
        runs: list[list[int]] = [[]]
        for index in range(len(self.tokens)):
            if self.is_boundary(index):
                runs.append([])
            elif (self.tags[index] == "KOUS" and self.has_finite_verb(runs[-1])) or (
                self.tags[index] == "KON" and self._starts_clause(index, runs[-1])
            ):
                runs.append([index])
            else:
                runs[-1].append(index)
        return [run for run in runs if run]

    def _starts_clause(self, conjunction: int, previous: list[int]) -> bool:
        end = next(i for i in range(conjunction, len(self.words)) if self.is_boundary(i))
        following = list(range(conjunction + 1, end))
        has_verb = any(self.is_verb(i) or self.tags[i] == "PTKVZ" for i in previous)
        return has_verb and self.has_finite_verb(following)

    @cached_property
    def clauses(self) -> list[list[int]]:
        """The segments, with those of one clause joined across embedded clauses and commas."""
        clauses: list[list[int]] = []
        pending: list[list[int]] = []
        for segment in self.segments:
            separator = self.words[segment[0] - 1]
            if separator in SENTENCE_ENDS or (
                separator in _DASHES
                and pending
                and self.has_finite_verb(pending[-1])
                and not self.is_noun(segment[0] - 2)
            ):
                pending.clear()
            has_verb = any(map(self.is_verb, segment))
            is_dependent = (
                separator == "("
                or self.is_subordinate(segment)
                or (separator == "," and self.words[segment[0]] in _RELATIVE_ADVERBS)
                or any(self.tags[i] in ("PTKZU", "VV(IZU)") for i in segment)
            ) and not (self.is_finite(segment[0]) and pending)
            if not is_dependent and pending:
                is_complete = self.has_finite_verb(pending[-1])
                if not (is_complete and self.has_finite_verb(segment)):
                    pending[-1] += segment
                    if has_verb and self.is_subordinate(pending[-1]):
                        pending.pop()
                    continue
            clauses.append(list(segment))
            if not is_dependent or not (has_verb or separator == "("):
                pending.append(clauses[-1])
        return clauses

    def get_clause(self, index: int) -> list[int]:
        return next((clause for clause in self.clauses if index in clause), [index])

    def get_segment(self, index: int) -> list[int]:
        return next((segment for segment in self.segments if index in segment), [index])

    def get_main_verb(self, clause: list[int]) -> str:
        """Return the infinitive of the clause's lexical verb, with its particle."""
        verbs = [index for index in clause if self.is_verb(index)]
        if not verbs:
            return ""
        main = min(verbs, key=lambda i: ("VAM".index(self.tags[i][1]), self.is_finite(i)))
        particles = [self.words[i] for i in clause if self.tags[i] == "PTKVZ"]
        return "".join(particles[:1] if self.is_finite(main) else []) + self.lemmas[main].lower()

    def is_attribute(self, index: int) -> bool:
        """Return whether the token is a declined adjective or quantifier."""
        stem, ending = split_adjective_ending(self.words[index])
        if self.words[index][:1].isdigit() and not stem.endswith("ig"):
            return False
        if self.words[index - 1] in ("vor", "seit") and self.words[index] in ("kurzem", "langem"):
            return False
        if stem == "beid":
            return self.words[index - 1] in DETERMINERS
        if not ending or self.words[index] in DETERMINERS or self.words[index] == "weniger":
            return False
        if self.tokens[index].text[0].isupper() and ending == "er" and self._is_toponym(index):
            return False
        is_enclosed = self.tags[index - 1] in ("ART", "APPRART") and self.is_noun(index + 1)
        if is_enclosed and self.tokens[index].text.islower() and is_adjective(stem):
            return True  # whatever the tagger says
        return self.tags[index] == "ADJ(A)" or stem in _QUANTIFIER_STEMS

    def _is_toponym(self, index: int) -> bool:
        """Return whether a capitalised word in -er is an invariable adjective, as *Berliner*."""
        return not self.lemmas[index].islower() or self.lemmas[index] == self.words[index]

    def parse_noun_phrase(self, head: int) -> NounPhrase:
        """Return the phrase that ends at the token `head`."""
        adjectives: list[int] = []
        start, index = head, head - 1
        while index >= 0:
            tag, word = self.tags[index], self.words[index]
            is_inside = start < head
            if is_inside and self._is_superlative_adverb(index - 1):
                index -= 1
            elif self.is_attribute(index):
                adjectives.append(index)
                start = index
            elif word in DETERMINERS or word in CONTRACTIONS:
                break
            elif word == "zu" and adjectives and self.tags[index - 1] in ("ART", "PPOSAT", "PTKVZ"):
                start = index  # ein zu großes Problem
            elif (
                tag in ("CARD", "ADJ(A)", "TRUNC")
                or word in ("solch", "paar")
                or self._is_invariable_attribute(index)
            ):
                start = index
            elif word == "-" and start == index + 1 and self.is_noun(index - 1) and not adjectives:
                start = index = index - 1  # a compound with spaces around its hyphen
            elif word == "," or tag == "KON":
                previous = index - 1 - (self.words[index - 1] == ",")
                is_list = self.is_attribute(previous) or self.tags[index - 1] == "TRUNC"
                if not is_list or not (is_inside or self.tags[index - 1] == "TRUNC"):
                    break
            elif not (is_inside and tag in ("ADV", "ADJ(D)", "PTKNEG", "PTKA", "PIS")):
                break
            index -= 1
        determiner = index if self._is_determiner(index) else None
        if adjectives and (determiner is None or self._closes_phrase(index, adjectives)):
            determiner = self._find_distant_determiner(index) or determiner
        if determiner is None:
            preposition = self.words[index] if self._is_preposition(index) else ""
            start = index + 1 if preposition else start
            return NounPhrase(start, head, None, "", preposition, tuple(adjectives))
        determiner = max(determiner, 0)
        article, before = self.words[determiner], determiner - 1
        before -= self.words[before] in ("all", "nur", "so", "solch", "fast", "etwa", "genau")
        preposition = self.words[before] if self._is_preposition(before) else ""
        preposition, article = CONTRACTIONS.get(article, (preposition, article))
        return NounPhrase(determiner, head, determiner, article, preposition, tuple(adjectives))

    def _is_superlative_adverb(self, index: int) -> bool:
        """Return whether the token is the first of *am häufigsten*."""
        is_superlative = self.words[index] == "am" and self.words[index + 1].endswith("sten")
        return is_superlative and not self.is_noun(index + 2) and self.words[index + 1] != "ersten"

    def _is_invariable_attribute(self, index: int) -> bool:
        if self.words[index - 1] not in (*DETERMINERS, *CONTRACTIONS) or index < 1:
            return False
        text = self.tokens[index].text
        is_toponym = self.tags[index] == "NE" and (
            text.endswith("er")
            or (self.words[index + 1].endswith("er") and self.tags[index + 1] == "ADJ(A)")
        )
        return is_toponym or (self.tags[index] == "ADJ(D)" and self.is_noun(index + 1))

    def _is_preposition(self, index: int) -> bool:
        tag = self.tags[index]
        if tag == "KOUI":
            return not any(self.tags[i] in ("PTKZU", "VV(IZU)") for i in self.get_segment(index))
        return tag == "APPR" or (self.words[index] in PREPOSITION_CASES and tag != "KOUS")

    def _is_determiner(self, index: int) -> bool:
        word = self.words[index]
        if word in DETERMINERS and self.tags[index][:2] not in ("VA", "VV", "PP"):
            return not self.is_relative_pronoun(index)
        return word in CONTRACTIONS or self.tags[index] == "PPOSAT"

    def _closes_phrase(self, determiner: int, adjectives: list[int]) -> bool:
        """Return whether the determiner is the pronoun in *die von ihr gekaufte*."""
        return self.words[determiner] in ("ihr", "allem", "allen") and determiner > 1

    def _find_distant_determiner(self, index: int) -> int | None:
        """Find the determiner of an extended attribute: *die* in *die vom Rat gewählte Frau*.

        The index 0 is returned as -1, so that the result is true if there is a determiner.
        """
        while index >= 0 and not (self.is_boundary(index) or self.is_finite(index)):
            following = index + 1
            while self.tags[following] in ("ADV", "ADJ(D)", "PTKNEG"):
                following += 1
            is_dangling = self.tags[following] in (
                "APPR",
                "APPRART",
                "PRF",
                "PPER",
                "PROAV",
                "KOKOM",
            )
            if (
                is_dangling
                and not self._is_superlative_adverb(index)
                and self._is_determiner(index)
                and self.tags[index] not in ("PIS", "PDS")
            ):
                return index or -1
            index -= 1
        return None

    def get_cells(self, phrase: NounPhrase, form: str = "") -> list[Cell]:
        """Return the cells that the determiner, the adjectives and the noun `form` agree in."""
        paradigm = phrase.paradigm
        cells = [cell for cell in CELLS if not paradigm or paradigm.get(cell) == phrase.article]
        nouns = find_paradigms(form or self.tokens[phrase.head].text)
        cells = [
            (case, gender)
            for case, gender in cells
            if any(
                gender in ("p", noun.gender)
                and (form or self.tokens[phrase.head].text) in noun.get_forms(case, gender == "p")
                for noun in nouns
            )
        ] or cells
        return self.filter_by_adjectives(phrase, cells) or cells

    def filter_by_adjectives(self, phrase: NounPhrase, cells: list[Cell]) -> list[Cell]:
        endings = {split_adjective_ending(self.words[i])[1] for i in phrase.adjectives[-1:]}
        return [cell for cell in cells if endings <= {get_adjective_ending(phrase.paradigm, cell)}]
