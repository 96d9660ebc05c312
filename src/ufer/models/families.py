"""How each family of translation models is told which languages to translate between."""

import re
from dataclasses import dataclass

from ufer import defaults
from ufer.models.checkpoint import Checkpoint, find_snapshot
from ufer.models.tokenizer import SubwordTokenizer
from ufer.runtime.errors import ModelError
from ufer.text.languages import LANGUAGES, Language

_TAG = re.compile(r"__[a-z]{2}__|[a-z]{3}_[A-Z][a-z]{3}")  # M2M100, NLLB
_MARIAN_TAG = re.compile(r">>\w+<<")
_TAG_ALIASES = {"no": "nb", "nor": "nb", "pob": "pt_BR", "zlm": "ms"}
_TRADITIONAL_REGIONS = {"TW", "HK", "MO"}


@dataclass(frozen=True)
class Prompt:
    """The prefixes of the source and the target sequence."""

    text: str = ""
    source_tags: tuple[str, ...] = ()
    target_tags: tuple[str, ...] = ()
    is_declared: bool = True  # false if the model's files do not say whether it knows the pair


def select_default_model(source: Language, target: Language) -> str:
    """Return the name of the pair's OPUS-MT model or, if there is none, of a multilingual one."""
    name = defaults.MODEL.format(source=source.code, target=target.code)
    if "en" in (source.code, target.code):
        return defaults.SUBSTITUTE_MODELS.get(f"{source.code}-{target.code}", name)
    if find_snapshot(name):
        return name
    from huggingface_hub import repo_exists

    try:
        exists = repo_exists(name)
    except Exception:  # offline: the hub's client raises its HTTP library's errors too
        exists = not find_snapshot(defaults.MULTILINGUAL_MODEL)
    return name if exists else defaults.MULTILINGUAL_MODEL


def check_family(checkpoint: Checkpoint) -> None:
    """Raise ModelError unless ``checkpoint`` is of a supported family of translation models."""
    family = checkpoint.config.get("model_type")
    if family not in ("marian", "m2m_100", "t5", "mt5", "umt5"):
        raise ModelError(
            f"{checkpoint.name}: a {family} model is no translation model; "
            "use a Marian, T5, M2M100 or NLLB model"
        )


def build_prompt(
    checkpoint: Checkpoint, tokenizer: SubwordTokenizer, source: Language, target: Language
) -> Prompt:
    """Return the model's prompt, or refuse a pair that its files rule out."""
    family = checkpoint.config["model_type"]
    if family == "marian":
        prompt = _build_marian_prompt(tokenizer, source, target)
    elif family == "m2m_100":
        tags = [_find_tag(tokenizer, _TAG, lang) for lang in (source, target)]
        prompt = Prompt("", (tags[0],), (tags[1],)) if all(tags) else None
    else:
        prompt = _build_t5_prompt(checkpoint, tokenizer, source, target)
    if prompt is None:
        raise create_pair_error(checkpoint, source, target)
    return prompt


def create_pair_error(checkpoint: Checkpoint, source: Language, target: Language) -> ModelError:
    return ModelError(f"{checkpoint.name} cannot translate {source.name} to {target.name}")


def _build_t5_prompt(
    checkpoint: Checkpoint, tokenizer: SubwordTokenizer, source: Language, target: Language
) -> Prompt:
    if f"<2{target.code}>" in tokenizer.source_ids:  # MADLAD-400
        return Prompt(f"<2{target.code}> ")
    tasks = checkpoint.config.get("task_specific_params") or {}
    if task := tasks.get(f"translation_{source.code}_to_{target.code}"):
        return Prompt(task["prefix"])
    return Prompt(f"Translate {source.name} to {target.name}: ", is_declared=False)


def _build_marian_prompt(
    tokenizer: SubwordTokenizer, source: Language, target: Language
) -> Prompt | None:
    for declared, expected in zip(tokenizer.language_names, (source, target), strict=True):
        names = re.split(r"[+_]", declared or "")
        named = [lang for lang in LANGUAGES if any(map(lang.is_called, names))]
        if expected not in named and (named or all(len(name) == 2 for name in names)):
            return None  # any other name is a group of languages, such as ROMANCE or gmw
    if tag := _find_tag(tokenizer, _MARIAN_TAG, target):
        return Prompt(source_tags=(tag,))
    return None if any(map(_MARIAN_TAG.fullmatch, tokenizer.source_ids)) else Prompt()


def _find_tag(tokenizer: SubwordTokenizer, pattern: re.Pattern[str], lang: Language) -> str:
    """Return the tag that shares most subtags with ``lang``, and then the shortest, or ""."""
    expected = set(lang.subtags)
    if lang.code == "zh" and not expected & {"Hans", "Hant"}:
        expected.add("Hant" if expected & _TRADITIONAL_REGIONS else "Hans")
    ranked = []
    for match in filter(None, map(pattern.fullmatch, tokenizer.source_ids)):
        code, *subtags = match[0].strip("<>_").split("_")
        code, *subtags = *_TAG_ALIASES.get(code, code).split("_"), *subtags
        if lang.is_called(code):
            ranked.append((-len(expected & set(subtags)), len(subtags), len(match[0]), match[0]))
    return min(ranked)[-1] if ranked else ""
