"""The notations that text comes in: what in it is not language, and how the rest is escaped."""

import html
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

_CONVERSION = (
    r"(?:\*|\d+)?(?:\.(?:\*|\d+))?(?:(?:hh|ll|[hlLqjzt])?[diouxXeEfFgGaAcspnSr@]|<PRI\w+>)"
)
_PRINTF = rf"%(?:\d+\$|\([\w.]+\))?(?:[-+#0']|,(?=[\d.]*[df]\b))*{_CONVERSION}"
_ANY_PRINTF = (
    r"%(?:\d+\$|\([\w.]+\))?[-+#0' _^,]*(?:\*(?:\d+\$)?|\d+)?(?:\.(?:\*(?:\d+\$)?|\d*))?"
    r"(?:<PRI\w+>|(?:hh|ll|[hlLqjztEO])?[A-Za-z@])"
)
_ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^<>"']){0,2000}+"""
_TAG = rf"</?[A-Za-z][\w:.-]*+{_ATTRIBUTES}>|</?\d{{1,3}} ?/?>"
_DIRECTION_MARKS = r"[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff]+"
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_GNU_QUOTES = r"[^`'\n]{1,300}+'[^\w`'][^`'\n]{0,300}+`"  # `this' or `that' has no code span
_LINE_END = r"(?:\r\n?|\n)"
_MARKDOWN_WRAP = regex.compile(rf"(?<![ \t])[ \t]*+{_LINE_END}[ \t>]*")
_UNNUMBERED = regex.compile(r"%(?![\d]+\$|[({\d%])|%\d+[.a-z]|\{(?:[:!][^{}]*)?\}")

_DATE_FIELD = r"(?:[yY]{1,4}|[ML]{1,5}|[dD]{1,2}|[Ec]{1,5}|[Hh]{1,2}|mm|ss|SSS|[azZ])"
_DATE_PATTERN = (
    r"(?<![\w'])(?=[yYMLdDEcHhmsSazZ ,./:-]{0,24}(?:yy|YY|MMM|MM[./-]|[./-]MM|:mm))"
    rf"(?!a ){_DATE_FIELD}+(?:[ ,./:-]{{1,2}}{_DATE_FIELD}+\b)*+\b"
    r"(?<=(?:yy|YY|MM|:mm)[\w ,./:-]{0,24})"
)
_FILE_NAME = (
    r"(?<![\w./-])[\w./-]{1,200}\.(?:png|jpe?g|gif|svg|webp|ico|pdf|json|ya?ml|toml|ini|conf|cfg"
    r"|xml|html?|css|js|py|sh|txt|md|csv|log|zip|gz|exe|docx?|xlsx?)\b"
)

_VALUES = (
    r"\[X\d+X\]|%\d*\$?#@\w+@|%L(?:\d+|n)|@(?:\.[a-z]+)?:(?:\([\w.-]+\)|[\w.-]*\w)",
    r"(?<![\w:]):[a-z][\w:-]*:`[^`<\n]{1,300}`|(?<![\w:]):[a-z][a-z_]++(?![\w:])",
    r"(?<![\w|])\|\w[\w-]*\|_{0,2}(?![\w|])|\[#?\w*\]_|\[[YyNn](?:/[A-Za-z?]+)+\]",
    r"\b[A-Z]:\\(?:[\w$.()-]++(?: [\w$.()-]++){0,2}\\)*+(?:[\w$.*-]*[\w*])?",
    r"(?<![^\s(\"'])\\[a-z]{2,}+\+?(?!\w)",
    _DATE_PATTERN,
    r"(?:https?|ftp|file|mailto):[^\s<>\"]*[^\s<>\".,;:!?)\]']|www\.[\w-]+\.[^\s<>\"]*[\w/]",
    r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+",
    rf"(?<!`)(?P<ticks>`++)(?!{_GNU_QUOTES})[^`\n]{{1,300}}?(?P=ticks)",
    r"\{{2,3}[^{}]*+\}{2,3}|[$%#]?\{[^{}]*+\}",
    r"%%(?:[sd]\b)?|%\d+\$?(?![\w.$]|(?<=\$),\S)|%[A-Z_]{2,}%?",
    _PRINTF,
    r"%\d+|\$\([\w.]+\)|\$t\([^()]*\)|\$[A-Za-z_][\w.]*\w[$|]?|\$[A-Za-z]\b",
    r"&(?:amp;)?(?:#\d+|#x[\da-fA-F]+|[A-Za-z][\w.]*);",
    r"(?<![\w-])--[a-z][\w-]*(?:\[?=[\w|]+\]?)?",
    r"(?<![\w/<])(?:~|\.{1,2})?/[\w.-]*\w(?:/[\w.*-]*)+",
    r"\b[A-Za-z\d]++(?:_[A-Za-z\d]++)+\b(?:\(\))?",
    _FILE_NAME,
)


class Span(NamedTuple):
    """A protected part of a text. A value reads as a word, and a tag only stands between words."""

    start: int
    end: int
    tag: bool = False


@dataclass(frozen=True)
class Markup:
    """``decode`` turns the text between protected spans into plain text, and ``encode`` back."""

    tags: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    plain: str = r"(?!)"  # what looks protected, and is only an escape that ``decode`` undoes
    decode: Callable[[str], str] = str
    encode: Callable[[str], str] = str
    printf: bool = False  # whether every percent sign is known to start a conversion
    doubles_apostrophes: bool = False  # whether every apostrophe is a quoting character

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        values = (*self.values, *[_ANY_PRINTF] * self.printf)
        tags = (*self.tags, _COMMENT, _TAG, _DIRECTION_MARKS)
        return regex.compile(
            rf"(?P<plain>{self.plain})|{'|'.join([*values, '(?!)'])}"
            rf"|(?P<tag>{'|'.join(tags)})|{'|'.join(_VALUES)}",
            regex.DOTALL,
        )

    def spans(self, text: str) -> Iterator[Span]:
        for match in self._pattern.finditer(text):
            if match["plain"] is None:
                yield Span(*match.span(), match["tag"] is not None)


