"""Text to a translation model's tokens and back, including characters that it has no token for."""

import unicodedata
from functools import cache

import regex

from ufer.models.families import Prompt
from ufer.models.tokenizer import SubwordTokenizer
from ufer.text.languages import Language, is_known
from ufer.text.words import Occurrence

UNKNOWN = "\ue000"
"""Stands in decoded text where the model wrote its unknown token."""

_ASCII_EQUIVALENTS = (
    dict.fromkeys("‘’‚‹›´`ʼ", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑–—―−", "-")
)
_ASCII_EQUIVALENTS |= {"\xad": "", "\u200b": "", "\ufeff": "", "œ": "oe", "Œ": "Oe"}
_ACCENTED = [chr(code) for code in range(0xC0, 0x21C) if chr(code).isalpha()]
_DAMAGED_WORD = regex.compile(rf"[\p{{L}}{UNKNOWN}]*{UNKNOWN}[\p{{L}}{UNKNOWN}]*")
_CHUNK = regex.compile(r"""[^\s"(](?:\S*[^\s.,;:!?")])?""")


class Vocabulary:
    """One model's tokenizer, for one direction of translation."""

    def __init__(
        self, tokenizer: SubwordTokenizer, prompt: Prompt, source: Language, target: Language
    ) -> None:
        self._tokenizer = tokenizer
        self._source, self._target = source, target
        self.end_token = tokenizer.end_token
        self._prompt_tokens = [*prompt.source_tags, *tokenizer.tokenize_source(prompt.text)]
        self.target_tags = list(prompt.target_tags)
        special_tokens = {*tokenizer.special_tokens, *self.target_tags}
        self._special_tokens = special_tokens - {tokenizer.unknown_token}
        self._is_unknown_cached = cache(self._is_unknown)

    def tokenize_source(self, text: str) -> list[str]:
        """Return the encoder's input: the prompt, the tokens of ``text`` and the end token."""
        return [*self._prompt_tokens, *self._tokenizer.tokenize_source(text), self.end_token]

    def tokenize_target(self, text: str) -> list[str]:
        """Return the decoder's output for a translation or its prefix, without the end token."""
        return [*self.target_tags, *self._tokenizer.tokenize_target(text)]

    def find_target_span(self, word: Occurrence) -> tuple[int, int]:
        """Return where a word's tokens start and end among those of its translation."""
        start, end = (len(self.tokenize_target(word.sentence[:at].rstrip())) for at in word[1:])
        return start, end

    @property
    def prompt_length(self) -> int:
        """The number of tokens that `tokenize_source` puts before the sentence."""
        return len(self._prompt_tokens)

    def encode_training_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        """Return the input ids and the labels of a sentence pair."""
        tokenizer, labels = self._tokenizer, [*self.tokenize_target(target), self.end_token]
        return (
            [tokenizer.source_ids[token] for token in self.tokenize_source(source)],
            [tokenizer.target_ids[token] for token in labels],
        )

    def detokenize(self, tokens: list[str]) -> str:
        """Decode a translation. A letter that the model cannot write is found from the word.

        T5 has no capital Ö, for one, and writes its unknown token before *sterreich*.
        """
        unknown = self._tokenizer.unknown_token
        kept = [UNKNOWN if t == unknown else t for t in tokens if t not in self._special_tokens]
        text = " ".join(self._tokenizer.detokenize(kept).split())
        return _DAMAGED_WORD.sub(lambda match: self._repair_word(match[0]), text)

    def _repair_word(self, word: str) -> str:
        letters = sorted(
            filter(self._is_unknown_cached, _ACCENTED),
            key=lambda c: c.isupper() != (word[0] == UNKNOWN),
        )
        guesses = (word.replace(UNKNOWN, letter) for letter in letters if len(word) > 1)
        return next((g for g in guesses if is_known(g, self._target)), word)

    def _is_unknown(self, character: str) -> bool:
        if character.isspace():
            return False
        is_symbol = unicodedata.category(character) in ("No", "So")
        if is_symbol and not unicodedata.is_normalized("NFKC", character):
            return True  # tokenizers apply NFKC, which turns 10⁶ into 106
        tokens = self._tokenizer.tokenize_source(character)
        return not tokens or self._tokenizer.unknown_token in tokens

    def normalize_text(self, text: str) -> str:
        """Replace characters that have no token by equivalent ones that have one."""
        text = unicodedata.normalize("NFC", text)
        if not any(map(self._is_unknown_cached, set(text))):
            return text
        text = "".join(
            _ASCII_EQUIVALENTS.get(c, c) if self._is_unknown_cached(c) else c for c in text
        )

        def lower_initial(match: regex.Match[str]) -> str:
            word = match[0]
            if self._is_unknown_cached(word[0]) and is_known(word, self._source):
                return word if any(map(self._is_unknown_cached, word.lower())) else word.lower()
            return word

        words = r"(?<!\[)\b\p{Lu}\p{L}*+(?!\d)"  # but not the marker or a placeholder
        return regex.sub(words, lower_initial, text)

    def find_unknown_spans(self, text: str) -> list[tuple[int, int]]:
        """Return the spans of the words that hold a character the model has no token for."""
        if not any(map(self._is_unknown_cached, set(text))):
            return []
        return [
            match.span()
            for match in _CHUNK.finditer(text)
            if any(map(self._is_unknown_cached, match[0])) and not self._round_trips(match[0])
        ]

    def _round_trips(self, word: str) -> bool:
        """Return whether a word's tokens give it back, as when it has a token of its own."""
        return unicodedata.is_normalized("NFKC", word) and bool(
            self._tokenizer.detokenize(self._tokenizer.tokenize_source(word)).strip() == word
        )
