"""The processes under test, and the stand-ins round them."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Self

from aiohttp import ClientSession

from benchmarks.rig.forking import ForkedServer
from benchmarks.rig.phones import DiscordPhone, Phone
from benchmarks.rig.server import free_port
from benchmarks.rig.webhooks import Balanced, webhook
from bot.settings import Settings
from tests.core.exams.books import teacher
from tests.standins.discord import DiscordStandIn
from tests.standins.openai import openai_server, says
from tests.standins.telegram import Telegram

OF_EACH_ROLE = 2
MODEL_SECONDS = 0.3  # so that a kill can meet a call
_UNCAPPED = str(10**9)


@dataclass(frozen=True)
class Outside:
    """`ports` are the webhook's, and without any the bot polls."""

    telegram: Any
    discord: Any
    model: Any
    ports: list[int]
    sync_ports: list[int]

    @classmethod
    async def start(cls, stack: AsyncExitStack, *, roles: bool) -> Self:
        enter = stack.enter_async_context
        ports = [free_port() for _ in range(OF_EACH_ROLE * roles)]
        telegram = (
            Balanced(await enter(ClientSession()), ports)
            if roles
            else Telegram(check_spec=False, delays=True)
        )
        model = openai_server(otherwise=_teach)
        standins = await enter(telegram), await enter(DiscordStandIn()), await enter(model)
        return cls(*standins, ports, [free_port() for _ in ports or [0]])


async def _teach(body: Any) -> Any:
    await asyncio.sleep(MODEL_SECONDS)
    return await says(teacher)(body)


class Fleet:
    """One process for everything or, behind a webhook, several of each role."""

    def __init__(self, settings: Settings, outside: Outside) -> None:
        self.servers: dict[str, ForkedServer] = {}
        self._settings = settings
        self._model = {
            "LOREBOUND_MODEL": "stand-in",
            "OPENAI_BASE_URL": outside.model.url,
            "LOREBOUND_TOKENS_PER_DAY": _UNCAPPED,
            "LOREBOUND_TOKENS_PER_MONTH": _UNCAPPED,
        }
        self._always = asyncio.Event()
        self._always.set()
        telegram, discord = outside.telegram.environment, outside.discord.environment
        self._telegram = telegram
        sync = [{"LOREBOUND_SYNC_PORT": str(port)} for port in outside.sync_ports]
        if not outside.ports:
            self._add("server", "", telegram | discord | sync[0])
        for number, port in enumerate(outside.ports):
            shard = {
                "LOREBOUND_DISCORD_SHARD_COUNT": str(OF_EACH_ROLE),
                "LOREBOUND_DISCORD_SHARD_IDS": str(number),
            }
            self._add(f"telegram-{number}", "telegram", telegram | webhook(port))
            self._add(f"discord-{number}", "discord", discord | shard)
            self._add(f"worker-{number}", "worker", {})
            self._add(f"sync-{number}", "sync", sync[number])

    async def __aenter__(self) -> Self:
        for server in self.servers.values():
            await server.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        for server in self.servers.values():
            await server.kill()

    async def go_over_to_polling(self) -> None:
        """Put one process that polls in place of those behind the webhook."""
        for number in range(OF_EACH_ROLE):
            await self.servers.pop(f"telegram-{number}").kill()
        self._add("poller", "telegram", self._telegram)
        await self.servers["poller"].start()

    async def ready(self) -> None:
        for server in self.servers.values():
            await server.ready()

    def heard(self, phone: Phone) -> asyncio.Event:
        """Set while a process is there to take what the phone sends."""
        if only := self.servers.get("server"):
            return only.up
        if not isinstance(phone, DiscordPhone):
            return self._always
        club = phone.person.channel.server
        return self.servers[f"discord-{(int(club.id) >> 22) % OF_EACH_ROLE if club else 0}"].up

    def _add(self, name: str, role: str, environment: Mapping[str, str]) -> None:
        server = ForkedServer(self._settings, {**environment, **self._model}, role)
        server.log = server.log.with_stem(name)
        self.servers[name] = server
