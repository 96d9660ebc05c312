import hashlib
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError, Ufer
from ufer.downloads import wiktionary
from ufer.morphology import Lexeme
from ufer.text.marking import parse_marked_word
from ufer.wsd.embeddings import (
    SHIPPED_VECTORS,
    MarkedText,
    SenseEmbedder,
    normalize_marked_texts,
    parse_marked_text,
)
from ufer.wsd.entries import find_entry_faults, parse_entry, split_entries
from ufer.wsd.instances import find_instances
from ufer.wsd.sense_dictionary import SenseDictionary

ENTRIES = """\
# arm
phrases: twist someone's arm

n | limb | general | 80 | a limb
de: Arm/m
- Her *arm* hurt.

n | weapon | military | 15 | weapons
de: Waffen/p
- They bear *arms*.
- Lay down your *arms*.

v | weapon | military | 5 | to give weapons
de: bewaffnen, ~auf|rüsten
- They *armed* the guards.

# give up

v | quit | general | 100 | to stop trying
de: auf|geben
- She *gave* it *up*.

# match case

label | case | computing | 100 | a search option
de: Groß-/Kleinschreibung beachten
- A check box of the search dialog
"""
TABLE = """\
# English :: Italian dictionary extracted from http://en.wiktionary.org/
bank {n} (edge of river or lake) :: riva {f}, [vulgar] zzz {m}
bank {n} (institution that keeps and lends money) :: banca {f}
bank {n} (see) SEE: other ::
"""


@pytest.fixture(scope="module")
def dictionary(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dictionary")
    (directory / "a.txt").write_text(ENTRIES, "utf-8")
    return SenseDictionary(directory)


def test_every_shipped_entry_is_complete():
    assert [fault for entry in SenseDictionary() for fault in find_entry_faults(entry)] == []


def test_the_shipped_vectors_belong_to_the_shipped_entries():
    """If this fails, run tools/build_sense_vectors.py."""
    keys = set(np.load(SHIPPED_VECTORS)["keys"].astype(str))
    senses = [sense for entry in SenseDictionary() for sense in entry.senses]
    assert sum(sense.vector_key in keys for sense in senses) >= 0.99 * len(senses)


def test_translations_are_parsed(dictionary):
    assert dictionary.get_entry("arm").senses[2].lexemes["de"] == (
        Lexeme("bewaffnen"),
        Lexeme("aufrüsten", is_proposable=False, particle="auf"),
    )
    (label,) = dictionary.get_entry("match case").senses[0].lexemes["de"]
    assert label.lemma == "Groß-/Kleinschreibung beachten"


@pytest.mark.parametrize(
    ("line", "message"),
    [("n | a | sports | 5 | x", "a.txt:3: domain 'sports'"), ("Arm", "a.txt:3: expected 'pos")],
)
def test_a_malformed_line_is_named(line, message):
    (entry,) = split_entries(f"# arm\n\n{line}\n", "a.txt")
    with pytest.raises(InputError, match=message):
        parse_entry(entry)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Her arm hurt.", [("arm", ["arm.1", "arm.3"])]),
        ("They armed him.", [("armed", ["arm.3"])]),
        ("The arms' weight", [("arms", ["arm.1", "arm.2", "arm.3"])]),
        ("He gave the arm up.", [("gave the arm up", ["give up.1"]), ("arm", ["arm.1", "arm.3"])]),
        ("Give me time, up there.", []),
        ("They match case and all.", []),
    ],
)
def test_a_form_has_only_the_senses_that_it_can_have(dictionary, sentence, expected):
    instances = find_instances(dictionary, sentence)
    assert [(i.word.word, [sense.id for sense in i.senses]) for i in instances] == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "He twisted my arm.",
        "We use Arm chips.",
        "Run --arm now.",
        "An arm-length pole",
        "See 24arm now.",
    ],
)
def test_names_identifiers_and_fixed_phrases_are_fixed(dictionary, sentence):
    assert [instance.is_fixed for instance in find_instances(dictionary, sentence)] == [True]


def test_a_label_sense_needs_a_whole_ui_string(dictionary):
    (instance,) = find_instances(dictionary, "Match Case", is_ui_string=True)
    assert (instance.senses[0].pos, instance.is_fixed) == ("label", False)


@given(st.lists(st.sampled_from(["arm", "Arms", "gave", "up", "'s", "İ", "-", ",", " ", "’"])))
def test_instances_have_valid_spans(dictionary, pieces):
    sentence = "".join(pieces)
    for instance in find_instances(dictionary, sentence):
        assert all(sentence[start:end][0].isalpha() for start, end in instance.spans)
        assert instance.word[1:] == (instance.spans[0][0], instance.spans[-1][1])


def test_marks_of_a_split_phrase_are_removed():
    assert parse_marked_text("She *gave* it *up*.") == ("She gave it up.", ((4, 8), (12, 14)))


