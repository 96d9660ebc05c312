"""Which glossary terms apply in a sentence, and which of them its translation lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from ufer import policy
from ufer.editing.edits import AlignedWord, Edit
from ufer.editing.terminology import Glossary, Term
from ufer.lexicon import Lexicon
from ufer.morphology import Lexeme, get_morphology
from ufer.pipeline.alignment import SentencePair, overlaps
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence
from ufer.wsd.descriptions import Description, score_descriptions
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.embeddings import MarkedText
from ufer.wsd.english import EnglishDisambiguator
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance

_NAME = regex.compile(r"(?<=\b[Tt]he )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+")
_MAX_EXTRA_WORDS = 2  # in a draft that is replaced whole, as its source is only the term


@dataclass(frozen=True)
class TermUse:
    """A term that applies to a source word. `senses` are the dictionary's, for finding its span."""

    word: Occurrence
    term: Term
    target: Lexeme
    pos: str
    senses: tuple[DictionarySense, ...] = ()

    def build_edit(self, found: AlignedWord | None) -> Edit:
        return Edit("term", self.word, self.term.source, self.target, self.pos, found)


class TermFinder:
    """`disambiguator` is None if ufer knows no senses; then no described sense is told."""

    def __init__(self, target: Language, disambiguator: Disambiguator | None) -> None:
        self._target, self._disambiguator = target, disambiguator

    def find_terms(
        self, glossary: Glossary, sentences: Sequence[str], segments: Sequence[Segment]
    ) -> list[list[TermUse]]:
        """Return the terms of each sentence that have the word's sense and part of speech."""
        matches = [
            (index, word, terms)
            for index, sentence in enumerate(sentences)
            for word, terms in glossary.find_terms(sentence)
        ]
        options = [[self._build_use(word, term) for term in terms] for _, word, terms in matches]
        if self._disambiguator:
            options = self._filter_uses(
                self._disambiguator, options, [segments[index] for index, _, _ in matches]
            )
        rows: list[list[TermUse]] = [[] for _ in sentences]
        for (index, _, _), uses in zip(matches, options, strict=True):
            rows[index] += [use for use in uses if self._disambiguator or not use.term.sense][:1]
        return rows

    def _build_use(self, word: Occurrence, term: Term) -> TermUse:
        """Take the term's gender, plural and part of speech from the dictionary, if it lists it."""
        instance = self._disambiguator and self._disambiguator.find_marked_instance(word)
        senses = tuple(s for s in instance.senses if s.pos != "label") if instance else ()
        pos = get_morphology(self._target).guess_pos(Lexeme(term.target))
        is_noun = self._target.capitalises_nouns and pos == "n"  # a verb's sense may list a noun
        for sense in senses:
            for lexeme in sense.lexemes.get(self._target.code, ()):
                if lexeme.lemma == term.target:
                    return TermUse(word, term, lexeme, "n" if is_noun else sense.pos, senses)
        return TermUse(word, term, Lexeme(term.target), pos, senses)

    def _filter_uses(
        self, disambiguator: Disambiguator, options: list[list[TermUse]], segments: list[Segment]
    ) -> list[list[TermUse]]:
        """Keep the rows that fit each word, a row with a described sense before one without."""
        words = [uses[0].word for uses in options]
        texts = [MarkedText(word.sentence, ((word.start, word.end),)) for word in words]
        pos_probabilities: list[dict[str, float]] = [{} for _ in texts]
        if isinstance(disambiguator, EnglishDisambiguator):
            pos_probabilities = disambiguator.embedder.predict_pos(texts)
        described = {
            index: self._build_instance(disambiguator, uses, segments[index])
            for index, uses in enumerate(options)
            if any(use.term.sense for use in uses)
        }
        predictions = disambiguator.predict([instance for instance, _ in described.values()])
        fitting = {
            index: families.get(prediction.sense.family)
            for (index, (_, families)), prediction in zip(
                described.items(), predictions, strict=True
            )
        }
        results = []
        for index, (uses, probabilities) in enumerate(zip(options, pos_probabilities, strict=True)):
            ranked = [fitting.get(index), *(use for use in uses if not use.term.sense)]
            results.append([use for use in ranked if use and self._fits_pos(use, probabilities)])
        return results

    def _fits_pos(self, use: TermUse, probabilities: dict[str, float]) -> bool:
        word = use.word
        is_alone = not any(map(str.isalpha, word.before + word.after))
        if is_alone or not word.word.isalpha() or not get_morphology(self._target).can_inflect:
            return True
        is_conjugated = word.word.lower() != use.term.source.lower() and word.word.endswith(
            ("ed", "ing")
        )
        if is_conjugated and use.pos == "n":
            return False
        verb_probability = probabilities.get("v", 0.5)
        fit = verb_probability if use.pos == "v" else 1 - verb_probability
        return fit >= policy.TERM_POS_THRESHOLD

    def _build_instance(
        self, disambiguator: Disambiguator, uses: list[TermUse], segment: Segment
    ) -> tuple[Instance, dict[str, TermUse]]:
        """Return an instance with the glossary's senses, and the row that each family selects.

        A row joins the family that lists its translation or, failing that, fits its description.
        A row with examples is also a sense of its own.
        """
        word, senses = uses[0].word, list(uses[0].senses)
        known_senses, lemma = tuple(senses), uses[0].term.source.lower()
        families: dict[str, TermUse] = {}
        for number, use in enumerate(use for use in uses if use.term.sense):
            listing = [
                s for s in known_senses if use.target in s.lexemes.get(self._target.code, ())
            ]
            if (
                isinstance(disambiguator, EnglishDisambiguator)
                and known_senses
                and not use.term.examples
            ):
                candidates = [s for s in known_senses if s.pos == use.pos] or known_senses
                (scores,) = score_descriptions(
                    disambiguator.embedder, [Description(use.term.sense, lemma, candidates)]
                )
                bonuses = [policy.LISTED_TERM_BONUS * (sense in listing) for sense in candidates]
                family = candidates[int(np.argmax(scores + np.array(bonuses)))].family
            else:
                family = listing[0].family if listing else f"glossary {number}"
                senses.append(
                    DictionarySense(
                        f"{lemma}.g{number}", use.pos, family, "general", 1.0, use.term.sense,
                        use.term.examples, {self._target.code: (use.target,)},
                    )
                )  # fmt: skip
            families.setdefault(family, use)
        spans = ((word.start, word.end),)
        instance = Instance(
            word, spans, lemma, tuple(senses), segment.context, segment.is_ui_string
        )
        return instance, families


