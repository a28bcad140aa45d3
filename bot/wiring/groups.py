"""Study groups and their rounds."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.groups.copying import CARRIER
from core.groups.decks import FLAGS, GROUP_DECKS
from core.groups.feature import FEATURE
from core.groups.roster import ROSTER
from core.groups.rounds.store import ANSWERS, QUESTIONS
from core.groups.services import Services
from core.groups.weeks import EFFORTS
from core.study.people.group_services import GROUP_SERVICES
from storage.features.groups.answers import SqlAnswers
from storage.features.groups.copying import SqlCarrier
from storage.features.groups.decks import SqlGroupDecks
from storage.features.groups.flags import SqlFlags
from storage.features.groups.questions import SqlQuestions
from storage.features.groups.roster import SqlRoster
from storage.features.groups.weekly_totals import SqlEfforts


def wire(_settings: Settings) -> Feature:
    return (
        *FEATURE,
        GROUP_SERVICES.provided_by(lambda _: Services()),
        ROSTER.provided_by(SqlRoster),
        GROUP_DECKS.provided_by(SqlGroupDecks),
        FLAGS.provided_by(SqlFlags),
        CARRIER.provided_by(SqlCarrier),
        QUESTIONS.provided_by(SqlQuestions),
        ANSWERS.provided_by(SqlAnswers),
        EFFORTS.provided_by(SqlEfforts),
    )
