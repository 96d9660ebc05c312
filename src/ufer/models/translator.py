"""Translation with a local model, on CTranslate2."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ufer.models.attention import (
    Alignment,
    Attention,
    map_tokens_to_words,
    measure_coverage,
    pool_attention,
)
from ufer.models.checkpoint import Checkpoint
from ufer.models.engine import Engine, Instruction
from ufer.models.families import build_prompt, check_family, create_pair_error
from ufer.models.hardware import get_batch_token_count, get_inference_options, map_batches
from ufer.models.vocabulary import Vocabulary
from ufer.runtime.cluster import PickledByArguments
from ufer.runtime.files import StrPath
from ufer.text.languages import Language, measure_known_share
from ufer.text.protection import PLACEHOLDER_NAME, MaskedText, mask
from ufer.text.samples import get_sample_sentence
from ufer.text.words import Occurrence, find_words, list_words

_MAX_LENGTH = 128  # tokens; models drop the end of longer sentences, so those are cut at a clause
_MIN_RELATIVE_COVERAGE = 0.45
_MIN_RETRY_COVERAGE = 0.7  # a sentence that failed once is often half invented on a retry
_MIN_SAMPLE_COVERAGE = 0.2  # below this, a model's attention is too diffuse to judge by
_ATTENTION_CACHE_SIZE = 2048  # sentences, of about 6 kB each


class Translator(Engine, PickledByArguments):
    """A sequence-to-sequence model, for one direction of translation."""

    can_align = True

    def __init__(
        self, model: StrPath, source: Language, target: Language, *, is_transient: bool = False
    ) -> None:
        self.checkpoint = Checkpoint(model)
        self._is_transient = is_transient
        self.source, self.target = source, target
        check_family(self.checkpoint)
        tokenizer = self.checkpoint.load_subword_tokenizer(is_cached=not is_transient)
        prompt = build_prompt(self.checkpoint, tokenizer, source, target)
        self.vocabulary = Vocabulary(tokenizer, prompt, source, target)
        positions = self.checkpoint.config.get("max_position_embeddings", 512)
        self._max_input_length = min(_MAX_LENGTH, positions - 2)
        self._max_output_length = min(3 * _MAX_LENGTH, positions - 2)
        self._attention_cache: dict[tuple[str, ...], Attention] = {}
        if not (prompt.is_declared or is_transient) and not self._supports_pair():
            raise create_pair_error(self.checkpoint, source, target)

    @cached_property
    def _model(self) -> Any:
        import ctranslate2

        if not self._is_transient:
            return ctranslate2.Translator(
                self.checkpoint.convert_cached(), **get_inference_options()
            )
        with TemporaryDirectory() as temporary_directory:
            self.checkpoint.convert(Path(temporary_directory) / "model")
            return ctranslate2.Translator(
                str(Path(temporary_directory) / "model"), **get_inference_options()
            )

    def _supports_pair(self) -> bool:
        """Translate a sample. T5 answers a pair that it does not know in another language."""
        sentence = get_sample_sentence(self.source)
        words = list_words(self.decode([sentence])[0], self.target)
        new = [word for word in words if word not in sentence]
        return len(new) > 2 and measure_known_share(new, self.target) > 0.7

    def load_retrained(self, directory: Path) -> Translator:
        """Return a model that was just trained from this one. It is not kept in the cache."""
        return Translator(directory, self.source, self.target, is_transient=True)

    def fits_input_limit(self, text: str) -> bool:
        return len(text) <= 20 * _MAX_LENGTH and (
            len(self.vocabulary.tokenize_source(text)) <= self._max_input_length
        )

    def fits_output_limit(self, text: str) -> bool:
        """Return whether the model can write a text in one piece."""
        return len(self.vocabulary.tokenize_target(text)) < self._max_output_length

    def mask_text(self, text: str) -> MaskedText:
        """Mask placeholders, and words with characters that are not in the vocabulary."""
        normalized = self.vocabulary.normalize_text(text)
        spans = self.vocabulary.find_unknown_spans(normalized)
        for match in PLACEHOLDER_NAME.finditer(normalized):
            spans += [match.span()] * all(not a <= match.start() < b for a, b in spans)
        return mask(normalized, sorted(spans))

    def decode(
        self,
        sentences: Sequence[str],
        beam: int = 1,
        prefixes: Sequence[str] | None = None,
        instructions: Sequence[Instruction] | None = None,
        *,
        check_coverage: bool = False,
        is_retry: bool = False,
        **options: Any,
    ) -> list[str]:
        sources = [self.vocabulary.tokenize_source(sentence) for sentence in sentences]
        starts = [self.vocabulary.tokenize_target(text) for text in prefixes or [""] * len(sources)]
        batches = _batch_by_length(sources, beam)
        model = self._model if batches else None
        relative_coverage = _MIN_RETRY_COVERAGE if is_retry else _MIN_RELATIVE_COVERAGE
        min_coverage = (
            relative_coverage * self._sample_coverage if check_coverage and batches else 0
        )
        if min_coverage:
            options |= {"return_attention": True, "return_end_token": True}

        def decode_batch(batch: list[int]) -> list[tuple[int, list[str]]]:
            limit = min(
                self._max_output_length, 3 * len(sources[batch[0]]) + 16
            )  # ends a loop early
            results = model.translate_batch(  # type: ignore[union-attr]
                [sources[i] for i in batch],
                target_prefix=[starts[i] for i in batch] if any(starts[i] for i in batch) else None,
                beam_size=beam,
                max_input_length=0,
                max_decoding_length=limit,
                **options,
            )
            outputs = []
            for index, result in zip(batch, results, strict=True):
                tokens = result.hypotheses[0]
                is_rejected = len(tokens) >= limit
                if min_coverage and not is_rejected:
                    attention = np.array(result.attention[0], np.float32)
                    self._attention_cache[*sources[index], *tokens] = attention
                    is_rejected = self._measure_coverage(sources[index], attention) < min_coverage
                outputs.append((index, [] if is_rejected else tokens))
            return outputs

        outputs_by_index = dict(
            pair for pairs in map_batches(decode_batch, batches) for pair in pairs
        )
        for key in list(self._attention_cache)[:-_ATTENTION_CACHE_SIZE]:
            self._attention_cache.pop(key, None)
        return [self.vocabulary.detokenize(outputs_by_index[i]) for i in range(len(sources))]

    @cached_property
    def _sample_coverage(self) -> float:
        """The coverage of a plain sentence, which scales the thresholds, or 0 to disable them."""
        source = self.vocabulary.tokenize_source(get_sample_sentence(self.source))
        [result] = self._model.translate_batch(
            [source],
            target_prefix=[self.vocabulary.target_tags],
            beam_size=1,
            max_decoding_length=min(self._max_output_length, 3 * len(source)),
            return_attention=True,
            return_end_token=True,
        )
        coverage = self._measure_coverage(source, np.array(result.attention[0], np.float32))
        return coverage if coverage > _MIN_SAMPLE_COVERAGE else 0

    def _measure_coverage(self, source: list[str], attention: Attention) -> float:
        columns = slice(self.vocabulary.prompt_length, len(source) - 1)
        return measure_coverage(attention[1:, columns], source[columns])

    def align_words(self, pairs: Sequence[tuple[str, str]]) -> list[Alignment | None]:
        """Read each pair's cross-attention: from when it was drafted, or by forcing the decoder."""
        vocabulary = self.vocabulary
        usable = [
            i
            for i, (s, t) in enumerate(pairs)
            if self.fits_input_limit(s) and self.fits_output_limit(t)
        ]
        sources = {
            i: vocabulary.tokenize_source(vocabulary.normalize_text(pairs[i][0])) for i in usable
        }
        targets = {i: vocabulary.tokenize_target(pairs[i][1]) for i in usable}
        keys = {i: (*sources[i], *targets[i], vocabulary.end_token) for i in usable}
        attention = {i: a for i in usable if (a := self._attention_cache.get(keys[i])) is not None}
        missing = [i for i in usable if i not in attention]
        forced = self._force_decode([sources[i] for i in missing], [targets[i] for i in missing])
        attention |= zip(missing, forced, strict=True)
        return [
            self._pool_attention(pair, sources[i], targets[i], attention[i])
            if i in attention
            else None
            for i, pair in enumerate(pairs)
        ]

    def _force_decode(self, sources: list[list[str]], targets: list[list[str]]) -> list[Attention]:
        """Return the cross-attention with which the model writes each of ``targets``."""
        batches = _batch_by_length(sources, 1)
        model = self._model if batches else None

        def decode_batch(batch: list[int]) -> list[tuple[int, Attention]]:
            results = model.translate_batch(  # type: ignore[union-attr]
                [sources[i] for i in batch],
                target_prefix=[[*targets[i], self.vocabulary.end_token] for i in batch],
                beam_size=1,
                max_input_length=0,
                max_decoding_length=max(len(targets[i]) for i in batch) + 2,
                return_attention=True,
                return_end_token=True,
            )
            return [
                (index, np.array(result.attention[0], np.float32))
                for index, result in zip(batch, results, strict=True)
            ]

        attention = dict(pair for pairs in map_batches(decode_batch, batches) for pair in pairs)
        return [attention[index] for index in range(len(sources))]

    def _pool_attention(
        self, pair: tuple[str, str], source: list[str], target: list[str], attention: Attention
    ) -> Alignment:
        """Pool one pair's attention over words, without the prompt, the tags and the end token.

        A token's row is that of the step that reads it, one after the step that writes it.
        """
        rows = slice(len(self.vocabulary.target_tags), len(target))
        columns = slice(self.vocabulary.prompt_length, len(source) - 1)
        return pool_attention(
            attention[1:][rows, columns],
            map_tokens_to_words(source[columns], find_words(pair[0], self.source)),
            map_tokens_to_words(target[rows], find_words(pair[1], self.target)),
        )

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        if not pairs:
            return []
        results = self._model.score_batch(
            [self.vocabulary.tokenize_source(source) for source, _ in pairs],
            [self.vocabulary.tokenize_target(target) for _, target in pairs],
            max_batch_size=get_batch_token_count() // 4,  # the logits of all tokens are in memory
            batch_type="tokens",
            max_input_length=self._max_output_length,
        )
        return [result.log_probs for result in results]

    def score_words(self, words: Sequence[tuple[str, Occurrence]]) -> list[float]:
        ends: dict[tuple[str, str], int] = {}  # a translation is read only as far as is needed
        for source, word in words:
            ends[source, word.sentence] = max(word.end, ends.get((source, word.sentence), 0))
        scores = self.score(
            [(self.mask_text(s).text, text[:end]) for (s, text), end in ends.items()]
        )
        found = dict(zip(ends, scores, strict=True))
        return [
            sum(found[source, word.sentence][slice(*self.vocabulary.find_target_span(word))])
            for source, word in words
        ]


def _batch_by_length(sources: Sequence[Sequence[str]], beam: int) -> list[list[int]]:
    """Group the indexes of ``sources`` into batches of similar length, longest first."""
    order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
    batches, start = [], 0
    while start < len(order):
        size = max(1, 2 * get_batch_token_count() // (len(sources[order[start]]) * beam))
        batches.append(order[start : start + size])
        start += size
    return batches
