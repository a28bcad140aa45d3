"""Reviews, battles and reflection."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.review import commands, hero_sheet, journal
from core.review.store import REVIEWS
from core.study.reflection import REFLECTIONS
from storage.reflections import SqlReflections
from storage.review import SqlReviews


def wire(_settings: Settings) -> Feature:
    return (
        *commands.FEATURE,
        *hero_sheet.FEATURE,
        *journal.FEATURE,
        REVIEWS.provided_by(SqlReviews),
        REFLECTIONS.provided_by(SqlReflections),
    )
