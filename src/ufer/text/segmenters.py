"""Word boundaries in Chinese and Japanese, from the ``cjk`` extra."""

from collections.abc import Iterator
from functools import cache

from ufer.runtime.errors import import_optional_module


class Chinese:
    def __init__(self) -> None:
        self._jieba = import_optional_module("rjieba", "cjk")

    def spans(self, sentence: str) -> Iterator[tuple[int, int]]:
        return ((start, end) for _, start, end in self._jieba.tokenize(sentence))

    def lemma(self, word: str) -> str:
        return word


class Japanese:
    def __init__(self) -> None:
        self._tagger = import_optional_module("fugashi", "cjk").Tagger()

    def spans(self, sentence: str) -> Iterator[tuple[int, int]]:
        end = 0
        for word in [node.surface for node in self._tagger(sentence)]:
            start = sentence.index(word, end)
            end = start + len(word)
            yield start, end

    def lemma(self, word: str) -> str:
        nodes = self._tagger(word)
        return str(nodes[0].feature.orthBase or word) if len(nodes) == 1 else word


@cache
def load_segmenter(code: str) -> Chinese | Japanese:
    return Chinese() if code == "zh" else Japanese()
