"""`/goal`, and the daily planning behind it."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.goals import flow, jobs
from core.goals.goal import GOALS
from storage.features.goals import SqlGoals


def wire(_settings: Settings) -> Feature:
    return (*flow.FEATURE, *jobs.FEATURE, GOALS.provided_by(SqlGoals))
