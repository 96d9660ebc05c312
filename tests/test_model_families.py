"""The language tags, vocabularies and names of the models and wordnets that ufer downloads."""

import io
import json
import shutil
from types import SimpleNamespace

import pytest
import torch
import transformers
from conftest import DE, EN

from ufer import Ufer, defaults
from ufer.downloads import storage
from ufer.downloads.fetch import build_user_agent
from ufer.downloads.wikipedia import read_sentences
from ufer.lexicon.tables import read_tab
from ufer.models.families import build_prompt, select_default_model
from ufer.models.translator import Translator
from ufer.text.languages import LANGUAGES, get_language, get_language_code

MARIAN_TAGS = "ara ara_Latn arz lav sqi cmn cmn_Hans cmn_Hant yue_Hans por pob zlm_Latn"


def build_model(family, tags):
    tokenizer = SimpleNamespace(source_ids=tags, language_names=["eng", "mul"])
    return SimpleNamespace(name="m", config={"model_type": family}), tokenizer


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("ar", "ara"),
        ("lv", "lav"),
        ("sq", "sqi"),
        ("ms", "zlm_Latn"),
        ("zh", "cmn_Hans"),
        ("zh-TW", "cmn_Hant"),
        ("pt", "por"),
        ("pt-BR", "pob"),
    ],
)
def test_marian_gets_the_tag_of_the_language_and_script(target, expected):
    model = build_model("marian", [f">>{tag}<<" for tag in MARIAN_TAGS.split()])
    assert build_prompt(*model, EN, get_language(target)).source_tags == (f">>{expected}<<",)


@pytest.mark.parametrize(("target", "expected"), [("nb", "__no__"), ("zh-Hant", "zho_Hant")])
def test_m2m100_and_nllb_get_the_tag_of_the_language_and_script(target, expected):
    model = build_model("m2m_100", ["__en__", "__no__", "zho_Hans", "zho_Hant"])
    assert build_prompt(*model, EN, get_language(target)).target_tags == (expected,)


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("en de", "Helsinki-NLP/opus-mt-en-de"),
        ("en pt", "Helsinki-NLP/opus-mt-tc-big-en-pt"),
        ("ro en", "Helsinki-NLP/opus-mt-ROMANCE-en"),
        ("en ja", defaults.MULTILINGUAL_MODEL),
        ("es de", "Helsinki-NLP/opus-mt-es-de"),
        ("et tr", defaults.MULTILINGUAL_MODEL),
    ],
)
def test_the_default_model_depends_on_the_pair(monkeypatch, pair, expected):
    monkeypatch.setattr("huggingface_hub.repo_exists", lambda name: name.endswith("es-de"))
    assert select_default_model(*map(get_language, pair.split())) == expected


def test_each_pair_with_english_gets_a_model_that_exists():
    """OPUS-MT has no bilingual model for these, by the list of pairs in EasyNMT's opus-mt."""
    missing_targets = set("fa ja ka lb lt lv ms nb nn pl pt sl tr".split())
    missing_sources = set("el fa he lb lt ms nb nn pt ro sl sw".split())
    for language in set(LANGUAGES) - {EN}:
        for pair, missing in (((EN, language), missing_targets), ((language, EN), missing_sources)):
            bilingual = f"Helsinki-NLP/opus-mt-{pair[0].code}-{pair[1].code}"
            assert (select_default_model(*pair) == bilingual) == (language.code not in missing)


def test_separate_vocabularies_give_the_same_translation(forward, tmp_path):
    """The copy's target vocabulary has another order, and one more token."""
    directory = shutil.copytree(forward, tmp_path / "model")
    shared = transformers.MarianMTModel.from_pretrained(forward)
    tokens = list(transformers.AutoTokenizer.from_pretrained(forward).encoder.items())
    rows = [*tokens[:2], *tokens[-2:1:-1], ("extra", 1), tokens[-1]]
    order = torch.tensor([index for _, index in rows])
    config = shared.config.to_dict() | {
        "share_encoder_decoder_embeddings": False,
        "tie_word_embeddings": False,
        "decoder_vocab_size": len(rows),
    }
    separate = transformers.MarianMTModel(transformers.MarianConfig(**config))
    weights = shared.state_dict()
    for name in ("model.decoder.embed_tokens.weight", "lm_head.weight"):
        weights[name] = weights[name][order]
    weights["final_logits_bias"] = weights["final_logits_bias"][:, order]
    separate.load_state_dict(weights, strict=False)
    separate.save_pretrained(directory)
    target_ids = {token: index for index, (token, _) in enumerate(rows)}
    (directory / "target_vocab.json").write_text(json.dumps(target_ids))
    path = directory / "tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"separate_vocabs": True}))

    translator, pair = (
        Translator(directory, EN, DE),
        ("The dog sees the cat.", "Der Hund sieht die Katze."),
    )
    assert translator.decode(pair[:1]) == [pair[1]]
    _, labels = translator.vocabulary.encode_training_pair(*pair)
    assert "".join(rows[index][0] for index in labels) == "▁Der▁Hund▁sieht▁die▁Katze.</s>"


@pytest.mark.parametrize(
    ("code", "file_code"),
    [("ms", "zsm"), ("sq", "als"), ("fa", "fas"), ("lv", "lav"), ("sw", "swa")],
)
def test_a_wordnet_has_its_file_name_and_language(write, code, file_code):
    (name,) = storage.list_lexicon_names(EN, get_language(code))
    assert name == f"wn-wikt-{file_code}.tab"
    (member,) = read_tab(write(name, f"09213565-n\t{file_code}:lemma\tword\n"))
    assert get_language_code(member[2]) == code


def test_georgian_sentences_need_no_capital():
    text = "ბავშვები ყოველდღე ბაღში თამაშობენ."
    dump = f"<m><page><ns>0</ns><revision><text>{text}</text></revision></page></m>"
    assert list(read_sentences(io.BytesIO(dump.encode()), get_language("ka"))) == [text]


def test_the_user_agent_has_the_contact(monkeypatch):
    monkeypatch.setenv("UFER_CONTACT", "l10n@example.org\n")
    assert "(l10n@example.org; " in build_user_agent()


def test_part_of_a_chinese_word_can_be_marked(encoder, write):
    engine = Ufer("zh", "en", encoder=encoder, lexicons=[write("pairs", "河\triver\n河岸\tbank\n")])
    assert [t.word for t in engine.word("我们坐在*河*岸上。").translations] == ["river"]
