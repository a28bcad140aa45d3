"""The one place where the program is put together."""

import importlib
import pkgutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from random import Random

from bot import wiring
from bot.settings import Settings
from core.engine.engine import Engine, wall_clock
from core.engine.registry import Feature, Registry
from storage.database import SqlDatabase, connect
from storage.schema import prepare

_FIRST = ("study", "home", "review")


@dataclass(frozen=True)
class App:
    """An open database and the engine on it."""

    settings: Settings
    database: SqlDatabase
    engine: Engine


def features(settings: Settings) -> Feature:
    """In the order in which menus and hooks list them."""
    found = (module.name for module in pkgutil.iter_modules(wiring.__path__))
    names = [*dict.fromkeys((*_FIRST, *found)), "controls"]
    names.remove("controls")
    modules = (importlib.import_module(f"bot.wiring.{name}") for name in names)
    return tuple(part for module in modules for part in module.wire(settings))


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
