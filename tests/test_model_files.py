"""The file layouts of the default models' repositories, and tokenizing without transformers."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import sentencepiece
import tiny
import torch
import transformers
from conftest import DE, EN
from huggingface_hub.utils import filter_repo_objects
from hypothesis import given
from hypothesis import strategies as st

from ufer import ModelError, Ufer, defaults
from ufer.models.checkpoint import Checkpoint
from ufer.models.translator import Translator
from ufer.text.languages import get_language

SOURCE, TRANSLATION = "The dog sees the cat.", "Der Hund sieht die Katze."
OTHER_FRAMEWORKS = ("tf_model.h5", "rust_model.ot", "flax_model.msgpack")


@pytest.fixture
def publish_model(monkeypatch, tmp_path):
    """Return a function that puts a directory on a mock hub, and returns its future snapshot."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))

    def publish_model(name, directory):
        repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
        snapshot = repository / "snapshots" / tmp_path.name

        def download(requested_name, allow_patterns, revision=None):
            assert requested_name == name
            snapshot.mkdir(parents=True, exist_ok=True)
            (repository / "refs").mkdir(exist_ok=True)
            (repository / "refs/main").write_text(snapshot.name)
            file_names = [path.name for path in directory.iterdir()]
            for file_name in filter_repo_objects(file_names, allow_patterns=allow_patterns):
                shutil.copy(directory / file_name, snapshot)
            return str(snapshot)

        monkeypatch.setattr("huggingface_hub.snapshot_download", download)
        return snapshot

    return publish_model


def build_repository(original, directory, file_names, tokenizer_config, dtype=torch.float32):
    """Copy a model with only `file_names`, PyTorch's weights and a minimal tokenizer_config."""
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(original, dtype=dtype)
    model.save_pretrained(directory)
    torch.save(model.state_dict(), directory / "pytorch_model.bin")
    if dtype == torch.float32:  # the older repositories
        (directory / "model.safetensors").unlink()
    for name in file_names:
        shutil.copy(original / name, directory)
    for name in (*OTHER_FRAMEWORKS, "README.md"):
        (directory / name).write_bytes(b"unused")
    (directory / "tokenizer_config.json").write_text(json.dumps(tokenizer_config))
    return directory


@pytest.mark.parametrize(
    ("languages", "dtype", "weights"),
    [
        (("en", "de"), torch.float32, "pytorch_model.bin"),
        (("eng", "deu"), torch.float16, "model.safetensors"),
    ],
    ids=["opus-mt", "opus-mt-tc-big"],
)
def test_opus_mt_is_downloaded_once_with_one_copy_of_its_weights(
    forward, publish_model, tmp_path, monkeypatch, languages, dtype, weights
):
    file_names = ("source.spm", "target.spm", "vocab.json")
    tokenizer_config = dict(zip(("source_lang", "target_lang"), languages, strict=True))
    repository = build_repository(forward, tmp_path / "remote", file_names, tokenizer_config, dtype)
    snapshot = publish_model("Helsinki-NLP/opus-mt-en-de", repository)
    assert Ufer("en", "de").translate(SOURCE, plain=True) == TRANSLATION
    downloaded = {path.name for path in snapshot.iterdir() if path.suffix != ".json"}
    assert downloaded == {"source.spm", "target.spm", weights}
    monkeypatch.setattr("huggingface_hub.snapshot_download", None)
    assert Ufer("en", "de").translate(SOURCE, plain=True) == TRANSLATION


def test_m2m100_has_its_tags_though_no_file_lists_them(publish_model, tmp_path):
    original = tiny.create_m2m100(tmp_path / "original")
    file_names = ("sentencepiece.bpe.model", "vocab.json")
    tokenizer_config = {"src_lang": None, "tgt_lang": None, "tokenizer_file": None}
    repository = build_repository(original, tmp_path / "remote", file_names, tokenizer_config)
    publish_model(defaults.MULTILINGUAL_MODEL, repository)
    translator = Ufer("en", "pl").translator
    assert translator.vocabulary.tokenize_source(SOURCE)[0] == "__en__"
    assert translator.vocabulary.target_tags == ["__pl__"]
    [log_probabilities] = translator.score([(SOURCE, "Der")])
    assert len(log_probabilities) == len(translator.vocabulary.tokenize_target("Der")) + 1


