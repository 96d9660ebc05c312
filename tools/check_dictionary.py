"""Check the form of dictionary files, and count their entries.

PYTHONPATH=src python tools/check_dictionary.py [--sort] FILE...
"""

import sys
from pathlib import Path

from ufer import InputError
from ufer.wsd.entries import find_entry_faults, parse_entry, split_entries


def check_file(path, should_sort):
    """Print the faults of one file and return their count."""
    entries = list(split_entries(path.read_text("utf-8"), str(path)))
    faults, lemmas, sense_count = [], set(), 0
    for entry in entries:
        location = f"{path}:{entry.line}"
        if entry.lemma in lemmas:
            faults.append(f"{location}: {entry.lemma!r} is defined twice")
        lemmas.add(entry.lemma)
        try:
            parsed = parse_entry(entry)
        except InputError as error:
            faults.append(str(error))
            continue
        sense_count += len(parsed.senses)
        faults += [f"{location}: {fault}" for fault in find_entry_faults(parsed)]
    print(*faults, f"{path}: {len(entries)} entries, {sense_count} senses", sep="\n")
    if should_sort and not faults:
        entries.sort(key=lambda entry: entry.lemma)
        path.write_text("\n".join(f"# {e.lemma}\n{e.body.rstrip()}\n" for e in entries), "utf-8")
    return len(faults)


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:] if argument != "--sort"]
    sys.exit(bool(sum(check_file(path, "--sort" in sys.argv) for path in paths)))
