"""`/healthz` and Prometheus's `/metrics`."""

import asyncio
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from typing import Any

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.app import App
from bot.listening import listening
from core.engine.errors import Unavailable
from core.engine.events import Event, Reply
from core.engine.load import STALL_SECONDS, Held
from storage.features.admin.backlog import backlog

_PATIENCE = 4
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3)


class Monitor:
    """Serves health and metrics. No label names a learner or a group."""

    def __init__(self, app: App) -> None:
        self._app, self._registry = app, CollectorRegistry()
        ProcessCollector(registry=self._registry)
        own: dict[str, Any] = {"namespace": "lorebound", "registry": self._registry}
        self._seconds = Histogram(
            "turn_seconds", "From event to reply", ["platform"], buckets=_BUCKETS, **own
        )
        self._failures = Counter("turn_failures", "Turns undone by a fault", ["platform"], **own)
        self._busy = Counter("turns_busy", "Turned away under overload", ["platform"], **own)
        self._stalls = Counter("stalls", "Over 100 ms of CPU time at once", ["held", "by"], **own)
        self._due = Gauge("work_due", "Work that is due or running", ["lane"], **own)
        self._late = Gauge("work_late_seconds", "Since the oldest fell due", ["lane"], **own)
        self._reachable = Gauge("database_up", "1 if the database answers", **own)
        app.engine.load.observers.append(self._count_stall)

    def observe(self, event: Event, reply: Reply, seconds: float) -> None:
        self._seconds.labels(event.place.platform).observe(seconds)
        self._failures.labels(event.place.platform).inc(reply.failed)

    def count_busy(self, event: Event) -> None:
        self._busy.labels(event.place.platform).inc()

    def _count_stall(self, held: Held, doing: str, seconds: float) -> None:
        if seconds > STALL_SECONDS:
            self._stalls.labels(held, doing).inc()

    def listening(self, host: str, port: int) -> AbstractAsyncContextManager[None]:
        site = web.Application()
        site.router.add_get("/healthz", self._health)
        site.router.add_get("/metrics", self._metrics)
        advice = "Give each process its own LOREBOUND_MONITOR_PORT."
        return listening(site, host, port, name="The monitor", advice=advice, shutdown_timeout=1)

    async def _health(self, _request: web.Request) -> web.Response:
        if await self._backlog(self._app.engine.clock()) is None:
            return web.Response(status=503, text="The database does not answer.\n")
        return web.Response(text="ok\n")

    async def _metrics(self, _request: web.Request) -> web.Response:
        now = self._app.engine.clock()
        lanes = await self._backlog(now)
        self._reachable.set(lanes is not None)
        self._due.clear()
        self._late.clear()
        for lane, waiting, oldest in lanes or ():
            self._due.labels(lane).set(waiting)
            self._late.labels(lane).set((now - oldest).total_seconds())
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    async def _backlog(self, now: datetime) -> list[tuple[str, int, datetime]] | None:
        reading = self._app.database.read(lambda sql: backlog(sql, now))
        try:
            return await asyncio.wait_for(reading, _PATIENCE)
        except (Unavailable, TimeoutError):
            return None
