"""The reminder that cards are waiting, which comes less often when it is ignored."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from core.engine.capabilities import capabilities_at
from core.engine.screen import Screen, rows
from core.engine.text import bold, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.reminders import backlog
from core.reminders.choices import Kind
from core.reminders.history import Habits, habits_of
from core.reminders.messages import STUDY, Brief, footer
from core.study.cards.selection import Selection
from core.study.game.visibility import visible
from core.study.hooks import REMINDER_LINES, Offer
from core.study.people.learners import LEARNERS, Learner, Preference, learner_of
from core.study.scheduling.queue import plan
from core.study.time.clock_times import moment_text

# The days until the next reminder, after one that was ignored, two, three and four. The fifth
# is the last.
GAPS = (1, 2, 4, 7)

OPENERS = (
    phrase("⏰ Time for your cards"),
    phrase("🏰 The gates are open"),
    phrase("🌱 A good moment to remember"),
    phrase("📚 Ready when you are"),
    phrase("⚔️ Your cards have gathered"),
    phrase("🕯 A little study, if it suits"),
    phrase("🧭 Today's path is laid out"),
    phrase("🍵 Got a few minutes?"),
    phrase("✨ Even five cards count"),
)
_FAREWELL = phrase(
    "This is my last reminder for now. Your cards and your progress are safe for as long as you "
    "like. Study any time, and reminders come back by themselves."
)


@dataclass(frozen=True, slots=True)
class Reminded:
    """The last reminder, and on how many days there has been one with no study since."""

    at: datetime | None = None
    on: date = date.min
    days_unanswered: int = 0
    opener: int = -1

    def unanswered(self, habits: Habits) -> int:
        studied_since = self.at and habits.last_studied and habits.last_studied > self.at
        return 0 if studied_since else self.days_unanswered


_REMINDED = Preference("review reminders sent", Reminded())


def compose(brief: Brief, turn: Turn) -> Screen | None:
    last = _REMINDED.get(turn)
    unanswered, days_since = last.unanswered(brief.habits), (brief.date - last.on).days
    same_day = unanswered == 1 and days_since <= 0
    thinned = unanswered > len(GAPS) or (unanswered and days_since < GAPS[unanswered - 1])
    if thinned and not (same_day or brief.call.snoozed):
        return None
    if (offer := waiting(turn, brief.learner, brief.habits)) is None:
        return None
    unanswered = 1 if same_day or brief.call.snoozed else unanswered + 1
    opener = (last.opener + 1) % len(OPENERS)
    _REMINDED.set(turn, Reminded(turn.now, brief.date, unanswered, opener))
    more = (add(turn) for add in turn.all(REMINDER_LINES))
    if unanswered > len(GAPS):
        body = paragraphs(bold(tr("🌙 I will leave you in peace")), _FAREWELL)
    else:
        body = lines(bold(OPENERS[opener]), offer.text, *more)
    study = visible(STUDY, brief.learner.settings.game)
    return Screen(body, rows(study, offer.buttons, footer(Kind.REVIEW)))


def waiting(turn: Turn, learner: Learner, habits: Habits) -> Offer | None:
    """How much waits and how long it will take or, after a long absence, the offer of a plan."""
    backlog.end_if_cleared(turn, learner)
    planned = plan(turn, learner, Selection())
    if not planned.size:
        return None
    if planned.due and backlog.has_piled_up(turn, learner):
        return backlog.welcome_back()
    passes = max(len(learner.settings.policy.learning_steps), 1)
    answers = planned.size + len(planned.new) * (passes - 1)
    return Offer(text(_how_much(planned.size, len(planned.new), habits.time_for(answers))))


def _how_much(cards: int, new: int, time: str) -> str:
    if new == cards:
        return tr_n(
            "{n} new card waiting, {time}.", "{n} new cards waiting, {time}.", new, time=time
        )
    if not new:
        return tr_n("{n} card waiting, {time}.", "{n} cards waiting, {time}.", cards, time=time)
    return tr_n(
        "{n} card waiting ({new:,} new), {time}.",
        "{n} cards waiting ({new:,} new), {time}.",
        cards,
        new=new,
        time=time,
    )


def start_afresh(turn: Turn) -> None:
    """Reset the count of ignored reminders, so that the next one comes at its announced time."""
    if (last := _REMINDED.get(turn)).days_unanswered:
        _REMINDED.set(turn, replace(last, days_unanswered=0))


def shown_in_terminal(turn: Turn) -> Offer | None:
    """A line for the terminal that repeats a reminder left unanswered in a linked chat."""
    if turn.place is None or capabilities_at(turn.place).always_reachable:
        return None
    learner, last = learner_of(turn), _REMINDED.get(turn)
    if last.at is None or len(turn.use(LEARNERS).accounts(learner.id)) == 1:
        return None
    if not last.unanswered(habits := habits_of(turn, learner.id)):
        return None
    offer = waiting(turn, learner, habits)
    if offer is None or offer == backlog.welcome_back():
        return None
    when = moment_text(last.at, turn.now, learner.calendar.zone)
    return Offer(text(tr("⏰ I reminded you {when}.", when=when), " ", offer.text))
