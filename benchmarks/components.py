"""The speed of decoding and encoding against transformers, and of indexing."""

import os
import random
import subprocess
import sys
import tempfile

import common
import torch
import transformers
from common import ratio, show, timed

import ufer
from ufer import defaults
from ufer.models.encoder import Encoder
from ufer.models.hardware import get_core_count
from ufer.runtime.files import read_lines
from ufer.text.words import find_words

UFER = [sys.executable, "-m", "ufer"]


@torch.inference_mode()
def with_transformers(name, loader, texts, run):
    """Time fp32 transformers at its best: batches of 32, sorted by length."""
    tokenizer, model = (
        transformers.AutoTokenizer.from_pretrained(name),
        loader.from_pretrained(name),
    )
    texts = sorted(texts, key=len)
    batches = (
        tokenizer(texts[i : i + 32], padding=True, return_tensors="pt")
        for i in range(0, len(texts), 32)
    )
    return timed(lambda: [run(model, batch) is None for batch in batches])[1]


def plain(data):
    engine, text = common.engine(data), common.news(data, "de")[0][-96:]
    engine.translate("Hello.", plain=True)
    _, ours = timed(lambda: list(engine.translate_lines(text, plain=True)))
    prompts = [f"translate English to German: {line}" for line in text]
    theirs = with_transformers(
        common.SMALL,
        transformers.AutoModelForSeq2SeqLM,
        prompts,
        lambda m, b: m.generate(**b, max_new_tokens=200, num_beams=1),
    )
    ratio("translate --plain, against generate", ours, theirs)


def encoding(data):
    corpus, encoder = common.engine(data, has_corpus=True).corpus, Encoder(defaults.ENCODER)
    uses = [random.Random(0).choice(find_words(sentence)) for sentence in corpus.sample_evenly(200)]
    encoder.encode(["Hallo"])
    _, whole = timed(lambda: encoder.encode_words(uses))
    _, cut = timed(lambda: encoder.encode_words([use.window(6) for use in uses]))
    theirs = with_transformers(
        defaults.ENCODER, transformers.AutoModel, [u.sentence for u in uses], lambda m, b: m(**b)
    )
    ratio("encoding whole sentences, against transformers", whole, theirs)
    ratio("encoding contexts, against transformers on whole sentences", cut, theirs)


def indexing(data):
    with tempfile.TemporaryDirectory() as cache:
        command = [*UFER, "-q", "index", data / "mono.de.txt.gz"]
        _, seconds = timed(
            lambda: subprocess.run(command, env=os.environ | {"UFER_CACHE": cache}, check=True)
        )
    show(
        "ufer index",
        sentences_a_second=round(sum(1 for _ in read_lines(data / "mono.de.txt.gz")) / seconds),
    )


CASES = {case.__name__: case for case in (plain, encoding, indexing)}

if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(CASES)}; the default is all")
    given = parser.parse_args()
    ufer.show_progress(False)
    torch.set_num_threads(get_core_count())
    show("threads", count=get_core_count())
    for name in given.cases or CASES:
        CASES[name](given.data)
