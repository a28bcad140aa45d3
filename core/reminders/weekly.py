"""The weekly summary: Monday to Sunday beside the week before, and the week ahead."""

from collections import Counter
from datetime import date, timedelta

from core.engine.screen import Screen, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.reminders import backlog, due
from core.reminders.choices import Kind
from core.reminders.history import HISTORY, Tally
from core.reminders.messages import STUDY, Brief, footer
from core.study.cards.store import CARDS
from core.study.game.visibility import visible
from core.study.people.learners import Learner
from core.study.scheduling.queue import whole_pool
from core.study.time.clock_times import DAY_NAMES

WEEK, DAY = timedelta(days=7), timedelta(days=1)
NAMED_CARDS = 3
HEADINGS = ("📅 Your week", "📜 The week's chronicle", "🗺 The ground you covered")


def compose(brief: Brief, turn: Turn) -> Screen | None:
    learner, store = brief.learner, turn.use(HISTORY)
    monday = brief.date - timedelta(brief.date.weekday()) - WEEK
    sunday = monday + WEEK - DAY
    if not (week := store.tally(learner.id, monday, sunday)).reviews:
        return None
    before = store.tally(learner.id, monday - WEEK, sunday - WEEK)
    heading = HEADINGS[monday.toordinal() // 7 % len(HEADINGS)]
    now = due.waiting(turn, learner, brief.habits)
    body = paragraphs(
        lines(bold(heading), dim(f"{monday.day} {monday:%B} to {sunday.day} {sunday:%B}")),
        _beside(week, before),
        _evolved(turn, learner, monday, sunday),
        lines(bold("The week ahead"), now.text if now else None, _ahead(turn, learner)),
    )
    study = visible(STUDY, learner.settings.game)
    return Screen(body, rows(study, now.buttons if now else None, footer(Kind.WEEKLY)))


def _beside(week: Tally, before: Tally) -> Text:
    def figures(tally: Tally) -> tuple[str, ...]:
        return f"{tally.days}", f"{tally.reviews:,}", f"{tally.right / tally.reviews:.0%}"

    earlier = [f" (week before: {was})" for was in figures(before)] if before.reviews else [""] * 3
    table = zip(("Days studied", "Reviews", "Right"), figures(week), earlier, strict=True)
    return lines(
        *(text(f"{label}: ", bold(figure), was) for label, figure, was in table),
        None if before.reviews else dim("A fresh start: the week before had no reviews."),
    )


def _evolved(turn: Turn, learner: Learner, first: date, last: date) -> Text:
    if not (reached := turn.use(HISTORY).evolved(learner.id, first, last)):
        return ()
    tiers = sorted(Counter(reached.values()).items(), reverse=True)
    highest = sorted(reached, key=reached.__getitem__, reverse=True)[:NAMED_CARDS]
    studied = (turn.use(CARDS).studied(learner.id, card_id) for card_id in highest)
    fronts = (clip(each.card.content.front.plain, 40) for each in studied if each)
    return lines(
        bold(f"✨ {count(len(reached), 'card')} evolved"),
        ", ".join(f"{cards:,} to {tier.name.title()}" for tier, cards in tiers),
        dim(" · ".join(filter(None, fronts))),
    )


def _ahead(turn: Turn, learner: Learner) -> str:
    if progress := backlog.progress(turn, learner):
        return progress
    pool = whole_pool(turn, learner)
    days = turn.use(HISTORY).due_by_day(pool, pool.today + WEEK - DAY)
    days.pop(pool.today, 0)
    if not days:
        return "Nothing more falls due this week."
    busiest = DAY_NAMES[max(days, key=days.__getitem__).weekday()]
    when = f"most on {busiest}" if len(days) > 1 else f"on {busiest}"
    return f"{count(sum(days.values()), 'review')} still to come, {when}."