def match_terms(
    pair: SentencePair, uses: Sequence[TermUse]
) -> tuple[list[tuple[TermUse, AlignedWord]], list[TermUse]]:
    """Return the terms that the draft has, each with its own word, and those that it lacks."""
    candidates = sorted(
        (
            (pair.measure_offset(use.word, found.word), index, found)
            for index, use in enumerate(uses)
            for found in pair.find_lexemes(use.word, [use.target])
            if not (found.part and _has_nearer_word(pair, use, found))
        ),
        key=lambda row: row[:2],
    )
    present: dict[int, AlignedWord] = {}
    for _, index, found in candidates:
        if index not in present and found not in present.values():
            present[index] = found
    missing = [use for index, use in enumerate(uses) if index not in present]
    return [(uses[index], found) for index, found in present.items()], missing


def _is_in_copied_name(pair: SentencePair, use: TermUse) -> bool:
    """Say whether a lower-case term is part of a name that the draft keeps: The Sunday Times."""
    return use.term.source.islower() and any(
        name.start() <= use.word.start
        and use.word.end <= name.end()
        and name[0] != use.word.word
        and name[0] in pair.draft
        for name in _NAME.finditer(pair.source)
    )


def _has_nearer_word(pair: SentencePair, use: TermUse, compound: AlignedWord) -> bool:
    """Say whether a listed word, and not the compound that has the term, stands for its source."""
    limit = pair.measure_offset(use.word, compound.word)
    return any(
        not found.part
        and _is_proposable(found)
        and pair.measure_offset(use.word, found.word) < limit
        for found in pair.find_listed_words(use.word, use.senses)
    )


def propose_term_edits(
    pair: SentencePair, uses: Sequence[TermUse], lexicon: Lexicon | None
) -> list[Edit]:
    """Return an edit for each missing term, with the draft's word for it if that is known."""
    present, missing = match_terms(pair, uses)
    taken = [found.span for _, found in present]
    edits = []
    for use in (use for use in missing if not _is_in_copied_name(pair, use)):
        candidates = _find_candidates(pair, use, lexicon)
        found = next((c for c in candidates if not any(overlaps(c.span, w) for w in taken)), None)
        taken += [found.span] if found else []
        edits.append(use.build_edit(found))
    return edits


