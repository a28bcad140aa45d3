"""EPUB 2 and 3: the spine gives the text in order, and the contents list points into it."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborNode

from bot.formats.archive import DAMAGED, Archive
from bot.formats.encoding import decode, decode_with_notices
from bot.formats.readings.document import Block, Document, Entry
from bot.formats.readings.html import parse, read_page
from bot.formats.readings.limits import MAX_MARKUP, MAX_PAGES, require_within
from bot.formats.readings.package import read_xml, resolve, text_of
from bot.formats.readings.pictures import Gallery
from core.engine.errors import Refusal
from core.engine.screen import Media
from core.engine.wording import phrase, tr

CONTAINER = "META-INF/container.xml"

_ENCRYPTION = "META-INF/encryption.xml"
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_FONT = re.compile(r"\.(?:[ot]tf|woff2?)$", re.IGNORECASE)
_LOCKED = phrase(
    "This book is locked with DRM, so only the shop's own app can open it. Nothing was stored. "
    "Send a DRM-free copy, or paste the passages that you want to study."
)


class _Link(NamedTuple):
    title: str
    depth: int
    member: str
    fragment: str


def read_epub(archive: Archive, gallery: Gallery | None = None) -> Document:
    _refuse_drm(archive)
    root = read_xml(archive, CONTAINER).find(".//{*}rootfile")
    if root is None:
        raise Refusal(DAMAGED)
    name = root.get("full-path", "")
    package = read_xml(archive, name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    members = {key: resolve(name, item.get("href", "")) for key, item in items.items()}
    spine = [
        members[key]
        for ref in package.iterfind("{*}spine/{*}itemref")
        if (key := ref.get("idref")) in items and "html" in items[key].get("media-type", "html")
    ]
    require_within(len(spine), MAX_PAGES, tr("parts", context="after a round number"))
    blocks, places, notices = _read_spine(archive, spine, gallery or Gallery())
    lists = {members[key]: item for key, item in items.items() if members[key] in archive}
    contents = [
        Entry(link.title, link.depth, at := places.get(link[2:], start), opens_page=at == start)
        for link in _links(archive, lists)
        if (start := places.get((link.member, ""))) is not None
    ]
    return Document(
        tuple(blocks),
        text_of(package.find("{*}metadata//{*}title")),
        tuple(contents),
        text_of(package.find("{*}metadata//{*}language")),
        notices=notices,
    )


def _refuse_drm(archive: Archive) -> None:
    """Refuse a book with DRM. Encrypted fonts alone do not count, as DRM-free books have them."""
    if _ENCRYPTION not in archive:
        return
    for entry in read_xml(archive, _ENCRYPTION).iterfind(".//{*}EncryptedData"):
        method, target = entry.find("{*}EncryptionMethod"), entry.find(".//{*}CipherReference")
        is_obfuscated = method is not None and method.get("Algorithm") in _FONT_OBFUSCATION
        is_font = target is not None and _FONT.search(target.get("URI", ""))
        if not (is_obfuscated or is_font):
            raise Refusal(_LOCKED)


def _read_spine(
    archive: Archive, spine: list[str], gallery: Gallery
) -> tuple[list[Block], dict[tuple[str, str], int], tuple[str, ...]]:
    blocks: list[Block] = []
    places: dict[tuple[str, str], int] = {}
    notices: tuple[str, ...] = ()
    size = 0
    for member in dict.fromkeys(spine):
        markup = archive.read(member, MAX_MARKUP)
        size += len(markup)
        require_within(size, MAX_MARKUP, tr("characters of markup", context="after a round number"))
        source, own = decode_with_notices(markup)
        notices = notices or own
        page = read_page(parse(source).body, partial(_picture, archive, gallery, member))
        for fragment, at in (*page.anchors.items(), ("", 0)):
            places[member, fragment] = len(blocks) + at
        blocks += page.blocks
    return blocks, places, notices


def _picture(archive: Archive, gallery: Gallery, member: str, address: str) -> Media | None:
    if ":" in address:
        return gallery.add_address(address)
    return gallery.add_member(archive, resolve(member, address))


def _links(archive: Archive, items: dict[str, Element]) -> list[_Link]:
    for member, item in items.items():
        if "nav" in item.get("properties", "").split() and (links := list(_nav(archive, member))):
            return links
    for member, item in items.items():
        if "dtbncx" in item.get("media-type", "") or member.endswith(".ncx"):
            return list(_ncx(archive, member))
    return []


def _nav(archive: Archive, member: str) -> Iterator[_Link]:
    tree = parse(decode(archive.read(member, MAX_MARKUP)))
    nav = tree.css_first(r"nav[epub\:type~=toc], nav[role=doc-toc]") or tree.css_first("nav")
    for item in nav.css("li") if nav else ():
        label, target = item.css_first("a, span"), item.css_first("a[href]")
        if label and target:
            yield _link(label.text(), _depth(item, "li"), member, target.attributes["href"])


def _ncx(archive: Archive, member: str) -> Iterator[_Link]:
    # Read as HTML, since these lists are often not well-formed.
    for point in parse(decode(archive.read(member, MAX_MARKUP))).css("navmap navpoint"):
        label, target = point.css_first("text"), point.css_first("content[src]")
        if label and target:
            yield _link(label.text(), _depth(point, "navpoint"), member, target.attributes["src"])


def _depth(node: LexborNode, tag: str) -> int:
    depth, above = 0, node.parent
    while above is not None:
        depth += above.tag == tag
        above = above.parent
    return depth


def _link(title: str, depth: int, base: str, address: str | None) -> _Link:
    path, _, fragment = (address or "").partition("#")
    return _Link(" ".join(title.split()), depth, resolve(base, path), unquote(fragment))
