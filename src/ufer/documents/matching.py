"""Matching the units of a source with the entries of its existing output."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ufer.documents.document import LINE_END, Document, KeyPath, Target, Unit
from ufer.documents.output import hash_bytes
from ufer.documents.state import EntryState, RetiredTranslation

HUMAN, SOURCE, FAILED = "human", "source", "failed"
"""The origins of an entry that is not machine output. `SOURCE` is a bilingual source's own."""


@dataclass(eq=False)
class OldEntry:
    """An entry of the existing output, or a retired translation in its state file."""

    path: KeyPath
    form: str
    source: str | None  # the text that it translates, if that is known
    target: Target
    origin: str = HUMAN
    unit: Unit | None = None
    retired: RetiredTranslation | None = None
    is_active: bool = True  # false if it is obsolete or retired
    doubt: str = ""  # why a person's translation is to be marked for review

    @property
    def is_human(self) -> bool:
        return self.origin in (HUMAN, SOURCE) and bool(self.target.text.strip())


class _Keyed(Protocol):
    path: KeyPath
    form: str


def normalize_line_ends(text: str) -> str:
    return LINE_END.sub("\n", text)


def hash_translation(unit: Unit) -> str:
    return hash_bytes(normalize_line_ends(unit.target.text).encode())


def get_mark(unit: Unit) -> str:
    """Return a unit's review state, any change to which is a person's edit."""
    return " ".join(filter(None, ("review" * unit.target.needs_review, unit.state)))


def get_names(path: KeyPath) -> KeyPath:
    """Return a path without its array indexes."""
    return tuple(step for step in path if isinstance(step, str))


def get_slot(item: _Keyed) -> Hashable:
    return item.path, item.form


def pair_by_key[L, R](
    left: Iterable[L],
    right: Iterable[R],
    left_key: Callable[[L], Hashable],
    right_key: Callable[[R], Hashable],
) -> dict[L, R]:
    """Pair the items with equal keys, in their order. Each item is used once."""
    queues: dict[Hashable, deque[R]] = defaultdict(deque)
    for item in right:
        queues[right_key(item)].append(item)
    return {item: queue.popleft() for item in left if (queue := queues.get(left_key(item)))}


def read_old_entries(
    output: Document, states: Sequence[EntryState], is_in_place: bool
) -> list[OldEntry]:
    """Return an output's entries, each with the source text and origin that its state gives."""
    units = [unit for unit in output.units if unit.is_in_file]
    unit_states = _match_states(output, units, states)
    entries = []
    for unit in units:
        source = normalize_line_ends(unit.segment.text) if output.is_bilingual else None
        target = unit.target if unit.target.needs_review else unit.target._replace(notes=())
        origin, doubt = HUMAN, ""
        if state := unit_states.get(unit):
            is_same_text = state.hash == hash_translation(unit)
            if is_same_text or source is None:
                source = state.source
            if is_same_text and state.mark == get_mark(unit):
                origin, target = state.origin, target._replace(notes=state.review_notes)
            elif is_in_place and source != state.source:
                doubt = f'the source was "{state.source}" in the last run'
        entries.append(OldEntry(unit.path, unit.form, source, target, origin, unit, doubt=doubt))
    for unit in output.obsolete_units:
        source = normalize_line_ends(unit.segment.text)
        entries.append(
            OldEntry(unit.path, unit.form, source, unit.target, unit=unit, is_active=False)
        )
    return entries


def _match_states(
    output: Document, units: list[Unit], states: Sequence[EntryState]
) -> dict[Unit, EntryState]:
    """Find each unit's state by its source if the file has that, and else by its key or text."""
    is_aligned = _compare_arrays([unit.path for unit in units], [state.key for state in states])

    def get_source(unit: Unit) -> str:
        return normalize_line_ends(unit.segment.text)

    type Rule = tuple[Callable[[Unit], Hashable], Callable[[EntryState], Hashable]]
    by_slot: Rule = (
        lambda u: get_slot(u) if is_aligned(u.path) and (u.path or len(units) == 1) else None,
        lambda s: (s.key, s.form),
    )
    by_text: Rule = (
        lambda u: (get_names(u.path), u.form, hash_translation(u)),
        lambda s: (get_names(s.key), s.form, s.hash),
    )
    by_source: Rule = (
        lambda u: (get_names(u.path), u.form, get_source(u)),
        lambda s: (get_names(s.key), s.form, s.source),
    )
    by_both: Rule = (
        lambda u: (by_source[0](u), hash_translation(u), get_mark(u)),
        lambda s: (by_source[1](s), s.hash, s.mark),
    )
    rules = [by_both, by_source, by_text, by_slot] if output.is_bilingual else [by_slot, by_text]
    matches: dict[Unit, EntryState] = {}
    for unit_key, state_key in rules:
        used = set(map(id, matches.values()))
        unmatched = (unit for unit in units if unit not in matches)
        matches |= pair_by_key(
            unmatched, (state for state in states if id(state) not in used), unit_key, state_key
        )
    return matches


def match_entries(units: Sequence[Unit], entries: Sequence[OldEntry]) -> dict[Unit, OldEntry]:
    """Match by key and source text, then by key if that is unknown, then by source text alone."""
    sources = {unit: normalize_line_ends(unit.segment.text) for unit in units}
    unit_groups: dict[Hashable, list[Unit]] = defaultdict(list)
    entry_groups: dict[Hashable, list[OldEntry]] = defaultdict(list)
    for unit in units:
        unit_groups[get_names(unit.path), unit.form, sources[unit]].append(unit)
    for entry in entries:
        entry_groups[get_names(entry.path), entry.form, entry.source].append(entry)
    matches: dict[Unit, OldEntry] = {}
    for key, group in unit_groups.items():
        # Of duplicates that outnumber their units, a person's translations are the ones to keep.
        best = set(sorted(entry_groups[key], key=lambda entry: not entry.is_human)[: len(group)])
        matches |= zip(group, filter(best.__contains__, entry_groups[key]), strict=False)

    active_paths = [entry.path for entry in entries if entry.is_active]
    is_aligned = _compare_arrays([unit.path for unit in units], active_paths)
    matches |= pair_by_key(
        (unit for unit in units if unit not in matches and is_aligned(unit.path)),
        (entry for entry in entries if entry.is_active and entry.source is None),
        get_slot,
        get_slot,
    )
    used = set(matches.values())
    return matches | pair_by_key(
        (unit for unit in units if unit not in matches),
        (entry for entry in entries if entry.is_human and entry not in used),
        lambda unit: (unit.form, sources[unit]),
        lambda entry: (entry.form, entry.source),
    )


def _compare_arrays(left: list[KeyPath], right: list[KeyPath]) -> Callable[[KeyPath], bool]:
    """Return a test of whether each array along a path has the same length on both sides."""
    lengths: list[dict[KeyPath, int]] = [{}, {}]
    for side, paths in zip(lengths, (left, right), strict=True):
        for path in paths:
            for depth, step in enumerate(path):
                if isinstance(step, int):
                    side[path[:depth]] = max(side.get(path[:depth], 0), step + 1)
    return lambda path: all(
        lengths[0].get(path[:depth]) == lengths[1].get(path[:depth])
        for depth, step in enumerate(path)
        if isinstance(step, int)
    )
