"""Gets a whole screen into a chat, with a fallback for each thing that Telegram may refuse."""

import asyncio
import logging
import math
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from telegram import Bot
from telegram.error import (
    BadRequest,
    ChatMigrated,
    EndPointNotFound,
    Forbidden,
    InvalidToken,
    TelegramError,
)

from bot.adapters.telegram.budget import Budget
from bot.adapters.telegram.messages import Messages, Posted, Target
from bot.adapters.telegram.outage import OUTAGE
from bot.adapters.telegram.render import Part
from bot.adapters.telegram.transport import Throttled, Unreached
from core.engine.delivery import Later, Leaving, Obstacle, Priority, Receipt, Refused, Sent, Unknown
from core.engine.events import GroupMoved, Place, Platform
from core.engine.gateway import Gateway
from core.engine.wording import phrase

log = logging.getLogger(__name__)

BRIEF_SECONDS = 1.5
_OUTAGE_SECONDS = 2.0
_SHOWN = Part()
_GONE = re.compile("chat not found|thread not found|topic_deleted|deactivated|peer_id_invalid")
_NO_RIGHTS = re.compile("rights|chat_write_forbidden|chat_restricted")


@dataclass(slots=True)
class Posting:
    """A screen on its way. It keeps its progress, so another try repeats no message."""

    target: Target
    parts: list[Part]
    priority: Priority | None = None  # none for a direct reply
    posted: list[Posted] = field(default_factory=list)
    began: float = math.inf  # when the first request that may have shown something left
    old: tuple[Posted, ...] = ()
    editing: bool = False
    met_outage: bool = False
    leaving: Leaving | None = None

    @property
    def is_complete(self) -> bool:
        return len(self.posted) == len(self.parts)

    def lighten(self) -> None:
        """Drop the text and buttons once they are shown, since each person's last one is kept."""
        self.parts = [_SHOWN] * len(self.parts)

    def take_place_of(self, old: tuple[Posted, ...]) -> None:
        """Edit these messages if they can hold the screen; those left over are deleted."""
        self.old, last = old, old[-len(self.parts) :]
        self.editing = len(last) == len(self.parts) and all(
            map(Posted.can_become, last, self.parts)
        )


class _NotNow(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Outbox:
    """The way out for every send and edit, so that the budget sees them all."""

    def __init__(self, bot: Bot, gateway: Gateway, budget: Budget) -> None:
        self._bot = bot
        self._gateway = gateway
        self._messages = Messages(bot, gateway.media)
        self._budget = budget

    async def post(self, posting: Posting) -> Receipt:
        """Try once to finish the posting."""
        try:
            while not posting.is_complete:
                posting.posted.append(await self._place_next(posting))
        except ChatMigrated as error:
            await self._follow(posting, error.new_chat_id)
            return await self.post(posting)
        except _NotNow as error:
            return Later(error.seconds)
        except TelegramError as error:
            if isinstance(error, Throttled):
                self._budget.hold(posting.target.chat, error.seconds)
            receipt = receipt_for(error, posting.target)
            if not isinstance(error, Throttled | BadRequest | Forbidden):
                posting.met_outage = True
                await self._gateway.notify(OUTAGE)
            if not posting.posted and not isinstance(receipt, Unknown):
                posting.began = math.inf
            return receipt
        if posting.met_outage:
            await self._gateway.notify(OUTAGE)
        kept = {message.id for message in posting.posted}
        for message in posting.old:
            if message.id not in kept:
                await self._remove(posting.target.chat, message)
        return Sent(write_ref(posting.target.chat, posting.posted))

    async def take_buttons_off(self, chat: int, message: Posted) -> None:
        """Remove a message's buttons. A failure is harmless, as the engine ignores old buttons."""
        self._budget.spend(chat, None)
        with suppress(TelegramError):
            await self._bot.edit_message_reply_markup(chat, message.id)

    async def _place_next(self, posting: Posting) -> Posted:
        index = len(posting.posted)
        part = posting.parts[index]
        if posting.editing:
            await self._admit(posting)
            with suppress(BadRequest):
                old = posting.old[index - len(posting.parts)]
                return await self._messages.edit(posting.target.chat, old, part)
            posting.editing = False
        while True:
            await self._admit(posting)
            try:
                return await self._messages.send(posting.target, part)
            except BadRequest as error:
                plainer = _plainer(part, error)
                if plainer == part:
                    raise
                part = posting.parts[index] = plainer

    async def _admit(self, posting: Posting) -> None:
        chat, priority = posting.target.chat, posting.priority
        deadline = time.monotonic() + (0 if priority is Priority.COSMETIC else BRIEF_SECONDS)
        while delay := self._budget.delay(chat, priority):
            if time.monotonic() + delay > deadline:
                raise _NotNow(delay)
            await asyncio.sleep(delay)
        self._budget.spend(chat, priority)
        if posting.leaving and not await posting.leaving():
            raise _NotNow(BRIEF_SECONDS)
        posting.began = min(posting.began, time.monotonic())

    async def _follow(self, posting: Posting, new_chat: int) -> None:
        group = str(posting.target.chat)
        place = Place(Platform.TELEGRAM, group, group, public=True)
        await self._gateway.notify(GroupMoved(place, str(new_chat)))
        posting.target = replace(posting.target, chat=new_chat, reply_to=None)
        posting.old, posting.posted, posting.editing = (), [], False

    async def _remove(self, chat: int, message: Posted) -> None:
        try:
            await self._bot.delete_message(chat, message.id)
        except TelegramError as error:
            if "not found" not in error.message:  # after 48 hours it can only be edited
                await self.take_buttons_off(chat, message)


def receipt_for(error: TelegramError, target: Target) -> Receipt:
    cause = error.message.lower()
    lost = Refused(Obstacle.GONE if target.is_group else Obstacle.BLOCKED)
    match error:
        case Throttled():
            return Later(error.seconds)
        case Unreached() | InvalidToken() | EndPointNotFound():  # a raw request's word for a 401
            return Later(_OUTAGE_SECONDS)
        case BadRequest() | Forbidden() if _NO_RIGHTS.search(cause):
            return Refused(Obstacle.FORBIDDEN, phrase("Send Messages"))
        case BadRequest() if "topic_closed" in cause:
            return Refused(Obstacle.FORBIDDEN, phrase("Manage Topics"))
        case Forbidden():
            return lost
        case BadRequest() if _GONE.search(cause):
            return lost
        case BadRequest():
            # What follows a quotation mark or a colon may repeat the learner's text.
            log.warning("Telegram refused a message: %s", re.split("[\"':]", cause)[0])
            return Refused(Obstacle.REJECTED, error.message)
    return Unknown()


def write_ref(chat: int, messages: list[Posted]) -> str:
    return " ".join([str(chat), *(f"{message.id}:{message.digest}" for message in messages)])


def read_ref(ref: str, chat: int) -> tuple[Posted, ...]:
    """The messages that a receipt named, unless they are in another chat, as after a move."""
    where, *entries = ref.split(" ")
    pairs = (entry.split(":") for entry in entries if where == str(chat))
    return tuple(Posted(int(number), digest) for number, digest in pairs)


def _plainer(part: Part, error: BadRequest) -> Part:
    """The part without what Telegram most likely objects to; unchanged if nothing would help."""
    cause = error.message.lower()
    if _GONE.search(cause):
        return part
    if re.search("url|entit|user not found", cause) and part.without_links() != part:
        return part.without_links()
    return part.without_media()
