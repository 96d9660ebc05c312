"""Attaching a lexicon's translations to the dictionary's senses, or making senses of its rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ufer import policy
from ufer.lexicon import Lexicon, Link
from ufer.models.encoder import softmax
from ufer.morphology import Lexeme
from ufer.wsd.descriptions import Description, score_descriptions
from ufer.wsd.embeddings import SenseEmbedder
from ufer.wsd.entries import DictionarySense

_PARTS_OF_SPEECH = {"n": "n", "v": "v", "a": "adj", "r": "adv"}


def build_lexicon_senses(lexicon: Lexicon, lemma: str, code: str) -> list[DictionarySense]:
    """Return one sense, in a family of its own, for each of a lexicon's entries for `lemma`."""
    rows: dict[int, list[Link]] = {}
    for link in lexicon.find_links(lemma):
        if not link.phrase:
            rows.setdefault(link.entry, []).append(link)
    senses = []
    for number, links in enumerate(rows.values(), 1):
        first = links[0]
        lexemes = tuple(
            Lexeme(
                link.target, next((t.gender[:1] for t in lexicon.find_noun_forms(link.target)), "")
            )
            for link in links
        )
        pos, gloss = _PARTS_OF_SPEECH.get(first.pos, "other"), first.note or first.synonyms
        prior = first.prominence * (1 if first.main else 0.3)
        name = f"{lemma}.{number}"
        senses.append(
            DictionarySense(name, pos, name, "general", prior, gloss, (), {code: lexemes})
        )
    return senses


class LexiconLinker:
    """For a target language that the dictionary lacks. Rows are linked by their glosses."""

    def __init__(self, lexicon: Lexicon, embedder: SenseEmbedder, language_code: str) -> None:
        self._lexicon, self._embedder, self._code = lexicon, embedder, language_code
        self._linked: dict[str, DictionarySense] = {}

    def link_senses(self, entries: Iterable[Sequence[DictionarySense]]) -> None:
        """Prepare `get_linked_sense` for all senses of each entry."""
        missing = [senses for senses in entries if senses[0].id not in self._linked]
        rows = [
            (row, Description(row.gloss, row.lemma, candidates))
            for senses in missing
            for row in build_lexicon_senses(self._lexicon, senses[0].lemma, self._code)
            if (candidates := [sense for sense in senses if sense.pos == row.pos])
        ]
        contested = [d for _, d in rows if len({sense.family for sense in d.senses}) > 1]
        scores = dict(
            zip(map(id, contested), score_descriptions(self._embedder, contested), strict=True)
        )
        ranked: dict[str, list[tuple[float, Lexeme]]] = {}
        for row, description in rows:
            senses = description.senses
            priors = np.log([sense.prior for sense in senses], dtype=np.float32)
            probabilities = softmax(policy.PRIOR_WEIGHT * priors + scores.get(id(description), 0))
            for sense in senses:
                family = sum(
                    p
                    for s, p in zip(senses, probabilities, strict=True)
                    if s.family == sense.family
                )
                own = probabilities[senses.index(sense)]
                is_sure = (
                    bool(row.gloss)
                    and family >= policy.LINK_THRESHOLD
                    and own == probabilities.max()
                )
                if family >= policy.LINK_ACCEPT_THRESHOLD or not row.gloss:
                    ranked.setdefault(sense.id, []).extend(
                        (own, replace(lexeme, is_proposable=bool(is_sure)))
                        for lexeme in row.lexemes[self._code]
                    )
        for sense in (sense for senses in missing for sense in senses):
            pairs = sorted(ranked.get(sense.id, ()), key=lambda pair: -pair[0])
            lexemes = tuple(dict.fromkeys(lexeme for _, lexeme in pairs))
            self._linked[sense.id] = replace(
                sense, lexemes={self._code: lexemes}, is_from_lexicon=True
            )

    def get_linked_sense(self, sense: DictionarySense) -> DictionarySense:
        return self._linked[sense.id]
