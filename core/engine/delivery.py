"""Messages that are no direct reply: reminders, rounds and the results of slow work."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Protocol, TypeAlias, runtime_checkable

from core.engine.events import Place
from core.engine.screen import Screen
from core.engine.wording import Wording


class Priority(IntEnum):
    """The order of waiting work. A direct reply goes before all of it."""

    URGENT = 0  # somebody is waiting: a round's question, the result of slow work
    NORMAL = 1
    BULK = 2  # reminders
    COSMETIC = 3  # a count or progress line, put off first when the platform's budget is short


@dataclass(frozen=True, slots=True)
class Delivery:
    """A screen on its way to a place."""

    place: Place
    screen: Screen
    priority: Priority = Priority.NORMAL
    slot: str = ""  # deliveries to one slot edit one message, and those still waiting merge
    recipient: str = ""  # the account id of the one person who may see it, even in a group's place
    replace: bool = False  # takes the place of the screen that the recipient has before them
    once: bool = False  # rather lost than doubled: a send of unknown outcome is not repeated


@dataclass(frozen=True, slots=True)
class Sent:
    """It arrived. `ref` is the adapter's own note of the messages, for editing them later."""

    ref: str = ""


@dataclass(frozen=True, slots=True)
class Later:
    """It certainly did not arrive, and may after `seconds`: a 429, or an outage."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Unknown:
    """The request left and no answer came, so it may have arrived."""


class Obstacle(StrEnum):
    """Why a place takes no message."""

    BLOCKED = "blocked"  # the bot is blocked, or the DM closed
    GONE = "gone"  # the channel or topic is gone, or the bot was removed
    FORBIDDEN = "forbidden"  # a permission is missing; `detail` names it
    REJECTED = "rejected"  # the platform refused this message


@dataclass(frozen=True, slots=True)
class Refused:
    """It will not arrive, however often it is tried."""

    obstacle: Obstacle
    detail: Wording = ""


Receipt: TypeAlias = Sent | Later | Unknown | Refused
Leaving: TypeAlias = Callable[[], Awaitable[bool]]


class Courier(Protocol):
    """An adapter's outgoing side."""

    @property
    def repeat_window(self) -> float:
        """Seconds within which the platform drops a repeated send that has the same nonce."""

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        """Edit the messages that `ref` names, or else send new ones.

        Waits briefly for the platform's budget, and answers `Later` rather than wait long.
        `nonce` has at most 25 characters and is the same on every try of one delivery.
        """


@runtime_checkable
class OnceCourier(Protocol):
    """A courier that says when a request leaves. With any other, the call itself is the try."""

    async def deliver_once(
        self, delivery: Delivery, nonce: str, ref: str, leaving: Leaving
    ) -> Receipt:
        """As `deliver`, but awaits `leaving` just before each request that may show something.

        That records the try. If it gives False, the request must not be made.
        """
