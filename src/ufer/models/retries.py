"""Drafting: decode a sentence, validate it, and retry in other ways until it passes."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import regex

from ufer.models.vocabulary import UNKNOWN
from ufer.runtime.batching import unflatten
from ufer.text.capitals import is_lowercase_word
from ufer.text.figures import localize_figures, mask_figures
from ufer.text.protection import PLACEHOLDER_NAME, MaskedText, detach_hyphens
from ufer.text.sentences import restore_whitespace, split_at_clause
from ufer.text.validation import ValidationWarning, validate_translation
from ufer.text.words import WORD, list_words

if TYPE_CHECKING:
    from ufer.models.engine import Engine

_RETRY_BEAM = 4
_SPLIT_DEPTH = 2
_BULLET = r"^[-–•] "
_QUOTE = '["“”„«»]'
_NO_OUTPUT = ValidationWarning("untranslated", "the model gives no translation of this text")
_LOST_PLACEHOLDER = ValidationWarning("placeholder", "the model loses or moves a placeholder")
_FRAGMENTS = ValidationWarning(
    "placeholder", "the text between the placeholders had to be translated in fragments"
)


class Draft(NamedTuple):
    """The best attempt at a sentence, or else its source, and the checks that it fails."""

    text: str
    warnings: tuple[ValidationWarning, ...] = ()


class DraftRequest(NamedTuple):
    text: str
    instruction: str = "{}"  # as JSON, so that a request can be hashed


@dataclass
class _State:
    request: DraftRequest
    best: Draft | None = None  # the usable attempt with the fewest warnings
    failures: list[ValidationWarning] = field(default_factory=list)

    @property
    def is_valid(self) -> bool:
        return self.best is not None and not self.best.warnings

    def has_failed(self, *kinds: str) -> bool:
        return any(warning.kind in kinds for warning in self.failures)


class _Variant(NamedTuple):
    """What to decode in place of a sentence, and how to convert the output back."""

    text: str
    restore: Callable[[str], str | None] = str


class Drafter:
    """Drafts sentences with one engine. Each stage takes those that no earlier stage solved."""

    def __init__(self, engine: Engine, beam: int) -> None:
        self._engine, self._beam = engine, beam

    def draft(self, requests: Sequence[DraftRequest], depth: int = _SPLIT_DEPTH) -> list[Draft]:
        """Return a draft for each request. A sentence is halved at most ``depth`` times."""
        states = {request: _State(request) for request in requests}
        for request, state in states.items():
            if not WORD.search(PLACEHOLDER_NAME.sub("", self._engine.mask_text(request.text).text)):
                state.best = Draft(request.text)
        retry = {"beam": max(self._beam, _RETRY_BEAM), "disable_unk": True, "is_retry": True}
        stages: list[tuple[Callable[[_State], _Variant | None], dict[str, Any]]] = [
            (_keep_text, {"beam": self._beam}),
            (_keep_text, retry),
            (self._mask_figures, retry),
            (partial(_enclose, "- ", ""), retry),
            (partial(_enclose, '"', '"'), retry),
            (_toggle_period, retry | {"no_repeat_ngram_size": 4}),
        ]
        if (
            self._engine.takes_instructions
        ):  # each request costs, and a server is told what was wrong
            del stages[3:]
        pending = [state for state in states.values() if not state.is_valid]
        for build_variant, options in stages:
            self._decode([(s, v) for s in pending if (v := build_variant(s))], options)
            pending = [state for state in pending if not state.is_valid]
        if depth and pending:
            self._split_clauses(pending, depth - 1)
            self._split_fragments([state for state in pending if not state.best])
        return [_select_draft(states[request]) for request in requests]

    def _decode(self, jobs: list[tuple[_State, _Variant]], options: dict[str, Any]) -> None:
        engine = self._engine
        masked = [(state, variant, engine.mask_text(variant.text)) for state, variant in jobs]
        masked = [job for job in masked if engine.fits_input_limit(job[2].text)]
        if not masked:
            return
        if engine.takes_instructions:
            options = options | {"instructions": [_build_instruction(job[0]) for job in masked]}
        outputs = engine.decode([job[2].text for job in masked], check_coverage=True, **options)
        for (state, variant, mask), output in zip(masked, outputs, strict=True):
            if not output or UNKNOWN in output:
                state.failures.append(_NO_OUTPUT)
            elif (text := _restore(mask, output)) and (text := variant.restore(text)):
                self._record(state, text)
            else:
                state.failures.append(_LOST_PLACEHOLDER)

    def _record(self, state: _State, text: str, *extra: ValidationWarning) -> None:
        source, engine = state.request.text, self._engine
        if not regex.match(r"\W", source):
            text = regex.sub(_BULLET, "", text)
        text = localize_figures(source, text, engine.source, engine.target)
        warnings = validate_translation(source, text, engine.source, engine.target)
        state.failures += warnings
        if all(self._is_usable(source, text, warning) for warning in warnings):
            draft = Draft(text, tuple(dict.fromkeys((*warnings, *extra))))
            state.best = min(filter(None, (state.best, draft)), key=_rank_draft)

    def _is_usable(self, source: str, text: str, warning: ValidationWarning) -> bool:
        """Return whether ``text`` serves a reviewer better than ``source``, despite ``warning``."""
        if warning.kind == "untranslated":  # a partial copy is usable, and invented text is not
            expected = set(list_words(source.lower(), self._engine.source))
            return len(expected & set(WORD.findall(text.lower()))) >= 0.6 * len(expected)
        return warning.kind in ("number", "negation")

    def _mask_figures(self, state: _State) -> _Variant | None:
        if not state.has_failed("number"):
            return None
        masked = mask_figures(state.request.text, self._engine.source, self._engine.target)
        return _Variant(masked.text, partial(_restore, masked))

    def _split_clauses(self, states: list[_State], depth: int) -> None:
        """Translate the two halves of each sentence that has a clause boundary."""
        jobs = [
            (state, [(half, False) for half in halves])
            for state in states
            if (halves := split_at_clause(state.request.text))
        ]
        self._translate_parts(jobs, depth)

    def _split_fragments(self, states: list[_State]) -> None:
        """Translate the text between the placeholders of each sentence that loses one."""
        masks: list[tuple[_State, MaskedText]] = [
            (state, self._engine.mask_text(state.request.text))
            for state in states
            if state.has_failed("placeholder")
        ]
        self._translate_parts([(s, m.parts()) for s, m in masks if m.hidden], 0, _FRAGMENTS)

    def _translate_parts(
        self,
        jobs: list[tuple[_State, list[tuple[str, bool]]]],
        depth: int,
        *extra: ValidationWarning,
    ) -> None:
        """Draft each part that is not protected, and record the joined text as an attempt."""
        requests = [
            [
                state.request._replace(text=p.strip())
                for p, is_protected in parts
                if not is_protected
            ]
            for state, parts in jobs
        ]
        drafts = self.draft([request for row in requests for request in row], depth)
        for (state, parts), row in zip(jobs, unflatten(drafts, requests), strict=True):
            texts = (draft.text for draft in row)
            translated = [
                part if is_protected else _fit_part(part, next(texts), self._engine)
                for part, is_protected in parts
            ]
            warnings = [warning for draft in row for warning in draft.warnings]
            self._record(state, self._engine.join(translated), *warnings, *extra)


def _restore(masked: MaskedText, output: str) -> str | None:
    figures = [
        name for name, text in masked.hidden.items() if text[-1].isnumeric() and name != text
    ]
    return masked.restore(detach_hyphens(masked.text, output, figures))


def _keep_text(state: _State) -> _Variant:
    return _Variant(state.request.text)


def _enclose(prefix: str, suffix: str, state: _State) -> _Variant | None:
    """Present a sentence as a list item or a quotation, which often ends a hallucination."""
    text = state.request.text
    if regex.search(_QUOTE if suffix else r"^\W", text):
        return None

    def remove_quotes(output: str) -> str:
        return regex.sub(_QUOTE, "", output).strip()

    return _Variant(prefix + text + suffix, remove_quotes if suffix else str)


def _toggle_period(state: _State) -> _Variant | None:
    """Add or remove the final period, which often decides whether a model copies its input."""
    text = state.request.text
    if text[-1].isalnum():
        return _Variant(f"{text}.", lambda output: output.rstrip(".。"))
    if regex.search(r"\w\.$", text):
        return _Variant(text[:-1], lambda output: output + "." * output[-1].isalnum())
    return None


def _fit_part(part: str, translation: str, engine: Engine) -> str:
    """Give a part of a sentence its source's white space, final punctuation and initial case."""
    core = part.strip()
    if core.endswith((",", ";", ":")) and engine.target.has_spaces:
        translation = translation.rstrip(".,;: ") + core[-1]
    first = WORD.match(translation)
    if core[:1].islower() and first and is_lowercase_word(first[0], engine.target):
        translation = translation[0].lower() + translation[1:]
    return restore_whitespace(part, translation)


def _build_instruction(state: _State) -> dict[str, Any]:
    """Tell a server why its earlier answers failed. The same prompt would give the same answer."""
    instruction: dict[str, Any] = json.loads(state.request.instruction)
    if state.failures:
        instruction["faults_of_earlier_attempts"] = list(dict.fromkeys(map(str, state.failures)))
    return instruction


def _rank_draft(draft: Draft) -> tuple[bool, int]:
    return any(warning.kind == "untranslated" for warning in draft.warnings), len(draft.warnings)


def _select_draft(state: _State) -> Draft:
    return state.best or Draft(state.request.text, tuple(state.failures[:1]) or (_NO_OUTPUT,))
