"""Language models that score and continue prompts: here, a local causal or seq2seq one."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Protocol

from ufer.models.checkpoint import Checkpoint
from ufer.models.hardware import pad_rows, retry_on_oom
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.errors import ModelError
from ufer.runtime.files import StrPath

ScoringQuery = tuple[str, list[str]]
"""A prompt, and the words or phrases that might follow it."""


class LanguageModel(Protocol):
    @property
    def fingerprint(self) -> str: ...

    def score(self, queries: Sequence[ScoringQuery]) -> list[list[float]]:
        """Return the mean log-probability of each candidate's subwords after its prompt."""

    def complete(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        """Return the likeliest text after each prompt, of about ``max_tokens`` subwords at most."""


class LocalLanguageModel(PickledByArguments):
    """A Hugging Face model. A prompt is computed once, and its state shared by its candidates."""

    def __init__(self, name: StrPath) -> None:
        self._checkpoint = Checkpoint(name)
        self.fingerprint = self._checkpoint.fingerprint
        self.is_seq2seq = bool(self._checkpoint.config.get("is_encoder_decoder"))

    @cached_property
    def model(self) -> Any:
        return self._checkpoint.load_pytorch_model(
            "AutoModelForSeq2SeqLM" if self.is_seq2seq else "AutoModelForCausalLM"
        )

    def encode_prompt(self, prompt: str) -> list[int]:
        ids: list[int] = self._checkpoint.tokenizer(prompt, split_special_tokens=True)["input_ids"]
        if len(ids) + 32 > getattr(self.model.config, "max_position_embeddings", 2048):
            raise ModelError(
                f"{self._checkpoint.name}: cannot take a prompt of {len(ids)} subwords"
            )
        return ids

    def encode_candidates(self, words: list[str]) -> list[list[int]]:
        tokenizer = self._checkpoint.tokenizer
        texts = words if self.is_seq2seq else [f" {word}" for word in words]
        rows = tokenizer(texts, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        return [ids or [tokenizer.unk_token_id or 0] for ids in rows]

    def score(self, queries: Sequence[ScoringQuery]) -> list[list[float]]:
        return [
            retry_on_oom(
                partial(self._score, self.encode_prompt(prompt)), self.encode_candidates(words)
            )
            for prompt, words in queries
        ]

    def _score(self, prompt: list[int], rows: list[list[int]]) -> list[float]:
        import torch

        with torch.inference_mode():
            first, state = self._run_prompt(prompt)
            totals = first.float().log_softmax(-1)[[ids[0] for ids in rows]]
            if longer := [i for i, ids in enumerate(rows) if len(ids) > 1]:
                inputs = pad_rows([rows[i][:-1] for i in longer], 0)
                labels = pad_rows([rows[i][1:] for i in longer], -100)
                logits = self._run_continuation(
                    state, inputs
                ).float()  # (candidates, subwords, vocabulary)
                losses = torch.nn.functional.cross_entropy(
                    logits.flatten(0, 1), labels.flatten(), reduction="none"
                )
                totals[longer] -= losses.view_as(labels).sum(dim=1)
        return [total / len(ids) for total, ids in zip(totals.tolist(), rows, strict=True)]

    def _run_prompt(self, prompt: list[int]) -> tuple[Any, Any]:
        """Return the logits of the first subword after a prompt, and the state after it."""
        if self.is_seq2seq:
            start = pad_rows([[self.model.config.decoder_start_token_id]], 0)
            output = self.model(pad_rows([prompt], 0), decoder_input_ids=start, use_cache=True)
        else:
            output = self.model(pad_rows([prompt], 0), use_cache=True, logits_to_keep=1)
        return output.logits[0, -1], output

    def _run_continuation(self, state: Any, inputs: Any) -> Any:
        cache = state.cache
        cache.batch_repeat_interleave(len(inputs))
        if not self.is_seq2seq:
            return self.model(inputs, cache=cache).logits
        encoded = (state.encoder_last_hidden_state.expand(len(inputs), -1, -1),)
        return self.model(encoder_outputs=encoded, decoder_input_ids=inputs, cache=cache).logits

    def complete(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        texts = []
        for ids in map(self.encode_prompt, prompts):
            mask = pad_rows([[1] * len(ids)], 0)
            output = self.model.generate(
                pad_rows([ids], 0), attention_mask=mask, max_new_tokens=max_tokens, do_sample=False
            )
            new = output[0, 0 if self.is_seq2seq else len(ids) :]
            texts.append(self._checkpoint.tokenizer.decode(new, skip_special_tokens=True))
        return texts
