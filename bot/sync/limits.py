"""How often a password may be tried, and how much a learner's devices may bring."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from aiohttp import web
from cachetools import TTLCache

from core.admin.policy import MB
from core.admin.quotas import room_after
from core.engine.errors import Refusal
from core.engine.registry import Reader
from core.engine.wording import phrase

WRONG_FOR_A_NAME, WRONG_FROM_AN_ADDRESS = 10, 30
WRONG_WITHIN = 300  # seconds
CALLS_AT_ONCE = 4
NO_ROOM = phrase(
    "This server’s disk is nearly full, so I take nothing new for now. Nothing was lost."
)

_MOST_ENTRIES = 100_000
_MEASURE_EVERY, _MEASURE_WITHIN = 64 * MB, 60  # bytes, seconds


class Attempts:
    """Counts wrong passwords in this process. A count lapses five minutes after its last one."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._wrong: TTLCache[tuple[str, int], int] = TTLCache(
            _MOST_ENTRIES, WRONG_WITHIN, lambda: clock().timestamp()
        )

    def begin(self, username: str, address: str) -> bool:
        """Whether it may be tried. It counts as wrong at once, so that none slip in together."""
        keys = _keys(username, address)
        if any(self._wrong.get(key, 0) >= key[1] for key in keys):
            return False
        for key in keys:
            self._wrong[key] = self._wrong.get(key, 0) + 1
        return True

    def was_right(self, username: str, address: str) -> None:
        for key in _keys(username, address):
            self._wrong[key] = max(self._wrong.get(key, 0) - 1, 0)


def _keys(username: str, address: str) -> tuple[tuple[str, int], ...]:
    return (username, WRONG_FOR_A_NAME), (address, WRONG_FROM_AN_ADDRESS)


class Running:
    """Caps one device's calls at a time, each of which may hold a large body."""

    def __init__(self) -> None:
        self._calls = Counter[str]()

    @contextmanager
    def one_more(self, key: str) -> Iterator[None]:
        if key and self._calls[key] >= CALLS_AT_ONCE:  # logins have no key, and small bodies
            raise web.HTTPTooManyRequests
        self._calls[key] += 1
        try:
            yield
        finally:
            self._calls[key] -= 1
            if not self._calls[key]:
                del self._calls[key]


class Room:
    """Holds learners to their quotas. Measuring is slow, so one measure serves several calls."""

    def __init__(self, clock: Callable[[], datetime], disk_is_low: Callable[[], bool]) -> None:
        self._disk_is_low = disk_is_low
        self._left: TTLCache[int, list[int]] = TTLCache(
            _MOST_ENTRIES, _MEASURE_WITHIN, lambda: clock().timestamp()
        )

    async def take(self, learner_id: int, size: int, reader: Reader) -> None:
        """Raises `Refusal` if there is no room for so many more bytes."""
        if size <= 0:
            return
        if self._disk_is_low():
            raise Refusal(NO_ROOM)
        if (left := self._left.get(learner_id)) and size <= left[0]:
            left[0] -= size  # in place, so that the entry's time runs on
        else:
            room = await reader.read(partial(room_after, size))
            self._left[learner_id] = [min(room, _MEASURE_EVERY)]
