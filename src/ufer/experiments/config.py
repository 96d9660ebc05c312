"""An experiment's TOML file, validated before any work starts."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from ufer.mining import LEXICON_METHODS
from ufer.models.marian import PRESETS, TransformerConfig
from ufer.models.schedule import Schedule, Share
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath, read_text
from ufer.text.languages import Language, get_language

Method = Literal["gold", "random", "bwe", "all+", "cmbt", "cmbt+", "steer"]


def _resolve_path(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("directory", ""), path.expanduser())


DataPath = Annotated[Path, AfterValidator(_resolve_path)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class DataConfig(_Table):
    parallel: DataPath
    corpus: DataPath
    suite: DataPath
    lexicons: list[DataPath] = []
    labels: DataPath | None = None  # a label for each pair
    keep: list[str] = []  # the labels of the pairs to use
    validation: DataPath | None = None
    test: DataPath | None = None
    held_out: PositiveInt = 1000  # pairs, for `validation` and for `test` if not given
    sense_tests: NonNegativeInt = 0  # the most pairs to hold out for each sense of the suite


class MiningConfig(_Table):
    """The defaults are the paper's."""

    encoder: str = "FacebookAI/xlm-roberta-large:12-24"
    gloss_encoder: str = Field(default="", exclude=True)  # format 1 has it, and nothing reads it
    default_encoder: str | None = None  # the sense encoder of the method steer
    pool: PositiveInt = 2_000_000
    longest: PositiveInt = 100  # words in a sentence of the pool
    vocabulary: PositiveInt = 500_000
    map: bool = True
    vectors: tuple[DataPath, DataPath] | None = None
    detect: Literal["suite", "synsets", "embeddings"] = "synsets"
    compare: list[str] = []  # further encoders, for the table of word translations


class ExperimentConfig(_Table):
    ufer_experiment: Literal[1] = 1  # the format's version
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    splits: list[Literal["unseen", "sample-10"]] = Field(["unseen", "sample-10"], min_length=1)
    methods: list[Method] = ["bwe", "all+", "cmbt", "cmbt+"]
    beam: int = Field(5, ge=1, le=64)
    reverse_beam: int = Field(4, ge=1, le=64)
    marked: Share = 0.01  # of the reverse model's pairs
    synthetic_share: Share = 0  # repeat the synthetic pairs until they are this share of all
    data: DataConfig
    model: TransformerConfig = PRESETS["base"]
    training: Schedule = Schedule()
    reverse: Schedule = Schedule()
    finetuning: Schedule = Schedule()
    mining: MiningConfig = MiningConfig()

    @property
    def languages(self) -> tuple[Language, Language]:
        return get_language(self.source), get_language(self.target)

    @field_validator("source", "target")
    @classmethod
    def _check_language(cls, name: str) -> str:
        try:
            get_language(name)
        except InputError as error:
            raise ValueError(str(error)) from error
        return name

    @field_validator("model", mode="before")
    @classmethod
    def _apply_preset(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        if (name := str(table.get("preset", "base"))) not in PRESETS:
            raise ValueError(f"preset must be one of {', '.join(PRESETS)}")
        return PRESETS[name].model_dump() | {k: v for k, v in table.items() if k != "preset"}


def read_config(path: StrPath, data: StrPath | None = None) -> ExperimentConfig:
    """Read a configuration. Its paths are relative to `data`, or else to its own directory."""
    try:
        tables = tomllib.loads(read_text(path))
        for name in ("reverse", "finetuning"):  # these inherit from [training]
            if isinstance(base := tables.get("training", {}), dict):
                overrides = tables.get(name, {})
                tables[name] = base | overrides if isinstance(overrides, dict) else overrides
        directory = Path(data or Path(path).parent).expanduser()
        config = ExperimentConfig.model_validate(tables, context={"directory": directory})
    except ValidationError as error:
        errors = (f"{'.'.join(map(str, e['loc']))}: {e['msg'].lower()}" for e in error.errors())
        raise InputError(f"{path}: {'; '.join(errors)}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{path}: not valid TOML ({error})") from error
    if len(set(config.languages)) == 1:
        raise InputError(f"{path}: from and to are the same language")
    if bool(config.data.labels) != bool(config.data.keep):
        raise InputError(f"{path}: data.labels and data.keep must be given together")
    lexicon_users = LEXICON_METHODS & {*config.methods, config.mining.detect}
    if lexicon_users and not config.data.lexicons:
        raise InputError(f"{path}: {min(lexicon_users)} needs data.lexicons")
    return config
