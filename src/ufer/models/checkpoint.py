"""A Hugging Face model on disk, and its CTranslate2 conversion in the cache."""

import json
import os
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ufer.models.hardware import (
    get_inference_options,
    get_torch_device,
    has_bfloat16,
    prepare_pytorch,
)
from ufer.models.tokenizer import SubwordTokenizer, export_tokenizer
from ufer.runtime.cache import build_cached, hash_file, hash_values
from ufer.runtime.errors import ModelError
from ufer.runtime.files import StrPath

_METADATA_PATTERNS = ["*.json", "*.model", "*.spm", "*.txt"]
_WEIGHT_PATTERNS = ("model*.safetensors", "pytorch_model*.bin")
_BUILT_IN_KERNELS = (None, "eager", "sdpa", "flex_attention", "batched_mm", "grouped_mm")
_TOKENIZER_BACKENDS = ("backend_tokenizer", "spm_source", "sp_model")
_CONVERSION_VERSION = 1  # the version of `Checkpoint.convert`, which is part of the cache key


class Checkpoint:
    """A model by hub name or directory. A name is downloaded once, and then used offline."""

    def __init__(self, name: StrPath) -> None:
        self.name = str(name)
        local = Path(name).expanduser()
        self.directory = local if local.exists() else _download_snapshot(self.name)
        try:
            self.config: dict[str, Any] = json.loads((self.directory / "config.json").read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise ModelError(f"{name}: not a model directory (no readable config.json)") from error
        if kernel := _find_remote_kernel(self.config):
            raise ModelError(f"{name}: its config.json asks for code from outside ({kernel})")
        if not _has_weights(self.directory):
            raise ModelError(f"{name}: the directory holds no model weights")
        self._is_from_hub = not local.exists()

    @cached_property
    def fingerprint(self) -> str:
        """A hash that changes with the model's files."""
        if self._is_from_hub:
            return hash_values(self.directory.name)  # a snapshot is named after its commit
        patterns = (*_METADATA_PATTERNS, *_WEIGHT_PATTERNS)
        files = sorted({file for pattern in patterns for file in self.directory.glob(pattern)})
        return hash_values([(file.name, hash_file(file)) for file in files])

    @cached_property
    def tokenizer(self) -> Any:
        loader = import_transformers().AutoTokenizer
        try:
            tokenizer = loader.from_pretrained(self.directory, trust_remote_code=False)
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(
                f"{self.name}: cannot load its tokenizer ({_summarize_error(error)})"
            ) from error
        if tags := getattr(tokenizer, "lang_token_to_id", None):  # M2M100 may not list its tags
            vocabulary = tokenizer.get_vocab() | tags
            tokenizer.get_vocab = vocabulary.copy
        return tokenizer

    def load_subword_tokenizer(self, *, is_cached: bool = True) -> SubwordTokenizer:
        """Return a translation model's tokenizer. From the cache, it needs no transformers."""

        def export(directory: Path) -> None:
            if not any(hasattr(self.tokenizer, name) for name in _TOKENIZER_BACKENDS):
                raise ModelError(f"{self.name}: {type(self.tokenizer).__name__} is not supported")
            export_tokenizer(self.tokenizer, directory)

        if is_cached:
            key = hash_values(self.fingerprint, version("transformers"), _CONVERSION_VERSION)
            return SubwordTokenizer(build_cached(f"tokenizer-{key}", export))
        with TemporaryDirectory() as parent:
            export(Path(parent, "tokenizer"))
            return SubwordTokenizer(Path(parent, "tokenizer"))

    def load_pytorch_model(self, loader: str, *, training: bool = False, **config: Any) -> Any:
        """Load the model with one of transformers' ``Auto`` classes, on the device in use."""
        prepare_pytorch()
        precision = "bfloat16" if has_bfloat16() and not training else "float32"
        try:
            model = getattr(import_transformers(), loader).from_pretrained(
                self.directory, dtype=precision, trust_remote_code=False, **config
            )
        except Exception as error:  # each loader fails in its own way on a damaged model
            raise ModelError(
                f"{self.name}: cannot be loaded ({_summarize_error(error)})"
            ) from error
        return model if training else model.to(get_torch_device()).eval()

    def convert_cached(self, layers: int | None = None) -> str:
        """Return the directory of the CTranslate2 model, cut to its first ``layers`` if given."""
        precision = get_inference_options()["compute_type"]
        key = hash_values(
            self.fingerprint, layers, precision, version("ctranslate2"), _CONVERSION_VERSION
        )
        return str(build_cached(f"model-{key}", lambda directory: self.convert(directory, layers)))

    def convert(self, directory: Path, layers: int | None = None) -> None:
        """Write the CTranslate2 model to a new directory."""
        from ctranslate2.converters import TransformersConverter

        from ufer.models import mpnet  # noqa: F401

        tokenizer = self.tokenizer

        class Converter(TransformersConverter):  # type: ignore[misc]
            def load_tokenizer(self, *_: Any, **_options: Any) -> Any:
                return tokenizer

            def _load(self) -> Any:
                spec = super()._load()
                if decoder := getattr(spec, "decoder", None):
                    _select_alignment_layer(decoder)
                if getattr(tokenizer, "separate_vocabs", False):
                    _set_target_vocabulary(spec, tokenizer.target_encoder)
                return spec

            def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
                if layers:
                    options["config"].num_hidden_layers = layers
                return model_class.from_pretrained(path, **options)

        precision = get_inference_options()["compute_type"]
        try:
            Converter(str(self.directory)).convert(str(directory), quantization=precision)
        except OSError:
            raise
        except Exception as error:  # each loader fails in its own way on a damaged model
            raise ModelError(
                f"{self.name}: cannot be converted ({_summarize_error(error)})"
            ) from error


def _set_target_vocabulary(spec: Any, ids: dict[str, int]) -> None:
    """Replace the target vocabulary, for which CTranslate2's converter takes Marian's source one.

    As there, a final ``<pad>`` is removed, so that it is never generated.
    """
    tokens = sorted(ids, key=ids.__getitem__)
    if tokens[-1] == "<pad>":
        tokens.pop()
    spec._vocabularies["target"] = [tokens]
    embeddings, projection = spec.decoder.embeddings, spec.decoder.projection
    embeddings.weight = embeddings.weight[: len(tokens)]
    projection.weight = projection.weight[: len(tokens)]
    if projection.has_bias():
        projection.bias = projection.bias[: len(tokens)]


def _select_alignment_layer(decoder: Any) -> None:
    """Make CTranslate2 return the mean cross-attention of all heads of the second layer.

    A lower layer attends to the source of the token that it reads: Chen et al. (2020), "Accurate
    Word Alignment Induction from Neural Machine Translation", section 3.1.
    """
    int16 = type(decoder.alignment_layer)
    decoder.alignment_layer = int16(min(1, len(decoder.layer) - 1))
    decoder.alignment_heads = int16(decoder.num_heads)


def import_transformers() -> Any:
    """Import transformers, without its loading bars and advice."""
    import transformers

    if "TRANSFORMERS_VERBOSITY" not in os.environ:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
    return transformers


def _find_remote_kernel(config: object) -> object:
    """Return any implementation that a configuration names, and transformers would download."""
    for key, value in config.items() if isinstance(config, dict) else ():
        if key in ("attn_implementation", "experts_implementation"):
            if value not in _BUILT_IN_KERNELS:
                return value
        elif inner := _find_remote_kernel(value):
            return inner
    return None


def _has_weights(directory: Path) -> bool:
    if not any(any(directory.glob(pattern)) for pattern in _WEIGHT_PATTERNS):
        return False
    shards = [*directory.glob("*-of-*.safetensors"), *directory.glob("*-of-*.bin")]
    return all(len(shards) >= int(shard.stem.rpartition("-")[2]) for shard in shards)


def find_snapshot(name: str) -> Path | None:
    """Return the directory of a model's main revision, if the hub's cache has all that is needed.

    This reads the cache's documented layout, as the hub's client takes 0.3 s to import.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    try:
        snapshot = repository / "snapshots" / (repository / "refs/main").read_text()
    except OSError, ValueError:
        return None
    has_files = all(any(snapshot.glob(pattern)) for pattern in ("config.json", "tokenizer*"))
    return snapshot if has_files and _has_weights(snapshot) else None


def _download_snapshot(name: str) -> Path:
    if snapshot := find_snapshot(name):
        return snapshot
    from huggingface_hub import snapshot_download

    try:
        directory = Path(snapshot_download(name, allow_patterns=_METADATA_PATTERNS))
        for weights in _WEIGHT_PATTERNS:
            if not _has_weights(directory):
                snapshot_download(name, allow_patterns=[weights], revision=directory.name)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise ModelError(
            f"{name}: neither a directory nor a model that can be downloaded "
            f"({_summarize_error(error)})"
        ) from error
    return directory


def _summarize_error(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:160] or type(error).__name__
