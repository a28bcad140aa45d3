"""Reviews, battles and reflection."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.review import flow, journal
from core.study.reflection import REFLECTIONS
from storage.reflections import SqlReflections


def wire(_settings: Settings) -> Feature:
    return (*flow.FEATURE, *journal.FEATURE, REFLECTIONS.provided_by(SqlReflections))
