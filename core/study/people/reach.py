"""Where and when a reminder of class work may be sent, by the learner's reminder settings."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from core.engine.events import Account
from core.engine.ports import Port
from core.engine.turn import Turn


class Window(NamedTuple):
    """The present or next stretch outside the quiet hours. With none, it never closes."""

    account: Account
    opens: datetime
    closes: datetime | None


# Given the zone to assume if the turn's learner has none. None while they want no such reminders,
# are on holiday or have blocked the bot.
REMINDER_WINDOW: Port[Callable[[str, Turn], Window | None]] = Port("reminder window")
