"""Further pairs for the default method: corpus sentences with a taught translation."""

from collections.abc import Sequence
from dataclasses import replace

from ufer import policy
from ufer.adaptation.backtranslation import BackTranslator
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.mining_methods import back_translate
from ufer.adaptation.pairs import SyntheticData, SyntheticPair, TaughtWord
from ufer.corpus import Corpus
from ufer.runtime.batching import unflatten
from ufer.runtime.run_directory import RunDirectory
from ufer.text.segments import Segment
from ufer.text.validation import validate_translation
from ufer.text.words import Occurrence, find_words

_SENTENCE_COUNT = 2  # for each pair of a source and a target lemma
_CANDIDATE_COUNT = 12
_MAX_WORD_COUNT = 20


def add_corpus_pairs(
    run: RunDirectory,
    context: AdaptationContext,
    data: SyntheticData,
    corpus: Corpus,
    back_translator: BackTranslator,
) -> SyntheticData:
    """Mine sentences for each word that `data` corrects, and keep those that have its sense."""
    corrected = dict.fromkeys((p.lemma, p.target) for p in data.pairs if not p.is_contrast)
    examples = {lemmas: _find_examples(corpus, lemmas[1]) for lemmas in corrected}
    words = (TaughtWord(Occurrence("", 0, 0), *lemmas, uses) for lemmas, uses in examples.items())
    mined = back_translate(run, back_translator, words)
    causes = run.run_in_chunks("Checking pairs", mined.pairs, _find_faults, context)
    mined.dropped.update(filter(None, causes))
    return replace(
        data,
        pairs=data.pairs + [p for p, cause in zip(mined.pairs, causes, strict=True) if not cause],
        dropped=data.dropped + mined.dropped,
        taught_words={
            sentence: [w._replace(examples=examples.get((w.lemma, w.target), [])) for w in row]
            for sentence, row in data.taught_words.items()
        },
    )


def _find_examples(corpus: Corpus, target: str) -> list[Occurrence]:
    uses = corpus.find_occurrences(target, _CANDIDATE_COUNT)
    return [use for use in uses if len(find_words(use.sentence)) <= _MAX_WORD_COUNT][
        :_SENTENCE_COUNT
    ]


def _find_faults(context: AdaptationContext, pairs: Sequence[SyntheticPair]) -> list[str]:
    """Return why each pair is dropped, or "" if it is valid and its source has the sense."""
    disambiguator, translator = context.reviewer.disambiguator, context.translator
    assert disambiguator
    sources = [item.pair.source for item in pairs]
    instances = disambiguator.find_instances(sources, list(map(Segment, sources)))
    rows = [
        [instance for instance in row if any(s.lemma == item.lemma for s in instance.senses)]
        for item, row in zip(pairs, instances, strict=True)
    ]
    predictions = disambiguator.predict([instance for row in rows for instance in row])
    causes = []
    for item, row in zip(pairs, unflatten(predictions, rows), strict=True):
        fits = (prediction.measure_fit(item.target, translator.target.code) for prediction in row)
        probability = max(fits, default=0)
        if validate_translation(*item.pair[:2], translator.source, translator.target):
            causes.append("failed validation")
        else:
            causes.append("" if probability >= policy.TEACH_THRESHOLD else "another sense")
    return causes
