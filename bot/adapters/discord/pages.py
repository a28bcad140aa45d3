"""A screen as one or more Discord messages."""

import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import discord

from bot.adapters.discord.attachments import FILE_LIMIT, Attachment, Attachments, batches
from bot.adapters.discord.controls import controls
from bot.adapters.discord.markdown import escape, markdown, mention, mentioned, shorten
from bot.adapters.messages import units
from core.engine.language import current_language, speaking
from core.engine.screen import MediaKind, Screen, Tone
from core.engine.text import Text, pages, plain
from core.engine.wording import format_list, phrase, tr

MAX_BODY = 4096
# These three share a message's 2,000 characters, and escaping can double a line.
MAX_TOAST = 400
MAX_NOTES = 200
MAX_MENTIONS = 25

_COLOURS = {
    Tone.PLAIN: None,
    Tone.DIM: 0x80848E,
    Tone.CYAN: 0x22B8CF,
    Tone.GOLD: 0xD9A521,
    Tone.PURPLE: 0x9B59B6,
    Tone.YELLOW: 0xFEE75C,
    Tone.RED: 0xED4245,
    Tone.GREEN: 0x3BA55D,
}
_KINDS = {
    MediaKind.PICTURE: phrase("picture", context="could not be shown"),
    MediaKind.SOUND: phrase("sound", context="could not be shown"),
    MediaKind.VIDEO: phrase("video", context="could not be shown"),
    MediaKind.FILE: phrase("file", context="could not be shown"),
}
_ABRIDGED = phrase("Discord allows no more messages here, so the whole text is in the file.")


@dataclass(frozen=True, slots=True)
class Surface:
    """What a conversation allows."""

    typing: bool = False  # the bot reads what is typed here: only in its DM
    file_limit: int = FILE_LIMIT
    max_messages: int | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """One message: a `heading` line, then the `body` in an embed. Both are markdown."""

    body: str = ""
    heading: str = ""
    tone: Tone = Tone.PLAIN
    files: tuple[Attachment, ...] = ()
    mentions: tuple[tuple[str, int], ...] = ()
    view: discord.ui.View | None = None
    language: str = field(default_factory=current_language)

    @property
    def fingerprint(self) -> str:
        """A digest of the page's files, equal for two pages that carry the same ones."""
        return "".join(f"{zlib.crc32(file.name.encode() + file.data):08x}" for file in self.files)

    def fields(self) -> dict[str, Any]:
        """All but the files, as arguments to any of discord.py's ways to send and edit."""
        # A mention inside an embed notifies nobody, so it is repeated above.
        pings = " ".join(mention(*target) for target in self.mentions)
        fields = {
            "content": f"{pings}\n{self.heading}".strip() or None,
            "embeds": self._embeds(),
            "allowed_mentions": discord.AllowedMentions(
                everyone=False,
                replied_user=False,
                users=[discord.Object(who) for kind, who in self.mentions if kind == "user"],
                roles=[discord.Object(who) for kind, who in self.mentions if kind == "role"],
            ),
        }
        return fields if self.view is None else {**fields, "view": self.view}

    def uploads(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(file.data), file.name) for file in self.files]

    def without_files(self, reason: str) -> "Page":
        with speaking(self.language):
            kinds = format_list(dict.fromkeys(_KINDS[file.kind] for file in self.files))
            note = tr("The {kinds} could not be shown: {reason}.", kinds=kinds, reason=reason)
        return replace(self, files=(), heading=f"{self.heading}\n{note}".strip())

    def _embeds(self) -> list[discord.Embed]:
        colour = _COLOURS[self.tone]
        pictures = [f"attachment://{file.name}" for file in self.files if file.embeddable]
        embeds = [discord.Embed(colour=colour).set_image(url=url) for url in pictures]
        if self.body:
            embeds = embeds or [discord.Embed(colour=colour)]
            embeds[0].description = self.body
        return embeds


def notice(line: str) -> Page:
    return Page(heading=escape(shorten(line, MAX_TOAST)))


def render(screen: Screen, media: Attachments, surface: Surface, toast: str = "") -> list[Page]:
    """The messages in order. The last has the end of the text, the media and the controls."""
    *earlier, last = [Page(body, tone=screen.tone) for body in _bodies(screen.text)]
    *overflow, files = batches(media.files)
    earlier += [Page(files=batch, tone=screen.tone) for batch in overflow]
    if surface.max_messages and len(earlier) >= surface.max_messages:
        whole = Attachment("text.txt", MediaKind.FILE, plain(screen.text).encode())
        earlier[max(surface.max_messages - 2, 0) :] = [Page(heading=str(_ABRIDGED), files=(whole,))]
    notes = shorten(toast, MAX_TOAST), shorten(" ".join(media.left_out), MAX_NOTES)
    heading = escape("\n".join(filter(None, notes)))
    last = replace(
        last,
        body=last.body or ("" if heading or files else "…"),
        heading=heading,
        files=files,
        mentions=tuple(mentioned(screen.text)[:MAX_MENTIONS]),
        view=controls(screen, typing=surface.typing),
    )
    return [*earlier, last]


def discard(shown: Sequence[Page]) -> None:
    """Free these now. A view and its buttons are a cycle, and the garbage collector runs seldom."""
    for page in shown:
        if page.view:
            page.view.clear_items()


def _bodies(spans: Text) -> list[str]:
    if len(plain(spans)) <= MAX_BODY and units(whole := markdown(spans)) <= MAX_BODY:
        return [whole if whole.strip() else ""]
    parts = pages(spans, MAX_BODY, lambda page: units(markdown(page)) <= MAX_BODY)
    return [markdown(part) for part in parts] or [""]
