"""Running an experiment. Each step is cached under a hash of its inputs."""

from typing import Any

from ufer.experiments.config import read_config
from ufer.experiments.data import ExperimentData
from ufer.experiments.scoring import score_detectors, score_system, score_word_translation
from ufer.experiments.split_context import SplitContext
from ufer.experiments.synthesis import synthesize_pairs
from ufer.experiments.tables import write_plot, write_tables
from ufer.runtime.files import StrPath, require_file
from ufer.runtime.run_directory import open_run, write_json

FORMAT = 1


def run_experiment(config: StrPath, run: StrPath, *, data: StrPath | None = None) -> dict[str, Any]:
    """Run or resume the experiment in the TOML file `config`, and return results.json."""
    settings = read_config(config, data)
    for path in [settings.data.corpus, *settings.data.lexicons, *(settings.mining.vectors or ())]:
        require_file(path)
    experiment_data = ExperimentData(settings)
    with open_run(run, {"command": {"value": "experiment"}}) as directory:
        results = {
            "ufer_experiment": FORMAT,
            "config": settings.model_dump(mode="json", by_alias=True),
            "splits": {
                name: _run_split(SplitContext(settings, directory, experiment_data, name))
                for name in settings.splits
            },
        }
        write_tables(directory.directory / "tables.md", results)
        write_plot(directory.directory / "frequency.svg", results)
        write_json(directory.directory / "results.json", results)
    return results


def _run_split(split: SplitContext) -> dict[str, Any]:
    systems = {"baseline": score_system(split, split.trainer.train_baseline(), 0)}
    for method in split.config.methods:
        pairs = synthesize_pairs(split, method)
        model = split.trainer.finetune_baseline(method, pairs)
        systems[method] = score_system(split, model, len(pairs))
    return {
        "pairs": len(split.pairs),
        "systems": systems,
        "words": score_word_translation(split),
        "detection": score_detectors(split),
    }
