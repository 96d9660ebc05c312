import json
from unittest.mock import Mock

import pytest
from conftest import DATA, DE, EN

from ufer import InputError, Ufer, evaluate_wsd
from ufer.evaluation import wsd
from ufer.lexicon.inventory import Inventory
from ufer.senses.glosses import TaggedWord
from ufer.senses.voting import collect_votes, count_votes
from ufer.text.languages import get_language
from ufer.text.marking import parse_marked_word

RIVER, MONEY = "09213565-n", "08420278-n"
XML = """<corpus lang="{}"><text id="d"><sentence id="s"><wf lemma="a" pos="DET">A</wf>
<instance id="1" lemma="{}" pos="NOUN">x</instance><instance id="2" lemma="{}" pos="NOUN">y</instance>
<instance id="3" lemma="qqq" pos="VERB">z</instance></sentence></text></corpus>"""


class PreferenceModel:
    """A language model with favourite words."""

    def __init__(self, *words):
        self.fingerprint, self._words = str(words), words

    def score(self, queries):
        return [[-1 if word in self._words else -2 for word in words] for _, words in queries]


@pytest.fixture
def encoders(encoder, monkeypatch):
    monkeypatch.setattr("ufer.senses.tagging._PROBE_SENTENCE_COUNT", 40)
    return {"encoder": encoder}


def test_the_shipped_wordnet_has_keys_order_and_relations():
    inventory = Inventory()
    first = inventory.find_senses("Bank", "en")[0]
    assert (first.synset.id, first.rank, first.key) == (RIVER, 1, "bank%1:17:01::")
    assert inventory.get_synset(first.synset.hypernym).words[0] == "slope"
    assert len(first.synset.examples) == 2
    assert inventory.get_synset(inventory.find_synset_id("recent%5:00:00:past:00")).words == [
        "late",
        "recent",
    ]


def test_wordnet_database_files(tmp_path):
    for name in ("noun", "verb", "adj", "adv"):
        for kind in ("data", "index"):
            (tmp_path / f"{kind}.{name}").write_text("  1 a licence\n")
    (tmp_path / "index.noun").write_text("zog n 2 0 2 0 00000002 00000001\n")
    rows = [
        "00000001 05 n 01 Zog 0 001 @ 00000002 n 0000 | a beast",
        '00000002 06 n 01 zog a 000 | a tool; "a zog"',
    ]
    (tmp_path / "data.noun").write_text("\n".join(rows))
    senses = Inventory(wordnet=tmp_path).find_senses("zog", "en")
    assert [(s.synset.definition, s.key) for s in senses] == [
        ("a tool", "zog%1:06:10::"),
        ("a beast", "zog%1:05:00::"),
    ]
    (tmp_path / "data.noun").write_text(rows[0] + "\nnonsense")
    with pytest.raises(InputError, match=r"data\.noun, line 2"):
        Inventory(wordnet=tmp_path)


def test_other_inventories(write):
    export = write(
        "export.tsv",
        "id\tlanguage\tword\nbn:1n\tDE\tSchloss\ta lock\nbn:2n\tde\tSchloss\nbn:2n\ten\tcastle\n",
    )
    xlwsd = write("inventory.fr.txt", "\ufeffchâteau_fort#NOUN\tbn:2n\tbn:3n\r\n\r\nx#VERB\n")
    inventory = Inventory([export, xlwsd, DATA / "lmf.xml"])
    assert [(s.synset.gloss, s.synset.words) for s in inventory.find_senses("schloss", "de")] == [
        ("a lock", []),
        ("", ["castle"]),
    ]
    assert inventory.find_words("bn:2n", "fr") == ["château fort"]


def test_the_senses_with_most_votes_win_and_english_is_the_fall_back(write):
    rows = [f"{RIVER}\tdeu:lemma\tBank", f"{MONEY}\tdeu:lemma\tBank", f"{MONEY}\tdeu:lemma\tKasse"]
    rows += [f"{RIVER}\tfra:lemma\trive", f"{RIVER}\tfin:lemma\tx", f"{MONEY}\tfin:lemma\tx"]
    inventory = Inventory([write("a.tab", "\n".join(rows))])
    senses = [inventory.find_senses(word, "de") for word in ("Bank", "Kasse")]

    def select_first(_, options):
        return [next(iter(row), "") for row in options]

    votes, _ = collect_votes(
        inventory, senses, DE, [get_language("fr"), get_language("fi")], select_first
    )
    assert count_votes(votes, 2) == ([0], [2, 1])
    assert list(collect_votes(inventory, senses, DE, [get_language("fr")], select_first)[1]) == [
        EN.code
    ]


