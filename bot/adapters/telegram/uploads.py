"""Fetches the files that people send."""

import asyncio
import time
from typing import NamedTuple

from telegram import Bot, Message
from telegram.error import BadRequest, TelegramError

from core.engine.errors import Refusal
from core.engine.events import OversizeUpload, Upload
from core.engine.text import clean

HOSTED_LIMIT = 20 * 2**20
SELF_HOSTED_LIMIT = 500 * 2**20
_PATIENCE_SECONDS = 20.0
_SLOWEST_BYTES_A_SECOND = 2**19
_LAST_CHANCE_SECONDS = 0.1
_PAUSES = (0, 0.5, 2)


class Attachment(NamedTuple):
    """A file that is still on Telegram's side."""

    file_id: str
    name: str
    size: int


def attachment(message: Message) -> Attachment | None:
    if message.animation:  # a GIF is a reaction, though it also comes as a document
        return None
    for file, name in (
        (message.document, "file"),
        (message.photo[-1] if message.photo else None, "photo.jpg"),
        (message.voice, "voice.ogg"),
        (message.audio, "audio.mp3"),
        (message.video, "video.mp4"),
    ):
        if file:
            own_name = clean(getattr(file, "file_name", None) or "")
            return Attachment(file.file_id, own_name or name, file.file_size or 0)
    return None


async def download(bot: Bot, file: Attachment, caption: str) -> Upload | OversizeUpload:
    """Download a file. One over 20 MB is tried too, since a self-hosted server allows it."""
    if file.size > SELF_HOSTED_LIMIT:
        return OversizeUpload(file.name, file.size, HOSTED_LIMIT)
    # The update stays unconfirmed meanwhile, and polling sees only 100 past it, so this must end.
    deadline = time.monotonic() + _PATIENCE_SECONDS + file.size / _SLOWEST_BYTES_A_SECOND

    def left() -> float:
        return max(deadline - time.monotonic(), _LAST_CHANCE_SECONDS)

    for pause in _PAUSES:
        if time.monotonic() + pause > deadline:
            break
        await asyncio.sleep(pause)
        try:
            found = await bot.get_file(file.file_id, read_timeout=left())
            data = await found.download_as_bytearray(read_timeout=left())
        except TelegramError as error:
            if isinstance(error, BadRequest) and "too big" in error.message:
                return OversizeUpload(file.name, file.size, HOSTED_LIMIT)
        else:
            return Upload(file.name, bytes(data), caption)
    raise Refusal("Telegram did not hand over that file, so nothing changed. Please send it again.")
