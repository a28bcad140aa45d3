"""What one person is being shown in one chat. It is kept in memory, and is safe to lose."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from bot.adapters.messages import CROSSING_SECONDS, has_crossed
from bot.adapters.recent import RecentOrInUse
from bot.adapters.telegram.messages import Posted
from bot.adapters.telegram.outbox import Posting
from core.engine.screen import Address


@dataclass(frozen=True, slots=True)
class Exchange:
    """A message or press, by its message's id, and the screen that answers it."""

    trigger: int
    posting: Posting
    pressed: Posted | None  # the message that the screen replaces
    address: Address | None
    is_screen: bool  # rather than a passing remark, which leaves the last screen in force
    settled: asyncio.Event = field(default_factory=asyncio.Event)

    async def crossed(self, message_id: int, arrived: float) -> bool:
        """Whether a text was sent before this screen could be seen."""
        posting = self.posting
        if posting.began <= arrived and not posting.editing and not posting.posted:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.settled.wait(), CROSSING_SECONDS)
        if arrived < posting.began:
            return True
        if posting.editing or not posting.posted:
            return False
        return has_crossed(self.trigger, message_id, posting.posted[0].id, arrived - posting.began)


@dataclass(slots=True, weakref_slot=True)
class Conversation:
    """One person's screen in one chat. Hold the lock `floor` to change what is showing."""

    floor: asyncio.Lock = field(default_factory=asyncio.Lock)
    showing: tuple[Posted, ...] = ()
    replaced: tuple[Posted, ...] = ()  # a double tap comes from one of these
    address: Address | None = None  # of the screen that is showing, if it has buttons
    exchange: Exchange | None = None

    async def crossed(self, message_id: int, arrived: float) -> bool:
        last = self.exchange
        if last and last.settled.is_set() and not last.posting.is_complete:
            self.exchange = None  # a screen that never got through excuses one text, not all
        return last is not None and await last.crossed(message_id, arrived)

    def screen_of(self, pressed: Posted) -> tuple[Posted, ...]:
        """All the messages of the screen whose button was pressed, as far as they are known."""
        if any(
            (message.id, message.look) == (pressed.id, pressed.look) for message in self.showing
        ):
            return self.showing
        if any(message.id == pressed.id for message in self.showing + self.replaced):
            # Another process may have edited it since, so its media must be set anew.
            return tuple(message.doubted() for message in self.showing)
        return (pressed,)

    def advance(self, posting: Posting, address: Address | None) -> Posted | None:
        """Note a new screen, and return the message whose buttons it has made useless."""
        same_activity = self.address and address and self.address.activity == address.activity
        outdated = self.showing[-1] if same_activity and not posting.old else None
        self.showing, self.replaced = tuple(posting.posted), posting.old
        self.address = address if posting.parts[-1].keyboard else None
        return outdated


class Conversations(RecentOrInUse[tuple[int, int], Conversation]):
    """The conversations that were active last."""

    def between(self, chat: int, user: int) -> Conversation:
        return self.get_or_make((chat, user), Conversation)
