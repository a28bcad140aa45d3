"""Classes: assignments, and the gradebook with its picture drawn in a subprocess."""

from bot.formats.export.gradebook import gradebook_csv
from bot.settings import Settings
from bot.work.sandbox import isolated
from core.classes.feature import FEATURE
from core.classes.gradebook import flow
from core.classes.gradebook.files import Chart
from core.classes.store import ASSIGNMENTS, GRADES
from core.engine.registry import Feature
from storage.features.classes.assignments import SqlAssignments
from storage.features.classes.grades import SqlGrades


async def _paint(chart: Chart) -> bytes:
    picture: bytes = await isolated("bot.work.class_chart:paint", chart, seconds=90)
    return picture


def wire(_settings: Settings) -> Feature:
    return (
        *FEATURE,
        flow.runner(_paint, gradebook_csv),
        ASSIGNMENTS.provided_by(SqlAssignments),
        GRADES.provided_by(SqlGrades),
    )
