"""Telegram's stand-in with several processes behind its webhook."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from aiohttp import ClientError, ClientSession

from tests.standins.telegram import Telegram

SECRET = "stand-in-secret"
RETRY_SECONDS = 0.1


class Balanced(Telegram):
    """As with deploy/nginx.conf, a chat goes to one process, or to the next if that fails.

    As on Telegram, a chat's messages are posted one at a time, and so are its presses.
    """

    def __init__(self, session: ClientSession, ports: Sequence[int]) -> None:
        super().__init__(check_spec=False, delays=True)
        self._session, self._ports = session, ports
        self._queues: defaultdict[tuple[int, bool], asyncio.Lock] = defaultdict(asyncio.Lock)

    async def _post_to_webhook(self, update: Any) -> None:
        async with self._queues[update.chat.id, "message" in update.json]:
            for number in itertools.count(update.chat.id):
                if not self.webhook:
                    return  # the bot has gone over to polling
                if await self._takes(self._ports[number % len(self._ports)], update.json):
                    break
                await asyncio.sleep(RETRY_SECONDS)
        if update.json["update_id"] in self.pending:
            self._confirm(update.json["update_id"])

    async def _takes(self, port: int, update: Any) -> bool:
        address, headers = f"http://127.0.0.1:{port}", {"X-Telegram-Bot-Api-Secret-Token": SECRET}
        try:
            async with self._session.post(address, json=update, headers=headers) as response:
                return response.ok
        except ClientError:
            return False


def webhook(port: int) -> dict[str, str]:
    """The settings of the process that listens there."""
    return {
        "LOREBOUND_TELEGRAM_WEBHOOK_URL": f"http://127.0.0.1:{port}",
        "LOREBOUND_TELEGRAM_WEBHOOK_SECRET": SECRET,
        "LOREBOUND_TELEGRAM_WEBHOOK_PORT": str(port),
    }
