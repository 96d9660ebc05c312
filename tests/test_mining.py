import random

import numpy as np
import pytest
import tiny
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError, Mining, Occurrence, Ufer
from ufer.experiments.systems import insert_markers
from ufer.lexicon import Lexicon
from ufer.mining import mapping
from ufer.mining.detection import induce_senses, merge_synsets
from ufer.mining.embedding_space import EmbeddingSpace
from ufer.mining.static_embeddings import StaticEmbeddings
from ufer.models.encoder import Encoder, normalize_vectors
from ufer.models.vectors import ContextVectors, VectorCache

BANK = "The dog sees the *bank*."


@pytest.fixture(scope="module")
def parallel(tmp_path_factory):
    path = tmp_path_factory.mktemp("parallel") / "pairs.tsv"
    path.write_text("\n".join(map("\t".join, tiny.build_toy_pairs())))
    return path


def write_vectors(write, name, words, matrix):
    rows = [" ".join([word, *map(str, row)]) for word, row in zip(words, matrix, strict=True)]
    return write(name, "\n".join([f"{len(rows)} {matrix.shape[1]}", *rows]))


@given(st.integers(0, 1000), st.integers(2, 12))
def test_the_map_recovers_a_known_rotation(seed, width):
    rng = np.random.default_rng(seed)
    rotation = np.linalg.qr(rng.normal(size=(width, width)))[0]
    source = normalize_vectors(rng.normal(size=(80, width)))
    assert mapping.fit_rotation(source, source @ rotation) == pytest.approx(rotation, abs=1e-4)
    fitted = mapping.fit_map(source[:60], source[:60] @ rotation)
    assert source[60:] @ fitted.source == pytest.approx(
        source[60:] @ rotation @ fitted.target, abs=1e-3
    )


def test_meeting_in_the_middle_closes_what_a_rotation_leaves():
    rng = np.random.default_rng(0)
    source = normalize_vectors(rng.normal(size=(200, 8)))
    target = normalize_vectors(source @ rng.normal(size=(8, 8)))
    fitted = mapping.fit_map(source, target)
    rotated = np.linalg.norm(source @ mapping.fit_rotation(source, target) - target)
    assert np.linalg.norm(source @ fitted.source - target @ fitted.target) < rotated / 2


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize("method", ["cmbt", "cmbt+"])
def test_five_sentences_are_mined_for_an_occurrence(parts, parallel, method, mapped):
    engine = Ufer(**parts, parallel=parallel, mining=Mining(map=mapped, lean=0))
    translations = engine.word("The cat sees the *dog*.", method).translations
    assert sum(len(translation.examples) for translation in translations) == 5
    assert not mapped or "Hund" in [translation.word for translation in translations[:3]]


def mine_with_embeddings(parts, write, monkeypatch, ding, embeddings):
    """Return cmbt+'s mined words for a query of (1, 0), given each candidate's embeddings."""
    samples = {
        word: ContextVectors(
            [Occurrence(f"{word} {n}", 0, len(word)) for n in range(len(rows))],
            normalize_vectors(np.array(rows)),
        )
        for word, rows in embeddings.items()
    }
    monkeypatch.setattr(VectorCache, "embed_contexts", lambda *_: samples)
    monkeypatch.setattr(EmbeddingSpace, "project_target", lambda _, vectors: vectors)
    monkeypatch.setattr(EmbeddingSpace, "embed_source", lambda *_: np.array([[1.0, 0.0]]))
    engine = Ufer(**parts | {"lexicons": [write("ding.txt", ding)]})
    return [t.word for t in engine.word(BANK, "cmbt+").translations for _ in t.examples]


@pytest.mark.parametrize(("first", "second"), [("Bank", "Ufer"), ("Ufer", "Bank")])
def test_cmbt_plus_prefers_the_prominent_translation_unless_the_context_differs(
    parts, write, monkeypatch, first, second
):
    ding = f"{first} {{f}}; {second} {{f}} :: bank\n"
    similar, orthogonal = [[1.0, 0.0]] * 5, [[0.0, 1.0]] * 5
    for embeddings, expected in (
        ({first: similar, second: similar}, first),
        ({first: orthogonal, second: similar}, second),
    ):
        assert mine_with_embeddings(parts, write, monkeypatch, ding, embeddings) == [expected] * 5


def test_cmbt_plus_does_not_mine_an_atypical_occurrence(parts, write, monkeypatch):
    embeddings = {"Bank": [[1.0, 0.0], *[[0.0, 1.0]] * 9], "Ufer": [[1.0, 0.5]] * 5}
    ding = "Bank {f} :: bank\nUfer {n} :: bank\n"
    assert mine_with_embeddings(parts, write, monkeypatch, ding, embeddings) == ["Ufer"] * 5


