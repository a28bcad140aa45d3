"""The home screen and the settings of scheduling, which lead every menu."""

from bot.settings import Settings
from bot.starter import starter_notes
from core.engine.registry import Feature
from core.home import start, study_settings


def wire(_settings: Settings) -> Feature:
    return (*start.feature(starter_notes), *study_settings.FEATURE)