def propose_form_corrections(pair: SentencePair, uses: Sequence[TermUse]) -> list[Edit]:
    """Return an edit for each term that the draft has in a form that is certainly wrong."""
    return [
        use.build_edit(found)
        for use, found in match_terms(pair, uses)[0]
        if not found.part and pair.morphology.is_misinflected(found.word, use.target, use.pos)
    ]


def _find_candidates(
    pair: SentencePair, use: TermUse, lexicon: Lexicon | None
) -> list[AlignedWord]:
    """Return the draft's words that may stand for a term, the surest first."""
    listed = pair.find_listed_words(use.word, use.senses)
    if lexicon:
        listed += pair.find_lexemes(
            use.word, map(Lexeme, lexicon.find_translations(use.term.source))
        )
    candidates = [found for found in listed if pair.is_near(use.word, found.word, "v")]
    candidates.sort(
        key=lambda found: (
            -(pair.measure_attention(use.word, found.word) or 0),
            _rank_candidate(pair, use, found),
        )
    )
    if pair.attention is None and _is_tied(pair, use, candidates):
        return []
    attending = pair.find_attending_words(use.word)
    if len(attending) > len(use.word.word.split()):  # a pronoun or an auxiliary attends too
        attending = [word for word in attending if _may_have_pos(pair, word, use.pos)]
        attending = attending[-1:] if use.pos == "v" else attending
    if attending:
        span = Occurrence(pair.draft, attending[0].start, attending[-1].end)
        is_compact = len(span.word.split()) <= len(use.word.word.split())
        is_simplex = len(pair.morphology.split_compound(span.word)) == 1
        if is_compact and (
            use.pos == "v"
            or (is_simplex and attending[-1] not in pair.non_words)
            or pair.is_translated_alone(use.word, attending[-1])
        ):
            candidates.append(AlignedWord(span))
    copies = [word for word in pair.draft_words if word.word.lower() == use.word.word.lower()]
    candidates += filter(None, [*map(AlignedWord, copies), pair.find_non_word(use.word)])
    is_whole_source = not any(map(str.isalpha, use.word.before + use.word.after))
    if is_whole_source and len(pair.draft_words) <= len(pair.source_words) + _MAX_EXTRA_WORDS:
        candidates = [AlignedWord(Occurrence(pair.draft, 0, len(pair.draft.rstrip(".!?:"))))]
    return [replace(found, senses=()) for found in candidates]


def _is_tied(pair: SentencePair, use: TermUse, candidates: Sequence[AlignedWord]) -> bool:
    """Say whether two different words are equally likely to stand for a term's only use."""
    ranks = [_rank_candidate(pair, use, found) for found in candidates]
    words = {found.word for found, rank in zip(candidates, ranks, strict=True) if rank == ranks[0]}
    offsets = sorted(pair.measure_offset(use.word, word) for word in words)
    is_only_use = pair.source.lower().count(use.word.word.lower()) == 1
    margin = max(policy.TERM_OFFSET_MARGIN, 0.5 / len(pair.source_words))  # half a source word
    return is_only_use and offsets[1:] != [] and offsets[1] - offsets[0] < margin


def _rank_candidate(pair: SentencePair, use: TermUse, found: AlignedWord) -> tuple[bool, ...]:
    """Return the ways in which a listed word is unlikely to stand for a term, the gravest first."""
    lemma = found.lexeme.lemma if found.lexeme else ""
    is_noun = use.pos == "n" and " " not in lemma
    is_singular = use.word.word.lower() == use.term.source.lower()
    return (
        is_noun and pair.is_noun(found.word) is False,
        bool(found.part),
        not _is_proposable(found),
        is_noun and is_singular and not pair.morphology.may_be_singular(found.word.word, lemma),
    )


def _is_proposable(found: AlignedWord) -> bool:
    return bool(found.lexeme and found.lexeme.is_proposable)


def _may_have_pos(pair: SentencePair, word: Occurrence, pos: str) -> bool:
    lemmas = pair.morphology.get_lemmas(word.word)
    return word in pair.non_words or any(
        pair.morphology.guess_pos(Lexeme(lemma)) == pos for lemma in lemmas
    )