def test_cmbt_keeps_to_its_vocabulary(parts):
    engine = Ufer(**parts, mining=Mining(vocabulary=2))
    allowed = {word for word, _ in engine.corpus.list_frequent_lemmas(2)}
    assert {t.word for t in engine.word(BANK, "cmbt").translations} <= allowed


def test_all_plus_mines_for_every_listed_translation(engine):
    translations = engine.word(BANK, "all+").translations
    assert {t.word: len(t.examples) for t in translations} == {"Bank": 1, "Ufer": 1}


def test_bwe_translates_a_word_that_the_parallel_text_lacks(parts, parallel, write):
    pairs = [(a, b) for a, (b, _) in tiny.NOUNS.items() if a.islower()] + [("shore", "Ufer")]
    matrix = np.random.default_rng(0).normal(size=(len(pairs), 3))
    files = (
        write_vectors(write, "en.vec", [a for a, _ in pairs], matrix),
        write_vectors(write, "de.vec", [b for _, b in pairs], -matrix[:, ::-1]),
    )
    engine = Ufer(**parts, parallel=parallel, mining=Mining(vectors=files))
    assert engine.word("The *shore*.", "bwe").translations[0].word == "Ufer"
    with pytest.raises(InputError, match="needs parallel text"):
        Ufer(**parts).word(BANK, "bwe")


def test_synsets_merge_where_translations_overlap(write):
    ding = "Bank {f}; Kasse {f} :: bank\nKasse {f}; Institut {n} :: bank\nUfer {n} :: bank\n"
    senses = merge_synsets(Lexicon([write("ding", ding)], EN, DE), "bank")
    assert senses == [{"Bank", "Kasse", "Institut"}, {"Ufer"}]


def test_senses_are_induced_from_a_words_neighbours(write):
    rng = np.random.default_rng(0)
    centres = np.eye(12)[:4]
    words = [f"q{'abcd'[group]}{a}{b}" for group in range(4) for a in "klmno" for b in "pqrst"]
    matrix = np.vstack(
        [centres[0] + centres[1], centres.repeat(25, axis=0) + rng.normal(0, 0.02, (100, 12))]
    )
    vectors = StaticEmbeddings(write_vectors(write, "v", ["bank", *words], matrix), EN, 1000)
    assert {frozenset(word[1] for word in sense) for sense in induce_senses(vectors, "bank")} == {
        frozenset("a"),
        frozenset("b"),
    }


def test_markers_replace_an_aligned_pair_in_a_share_of_the_pairs():
    pairs = tiny.build_toy_pairs(
        {noun: facts for noun, facts in tiny.NOUNS.items() if noun.islower()}
    )
    changed = [
        (old, new)
        for old, new in zip(pairs, insert_markers(pairs, 0.1, EN, DE), strict=True)
        if old != new
    ]
    assert len(changed) == len(pairs) // 10
    for _, (source, target) in changed:
        assert source.split().index(next(w for w in source.split() if "[MARK]" in w)) == target[
            : target.index("[MARK]")
        ].count(" ")


def test_marked_pairs_are_spread_through_the_first_epoch():
    pairs = tiny.build_toy_pairs(
        {noun: facts for noun, facts in tiny.NOUNS.items() if noun.islower()}
    )
    epoch = random.Random(0).sample(insert_markers(pairs, 0.2, EN, DE), len(pairs))
    assert any("[MARK]" in source for source, _ in epoch[len(epoch) // 2 :])


def test_a_range_of_layers_is_their_mean(encoder, monkeypatch):
    monkeypatch.setattr("ufer.models.checkpoint.has_bfloat16", lambda: False)
    first, second, both = (
        Encoder.from_name(f"{encoder}:{n}").encode(["The dog.", "A"])[0].vectors
        for n in ("1", "2", "1-2")
    )
    assert both == pytest.approx((first + second) / 2, abs=0.05)


@pytest.mark.parametrize(
    ("method", "origins"),
    [
        ("all+", ["mined", "parallel", "held out"]),
        ("random", ["mined", "parallel", "held out"]),
        ("gold", ["gold", "held out"]),
    ],
)
def test_adapt_trains_with_each_kind_of_method(
    parts, reverse, parallel, write, tmp_path, method, origins
):
    engine = Ufer(**parts, parallel=parallel)
    options = {"method": method, "reverse_model": reverse, "detect": "synsets"}
    summary = engine.adapt(write("text", "The dog sees the bank.\n"), tmp_path / "run", **options)
    assert list(summary.pairs) == origins
    assert summary.training["epoch"] > 0
