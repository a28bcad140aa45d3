"""Bringing in decks and readings."""

from bot.settings import Settings
from bot.work.importing.running import Importer
from core.engine.registry import Feature
from core.library.importing import flow
from core.library.importing.jobs import EXAMINE, STORE
from core.library.importing.store import IMPORTS
from storage.features.importing.imports import SqlImports


def wire(settings: Settings) -> Feature:
    importer = Importer(settings)
    return (
        *flow.FEATURE,
        IMPORTS.provided_by(SqlImports),
        EXAMINE.run_by(importer.examine),
        STORE.run_by(importer.store),
    )
