"""Checks, exams and drafted cards."""

from pydantic import Field

from bot.settings import Section, Settings, load
from bot.work.sandbox import isolated
from core.engine.registry import Feature
from core.exams import commands
from core.exams.hosting.store import HOSTING
from core.exams.jobs import Workshop
from core.exams.packing import Budget
from core.exams.store import EXAMS
from core.study.people.exams import GROUP_EXAMS
from storage.features.exams import SqlExams
from storage.features.group_exams import SqlGroupExams

MIN_PACK = 200


class PackSettings(Section):
    """How many tokens of text a model is shown."""

    pack_chapter: int = Field(Budget().chapter, ge=MIN_PACK)
    pack_total: int = Field(Budget().total, ge=MIN_PACK)

    @property
    def budget(self) -> Budget:
        return Budget(self.pack_chapter, self.pack_total)


def wire(_settings: Settings) -> Feature:
    workshop = Workshop(load(PackSettings).budget, isolated)
    return (
        *commands.FEATURE,
        *workshop.runners,
        EXAMS.provided_by(SqlExams),
        GROUP_EXAMS.provided_by(SqlGroupExams),
        HOSTING.provided_by(SqlGroupExams),
    )
