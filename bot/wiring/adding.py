"""`/add`. It comes before importing, so that a stray photo or sound becomes a card."""

from bot.formats.markup.typed import with_maths
from bot.settings import Settings
from core.engine.registry import Feature
from core.library.adding import flow


def wire(_settings: Settings) -> Feature:
    return (*flow.FEATURE, flow.BEFORE_STORING.add(with_maths))
