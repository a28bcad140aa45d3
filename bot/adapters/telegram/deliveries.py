"""Messages that answer no update: reminders, rounds and the results of slow work."""

import asyncio
from collections.abc import Awaitable, Callable

from telegram.error import TelegramError

from bot.adapters.base import Processes
from bot.adapters.recent import Recent
from bot.adapters.telegram.conversation import Conversation, Conversations
from bot.adapters.telegram.links import DeepLinks
from bot.adapters.telegram.messages import Target
from bot.adapters.telegram.outbox import BRIEF_SECONDS, Outbox, Posting, read_ref
from bot.adapters.telegram.render import render
from core.engine.delivery import Delivery, Later, Leaving, Priority, Receipt, Sent, Unknown
from core.engine.screen import Screen


class Deliveries:
    """The outgoing side of the adapter."""

    def __init__(
        self,
        outbox: Outbox,
        conversations: Conversations,
        identify: Callable[[], Awaitable[DeepLinks]],
        processes: Processes,
    ) -> None:
        self._processes = processes
        self._outbox = outbox
        self._conversations = conversations
        self._identify = identify
        self._half_sent: Recent[str, tuple[Screen, Posting]] = Recent(1000)

    async def deliver(
        self, delivery: Delivery, nonce: str, ref: str, leaving: Leaving | None = None
    ) -> Receipt:
        # Another process may have shown a later screen, and an edit above it would go unseen.
        in_place = delivery.replace and self._processes() == 1
        if delivery.replace and not in_place and delivery.priority is Priority.COSMETIC:
            return Sent()  # a line of progress is not worth a message of its own
        target = _target(delivery)
        reader = int(delivery.recipient or target.chat)
        # A reminder to somebody who is not here must not push an active conversation out.
        conversation = self._conversations.get((target.chat, reader)) or Conversation()
        try:
            links = await self._identify()
            async with asyncio.timeout(BRIEF_SECONDS):
                await conversation.floor.acquire()
        except (TelegramError, TimeoutError):
            return Later(BRIEF_SECONDS)
        try:
            posting = self._resume(nonce, delivery.screen)
            if posting is None:
                screen = links.addressing(delivery.screen, in_group=target.is_group)
                parts = render(screen, links if target.is_group else None)
                posting = Posting(target, parts, delivery.priority, leaving=leaving)
                showing = conversation.showing if in_place else ()
                posting.take_place_of(read_ref(ref, target.chat) or showing)
            receipt = await self._outbox.post(posting)
            if posting.is_complete and delivery.replace:
                conversation.advance(posting, delivery.screen.address)
                self._conversations.put((target.chat, reader), conversation)
        finally:
            conversation.floor.release()
        if posting.posted and isinstance(receipt, Later | Unknown):
            if leaving:
                return Unknown()  # after a restart, another try would repeat the first part
            self._half_sent.put(nonce, (delivery.screen, posting))
        return receipt

    def _resume(self, nonce: str, screen: Screen) -> Posting | None:
        earlier, posting = self._half_sent.pop(nonce) or (None, None)
        return posting if earlier == screen else None


def _target(delivery: Delivery) -> Target:
    place = delivery.place
    if delivery.recipient and place.public and not delivery.replace:
        return Target(int(delivery.recipient))
    return Target(int(place.chat), int(place.topic) if place.topic else None)