@pytest.mark.parametrize(
    ("names", "tags", "pair", "expected"),
    [
        (("eng", "gmq"), "dan nob nno swe", "en nn", [">>nno<<"]),
        (("gmq", "eng"), "", "nb en", []),
        (("ROMANCE", "en"), "", "ro en", []),
        (("fr+pt_BR+pt+ro", "en"), "", "pt en", []),
        (("eng", "zho"), "cmn_Hans cmn_Hant yue_Hans", "en zh", [">>cmn_Hans<<"]),
        (("en", "lv"), "lav ltg", "en lv", [">>lav<<"]),
    ],
)
def test_a_model_for_a_language_group_accepts_its_members(tmp_path, names, tags, pair, expected):
    model = tiny.create_marian(tmp_path, *names, tags=[f">>{tag}<<" for tag in tags.split()])
    vocabulary = Translator(model, *map(get_language, pair.split())).vocabulary
    assert vocabulary.tokenize_source("") == [*expected, "</s>"]


def create_marian_with_two_segmenters(directory):
    """As in OPUS-MT, each side has its own SentencePiece model, with pieces that have no id."""
    tiny.create_marian(directory, "en", "de")
    with (directory / "target.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(tiny.TEXT), model_writer=file, vocab_size=90, minloglevel=2
        )
    return directory


@pytest.mark.parametrize(
    "create_model",
    [create_marian_with_two_segmenters, tiny.create_m2m100, tiny.create_nllb, tiny.create_t5],
)
def test_the_exported_tokenizer_equals_that_of_transformers(tmp_path, create_model):
    checkpoint = Checkpoint(create_model(tmp_path))
    exported, original = checkpoint.load_subword_tokenizer(), checkpoint.tokenizer
    original.tgt_lang = "de"
    parts = st.sampled_from([*TRANSLATION.split(), " ", "</s>", "__de__", "deu_Latn", "東", "ﬁ"])

    @given(st.lists(parts | st.text(max_size=3)).map("".join))
    def compare_tokens(text):
        for side, tokenize in (
            ("text", exported.tokenize_source),
            ("text_target", exported.tokenize_target),
        ):
            encoding = original(**{side: text}, add_special_tokens=False, split_special_tokens=True)
            assert tokenize(text) == original.convert_ids_to_tokens(encoding["input_ids"])

    compare_tokens()
    assert exported.detokenize(exported.tokenize_source(TRANSLATION)).strip() == TRANSLATION


def test_a_tokenizer_of_another_kind_is_refused(tmp_path):
    directory = tiny.create_t5(tmp_path)
    (directory / "tokenizer.json").unlink()
    transformers.ByT5Tokenizer().save_pretrained(directory)
    with pytest.raises(ModelError, match="ByT5Tokenizer is not supported"):
        Translator(directory, EN, DE)


def test_converted_models_need_neither_torch_nor_transformers(forward, encoder, write):
    Ufer(model=forward, encoder=encoder).warm_up()
    source, translation = write("en.txt", SOURCE), write("de.txt", TRANSLATION)
    commands = [["translate", source], ["check", source, translation], ["hints", source]]
    code = f"""
import sys, ufer.project.project, ufer.server.app
from ufer.cli import app
for arguments in {json.dumps(commands, default=str)}:
    app(arguments, standalone_mode=False)
print({{"torch", "transformers"}} & sys.modules.keys())
"""
    environment = os.environ | {"UFER_MODEL": str(forward), "UFER_ENCODER": str(encoder)}
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment)
    assert output.startswith(TRANSLATION)
    assert output.endswith("\nset()\n")
