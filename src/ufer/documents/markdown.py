"""Markdown: paragraphs, headings and table cells. Front matter, code and directives stay."""

from dataclasses import replace

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ufer.documents.document import MAX_DEPTH, Document
from ufer.documents.html_page import add_html
from ufer.text.markup import MARKDOWN
from ufer.text.segments import Segment

TERMINATED_BLOCKS = ["paragraph", "reference", "blockquote", "list"]
"""The markdown-it rules whose blocks a directive ends."""
_FRONT_MATTER = regex.compile(
    r"(?s)(---|\+\+\+)[ \t]*[\r\n](?=\s*[\w#]).*?[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)"
)
_DIRECTIVE = regex.compile(
    r""":{3,}.*|/{3,}.*|\[![\w-]+\].*|\{%.*%\}|\{\{[<%].*[>%]\}\}|\{:.*\}|-+8<-+.*|=== +".*"""
)
"""A line that is kept whole: a container's fence, an alert's marker, a template tag or a tab."""
_MODULE_STATEMENT = regex.compile(
    r"""import\s+(?:.*\bfrom\s+)?(["']).*\1;?|import\s+(?:\w+,\s*)?\{[\w\s,]*"""
    r"|export\s+(?:const|let|var|function|class|default|\{)(?:\W.*)?"
)
"""The first line of MDX's JavaScript, which runs to the next blank line."""
_MARKUP = replace(MARKDOWN, values=(r"\[\^[^\s\[\]]+\]|(?<![\w:]):[a-z][\w+-]*:", *MARKDOWN.values))
"""Markdown with footnote references and icon names."""


class Markdown(Document):
    _markup = _MARKUP

    def _parse(self) -> None:
        front_matter = _FRONT_MATTER.match(self.text, self.start)
        cursor = front_matter.end() if front_matter else self.start
        body = "\n" * (self.get_line_number(cursor) - 1) + self.text[cursor:]
        self._starts = [*self.line_starts, len(self.text)]
        parent = ""
        for token in self._create_parser().parse(body):
            first_line, end_line = token.map or (0, 0)
            if token.level > MAX_DEPTH:
                raise self.create_error(first_line + 1, f"nested over {MAX_DEPTH} deep")
            start = self._starts[first_line]
            if token.type == "html_block":
                self._add_html(start, self._starts[end_line])
            elif parent == "admonition_title_open":
                self._add_title(start, self._starts[end_line])
            elif token.type == "inline" and token.content.strip():
                is_cell = parent in ("td_open", "th_open")
                content = token.content.replace("|", r"\|") if is_cell else token.content
                start, cursor = self._find_span(content, first_line, cursor, is_cell)
                self._add_text(start, cursor)
            parent = token.type

    def _create_parser(self) -> MarkdownIt:
        parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 2}).enable("table")
        parser.use(admon_plugin).use(deflist_plugin).use(dollarmath_plugin)
        parser.use(footnote_plugin, inline=False, move_to_end=False)
        parser.block.ruler.before("table", "directive", _skip_directive, {"alt": TERMINATED_BLOCKS})
        return parser.disable("inline")

    def _add_html(self, start: int, end: int) -> None:
        add_html(self, max(start, self.text.find("<", start)), end)

    def _add_text(self, start: int, end: int) -> None:
        self.add_span(start, end, Segment(self.text[start:end], self._markup), _escape_list_marker)

    def _add_title(self, start: int, end: int) -> None:
        """Add an admonition's quoted title. Without one, the title is its type, which stays."""
        if title := regex.compile(r'"(.+)"').search(self.text, start, end):
            self.add_span(*title.span(1), Segment(title[1], _MARKUP))

    def _find_span(
        self, content: str, first_line: int, cursor: int, is_cell: bool
    ) -> tuple[int, int]:
        """Find a block's text in the file, from ``first_line`` and after ``cursor``.

        A cell is the first match in the rest of its row. Other text runs to the line's end.
        """
        lines, starts = [line.strip() for line in content.split("\n")], self._starts
        find = self.text.find if is_cell else self.text.rfind
        start = last = find(lines[0], max(cursor, starts[first_line]), starts[first_line + 1])
        if (last_line := first_line + len(lines) - 1) > first_line:
            last = self.text.rfind(lines[-1], starts[last_line], starts[last_line + 1])
        if min(start, last) < 0:
            raise self.create_error(
                first_line + 1, "this paragraph cannot be told from the marks around it"
            )
        return start, last + len(lines[-1])


def _skip_directive(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """A markdown-it block rule that consumes a directive, and emits no token."""
    if state.is_code_block(line):
        return False
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    is_statement = not silent and bool(_MODULE_STATEMENT.fullmatch(text))
    if not is_statement and not _DIRECTIVE.fullmatch(text):
        return False
    if not silent:
        state.line = line + 1
        while is_statement and state.line < end_line and not state.isEmpty(state.line):
            state.line += 1
        if text.startswith("==="):  # a tab's content is indented, and is not code
            state.blkIndent += 4
            state.md.block.tokenize(state, line + 1, end_line)
            state.blkIndent -= 4
    return True


def _escape_list_marker(text: str) -> str:
    """Keep a translation that starts with a date or a dash from becoming a list."""
    return regex.sub(r"^(\d+(?=[.)] )|(?=[-+#>] ))", r"\1\\", text)
