"""The default method: pairs for every sense of each taught word, the common senses too."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter

from ufer import policy
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.pairs import HeldOutExample, Origin, SyntheticData, SyntheticPair, TaughtWord
from ufer.adaptation.sense_writer import SenseUse, SenseWriter
from ufer.models.training_pair import TrainingPair
from ufer.pipeline.alignment import SentencePair
from ufer.runtime.run_directory import RunDirectory
from ufer.text.segments import Segment
from ufer.text.validation import validate_translation
from ufer.text.words import Occurrence
from ufer.wsd.entries import MARKED_WORD, DictionaryEntry

log = logging.getLogger(__name__)

_HELD_OUT_INDEX = 2  # every sense has at least three examples
_MAX_SENSE_SENTENCE_COUNT = 40  # of the text, for one sense


class LabelledWord(NamedTuple):
    """A source word with its sense. `doubt` is the probability that its draft needs an edit."""

    word: Occurrence
    lemma: str
    sense_id: str
    is_noun: bool
    doubt: float = 0


class _ContrastRequest(NamedTuple):
    """A sentence whose `words` are to be translated in their senses. `draft` may be unknown."""

    words: list[LabelledWord]
    origin: Origin
    draft: str | None = None


class _Result(NamedTuple):
    """A pair and the words that it corrects, or else the cause for which there is none."""

    pair: SyntheticPair | None = None
    corrected: tuple[TaughtWord, ...] = ()
    cause: str = ""


def build_contrastive_data(
    run: RunDirectory, context: AdaptationContext, drafts: dict[str, str], key: str = ""
) -> SyntheticData:
    """Return pairs from the sentences in `drafts` and from the dictionary's examples.

    `key` distinguishes the stored steps of different models in one run directory.
    """
    stored = run.run_in_chunks("Labelling senses", [*drafts.items()], _label_words, context, key)
    rows = TypeAdapter(list[list[LabelledWord]]).validate_python(stored)
    lemmas = _select_lemmas(context, [word for row in rows for word in row])
    data, code = SyntheticData(), context.translator.target.code
    requests = []
    for row, draft in zip(rows, drafts.values(), strict=True):
        if words := [word for word in row if word.lemma in lemmas]:
            data.taught_words[words[0].word.sentence] = []
            requests.append(_ContrastRequest(words, "steered", draft))
    requests.sort(key=lambda request: -max(word.doubt for word in request.words))
    requests = _limit_requests(requests)
    data.dropped["surplus"] = len(data.taught_words) - len(requests)
    for entry in filter(None, map(context.find_entry, sorted(lemmas))):
        for index, word in _list_examples(entry):
            if index != _HELD_OUT_INDEX or not word.is_noun:
                requests.append(_ContrastRequest([word], "dictionary"))
            elif (use := _find_use(context, word)) and (lexemes := use.sense.lexemes.get(code)):
                accepted = tuple(lexeme.lemma for lexeme in lexemes)
                data.held_out.append(HeldOutExample(word.word.sentence, word.lemma, accepted))
    stored = run.run_in_chunks("Writing pairs", requests, _write_pairs, context, key)
    for result in TypeAdapter(list[_Result]).validate_python(stored):
        if not result.pair:
            data.dropped[result.cause] += 1
            continue
        data.pairs.append(result.pair)
        if result.pair.origin == "steered":
            data.taught_words[result.pair.pair.source] = [*result.corrected]
    return data


def _label_words(
    context: AdaptationContext, rows: list[tuple[str, str]]
) -> list[list[LabelledWord]]:
    """Return the words of each sentence whose sense is sure."""
    sentences, drafts = [row[0] for row in rows], [row[1] for row in rows]
    segments = list(map(Segment, sentences))
    states = context.reviewer.review(sentences, drafts, segments, None, context.translator)
    return [
        [
            LabelledWord(
                (word := prediction.instance.word),
                prediction.sense.lemma,
                prediction.sense.id,
                prediction.sense.pos == "n",
                max((edit.probability for edit in state.edits if edit.word == word), default=0),
            )
            for prediction in state.predictions
            if prediction.confidence >= policy.TEACH_THRESHOLD and not prediction.instance.is_fixed
        ]
        for state in states
    ]


def _select_lemmas(context: AdaptationContext, words: Sequence[LabelledWord]) -> set[str]:
    """Return the user's lemmas, or else the nouns whose draft is in doubt at least once."""
    if context.words is None:
        doubted = (w for w in words if w.is_noun and w.doubt >= policy.SUGGEST_THRESHOLD)
        return {word.lemma for word in doubted if context.is_selected(word.word)}
    entries = {word: context.find_listed_entry(word) for word in sorted(context.words)}
    found = [word for word in words if context.is_selected(word.word)]
    known = {spelling.lower() for word in found for spelling in (word.lemma, word.word.word)}
    if unknown := [word for word, entry in entries.items() if not (entry or word in known)]:
        log.warning(
            "no senses are known for these words, so none is taught: %s", ", ".join(unknown)
        )
    return {entry.lemma for entry in entries.values() if entry} | {word.lemma for word in found}


