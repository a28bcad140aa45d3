"""The fields that a template keeps hidden until a button or link is pressed."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.formats.anki.stylesheet import Stylesheet
from bot.formats.anki.template import Piece, Slot
from bot.formats.markup.html import is_hidden

_CONTROL = "button, [onclick]"
_HAS_CONTROL = re.compile(r"<button|onclick", re.IGNORECASE)
_MARKER = re.compile("\ue003([0-9]{1,9})\ue003")
_MAX_DEPTH = 100


def behind_buttons(pieces: Sequence[Piece], styles: Stylesheet, ordinal: int) -> tuple[Slot, ...]:
    """The fields that show nowhere else. One that is hidden with no control only feeds a script."""
    if not any(isinstance(piece, str) and _HAS_CONTROL.search(piece) for piece in pieces):
        return ()
    slots = dict(enumerate(pieces))
    markup = "".join(p if isinstance(p, str) else f"\ue003{at}\ue003" for at, p in slots.items())
    page = LexborHTMLParser("<body>" + styles.visible(markup, ordinal))
    page.strip_tags(["script", "style", "template"])
    handlers = " ".join(node.attributes.get("onclick") or "" for node in page.css("[onclick]"))
    named = set(re.findall(r"[\w-]+", handlers))
    shown, revealed = set(), {}
    for node in page.body.traverse(include_text=True) if page.body else ():
        for number in _MARKER.findall(node.text_content or ""):
            if isinstance(slot := slots.get(int(number)), Slot):
                covers = [outer for outer in _around(node) if is_hidden(outer.attributes)]
                if not covers:
                    shown.add(slot.field)
                elif any(cover.id in named or _follows_control(cover) for cover in covers):
                    revealed[slot.field] = slot
    return tuple(slot for field, slot in revealed.items() if field not in shown)


def _around(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(_MAX_DEPTH):
        if node.parent is None or node.parent.tag == "body":
            return
        node = node.parent
        yield node


def _follows_control(node: LexborNode) -> bool:
    before = node.prev
    while before is not None and (not before.is_element_node or before.tag == "br"):
        before = before.prev
    return before is not None and before.css_first(_CONTROL) is not None
