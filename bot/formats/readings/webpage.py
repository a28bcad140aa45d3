"""A saved web page, or a book in one HTML file.

trafilatura leaves less clutter on news sites, but lost a book's 76 headings and shows hidden text.
"""

import re
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.formats.readings import titles
from bot.formats.readings.document import Document, body_length
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.pictures import Gallery

_OPENING = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|meta|title)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"\s*<(?:h[1-6]|p|div|article|section|main)[\s>]", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_MAIN = ("[itemprop=articleBody]", "#mw-content-text", "article", "main", "[role=main]", "#content")
_SITE_PARTS = (
    "body > header:has(a), body > footer, [role=banner], [role=contentinfo], [role=dialog], "
    "[role=complementary], [role=search], dialog, #sidebar, .sidebar, #comments, .comments, "
    "#footer, .navbox, .breadcrumb, .breadcrumbs, .share, .related, .newsletter, .advert, .ad, "
    "[class*=cookie-], [id*=cookie-], .navheader, .navfooter"
)
_ASIDES = "aside:not(.footnotes, .footnote, [role^=doc-]), footer, form"
_LONGEST_ARTICLE = 60_000  # characters


def is_html(source: str) -> bool:
    head = source[:20_000]
    if _OPENING.match(head):
        return True
    return bool(_FRAGMENT.match(head)) and "</" in head and not _MARKDOWN_HEADING.search(source)


def read_webpage(source: str, gallery: Gallery | None = None) -> Document:
    tree = parse(source)
    title = _title(tree)
    language = tree.root.attributes.get("lang") if tree.root else ""
    from_a_site = tree.css_first("article, nav, [role=navigation], meta[property^='og:']")
    blocks = tuple(read_page(_main_part(tree), (gallery or Gallery()).add_address).blocks)
    document = Document(blocks, title, language=language or "")
    numbered = sum(
        titles.division(block.line) is titles.Division.CHAPTER
        for block in blocks
        if block.is_heading
    )
    if from_a_site and numbered < 2 and body_length(blocks) <= _LONGEST_ARTICLE:
        return replace(document, is_article=True)
    return document


def _title(tree: LexborHTMLParser) -> str:
    """The page's title, without the site's name that `<title>` often adds."""
    named = tree.css_first("title")
    window = " ".join(named.text().split()) if named else ""
    headings = [" ".join(node.text().replace("¶", "").split()) for node in tree.css("h1")]
    within = [line for line in headings if line and line.casefold() in window.casefold()]
    return max(within, key=len, default=headings[0] if len(headings) == 1 else window)


def _main_part(tree: LexborHTMLParser) -> LexborNode | None:
    """The element that the page marks as its content, if it does hold most of the prose."""
    if tree.body is None:
        return None
    whole = _prose_length(tree.body)
    _remove(tree.body, _SITE_PARTS, whole)
    remaining = _prose_length(tree.body)
    for selector in _MAIN:
        best = max(tree.css(selector)[:50], key=_prose_length, default=None)
        if best is not None and _prose_length(best) > 0.6 * remaining:
            _remove(best, _ASIDES, whole)
            return best
    _remove(tree.body, _ASIDES, whole)
    return tree.body


def _remove(root: LexborNode, selector: str, whole: int) -> None:
    for node in reversed(root.css(selector)):
        if node.mem_id != root.mem_id and 2 * _prose_length(node) <= whole:
            node.decompose()


def _prose_length(node: LexborNode) -> int:
    return sum(len(paragraph.text()) for paragraph in node.css("p"))
