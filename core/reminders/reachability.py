"""Keeps track of whether reminders can reach a learner, across blocks and linked accounts."""

from dataclasses import replace

from core.engine.capabilities import capabilities
from core.engine.events import Account, Command, Event, Notice, Place, Reachable
from core.engine.gateway import Scope
from core.engine.registry import BEFORE_EVENT, ON_NOTICE, REGISTRY, Feature
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.engine.wording import tr
from core.reminders import due
from core.reminders.agenda import AGENDA, Agenda, Reach
from core.reminders.alarm import replan, set_alarm, silence
from core.reminders.choices import CHOICES, destination
from core.reminders.timing import CATCH_UP
from core.study.hooks import AFTER_LINK, HOME_OFFERS
from core.study.people.learners import learner_of
from core.study.people.reach import REMINDER_WINDOW, Window


def _on_notice(notice: Notice, turn: Turn) -> None:
    if not isinstance(notice, Reachable) or notice.reachable or notice.place.group:
        return
    account, conversations = (
        Account(notice.place.platform, notice.place.chat),
        turn.use(CONVERSATIONS),
    )
    if (learner_id := conversations.learner_of(account)) is None:
        return
    conversations.lock(learner_id)
    agenda = AGENDA.get(turn, learner_id)
    if agenda.calls and destination(turn, CHOICES.get(turn, learner_id), learner_id) == account:
        AGENDA.set(turn, replace(agenda, calls=(), reach=Reach.BLOCKED), learner_id)
        silence(turn, learner_id)


def _on_visit(event: Event, turn: Turn) -> None:
    """On a command, mention a block or restore a lost reminder task.

    Answers and presses are skipped, to keep them fast.
    """
    if not isinstance(event.content, Command) or event.place.public or turn.acting_for is None:
        return
    agenda, spec = AGENDA.get(turn), turn.use(REGISTRY).commands.get(event.content.name)
    if agenda.reach is not Reach.OPEN and spec and spec.scope is not Scope.GROUP:
        _mention_block(agenda, event.place, turn)
    elif any(turn.now - call.due > CATCH_UP for call in agenda.calls):
        set_alarm(turn, agenda)  # its task is gone, as after a restore from an export


def _mention_block(agenda: Agenda, place: Place, turn: Turn) -> None:
    account = destination(turn, CHOICES.get(turn), turn.learner_id)
    there = capabilities(account.platform)
    cause, remedy = there.blocked, there.unblock
    if place == Place.private(account):
        replan(turn, replace(agenda, reach=Reach.OPEN))
        turn.note(
            tr(
                "🔔 Reminders had stopped because {cause}. They are on again: see /remind.",
                cause=cause,
            )
        )
    elif agenda.reach is Reach.BLOCKED:
        AGENDA.set(turn, replace(agenda, reach=Reach.MENTIONED))
        turn.note(
            tr(
                "🔕 Reminders have stopped because {cause}. {remedy}, then send /remind on.",
                cause=cause,
                remedy=remedy,
            )
        )


def _window(zone: str, turn: Turn) -> Window | None:
    choices, agenda = CHOICES.get(turn), AGENDA.get(turn)
    if not choices.assignments or agenda.is_paused(turn.now) or agenda.reach is not Reach.OPEN:
        return None
    zone = learner_of(turn).settings.zone or zone
    opens = choices.quiet.first_outside(turn.now, zone)
    account = destination(turn, choices, turn.learner_id)
    return Window(account, opens, choices.quiet.first_inside(opens, zone))


def _after_link(gone: int, turn: Turn) -> None:
    silence(turn, gone)
    replan(turn)


FEATURE: Feature = (
    ON_NOTICE.add(_on_notice),
    BEFORE_EVENT.add(_on_visit),
    REMINDER_WINDOW.provided_by(lambda _: _window),
    AFTER_LINK.add(_after_link),
    HOME_OFFERS.add(due.shown_in_terminal),
)
