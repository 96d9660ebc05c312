"""`ufer word` on MuCoW's tested words: accuracy, and how well the probabilities are calibrated."""

from dataclasses import asdict
from itertools import pairwise
from statistics import fmean

import common

from ufer.evaluation.words import score_words


def measure_calibration(choices, items):
    """Return the mean probability and the accuracy of the first word, in each range."""
    rows = [
        (choice.translations[0].probability, choice.translations[0].word.lower() in item.right)
        for choice, item in zip(choices, items, strict=True)
        if choice.senses
    ]
    bins = [
        [r for r in rows if low < r[0] <= high] for low, high in pairwise((0, 0.3, 0.5, 0.7, 1))
    ]
    return [[len(b), *(round(fmean(column), 2) for column in zip(*b, strict=True))] for b in bins]


def main(data, lexicons):
    engine = common.engine(data, model=None, has_lexicons=lexicons)
    suite, _ = common.mucow(data)
    choices = list(engine.words(suite.find_tested_words(engine.source)))
    rows = list(zip(choices, suite.items, strict=True))
    for name, part in (("all", rows), ("answered", [row for row in rows if row[0].senses])):
        own, items = zip(*part, strict=True)
        scores = score_words(own, [item.right for item in items], [item.wrong for item in items])
        common.show(name, **asdict(scores))
    common.show("words, probability, accuracy", bins=measure_calibration(choices, suite.items))


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("--lexicons", action="store_true", help="give the data's lexicons too")
    main(**vars(parser.parse_args()))
