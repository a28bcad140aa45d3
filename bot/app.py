"""The one place where the program is put together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from random import Random

from bot.settings import Settings
from bot.wiring import (
    adding,
    campaign,
    cards,
    classes,
    controls,
    discover,
    drawing,
    exams,
    exporting,
    feed,
    goals,
    groups,
    home,
    importing,
    language,
    model,
    optimising,
    outlines,
    progress,
    readings,
    reminders,
    review,
    speech,
    study,
    sync,
    sync_mapping,
    users,
)
from core.engine.engine import Engine, wall_clock
from core.engine.registry import Feature, Registry
from storage.db.database import SqlDatabase, connect
from storage.schema import prepare

# Menus and hooks follow this order. `adding` sees a stray photo before `importing` sees any file.
FEATURES = (
    study,
    model,
    home,
    review,
    campaign,
    goals,
    drawing,
    speech,
    progress,
    adding,
    cards,
    discover,
    importing,
    exporting,
    sync,
    sync_mapping,
    optimising,
    readings,
    outlines,
    exams,
    feed,
    reminders,
    groups,
    classes,
    users,
    language,
    controls,
)


@dataclass(frozen=True)
class App:
    """An open database and the engine on it."""

    settings: Settings
    database: SqlDatabase
    engine: Engine


def features(settings: Settings) -> Feature:
    return tuple(part for module in FEATURES for part in module.wire(settings))


@asynccontextmanager
async def open_app(
    settings: Settings,
    clock: Callable[[], datetime] = wall_clock,
    chance: Random | None = None,
    extra: Feature = (),
) -> AsyncIterator[App]:
    registry = Registry((*features(settings), *extra))
    database = connect(settings.database)
    try:
        await prepare(database)
        yield App(settings, database, Engine(database, registry, clock, chance))
    finally:
        await database.close()
