"""A screen as the messages that Telegram will take."""

from dataclasses import dataclass, replace

from telegram import InlineKeyboardMarkup, MessageEntity
from telegram.constants import MessageLimit

from bot.adapters.languages import in_language
from bot.adapters.messages import units
from bot.adapters.telegram.entities import Entity, marks, without_pings
from bot.adapters.telegram.keyboard import Keyboard, keyboard
from bot.adapters.telegram.links import DeepLinks
from core.engine.language import ENGLISH, speaking
from core.engine.screen import Media, MediaKind, Screen
from core.engine.text import Span, Text, clean, italic, pages, paragraphs, plain
from core.engine.wording import phrase, tr

_NOT_SHOWN = {
    MediaKind.PICTURE: phrase("(A picture belongs here, but it could not be shown.)"),
    MediaKind.SOUND: phrase("(A sound belongs here, but it could not be played.)"),
    MediaKind.VIDEO: phrase("(A video belongs here, but it could not be played.)"),
    MediaKind.FILE: phrase("(The file could not be sent. Telegram takes up to 50 MB from a bot.)"),
}


@dataclass(frozen=True, slots=True)
class Part:
    """One message. With `media`, its text is the caption."""

    text: str = ""
    marks: tuple[Entity, ...] = ()
    media: Media | None = None
    keyboard: Keyboard = ()
    language: str = ENGLISH

    @property
    def entities(self) -> list[MessageEntity] | None:
        return [mark.entity() for mark in self.marks] or None

    @property
    def markup(self) -> InlineKeyboardMarkup | None:
        rows = [[key.button() for key in row] for row in self.keyboard]
        return InlineKeyboardMarkup(rows) if rows else None

    def without_links(self) -> "Part":
        kept = (tuple(button for button in row if not button.url) for row in self.keyboard)
        return replace(
            self,
            marks=tuple(mark for mark in self.marks if not mark.target),
            keyboard=tuple(filter(None, kept)),
        )

    def without_media(self) -> "Part":
        if self.media is None:
            return self
        gap = "\n\n" if self.text else ""
        note = in_language(self.language, _NOT_SHOWN[self.media.kind])
        return replace(self, text=self.text + gap + note, media=None)


def render(screen: Screen, links: DeepLinks | None = None) -> list[Part]:
    """Media first, then the text, whose end carries the buttons. `links` is given in a group."""
    spans = tuple(Span(clean(span.text), span.style, span.link) for span in screen.text)
    if links:
        spans = paragraphs(without_pings(spans), _how_to_answer(screen))
    parts = [Part(media=media, language=screen.language) for media in screen.media]
    if parts and _fits(spans, MessageLimit.CAPTION_LENGTH):
        parts[-1] = replace(parts[-1], text=plain(spans), marks=tuple(marks(spans)))
    else:
        parts += [_part(page) for page in pages(spans, MessageLimit.MAX_TEXT_LENGTH, _fits)]
    last = parts.pop() if parts else Part("…")
    return [*parts, replace(last, keyboard=keyboard(screen, links))]


def _how_to_answer(screen: Screen) -> Text:
    if screen.ask is None:
        return ()
    with speaking(screen.language):
        if screen.ask.file:
            return italic(tr("↩ Reply to this message with the file."))
        return italic(tr("↩ Reply to this message to answer."))


def _part(spans: Text) -> Part:
    return Part(plain(spans), tuple(marks(spans)))


def _fits(spans: Text, limit: int = MessageLimit.MAX_TEXT_LENGTH) -> bool:
    return units(plain(spans)) <= limit and len(marks(spans)) <= MessageLimit.MESSAGE_ENTITIES