def test_only_an_edited_sense_is_encoded_again(dictionary, encoder, tmp_path, monkeypatch):
    SenseEmbedder(str(encoder)).load_sense_vectors(dictionary.get_entry("arm").senses)
    (tmp_path / "a.txt").write_text(ENTRIES.replace("Her *arm* hurt", "His *arm* broke"), "utf-8")
    embedder, encoded = SenseEmbedder(str(encoder)), []
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: encoded.extend(texts) or embed(texts))
    embedder.load_sense_vectors(SenseDictionary(tmp_path).get_entry("arm").senses)
    assert [text.sentence for text in encoded] == ["His arm broke."]


@pytest.mark.parametrize(
    ("text", "word"),
    [("*Sign in*", "Sign in"), ("It is *read-only*.", "read-only"), ("Press **any** *key*", "key")],
)
def test_phrases_can_be_marked(text, word):
    assert parse_marked_word(text).word == word


def test_word_needs_no_corpus_or_lexicon_and_answers_unknown_words(encoder):
    bank, unknown = Ufer(encoder=encoder).words(["On the *bank*.", "A *zzyzx* here."])
    assert {"Bank", "Ufer"} <= {translation.word for translation in bank.translations}
    assert 0.5 < sum(sense.probability for sense in bank.senses) < 1
    assert all(sense.gloss and sense.examples for sense in bank.senses)
    assert unknown.senses == ()


def test_wiktionarys_rows_are_linked_to_senses(encoder, write):
    choice = Ufer("en", "it", lexicons=write("t", TABLE), encoder=encoder).word("On the *bank*.")
    glosses = {t.word: sense.gloss for sense in choice.senses for t in sense.translations}
    assert glosses.keys() == {"riva", "banca"}
    assert "river" in glosses["riva"]
    assert "money" in glosses["banca"]


def test_a_table_of_another_language_is_refused(encoder, write):
    with pytest.raises(InputError, match="English-Italian table"):
        Ufer(lexicons=write("t", TABLE), encoder=encoder).word("On the *bank*.")


@pytest.mark.parametrize("is_intact", [True, False])
def test_a_table_is_downloaded_on_first_use_and_verified(
    encoder, serve_http, monkeypatch, tmp_path, is_intact
):
    checksum = hashlib.sha256(TABLE.encode()).hexdigest()
    monkeypatch.setitem(wiktionary.TABLES, "it", ("it", checksum))
    monkeypatch.setattr("ufer.downloads.storage.get_download_directory", lambda: tmp_path)
    data = TABLE.encode() + b"x" * (not is_intact)
    monkeypatch.setenv("UFER_MIRROR", serve_http(lambda *_: (200, data)))
    engine = Ufer("en", "it", encoder=encoder)
    if is_intact:
        assert engine.word("On the *bank*.").translations
    else:
        with pytest.raises(InputError, match=r"SHA-256.*--lexicon"):
            engine.word("On the *bank*.")
        assert not list(tmp_path.iterdir())


class Oracle:
    """Prefers the word of the sense whose example it is shown or, if it knows nothing, any."""

    def __init__(self, knows):
        self.fingerprint, self._knows = f"oracle-{knows}", knows
        self._words = {
            example.replace("*", "").replace('"', "'"): sense.lexemes["de"][0].lemma
            for entry in SenseDictionary()
            for sense in entry.senses
            for example in sense.examples
        } | {"On the bank.": "Ufer"}

    def score(self, queries):
        return [[self._score(prompt, word) for word in words] for prompt, words in queries]

    def _score(self, prompt, word):
        if self._knows:
            return -1 - (self._words.get(prompt.split('"')[1]) != word)
        return -1 - zlib.crc32((word + prompt).encode()) % 9


@pytest.mark.parametrize("knows", [True, False])
def test_a_language_model_counts_only_if_it_passes_its_test(encoder, knows):
    engine = Ufer(encoder=encoder)
    engine.language_model = Oracle(knows)
    with_model, without = (
        {t.word: t.probability for t in e.word("On the *bank*.").translations}
        for e in (engine, Ufer(encoder=encoder))
    )
    assert with_model["Ufer"] > without["Ufer"] if knows else with_model == without


def test_normalizing_moves_marked_words_off_the_start_and_off_quotes():
    sentence = 'Seals eat "fish" here.'
    spans = [(0, 5), (6, 9), (11, 15), (17, 21)]
    padded = normalize_marked_texts([MarkedText(sentence, (span,)) for span in spans])
    assert {text.sentence for text in padded} == {'So, seals eat fish" here.'}
    words = [text.sentence[slice(*text.spans[0])] for text in padded]
    assert words == ["seals", "eat", "fish", "here"]
    unchanged = [MarkedText(sentence, (spans[1],))]
    assert normalize_marked_texts(unchanged) == unchanged
