"""The synthetic pairs of each method, from the same steps as in `ufer adapt`."""

import logging
from dataclasses import replace

from ufer.adaptation.backtranslation import BackTranslator
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.contrastive import build_contrastive_data
from ufer.adaptation.mining_methods import MinedWords, back_translate, detect_nouns, mine_sentences
from ufer.adaptation.pairs import SyntheticData
from ufer.experiments.split_context import SplitContext
from ufer.experiments.splits import Pairs
from ufer.models.translator import Translator
from ufer.pipeline.reviewer import Reviewer
from ufer.resources import ResourceLoader
from ufer.runtime.cache import hash_values
from ufer.text.words import Occurrence
from ufer.wsd.sense_dictionary import SenseDictionary

log = logging.getLogger(__name__)


def synthesize_pairs(split: SplitContext, method: str) -> Pairs:
    """Return the pairs that `method` adds to the gold pairs."""
    if method == "gold":
        return []
    data = _build_default_data(split) if method == "steer" else _build_mined_data(split, method)
    if data.dropped.total() > len(data.pairs):
        log.warning("%s: most pairs were dropped: %s", method, dict(data.dropped))
    return [(item.pair.source, item.pair.target) for item in data.pairs]


def _build_default_data(split: SplitContext) -> SyntheticData:
    config, baseline = split.config, split.trainer.train_baseline()
    loader = ResourceLoader(
        split.source.code,
        split.target.code,
        lexicons=config.data.lexicons,
        encoder=config.mining.default_encoder,
    )
    words = None
    if config.mining.detect == "suite":
        words = frozenset(word.word.lower() for word in split.tested_words)
    translator = Translator(baseline, split.source, split.target)
    context = AdaptationContext(translator, loader.reviewer, words=words)
    sentences = split.test_sentences
    drafts = dict(zip(sentences, split.translate_sentences(baseline, sentences), strict=True))
    key = hash_values(baseline.name, config.mining.default_encoder, SenseDictionary().fingerprint)
    return build_contrastive_data(split.run, context, drafts, key)


def _build_mined_data(split: SplitContext, method: str) -> SyntheticData:
    config, mining = split.config, split.config.mining
    inputs = [method, mining.encoder, mining.map, mining.detect]
    stored = split.run_step("findings", inputs, lambda: _mine_sentences(split, method))
    model = split.trainer.train_reverse_model()
    translator = BackTranslator(Translator(model, split.target, split.source), config.reverse_beam)
    words = (word for row in stored for word in MinedWords.from_json(row).words)
    key = hash_values(stored, model.name, config.reverse_beam)
    return back_translate(split.run, translator, words, key)


def _mine_sentences(split: SplitContext, method: str) -> list[MinedWords]:
    mining = split.config.mining
    context = AdaptationContext(
        Translator(split.trainer.train_baseline(), split.source, split.target),
        Reviewer(split.source, split.target, None),
        split.build_miner(mining.encoder, use_map=mining.map),
    )
    if mining.detect == "suite":
        return mine_sentences(method, context, [[word] for word in split.tested_words])
    rows = split.run_step(
        "detected",
        [mining.encoder, mining.detect],
        lambda: detect_nouns(replace(context, detector=mining.detect), split.test_sentences, []),
    )
    return mine_sentences(method, context, [[Occurrence(*word) for word in row] for row in rows])
