"""The probability of each sense of an instance, from its sentence and its context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ufer import policy
from ufer.models.encoder import Vectors, softmax
from ufer.wsd.descriptions import Description, score_descriptions, score_similarity
from ufer.wsd.domains import DomainClassifier
from ufer.wsd.embeddings import MarkedText, SenseEmbedder
from ufer.wsd.entries import DictionarySense
from ufer.wsd.instances import Instance


@dataclass(frozen=True)
class SensePrediction:
    """`evidence` holds, for each kind, what it adds to the score of each of the senses."""

    instance: Instance
    evidence: Mapping[str, Vectors]

    @cached_property
    def probabilities(self) -> list[float]:
        return list(softmax(np.sum(list(self.evidence.values()), axis=0)).tolist())

    @cached_property
    def family_probabilities(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for sense, probability in zip(self.instance.senses, self.probabilities, strict=True):
            totals[sense.family] = totals.get(sense.family, 0) + probability
        return totals

    @cached_property
    def ranked_senses(self) -> list[tuple[DictionarySense, float]]:
        """The senses by their family's probability, and then by their own."""
        families = self.family_probabilities
        pairs = zip(self.instance.senses, self.probabilities, strict=True)
        return sorted(pairs, key=lambda pair: (-families[pair[0].family], -pair[1]))

    @property
    def sense(self) -> DictionarySense:
        return self.ranked_senses[0][0]

    @property
    def confidence(self) -> float:
        """The probability of the likeliest family."""
        return self.family_probabilities[self.sense.family]

    def measure_fit(self, lemma: str, language_code: str) -> float:
        """Return the probability of the senses that list the translation `lemma`."""
        return sum(
            probability
            for sense, probability in self.ranked_senses
            if any(lexeme.lemma == lemma for lexeme in sense.lexemes.get(language_code, ()))
        )

    def add_evidence(self, kind: str, scores: Vectors) -> SensePrediction:
        return replace(self, evidence={**self.evidence, kind: scores})


class SensePredictor:
    def __init__(self, embedder: SenseEmbedder, domains: DomainClassifier) -> None:
        self.embedder, self._domains = embedder, domains

    def predict(self, instances: Sequence[Instance]) -> list[SensePrediction]:
        """Return one prediction for each instance. Each distinct sentence is encoded once."""
        embedder = self.embedder
        embedder.load_sense_vectors([sense for item in instances for sense in item.senses])
        texts = {
            index: text for index, item in enumerate(instances) if (text := _get_marked_text(item))
        }
        vectors = dict(zip(texts, embedder.embed([*texts.values()]) if texts else (), strict=True))
        evidence = [self._score_context(instance) for instance in instances]
        for index, vector in vectors.items():
            similarity = score_similarity(
                vector, embedder.get_sense_vectors(instances[index].senses)
            )
            evidence[index]["sentence"] = policy.SIMILARITY_WEIGHT * similarity
        described = [
            (index, kind, weight, Description(text, item.lemma, item.senses))
            for index, item in enumerate(instances)
            if is_short_string(item)
            for kind, weight, text in (
                ("comment", 1.0, item.context.comment),
                ("key", policy.KEY_WEIGHT, item.context.key),
            )
            if set(text.lower().split()) - set(item.word.sentence.lower().split())
        ]
        scores = score_descriptions(embedder, [row[3] for row in described])
        for (index, kind, weight, _), row in zip(described, scores, strict=True):
            evidence[index][kind] = weight * row
        return [SensePrediction(*pair) for pair in zip(instances, evidence, strict=True)]

    def _score_context(self, instance: Instance) -> dict[str, Vectors]:
        context = instance.context
        score = self._domains.score_domains
        bonuses = {"computing": policy.DOCUMENT_DOMAIN_WEIGHT * instance.is_ui_string}
        for text in (" ".join(context.neighbors), context.document):
            for domain, value in score(text).items():  # these overlap, so the largest counts
                bonuses[domain] = max(bonuses.get(domain, 0), policy.DOCUMENT_DOMAIN_WEIGHT * value)
        for weight, text in (
            (policy.SUBJECT_DOMAIN_WEIGHT, context.subject),
            (policy.COMMENT_DOMAIN_WEIGHT, f"{context.comment} {context.key}"),
        ):
            for domain, value in score(text).items():
                bonuses[domain] = bonuses.get(domain, 0) + weight * value
        is_alone = not _get_marked_text(instance)
        prior_weight = policy.SHORT_STRING_PRIOR_WEIGHT if is_alone else policy.PRIOR_WEIGHT
        domain_scores = [
            bonuses.get(sense.domain, 0) + policy.UI_LABEL_BONUS * (sense.pos == "label")
            for sense in instance.senses
        ]
        priors = np.array([sense.prior for sense in instance.senses], np.float32)
        return {
            "prior": prior_weight * np.log(priors),
            "domain": np.array(domain_scores, np.float32),
        }


def is_short_string(instance: Instance) -> bool:
    return len(instance.word.sentence.split()) <= policy.SHORT_STRING_WORD_COUNT


def _get_marked_text(instance: Instance) -> MarkedText | None:
    """Return what the encoder reads, or None if the instance is all of its sentence."""
    word = instance.word
    if not any(map(str.isalnum, word.before + word.after)):
        return None
    lowered = word.sentence.lower()
    is_title = instance.is_ui_string and is_short_string(instance)
    return MarkedText(
        lowered if is_title and len(lowered) == len(word.sentence) else word.sentence,
        instance.spans,
    )
