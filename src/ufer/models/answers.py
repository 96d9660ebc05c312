"""Extracting the answer from a chat model's message: no reasoning, commentary or refusal."""

from typing import Any, NamedTuple

import regex

from ufer.text.languages import Language
from ufer.text.validation import validate_translation

_REASONING_TAG = "(?:think|thinking|reasoning|thought)"
_REASONING = regex.compile(
    rf"(?is)^.*(?:</{_REASONING_TAG}>|\[/THINK\])|(?:<{_REASONING_TAG}>|\[THINK\]).*"
)
_CODE_FENCE = regex.compile(r"(?s)```(?:[\w-]*\n)?(.*?)(?:```|\Z)")
_TRANSLATION_NOUN = r"(?:translat|übersetz|traduc|tradu[zç])"
_COURTESY = regex.compile(
    r"(?i)(?:sure|certainly|of course|absolutely|okay|ok|gerne?|natürlich|bien sûr|claro)[!.,]*"
)
_NOTE_START = r"[*_(\[]*(?:(?:note|hinweis|anmerkung|remarque|nota)\b[*_ ]*:|let me know|i hope)"
_BLOCK_BOUNDARY = regex.compile(rf"(?i)\n\s*\n|\n(?=\s*(?:{_NOTE_START}|[(-]))|(?<=:[*_ ]*)\n")
_INLINE_NOTE = regex.compile(rf"(?is)(?<=\S)\s+{_NOTE_START}.*")
_ENCLOSED = regex.compile(r'\*\*([^*]+)\*\*|`([^`]+)`|["“„«]\s*([^"“”„«»]+?)\s*["“”»]')
_REFUSAL = regex.compile(
    r"(?i)\bI(?: am|['’]m)? (?:can['’]?t|cannot|unable|not able|won['’]t|will not)\b.{0,30}"
    r"\b(?:help|assist|translat|comply|provide|fulfil|do that)|^as an AI\b"
    r"|\b(?:ich kann|kann ich)\b.{0,50}\bnicht\b.{0,20}(?:helfen|übersetzen|erfüllen|nachkommen)"
    r"|\bje ne peux pas\b.{0,20}(?:aider|traduire)|\bno puedo\b.{0,20}(?:ayudar|traducir)"
)
_NEGATION = regex.compile(
    r"(?i)n['’]t\b|\b(?:cannot|unable|not|no|never|sorry|AI|nicht|kein\w*|ne|pas|non|não|niet|не)\b"
)


class ChatAnswer(NamedTuple):
    text: str  # without reasoning; empty if the server refused or filtered it
    is_truncated: bool


def parse_chat_response(response: Any) -> ChatAnswer:
    """Read the first choice of a response from ``/chat/completions``."""
    choice = response["choices"][0]
    message, finish_reason = choice["message"], choice.get("finish_reason")
    if message.get("refusal") or finish_reason == "content_filter":
        return ChatAnswer("", False)
    content = message.get("content") or ""
    if isinstance(content, list):  # Mistral's reasoning models send typed parts
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return ChatAnswer(_REASONING.sub("", content).strip(), finish_reason == "length")


def extract_translation(text: str, answer: str, source: Language, target: Language) -> str:
    """Return the translation of the sentence ``text`` in ``answer``, or "" if there is none.

    Markup or a label is removed only if ``text`` has none of its kind.
    """
    if "```" not in text and (fence := _CODE_FENCE.search(answer)):
        answer = fence[1]
    blocks = [block.strip() for block in _BLOCK_BOUNDARY.split(answer) if block.strip("-*_ \n")]
    for index, block in enumerate(blocks[:-1]):
        if block.rstrip("*_ ").endswith(":") and (":" not in text or _is_label(block, target)):
            blocks = blocks[index + 1 :]
            break
    if blocks[1:] and _COURTESY.fullmatch(blocks[0]) and not _COURTESY.match(text):
        del blocks[0]
    candidates = [_remove_decoration(text, block, target) for block in blocks]
    if not candidates or (_REFUSAL.search(candidates[0]) and not _NEGATION.search(text)):
        return ""
    if len(candidates) == 1:
        return candidates[0]
    return next((c for c in candidates if not validate_translation(text, c, source, target)), "")


def _is_label(text: str, target: Language) -> bool:
    pattern = rf"(?i){_TRANSLATION_NOUN}|\b{target.name}\b|^\W*here(?: is|['’]s| you go)"
    return bool(regex.search(pattern, text) or target.is_called(text.strip("*_: ")))


def _remove_decoration(text: str, block: str, target: Language) -> str:
    """Remove a label before the translation, a note after it, and quotation marks around it."""
    label, _, rest = block.partition(":")
    if block.count(":") > text.count(":") and rest.strip() and _is_label(label, target):
        is_translated_label = regex.search(rf"(?i){_TRANSLATION_NOUN}|{target.name}", text)
        if not (is_translated_label or _INLINE_NOTE.search(f"{label}:")):
            block = rest.removeprefix("**").strip()
    if not regex.search(r"(?i)[:(]|\bnote\b|let me know|i hope", text) and target.code != "en":
        block = _INLINE_NOTE.sub("", block)
    enclosed = _ENCLOSED.fullmatch(block)
    if enclosed and not regex.search(r"""^['‘‚「]|["“”„«»*`]""", text):
        return next(filter(None, enclosed.groups()))
    return block
