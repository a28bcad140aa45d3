"""The weekly summary: Monday to Sunday beside the week before, and the week ahead."""

from collections import Counter
from datetime import date, timedelta

from core.engine.screen import Screen, rows
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import format_date, format_number, phrase, tr, tr_n
from core.reminders import backlog, due
from core.reminders.choices import Kind
from core.reminders.history import HISTORY, Tally
from core.reminders.messages import STUDY, Brief, footer
from core.study.cards.store import CARDS
from core.study.game.visibility import visible
from core.study.people.learners import Learner
from core.study.scheduling.health_labels import TIER_NAMES
from core.study.scheduling.queue import whole_pool
from core.study.time.clock_times import on_weekday

WEEK, DAY = timedelta(days=7), timedelta(days=1)
NAMED_CARDS = 3
HEADINGS = (
    phrase("📅 Your week"),
    phrase("📜 The week's chronicle"),
    phrase("🗺 The ground you covered"),
)


def compose(brief: Brief, turn: Turn) -> Screen | None:
    learner, store = brief.learner, turn.use(HISTORY)
    monday = brief.date - timedelta(brief.date.weekday()) - WEEK
    sunday = monday + WEEK - DAY
    if not (week := store.tally(learner.id, monday, sunday)).reviews:
        return None
    before = store.tally(learner.id, monday - WEEK, sunday - WEEK)
    heading = HEADINGS[monday.toordinal() // 7 % len(HEADINGS)]
    dates = tr(
        "{first} to {last}", context="dates", first=format_date(monday), last=format_date(sunday)
    )
    now = due.waiting(turn, learner, brief.habits)
    body = paragraphs(
        lines(bold(heading), dim(dates)),
        _beside(week, before),
        _evolved(turn, learner, monday, sunday),
        lines(bold(tr("The week ahead")), now.text if now else None, _ahead(turn, learner)),
    )
    study = visible(STUDY, learner.settings.game)
    return Screen(body, rows(study, now.buttons if now else None, footer(Kind.WEEKLY)))


def _beside(week: Tally, before: Tally) -> Text:
    def figures(tally: Tally) -> tuple[str, ...]:
        return (
            f"{tally.days}",
            format_number(tally.reviews),
            format_number(tally.right / tally.reviews, ".0%"),
        )

    earlier = [""] * 3
    if before.reviews:
        earlier = [tr(" (week before: {figure})", figure=was) for was in figures(before)]
    labels = tr("Days studied"), tr("Reviews"), tr("Right", context="share of answers")
    table = zip(labels, figures(week), earlier, strict=True)
    return lines(
        *(text(f"{label}: ", bold(figure), was) for label, figure, was in table),
        None if before.reviews else dim(tr("A fresh start: the week before had no reviews.")),
    )


def _evolved(turn: Turn, learner: Learner, first: date, last: date) -> Text:
    if not (reached := turn.use(HISTORY).evolved(learner.id, first, last)):
        return ()
    tiers = sorted(Counter(reached.values()).items(), reverse=True)
    highest = sorted(reached, key=reached.__getitem__, reverse=True)[:NAMED_CARDS]
    studied = (turn.use(CARDS).studied(learner.id, card_id) for card_id in highest)
    fronts = (clip(each.card.content.front.plain, 40) for each in studied if each)
    return lines(
        bold(tr_n("✨ {n} card evolved", "✨ {n} cards evolved", len(reached))),
        ", ".join(
            tr("{cards:,} to {tier}", cards=cards, tier=TIER_NAMES[tier]) for tier, cards in tiers
        ),
        dim(" · ".join(filter(None, fronts))),
    )


def _ahead(turn: Turn, learner: Learner) -> str:
    if progress := backlog.progress(turn, learner):
        return progress
    pool = whole_pool(turn, learner)
    days = turn.use(HISTORY).due_by_day(pool, pool.today + WEEK - DAY)
    days.pop(pool.today, 0)
    if not days:
        return tr("Nothing more falls due this week.")
    total, busiest = sum(days.values()), on_weekday(max(days, key=days.__getitem__).weekday())
    when = tr("most {on_day}", on_day=busiest) if len(days) > 1 else busiest
    return tr_n(
        "{n} review still to come, {when}.", "{n} reviews still to come, {when}.", total, when=when
    )