def is_positional(placeholder: str) -> bool:
    """Return whether a placeholder is known by its position alone, as ``%s`` and ``{}`` are."""
    return bool(_UNNUMBERED.search(placeholder.replace("%%", "")))


def has_printf(text: str) -> bool:
    return bool(regex.search(_PRINTF, text))


def _build_element_pattern(names: str, attribute: str = "") -> str:
    """Match a whole element, whose content is not to be translated."""
    return (
        rf"<(?P<name>{names})(?=[\s>]){attribute}{_ATTRIBUTES}(?<!/)>.{{0,20000}}?</(?P=name)\s*>"
    )


def _unwrap_lines(text: str) -> str:
    return regex.sub(rf"(?<![ \t])[ \t]*+(?:{_LINE_END}[ \t]*)+", " ", text)


def _escape_xml(text: str) -> str:
    return html.escape(regex.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", text), quote=False)


_IN_WORD = (
    r"(?<=\w)&(?:#0*39|#x27|#8217|apos|rsquo);(?=\w)"
    r"|&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|zlig);|&(?:shy|#173|#x[aA][dD]);"
)
_XML_TAGS = (r"<!\[CDATA\[|\]\]>|<\?.*?\?>", r"&lt;/?[A-Za-z](?:[^&<>]|&quot;|&amp;)*+(?:&gt;|>)")
_HTML_CODE = (
    _build_element_pattern("code|kbd|samp|var|tt|svg|math") + r"|<su[bp]>[^<>]{1,3}</su[bp]>"
)
_NO_TRANSLATION = _build_element_pattern(
    r"\w+", r"""(?=[^<>]*(?:translate=["']?no|\bnotranslate\b))"""
)

_ESCAPES = r"(?<=[^\s(\"'])\\[nrt]|\\[nrt](?![a-z])"  # but \restrict is a command
# A lookahead precedes each long lookbehind, which would otherwise be tried at every position.
_RST_TAGS = (
    r"(?<![\w`])(?::[a-z][\w:-]*:)?`(?=[^`<\n]{1,300} <[^`<>\n]{1,300}>`)",
    r"(?= <)(?<=`[^`<\n]{1,300}) <[^`<>\n]{1,300}>`_{0,2}",
    r"(?<![\w*])\*\*?(?=\p{L}[^*\n]{0,300}(?<!\s)\*(?!\w))",
    r"(?=\*)(?<=(?<!\w)\*\p{L}[^*\n]{0,300})(?<!\s)\*\*?+(?!\w)",
)

TEXT = Markup(tags=(_ESCAPES, *_RST_TAGS))
PRINTF = Markup(tags=TEXT.tags, printf=True)
MESSAGE_FORMAT = Markup(tags=TEXT.tags, doubles_apostrophes=True)
"""Java's MessageFormat."""

XML = Markup(
    tags=(_build_element_pattern(r"(?:\w+:)?(?:bpt|ept|it|ut)"), *_XML_TAGS, _ESCAPES),
    values=(_build_element_pattern(r"(?:\w+:)?ph"), rf"<(?:\w+:)?(?:x|ph)\b{_ATTRIBUTES}(?<=/)>"),
    plain=_IN_WORD,
    decode=html.unescape,
    encode=_escape_xml,
)
HTML = Markup(
    values=(_HTML_CODE, _NO_TRANSLATION),
    plain=_IN_WORD,
    decode=lambda text: html.unescape(_unwrap_lines(text)),
    encode=_escape_xml,
)
ANDROID = Markup(
    tags=(*_XML_TAGS, r"\\[nt]", r'(?<!\\)"'),
    values=(_build_element_pattern(r"\w+:g"), r"\\u[\da-fA-F]{4}|\\[\\@?]"),
    plain=rf"""{_IN_WORD}|\\['"]""",
    decode=lambda text: regex.sub(r"""\\(['"])""", r"\1", html.unescape(_unwrap_lines(text))),
    encode=lambda text: regex.sub(r"""['"\\]|^[@?]""", r"\\\g<0>", _escape_xml(text)),
)
MARKDOWN = Markup(
    tags=(
        rf"(?:(?<! ) {{2,}}+|\\){_LINE_END}[ \t>]*",
        r"!?\[|\]\((?:[^()]|\([^()]*+\))*+\)|\]\[[^\[\]]*\]|\]",
        r"\*++|(?<!\w)_++|_++(?!\w)|~~|\{[#:.][^{}]*\}",
    ),
    values=(
        _HTML_CODE,
        _NO_TRANSLATION,
        r"(?<!`)(?P<fence>`++).{1,2000}?(?<!`)(?P=fence)(?!`)|\\[[:punct:]]|<(?:\w+:|[\w.]+@)[^\s<>]*>",
        r"!?\[[^\[\]]*\](?:\[\]|(?![(\[]):?)|\$\$.{1,2000}?\$\$|(?<!\S):[a-z_]+:",
    ),
    plain=_IN_WORD,
    decode=lambda text: html.unescape(_MARKDOWN_WRAP.sub(" ", text)),
    encode=lambda text: regex.sub(r"[*\[\]`|]|<(?=\S)|(?<!\w)_|_(?!\w)", r"\\\g<0>", text),
)