def test_scores_worked_out_on_paper(write, tmp_path):
    rows = [f"{RIVER}\tdeu:lemma\tUfer", f"{MONEY}\tdeu:lemma\tBank", "02787772-n\tdeu:lemma\tBank"]
    engine = Ufer(lexicons=write("a.tab", "\n".join(rows)))
    engine.language_model = PreferenceModel("Bank")
    key = write("key", "1 bank%1:14:00::\n2 dog%1:05:00:: dog%1:18:01::\n3 qqq%2:00:00::\n")
    data = write("a.xml", XML.format("en", "bank", "dog"))
    scores = evaluate_wsd(engine, data, key, predictions=tmp_path / "out", via=["de"])
    # bank: two senses, one of them gold; dog: no votes, so all seven, two of them gold
    assert vars(scores.by_pos["NOUN"]) == {
        "items": 2,
        "recall": 100,
        "jaccard": round(100 * (1 / 2 + 2 / 7) / 2, 2),
        "set_size": 4.5,
        "f1": 100,
        "first_sense_f1": 50,
        "not_first_accuracy": 100,
    }
    assert scores.all.f1 == 80  # precision 1, recall 2/3
    assert (tmp_path / "out").read_text() == "1 bank%1:14:00::\n2 dog%1:05:00::\n"


def test_predictions_do_not_depend_on_the_key(command, write, tmp_path, encoder):
    inventory = write("inventory.de.txt", "schloss#NOUN\tbn:1n\tbn:2n\nhund#NOUN\tbn:3n\n")
    data = write("a.xml", XML.format("de", "Schloss", "Hund"))
    options = ("--lexicon", inventory, "--encoder", encoder, "--json")
    runs = [
        command(
            "eval",
            "wsd",
            data,
            write("key", f"1 bn:{n}n\n"),
            "--predictions",
            tmp_path / f"p{n}",
            *options,
        )
        for n in (1, 2)
    ]
    assert sorted(json.loads(output)["all"]["f1"] for _, output, _ in runs) == [0, 100]
    assert (tmp_path / "p1").read_text() == (tmp_path / "p2").read_text()


def test_the_command_parses_the_data_once(command, write, encoder, monkeypatch):
    read = Mock(wraps=wsd.parse_xml)
    monkeypatch.setattr(wsd, "parse_xml", read)
    inventory = write("inventory.de.txt", "hund#NOUN\tbn:3n\n")
    files = write("a.xml", XML.format("de", "Schloss", "Hund")), write("key", "2 bn:3n\n")
    options = ("--lexicon", inventory, "--encoder", encoder)
    assert (command("eval", "wsd", *files, *options)[0], read.call_count) == (0, 1)


def test_probabilities_are_shared_out_over_a_words_senses(encoders, monkeypatch):
    monkeypatch.setattr("ufer.senses.labeller._MIN_RELATIVE_PROBABILITY", 0)
    (label,) = Ufer(**encoders).labeller.label(
        [TaggedWord(parse_marked_word("The *bank* fell."), "bank", "n")]
    )
    shares = [sense.probability for sense in label.senses]
    assert (len(shares), sum(shares), shares) == (
        10,
        pytest.approx(1),
        sorted(shares, reverse=True),
    )


def test_the_command_labels_lines_and_shows_the_votes(
    command, write, encoders, encoder, monkeypatch
):
    monkeypatch.setattr("ufer.senses.tagging._FUNCTION_WORD_THRESHOLD", 9)
    text = write("text", "Dogs. Riverbanks http://dog.example\n\nThe *riverbank* fell.\n")
    lexicon = write("a.tab", "09415584-n\tdeu:lemma\tUfer\n")
    options = (
        "--encoder",
        encoder,
        "--lexicon",
        lexicon,
        "--via",
        "de",
    )
    labels = list(map(json.loads, command("senses", text, "--json", *options)[1].splitlines()))
    assert [(row["line"], row["start"], row["lemma"]) for row in labels] == [
        (1, 0, "dog"),
        (1, 6, "riverbank"),
        (3, 4, "riverbank"),
    ]
    assert labels[2]["senses"][0]["votes"] == {"de": "Ufer"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "de"], "needs a wordnet"),
        (["--via", "fi"], "--via fi needs a wordnet"),
        (["--method", "cwlt"], "needs languages"),
    ],
)
def test_what_is_missing_is_named(command, write, arguments, message):
    assert message in command("senses", write("text", "dog"), *arguments)[2]
