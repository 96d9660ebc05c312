"""What a GPU would run, as far as a CPU can stand in for one."""

import numpy as np
import pytest
import torch
from conftest import DE, EN
from hypothesis import given
from hypothesis import strategies as st

from ufer.models.hardware import get_inference_device
from ufer.models.search import NearestNeighborIndex
from ufer.models.training import Trainer
from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator

PAIRS = [
    TrainingPair(f"The dog sees the {n}.", f"Der Hund sieht das Ufer {n}.", ((19, 23),))
    for n in "abcde"
]


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])  # the second takes the path of a GPU
@given(seed=st.integers(0, 99), queries=st.integers(1, 300), count=st.integers(1, 9))
def test_search_finds_the_highest_products(device, seed, queries, count):
    keys, asked = np.split(np.random.default_rng(seed).random((9 + queries, 4), np.float32), [9])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ufer.models.search.get_torch_device", lambda: device)
        products, rows = NearestNeighborIndex(keys).find_nearest(asked, count)
    expected = -np.sort(-asked @ keys.T)[:, :count]
    np.testing.assert_allclose(products, expected, atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(asked @ keys.T, rows, 1), expected, atol=1e-5)


def trainer_with_room(forward, monkeypatch, room):
    monkeypatch.setattr("ufer.models.training.has_bfloat16", lambda: False)
    trainer = Trainer(Translator(forward, EN, DE))
    losses = trainer._compute_losses

    def within_memory(batch, *rest):
        if len(batch) > room:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return losses(batch, *rest)

    trainer._compute_losses = within_memory
    return trainer


def test_training_learns_the_same_when_memory_runs_out(forward, monkeypatch):
    results = []
    for room in (5, 2):
        trainer = trainer_with_room(forward, monkeypatch, room)
        before = trainer.update_weights(trainer.build_batches(PAIRS), 1e-3)
        results.append([before, trainer.compute_loss(PAIRS, is_focus_only=False)])
    assert results[1] == pytest.approx(results[0], rel=1e-3)


def test_training_stops_if_not_even_one_pair_fits(forward, monkeypatch):
    trainer = trainer_with_room(forward, monkeypatch, 0)
    with pytest.raises(torch.OutOfMemoryError):
        trainer.update_weights(trainer.build_batches(PAIRS), 1e-3)


def test_a_reloaded_model_gives_the_trained_logits(forward, monkeypatch, tmp_path):
    trainer = trainer_with_room(forward, monkeypatch, len(PAIRS))
    trainer.update_weights(trainer.build_batches(PAIRS), 1e-2)
    trainer.export_model(tmp_path)
    reloaded = Translator(tmp_path, EN, DE).checkpoint.load_pytorch_model(
        "AutoModelForSeq2SeqLM", training=True
    )
    ids = torch.tensor([[5, 6, 7, 0]])
    expected, actual = (
        model.eval()(input_ids=ids, decoder_input_ids=ids).logits
        for model in (trainer._model, reloaded)
    )
    torch.testing.assert_close(actual, expected)


@pytest.mark.parametrize(("is_installed", "expected"), [(True, "cuda"), (False, "cpu")])
def test_a_gpu_is_used_only_with_cublas_12(is_installed, expected, monkeypatch, tmp_path, caplog):
    library = tmp_path / "nvidia/cublas/lib/libcublas.so.12"
    library.parent.mkdir(parents=True)
    library.touch()

    def load_library(path, **_):
        if not (is_installed and path == str(library)):
            raise OSError(path)

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("ctypes.CDLL", load_library)
    assert get_inference_device.__wrapped__() == expected
    assert ("pip install nvidia-cublas-cu12" in caplog.text) != is_installed


def test_the_loss_sets_a_word_against_its_rivals(forward):
    trainer = Trainer(Translator(forward, EN, DE))

    def compute_penalty(word, rival):
        target = f"Der Hund sieht die {word}."
        pair = TrainingPair("The dog sees the bank.", target, ((19, len(target) - 1),))
        plain, contrasted = (
            trainer.compute_loss([pair._replace(rivals=rivals)], is_focus_only=True)
            for rivals in ((), ((rival,),))
        )
        return contrasted - plain

    assert compute_penalty("Blume", "Bank") > 10 * compute_penalty("Bank", "Blume") >= 0
    assert compute_penalty("Bank", "Bank") == 0
