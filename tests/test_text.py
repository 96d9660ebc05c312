import pytest
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError
from ufer.text.faults import is_broken
from ufer.text.languages import LANGUAGES, get_language, measure_known_share
from ufer.text.marking import parse_marked_word
from ufer.text.protection import mask
from ufer.text.samples import get_sample_sentence
from ufer.text.sentences import split_sentences, split_to_fit
from ufer.text.words import WORD, find_words

prose = st.lists(
    st.sampled_from(["Dr.", "He", "left.", '"Go!"', " ", "  ", ",", "X1", "é", "\t"])
).map("".join)


@given(prose | st.text())
def test_sentences_join_to_the_line(text):
    assert "".join(split_sentences(text, EN)) == text


@given(prose | st.text(), st.integers(1, 30))
def test_parts_join_to_the_sentence(text, limit):
    assert "".join(split_to_fit(text, lambda part: len(part) <= limit)) == text


def test_sentences_are_found():
    assert split_sentences("Dr. Smith left.  She stayed.", EN) == [
        "Dr. Smith left.  ",
        "She stayed.",
    ]


@given(prose, st.integers(0, 4))
def test_a_window_keeps_its_word(text, width):
    for word in find_words(text):
        window = word.window(width + 1)
        assert window.word == word.word
        assert len(WORD.findall(window.sentence)) <= 2 * width + 3


@given(st.lists(st.sampled_from(["{a}", "X1", "word", "☃"]), max_size=14))
def test_masked_spans_come_back(words):
    text = " ".join(words)
    starts = [sum(len(w) + 1 for w in words[:i]) for i in range(len(words))]
    masked = mask(
        text, [(s, s + len(w)) for s, w in zip(starts, words, strict=True) if w in "{a}☃"]
    )
    assert "☃" not in masked.text
    assert masked.restore(masked.text) == text


def test_a_lost_or_doubled_placeholder_is_noticed():
    masked = mask("a {b}", [(2, 5)])
    assert masked.restore("a") is None
    assert masked.restore("X1 X1") is None


@pytest.mark.parametrize("bad", ["", "Er.", "Er ging " + "und ging " * 8, "Er ging" + "." * 40])
def test_broken_translations(bad):
    source = "He went to the station and bought a ticket."
    assert is_broken(source, bad)
    assert not is_broken(source, "Er ging zum Bahnhof und kaufte eine Karte.")


def test_languages():
    assert {get_language(name) for name in ("de", "DE", "deu", "German", "de_AT")} == {DE}
    assert all(get_sample_sentence(lang) for lang in LANGUAGES)
    assert measure_known_share(["Haus", "geht"], DE) == 1
    with pytest.raises(InputError, match="unknown or unsupported language 'xx'"):
        get_language("xx")


def test_marked_words():
    word = parse_marked_word("We sat on the *bank*.")
    assert (word.sentence, word.word) == ("We sat on the bank.", "bank")
    assert parse_marked_word("two *bank*s").word == "banks"
    for bad in ("no mark", "*two* *marks*"):
        with pytest.raises(InputError, match="exactly one word"):
            parse_marked_word(bad)
