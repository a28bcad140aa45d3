"""`lorebound serve`: every platform that has a token and the worker, or one role among many."""

import asyncio
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress
from functools import partial

from pydantic import Field

from bot.adapters.base import Adapter
from bot.app import open_app
from bot.serving import garbage_collection
from bot.serving.maintenance import Upkeep, UpkeepSettings, log_stall
from bot.serving.platforms import DiscordSettings, adapter_for, tokens
from bot.serving.throttling import Throttle
from bot.settings import Section, Settings, load
from bot.wiring.sync import SyncSettings
from bot.wiring.users import HouseSettings
from bot.work.worker import Worker
from core.engine.errors import Refusal
from core.engine.events import Platform
from core.engine.work import Lane
from storage.db.database import SqliteDatabase, connect
from storage.db.exclusive import exclusively
from storage.db.presence import Presence

WORKER, SYNC = "worker", "sync"

log = logging.getLogger(__name__)


class MonitorSettings(Section):
    """Where `/healthz` and `/metrics` are served. Without a port they are off."""

    monitor_host: str = "127.0.0.1"
    monitor_port: int | None = Field(None, ge=1, le=65535)


async def serve(settings: Settings, role: str | None = None) -> int:
    """Runs until a signal. The status is 1 if every platform gave up, and sync is off.

    A platform's process sends that platform's messages and fires its timers, since it alone knows
    the rate budget, the outages and what each person has before them. A worker does all other
    work, and needs no token. Nor does sync, which on SQLite must be its own worker.
    """
    garbage_collection.use_one_heap()
    database = connect(settings.database)
    alone = isinstance(database, SqliteDatabase)
    if role not in (None, SYNC) and alone:
        raise Refusal(
            "Roles share one PostgreSQL database. Set LOREBOUND_DATABASE_URL to it, or leave out "
            "--role to run everything in this process."
        )
    sync = load(SyncSettings)
    sync_port = sync.sync_port if role in (None, SYNC) else None
    platforms = _platforms(settings, role, syncing=bool(sync_port))
    limits, watch = load(UpkeepSettings), load(MonitorSettings)
    stop = _on_signal()
    async with AsyncExitStack() as stack:
        if isinstance(database, SqliteDatabase):
            advice = "Stop that one first, or move to PostgreSQL to run several."
            stack.enter_context(exclusively(database.path, advice))
        app = await stack.enter_async_context(open_app(settings))
        presence = await stack.enter_async_context(Presence(app.database, platforms))
        upkeep = Upkeep(app, limits, load(HouseSettings).house)
        throttle = Throttle(
            app.engine, limits.events_per_minute, upkeep.disk_is_low, limits.busy_seconds
        )
        app.engine.load.observers.append(log_stall)
        throttle.observers.append(upkeep.observe)
        if watch.monitor_port:
            from bot.diagnostics.monitor import Monitor

            monitor = Monitor(app)
            throttle.observers.append(monitor.observe)
            throttle.on_busy = monitor.count_busy
            await stack.enter_async_context(
                monitor.listening(watch.monitor_host, watch.monitor_port)
            )
        adapters: dict[str, Adapter] = {}
        for platform in platforms:
            processes = partial(presence.serving, platform)
            adapters[platform] = adapter_for(platform, settings, throttle, processes)
            stack.push_async_callback(adapters[platform].aclose)
        lanes = Lane if alone or role in (None, WORKER) else (Lane.SYNC,) if sync_port else ()
        shards = load(DiscordSettings).shards if Platform.DISCORD in platforms else None
        if sync_port:
            from bot.sync.server import SyncServer
        # After the last import and before the first chore, or a full collection would fall in one.
        garbage_collection.settle()
        await stack.enter_async_context(Worker(app.engine, adapters, lanes=lanes, shards=shards))
        keeping = asyncio.create_task(upkeep.run(adapters))
        stack.callback(keeping.cancel)
        if sync_port:
            server = SyncServer(app, upkeep.disk_is_low)
            await stack.enter_async_context(server.listening(sync.sync_host, sync_port))
            _announce(f"Anki sync is up, at {sync.address}")
        if role == WORKER:
            _announce("The worker is up.")
        await asyncio.gather(*(_run(name, adapter, stop) for name, adapter in adapters.items()))
        if role == WORKER or sync_port:
            await stop.wait()
    return 0 if stop.is_set() else 1


def _platforms(settings: Settings, role: str | None, *, syncing: bool) -> list[Platform]:
    chosen = [platform for platform in tokens(settings) if role in (None, platform)]
    if chosen or role == WORKER or syncing:
        return chosen
    if role == SYNC:
        raise Refusal("The sync role needs LOREBOUND_SYNC_PORT.")
    if role:
        raise Refusal(f"The {role} role needs LOREBOUND_{role.upper()}_TOKEN.")
    raise Refusal(
        "No bot token is set. Put LOREBOUND_TELEGRAM_TOKEN or LOREBOUND_DISCORD_TOKEN in the "
        "environment or in .env, or study here with `lorebound chat`."
    )


def _on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _announce(line: str) -> None:
    with suppress(OSError):  # the output may be a file on the disk that is full
        print(line, flush=True)


async def _run(name: str, adapter: Adapter, stop: asyncio.Event) -> None:
    """Run one platform's adapter. If it fails, the other keeps running."""
    try:
        await adapter.run(stop, _announce)
    except Refusal as refusal:
        print(refusal, file=sys.stderr, flush=True)
    except Exception:
        log.exception("%s stopped", name.title())
