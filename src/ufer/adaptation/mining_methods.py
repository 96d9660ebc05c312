"""The published methods: detect words, mine corpus sentences for them, and back-translate those."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ufer import policy
from ufer.adaptation.backtranslation import BackTranslation, BackTranslator, MinedSentence
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.pairs import SyntheticData, SyntheticPair, TaughtWord
from ufer.mining.miner import MINED_SENTENCE_COUNT
from ufer.models.training_pair import TrainingPair
from ufer.runtime.batching import unflatten
from ufer.runtime.run_directory import RunDirectory
from ufer.text.segments import Segment
from ufer.text.words import Occurrence


class MinedWords(NamedTuple):
    """The words of one sentence, each with a target lemma and the sentences mined for it."""

    words: list[TaughtWord]

    @classmethod
    def from_json(cls, stored: list[Any]) -> MinedWords:
        return cls(
            [
                TaughtWord(Occurrence(*word), lemma, target, [Occurrence(*use) for use in uses])
                for word, lemma, target, uses, *_ in stored[0]
            ]
        )


def build_mined_data(
    run: RunDirectory,
    context: AdaptationContext,
    drafts: dict[str, str],
    method: str,
    back_translator: BackTranslator,
) -> SyntheticData:
    """Return the pairs that `method` mines for the sentences in `drafts`."""
    stored = run.run_in_chunks("Mining", [*drafts.items()], _mine_chunk, (context, method))
    rows = [MinedWords.from_json(row).words for row in stored]
    data = back_translate(run, back_translator, (word for row in rows for word in row))
    data.taught_words = {sentence: row for sentence, row in zip(drafts, rows, strict=True) if row}
    return data


def _mine_chunk(
    state: tuple[AdaptationContext, str], rows: list[tuple[str, str]]
) -> list[MinedWords]:
    context, method = state
    nouns = detect_nouns(context, [row[0] for row in rows], [row[1] for row in rows])
    return mine_sentences(method, context, nouns)


def detect_nouns(
    context: AdaptationContext, sentences: Sequence[str], drafts: Sequence[str]
) -> list[list[Occurrence]]:
    """Return the nouns of each sentence to mine for."""
    if not context.selects_by_doubt:
        rows = context.get_miner().resources.find_nouns(sentences)
        return [list(filter(context.is_selected, row)) for row in rows]
    segments = list(map(Segment, sentences))
    return [
        sorted(
            edit.word
            for edit in state.edits
            if edit.pos == "n" and edit.probability >= policy.SUGGEST_THRESHOLD
        )
        for state in context.reviewer.review(sentences, drafts, segments, None, context.translator)
    ]


def mine_sentences(
    method: str, context: AdaptationContext, rows: list[list[Occurrence]]
) -> list[MinedWords]:
    """Mine sentences for each row of words. The control `random` takes as many of any kind."""
    words, miner = [word for row in rows for word in row], context.get_miner()
    if method == "random":
        samples = (
            miner.resources.corpus.sample_randomly(MINED_SENTENCE_COUNT, str(word))
            for word in words
        )
        mined = [
            [TaughtWord(word, "", "", [Occurrence(sentence, 0, 0) for sentence in sample])]
            for word, sample in zip(words, samples, strict=True)
        ]
    else:
        mined = [
            [
                TaughtWord(c.word, c.lemma, t.word, [*t.examples])
                for t in c.translations
                if t.examples
            ]
            for c in miner.mine(method, words)
        ]
    return [MinedWords([word for own in row for word in own]) for row in unflatten(mined, rows)]


def back_translate(
    run: RunDirectory, back_translator: BackTranslator, words: Iterable[TaughtWord], key: str = ""
) -> SyntheticData:
    """Return a pair for each distinct example of `words`, or count why there is none."""
    counts = Counter(
        MinedSentence(use, word.lemma, word.target) for word in words for use in word.examples
    )
    rows = run.run_in_chunks(
        "Back-translating", list(counts), BackTranslator.translate, back_translator, key
    )
    data = SyntheticData()
    for ((use, lemma, target), count), row in zip(counts.items(), rows, strict=True):
        source, cause = BackTranslation(*row)
        if cause:
            data.dropped[cause] += 1
        else:
            pair = TrainingPair(source, use.sentence, (use[1:],) if target else (), "focus")
            data.pairs.append(SyntheticPair(pair, lemma, target, "mined", count))
    return data
