"""Finding the source strings whose sense a translator cannot decide from what is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ufer import policy
from ufer.editing.terminology import Glossary
from ufer.morphology import Lexeme, get_morphology
from ufer.pipeline.alignment import overlaps
from ufer.pipeline.decision import get_proposal
from ufer.pipeline.source_text import split_source
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence, lemmatize
from ufer.wsd.disambiguator import Disambiguator
from ufer.wsd.entries import DictionarySense
from ufer.wsd.predictor import SensePrediction

_MAX_SENSE_COUNT = 4
_MAX_TRANSLATION_COUNT = 3
_STEM_LENGTH = 4
_ACTION_GLOSS = "the action, as on a button"
_NAME_GLOSS = "the thing or state, as in a heading"


class CompetingSense(NamedTuple):
    gloss: str
    probability: float
    translations: tuple[str, ...]


@dataclass(frozen=True)
class Ambiguity:
    """A word of a source string, with senses that need different translations."""

    kind: ClassVar[str] = "ambiguous"

    word: Occurrence
    senses: tuple[CompetingSense, ...]
    file: str = ""
    line: int = 1
    key: str = ""

    @property
    def source(self) -> str:
        return self.word.sentence

    @property
    def message(self) -> str:
        senses = " or ".join(f'"{sense.translations[0]}" ({sense.gloss})' for sense in self.senses)
        return f'"{self.word.word}" may be {senses}; add a comment that says which'

    def as_json(self) -> dict[str, object]:
        return {
            "file": self.file,
            "line": self.line,
            "key": self.key,
            "source": self.source,
            "word": self.word.word,
            "senses": [s._asdict() | {"probability": round(s.probability, 4)} for s in self.senses],
        }


def find_ambiguities(
    disambiguator: Disambiguator,
    languages: tuple[Language, Language],
    segments: Sequence[Segment],
    glossary: Glossary | None = None,
) -> list[list[Ambiguity]]:
    """Return the ambiguous words of each short string. A glossary term for any sense is decided."""
    source, target = languages
    jobs = [
        (index, row[0], instance)
        for index, segment in enumerate(segments)
        if len(row := list(split_source(segment, source))) == 1
        and len(row[0].text.split()) <= policy.SHORT_STRING_WORD_COUNT
        for instance in disambiguator.find_instances([row[0].text], [segment])[0]
        if not instance.is_fixed and not _is_term(instance.word, glossary)
    ]
    predictions = disambiguator.predict([instance for _, _, instance in jobs])
    rows: list[list[Ambiguity]] = [[] for _ in segments]
    for (index, sentence, instance), prediction in zip(jobs, predictions, strict=True):
        if senses := _find_competing_senses(prediction, target):
            rows[index].append(Ambiguity(sentence.locate_word(instance.word), tuple(senses)))
    return rows


def _is_term(word: Occurrence, glossary: Glossary | None) -> bool:
    return any(
        overlaps(word, span) and not all(term.sense for term in terms)
        for span, terms in (glossary.find_terms(word.sentence) if glossary else ())
    )


def _find_competing_senses(prediction: SensePrediction, target: Language) -> list[CompetingSense]:
    """Return the senses that need different translations, or none if one translation is safe."""
    ranked = [row for row in prediction.ranked_senses if get_proposal(row[0], target.code)]
    labels = [row for row in ranked if row[0].pos == "label"]
    # The dictionary's labels are all that a word means alone, unless a comment says otherwise.
    is_label = bool(labels) and "comment" not in prediction.evidence
    groups = _group_senses(labels if is_label else ranked, target.code)
    groups = [group for group in groups if group.probability >= policy.MIN_COMPETING_PROBABILITY]
    if len(groups) > 1 and groups[0].probability < _get_threshold(prediction, is_label):
        return groups[:_MAX_SENSE_COUNT]
    return _split_label(groups[0], target) if is_label and "key" not in prediction.evidence else []


def _group_senses(ranked: list[tuple[DictionarySense, float]], code: str) -> list[CompetingSense]:
    """Merge into each sense the less likely ones that list its first word. Likeliest first."""
    total = sum(probability for _, probability in ranked)
    groups: list[CompetingSense] = []
    for sense, probability in sorted(ranked, key=lambda row: -row[1]):
        listed = {lexeme.lemma.lower() for lexeme in sense.lexemes[code]}
        for index, group in enumerate(groups):
            if group.translations[0].lower() in listed:
                groups[index] = group._replace(probability=group.probability + probability / total)
                break
        else:
            words = [lexeme.lemma for lexeme in sense.lexemes[code] if lexeme.is_proposable]
            translations = tuple(words[:_MAX_TRANSLATION_COUNT])
            groups.append(CompetingSense(sense.gloss, probability / total, translations))
    return sorted(groups, key=lambda group: -group.probability)


def _split_label(label: CompetingSense, target: Language) -> list[CompetingSense]:
    """Return two senses if a label's first words are a verb and its noun, as in Suchen, Suche."""
    words, guess_pos = label.translations[:2], get_morphology(target).guess_pos
    forms = [word.lower() for word in words if " " not in word]
    are_verbs = [
        lemmatize(form, target) == form and guess_pos(Lexeme(form)) == "v" for form in forms
    ]
    if set(are_verbs) != {True, False} or forms[0][:_STEM_LENGTH] != forms[1][:_STEM_LENGTH]:
        return []
    return [
        CompetingSense(_ACTION_GLOSS if is_verb else _NAME_GLOSS, label.probability / 2, (word,))
        for word, is_verb in zip(words, are_verbs, strict=True)
    ]


def _get_threshold(prediction: SensePrediction, is_label: bool) -> float:
    if "sentence" in prediction.evidence:
        return policy.LINT_PHRASE_THRESHOLD
    if "comment" in prediction.evidence:
        return policy.LINT_DESCRIBED_THRESHOLD
    return policy.LINT_LABEL_THRESHOLD if is_label else policy.LINT_THRESHOLD
