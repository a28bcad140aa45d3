"""Work that outlives the call that started it, and ends with the adapter."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)


class Tasks:
    """Running tasks. One that fails is logged, and takes no other down."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    async def finish(self, seconds: float) -> None:
        """Wait this long for all of them, and for those they start, then cancel the rest."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while self._running and clock() < deadline:
            await asyncio.wait(self._running, timeout=deadline - clock())
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A Telegram update could not be handled", exc_info=error)
