"""`/add`. It comes before importing, so that a stray photo or sound becomes a card."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.library.adding import flow


def wire(_settings: Settings) -> Feature:
    return flow.FEATURE
