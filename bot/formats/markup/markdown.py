"""Markdown as HTML, on its way to chat text."""

from functools import cache
from html import escape

from markdown_it import MarkdownIt

from bot.formats.markup.dollars import dollar_maths
from bot.formats.markup.maths import readable


def markdown_to_html(markdown: str, *, inline: bool = False) -> str:
    """Render Markdown, keeping single line ends. `inline` leaves a leading "#" or "1." as text."""
    return str(_parser().renderInline(markdown) if inline else _parser().render(markdown))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    return parser.use(dollar_maths, _formula)


def _formula(latex: str, _options: object) -> str:
    latex = latex.replace("<b>", "").replace("</b>", "")  # the marks of a gap
    words = escape(readable(latex)).replace("\n", "<br>")
    return f'<span data-latex="{escape(latex)}">{words}</span>'
