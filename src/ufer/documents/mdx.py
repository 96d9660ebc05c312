"""MDX: Markdown with JSX and JavaScript, which stay, except for attributes that hold text."""

import html
from dataclasses import replace
from functools import partial

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from ufer.documents.document import join_comments, split_key_words
from ufer.documents.markdown import TERMINATED_BLOCKS, Markdown
from ufer.text.markup import HTML
from ufer.text.segments import Segment, SegmentContext

MAX_BRACE_DEPTH = 12
"""How deep the braces of an expression may be nested."""

_LITERAL = r""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`|/\*.*?\*/"""
_EXPRESSION = rf"\{{(?:{_LITERAL}|[^{{}}]|" * MAX_BRACE_DEPTH + "(?!)" + r")*+\}" * MAX_BRACE_DEPTH
_VALUE = rf""""[^"]*+"|'[^']*+'|{_EXPRESSION}"""
_TAG = rf"""</?(?:[A-Za-z][\w.:-]*+(?=[\s/>])(?:{_VALUE}|[^<>"'{{}}])*+)?>"""
_CODE = (
    r"<(?P<code>pre|code|style|script|svg|CodeBlock)(?=[\s>])(?![^<>]*/>).{0,20000}?</(?P=code)>"
)
_FLOW = regex.compile(rf"(?s)(?:(?:{_CODE}|{_TAG}|{_EXPRESSION})[ \t]*+)++(?=\n|\Z)")
"""Tags and expressions that fill their lines."""
_ELEMENT = regex.compile(
    r"<(?!(?:a|b|i|em|strong|span|kbd|Link)\b)([\w.]+)[\s>][^\n]*</\1>[ \t]*(?=\n|\Z)"
)
"""An element with its text on one line, which is a block of its own."""
_MODULE = regex.compile(
    rf"(?s)(?:import|export)[ {{*](?:{_LITERAL}|{_EXPRESSION}|[^\n]|\n(?![ \t]*\n(?![\s)\]])))*+"
)
_CLOSED_EXPRESSION = regex.compile(f"(?s){_EXPRESSION}")
_TOKEN = regex.compile(rf"(?s)(?<!`)(`++).+?\1|\\.|{_CODE}|{_EXPRESSION}|(?P<tag>{_TAG})")
_ATTRIBUTE = regex.compile(rf"(?s)([\w:-]+)\s*=\s*({_VALUE})|{_EXPRESSION}|[\w.:-]+")
_TEXT_ATTRIBUTES = "alt aria-label caption description label placeholder summary title".split()
_COMMENT_BEFORE = regex.compile(r"(?r)\{/\*((?:(?!\*/)[^\0]){0,1000}?)\*/\}[\s#>*-]*")


class Mdx(Markdown):
    _markup = replace(
        Markdown._markup,
        tags=(rf"\{{/\*.*?\*/\}}|{_TAG}", *Markdown._markup.tags),
        values=(rf"(?!\{{(?:/\*|#)){_EXPRESSION}", *Markdown._markup.values),
        encode=lambda text: regex.sub(r"[{}]|<(?!\S)", r"\\\g<0>", Markdown._markup.encode(text)),
    )

    def _create_parser(self) -> MarkdownIt:
        parser = super()._create_parser().disable(["code", "html_block"])
        parser.block.ruler.before("directive", "jsx", self._read_jsx, {"alt": TERMINATED_BLOCKS})
        return parser

    def _read_jsx(self, state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        """A markdown-it block rule for a module statement, or for lines of tags and expressions."""
        start = state.bMarks[line] + state.tShift[line]
        is_top_level = not silent and state.level == state.tShift[line] == 0
        module = _MODULE.match(state.src, start) if is_top_level else None
        flow = module or _FLOW.match(state.src, start)
        if not (match := flow or _ELEMENT.match(state.src, start)):
            if state.src.startswith("{", start) and not _CLOSED_EXPRESSION.match(state.src, start):
                cause = f"an expression is not closed, or is nested over {MAX_BRACE_DEPTH} deep"
                raise self.create_error(line + 1, cause)
            return False
        if not silent:
            state.line = min(line + match[0].rstrip().count("\n") + 1, state.lineMax)
            if not module:
                token = state.push("html_block" if flow else "inline", "", 0)
                token.map, token.content = [line, state.line], match[0]
        return True

    def _add_text(self, start: int, end: int) -> None:
        super()._add_text(start, end)
        if comment := _COMMENT_BEFORE.match(self.text, 0, start):
            unit, context = self.units[-1], SegmentContext(comment=join_comments(comment[1]))
            unit.segment = unit.segment._replace(context=context)
        self._add_html(start, end)

    def _add_html(self, start: int, end: int) -> None:
        """Add the attributes that hold text, of the tags from ``start`` to ``end``."""
        for token in _TOKEN.finditer(self.text, start, end):
            attributes = list(_ATTRIBUTE.finditer(self.text, *token.span())) if token["tag"] else []
            for attribute in attributes[1:]:
                name, value = attribute[1], attribute[2]
                if name in _TEXT_ATTRIBUTES and value[0] != "{" and value[1:-1].strip():
                    context = SegmentContext(key=split_key_words(f"{attributes[0][0]} {name}"))
                    prefix = self.text[attribute.start() : attribute.start(2) + 1]
                    segment = Segment(value[1:-1], HTML, context)
                    self.add_span(*attribute.span(), segment, partial(_encode_attribute, prefix))


def _encode_attribute(prefix: str, text: str) -> str:
    """``prefix`` is the attribute up to and with its opening quote."""
    quote = prefix[-1]
    return prefix + text.replace(quote, html.escape(quote)) + quote
