"""Reminders, the time zone, holidays and catching up."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.reminders import catching_up, holiday, reachability, remind, timezone
from core.reminders.history import HISTORY
from storage.features.reminders import SqlHistory


def wire(_settings: Settings) -> Feature:
    return (
        HISTORY.provided_by(SqlHistory),
        *remind.FEATURE,
        *catching_up.FEATURE,
        *timezone.FEATURE,
        *holiday.FEATURE,
        *reachability.FEATURE,
    )
