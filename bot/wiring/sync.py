"""Sync with Anki."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.sync.mirror import MIRRORS
from storage.features.sync.mirrors import SqlMirrors


def wire(_settings: Settings) -> Feature:
    return (MIRRORS.provided_by(SqlMirrors),)
