"""The paragraphs of an HTML document, and the places in it that a link can point to."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from itertools import count, groupby
from string import ascii_lowercase
from typing import NamedTuple, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.formats.markup.html import html_to_side
from bot.formats.markup.maths import readable
from bot.formats.readings.document import Block
from bot.formats.readings.limits import MAX_NESTING
from bot.formats.readings.mathml import with_latex
from bot.formats.readings.wrapping import split_lines
from core.engine.errors import Refusal
from core.engine.screen import Media
from core.engine.text import Style, Text, lines, plain, styled, text
from core.engine.wording import tr
from core.study.readings.reading import ParagraphKind

FindPicture: TypeAlias = Callable[[str], Media | None]

_HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
_CONTAINERS = frozenset(
    ["p", "div", "section", "article", "main", "header", "footer", "hgroup", "aside", "center",
     "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "figure", "figcaption", "details", "summary",
     "address", "form", "fieldset", "hr", "pre", "table", "caption", "thead", "tbody", "tfoot",
     "tr", "td", "th", *_HEADINGS]
)  # fmt: skip
_HOLDS_BLOCKS = ",".join(sorted(_CONTAINERS))
_LAYOUT = "h1, h2, h3, h4, pre, td table, td p + p + p"  # in a table, these mean it lays out a page
_UNREAD = (
    "script, style, template, noscript, iframe, svg, button, select, textarea, nav, video, "
    "audio, [hidden], [role=navigation], [role=doc-pagebreak], [role=doc-toc], .pagenum, .pageno, "
    r"[epub\:type~=pagebreak], [epub\:type~=toc], .headerlink, .mw-editsection, "
    "[style*='display:none' i], [style*='display: none' i], [style*='visibility:hidden' i], "
    "[style*='visibility: hidden' i]"
)
_NOTE_MARKS = (
    r"[epub\:type~=noteref], [role=doc-noteref], [role=doc-backlink], sup.reference, a.fnanchor, "
    "a.footnote-back, a.footnote-backref, .mw-cite-backlink, a[href^='#endnote-ref'], "
    "a[href*='#fnref'], "
    "a.footnote-reference, a[href^='#footnote-ref'], sup:has(> a[href^='#']), a[href^='#'] > sup"
)
_SCRIPT = re.compile(r"<script\b[^<>]*(?<!/)>.*?(?:</script>|\Z)", re.IGNORECASE | re.DOTALL)
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|meta|link)\b)([a-zA-Z][\w:-]*)((?:\s[^<>]*)?)/>")
# Tags that are empty, or that the parser closes when they are left open, nest nothing.
_NESTING = re.compile(
    r"<(/?)(?!(?:a|p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|meta|link|col|area|source)\b)[a-z]",
    re.IGNORECASE,
)
_LINK_LIST = 0.8  # a paragraph that is this much links within the document is navigation
# What a book or a converter calls an element, in `epub:type`, `role`, `class` or `id`.
_ROLES = {
    ParagraphKind.REFERENCE: re.compile(
        r"(?:doc-)?biblio(?:graphy|entry)|csl-(?:entry|bib-body)|references|ref-?list"
    ),
    ParagraphKind.FOOTNOTE: re.compile(r"(?:doc-)?(?:foot|end|rear)note(?:s|-\d+)?"),
    ParagraphKind.FIGURE: re.compile(r"(?:fig|thumb|image-|os-)?caption(?:-container|-text)?"),
}
_FORMULA = re.compile(r"\\\((?P<inline>.{1,5000}?)\\\)|\\\[(?P<display>.{1,5000}?)\\\]", re.DOTALL)
_START = re.compile(r"[0-9]{1,4}")
_CODE = re.compile(r"<(code|kbd|samp|tt)\b.*?</\1>", re.DOTALL)
_PICTURE = re.compile(r"<img\b(?:[^<>\"]|\"[^\"]*\")*>")


class Page(NamedTuple):
    """`anchors` gives the index of the block that each id belongs to."""

    blocks: list[Block]
    anchors: dict[str, int]


class _Setting(NamedTuple):
    kind: ParagraphKind = ParagraphKind.PROSE
    items: ParagraphKind = ParagraphKind.BULLET
    quoted: bool = False
    numbers: Iterator[int] | None = None  # for the items of the open numbered list
    number: int = 0  # of the open item
    lettered: bool = False  # the list stands inside a numbered one, or asks for letters


def parse(markup: str) -> LexborHTMLParser:
    """Parse HTML or XHTML with the HTML parser, which forgives what real books get wrong."""
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", _SCRIPT.sub("", markup))
    depth = 0
    for tag in _NESTING.finditer(markup):
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        if depth > MAX_NESTING:
            raise Refusal(
                tr(
                    "This file nests its markup more than {most:,} levels deep, which no real "
                    "document does. Nothing was stored. Save it as plain text and send that.",
                    most=MAX_NESTING,
                )
            )
    return LexborHTMLParser(markup)


def no_picture(_address: str) -> None:
    """For a document that is read without its pictures."""


def read_page(root: LexborNode | None, find_picture: FindPicture = no_picture) -> Page:
    """`find_picture` is given the address of each picture."""
    walk = _Walk(find_picture)
    if root is not None:
        with_latex(root)
        for node in reversed(root.css(f"{_UNREAD}, {_NOTE_MARKS}")):
            _blank(node)
        walk.over(root)
    return Page(walk.blocks, walk.anchors)


def _blank(node: LexborNode) -> None:
    """Empty a node but keep its id, since a contents list may point at a page break."""
    for child in list(node.iter(include_text=True)):
        child.decompose()
    if node.tag in ("img", "video", "audio"):
        node.attrs["src"] = ""


class _Walk:
    """One pass over a document. It keeps its own stack, since sloppy pages nest deeply."""

    def __init__(self, find_picture: FindPicture) -> None:
        self._find_picture = find_picture
        self.blocks: list[Block] = []
        self.anchors: dict[str, int] = {}
        self._inline: list[LexborNode] = []

    def over(self, root: LexborNode) -> None:
        stack = [(root.iter(include_text=True), _Setting())]
        while stack:
            children, setting = stack[-1]
            node = next(children, None)
            if node is not None and not _is_block(node):
                self._inline.append(node)
                continue
            self._flush(setting)
            if node is None:
                stack.pop()
            elif not self._whole(node):
                self._anchor(node)
                stack.append((node.iter(include_text=True), _inside(node, setting)))

    def _whole(self, node: LexborNode) -> bool:
        """Take a heading, code or a table of data in one piece."""
        is_data = node.tag == "table" and not node.css_first(_LAYOUT)
        if not (is_data or node.tag == "pre" or node.tag in _HEADINGS):
            return False
        self._anchors_in(node)
        markup = _PICTURE.sub("", node.html or "")
        body = html_to_side(markup).text
        if node.tag in _HEADINGS:
            if line := " ".join(plain(body).split()):
                self.blocks.append(Block(text(line), ParagraphKind.HEADING, _HEADINGS[node.tag]))
        elif node.tag == "pre":
            self.blocks += [Block(text(plain(body)), ParagraphKind.CODE)] * bool(body)
        elif body and not _is_navigation([node], body):
            self._table(node)
        self._pictures([node])
        return True

    def _table(self, node: LexborNode) -> None:
        if caption := node.css_first("caption"):
            words = html_to_side(_PICTURE.sub("", caption.inner_html or "")).text
            self.blocks.append(Block(words, ParagraphKind.FIGURE))
            caption.decompose()
        markup = _PICTURE.sub("", node.html or "")
        rows = text(re.sub(r"(?m)[ |]+$", "", plain(html_to_side(markup).text)))
        self.blocks.append(Block(rows, ParagraphKind.TABLE, latex=_latex_in(markup)))

    def _flush(self, setting: _Setting) -> None:
        nodes, self._inline = self._inline, []
        for node in nodes:
            self._anchors_in(node)
        markup = "".join(node.html or "" for node in nodes if not node.is_comment_node)
        markup = _PICTURE.sub("", markup).replace("\u00ad", "")
        blocks = list(_paragraphs(markup, setting))
        if blocks and not _is_navigation(nodes, text(*(block.text for block in blocks))):
            self.blocks += blocks
        self._pictures(nodes)

    def _pictures(self, nodes: list[LexborNode]) -> None:
        for image in (one for node in nodes if node.is_element_node for one in node.css("img")):
            address = (image.attributes.get("src") or "").strip()
            if address and (picture := self._find_picture(address)):
                self.blocks.append(Block((), ParagraphKind.FIGURE, picture=picture))

    def _anchors_in(self, node: LexborNode) -> None:
        if node.is_element_node:
            for target in node.css("[id], a[name]"):
                self._anchor(target)

    def _anchor(self, node: LexborNode) -> None:
        if name := node.attributes.get("id") or node.attributes.get("name"):
            self.anchors.setdefault(name, len(self.blocks))


def _paragraphs(markup: str, setting: _Setting) -> Iterator[Block]:
    """The text of inline markup, cut at each formula that is displayed."""
    at = 0
    for found in _formulas(markup):
        is_alone = found.end() - found.start() > len(markup.strip()) - 2 and "=" in found[0]
        if found["display"] or (is_alone and setting.kind is ParagraphKind.PROSE):
            yield from _prose(markup[at : found.start()], setting)
            latex = _source(found)
            yield Block(text(readable(latex)), ParagraphKind.FORMULA, latex=(latex,))
            at = found.end() + (markup[found.end() : found.end() + 1] in ".,")
    yield from _prose(markup[at:], setting)


def _prose(markup: str, setting: _Setting) -> Iterator[Block]:
    latex = _latex_in(markup)
    kind, number = setting.kind, setting.number * (setting.kind is ParagraphKind.STEP)
    for piece in _at_empty_lines(html_to_side(markup).text):
        own = tuple(one for one in latex if readable(one) in plain(piece))
        body = styled(Style.QUOTE, piece) if setting.quoted else piece
        if setting.lettered and 0 < number <= len(ascii_lowercase):
            yield Block(text(f"{ascii_lowercase[number - 1]}) ", body), latex=own)
        else:
            yield Block(body, kind, number, own)
        if number:  # the item goes on, with no number of its own
            kind, number = ParagraphKind.PROSE, 0


def _formulas(markup: str) -> Iterator[re.Match[str]]:
    if "\\" in markup:
        yield from _FORMULA.finditer(_CODE.sub(lambda code: " " * len(code[0]), markup))


def _latex_in(markup: str) -> tuple[str, ...]:
    return tuple(map(_source, _formulas(markup)))


def _source(formula: re.Match[str]) -> str:
    written = re.sub(r"<[^<>]*>", " ", formula["inline"] or formula["display"])
    return unescape(written).strip()


def _is_block(node: LexborNode) -> bool:
    return node.is_element_node and (
        node.tag in _CONTAINERS or node.css_first(_HOLDS_BLOCKS) is not None
    )


def _inside(node: LexborNode, outer: _Setting) -> _Setting:
    if kind := _role(node):
        return outer._replace(kind=kind)
    if outer.kind in _ROLES:
        return outer
    match node.tag:
        case "ul":
            return outer._replace(items=ParagraphKind.BULLET)
        case "ol":
            start, look, style = (
                node.attributes.get(one) or "" for one in ("start", "type", "style")
            )
            numbers = count(int(start) if _START.fullmatch(start) else 1)
            is_inner = bool(outer.number) and not outer.lettered
            lettered = is_inner or look in ("a", "A") or "-alpha" in style or "-latin" in style
            return outer._replace(items=ParagraphKind.STEP, numbers=numbers, lettered=lettered)
        case "li" if outer.items is ParagraphKind.STEP and outer.numbers:
            return outer._replace(kind=outer.items, number=next(outer.numbers))
        case "li":
            return outer._replace(kind=outer.items)
        case "blockquote":
            return outer._replace(quoted=True)
        case "p" | "dd" if outer.kind is not ParagraphKind.PROSE and _follows_paragraph(node):
            return outer._replace(kind=ParagraphKind.PROSE)
        case _:
            return outer


def _role(node: LexborNode) -> ParagraphKind | None:
    attributes = node.attributes
    keys = ("epub:type", "role", "class", *("id",) * (node.tag == "li"))
    names = " ".join([node.tag or "", *(attributes.get(key) or "" for key in keys)]).split()
    return next((kind for kind, role in _ROLES.items() if any(map(role.fullmatch, names))), None)


def _follows_paragraph(node: LexborNode) -> bool:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and before.tag in _CONTAINERS


def _is_navigation(nodes: list[LexborNode], body: Text) -> bool:
    linked = sum(
        len("".join(link.text().split()))
        for node in nodes
        if node.is_element_node
        for link in node.css("a[href]:not([href^=http])")
    )
    return linked > 0 and linked >= _LINK_LIST * len("".join(plain(body).split()))


def _at_empty_lines(body: Text) -> Iterator[Text]:
    """The text split at double line breaks, which is how some pages end a paragraph."""
    for is_filled, run in groupby(split_lines(body), key=lambda line: bool(plain(line).strip())):
        if is_filled:
            yield lines(*run)
