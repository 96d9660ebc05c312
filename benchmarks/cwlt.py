"""The tables of Kang et al. (2023) on a sample from semcor.py, with bootstrap intervals."""

from itertools import batched
from pathlib import Path
from random import Random

import common
import numpy as np

import ufer
from ufer.evaluation.words import score_words
from ufer.evaluation.wsd import WsdDataset, read_key
from ufer.senses.voting import collect_votes, count_votes, find_candidates
from ufer.text.languages import get_language

WORDNETS = {"de": "deu", "es": "spa", "fi": "fin", "fr": "fra", "ru": "rus", "zh": "cmn"}
METHODS = ("wlt", "cwlt")
MEASURES = ("acc_at_1", "all_translations", "likelihood_ratio")
CONTEXT_LENGTH = 40  # words on each side, as in `ufer senses`
BOOTSTRAP_COUNT = 10_000
CHANCE_DRAW_COUNT = 50


def load_sample(data, prefix, lm, via, size):
    """Return an engine, `size` tokens and their gold synsets. A larger size extends the sample."""
    lexicons = [data / f"lexicons/wn-wikt-{WORDNETS[code]}.tab" for code in via]
    engine = ufer.Ufer(lexicons=lexicons, lm=lm)
    dataset = WsdDataset(f"{prefix}.data.xml")
    gold, _ = read_key(f"{prefix}.gold.key.txt", dataset, engine.labeller.inventory)
    ids = Random(0).sample(list(gold), len(gold))[:size]
    return engine, [dataset.tokens[i] for i in ids], [gold[i] for i in ids]


def estimate_mean(values, scale=100):
    """Return the mean and its 95% interval."""
    values = scale * np.array(values, float)
    means = np.random.default_rng(0).choice(values, (BOOTSTRAP_COUNT, len(values))).mean(axis=1)
    return [round(float(x), 2) for x in (values.mean(), *np.percentile(means, [2.5, 97.5]))]


def compare_methods(wlt, cwlt, scale=100):
    """Return both means, and the paired difference."""
    columns = {"wlt": wlt, "cwlt": cwlt, "gain": np.subtract(cwlt, wlt, dtype=float)}
    return {name: estimate_mean(values, scale) for name, values in columns.items()}


def score_translations(engine, token, synsets, code):
    """Return chance and each method's `MEASURES`, if the token has right and wrong translations."""
    labeller, language = engine.labeller, get_language(code)
    senses = labeller.find_senses(token)
    options = find_candidates(labeller.inventory, senses, language)
    right = {
        word.lower()
        for word, indices in options.items()
        if any(senses[index].synset.id in synsets for index in indices)
    }
    if not right or not (wrong := {word.lower() for word in options} - right):
        return None
    query, prompter = (
        (token.word.window(CONTEXT_LENGTH), [*options]),
        engine.create_prompter(language),
    )
    choices = [prompter.choose([query], [""], method == "cwlt") for method in METHODS]
    scores = [score_words(choice, [right], [wrong]) for choice in choices]
    chance = 100 * len(right) / len(right | wrong)
    return [chance, *(getattr(row, measure) for measure in MEASURES for row in scores)]


def show_translations(engine, tokens, gold, via):
    """Print means over the tokens, each of which has its mean over the languages `via`."""
    rows = []
    for token, synsets in zip(tokens, gold, strict=True):
        scores = (score_translations(engine, token, synsets, code) for code in via)
        if scored := list(filter(None, scores)):
            rows.append(np.mean(scored, axis=0))
    chance, *columns = np.transpose(rows)
    common.show(
        f"translation, {','.join(via)}",
        words=len(rows),
        chance=estimate_mean(chance, scale=1),
        **{
            measure: compare_methods(*pair, scale=1)
            for measure, pair in zip(MEASURES, batched(columns, 2, strict=True), strict=True)
        },
    )


def score_sense_sets(answers, gold):
    """Return the recall, Jaccard index and size of each answer: (3, words)."""
    pairs = zip(answers, gold, strict=True)
    return np.array([(bool(a & g), len(a & g) / len(a | g), len(a)) for a, g in pairs]).T


def vote_at_random(engine, tokens, via, rng):
    """Return the sense sets that the votes of random translations give."""

    def pick_translations(_, options):
        return [rng.choice(list(row)) if row else "" for row in options]

    senses = list(map(engine.labeller.find_senses, tokens))
    languages = list(map(get_language, via))
    votes = collect_votes(
        engine.labeller.inventory, senses, engine.source, languages, pick_translations
    )
    return [
        {row[index].synset.id for index in count_votes(cast, len(row))[0]}
        for row, cast in zip(senses, votes, strict=True)
    ]


def show_votes(engine, tokens, gold, via):
    """Print the scores of the sense sets from the languages `via`, and return C-WLT's."""
    labels = (engine.labeller.label(tokens, via, method) for method in METHODS)
    wlt, cwlt = (
        score_sense_sets([{sense.id for sense in label.senses} for label in row], gold)
        for row in labels
    )
    rng = Random(0)
    draws = [vote_at_random(engine, tokens, via, rng) for _ in range(CHANCE_DRAW_COUNT)]
    chance = np.mean([score_sense_sets(answers, gold) for answers in draws], axis=0)
    common.show(
        f"votes, {','.join(via)}",
        recall=compare_methods(wlt[0], cwlt[0]),
        jaccard=compare_methods(wlt[1], cwlt[1]),
        set_size=[round(scores[2].mean(), 2) for scores in (wlt, cwlt)],
        chance=[estimate_mean(row) for row in chance[:2]],
        jaccard_over_chance=estimate_mean(cwlt[1] - chance[1]),
    )
    return cwlt


def main(data, sample, lm, via, size):
    engine, tokens, gold = load_sample(data, sample, lm, via, size)
    for languages in (*([code] for code in via), via):
        show_translations(engine, tokens, gold, languages)
    single = [show_votes(engine, tokens, gold, [code]) for code in via]
    gains = show_votes(engine, tokens, gold, via) - np.mean(single, axis=0)
    common.show(
        "C-WLT's ensemble minus the mean of single languages",
        recall=estimate_mean(gains[0]),
        jaccard=estimate_mean(gains[1]),
    )
    first_senses = [{s.synset.id for s in engine.labeller.find_senses(t)[:1]} for t in tokens]
    recall, jaccard, _ = score_sense_sets(first_senses, gold)
    common.show("first sense", recall=estimate_mean(recall), jaccard=estimate_mean(jaccard))


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("sample", type=Path, help="the prefix that semcor.py wrote to")
    parser.add_argument("--lm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--via", default="de,fr,es,zh", type=lambda codes: codes.split(","))
    parser.add_argument("--size", type=int, default=144, help="the number of words")
    main(**vars(parser.parse_args()))
