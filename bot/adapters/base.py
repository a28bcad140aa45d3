"""What `lorebound serve` needs from a platform's adapter."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from core.engine.delivery import Courier

Processes = Callable[[], int]  # how many serve the platform now, and so share its rate limit


def alone() -> int:
    return 1


class Adapter(Courier, Protocol):
    """A running connection to one platform."""

    async def run(self, stop: asyncio.Event, announce: Callable[[str], None]) -> None:
        """Serve until `stop` is set, then finish the turns in hand.

        `announce` tells the operator that the platform is up, with its link, or that it is down.
        An outage is waited out. What waiting cannot mend, such as a bad token, raises `Refusal`.
        """

    async def aclose(self) -> None: ...
