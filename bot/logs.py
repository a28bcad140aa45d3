"""Logging, with tokens and keys kept out of it."""

import logging

from bot.settings import Settings

# These log URLs or payloads, which hold the bot's token and learners' text.
_TALKATIVE = ("aiohttp.access", "apscheduler", "discord", "httpx", "httpx2", "openai", "telegram")


def configure(_settings: Settings, *, serving: bool) -> None:
    logging.basicConfig(
        level=logging.INFO if serving else logging.WARNING,
        format="%(asctime)s %(levelname)s %(name)s: %(message)s",
    )
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.ERROR)
