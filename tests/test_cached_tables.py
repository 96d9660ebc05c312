"""The tables that ufer keeps in the cache give the results of the libraries they come from."""

import pytest
import simplemma
from conftest import DE
from hypothesis import given
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ufer.runtime.string_table import StringTable
from ufer.text.identification import load_identifier
from ufer.text.languages import is_known
from ufer.text.words import lemmatize


def test_a_string_table_is_a_mapping_that_is_built_once():
    items = {"Straße": "a", "1": "", "01": "b\nc"}
    assert dict(StringTable("test-table", items.items)) == items
    table = StringTable("test-table", None)
    assert (len(table), table.get("1"), table.get("straße", "none")) == (3, "", "none")
    assert "\udc80" not in table
    with pytest.raises(KeyError):
        table["2"]


def test_a_table_that_is_damaged_while_open_is_built_again(cache):
    items = {str(number): "value" for number in range(5000)}
    table = StringTable("damaged-table", items.items)
    path = cache / "damaged-table.sqlite"
    path.write_bytes(bytes(path.stat().st_size))
    assert table["4321"] == "value"


@given(
    st.lists(
        st.sampled_from(["Häuser", "ha\u0308user", "ging", "ver", "-", "en", "'s", "X"]), min_size=1
    ).map("".join)
)
def test_lemmas_are_those_of_simplemma(word):
    assert lemmatize(word, DE) == simplemma.lemmatize(word, "de")
    assert is_known(word, DE) == simplemma.is_known(word, "de")


def test_language_scores_are_those_of_py3langid():
    text = "Die Brücke wurde im letzten Winter erneuert."
    scores = dict(load_identifier().rank(text))
    expected = dict(LanguageIdentifier.from_model_file(MODEL_FILE).rank(text))
    assert scores == pytest.approx({code: expected[code] for code in scores}, rel=1e-4)
    assert max(scores, key=scores.get) == "de"
