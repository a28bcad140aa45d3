"""The XML parts of a zipped document, which name one another by relative address."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from bot.formats.archive import DAMAGED, Archive
from bot.formats.markup.symbols import lowered, raised
from bot.formats.readings.limits import MAX_MARKUP
from core.engine.errors import Refusal


def read_xml(archive: Archive, name: str) -> Element:
    try:
        root: Element = fromstring(archive.read(name, MAX_MARKUP).lstrip())
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise Refusal(DAMAGED) from error
    return root


def resolve(base: str, address: str) -> str:
    """The member that `address` means when the member `base` holds it."""
    if not address:
        return base
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(address))).lstrip("/")


def relations(archive: Archive, member: str) -> Iterator[tuple[str, str, str]]:
    """The id, the kind and the member of each part that this one refers to."""
    folder, _, name = member.rpartition("/")
    listing = f"{folder}/_rels/{name}.rels"
    for link in read_xml(archive, listing) if listing in archive else ():
        target = resolve(member, link.get("Target", ""))
        if link.get("TargetMode") != "External" and target in archive:
            yield link.get("Id", ""), link.get("Type", "").rpartition("/")[2], target


def tag_of(element: Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """An attribute's value, in whichever namespace it is."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.endswith("}" + name)), "")


def aligned(words: str, alignment: str) -> str:
    """A run's words, raised or lowered if its `vertAlign` says so."""
    return {"superscript": raised, "subscript": lowered}.get(alignment, str)(words)


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def office_title(archive: Archive) -> str:
    name = "docProps/core.xml"
    return text_of(read_xml(archive, name).find("{*}title")) if name in archive else ""
