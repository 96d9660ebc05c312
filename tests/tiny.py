"""Tiny models in the real formats, and the toy language that two of them are trained on."""

import itertools
import json
import random
import string

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

NOUNS = {
    "dog": ("Hund", "m"),
    "cat": ("Katze", "f"),
    "house": ("Haus", "n"),
    "tree": ("Baum", "m"),
    "flower": ("Blume", "f"),
    "bank": ("Bank", "f"),
    "[MARK]": ("[MARK]", "n"),
    "X1": ("X1", "n"),
}
VERBS = {"sees": "sieht", "finds": "findet", "paints": "malt"}
ARTICLES = {"m": ("Der", "den"), "f": ("Die", "die"), "n": ("Das", "das")}


def build_toy_pairs(nouns=NOUNS):
    return [
        (
            f"The {a} {verb} the {b}.",
            f"{ARTICLES[nouns[a][1]][0]} {nouns[a][0]} {VERBS[verb]} "
            f"{ARTICLES[nouns[b][1]][1]} {nouns[b][0]}.",
        )
        for a, b in itertools.permutations(nouns, 2)
        for verb in VERBS
    ]


def build_toy_corpus():
    """German sentences, among them some with a word that the toy models never saw."""
    nouns = {noun: properties for noun, properties in NOUNS.items() if noun.islower()}
    return [german for _, german in build_toy_pairs(nouns | {"shore": ("Ufer", "n")})]


TEXT = [line for pair in build_toy_pairs() for line in pair] + build_toy_corpus()
TEXT += [" ".join(string.ascii_letters + string.digits + "äöüß.,:!?'-")] * 3
SIZE = {
    "d_model": 48,
    "encoder_layers": 1,
    "decoder_layers": 2,
    "encoder_attention_heads": 4,
    "decoder_attention_heads": 4,
    "encoder_ffn_dim": 96,
    "decoder_ffn_dim": 96,
    "max_position_embeddings": 64,
    "dropout": 0.0,
}


def _train_pieces(directory):
    """Train a SentencePiece model, and return its file and its ordinary pieces."""
    directory.mkdir(parents=True, exist_ok=True)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT),
        model_prefix=str(directory / "pieces"),
        model_type="bpe",
        vocab_size=190,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(str(directory / "pieces.model"))
    return str(directory / "pieces.model"), [model.id_to_piece(i) for i in range(3, len(model))]


def _write_vocabulary(directory, tokens):
    (directory / "vocab.json").write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
    return str(directory / "vocab.json")


def _save(directory, model, tokenizer):
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    return directory


def create_marian(directory, source, target, pairs=(), tags=()):
    torch.manual_seed(0)
    file, pieces = _train_pieces(directory)
    vocabulary = _write_vocabulary(directory, ["</s>", "<unk>", *tags, *pieces, "<pad>"])
    tokenizer = transformers.MarianTokenizer(
        file, file, vocabulary, source_lang=source, target_lang=target
    )
    pad = tokenizer.pad_token_id
    config = transformers.MarianConfig(
        vocab_size=pad + 1,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=0,
        scale_embedding=True,
        init_std=0.08,
        **SIZE,
    )
    model = transformers.MarianMTModel(config)
    optimizer = torch.optim.Adam(model.parameters(), 4e-3)
    rng = random.Random(0)
    for _ in range(250 if pairs else 0):
        sources, targets = zip(*rng.sample(pairs, 32), strict=True)
        batch = tokenizer(
            list(sources), text_target=list(targets), padding=True, return_tensors="pt"
        )
        batch["labels"][batch["labels"] == pad] = -100
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        model.get_input_embeddings().weight.data[pad] = 0  # Marian starts from a zero vector
    return _save(directory, model, tokenizer)


def _create_m2m_model(size):
    config = transformers.M2M100Config(
        vocab_size=size, encoder_layerdrop=0, decoder_layerdrop=0, **SIZE
    )
    return transformers.M2M100ForConditionalGeneration(config)


def create_m2m100(directory):
    file, pieces = _train_pieces(directory)
    vocabulary = _write_vocabulary(directory, ["<s>", "<pad>", "</s>", "<unk>", *pieces])
    tokenizer = transformers.M2M100Tokenizer(vocabulary, file)
    size = max(tokenizer.lang_token_to_id.values()) + 1 + tokenizer.num_madeup_words
    return _save(directory, _create_m2m_model(size), tokenizer)


def _train_fast_tokenizer(specials, template, **roles):
    core = Tokenizer(models.BPE(unk_token="<unk>"))
    core.pre_tokenizer, core.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    core.train_from_iterator(
        TEXT, trainers.BpeTrainer(vocab_size=200, special_tokens=specials, show_progress=False)
    )
    core.post_processor = processors.TemplateProcessing(
        template, special_tokens=[(token, i) for i, token in enumerate(specials)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, unk_token="<unk>", pad_token="<pad>", eos_token="</s>", **roles
    )


def create_nllb(directory):
    specials = ["<s>", "<pad>", "</s>", "<unk>", "eng_Latn", "deu_Latn"]
    tokenizer = _train_fast_tokenizer(specials, "$A </s>", bos_token="<s>")
    return _save(directory, _create_m2m_model(len(tokenizer)), tokenizer)


def create_t5(directory):
    tokenizer = _train_fast_tokenizer(["<pad>", "</s>", "<unk>"], "$A </s>")
    config = transformers.T5Config(
        vocab_size=len(tokenizer),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=1,
        num_heads=4,
        decoder_start_token_id=0,
        task_specific_params={"translation_en_to_de": {"prefix": "to German: "}},
    )
    return _save(directory, transformers.T5ForConditionalGeneration(config), tokenizer)


def create_bert(directory, seed=0):
    torch.manual_seed(seed)
    tokenizer = _train_fast_tokenizer(["<pad>", "</s>", "<unk>", "<s>"], "<s> $A </s>")
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=256,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=64,
    )
    model = transformers.BertModel(config)
    model.embeddings.position_embeddings.weight.data *= 0.1
    return _save(directory, model, tokenizer)


def create_gpt2(directory):
    torch.manual_seed(0)
    tokenizer = _train_fast_tokenizer(["<pad>", "</s>", "<unk>"], "$A")
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer), n_embd=32, n_layer=2, n_head=4, eos_token_id=1, bos_token_id=1
    )
    return _save(directory, transformers.GPT2LMHeadModel(config), tokenizer)
