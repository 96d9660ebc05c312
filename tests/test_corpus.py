import numpy as np
import pytest
import tiny
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError
from ufer.corpus import Corpus, read_pairs
from ufer.models.encoder import Encoder
from ufer.models.vectors import VectorCache


def test_sentences_are_found_by_lemma_and_letter_case(write):
    text = "Häuser stehen.\n\nDas Haus-Tor.\nSie wachen hier.\nDie Wache schläft.\nDas Rathaus."
    corpus = Corpus(write("c", text), DE)
    assert corpus.size == 5
    assert {use.word for use in corpus.find_occurrences("Haus", 9)} == {"Häuser", "Haus"}
    assert [use.marked() for use in corpus.find_occurrences("Wache", 9)] == ["Die *Wache* schläft."]
    assert corpus.find_occurrences('" OR *', 9) == []


@given(st.integers(1, 40), st.integers(0, 40))
def test_a_smaller_draw_starts_a_larger_one(corpus, limit, extra_count):
    index = Corpus(corpus, DE)
    assert (
        index.find_occurrences("Ufer", limit)
        == index.find_occurrences("Ufer", limit + extra_count)[:limit]
    )


def test_a_changed_corpus_is_indexed_again(write):
    assert Corpus(write("c", "Der Hund läuft."), DE).count_lemma("Hund") == 1
    assert Corpus(write("c", "Der Baum läuft."), DE).count_lemma("Hund") == 0


def test_a_damaged_index_is_built_again(write, cache):
    path = write("c", "Der Hund schläft heute.")
    name = f"corpus-{Corpus(path, DE).fingerprint}.sqlite"
    (cache / name).write_bytes(b"damaged" * 999)
    assert Corpus(path, DE).count_lemma("Hund") == 1


def test_the_wrong_language_or_no_text_is_refused(corpus, write):
    with pytest.raises(InputError, match="not in English"):
        Corpus(corpus, EN)
    with pytest.raises(InputError, match="holds no text"):
        Corpus(write("c", "\n"), DE)


def test_vectors_are_kept_for_one_encoder_only(corpus, encoder, tmp_path, monkeypatch):
    occurrences = {"Ufer": Corpus(corpus, DE).find_occurrences("Ufer", 15)}
    first = VectorCache(Encoder(encoder)).embed_contexts(occurrences)["Ufer"].words
    for other in (Encoder(tiny.create_bert(tmp_path, seed=1)), Encoder(encoder, layer=1)):
        assert not np.allclose(VectorCache(other).embed_contexts(occurrences)["Ufer"].words, first)
    monkeypatch.delattr(Encoder, "encode")
    assert np.array_equal(
        VectorCache(Encoder(encoder)).embed_contexts(occurrences)["Ufer"].words, first
    )


def test_every_word_of_a_long_text_has_a_vector(encoder):
    text = "Der Hund sieht die Katze. " * 200
    (encoded,) = Encoder(encoder).encode([text])
    assert encoded.pool_span(len(text) - 7, len(text) - 2).any()


def test_pairs(write):
    assert list(read_pairs(write("p", "a\tb\r\n\r\nc\td\t\n"))) == [("a", "b"), ("c", "d")]
    with pytest.raises(InputError, match="line 2: expected a sentence, a tab"):
        list(read_pairs(write("p", "a\tb\nc\n")))
