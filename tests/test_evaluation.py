import json

import pytest

from ufer import InputError, evaluate_mucow

KEY = ["ufer\tbank"] * 4 + ["bank\tufer"] * 2
OUTPUT = [
    "Am Ufer.",
    "An den Ufern.",
    "Das Ufer der Bank.",
    "Am Rand.",
    "Die Bank, ja.",
    "Ein Institut.",
]


@pytest.fixture
def prefix(write):
    write("en-de.key.txt", "".join(f"{n}\tbooks\tbank\t{row}\n" for n, row in enumerate(KEY)))
    write("en-de.domain.txt", "bank\tufer\tout\t1\t9\nbank\tbank\tin\t9\t1\n")
    references = "Wir sind am Ufer.\n" * 4 + "Wir sind in der Bank.\n" * 2
    return write("en-de.ref.txt", references).with_name("en-de")


def test_scores_worked_out_on_paper(prefix, write):
    scores = evaluate_mucow(prefix, write("out", "\n".join(OUTPUT)))
    assert vars(scores.rare) == {
        "items": 4,
        "right": 2,
        "wrong": 1,
        "unknown": 1,
        "precision": 66.67,
        "recall_a": 66.67,
        "recall_b": 50.0,
        "f1": 57.14,
        "f1_a": 66.67,
        "wrong_share": 25.0,
    }
    assert (scores.all.precision, scores.all.recall_a, scores.all.f1) == (75, 60, 60)


def test_the_paired_test(prefix, write, command):
    output = write("out", "\n".join(OUTPUT))
    _, printed, _ = command(
        "eval", "mucow", prefix, f"{prefix}.ref.txt", "--against", output, "--json"
    )
    scores = json.loads(printed)
    assert (scores["bleu"], scores["chrf"], scores["all"]["f1"]) == (100, 100, 100)
    assert (scores["against"]["wrong_made_right"], scores["against"]["right_lost"]) == (100, 0)
    assert scores["against"]["p_values"]["all_f1"] == pytest.approx(2 / 2**3, abs=0.02)
    assert set(evaluate_mucow(prefix, output, output).against.p_values.values()) == {1}


def test_an_output_of_the_wrong_length_is_refused(prefix, write):
    with pytest.raises(InputError, match="has 5 lines, but the key has 6"):
        evaluate_mucow(prefix, write("out", "\n".join(OUTPUT[:5])))
