"""`/catchup`: choosing a plan for a backlog, and where it is offered."""

import re

from core.dialogs import amounts
from core.engine.activity import CommandSpec, Destination
from core.engine.events import Command, Event
from core.engine.gateway import Argument
from core.engine.registry import BEFORE_EVENT, Feature
from core.engine.screen import HOME, Ask, Go, Screen, go, row, rows
from core.engine.text import bold, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr
from core.reminders import backlog
from core.reminders.choices import is_off
from core.reminders.history import habits_of
from core.reminders.messages import STUDY
from core.reminders.prompts import prompt
from core.study.game.visibility import visible
from core.study.hooks import HOME_OFFERS, SUMMARY_OFFERS, Offer
from core.study.people.learners import Learner, learner_of
from core.study.scheduling.catch_up import COMEBACK, Comeback
from core.study.scheduling.queue import QUEUE, whole_pool

SIZES = (20, 50, 100, 200, 300, 500, 1000)
SHOWN = 3

_HEADING = phrase("🧭 Catch-up plan")
_TERMS = phrase(
    "The cards that you are likeliest still to know come first, and new cards wait until you "
    "have caught up."
)


def _catchup(args: str, turn: Turn) -> Destination:
    learner = learner_of(turn)
    today = learner.today(turn.now)
    if is_off(args) or args.casefold() in ("no", "0"):
        COMEBACK.set(turn, Comeback(reckoned_on=today))
        turn.note(tr("No plan: your usual daily limits apply."))
        return Go("start")
    if not turn.use(QUEUE).overdue(whole_pool(turn, learner), 1):
        return Screen(
            lines(bold(_HEADING), tr("Nothing is overdue, so you need none.")), (row(HOME),)
        )
    if not args:
        return _choice(turn, learner)
    a_day = "|".join(map(re.escape, synonyms("a day, per day")))
    size = amounts.whole_number(
        re.sub(f"(?:{a_day})$", "", args.casefold()), 1, amounts.MAX_PER_DAY
    )
    COMEBACK.set(turn, Comeback(size))
    body = paragraphs(bold(backlog.progress(turn, learner)), _TERMS)
    return Screen(
        body, (visible(STUDY, learner.settings.game), row(go(tr("Change plan"), "catchup"), HOME))
    )


def _choice(turn: Turn, learner: Learner) -> Destination:
    today, habits = learner.today(turn.now), habits_of(turn, learner.id)
    dates = backlog.clearing_dates(turn, learner, SIZES)
    # Of the plan sizes that finish on the same day, offer only the smallest.
    useful = {dates[size]: size for size in reversed(SIZES) if dates[size]}
    sizes = sorted(useful.values())[:SHOWN] or SIZES[-1:]
    options = (
        text(bold(_pace(n)), f", {habits.time_for(n)}: {backlog.outlook(dates[n], today)}")
        for n in sizes
    )
    body = paragraphs(
        lines(bold(_HEADING), tr("How many reviews a day suit you?")),
        lines(*options),
        _TERMS,
        dim(tr("Pick one or type a number.")),
    )
    choices = tuple(go(_pace(size), "catchup", str(size)) for size in sizes)
    controls = rows(choices, row(go(tr("No plan"), "catchup", "off"), HOME))
    return prompt("catchup", Ask(tr("Type a number")), body, controls)


def _pace(size: int) -> str:
    return tr("{size:,} a day", size=size)


def _offer(turn: Turn) -> Offer | None:
    learner = learner_of(turn)
    if backlog.end_if_cleared(turn, learner):
        return Offer(text(tr("🎉 You have caught up. New cards and your usual limits are back.")))
    if progress := backlog.progress(turn, learner):
        return Offer(text(progress), (go(tr("Change plan"), "catchup"),))
    if backlog.has_piled_up(turn, learner):
        welcome = backlog.welcome_back()
        return Offer(
            text(bold(tr("👋 Welcome back."), " "), welcome.text), welcome.buttons, hides_count=True
        )
    return None


def _before_studying(event: Event, turn: Turn) -> None:
    """Mention `/catchup` to a learner with a backlog who starts a review or battle."""
    content = event.content
    if isinstance(content, Command) and content.name in ("review", "battle"):
        learner = None if event.place.public or not turn.acting_for else learner_of(turn)
        if learner and backlog.has_piled_up(turn, learner):
            turn.note(tr("👋 Welcome back. /catchup spreads what has gathered over some days."))


FEATURE: Feature = (
    CommandSpec(
        "catchup",
        _catchup,
        phrase("Spread a backlog over some days"),
        (Argument("size", phrase("Reviews a day, or off")),),
    ),
    HOME_OFFERS.add(_offer),
    SUMMARY_OFFERS.add(_offer),
    BEFORE_EVENT.add(_before_studying),
)
