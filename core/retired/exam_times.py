"""A deadline in the learner's own time zone. Exams now give it in the group's."""

from datetime import datetime

from core.engine.turn import Turn
from core.exams.hosting.deadlines import deadline_text
from core.study.people.learners import learner_of


def local_time(moment: datetime, turn: Turn) -> str:
    return deadline_text(moment, learner_of(turn).calendar.zone)
