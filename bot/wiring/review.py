"""Reviews and battles."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.review import flow


def wire(_settings: Settings) -> Feature:
    return flow.FEATURE
