"""The steps of `ufer adapt`: draft, make training pairs, fine-tune, translate."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ufer import defaults
from ufer.adaptation.backtranslation import BackTranslator
from ufer.adaptation.context import AdaptationContext
from ufer.adaptation.contrastive import build_contrastive_data
from ufer.adaptation.corpus_pairs import add_corpus_pairs
from ufer.adaptation.finetuning import finetune_model
from ufer.adaptation.mining_methods import build_mined_data
from ufer.adaptation.pairs import SyntheticData, SyntheticPair, prepare_pair
from ufer.adaptation.summary import Summary, WordAccuracy, find_learnt_words
from ufer.adaptation.training_set import (
    TrainingSet,
    build_gold_set,
    build_training_set,
    sample_gold,
)
from ufer.corpus import Corpus, read_pairs
from ufer.models.translator import Translator
from ufer.morphology import get_morphology
from ufer.pipeline.sentences import SentenceBatch
from ufer.runtime.files import StrPath, write_lines
from ufer.runtime.run_directory import RunDirectory
from ufer.text.segments import Segment

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AdaptationJob:
    """One adaptation with validated inputs. `corpus` is set if the default method is to mine."""

    segments: list[Segment]
    method: str
    context: AdaptationContext
    back_translator: BackTranslator | None
    corpus: Corpus | None
    parallel: StrPath | None


def adapt_model(run: RunDirectory, job: AdaptationJob) -> tuple[Summary, list[str], list[str]]:
    """Run the steps that `run` lacks. Also return the translations, before and after."""
    translator = job.context.translator
    batch = SentenceBatch(translator, [segment._replace(number=0) for segment in job.segments])

    def write_translation(name: str, sentences: Sequence[str]) -> list[str]:
        joined = zip(batch.joined(sentences), job.segments, strict=True)
        texts = [segment.text if text is None else text for text, segment in joined]
        if texts:
            write_lines(run.directory / name, (text.replace("\n", " ") for text in texts))
        return texts

    before = run.run_in_chunks("Drafting", batch.sentences, Translator.translate, translator)
    old_lines = write_translation("baseline.txt", before)
    drafts = {
        sentence.strip(): draft.strip()
        for sentence, draft in zip(batch.sentences, before, strict=True)
        if sentence.strip() != draft.strip()
    }
    data = _build_data(run, job, drafts)
    record = run.run_step("finetuning", lambda: _train(run, job, data, drafts))
    if not record["training"]["blend"]:
        is_trained = record["training"]["epoch"]
        cause = (
            "training made it worse on ordinary text"
            if is_trained
            else "nothing was found to teach"
        )
        log.warning("the model is unchanged: %s", cause)
    adapted = translator.load_retrained(run.directory / "model")
    after = run.run_in_chunks("Translating", batch.sentences, Translator.translate, adapted)
    new_lines = write_translation("translation.txt", after)
    line_numbers = [number for number, row in enumerate(batch.rows, 1) for _ in row]
    summary = Summary(
        method=job.method,
        lines=len(job.segments),
        changed_lines=sum(old != new for old, new in zip(old_lines, new_lines, strict=True)),
        pairs=record["pairs"],
        dropped=record["dropped"],
        training=record["training"],
        words=find_learnt_words(
            zip(line_numbers, batch.sentences, before, after, strict=True),
            data.taught_words,
            get_morphology(translator.target),
        ),
        accuracy=[WordAccuracy(**row) for row in record["accuracy"]],
    )
    return summary, old_lines, new_lines


def _build_data(run: RunDirectory, job: AdaptationJob, drafts: dict[str, str]) -> SyntheticData:
    """Return the method's pairs, without those that the model cannot read or write."""
    if job.method == "gold":
        return SyntheticData()
    if job.method == defaults.METHOD:
        data = build_contrastive_data(run, job.context, drafts)
        if job.back_translator and job.corpus:
            data = add_corpus_pairs(run, job.context, data, job.corpus, job.back_translator)
    else:
        assert job.back_translator
        data = build_mined_data(run, job.context, drafts, job.method, job.back_translator)
    prepared = [(item, prepare_pair(job.context.translator, item.pair)) for item in data.pairs]
    data.pairs = [item._replace(pair=pair) for item, pair in prepared if pair]
    data.dropped["unreadable"] += len(prepared) - len(data.pairs)
    return data


def _train(
    run: RunDirectory, job: AdaptationJob, data: SyntheticData, drafts: dict[str, str]
) -> dict[str, object]:
    """Write synthetic.tsv and the model, and return the summary's fields on the training."""
    translator = job.context.translator
    rows = read_pairs(job.parallel, translator.source, translator.target) if job.parallel else ()
    gold, dropped = sample_gold(translator, rows)
    if job.method == "gold":
        training_set = build_gold_set(gold)
    else:
        training_set = build_training_set(job.context, data, drafts, gold)
    write_lines(run.directory / "synthetic.tsv", _format_rows(training_set.synthetic))
    counts = {"pairs": _count_pairs(training_set), "dropped": dict(data.dropped + dropped)}
    return counts | finetune_model(run, translator, training_set)


def _count_pairs(training_set: TrainingSet) -> dict[str, int]:
    counts = Counter[str](item.origin for item in training_set.synthetic)
    counts["parallel" if training_set.is_gold else "ordinary"] = len(training_set.replay)
    counts["held out"] = len({*training_set.held_out_synthetic, *training_set.held_out_ordinary})
    return dict(+counts)


def _format_rows(pairs: Sequence[SyntheticPair]) -> Iterator[str]:
    """Yield the lines of synthetic.tsv. A space keeps a spreadsheet from reading a formula."""
    for pair, lemma, target, origin, *_ in pairs:
        cells = [" ".join(text.split()) for text in (*pair[:2], lemma, target, origin)]
        yield "\t".join(f" {cell}" if cell.startswith(tuple('=+-@"')) else cell for cell in cells)
