"""Fetches the files that people send."""

import asyncio
import logging
import time
from pathlib import Path
from typing import NamedTuple

from telegram import Bot, File, Message
from telegram.error import BadRequest, InvalidToken, TelegramError

from core.engine.errors import Refusal
from core.engine.events import OversizeUpload, Upload
from core.engine.text import clean
from core.engine.wording import phrase

log = logging.getLogger(__name__)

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
    # The sender's next messages wait for it, so this must end.
    deadline = time.monotonic() + _PATIENCE_SECONDS + file.size / _SLOWEST_BYTES_A_SECOND

    def left() -> float:
        return max(deadline - time.monotonic(), _LAST_CHANCE_SECONDS)

    for pause in _PAUSES:
        if time.monotonic() + pause > deadline:
            break
        await asyncio.sleep(pause)
        try:
            found = await bot.get_file(file.file_id, read_timeout=left())
            data = await _contents(bot, found, left())
        except TelegramError as error:
            if isinstance(error, BadRequest) and "too big" in error.message:
                return OversizeUpload(file.name, file.size, HOSTED_LIMIT)
        else:
            return Upload(file.name, data, caption)
    raise Refusal(
        phrase("Telegram did not hand over that file, so nothing changed. Please send it again.")
    )


async def _contents(bot: Bot, file: File, seconds: float) -> bytes:
    """A server with `--local` names a path on its disk. That holds the token, so is not logged."""
    path = Path((file.file_path or "").removeprefix(f"{bot.base_file_url}/"))
    try:
        if path.is_absolute():
            return await asyncio.to_thread(path.read_bytes)
        return await bot.request.retrieve(f"{bot.base_file_url}/{path.as_posix()}", seconds)
    except OSError as error:
        log.error(
            "A file cannot be read from the Bot API server's folder (%s). Lorebound must be"
            " allowed to read that folder, and see it at the same path.",
            error.strerror,
        )
    except InvalidToken:  # the library's name for any 404
        log.error("The Bot API server hands over no files. Start your own one with --local.")
    raise Refusal(
        phrase("I cannot fetch files here, so nothing changed. Tell whoever runs this bot.")
    )
