"""A new Marian Transformer with a joint subword vocabulary, in the files that OPUS-MT has."""

import io
import json
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict, PositiveInt, model_validator

from ufer.models.checkpoint import import_transformers
from ufer.models.hardware import get_core_count
from ufer.text.languages import Language
from ufer.text.marking import MARKER


class TransformerConfig(BaseModel):
    """The defaults are the base Transformer, as Hangya et al. train it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    vocabulary: PositiveInt = 32_000
    width: PositiveInt = 512
    inner_width: PositiveInt = 2048
    heads: PositiveInt = 8
    encoder_layers: PositiveInt = 6
    decoder_layers: PositiveInt = 6

    @model_validator(mode="after")
    def _check_heads(self) -> TransformerConfig:
        if self.width % self.heads:
            raise ValueError("heads must divide width")
        return self


PRESETS = {
    "base": TransformerConfig(),
    "small": TransformerConfig(
        vocabulary=4000, width=192, inner_width=576, heads=4, encoder_layers=2, decoder_layers=2
    ),
}


def create_model(
    directory: Path,
    architecture: TransformerConfig,
    text: Iterable[str],
    source: Language,
    target: Language,
) -> None:
    """Write an untrained model, with BPE learnt from the text of both languages."""
    import sentencepiece
    import torch

    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text),
        model_writer=pieces,
        model_type="bpe",
        vocab_size=architecture.vocabulary,
        hard_vocab_limit=False,
        character_coverage=0.99999,
        user_defined_symbols=[MARKER],
        num_threads=get_core_count(),
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=pieces.getvalue())
    tokens = ["</s>", "<unk>", *map(processor.id_to_piece, range(3, len(processor))), "<pad>"]
    config = import_transformers().MarianConfig(
        vocab_size=len(tokens),
        d_model=architecture.width,
        encoder_layers=architecture.encoder_layers,
        decoder_layers=architecture.decoder_layers,
        encoder_attention_heads=architecture.heads,
        decoder_attention_heads=architecture.heads,
        encoder_ffn_dim=architecture.inner_width,
        decoder_ffn_dim=architecture.inner_width,
        activation_function="relu",
        max_position_embeddings=512,
        scale_embedding=True,
        init_std=0.6 * architecture.width**-0.5,
        pad_token_id=len(tokens) - 1,
        decoder_start_token_id=len(tokens) - 1,
        eos_token_id=0,
    )
    torch.manual_seed(0)
    import_transformers().MarianMTModel(config).save_pretrained(directory)
    with TemporaryDirectory() as temporary_directory:
        model, vocabulary = (
            Path(temporary_directory, "pieces.spm"),
            Path(temporary_directory, "vocab.json"),
        )
        model.write_bytes(pieces.getvalue())
        vocabulary.write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
        files = map(str, (model, model, vocabulary))
        languages = {"source_lang": source.code, "target_lang": target.code}
        import_transformers().MarianTokenizer(*files, **languages).save_pretrained(directory)


def initialize_reverse_model(
    original: Path, directory: Path, source: Language, target: Language
) -> None:
    """Copy a model from `create_model` as the start of one for another direction.

    Training has taught it never to write the marker, so that gets a new vector.
    """
    import torch

    library = import_transformers()
    languages = {"source_lang": source.code, "target_lang": target.code}
    tokenizer = library.MarianTokenizer.from_pretrained(original, **languages)
    model = library.MarianMTModel.from_pretrained(original)
    vectors = model.get_input_embeddings().weight.data
    torch.manual_seed(0)
    vectors[tokenizer.get_vocab()[MARKER]].normal_(0, float(vectors.std()))
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
