"""Keeps deliveries within Telegram's rate limits, with room to spare for direct replies."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.adapters.base import Processes, alone
from bot.adapters.recent import Recent
from core.engine.delivery import Priority

_MARGIN = 1.05  # requests do not arrive as evenly as they leave
_LONGEST_LOG = 30


class Rate(NamedTuple):
    """At most `messages` in any span of `seconds`."""

    messages: int
    seconds: float

    def divided(self, ways: int) -> "Rate":
        messages = max(self.messages // ways, 1)
        return Rate(messages, max(self.seconds * ways * messages / self.messages, self.seconds))


class Share(NamedTuple):
    """How much of each of Telegram's limits a priority may fill."""

    overall: int  # of 30 a second, direct replies included
    assured: int  # a second, however many direct replies there are
    chat: Rate  # of about one a second, where a short burst passes
    group: int  # of 20 a minute


SHARES = {
    Priority.URGENT: Share(overall=30, assured=10, chat=Rate(3, 3), group=20),
    Priority.NORMAL: Share(overall=28, assured=4, chat=Rate(1, 1), group=16),
    Priority.BULK: Share(overall=26, assured=2, chat=Rate(1, 1), group=12),
    Priority.COSMETIC: Share(overall=20, assured=1, chat=Rate(1, 2), group=14),
}
_GROUP_COUNTS = Rate(1, 4)  # any faster, and one question's counts would spend the whole minute's


@dataclass(slots=True)
class _Chat:
    sent: list[float] = field(default_factory=list)
    held_until: float = 0.0


class Budget:
    """Counts this process's sends and edits. A priority of `None` is a direct reply.

    Several processes each take an equal part of the overall limit.
    """

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, processes: Processes = alone
    ) -> None:
        self._clock, self._processes = clock, processes
        self._everything: list[float] = []
        self._deliveries: list[float] = []
        self._chats: Recent[int, _Chat] = Recent()
        self._held_until = 0.0

    def delay(self, chat_id: int, priority: Priority | None) -> float:
        """Seconds until a message may go. Only a 429 holds up a direct reply."""
        chat = self._chats.get(chat_id) or _Chat()
        times = [chat.held_until]
        if priority is not None:
            share, ways = SHARES[priority], self._processes()
            within_share = _free_at(self._everything, Rate(share.overall, 1).divided(ways))
            assured = _free_at(self._deliveries, Rate(share.assured, 1).divided(ways))
            times += min(within_share, assured), _free_at(chat.sent, share.chat)
            if chat_id < 0:
                times.append(_free_at(chat.sent, Rate(share.group, 60)))
                if priority is Priority.COSMETIC:
                    times.append(_free_at(chat.sent, _GROUP_COUNTS))
            if priority >= Priority.BULK:
                times.append(self._held_until)
        return max(max(times) - self._clock(), 0.0)

    def spend(self, chat_id: int, priority: Priority | None) -> None:
        logs = [self._everything, self._chats.get_or_make(chat_id, _Chat).sent]
        if priority is not None:
            logs.append(self._deliveries)
        now = self._clock()
        for log in logs:
            log.append(now)
            del log[:-_LONGEST_LOG]

    def hold(self, chat_id: int, seconds: float) -> None:
        """Pause after a 429.

        Outside a group the cause is likely the overall limit, so bulk sends wait.
        """
        until = self._clock() + seconds
        self._chats.get_or_make(chat_id, _Chat).held_until = until
        if chat_id > 0:
            self._held_until = max(self._held_until, until)


def _free_at(log: list[float], rate: Rate) -> float:
    return log[-rate.messages] + rate.seconds * _MARGIN if len(log) >= rate.messages else 0.0
