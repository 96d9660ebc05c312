"""The pairs to train on, to replay against forgetting, and to hold out."""

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.pairs import HeldOutExample, SyntheticData, SyntheticPair, prepare_pair
from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator
from ufer.text.protection import mask
from ufer.text.words import WORD, lemmatize

_MAX_GOLD_COUNT = 20_000
_MAX_MINED_COUNT = 900  # in an epoch
_MAX_HELD_OUT_COUNT = 200  # of each kind
_MIN_ORDINARY_COUNT = 600
_MIN_REPLAY_COUNT = 48  # in an epoch
_REPLAY_RATIO = 2 / 3  # of replayed and contrast pairs to those that correct the model
_MIN_REPLAY_RATIO = 1 / 3  # of replayed pairs to all others


class TrainingSet(NamedTuple):
    synthetic: list[SyntheticPair]
    replay: list[TrainingPair]
    held_out_examples: list[HeldOutExample]
    held_out_synthetic: list[TrainingPair]
    held_out_ordinary: list[TrainingPair]
    is_gold: bool  # whether the ordinary pairs are human translations, and not the model's own

    def sample_epoch(self, number: int) -> list[TrainingPair]:
        """Return an epoch's pairs, with a new sample of the mined and the replayed ones.

        A rare word has few sentences, each mined many times. Sampling them in proportion to that
        count keeps the text's distribution of senses. Long ones cost more and teach no more.
        """
        rng = random.Random(number)
        pairs = [item.pair for item in self.synthetic if item.origin != "mined"]
        pairs *= max(1, _MIN_REPLAY_COUNT // 2 // max(1, len(pairs)))  # so each batch has some
        if mined := [item for item in self.synthetic if item.origin == "mined"]:
            weights = [item.match_count / max(len(item.pair.source), 80) for item in mined]
            count = min(sum(item.match_count for item in mined), _MAX_MINED_COUNT)
            pairs += [item.pair for item in rng.choices(mined, weights, k=count)]
        contrast_count = sum(item.is_contrast for item in self.synthetic)
        count = max(
            _MIN_REPLAY_COUNT,
            round(_MIN_REPLAY_RATIO * len(pairs)),
            round(_REPLAY_RATIO * (len(pairs) - contrast_count)) - contrast_count,
        )
        return pairs + rng.sample(self.replay, min(len(self.replay), count))


def sample_gold(
    translator: Translator, pairs: Iterable[tuple[str, str]]
) -> tuple[list[TrainingPair], Counter[str]]:
    """Return a fixed random sample of trainable pairs, and the count of the others by cause."""
    rng, counter = random.Random(0), itertools.count()
    numbered = zip(pairs, counter, strict=False)
    sample = heapq.nsmallest(_MAX_GOLD_COUNT, numbered, key=lambda _: rng.random())
    usable = [pair for row, _ in sample if (pair := prepare_pair(translator, TrainingPair(*row)))]
    dropped = {"unreadable": len(sample) - len(usable), "not sampled": next(counter) - len(sample)}
    return usable, +Counter(dropped)


def build_gold_set(pairs: Sequence[TrainingPair]) -> TrainingSet:
    """Return the training set of the method `gold`, in which all tokens are in focus."""
    count = min(_MAX_HELD_OUT_COUNT, len(pairs) // 5)
    focused = [pair._replace(focus=((0, len(pair.target)),)) for pair in pairs]
    synthetic = [SyntheticPair(pair, "", "", "gold") for pair in focused[count:]]
    return TrainingSet(synthetic, [], [], focused[:count], focused[:count], is_gold=True)


def build_training_set(
    context: AdaptationContext,
    data: SyntheticData,
    drafts: dict[str, str],
    gold: list[TrainingPair],
) -> TrainingSet:
    """Split the pairs. Without `gold`, the ordinary pairs are the model's own translations."""
    synthetic, held_out = _hold_out_mined(data.pairs)
    examples = [HeldOutExample(i.pair.source, i.lemma, (i.target,)) for i in held_out if i.target]
    ordinary = gold or (_build_ordinary_pairs(context, data, drafts) if synthetic else [])
    ordinary = random.Random(0).sample(ordinary, len(ordinary))
    count = min(_MAX_HELD_OUT_COUNT, (len(ordinary) + 2) // 3)
    return TrainingSet(
        synthetic,
        ordinary[count:],
        data.held_out or examples,
        [item.pair for item in held_out],
        ordinary[:count],
        bool(gold),
    )


def _hold_out_mined(
    pairs: Sequence[SyntheticPair],
) -> tuple[list[SyntheticPair], list[SyntheticPair]]:
    """Hold out up to 5% of the mined pairs, each with a word that at least three others teach."""
    mined = [item for item in pairs if item.origin == "mined"]
    counts = Counter((item.lemma, item.target) for item in mined)
    limit = min(_MAX_HELD_OUT_COUNT, len(mined) // 20)
    held_out: dict[SyntheticPair, None] = {}
    for item in random.Random(0).sample(mined, len(mined)):
        if len(held_out) < limit and counts[item.lemma, item.target] > 3:
            counts[item.lemma, item.target] -= 1
            held_out[item] = None
    return [item for item in pairs if item not in held_out], list(held_out)


def _build_ordinary_pairs(
    context: AdaptationContext, data: SyntheticData, drafts: dict[str, str]
) -> list[TrainingPair]:
    """Return the text's sentences that teach nothing, and enough others, as the model has them."""
    translator = context.translator
    pairs = [TrainingPair(*row) for row in drafts.items() if row[0] not in data.taught_words]
    masked = [
        mask(sentence, sorted({word.word[1:] for word in words})).text
        for sentence, words in data.taught_words.items()
        if words
    ]
    random.Random(0).shuffle(masked)
    others = itertools.chain(masked, _sample_examples(context, {p.lemma for p in data.pairs}))
    sources = list(itertools.islice(others, max(0, _MIN_ORDINARY_COUNT - len(pairs))))
    pairs += (
        TrainingPair(source, draft.text)
        for source, draft in zip(sources, translator.draft(sources), strict=True)
        if not draft.warnings
    )
    return list(filter(None, (prepare_pair(translator, pair) for pair in pairs)))


def _sample_examples(context: AdaptationContext, lemmas: set[str]) -> Iterable[str]:
    """Yield the dictionary's examples that have none of `lemmas`, in a fixed random order."""
    source = context.translator.source
    examples = [
        example.replace("*", "")
        for entry in context.dictionary or ()
        for sense in entry.senses
        for example in sense.examples
        if sense.pos != "label"
    ]
    for example in random.Random(0).sample(examples, len(examples)):
        if lemmas.isdisjoint(lemmatize(word, source).lower() for word in WORD.findall(example)):
            yield example
