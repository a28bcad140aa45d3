"""Settings, linking, undo and help, which close every menu, and the last resort for stray text."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.home import controls, linking, settings, stray
from storage.features.linking import SqlLinks


def wire(_settings: Settings) -> Feature:
    return (
        *settings.FEATURE,
        *linking.FEATURE,
        *controls.FEATURE,
        *stray.FEATURE,
        linking.LINKS.provided_by(SqlLinks),
    )
