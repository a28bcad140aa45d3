"""Two runs of the mapping at once, as when a worker's job and a device's sync meet."""

import asyncio
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

from bot.sync.mapping.steps import Run


class Interleaved:
    """A database whose users take turns. With a `chance`, each passes some of its turns."""

    def __init__(self, database, chance):
        self._database, self._chance, self._turn = database, chance, asyncio.Lock()

    async def read(self, query):
        return await self._in_turn(self._database.read, query)

    async def write(self, change):
        return await self._in_turn(self._database.write, change)

    async def _in_turn(self, transaction, work):
        while self._chance and self._chance.random() < 0.4:
            async with self._turn:
                await asyncio.sleep(0)
        async with self._turn:
            return await transaction(work)


@contextmanager
def overlapping(chance=None):
    """Each run has a job's run beside it."""
    alone = Run.run

    async def beside_a_job(run):
        run._database = Interleaved(run._database, chance)
        job = Run(run._database, replace(run._order, sending=False), "")
        results = await asyncio.gather(alone(run), alone(job), return_exceptions=True)
        for result in results:
            if isinstance(result, Exception):
                raise result
        return results[0] | results[1]

    with mock.patch.object(Run, "run", beside_a_job):
        yield
