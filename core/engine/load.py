"""How long turns are waiting, and how much CPU time each takes from all the others."""

import time
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from types import coroutine
from typing import Any, TypeVar

T = TypeVar("T")

STALL_SECONDS = 0.1  # of CPU time, for which anything may hold the write lock or the event loop

# The name of a command, a kind of event or a kind of work. It is logged, so it is never user text.
DOING: ContextVar[str] = ContextVar("doing", default="upkeep")


class Held(StrEnum):
    """What only one turn can use at a time."""

    LOCK = "write lock"
    LOOP = "event loop"


class Load:
    """`observers` hear what was held, by what, and for how many seconds of CPU time."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.observers: list[Callable[[Held, str, float], None]] = []
        self._clock = clock
        self._arrivals: dict[object, float] = {}

    @property
    def turns(self) -> int:
        """The events that have arrived and have no reply yet."""
        return len(self._arrivals)

    @property
    def delay(self) -> float:
        """The seconds for which the oldest of them has waited."""
        now = self._clock()
        return now - next(iter(self._arrivals.values()), now)

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._arrivals[ticket := object()] = self._clock()
        try:
            yield
        finally:
            del self._arrivals[ticket]

    @contextmanager
    def holding(self, held: Held, doing: str) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            seconds = time.thread_time() - began
            for observe in self.observers:
                observe(held, doing, seconds)

    @coroutine
    def timed(self, doing: str, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Await `work`, and measure each stretch that it runs for between two of its awaits."""
        token, thrown = DOING.set(doing), None
        try:
            while True:
                with self.holding(Held.LOOP, doing):
                    awaited = work.send(None) if thrown is None else work.throw(thrown)
                try:
                    thrown = yield awaited
                except GeneratorExit:
                    work.close()
                    raise
                except BaseException as error:  # such as a cancellation, which is the work's
                    thrown = error
        except StopIteration as end:
            DOING.reset(token)
            result: T = end.value
            return result
