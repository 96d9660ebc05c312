"""Word sense disambiguation test sets: XL-WSD, and the English all-words format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ufer.documents.xml_document import Element, get_plain_text, parse_xml
from ufer.evaluation.words import compute_percentage
from ufer.lexicon.inventory import Inventory
from ufer.lexicon.wordnet import PARTS_OF_SPEECH
from ufer.resources import ResourceLoader
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, check_output, read_bytes, read_lines, write_lines
from ufer.senses.glosses import TaggedWord
from ufer.text.words import Occurrence, is_spaced


@dataclass(frozen=True)
class SetScores:
    """Percentages, and the mean number of senses in an answer."""

    items: int
    recall: float  # how often the set holds a gold sense
    jaccard: float
    set_size: float
    f1: float  # of the single best sense
    first_sense_f1: float
    not_first_accuracy: float  # of the single best sense, where the first is not a gold one


@dataclass(frozen=True)
class WsdScores:
    all: SetScores
    by_pos: dict[str, SetScores]


class _Prediction(NamedTuple):
    pos: str
    gold: set[str]
    answer: list[str]
    first: list[str]


class WsdDataset:
    """A data file's instances. The gold senses are not part of it."""

    def __init__(self, path: StrPath) -> None:
        root = parse_xml(read_bytes(path), path)
        self.path = path
        self.language: str | None = root.get("lang")
        self.tokens: dict[str, TaggedWord] = {}
        for sentence in root.iter("sentence"):
            for element, occurrence in _locate_tokens(sentence):
                if element.tag == "instance":
                    self._add_instance(element, occurrence)
        if not self.tokens:
            raise InputError(f"{path}: holds no <instance> within a <sentence>")

    def _add_instance(self, element: Element, occurrence: Occurrence) -> None:
        instance_id, lemma = element.get("id"), element.get("lemma")
        pos = PARTS_OF_SPEECH.get(element.get("pos", "").upper())
        if not (instance_id and lemma and pos) or instance_id in self.tokens:
            raise InputError(
                f"{self.path}, line {element.sourceline}: an instance needs its own id, "
                "a lemma, and a pos that is NOUN, VERB, ADJ or ADV"
            )
        self.tokens[instance_id] = TaggedWord(occurrence, lemma.lower().replace("_", " "), pos)


def _locate_tokens(sentence: Element) -> Iterator[tuple[Element, Occurrence]]:
    """Yield each token with its span. Tokens are joined by spaces if their script has them."""
    elements = list(sentence.iter("wf", "instance"))
    words = [get_plain_text(element).replace("_", " ") for element in elements]
    has_spaces = sum(map(is_spaced, words)) >= sum(word[:1].isalpha() for word in words) / 2
    separator = " " if has_spaces else ""
    text, start = separator.join(words), 0
    for element, word in zip(elements, words, strict=True):
        yield element, Occurrence(text, start, start + len(word))
        start += len(word) + len(separator)


def evaluate_wsd(
    engine: ResourceLoader,
    path: StrPath | WsdDataset,
    key: StrPath,
    *,
    predictions: StrPath | None = None,
    via: Sequence[str] = (),
    method: str | None = None,
) -> WsdScores:
    """Label the instances and score them. An instance that the inventory lacks has no answer."""
    data = path if isinstance(path, WsdDataset) else WsdDataset(path)
    if data.language and not engine.source.is_called(data.language):
        raise InputError(
            f"{data.path}: is in the language {data.language}, not in {engine.source.name}"
        )
    labeller = engine.labeller
    gold, has_sense_keys = read_key(key, data, labeller.inventory)
    if predictions:
        check_output(Path(predictions))
    inventory_senses = {
        instance_id: [s.synset.id for s in labeller.find_senses(t)]
        for instance_id, t in data.tokens.items()
    }
    if not any(
        senses.intersection(inventory_senses[instance_id]) for instance_id, senses in gold.items()
    ):
        raise InputError(
            f"{key}: none of its senses is in the inventory; name the test set's own with --lexicon"
        )
    tokens = list(data.tokens.values())
    labels = dict(zip(data.tokens, labeller.label(tokens, via, method), strict=True))
    if predictions:
        best = {
            instance_id: label.senses[0] for instance_id, label in labels.items() if label.senses
        }
        write_lines(
            predictions,
            (
                f"{instance_id} {(has_sense_keys and s.key) or s.id}"
                for instance_id, s in best.items()
            ),
        )
    items = [
        _Prediction(
            data.tokens[instance_id].pos,
            senses,
            [sense.id for sense in labels[instance_id].senses],
            inventory_senses[instance_id][:1],
        )
        for instance_id, senses in gold.items()
    ]
    groups = {
        name: [item for item in items if item.pos == pos] for name, pos in PARTS_OF_SPEECH.items()
    }
    return WsdScores(
        _score_predictions(items),
        {name: _score_predictions(group) for name, group in groups.items() if group},
    )


def read_key(
    path: StrPath, data: WsdDataset, inventory: Inventory
) -> tuple[dict[str, set[str]], bool]:
    """Return the synsets of each instance, and whether the file gives them as sense keys."""
    gold: dict[str, set[str]] = {}
    has_sense_keys = False
    for number, line in enumerate(read_lines(path), 1):
        if not (cells := line.split()):
            continue
        if len(cells) < 2 or cells[0] not in data.tokens:
            raise InputError(
                f"{path}, line {number}: expected the id of an instance and its senses, "
                f"found {line[:60]!r}"
            )
        has_sense_keys |= "%" in line
        synsets = (
            ("%" in sense and inventory.find_synset_id(sense)) or sense for sense in cells[1:]
        )
        gold.setdefault(cells[0], set()).update(synsets)
    if not gold:
        raise InputError(f"{path}: the key is empty")
    return gold, has_sense_keys


def _score_predictions(items: list[_Prediction]) -> SetScores:
    def compute_f1(answers: list[list[str]]) -> float:
        right = sum(
            bool(item.gold & {*answer[:1]}) for item, answer in zip(items, answers, strict=True)
        )
        return round(200 * right / (len(items) + sum(map(bool, answers))), 2)

    return SetScores(
        items=len(items),
        recall=compute_percentage([bool(item.gold & {*item.answer}) for item in items]),
        jaccard=compute_percentage(
            [len(i.gold & {*i.answer}) / len(i.gold | {*i.answer}) for i in items]
        ),
        set_size=round(fmean(len(item.answer) for item in items), 2),
        f1=compute_f1([item.answer for item in items]),
        first_sense_f1=compute_f1([item.first for item in items]),
        not_first_accuracy=compute_percentage(
            [bool(i.gold & {*i.answer[:1]}) for i in items if not i.gold & {*i.first}]
        ),
    )
