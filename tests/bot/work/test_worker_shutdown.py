import asyncio
import logging
from datetime import UTC, datetime

import pytest

from bot.work.worker import Worker


@pytest.mark.parametrize("loop_passes", range(4))
async def test_stopping_as_the_periodic_jobs_fall_due_logs_no_error(world, caplog, loop_passes):
    """With each pass of the event loop they are further on: due, submitted, and then running."""
    async with Worker(world.engine, {}) as worker:
        for job in worker._scheduler.get_jobs():
            job.modify(next_run_time=datetime.now(UTC))
        for _ in range(loop_passes):
            await asyncio.sleep(0)
    await world.engine.read(lambda turn: None)
    assert [r.getMessage() for r in caplog.records if r.levelno >= logging.ERROR] == []
