"""Building a row's marks from a translation result, from findings, and from the validator."""

from collections.abc import Iterable

import regex

from ufer.checking.findings import KINDS, Finding
from ufer.checking.validation import validate_segment
from ufer.morphology import get_morphology
from ufer.pipeline.results import Change, TranslationResult
from ufer.server.editor.schema import Mark, MarkState, Row, TextRange
from ufer.server.editor.spans import RowSide, SpanMapper
from ufer.text.languages import Language
from ufer.text.segments import Segment
from ufer.text.words import Occurrence, find_occurrences

type Languages = tuple[Language, Language]


def build_flag(kind: str, message: str) -> Mark:
    is_finding = kind in KINDS
    return Mark(
        id=f"{kind}:{message}", kind=kind, state="flagged", reason=message, is_finding=is_finding
    )


def convert_findings(findings: Iterable[Finding]) -> list[Mark]:
    return [
        build_flag(finding.kind, finding.warning) if finding.warning else _convert_finding(finding)
        for finding in findings
    ]


def _convert_finding(finding: Finding) -> Mark:
    word, found = finding.word, finding.found
    reason = _explain_sense(word.word, finding.gloss, found.word, "".join(finding.taken_as))
    if finding.kind == "term":
        reason = _explain_term(word.word, finding.better)
    elif finding.kind == "consistency":
        reason = f"Other translations have “{finding.better}” for “{word.word}”."
    return Mark(
        id=f"source:{word.start}",
        kind=finding.kind,
        state="suggested",
        reason=reason,
        source_span=word[1:],
        target_span=found[1:] if found.word else None,
        lemma=finding.lemma,
        gloss=finding.gloss,
        word=finding.better,
        draft_word=found.word,
        probability=finding.probability if finding.kind == "sense" else None,
        is_finding=True,
    )


def convert_result(result: TranslationResult, segment: Segment, languages: Languages) -> list[Mark]:
    """Locate the changes of `result`, whose words are spans of the model's masked sentences."""
    source = RowSide(segment, languages[0])
    target, draft = (
        RowSide(segment._replace(text=text), languages[1]) for text in (result.text, result.draft)
    )
    changes: list[tuple[MarkState, Change]] = [("applied", c) for c in result.changes]
    changes += [("suggested", change) for change in result.suggestions]
    marks: list[Mark] = []
    to_draft = SpanMapper(target, draft)
    for state, change in changes:
        source_span = _locate_source_word(change.word, source, {m.source_span for m in marks})
        text = change.after if state == "applied" else change.before
        candidates = _list_target_spans(text, source_span, source, target)
        used = {mark.target_span for mark in marks}
        candidates = [span for span in candidates if span not in used]
        new_spans = (s for s in candidates if state == "applied" and not to_draft.map_span(s))
        lemma = change.choice.lemma if change.choice else change.word.word
        marks.append(
            Mark(
                id=f"source:{source_span[0]}" if source_span else f"change:{len(marks)}",
                kind="sense" if change.choice else "term",
                state=state,
                reason=_explain_change(change, languages[1]),
                source_span=source_span,
                target_span=next(new_spans, candidates[0] if candidates else None),
                lemma=lemma,
                gloss=change.gloss,
                word=change.target,
                draft_word=change.before,
                probability=change.choice.benefit if change.choice else None,
            )
        )
    marks.sort(key=lambda mark: mark.source_span or (0, 0))
    return marks + [build_flag(w.kind, w.message) for w in result.warnings if w.kind != "term"]


def _locate_source_word(
    word: Occurrence, side: RowSide, used: set[TextRange | None]
) -> TextRange | None:
    """Return the first unused occurrence of `word` among those with the most similar context."""

    def measure_context(other: Occurrence) -> int:
        before = side.plain[max(other.start - word.start, 0) : other.start]
        after = side.plain[other.end : other.end + len(word.sentence)]
        return _count_common_prefix(word.before[::-1], before[::-1]) + _count_common_prefix(
            word.after, after
        )

    matches = regex.finditer(regex.escape(word.word), side.plain, regex.IGNORECASE)
    candidates = (Occurrence(side.plain, *match.span()) for match in matches)
    unused = [other for other in candidates if side.get_span(other) not in used]
    return side.get_span(max(unused, key=measure_context)) if unused else None


def _count_common_prefix(first: str, second: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _list_target_spans(
    text: str, span: TextRange | None, source: RowSide, target: RowSide
) -> list[TextRange]:
    """Return the occurrences of `text` in `target`, the nearest to the source `span` first."""
    if not (text and span and (located := source.find_sentence(span))):
        return []
    sentence, word = located
    other = source.get_counterpart(sentence, target)
    if other.text == target.plain:
        word = source.get_word(span)
    expected = other.start + len(other.text) * word.start / len(word.sentence)
    found = sorted(find_occurrences(text, target.plain), key=lambda w: abs(w.start - expected))
    return list(map(target.get_span, found))


def _explain_change(change: Change, language: Language) -> str:
    if change.choice:
        morphology = get_morphology(language)
        lemmas = morphology.get_lemmas(change.before)
        glosses = (
            sense.gloss
            for sense in change.choice.senses
            if any(translation.word in lemmas for translation in sense.translations)
        )
        reason = _explain_sense(change.word.word, change.gloss, change.before, next(glosses, ""))
        if change.before.isalpha() and not morphology.is_known(change.before):
            reason += f" “{change.before}” is not a known {language.name} word."
        reason = reason.strip() or f"“{change.after}” is the usual wording of “{change.word.word}”."
    else:
        reason = _explain_term(change.word.word, change.target)
    return f"{reason} Not applied, as {change.reason}." if change.reason else reason


def _explain_sense(word: str, gloss: str, found: str, found_gloss: str) -> str:
    sentences = [f"ufer reads “{word}” as: {gloss}."] * bool(gloss)
    sentences += [f"“{found}” means: {found_gloss}."] * (found_gloss not in ("", gloss))
    return " ".join(sentences)


def _explain_term(word: str, term: str) -> str:
    return f"The glossary has “{term}” for “{word}”."


def revalidate_row(row: Row, text: str, segment: Segment, languages: Languages) -> list[Mark]:
    """Return the flags of `row` for its new `text`: those that still hold, and any new ones."""
    before, after = (
        {flag.id: flag for flag in convert_findings(validate_segment(segment, version, *languages))}
        for version in (row.text, text)
    )
    flags = {mark.id: mark for mark in row.marks if not mark.word}
    kinds = {flag.kind for flag in flags.values()}
    return [flag for flag in flags.values() if flag.kind not in KINDS] + [
        flags.get(name, flag)
        for name, flag in after.items()
        if name not in before or flag.kind in kinds  # else it is ignored or was rejected
    ]
