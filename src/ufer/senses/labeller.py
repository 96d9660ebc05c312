"""Labelling tokens: by glosses alone, or by the votes of their translations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate
from operator import length_hint

import numpy as np

from ufer import defaults
from ufer.lexicon.inventory import Inventory, WordSense
from ufer.models.encoder import Encoder, Vectors, normalize_vectors, project_out_direction, softmax
from ufer.models.vectors import VectorCache
from ufer.runtime.batching import split_chunks, unflatten
from ufer.runtime.errors import InputError, check_choice
from ufer.runtime.progress import create_progress_bar
from ufer.senses.glosses import GlossEvidence, TaggedWord, compute_prior
from ufer.senses.labels import Labelled, SenseLabel
from ufer.senses.supervised import SupervisedEvidence
from ufer.senses.tagging import Tagger
from ufer.senses.voting import Candidates, Votes, collect_votes, count_votes
from ufer.text.languages import Language, get_language
from ufer.text.marking import is_marked, parse_marked_word
from ufer.text.segments import Segment, blank_markup
from ufer.text.sentences import split_sentences
from ufer.text.words import Occurrence
from ufer.wsd.embeddings import SenseEmbedder
from ufer.wsd.prompting import Prompter

_MIN_RELATIVE_PROBABILITY = (
    0.6  # without votes, the share of the best sense's probability that another must have
)
_SIMILARITY_WEIGHT = 5  # log-odds for a cosine of 1 between the word in context and a translation
_CONTEXT_WINDOW = 40  # words on each side


class Labeller:
    """Labels text in one language. `encoder_name` replaces the multilingual encoders."""

    def __init__(
        self,
        source: Language,
        inventory: Inventory,
        embedder: SenseEmbedder,
        encoder_name: str | None,
        prompter: Callable[[Language], Prompter] | None,
    ) -> None:
        if not inventory.has_language(source.code):
            raise InputError(
                f"labelling {source.name} needs a wordnet or inventory for it (--lexicon)"
            )
        self._source, self.inventory = source, inventory
        self._embedder, self._prompter = embedder, prompter
        self._encoders = encoder_name or defaults.ENCODER, encoder_name or defaults.GLOSS_ENCODER

    @cached_property
    def evidence(self) -> GlossEvidence | SupervisedEvidence:
        if self._source.code == "en":
            return SupervisedEvidence(self.inventory, self._embedder)
        return GlossEvidence(self.inventory, self._encoders)

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger(self.inventory, self.evidence.vector_cache, self._source)

    def find_senses(self, token: TaggedWord) -> list[WordSense]:
        return [
            s
            for s in self.inventory.find_senses(token.lemma, self._source.code)
            if s.pos == token.pos
        ]

    def label_lines(
        self, lines: Iterable[str], via: Sequence[str], method: str | None
    ) -> Iterator[list[Labelled]]:
        """Stream the labels of each line: of its marked word, or else of all its words."""
        self._resolve_options(via, method)
        with create_progress_bar("Labelling", length_hint(lines) or None, "lines") as bar:
            for chunk in split_chunks(lines, 256):
                split = [
                    [line] if is_marked(line) else split_sentences(line, self._source)
                    for line in chunk
                ]
                tokens = self._tag_lines(split)
                labels = self.label([token for row in tokens for token in row], via, method)
                for sentences, rows in zip(
                    split, unflatten(unflatten(labels, tokens), split), strict=True
                ):
                    yield _offset_labels(sentences, rows)
                bar.update(len(chunk))

    def _tag_lines(self, split: list[list[str]]) -> list[list[TaggedWord]]:
        """Return the tokens of each sentence. Code, addresses and the like have none."""
        marked = [len(row) == 1 and is_marked(row[0]) for row in split for _ in row]
        sentences = [sentence for row in split for sentence in row]
        plain = [
            blank_markup(Segment(s)) for s, mark in zip(sentences, marked, strict=True) if not mark
        ]
        tagged = iter(self._tagger.tag_sentences(plain))
        return [
            [self._tagger.tag_word(parse_marked_word(s))] if mark else next(tagged)
            for s, mark in zip(sentences, marked, strict=True)
        ]

    def label(
        self, tokens: Sequence[TaggedWord], via: Sequence[str] = (), method: str | None = None
    ) -> list[Labelled]:
        """Label tokens. ``via`` are the languages that vote, and ``method`` is how."""
        method, languages = self._resolve_options(via, method)
        return [
            label
            for chunk in split_chunks(tokens, 2000)
            for label in self._label_chunk(chunk, languages, method)
        ]

    def _resolve_options(
        self, via: Sequence[str], method: str | None
    ) -> tuple[str, list[Language]]:
        method = method or ("cwlt" if self._prompter else "choices")
        check_choice("method", method, defaults.SENSE_METHODS)
        languages = list(dict.fromkeys(map(get_language, via)))
        if method != "choices" and not languages:
            if self._source.code == "en":
                raise InputError(f"{method} needs languages to translate into (--via)")
            languages = [get_language("en")]
        for lang in languages:
            if lang == self._source or not self.inventory.has_language(lang.code):
                raise InputError(
                    f"--via {lang.code} needs a wordnet for it (--lexicon), "
                    "and must differ from --from"
                )
        return method, languages

    def _label_chunk(
        self, tokens: list[TaggedWord], languages: list[Language], method: str
    ) -> Iterator[Labelled]:
        senses = [self.find_senses(token) for token in tokens]
        windows = [token._replace(word=token.word.window(_CONTEXT_WINDOW)) for token in tokens]
        select: Callable[[Language, list[Candidates]], list[str]] = partial(
            self._select_by_prompting, windows, method
        )
        probabilities: Sequence[Vectors | None] = [None] * len(tokens)
        if method == "choices":
            odds = self.evidence.compute_log_odds(windows, senses)
            probabilities = known = [
                softmax(compute_prior(row) + sense_values)
                for row, sense_values in zip(senses, odds, strict=True)
            ]
            if languages:
                context_vectors = normalize_vectors(
                    self._multilingual_cache.encoder.encode_words([token.word for token in windows])
                )
                select = partial(self._select_by_similarity, windows, context_vectors, known)
        votes = collect_votes(self.inventory, senses, self._source, languages, select)
        return map(_build_label, tokens, senses, votes, probabilities, strict=False)

    def _select_by_prompting(
        self, tokens: list[TaggedWord], method: str, target: Language, candidates: list[Candidates]
    ) -> list[str]:
        if not self._prompter:
            raise InputError(f"{method} needs a language model (--lm)")
        queries = [
            (t.word, list(row)) for t, row in zip(tokens, candidates, strict=True) if len(row) > 1
        ]
        scores = iter(self._prompter(target).scores(queries, in_context=method == "cwlt"))
        return [
            list(row)[np.argmax(next(scores))] if len(row) > 1 else next(iter(row), "")
            for row in candidates
        ]

    def _select_by_similarity(
        self,
        tokens: list[TaggedWord],
        context_vectors: Vectors,
        probabilities: list[Vectors],
        _: Language,
        candidates: list[Candidates],
    ) -> list[str]:
        """Select a translation by sense probability and similarity to the word in context.

        A language abstains if a sense that it has no word for is likelier than that translation's.
        """
        queries = [token for token, row in zip(tokens, candidates, strict=True) if len(row) > 1]
        vectors = self._multilingual_cache
        word_vectors = vectors.embed_texts(
            [
                *(t.lemma for t in queries),
                *(word for row in candidates if len(row) > 1 for word in row),
            ]
        )
        best = []
        for token, vector, row, sense_values in zip(
            tokens, context_vectors, candidates, probabilities, strict=True
        ):
            scores = np.log(
                [
                    sense_values[indices].sum() / len(indices) ** 0.5 + 1e-9
                    for indices in row.values()
                ]
            )
            if len(row) > 1:
                added = project_out_direction(
                    vector, normalize_vectors(word_vectors[token.lemma]), 0.5
                )
                scores += (
                    _SIMILARITY_WEIGHT
                    * normalize_vectors(np.array([word_vectors[word] for word in row]))
                    @ added
                )
            word = list(row)[scores.argmax()] if row else ""
            uncovered = np.delete(
                sense_values, [index for indices in row.values() for index in indices]
            )
            best.append(
                word if word and sense_values[row[word]].sum() >= uncovered.max(initial=0) else ""
            )
        return best

    @cached_property
    def _multilingual_cache(self) -> VectorCache:
        return VectorCache(Encoder.from_name(self._encoders[0]))


def _build_label(
    token: TaggedWord, senses: list[WordSense], votes: Votes, probabilities: Vectors | None
) -> Labelled:
    """If ``probabilities`` is None, they are computed from the votes and the sense order."""
    selected, counts = count_votes(votes, len(senses))
    weights = (
        np.exp(compute_prior(senses)) * (np.array(counts) + 0.5)
        if probabilities is None
        else probabilities
    )
    if probabilities is not None and not votes:
        selected = [
            index
            for index in selected
            if weights[index] >= _MIN_RELATIVE_PROBABILITY * weights.max()
        ]
    labels = (
        SenseLabel(
            senses[index].synset.id,
            senses[index].synset.definition,
            float(weights[index] / weights.sum()),
            tuple(senses[index].synset.words),
            senses[index].key,
            {code: word for code, (word, indices) in votes.items() if index in indices},
        )
        for index in sorted(selected, key=lambda index: -weights[index])
    )
    return Labelled(*token, tuple(labels))


def _offset_labels(sentences: list[str], rows: list[list[Labelled]]) -> list[Labelled]:
    """Convert offsets within sentences to offsets within their line, without asterisks."""
    if len(sentences) == 1 and is_marked(sentences[0]):
        return rows[0]
    line = "".join(sentences)
    return [
        replace(label, word=Occurrence(line, start + label.word.start, start + label.word.end))
        for start, row in zip(accumulate(map(len, sentences), initial=0), rows, strict=False)
        for label in row
    ]
