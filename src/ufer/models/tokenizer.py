"""A translation model's tokenizer without transformers, which takes seconds to import.

`export_tokenizer` writes what transformers has loaded. `SubwordTokenizer` reads that with the
libraries that transformers itself calls: tokenizers for T5 and NLLB, and SentencePiece for Marian
and M2M100.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tokenizers
from sentencepiece import SentencePieceProcessor

_METADATA_FILE = "metadata.json"
_BACKEND_FILE = "tokenizer.json"


def export_tokenizer(tokenizer: Any, directory: Path) -> None:
    """Write a tokenizer of transformers to a new directory."""
    directory.mkdir()
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        backend.save(str(directory / _BACKEND_FILE), pretty=False)
    else:
        for side in ("source", "target"):
            processor = getattr(tokenizer, f"spm_{side}", None) or tokenizer.sp_model
            (directory / f"{side}.spm").write_bytes(processor.serialized_model_proto())
    has_target_ids = getattr(tokenizer, "separate_vocabs", False)
    metadata = {
        "source_ids": tokenizer.encoder if has_target_ids else tokenizer.get_vocab(),
        "target_ids": tokenizer.target_encoder if has_target_ids else None,
        "special_tokens": tokenizer.all_special_tokens,
        "end_token": tokenizer.eos_token,
        "unknown_token": tokenizer.unk_token,
        "language_names": [getattr(tokenizer, f"{s}_lang", None) for s in ("source", "target")],
    }
    (directory / _METADATA_FILE).write_text(json.dumps(metadata))


class SubwordTokenizer:
    """Converts text to tokens and back. A special token's spelling in text is ordinary text."""

    def __init__(self, directory: Path) -> None:
        metadata = json.loads((directory / _METADATA_FILE).read_bytes())
        self.source_ids: dict[str, int] = metadata["source_ids"]
        self.target_ids: dict[str, int] = metadata["target_ids"] or self.source_ids
        self.special_tokens: set[str] = set(metadata["special_tokens"])
        self.end_token: str = metadata["end_token"]
        self.unknown_token: str = metadata["unknown_token"]
        self.language_names: list[str | None] = metadata["language_names"]
        """What a Marian model calls its source and its target language."""
        self.tokenize_source: Callable[[str], list[str]]
        self.tokenize_target: Callable[[str], list[str]]
        self.detokenize: Callable[[list[str]], str]
        if (directory / _BACKEND_FILE).exists():
            self._load_backend(directory / _BACKEND_FILE)
        else:
            source, target = (
                SentencePieceProcessor(model_proto=(directory / f"{side}.spm").read_bytes())
                for side in ("source", "target")
            )
            self.tokenize_source = self._build_tokenize(source, self.source_ids)
            self.tokenize_target = self._build_tokenize(target, self.target_ids)
            # A piece of the joint vocabulary that `target` lacks comes back with its space mark.
            self.detokenize = lambda tokens: target.decode_pieces(tokens).replace("▁", " ")

    def _load_backend(self, path: Path) -> None:
        backend = tokenizers.Tokenizer.from_file(str(path))
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True

        def tokenize(text: str) -> list[str]:
            ids = backend.encode(text, add_special_tokens=False).ids
            return [str(backend.id_to_token(i)) for i in ids]  # `tokens` has an unknown one's text

        self.tokenize_source = self.tokenize_target = tokenize
        self.detokenize = backend.decoder.decode if backend.decoder else " ".join

    def _build_tokenize(
        self, processor: SentencePieceProcessor, ids: dict[str, int]
    ) -> Callable[[str], list[str]]:
        return lambda text: [
            piece if piece in ids else self.unknown_token
            for piece in processor.encode(text, out_type=str)
        ]
