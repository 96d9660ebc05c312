import pytest
import tiny
from conftest import DE, EN, FR
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM

from ufer import ModelError
from ufer.models.training import Trainer
from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator

PAIRS = dict(pair for pair in tiny.build_toy_pairs() if "[" not in pair[0] and "X1" not in pair[0])


@pytest.fixture(scope="module")
def translator(forward):
    return Translator(forward, EN, DE)


@given(
    st.lists(
        st.tuples(st.sampled_from(sorted(PAIRS)), st.sampled_from([" ", "  ", "\t"])), max_size=40
    )
)
def test_every_sentence_of_a_line_is_translated_with_its_spacing(translator, parts):
    line = " " + "".join(sentence + space for sentence, space in parts)
    expected = " " + "".join(PAIRS[sentence] + space for sentence, space in parts)
    assert translator.translate_lines(["", line, "12 - 3"]) == ["", expected, "12 - 3"]


@given(st.text("{}<>東é😀²½", min_size=1, max_size=5))
def test_characters_that_the_model_lacks_come_through(translator, unknown_text):
    assert translator.translate_lines([f"The dog sees the {unknown_text}."]) == [
        f"Der Hund sieht das {unknown_text}."
    ]


def test_word_alignments_have_a_distribution_over_source_words_for_each_target_word(translator):
    pairs = [("The dog sees the cat.", "Der Hund sieht."), ("dog " * 200, "Hund"), ("The dog.", "")]
    alignment, too_long, empty = translator.align_words(pairs)
    assert alignment.shape == (3, 5)
    assert alignment.sum(axis=1) == pytest.approx(1)
    assert too_long is None
    assert empty.shape == (0, 2)


def test_a_draft_is_aligned_without_decoding_it_again(forward, monkeypatch):
    pair, translator = next(iter(PAIRS.items())), Translator(forward, EN, DE)
    translator._sample_coverage = 1e-6  # attention is read only if coverage is checked
    [expected] = translator.align_words([pair])
    assert translator.translate([pair[0]]) == [pair[1]]
    monkeypatch.setattr(translator, "_model", None)
    assert translator.align_words([pair])[0] == pytest.approx(expected, abs=1e-4)


def test_output_with_too_little_coverage_is_rejected(forward):
    translator, sentence = Translator(forward, EN, DE), "The dog sees the cat."
    translator._sample_coverage = 3  # so that no attention reaches the threshold
    assert translator.decode([sentence]) == [PAIRS[sentence]]
    [(text, [warning])] = translator.draft([sentence])
    assert (text, warning.kind) == (sentence, "untranslated")


def test_a_word_too_long_for_the_model_is_kept_with_a_warning(translator):
    word = "abc" * 2000
    [(text, [warning])] = translator.draft([word])
    assert (text, warning.kind) == (word, "untranslated")


@pytest.mark.parametrize(
    ("build", "source_start", "target_start"),
    [
        (tiny.create_m2m100, ["__en__"], ["__de__"]),
        (tiny.create_nllb, ["eng_Latn"], ["deu_Latn"]),
        (tiny.create_t5, None, []),
        (
            lambda path: tiny.create_marian(path, "en", "gmw", tags=[">>deu<<", ">>nld<<"]),
            [">>deu<<"],
            [],
        ),
    ],
    ids=["m2m100", "nllb", "t5", "multilingual marian"],
)
def test_each_family_is_prompted_and_trained_as_it_is_run(
    tmp_path, build, source_start, target_start
):
    translator = Translator(build(tmp_path / "old"), EN, DE)
    tokens = translator.vocabulary.tokenize_source("The dog.")
    if source_start:
        assert tokens[:1] == source_start
    else:
        assert translator.vocabulary.detokenize(tokens) == "to German: The dog."
    assert translator.vocabulary.tokenize_target("") == target_start
    pair = TrainingPair("The dog.", "Der Hund.", ((4, 8),))
    trainer = Trainer(translator)
    for _ in range(120):
        trainer.update_weights(trainer.build_batches([pair]), 3e-2)
    trainer.export_model(tmp_path / "new")
    AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "new")
    assert Translator(tmp_path / "new", EN, DE).translate_lines(["The dog."]) == ["Der Hund."]


def test_pairs_that_a_model_does_not_know(forward, encoder, tmp_path):
    for model in (forward, tiny.create_nllb(tmp_path / "nllb"), tiny.create_t5(tmp_path / "t5")):
        with pytest.raises(ModelError, match="cannot translate English to French"):
            Translator(model, EN, FR)
    with pytest.raises(ModelError, match="cannot translate German to English"):
        Translator(forward, DE, EN)
    with pytest.raises(ModelError, match="no translation model"):
        Translator(encoder, EN, DE)
    with pytest.raises(ModelError, match="not a model directory"):
        Translator(tmp_path, EN, DE)
