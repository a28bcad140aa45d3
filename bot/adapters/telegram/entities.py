"""Spans as Telegram's entities. No markup is sent, so no text can be taken for it."""

import re
from typing import NamedTuple

from telegram import MessageEntity, User

from bot.adapters.messages import units
from core.engine.text import Span, Style, Text

_EMPHASIS = {
    Style.BOLD: "bold",
    Style.ITALIC: "italic",
    Style.UNDERLINE: "underline",
    Style.STRIKE: "strikethrough",
    Style.SPOILER: "spoiler",
}
_USERNAME = re.compile(r"((?<!\w)@[A-Za-z]\w{3,})")
_USER = re.compile(r"user:([0-9]+)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


class Entity(NamedTuple):
    """An entity, from `start` to `end` in UTF-16 units. `target` is an address or a user's id."""

    kind: str
    start: int
    end: int
    target: str = ""

    def entity(self) -> MessageEntity:
        length = self.end - self.start
        if self.kind == "text_mention":
            user = User(int(self.target), "", is_bot=False)
            return MessageEntity(self.kind, self.start, length, user=user)
        return MessageEntity(self.kind, self.start, length, url=self.target or None)

    def as_json(self) -> dict[str, object]:
        if self.target:
            return self.entity().to_dict()
        return {"type": self.kind, "offset": self.start, "length": self.end - self.start}


def marks(spans: Text) -> list[Entity]:
    """The entities for a text, with outer ones first."""
    quotes: list[Entity] = []
    inner: list[Entity] = []
    start, before = 0, Style.PLAIN
    for span in spans:
        end = start + units(span.text)
        same_side = (Style.QUOTE in span.style) == (Style.QUOTE in before)
        if Style.QUOTE in span.style:
            quotes.append(Entity("blockquote", quotes.pop().start if same_side else start, end))
        for kind, target in _looks(span):
            follows = inner and (inner[-1].kind, inner[-1].end) == (kind, start)
            joined = kind == "pre" and follows and same_side
            inner.append(Entity(kind, inner.pop().start if joined else start, end, target))
        start, before = end, span.style
    return sorted(quotes + inner, key=lambda mark: (mark.start, -mark.end))


def without_pings(spans: Text) -> Text:
    """Set each @name as code, since Telegram would notify a member who has that name."""
    return tuple(
        Span(piece, span.style | Style.CODE if index % 2 else span.style, span.link)
        for span in spans
        for index, piece in enumerate(_USERNAME.split(span.text))
        if piece
    )


def _looks(span: Span) -> list[tuple[str, str]]:
    if not span.style and not span.link:
        return []
    looks = [(kind, "") for style, kind in _EMPHASIS.items() if style in span.style]
    if Style.MENTION in span.style and (user := _USER.fullmatch(span.link)):
        return [("text_mention", user[1]), *looks]
    if _WEB_ADDRESS.fullmatch(span.link):
        return [("text_link", span.link), *looks]
    # Code combines with no other look. It wins over emphasis, but must not uncover a spoiler.
    if span.style & (Style.BLOCK | Style.CODE) and Style.SPOILER not in span.style:
        return [("pre" if Style.BLOCK in span.style else "code", "")]
    return looks