def _limit_requests(requests: Sequence[_ContrastRequest]) -> list[_ContrastRequest]:
    """Keep the first requests of each sense, so that training does not grow with the text."""
    sense_counts: Counter[str] = Counter()
    kept = []
    for request in requests:
        sense_ids = {word.sense_id for word in request.words}
        if min(sense_counts[sense_id] for sense_id in sense_ids) < _MAX_SENSE_SENTENCE_COUNT:
            sense_counts.update(sense_ids)
            kept.append(request)
    return kept


def _list_examples(entry: DictionaryEntry) -> Iterator[tuple[int, LabelledWord]]:
    """Yield each example with its index in its sense. A label's examples are no sentences."""
    for sense in entry.senses:
        for index, example in enumerate(sense.examples):
            if matches := list(MARKED_WORD.finditer(example)):
                end = matches[-1].end() - 2 * len(matches)
                word = Occurrence(example.replace("*", ""), matches[0].start(), end)
                yield index, LabelledWord(word, entry.lemma, sense.id, sense.pos == "n")


def _find_use(context: AdaptationContext, word: LabelledWord) -> SenseUse | None:
    disambiguator = context.reviewer.disambiguator
    instance = disambiguator and disambiguator.find_marked_instance(word.word)
    senses = instance.senses if instance else ()
    sense = next((sense for sense in senses if sense.id == word.sense_id), None)
    return SenseUse(instance, sense) if instance and sense else None


def _write_pairs(context: AdaptationContext, requests: list[_ContrastRequest]) -> list[_Result]:
    translator = context.translator
    languages = translator.source, translator.target
    sources = [request.words[0].word.sentence for request in requests]
    undrafted = [s for s, request in zip(sources, requests, strict=True) if request.draft is None]
    new_drafts = iter(translator.translate(undrafted))
    drafts = [
        SentencePair(source, next(new_drafts) if r.draft is None else r.draft, languages)
        for source, r in zip(sources, requests, strict=True)
    ]
    rows = [[use for w in request.words if (use := _find_use(context, w))] for request in requests]
    translations = SenseWriter(translator).write_senses(drafts, rows)
    return [
        _Result(cause="failed validation")
        if validate_translation(translation.source, translation.draft, *languages)
        else _build_result(request.origin, uses, draft, translation, translator.target.code)
        for request, uses, draft, translation in zip(
            requests, rows, drafts, translations, strict=True
        )
    ]


def _build_result(
    origin: Origin,
    uses: Sequence[SenseUse],
    draft: SentencePair,
    translation: SentencePair,
    code: str,
) -> _Result:
    """Focus on each word that the translation has in its sense."""
    found = [(use, word) for use in uses if (word := use.find_translation(translation))]
    if not found:
        return _Result(cause="no word of the sense")
    words = [
        TaughtWord(use.instance.word, use.sense.lemma, word.lexeme.lemma if word.lexeme else "", [])
        for use, word in found
    ]
    corrected = tuple(
        word for word, (use, _) in zip(words, found, strict=True) if not use.find_translation(draft)
    )
    rivals = {(word.word.start, word.word.end): use.list_rivals(code) for use, word in found}
    first = (corrected or words)[0]
    pair = TrainingPair(
        translation.source, translation.draft, tuple(rivals), "prefix", tuple(rivals.values())
    )
    return _Result(
        SyntheticPair(pair, first.lemma, first.target, origin, is_contrast=not corrected), corrected
    )
