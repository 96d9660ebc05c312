"""Training a translation model with PyTorch, on one device or on several."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from math import ceil, fsum
from pathlib import Path
from typing import NamedTuple

import torch
from accelerate import Accelerator
from safetensors.torch import load_file, save_file
from torch.nn.functional import cross_entropy, softplus

from ufer.models.hardware import (
    get_torch_device,
    has_bfloat16,
    is_out_of_memory,
    pad_rows,
    retry_on_oom,
)
from ufer.models.training_pair import TrainingPair
from ufer.models.translator import Translator
from ufer.runtime.batching import split_chunks
from ufer.text.words import Occurrence

_FOCUS_WEIGHT = 6.0  # of a token of a taught word; other tokens have weight 1
_LEAD_WEIGHT = 2.0  # of the tokens before it, where its article already decides its gender
_LEAD_TOKEN_COUNT = 2
_CONTRAST_WEIGHT = 4.0
_MIN_SCALE = 1e-3  # of a relative learning rate, so that a tensor of zeros can change


class TrainingOptions(NamedTuple):
    """The defaults suit a short fine-tuning on a CPU, where dropout is slow.

    With `has_relative_rate`, each tensor's learning rate is multiplied by its root mean square, as
    in Adafactor (Shazeer and Stern 2018, section 8). T5's tensors differ in scale by a factor of
    20, so one rate for all damages the small ones before the large ones have learnt.
    """

    batch_tokens: int = 500  # source and target together
    dropout: float = 0
    label_smoothing: float = 0
    freeze_embeddings: bool = True  # saves time, and limits forgetting
    has_relative_rate: bool = True


class EncodedPair(NamedTuple):
    ids: list[int]
    labels: list[int]
    focus: list[bool]
    loss_weights: list[float]
    rival_ids: dict[int, list[int]]  # by the index of a focus word's first token


Batch = list[EncodedPair]


class Trainer:
    """A model in training. Under a launcher, each process has one, and they share gradients."""

    def __init__(
        self, translator: Translator, options: TrainingOptions = TrainingOptions()
    ) -> None:
        self._translator, self._options = translator, options
        self.accelerator = Accelerator(cpu=get_torch_device() == "cpu")
        checkpoint = translator.checkpoint
        dropout = "dropout" if "dropout" in checkpoint.config else "dropout_rate"
        config = {dropout: options.dropout} if options.dropout else {}
        self._model = checkpoint.load_pytorch_model(
            "AutoModelForSeq2SeqLM", training=True, **config
        )
        embeddings, pad = self._model.get_input_embeddings(), self._model.config.pad_token_id
        if options.freeze_embeddings:
            for module in (embeddings, self._model.get_output_embeddings()):
                module.requires_grad_(False)
        if self._model.config.model_type == "marian":
            # transformers loads the sinusoidal position embeddings as trainable, but saves none.
            for stack in (self._model.get_encoder(), self._model.get_decoder()):
                stack.embed_positions.requires_grad_(False)
        self._distributed_model = self.accelerator.prepare(self._model)
        if self._model.config.model_type == "marian" and not options.freeze_embeddings:
            # Marian's decoder starts from the padding token's zero vector.
            index = torch.tensor([pad], device=get_torch_device())
            embeddings.weight.register_hook(lambda gradient: gradient.index_fill(0, index, 0))
        self._weights = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        self._original = {name: weight.detach().clone() for name, weight in self._weights.items()}
        groups = [
            {
                "params": [weight],
                "scale": _measure_scale(weight) if options.has_relative_rate else 1,
            }
            for weight in self._weights.values()
        ]
        self._optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
        self._split_count = 1  # of each batch; it doubles when the device runs out of memory

    def update_weights(self, batches: Sequence[Batch], learning_rate: float) -> float:
        """Make one optimizer step on all `batches`, and return the sum of the focus losses."""
        self._model.train(self._options.dropout > 0)
        while True:
            try:
                total = self._accumulate_gradients(batches)
                break
            except RuntimeError as error:
                if not is_out_of_memory(error) or self._split_count >= max(map(len, batches)):
                    raise
            self._optimizer.zero_grad()
            self._split_count *= 2
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        for group in self._optimizer.param_groups:
            group["lr"] = learning_rate * group["scale"]
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def _accumulate_gradients(self, batches: Sequence[Batch]) -> float:
        """Compute the batches' gradient, which is the same in however many parts each is cut."""
        total = 0.0
        for batch in batches:
            weight_sum = sum(sum(pair.loss_weights) for pair in batch)
            parts = list(split_chunks(batch, ceil(len(batch) / self._split_count)))
            for part in parts:
                is_last = batch is batches[-1] and part is parts[-1]
                with (
                    nullcontext() if is_last else self.accelerator.no_sync(self._distributed_model)
                ):
                    losses = self._compute_losses(part, self._options.label_smoothing)
                    loss = (losses * pad_rows([pair.loss_weights for pair in part], 0)).sum()
                    self.accelerator.backward(loss / weight_sum / len(batches))
                total += float((losses.detach() * pad_rows([p.focus for p in part], 0)).sum())
        return total

    @torch.no_grad()
    def compute_loss(self, pairs: Sequence[TrainingPair], *, is_focus_only: bool) -> float:
        """Return the mean loss on the focus tokens, or on all tokens."""
        self._model.eval()
        losses = [
            loss
            for batch in self.build_batches(pairs)
            for pair, row in zip(
                batch,
                retry_on_oom(lambda part: self._compute_losses(part).tolist(), batch),
                strict=True,
            )
            for loss, is_focus in zip(row, pair.focus, strict=False)  # `row` is padded
            if is_focus or not is_focus_only
        ]
        return fsum(losses) / max(len(losses), 1)

    @contextmanager
    def blend_weights(self, share: float) -> Iterator[None]:
        """Within the context, keep only `share` of the change that training made to each weight."""
        trained = {name: weight.data for name, weight in self._weights.items()}
        for name, weight in self._weights.items():
            weight.data = torch.lerp(self._original[name], weight.data, share)
        try:
            yield
        finally:
            for name, weight in self._weights.items():
                weight.data = trained[name]

    def export_model(self, directory: Path) -> None:
        """Write the model and its tokenizer as transformers does."""
        self._model.save_pretrained(directory)
        self._translator.checkpoint.tokenizer.save_pretrained(directory)

    def save_state(self, path: Path, *, with_optimizer: bool = True) -> None:
        """Write the weights and, with `with_optimizer`, the state that resuming needs."""
        tensors = {f"weight/{name}": weight.data for name, weight in self._weights.items()}
        for name, weight in self._weights.items() if with_optimizer else ():
            tensors |= {f"{kind}/{name}": t for kind, t in self._optimizer.state[weight].items()}
        save_file(tensors, path)

    def load_average(self, paths: Sequence[Path]) -> None:
        """Take the mean of the weights in some saved states."""
        for count, path in enumerate(paths, 1):
            tensors = load_file(path)
            for name, weight in self._weights.items():
                weight.data.lerp_(tensors[f"weight/{name}"].to(weight.device), 1 / count)

    def load_state(self, path: Path) -> None:
        for key, tensor in load_file(path).items():
            kind, _, name = key.partition("/")
            if name not in self._weights:  # 0.3.0 stored Marian's position embeddings
                continue
            if kind == "weight":
                self._weights[name].data.copy_(tensor)
            else:
                self._optimizer.state[self._weights[name]][kind] = tensor.to(
                    get_torch_device(), copy=True
                )

    def _encode_pair(self, pair: TrainingPair) -> EncodedPair:
        vocabulary = self._translator.vocabulary
        ids, labels = vocabulary.encode_training_pair(pair.source, pair.target)
        focus = [False] * len(labels)
        weights = [float(pair.scope != "focus" or not pair.focus)] * len(labels)
        rival_ids = {}
        for span, rivals in zip_longest(pair.focus, pair.rivals, fillvalue=()):
            start, end = vocabulary.find_target_span(Occurrence(pair.target, *span))
            if others := set(map(self._get_first_token_id, rivals)) - set(
                labels[start : start + 1]
            ):
                rival_ids[start] = sorted(others)
            # The token after a word ends it, so it is in focus too.
            for index in range(max(0, start - _LEAD_TOKEN_COUNT), min(end + 1, len(labels))):
                focus[index] |= index >= start
                weights[index] = _FOCUS_WEIGHT if focus[index] else _LEAD_WEIGHT
        is_cut = pair.scope != "whole" and any(focus)
        length = len(labels) - (focus[::-1].index(True) if is_cut else 0)
        return EncodedPair(ids, labels[:length], focus[:length], weights[:length], rival_ids)

    def _get_first_token_id(self, word: str) -> int:
        vocabulary = self._translator.vocabulary
        return vocabulary.encode_training_pair("", word)[1][len(vocabulary.target_tags)]

    def build_batches(self, pairs: Sequence[TrainingPair], min_count: int = 1) -> list[Batch]:
        """Group pairs of similar length into at least `min_count` batches, with little padding."""
        examples = sorted(map(self._encode_pair, pairs), key=lambda example: len(example.labels))
        size = sum(len(example.ids) + len(example.labels) for example in examples)
        limit = min(self._options.batch_tokens, size / min_count)
        batches: list[Batch] = []
        source_length = target_length = 0  # the longest in the last batch
        for number, similar in enumerate(split_chunks(examples, max(120, len(examples) // 40))):
            for example in sorted(similar, key=lambda e: len(e.ids), reverse=number % 2 == 1):
                source_length, target_length = (
                    max(source_length, len(example.ids)),
                    max(target_length, len(example.labels)),
                )
                if not batches or (len(batches[-1]) + 1) * (source_length + target_length) > limit:
                    batches.append([])
                    source_length, target_length = len(example.ids), len(example.labels)
                batches[-1].append(example)
        return batches

    def _compute_losses(self, batch: Batch, smoothing: float = 0) -> torch.Tensor:
        """Return each target token's loss: (pairs, tokens)."""
        config = self._model.config
        labels = pad_rows([example.labels for example in batch], -100)
        shifted = [[config.decoder_start_token_id, *example.labels[:-1]] for example in batch]
        with torch.autocast(get_torch_device(), torch.bfloat16, enabled=has_bfloat16()):
            logits = (self._distributed_model if torch.is_grad_enabled() else self._model)(
                input_ids=pad_rows([example.ids for example in batch], config.pad_token_id),
                attention_mask=pad_rows([[1] * len(example.ids) for example in batch], 0),
                decoder_input_ids=pad_rows(shifted, config.pad_token_id),
                use_cache=False,
            ).logits  # (pairs, tokens, vocabulary)
        losses = cross_entropy(
            logits.flatten(0, 1).float(),
            labels.flatten(),
            reduction="none",
            label_smoothing=smoothing,
        )
        return losses.view_as(labels) + _compute_contrast_losses(logits, batch)


def _compute_contrast_losses(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Return the logistic loss of each focus word's first token against its rivals' first tokens.

    The result, (pairs, tokens), is divided by the focus weight, which the caller applies.
    """
    losses = logits.new_zeros(logits.shape[:2], dtype=torch.float32)
    rows = [
        (pair_index, token_index, [pair.labels[token_index], *ids])
        for pair_index, pair in enumerate(batch)
        for token_index, ids in pair.rival_ids.items()
    ]
    if rows:
        pair_indices, token_indices, candidates = map(list, zip(*rows, strict=True))
        ids = pad_rows(candidates, -1)  # (words, candidates)
        scores = logits[pair_indices, token_indices].float().gather(1, ids.clamp(min=0))
        scores = scores.masked_fill(ids < 0, -torch.inf)
        margins = scores[:, 1:].logsumexp(dim=1) - scores[:, 0]
        losses[pair_indices, token_indices] = _CONTRAST_WEIGHT / _FOCUS_WEIGHT * softplus(margins)
    return losses


def _measure_scale(weight: torch.Tensor) -> float:
    return max(_MIN_SCALE, float(weight.detach().square().mean().sqrt()))
