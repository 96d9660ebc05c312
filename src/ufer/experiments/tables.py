"""An experiment's results as Markdown tables, and as a plot of F1 by sense frequency."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ufer.runtime.errors import import_optional_module
from ufer.runtime.files import write_atomically, write_lines


def write_tables(path: Path, results: dict[str, Any]) -> None:
    parts = (_format_split(name, split) for name, split in results["splits"].items())
    write_lines(path, (line for part in parts for line in part))


def _format_split(name: str, split: dict[str, Any]) -> Iterator[str]:
    systems = split["systems"]
    yield f"# {name}: {split['pairs']:,} training pairs"
    for suite, bins in systems["baseline"]["suites"].items():
        yield from _format_table(
            f"F1 on {suite} by the sense's frequency in training, with 95% intervals",
            ["System", *(f"{label} (n={scores['items']})" for label, scores in bins.items())],
            (
                [method, *map(_format_f1, system["suites"][suite].values())]
                for method, system in systems.items()
            ),
        )
    yield from _format_table(
        "Ordinary test pairs",
        ["System", "BLEU", "Synthetic pairs"],
        (
            [
                method,
                f"{system['bleu']:.1f} ± {system['bleu_margin']:.1f}",
                f"{system['synthetic_pairs']:,}",
            ]
            for method, system in systems.items()
        ),
    )
    yield from _format_table(
        "Word translation",
        ["Method", "Vectors", "Map", "acc@1", "acc@5", "acc@10"],
        (
            [row["method"], row["encoder"], "yes" if row["map"] else "no"]
            + [f"{row[f'acc_at_{size}']:.1f}" for size in (1, 5, 10)]
            for row in split["words"]
        ),
    )
    yield from _format_table(
        "Detection",
        ["By", "Recall of the test words", "Lemmas listed"],
        (
            [detector, f"{row['recall']:.1f}%", f"{row['listed']:,} of {row['lemmas']:,}"]
            for detector, row in split["detection"].items()
        ),
    )


def _format_f1(scores: dict[str, Any]) -> str:
    return "{:.1f} ({:.1f}–{:.1f})".format(scores["f1"], *scores["f1_interval"])


def _format_table(title: str, header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield f"\n## {title}\n"
    for row in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        yield f"| {' | '.join(row)} |"


def write_plot(path: Path, results: dict[str, Any]) -> None:
    panels = [
        (
            f"{name}, {suite}",
            {method: system["suites"][suite] for method, system in split["systems"].items()},
        )
        for name, split in results["splits"].items()
        for suite in split["systems"]["baseline"]["suites"]
    ]
    figure = import_optional_module("matplotlib.figure", "research").Figure(
        (5.5 * len(panels), 4), layout="tight"
    )
    for axes, (title, systems) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
    ):
        for method, bins in systems.items():
            points = {label: scores["f1"] for label, scores in bins.items() if label != "all"}
            axes.plot(
                list(points),
                list(points.values()),
                "o--" if method == "baseline" else "o-",
                label=method,
            )
        axes.set(title=title, xlabel="Relative frequency of the sense in training", ylabel="F1")
    figure.axes[0].legend()
    with write_atomically(path) as draft:
        figure.savefig(draft, format="svg", metadata={"Date": None})
