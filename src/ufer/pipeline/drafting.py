"""From segments to the sentences that a model translates, and from those back to segments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ufer.models.engine import Engine, Instruction
from ufer.models.retries import Draft
from ufer.pipeline.results import Change, TranslationResult
from ufer.pipeline.sentences import SentenceBatch
from ufer.runtime.batching import unflatten
from ufer.text.calendar import translate_calendar_names
from ufer.text.protection import PLACEHOLDER_NAME
from ufer.text.segments import Segment
from ufer.text.validation import ValidationWarning

Improve = Callable[[Sequence[str], Sequence[str], Sequence[Segment]], list[TranslationResult]]
"""Takes sentences, their drafts, and the segment that each is from."""

BuildInstructions = Callable[[Sequence[str], Sequence[Segment]], Sequence[Instruction]]
"""Takes sentences and the segment that each is from."""


def build_context_instructions(
    sentences: Sequence[str], segments: Sequence[Segment]
) -> list[dict[str, Any]]:
    """Return the fields of each segment's context that are not empty."""
    return [
        {
            name: value
            for name, value in segment.context._replace(document="")._asdict().items()
            if value
        }
        for segment in segments
    ]


def keep_drafts(
    sentences: Sequence[str], drafts: Sequence[str], _: Sequence[Segment] = ()
) -> list[TranslationResult]:
    return [TranslationResult(s, draft, draft) for s, draft in zip(sentences, drafts, strict=True)]


def translate_segments(
    engine: Engine,
    segments: Sequence[Segment],
    beam: int,
    improve: Improve = keep_drafts,
    build_instructions: BuildInstructions = build_context_instructions,
) -> list[TranslationResult]:
    """Return one result for each segment, drafting and improving its sentences one by one.

    ``improve`` is called once, with the sentences whose drafts passed validation.
    ``build_instructions`` is called only for an engine that takes instructions.
    """
    batch = SentenceBatch(engine, segments)
    origins = [segment for segment, row in zip(segments, batch.rows, strict=True) for _ in row]
    known = _translate_calendar_names(engine, batch.sentences, origins)
    indexes = [index for index in range(len(origins)) if index not in known]
    sentences = [batch.sentences[index] for index in indexes]
    origins = [origins[index] for index in indexes]
    instructions = build_instructions(sentences, origins) if engine.takes_instructions else None
    drafts = engine.draft(sentences, beam, instructions=instructions)
    known |= zip(indexes, _improve_valid_drafts(sentences, drafts, origins, improve), strict=True)
    parts = [known[index] for index in range(len(known))]
    texts = batch.joined([part.text for part in parts])
    draft_texts = batch.joined([part.draft for part in parts])
    # A plural form was shown with a number, which the model may have spelt out.
    failed = [i for i, text in enumerate(texts) if text is None and segments[i].number != 0]
    again = [segments[index]._replace(number=0) for index in failed]
    results = translate_segments(engine, again, beam, improve, build_instructions) if again else []
    retried = dict(zip(failed, results, strict=True))
    return [
        retried.get(index) or _join_results(segment, text, draft, row)
        for index, (segment, text, draft, row) in enumerate(
            zip(segments, texts, draft_texts, unflatten(parts, batch.rows), strict=True)
        )
    ]


def _translate_calendar_names(
    engine: Engine, sentences: Sequence[str], origins: Sequence[Segment]
) -> dict[int, TranslationResult]:
    """Return results, by index, for the sentences that are names of weekdays or months."""
    results = {}
    for index, (sentence, segment) in enumerate(zip(sentences, origins, strict=True)):
        context = segment.context
        neighbors = [*sentences[max(index - 1, 0) : index + 2], *context.neighbors]
        comment = f"{context.comment} {context.key}"
        if text := translate_calendar_names(
            sentence, neighbors, comment, engine.source, engine.target
        ):
            results[index] = TranslationResult(sentence, text, text)
    return results


def _improve_valid_drafts(
    sentences: Sequence[str], drafts: Sequence[Draft], origins: Sequence[Segment], improve: Improve
) -> list[TranslationResult]:
    """A label is improved even if its draft failed, since the dictionary may replace it whole."""
    valid = [i for i, draft in enumerate(drafts) if not draft.warnings or origins[i].is_label]
    improved = improve(
        [sentences[index] for index in valid],
        [drafts[index].text for index in valid],
        [origins[index] for index in valid],
    )
    results = {
        index: result
        for index, result in zip(valid, improved, strict=True)
        if not drafts[index].warnings or any(change.pos == "label" for change in result.changes)
    }
    return [
        results.get(index) or TranslationResult(sentence, text, text, warnings=warnings)
        for index, (sentence, (text, warnings)) in enumerate(zip(sentences, drafts, strict=True))
    ]


def _join_results(
    segment: Segment, text: str | None, draft: str | None, parts: Sequence[TranslationResult]
) -> TranslationResult:
    if text is None:
        warning = ValidationWarning("placeholder", "the model loses or moves a placeholder")
        return TranslationResult(segment.text, segment.text, segment.text, warnings=(warning,))
    return TranslationResult(
        segment.text,
        text,
        text if draft is None else draft,
        changes=tuple(_remove_placeholders(c, segment) for part in parts for c in part.changes),
        warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
        suggestions=tuple(_remove_placeholders(c, segment) for p in parts for c in p.suggestions),
    )


def _remove_placeholders(change: Change, segment: Segment) -> Change:
    """Remove the placeholders that masking added, as in *Y2-Schaffner*, from a change's words."""
    literals = set(PLACEHOLDER_NAME.findall(segment.text))
    before, after = (
        re.sub(
            rf"-?({PLACEHOLDER_NAME.pattern})-?", lambda m: m[0] * (m[1] in literals), text
        ).strip()
        for text in (change.before, change.after)
    )
    return replace(change, before=before, after=after)
