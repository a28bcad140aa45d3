"""Reviews, battles and reflection."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.review import commands, hero_sheet, journal
from core.review.store import REVIEWS
from core.study.reflection.journal import REFLECTIONS
from storage.features.review import SqlReviews
from storage.study.reflections import SqlReflections


def wire(_settings: Settings) -> Feature:
    return (
        *commands.FEATURE,
        *hero_sheet.FEATURE,
        *journal.FEATURE,
        REVIEWS.provided_by(SqlReviews),
        REFLECTIONS.provided_by(SqlReflections),
    )
