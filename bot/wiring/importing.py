"""Bringing in decks and readings."""

from bot.settings import Settings
from bot.work.importing.refreshing import refresh
from bot.work.importing.running import Importer
from core.engine.registry import CHORES, Feature
from core.library.importing import flow
from core.library.importing.jobs import EXAMINE, STORE
from core.library.importing.refreshing import REFRESH, REFRESHES, refresh_soon
from core.library.importing.store import IMPORTS
from storage.features.importing.imports import SqlImports
from storage.features.importing.refreshing import SqlRefreshes


def wire(settings: Settings) -> Feature:
    importer = Importer(settings)
    return (
        *flow.FEATURE,
        IMPORTS.provided_by(SqlImports),
        REFRESHES.provided_by(SqlRefreshes),
        REFRESH.run_by(refresh),
        CHORES.add(refresh_soon),
        EXAMINE.run_by(importer.examine),
        STORE.run_by(importer.store),
    )
