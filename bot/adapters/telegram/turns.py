"""Takes each update through the engine and shows the reply.

A person's turns are committed in order, and their screens are shown in order, but a turn does not
wait for the screen before it: a chat that Telegram is throttling holds up no update.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from telegram import Bot, Update
from telegram.constants import CallbackQueryLimit
from telegram.error import BadRequest, TelegramError

from bot.adapters.tasks import Tasks
from bot.adapters.telegram.admins import Admins
from bot.adapters.telegram.conversation import Conversation, Conversations, Exchange
from bot.adapters.telegram.links import DeepLinks
from bot.adapters.telegram.outbox import Outbox, Posting
from bot.adapters.telegram.render import render
from bot.adapters.telegram.transport import Json, Throttled
from bot.adapters.telegram.updates import Origin, Reader, notice_in, parse
from core.engine.delivery import Later, Refused, Sent
from core.engine.errors import Refusal
from core.engine.events import Message, Reply
from core.engine.gateway import Gateway
from core.engine.screen import Screen
from core.engine.text import clean, clip, italic, paragraphs, text

log = logging.getLogger(__name__)

_SHOW_SECONDS, _PATIENT_SHOW_SECONDS = 1.0, 20.0
_RETRY_PAUSES = (0.2, 1, 2, 4, 8, 15, 30, 60, 60, 120)
_LONGEST_FLASH = 90  # a toast fades before more than this can be read, so it gets an "OK" button


class Turns:
    """The incoming side of the adapter, behind polling and the webhook alike."""

    def __init__(
        self,
        bot: Bot,
        gateway: Gateway,
        links: DeepLinks,
        outbox: Outbox,
        conversations: Conversations,
        tasks: Tasks,
    ) -> None:
        self._bot = bot
        self._gateway = gateway
        self._links = links
        self._outbox = outbox
        self._conversations = conversations
        self._tasks = tasks
        self._reader = Reader(bot, gateway, links, Admins(bot, tasks))
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def accept(self, raw: Json) -> asyncio.Task[None]:
        """Start on an update. It may be confirmed to Telegram once the task has ended."""
        return self._tasks.start(self._take(raw, time.monotonic()))

    def accept_posted(self, raw: Json) -> asyncio.Task[None]:
        """The same from a webhook or the inbox, where an unfinished update holds back no others.

        So in private it waits longer for the reply. A crash then brings the screen back, and behind
        a webhook a late reply cannot cover the one that another process gives to the next update.
        """
        return self._tasks.start(self._take(raw, time.monotonic(), patient=True))

    async def _take(self, raw: Json, arrived: float, *, patient: bool = False) -> None:
        update, origin = parse(raw, self._bot)
        if notice := notice_in(update):
            await self._gateway.notify(notice)
        elif origin:
            async with self._queues.setdefault(origin.user, asyncio.Lock()):
                showing = await self._turn(update, origin, arrived)
            # If we die before the reply is out, an unfinished update brings the screen back.
            if showing:
                await asyncio.wait(showing, timeout=_SHOW_SECONDS)
                if patient and not origin.target.is_group and not (reply := showing[0]).done():
                    await asyncio.wait([reply], timeout=_PATIENT_SHOW_SECONDS)

    async def _turn(
        self, update: Update, origin: Origin, arrived: float
    ) -> list[asyncio.Task[None]]:
        try:
            event = await self._reader.event(update, origin)
        except Refusal as refusal:
            note = Posting(origin.target, render(Screen(text(str(refusal)))))
            return [self._tasks.start(self._say(note))]
        if event is None:
            return []
        conversation = self._conversations.between(origin.target.chat, origin.user)
        typed = event.content
        if isinstance(typed, Message) and await conversation.crossed(origin.message_id, arrived):
            event = replace(event, content=replace(typed, crossed=True))
        # The reply joins the queue before the commit, ahead of anything that the turn sets off.
        ready: asyncio.Future[Exchange | None] = asyncio.get_running_loop().create_future()
        tasks = [self._tasks.start(self._show(conversation, ready))]
        exchange = None
        try:
            reply = await self._gateway.handle(event)
            if origin.query_id:
                tasks.append(self._tasks.start(self._acknowledge(origin, reply)))
            exchange = self._exchange(origin, reply)
            if reply.screen:
                conversation.exchange = exchange
        finally:
            if not ready.done():
                ready.set_result(exchange)
        return tasks

    def _exchange(self, origin: Origin, reply: Reply) -> Exchange | None:
        screen, toast = reply.screen, "" if origin.query_id else reply.toast
        if screen and toast:
            screen = replace(screen, text=paragraphs(italic(toast), screen.text))
        if not screen and not toast:
            return None
        in_group = origin.target.is_group
        shown = self._links.addressing(screen or Screen(text(toast)), in_group=in_group)
        posting = Posting(origin.target, render(shown, self._links if in_group else None))
        pressed = None if reply.fresh else origin.pressed
        address = screen.address if screen else None
        return Exchange(origin.message_id, posting, pressed, address, is_screen=bool(screen))

    async def _show(
        self, conversation: Conversation, ready: asyncio.Future[Exchange | None]
    ) -> None:
        async with conversation.floor:
            if (exchange := await ready) is None:
                return
            posting = exchange.posting
            if exchange.pressed:
                posting.take_place_of(conversation.screen_of(exchange.pressed))
            try:
                await self._say(posting)
            finally:
                exchange.settled.set()
            if posting.is_complete and exchange.is_screen:
                outdated = conversation.advance(posting, exchange.address)
                posting.lighten()
                if outdated and not posting.target.is_group:
                    await self._outbox.take_buttons_off(posting.target.chat, outdated)

    async def _say(self, posting: Posting) -> None:
        """Send a reply, retrying even if it may have arrived: a duplicate is better than a loss."""
        for pause in _RETRY_PAUSES:
            receipt = await self._outbox.post(posting)
            if isinstance(receipt, Sent | Refused):
                return
            await asyncio.sleep(max(pause, receipt.seconds if isinstance(receipt, Later) else 0))
        log.warning("A reply could not be sent to Telegram, and was given up")

    async def _acknowledge(self, origin: Origin, reply: Reply) -> None:
        query_id = origin.query_id
        toast = self._links.addressed(clean(reply.toast), in_group=origin.target.is_group)
        toast = clip(toast, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
        alert = bool(toast) and (reply.failed or len(toast) > _LONGEST_FLASH)
        for pause in _RETRY_PAUSES[:3]:
            try:
                with suppress(BadRequest):  # too late, which harms nothing
                    await self._bot.answer_callback_query(query_id, toast or None, alert or None)
            except TelegramError as error:
                await asyncio.sleep(error.seconds if isinstance(error, Throttled) else pause)
            else:
                return
