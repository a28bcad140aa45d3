"""HTML as chat text that keeps its meaning. Nothing is fetched and no script runs."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.formats.markup.figures import table_figure, with_neighbours
from bot.formats.markup.maths import noted, with_readable_maths
from bot.formats.markup.simple import simple_text
from bot.formats.markup.symbols import lowered, raised
from bot.formats.markup.writer import Writer
from core.engine.screen import Media
from core.engine.text import Span, Style, clean, display_width, plain
from core.study.cards.card import Side
from core.study.cards.figures import Figure

FindMedia: TypeAlias = Callable[[str], Media | None]

LINKED_PICTURE = "[picture]"

_MAX_DEPTH = 100
MAX_TABLE_WIDTH = 48  # columns of fixed-width text that fit on a phone

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol")
_STYLES = {
    **dict.fromkeys(("b", "strong", "mark", "th", "dt", *_HEADINGS), Style.BOLD),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), Style.ITALIC),
    **dict.fromkeys(("u", "ins"), Style.UNDERLINE),
    **dict.fromkeys(("s", "strike", "del"), Style.STRIKE),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), Style.CODE),
    "small": Style.DIM,
    "blockquote": Style.QUOTE,
}
_BREAKS = {
    **dict.fromkeys(("div", "section", "article", "header", "footer", "center", "aside"), 1),
    **dict.fromkeys(("dl", "dt", "dd", "figure", "figcaption", "details", "summary"), 1),
    **dict.fromkeys(("ul", "ol", "table", "caption", "tr", "pre", "blockquote"), 1),
    **dict.fromkeys(("p", "hr", *_HEADINGS), 2),
}
_UNSEEN = frozenset(
    ["script", "style", "head", "title", "template", "noscript", "iframe", "svg", "canvas", "rp",
     "button", "select", "textarea", "annotation", "-comment"]
)  # fmt: skip
_CSS_STYLES = (
    (re.compile(r"font-weight:(?:bold|[6-9]00)"), Style.BOLD),
    (re.compile(r"font-style:italic"), Style.ITALIC),
    (re.compile(r"text-decoration[-a-z]*:[^;]*underline"), Style.UNDERLINE),
    (re.compile(r"text-decoration[-a-z]*:[^;]*line-through"), Style.STRIKE),
)
_CSS_HIDDEN = re.compile(
    r"display:none|visibility:hidden|(?:opacity|font-size):0(?:px|pt|em|%)?(?:[;!]|$)"
)
_NEEDS_PARSING = re.compile(r"[<&\\\[\0]")
_SOUND = re.compile(r"\[sound:([^\[\]]+)\]")
_WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)


class _Context(NamedTuple):
    style: Style = Style.PLAIN
    link: str = ""
    lists: int = 0
    keeps_lines: bool = False


_TOP = _Context()


class _Look(NamedTuple):
    """What a `style` attribute does."""

    style: Style
    hidden: bool
    keeps_lines: bool


def no_media(_name: str) -> None:
    """For text that comes without its pictures and sound."""


def html_to_side(html: str, find_media: FindMedia = no_media) -> Side:
    """Convert HTML to a card's side.

    `find_media` is given the file name of each picture and sound. A picture on the web becomes a
    link to it, and any other that is not found is left out.
    """
    if not _NEEDS_PARSING.search(html):
        words = " ".join(html.split())
        return Side((Span(words),) if words else ())
    if (spans := simple_text(html)) is not None:
        return Side(spans)
    page = _Page(find_media)
    if body := LexborHTMLParser("<body>" + clean(html)).body:
        page.children(body, _TOP)
    spans = page.writer.written()
    if "\\" in html or "[/" in html:
        spans = with_readable_maths(spans, page.figures)
    return Side(spans, tuple(page.media), with_neighbours(page.figures, spans))


class _Page:
    """One walk over a document."""

    def __init__(self, find_media: FindMedia) -> None:
        self.writer = Writer()
        self.media: dict[Media, None] = {}
        self.figures: list[Figure] = []
        self._find_media = find_media
        self._depth = 0

    def children(self, parent: LexborNode, context: _Context) -> None:
        node = parent.first_child
        while node is not None:
            tag = node.tag or "-comment"
            if tag == "-text":
                self._text(node.text_content or "", context)
            elif tag not in _UNSEEN:
                self._element(node, tag, context)
            node = node.next

    def _text(self, raw: str, context: _Context) -> None:
        if "[sound:" in raw:
            for name in _SOUND.findall(raw):
                self._attach(name)
            raw = _SOUND.sub("", raw)
        if context.keeps_lines:
            *lines, raw = raw.split("\n")
            for line in lines:
                self.writer.words(line, context.style, context.link)
                self.writer.line_break()
        self.writer.words(raw, context.style, context.link)

    def _element(self, node: LexborNode, tag: str, outer: _Context) -> None:
        context = outer
        if attributes := node.attributes:
            if is_hidden(attributes):
                return
            context = _within(context, tag, attributes.get("style"), attributes.get("href"))
        elif tag in _STYLES or tag in _LISTS:
            context = _within(context, tag)
        if self._depth >= _MAX_DEPTH:
            node.strip_tags(["script", "style"])
            self._text(node.text(separator=" "), outer)
            return
        self._depth += 1
        if breaks := _BREAKS.get(tag):
            self.writer.edge(breaks)
            self._content(node, tag, context)
            self.writer.edge(breaks)
        else:
            self._content(node, tag, context)
        self._depth -= 1

    def _content(self, node: LexborNode, tag: str, context: _Context) -> None:
        match tag:
            case "br":
                self.writer.line_break()
            case "sup" | "sub":
                shift = raised if tag == "sup" else lowered
                script = self._flat(node, context)
                self._text(script if script.startswith("[") else shift(script), context)
            case "rt":
                if reading := self._flat(node, context):
                    self._text(f"({reading})", context)
            case "anki-mathjax":
                self._text(noted(node.text(), self.figures), context)
            case "span" if latex := node.attributes.get("data-latex"):
                noted(latex, self.figures)
                self.children(node, context)
            case "img":
                self._picture(node, context)
            case "audio" | "video" | "source" | "object":
                for source in node.css("[src], [data]"):
                    self._attach(
                        source.attributes.get("src") or source.attributes.get("data") or ""
                    )
            case "pre":
                self._code(node)
            case "ul" | "ol":
                self._list(node, context)
            case "li":
                self._item(node, "•", context)
            case "table":
                self._table(node, context)
            case _:
                self.children(node, context)

    def _apart(self, node: LexborNode, context: _Context) -> Writer:
        outer, self.writer = self.writer, Writer()
        self.children(node, context)
        inner, self.writer = self.writer, outer
        return inner

    def _flat(self, node: LexborNode, context: _Context) -> str:
        return " ".join(plain(self._apart(node, context).written()).split())

    def _attach(self, name: str) -> bool:
        media = self._find_media(name) or ("%" in name and self._find_media(unquote(name)))
        if media:
            self.media[media] = None
        return bool(media)

    def _picture(self, node: LexborNode, context: _Context) -> None:
        source = (node.attributes.get("src") or "").strip()
        if _WEB_ADDRESS.fullmatch(source):
            self.writer.words(LINKED_PICTURE, context.style, source)
        elif source:
            self._attach(source)

    def _code(self, node: LexborNode) -> None:
        node.strip_tags(["script", "style"])
        pieces = (
            "\n" if part.tag in ("br", "div") else part.text_content or ""
            for part in node.traverse(include_text=True)
            if part.tag in ("br", "div", "-text")
        )
        if code := "".join(pieces).replace("\xa0", " ").strip("\n").rstrip():
            self.writer.verbatim(code, Style.BLOCK)

    def _list(self, node: LexborNode, context: _Context) -> None:
        start = node.attributes.get("start") or ""
        number = int(start) if start.isdecimal() and len(start) < 9 else 1
        is_numbered = node.tag == "ol"
        for child in node.iter(include_text=True):
            tag = child.tag or "-comment"
            if tag == "li" and is_numbered and not is_hidden(child.attributes):
                self._depth += 1
                self._item(child, f"{number}.", context)
                self._depth -= 1
                number += 1
            elif tag == "-text":
                self._text(child.text_content or "", context)
            elif tag not in _UNSEEN:
                self._element(child, tag, context)

    def _item(self, node: LexborNode, marker: str, context: _Context) -> None:
        self.writer.item("  " * max(context.lists - 1, 0) + marker + " ")
        self.children(node, context)
        self.writer.item("")

    def _table(self, node: LexborNode, context: _Context) -> None:
        """A narrow table is set in columns, and any other as a line for each row."""
        rows = []
        for section in _shown(node):
            if section.tag == "caption":
                self._element(section, "caption", context)
            for row in _shown(section):
                cells = [
                    with_readable_maths(self._apart(cell, context).written(), self.figures)
                    for cell in (_shown(row) if row.tag == "tr" else ())
                    if cell.tag in ("td", "th")
                ]
                if any(cells):
                    rows.append(cells)
        words = [[plain(cell) for cell in cells] for cells in rows]
        if grid := _grid(words):
            self.writer.verbatim(grid, Style.BLOCK)
            return
        if figure := table_figure(words):
            self.figures.append(figure)
        for cells in rows:
            self.writer.edge(1)
            for at, cell in enumerate(cells):
                for span in (Span(" | "), *cell) if at else cell:
                    self.writer.verbatim(*span)


@lru_cache(maxsize=512)
def _within(outer: _Context, tag: str, css: str | None = None, href: str | None = None) -> _Context:
    """The context inside an element. It is cached, as a deck's notes repeat a few."""
    look, to = _look(css), (href or "").strip()
    return _Context(
        Style(int(outer.style) | int(look.style) | int(_STYLES.get(tag, 0))),
        to if tag == "a" and _WEB_ADDRESS.fullmatch(to) else outer.link,
        outer.lists + (tag in _LISTS),
        outer.keeps_lines or look.keeps_lines,
    )


@lru_cache(maxsize=512)
def _look(attribute: str | None) -> _Look:
    """Parse a `style` attribute. It is cached, as pasted text repeats a few long ones."""
    css = (attribute or "").lower().replace(" ", "")
    style = Style(sum(look for pattern, look in _CSS_STYLES if pattern.search(css)))
    return _Look(style, bool(_CSS_HIDDEN.search(css)), "white-space:pre" in css)


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or _look(attributes.get("style")).hidden


def _shown(parent: LexborNode) -> list[LexborNode]:
    elements = (node for node in parent.iter() if node.is_element_node)
    return [node for node in elements if not is_hidden(node.attributes)]


def _grid(rows: list[list[str]]) -> str:
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return ""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    too_wide = sum(widths) + 3 * (len(widths) - 1) > MAX_TABLE_WIDTH
    if too_wide or any("\n" in cell for row in rows for cell in row):
        return ""
    padded = (
        (cell + " " * (to - display_width(cell)) for cell, to in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(" | ".join(row).rstrip() for row in padded)
