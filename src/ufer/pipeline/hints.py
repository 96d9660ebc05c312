"""The senses and terms that are sure before any translation exists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from ufer import policy
from ufer.editing.terminology import Glossary
from ufer.pipeline.alignment import overlaps
from ufer.pipeline.consistency import Consistency
from ufer.pipeline.reviewer import Reviewer
from ufer.pipeline.source_text import split_source
from ufer.pipeline.usage import Preference
from ufer.runtime.batching import unflatten
from ufer.text.segments import Segment
from ufer.text.words import Occurrence
from ufer.wsd.predictor import SensePrediction

_MAX_WORDS = 4  # in each list of a hint


@dataclass(frozen=True)
class Hint:
    """A source word's sense, with target words that express it and words of its other senses."""

    word: Occurrence
    gloss: str
    probability: float
    use: tuple[str, ...]
    avoid: tuple[str, ...] = ()
    is_term: bool = False

    def describe(self) -> str:
        """Return the hint as an English sentence."""
        word = self.word.word if self.is_term else regex.sub("_|&amp;|&", "", self.word.word)
        meaning = f" means: {self.gloss}; it" if self.gloss and "*" not in self.gloss else ""
        if self.is_term:
            return f'"{word}"{meaning} must be translated as "{self.use[0]}".'
        use, avoid = (" or ".join(f'"{w}"' for w in words) for words in (self.use, self.avoid))
        return f'"{word}"{meaning} translates as {use}{f", not {avoid}" * bool(avoid)}.'

    def as_json(self) -> dict[str, object]:
        return {
            "word": self.word.word,
            "start": self.word.start,
            "gloss": self.gloss,
            "probability": round(self.probability, 4),
            "use": list(self.use),
            "avoid": list(self.avoid),
            "glossary": self.is_term,
        }


@dataclass(frozen=True)
class HintResult:
    """A source string and its hints, whose words are spans of `source`."""

    source: str
    hints: tuple[Hint, ...]
    file: str = ""
    line: int = 1
    key: str = ""

    @property
    def prompt(self) -> str:
        """The hints as text for a language model's prompt or DeepL's `context`, or ""."""
        return " ".join(dict.fromkeys(hint.describe() for hint in self.hints))

    def as_json(self) -> dict[str, object]:
        return {
            "file": self.file,
            "line": self.line,
            "key": self.key,
            "source": self.source,
            "hints": [hint.as_json() for hint in self.hints],
            "prompt": self.prompt,
        }


def find_segment_hints(
    reviewer: Reviewer,
    segments: Sequence[Segment],
    glossary: Glossary | None,
    consistency: Consistency,
) -> list[HintResult]:
    """Return the hints of each segment, which may have markup and several sentences."""
    rows = [list(split_source(segment, reviewer.source)) for segment in segments]
    sentences = [sentence for row in rows for sentence in row]
    texts, origins = [s.text for s in sentences], [s.unmarked.segment for s in sentences]
    found = unflatten(find_hints(reviewer, texts, origins, glossary, consistency), rows)
    results = []
    for segment, row, hint_rows in zip(segments, rows, found, strict=True):
        hints = [
            replace(hint, word=sentence.locate_word(hint.word))
            for sentence, own in zip(row, hint_rows, strict=True)
            for hint in own
        ]
        results.append(HintResult(segment.text, (*sorted(hints, key=lambda h: not h.is_term),)))
    return results


def find_hints(
    reviewer: Reviewer,
    sentences: Sequence[str],
    segments: Sequence[Segment],
    glossary: Glossary | None = None,
    consistency: Consistency | None = None,
) -> list[list[Hint]]:
    """Return each sentence's hints, those of glossary terms first."""
    rows: list[list[Hint]] = [[] for _ in sentences]
    if glossary:
        rows = [
            [Hint(use.word, use.term.sense, 1.0, (use.term.target,), is_term=True) for use in uses]
            for uses in reviewer.term_finder.find_terms(glossary, sentences, segments)
        ]
    if disambiguator := reviewer.disambiguator:
        instances = [
            [
                instance
                for instance in found
                if not instance.is_fixed and not any(overlaps(instance.word, h.word) for h in row)
            ]
            for found, row in zip(
                disambiguator.find_instances(sentences, segments), rows, strict=True
            )
        ]
        predictions = disambiguator.predict([instance for row in instances for instance in row])
        for row, own in zip(rows, unflatten(predictions, instances), strict=True):
            for prediction in own:
                if hint := _build_hint(prediction, reviewer.target.code):
                    preferences = (
                        consistency.find_preferences(prediction.instance) if consistency else {}
                    )
                    row.append(_prefer_word(hint, preferences.get(prediction.sense.id)))
    return rows


def _prefer_word(hint: Hint, preference: Preference | None) -> Hint:
    """Put people's word first, and offer no synonym if they used none."""
    if not preference:
        return hint
    synonyms = () if preference.is_unanimous else hint.use
    return replace(hint, use=tuple(dict.fromkeys((preference.lexeme.lemma, *synonyms))))


def _build_hint(prediction: SensePrediction, code: str) -> Hint | None:
    sense = prediction.sense
    family = [other for other, _ in prediction.ranked_senses if other.family == sense.family]
    accepted = {lexeme.lemma for other in family for lexeme in other.lexemes.get(code, ())}
    use = [lexeme.lemma for lexeme in sense.lexemes.get(code, ()) if lexeme.is_proposable]
    avoid = dict.fromkeys(
        lexeme.lemma
        for other in sorted(prediction.instance.senses, key=lambda other: -other.prior)
        for lexeme in other.lexemes.get(code, ())[:1]
        if lexeme.is_proposable and lexeme.lemma not in accepted
    )
    if (
        prediction.confidence < policy.HINT_THRESHOLD
        or not use
        or not (avoid or sense.pos == "label")
    ):
        return None
    word = prediction.instance.word
    return Hint(
        word, sense.gloss, prediction.confidence, (*use[:_MAX_WORDS],), (*avoid,)[:_MAX_WORDS]
    )
