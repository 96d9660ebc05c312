"""Scoring candidates after a shared prompt, against one forward pass for each candidate."""

import common
import numpy as np
import torch

import ufer


@torch.inference_mode()
def score_separately(model, prompt, words):
    ids, scores = model.encode_prompt(prompt), []
    for encode_candidates in model.encode_candidates(words):
        if model.is_seq2seq:
            logits = model.model(
                torch.tensor([ids]), labels=torch.tensor([encode_candidates])
            ).logits[0]
        else:
            logits = model.model(
                torch.tensor([ids + encode_candidates]), logits_to_keep=len(encode_candidates) + 1
            ).logits[0, :-1]
        scores.append(
            logits.float()
            .log_softmax(-1)[range(len(encode_candidates)), encode_candidates]
            .mean()
            .item()
        )
    return scores


def main(data, lm, lm_url):
    engine = ufer.Ufer(lexicons=common.lexicons(data, "de"), lm=lm, lm_url=lm_url)
    if lm_url:
        suite, _ = common.mucow(data)
        for choice in engine.words(suite.find_tested_words(engine.source)[:5], "cwlt"):
            common.show(choice.word.word, best=choice.translations[0].word)
        return
    words = common.mucow(data)[0].find_tested_words(engine.source)
    prompter, model = engine.create_prompter(engine.target), engine.language_model
    lexicon = engine.lexicon
    rows = ((w, lexicon.rank_translations(lexicon.find_lemma(w, engine.source))) for w in words)
    queries = [
        (prompter.prompt(word, True), listed[:10]) for word, listed in rows if len(listed) >= 10
    ][:12]
    model.score(queries[:1])
    shared, shared_seconds = common.timed(lambda: model.score(queries))
    separate, separate_seconds = common.timed(
        lambda: [score_separately(model, *query) for query in queries]
    )
    difference = float(np.abs(np.array(shared) - np.array(separate)).max())
    common.show(
        lm,
        candidates=10,
        times_as_fast=round(separate_seconds / shared_seconds, 1),
        largest_difference=difference,
    )


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("--lm", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--lm-url", help="only try a few words on this server")
    main(**vars(parser.parse_args()))
