"""The Bot API calls that put one part of a screen into a chat."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, NamedTuple

import telegram
from telegram import Bot, InputFile, LinkPreviewOptions, ReplyParameters
from telegram.constants import FileSizeLimit
from telegram.error import BadRequest

from bot.adapters.languages import in_language
from bot.adapters.recent import Recent
from bot.adapters.telegram.keyboard import as_json
from bot.adapters.telegram.render import Part
from core.engine.screen import Media, MediaKind
from core.engine.wording import phrase

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_UNKNOWN_MEDIA = "?"
_FORMS = {
    MediaKind.PICTURE: "photo",
    MediaKind.SOUND: "audio",
    MediaKind.VIDEO: "video",
    MediaKind.FILE: "document",
}
_FORMS_BY_SUFFIX = {
    (MediaKind.PICTURE, ".gif"): "animation",
    (MediaKind.SOUND, ".ogg"): "voice",
    (MediaKind.SOUND, ".oga"): "voice",
    (MediaKind.SOUND, ".opus"): "voice",
}
# A message can be edited into any form but a voice note.
_EDITS: dict[str, Callable[..., telegram.InputMedia]] = {
    "photo": telegram.InputMediaPhoto,
    "animation": telegram.InputMediaAnimation,
    "audio": telegram.InputMediaAudio,
    "video": telegram.InputMediaVideo,
    "document": telegram.InputMediaDocument,
}
# Without these the player shows the file's own tags, which may name the answer.
_NEUTRAL_TAGS = {"audio": {"title": phrase("Listen"), "performer": "Lorebound"}}


@dataclass(frozen=True, slots=True)
class Target:
    """Where new messages go."""

    chat: int
    topic: int | None = None
    reply_to: int | None = None

    @property
    def is_group(self) -> bool:
        return self.chat < 0


class Posted(NamedTuple):
    """A message of ours. `look` changes with its content, as Telegram reports it."""

    id: int
    digest: str = ""  # of its media; empty for text
    look: int = 0

    @classmethod
    def of(cls, message: telegram.Message, digest: str = _UNKNOWN_MEDIA) -> "Posted":
        other = message.audio or message.voice or message.video or message.document
        file = message.photo[-1] if message.photo else other
        look = _look(message.text, message.caption, file.file_unique_id if file else None)
        return cls(message.id, "" if message.text else digest, look)

    @classmethod
    def of_text(cls, message_id: int, text: str) -> "Posted":
        return cls(message_id, "", _look(text))

    def doubted(self) -> "Posted":
        return self._replace(digest=self.digest and _UNKNOWN_MEDIA)

    def can_become(self, part: Part) -> bool:
        if part.media is None:
            return not self.digest
        return part.media.digest == self.digest or _form(part.media) in _EDITS


class Messages:
    """Sends and edits, and uploads each file only once."""

    def __init__(self, bot: Bot, load: Callable[[str], Awaitable[bytes | None]]) -> None:
        self._bot = bot
        self._load = load
        self._file_ids: Recent[Media, str] = Recent()

    async def send(self, target: Target, part: Part) -> Posted:
        common: dict[str, Any] = {"message_thread_id": target.topic, "reply_markup": part.markup}
        if target.reply_to:
            common["reply_parameters"] = ReplyParameters(
                target.reply_to, allow_sending_without_reply=True
            )
        if part.media is None:
            message = await self._bot.send_message(
                target.chat,
                part.text,
                entities=part.entities,
                link_preview_options=_NO_PREVIEW,
                **common,
            )
            return Posted.of(message)

        async def post(form: str, file: str | InputFile) -> telegram.Message:
            send: Callable[..., Awaitable[telegram.Message]] = getattr(self._bot, f"send_{form}")
            return await send(target.chat, file, **_captioned(part, form), **common)

        message = await self._with_file(part.media, post, attach=False)
        return Posted.of(message, part.media.digest)

    async def edit(self, chat: int, old: Posted, part: Part) -> Posted:
        markup = {"reply_markup": as_json(part.keyboard)}
        common: dict[str, Any] = {"chat_id": chat, "message_id": old.id, "api_kwargs": markup}

        async def post(form: str, file: str | InputFile) -> Any:
            media = _EDITS[form](file, **_captioned(part, form))
            return await self._bot.edit_message_media(media, **common)

        digest = part.media.digest if part.media else ""
        try:
            if part.media is None:
                return await self._edit_text(chat, old, part)
            if digest == old.digest:
                edited = await self._bot.edit_message_caption(**_captioned(part), **common)
            else:
                edited = await self._with_file(part.media, post, attach=True)
        except BadRequest as error:
            if "not modified" not in error.message.lower():
                raise
            edited = False
        if isinstance(edited, telegram.Message):
            return Posted.of(edited, digest)
        return old._replace(digest=digest)

    async def _edit_text(self, chat: int, old: Posted, part: Part) -> Posted:
        """Most presses end here, so the answer is not parsed into the library's objects."""
        fields = {
            "chat_id": chat,
            "message_id": old.id,
            "text": part.text,
            "entities": [mark.as_json() for mark in part.marks] or None,
            "link_preview_options": {"is_disabled": True},
            "reply_markup": as_json(part.keyboard),
        }
        edited = await self._bot.do_api_request("editMessageText", fields)
        return Posted.of_text(old.id, edited["text"])

    async def _with_file(
        self,
        media: Media,
        post: Callable[[str, str | InputFile], Awaitable[telegram.Message]],
        attach: bool,
    ) -> telegram.Message:
        """Post by file id, or else upload; as a plain file if Telegram cannot show or play it."""
        form = _form(media)
        if file_id := self._file_ids.get(media):
            try:
                return await post(form, file_id)
            except BadRequest as error:
                if not _blames_file(error):
                    raise
                self._file_ids.pop(media)
        data = await self._load(media.digest)
        if not data or len(data) > FileSizeLimit.FILESIZE_UPLOAD:
            raise BadRequest("The file is missing or too big")
        file = InputFile(data, _file_name(media), attach=attach)
        try:
            message = await post(form, file)
        except BadRequest as error:
            if form == "document" or not _blames_file(error):
                raise
            return await post("document", file)
        if kept := message.photo[-1] if message.photo else getattr(message, form, None):
            self._file_ids.put(media, kept.file_id)
        return message


def _look(text: str | None, caption: str | None = None, file: str | None = None) -> int:
    return hash((text, caption, file))


def _form(media: Media) -> str:
    suffix = PurePath(media.name).suffix.lower()
    return _FORMS_BY_SUFFIX.get((media.kind, suffix), _FORMS[media.kind])


def _file_name(media: Media) -> str:
    """A neutral file name, as a card's own may give its answer away. A document keeps its name."""
    name = media.name if media.kind is MediaKind.FILE else media.kind + PurePath(media.name).suffix
    return re.sub(r'[\x00-\x1f\x7f"\\/]', "_", name) or "file"


def _captioned(part: Part, form: str = "") -> dict[str, Any]:
    caption = {"caption": part.text or None, "caption_entities": part.entities}
    tags = _NEUTRAL_TAGS.get(form, {})
    return caption | {name: in_language(part.language, tag) for name, tag in tags.items()}


def _blames_file(error: BadRequest) -> bool:
    cause = error.message.lower()
    return "rights" not in cause and bool(re.search("file|photo|image|audio|voice|video", cause))
