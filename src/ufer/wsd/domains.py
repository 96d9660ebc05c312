"""The domains that a text is about, by words that the dictionary uses in one domain only."""

import json
from collections import Counter, defaultdict
from functools import cached_property, lru_cache
from pathlib import Path

import regex

from ufer import policy
from ufer.runtime.cache import build_cached
from ufer.wsd.entries import DOMAINS, MARKED_WORD
from ufer.wsd.sense_dictionary import SenseDictionary

_WORD = regex.compile(r"[a-z]{3,}")
_MIN_COUNT = 3
_MIN_PURITY = 0.6


class DomainClassifier:
    def __init__(self, dictionary: SenseDictionary) -> None:
        self._dictionary = dictionary
        self.score_domains = lru_cache(maxsize=1000)(self._score_domains)

    def _score_domains(self, text: str) -> dict[str, float]:
        """Return a value from 0 to 1 for each domain. A text on mixed subjects has none."""
        counts = Counter(filter(None, map(self._domains_by_stem.get, extract_stems(text))))
        shares = {domain: count / (counts.total() + 0.5) for domain, count in counts.items()}
        floor = policy.MIN_DOMAIN_SHARE
        return {d: (share - floor) / (1 - floor) for d, share in shares.items() if share > floor}

    @cached_property
    def _domains_by_stem(self) -> dict[str, str]:
        path = build_cached(f"domains-{self._dictionary.fingerprint}.json", self._write_table)
        return dict(json.loads(path.read_bytes()))

    def _write_table(self, path: Path) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for entry in self._dictionary:
            for sense in entry.senses:
                text = MARKED_WORD.sub(" ", " ".join([sense.gloss, *sense.examples]))
                for stem in set(extract_stems(text)) if sense.pos != "label" else ():
                    counts[stem][sense.domain] += 1
        table = {extract_stems(domain)[0]: domain for domain in DOMAINS}
        for stem, domains in counts.items():
            ((domain, count),) = domains.most_common(1)
            if count >= max(_MIN_COUNT, _MIN_PURITY * domains.total()):
                table.setdefault(stem, domain)
        path.write_text(json.dumps({s: d for s, d in table.items() if d != "general"}))


def extract_stems(text: str) -> list[str]:
    """Return a text's words in lower case, cut so that most inflected forms coincide."""
    return [word.removesuffix("s")[:7] for word in _WORD.findall(text.lower())]
