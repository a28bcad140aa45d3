"""When to offer a catch-up plan, and the progress of a running one."""

from dataclasses import replace
from datetime import date, timedelta

from core.engine.screen import Look, go
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import format_date, tr, tr_n
from core.reminders.forecast import HORIZON, Forecast, echo_of
from core.reminders.history import HISTORY
from core.study.hooks import Offer
from core.study.people.learners import Learner
from core.study.scheduling.catch_up import COMEBACK, Comeback
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import QUEUE, comeback_size, whole_pool

LONG_ABSENCE = timedelta(days=7)
BACKLOG = 60  # overdue cards
SAMPLE = 20


def welcome_back() -> Offer:
    sentence = tr(
        "There is no need to do it all at once. I can spread what has gathered over some days, "
        "starting with the cards that are most worth saving."
    )
    return Offer(text(sentence), (go(tr("Make a plan"), "catchup", look=Look.PRIMARY),))


WELCOME_BACK = welcome_back()  # released, and so in English


def has_piled_up(turn: Turn, learner: Learner) -> bool:
    """Whether today ends a long absence, with many cards overdue and no decision about them."""
    today = learner.today(turn.now)
    last = turn.use(HISTORY).last_day(learner.id, today - timedelta(1))
    if last and today - last < LONG_ABSENCE:
        return False
    comeback = COMEBACK.get(turn)
    if comeback.per_day or today - comeback.reckoned_on < LONG_ABSENCE:
        return False
    return turn.use(QUEUE).overdue(whole_pool(turn, learner), BACKLOG) == BACKLOG


def end_if_cleared(turn: Turn, learner: Learner) -> bool:
    """End the plan if nothing is overdue, or a later missed day would revive it.

    True if it ended.
    """
    cleared = bool(COMEBACK.get(turn).per_day) and not comeback_size(turn, learner)
    if cleared:
        COMEBACK.set(turn, Comeback())
    return cleared


def clearing_dates(turn: Turn, learner: Learner, sizes: tuple[int, ...]) -> dict[int, date | None]:
    store, pool = turn.use(HISTORY), whole_pool(turn, learner)
    today = pool.today
    due = store.due_by_day(pool, today + timedelta(HORIZON))
    forecast = Forecast(
        {(day - today).days: cards for day, cards in due.items()},
        echo_of(store.sample_due(pool, SAMPLE), learner.scheduler(), today),
    )
    done = sum(phase is Phase.REVIEW for _, phase in turn.use(QUEUE).answered(learner.id, today))
    days = {size: forecast.days_to_clear(size, done) for size in sizes}
    return {size: None if left is None else today + timedelta(left) for size, left in days.items()}


def progress(turn: Turn, learner: Learner) -> str | None:
    """The running plan in a line. Its date is worked out again each day."""
    if not (size := comeback_size(turn, learner)):
        return None
    comeback, today = COMEBACK.get(turn), learner.today(turn.now)
    if comeback.reckoned_on != today:
        cleared = clearing_dates(turn, learner, (size,))[size]
        COMEBACK.set(turn, comeback := replace(comeback, reckoned_on=today, cleared_on=cleared))
    return tr_n(
        "🧭 Catching up at {n} review a day: {outlook}.",
        "🧭 Catching up at {n} reviews a day: {outlook}.",
        size,
        outlook=outlook(comeback.cleared_on, today),
    )


def outlook(cleared_on: date | None, today: date) -> str:
    if cleared_on is None:
        return tr("too few to clear it in six months")
    near = {0: tr("clear today"), 1: tr("clear by tomorrow")}
    return near.get((cleared_on - today).days) or tr(
        "clear by {date}", date=format_date(cleared_on)
    )
