"""Telegram as `lorebound serve` and the worker see it."""

import asyncio
import logging
import re
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from itertools import product
from typing import Self

from telegram import BotCommand, BotCommandScopeAllGroupChats, BotCommandScopeAllPrivateChats
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.adapters.base import Processes, alone
from bot.adapters.tasks import Tasks, until_stopped
from bot.adapters.telegram.breaker import Breaker
from bot.adapters.telegram.budget import Budget
from bot.adapters.telegram.conversation import Conversations
from bot.adapters.telegram.deliveries import Deliveries
from bot.adapters.telegram.intake import Intake
from bot.adapters.telegram.links import DeepLinks
from bot.adapters.telegram.outage import Watch, out_of_reach
from bot.adapters.telegram.outbox import Outbox
from bot.adapters.telegram.polling import Poller
from bot.adapters.telegram.transport import Api, BadRoute
from bot.adapters.telegram.turns import Turns
from bot.adapters.telegram.webhook import Webhook
from core.engine.delivery import Delivery, Leaving, Receipt
from core.engine.errors import Refusal
from core.engine.gateway import Gateway, Scope
from core.engine.inbox import Inbox
from core.engine.language import ENGLISH, languages, speaking
from core.engine.text import clip

__all__ = ["TelegramAdapter", "Webhook"]

log = logging.getLogger(__name__)

_FINISH_SECONDS = 10.0
_BAD_TOKEN = (
    "Telegram does not accept the bot token. Copy it again from @BotFather"
    " into LOREBOUND_TELEGRAM_TOKEN; it looks like 123456789:AAE…"
)
_MENUS = {
    Scope.PRIVATE: BotCommandScopeAllPrivateChats(),
    Scope.GROUP: BotCommandScopeAllGroupChats(),
}


class TelegramAdapter:
    """One bot. It can `deliver` without `run`, and is closed by `aclose` or `async with`."""

    repeat_window = 0.0  # Telegram has no nonce

    def __init__(
        self,
        gateway: Gateway,
        token: str,
        api_url: str | None = None,
        webhook: Webhook | None = None,
        processes: Processes = alone,
    ) -> None:
        self._gateway = gateway
        self._webhook = webhook
        self._bot = Api(token.strip() or "none", api_url)
        budget = Budget(processes=processes)
        self._outbox = Outbox(self._bot, gateway, budget)
        self._conversations = Conversations()
        self._deliveries = Deliveries(self._outbox, self._conversations, self._identify, processes)
        self._links: DeepLinks | None = None
        self._careful_bot = Api(self._bot.token, api_url, careful=True)
        careful = Outbox(self._careful_bot, gateway, budget)
        self._once = Deliveries(careful, self._conversations, self._identify, processes)
        self._breaker = Breaker(self._careful_bot.get_me)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._bot.request.shutdown()
        await self._careful_bot.request.shutdown()

    async def check(self) -> str:
        """The bot's link, if Telegram takes the token now; otherwise a `Refusal` that says why."""
        try:
            return (await self._identify()).home
        except InvalidToken:
            raise Refusal(_BAD_TOKEN) from None
        except TelegramError as error:
            advice = " Check the network, and LOREBOUND_TELEGRAM_API_URL if you set it."
            named = isinstance(error, BadRoute)
            raise Refusal(out_of_reach(error) + ("" if named else advice)) from None

    async def run(self, stop: asyncio.Event, announce: Callable[[str], None]) -> None:
        try:
            await until_stopped(stop, self._serve(announce))
        except InvalidToken:
            raise Refusal(_BAD_TOKEN) from None

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        return await self._deliveries.deliver(delivery, nonce, ref)

    async def deliver_once(
        self, delivery: Delivery, nonce: str, ref: str, leaving: Leaving
    ) -> Receipt:
        return await self._breaker.guard(partial(self._once.deliver, delivery, nonce, ref, leaving))

    async def _serve(self, announce: Callable[[str], None]) -> None:
        watch = Watch(self._gateway, announce)
        links = await watch.outlast(self._identify)
        tasks = Tasks()
        turns = Turns(self._bot, self._gateway, links, self._outbox, self._conversations, tasks)
        inbox: Inbox | None = getattr(self._gateway, "inbox", None)
        intake = Intake(inbox, self._bot.id, turns.accept_posted, tasks) if inbox else None
        if self._webhook:
            from bot.adapters.telegram.listener import Listener  # late, as it loads a web server

            source: Listener | Poller = Listener(self._bot, turns.accept_posted, self._webhook)
        else:
            source = Poller(self._bot, intake.accept if intake else turns.accept, watch)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(source.close)
            if intake:
                stack.push_async_callback(intake.clear)
            stack.push_async_callback(tasks.finish, _FINISH_SECONDS)
            await watch.outlast(self._publish_menus)
            if intake:  # with a webhook too, since the last start may have polled
                await intake.recover()
                stack.callback(tasks.start(intake.tend()).cancel)
            await watch.outlast(source.open)
            announce(f"Telegram is up: {links.home}")
            await source.listen()

    async def _identify(self) -> DeepLinks:
        if self._links is None:
            if not re.fullmatch(r"[\w:-]+", self._bot.token, re.ASCII):
                raise InvalidToken
            me = await self._bot.get_me()
            self._links = DeepLinks(me.username or "", self._bot.token, tuple(self._gateway.menu))
        return self._links

    async def _publish_menus(self) -> None:
        """Telegram shows the menu for the app's language, which it names with no region."""
        for language, (scope, chats) in product(languages(), _MENUS.items()):
            with speaking(language):
                commands = [
                    BotCommand(entry.name, clip(entry.summary, BotCommand.MAX_DESCRIPTION))
                    for entry in self._gateway.menu
                    if entry.scope in (scope, Scope.ANYWHERE)
                ]
            code = None if language == ENGLISH else language.partition("_")[0]
            try:
                await self._bot.set_my_commands(commands, chats, code)
            except BadRequest as error:
                log.warning("Telegram refused the command menu: %s", error.message)
            except TelegramError as error:
                if code is None:
                    raise
                log.warning("The menu stays untranslated for now. %s", out_of_reach(error))
                return
