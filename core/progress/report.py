"""Gathers the figures for the screen, and for the picture."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from core.engine.text import Text
from core.engine.turn import Turn
from core.progress import figures
from core.progress.figures import Form, LevelCheck
from core.progress.store import PROGRESS, Answered, Census, Subject
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.game.ledger import LEDGER, XpKind
from core.study.game.streak import Streak, streak
from core.study.game.xp import Level
from core.study.hooks import STATS_SECTIONS
from core.study.people.learners import LEARNERS, idle_days, learner_of

GRID_DAYS, FORECAST_DAYS, HEAT_DAYS = 14, 30, 365
_ENOUGH_FOR_SITTINGS = 500


@dataclass(frozen=True, slots=True)
class Report:
    """All that `/stats` shows."""

    selection: Selection
    label: str
    sittings: tuple[Form, ...]
    this_week: Form | None
    last_week: Form | None
    grid: tuple[tuple[int, bool], ...]  # each day's reviews, and whether it was a rest day
    census: Census
    newly_mastered: int
    checks: tuple[LevelCheck, ...]
    level: Level
    streak: Streak
    wisdom: int
    sections: tuple[Text, ...]
    game: bool = True


@dataclass(frozen=True, slots=True)
class ChartData:
    """All that "Charts" draws. The forecast starts today, with what is overdue."""

    label: str
    today: date
    reviews: dict[date, int]
    forecast: tuple[int, ...]
    retention: tuple[tuple[date, float], ...]
    target: float
    checks: tuple[LevelCheck, ...]


def report(selection: Selection, turn: Turn) -> Report:
    store, learner = turn.use(PROGRESS), learner_of(turn)
    subject, today = _subject(selection, turn), learner.today(turn.now)
    days = [today - timedelta(back) for back in reversed(range(GRID_DAYS))]
    fortnight, week_start = store.since(subject, days[0]), days[-7]
    diary = turn.use(LEARNERS)
    studied, reviews = diary.studied_days(learner.id), Counter(answer.day for answer in fortnight)
    rested = {*diary.rested_days(learner.id), *idle_days(turn, learner, studied)}
    sections = (section(turn) for section in turn.all(STATS_SECTIONS) if subject.whole)
    return Report(
        selection=selection,
        label=selection.label(decks_of(turn)),
        sittings=tuple(filter(None, map(figures.form, _last_sittings(subject, fortnight, turn)))),
        this_week=figures.form([answer for answer in fortnight if answer.day >= week_start]),
        last_week=figures.form([answer for answer in fortnight if answer.day < week_start]),
        grid=tuple((reviews[day], day in rested) for day in days),
        census=store.census(subject),
        newly_mastered=store.newly_proven(subject, week_start),
        checks=figures.level_checks(store.outcomes(subject)),
        level=Level.at(turn.use(LEDGER).total(learner.id, XpKind.COMBAT)),
        streak=streak(studied, rested, today),
        wisdom=turn.use(LEDGER).total(learner.id, XpKind.WISDOM),
        sections=tuple(section for section in sections if section),
        game=learner.settings.game,
    )


def chart_data(selection: Selection, turn: Turn) -> ChartData:
    store, learner, decks = turn.use(PROGRESS), learner_of(turn), decks_of(turn)
    subject, today = _subject(selection, turn), learner.today(turn.now)
    days = store.days(subject, today - timedelta(HEAT_DAYS - 1))
    forecast = [0] * FORECAST_DAYS
    for day, cards in store.due_by_day(subject, today + timedelta(FORECAST_DAYS - 1)).items():
        forecast[max((day - today).days, 0)] += cards
    own = [deck.options for deck in decks if deck.id == selection.deck_id]
    return ChartData(
        label=selection.label(decks),
        today=today,
        reviews={day.day: day.reviews for day in days},
        forecast=tuple(forecast),
        retention=figures.retention_by_month(days),
        target=learner.scheduler(*own).policy.retention,
        checks=figures.level_checks(store.outcomes(subject)),
    )


def _subject(selection: Selection, turn: Turn) -> Subject:
    """The learner and decks to report on. Paused decks are included."""
    whole, decks = selection.deck_id is None, decks_of(turn)
    chosen = decks if whole else selection.decks(decks)
    return Subject(turn.learner_id, tuple(deck.id for deck in chosen), whole)


def _last_sittings(subject: Subject, recent: list[Answered], turn: Turn) -> list[list[Answered]]:
    """Reads back beyond the `recent` days until the oldest sitting is known to be complete."""
    runs, limit = figures.sittings(recent)[1:], _ENOUGH_FOR_SITTINGS + 2 * len(recent)
    while len(runs) < figures.SITTINGS:
        answers = turn.use(PROGRESS).latest(subject, limit)
        if len(answers) < limit:
            return figures.sittings(answers)[-figures.SITTINGS :]
        first_day = min(answer.day for answer in answers)  # which may be cut short
        runs = figures.sittings([answer for answer in answers if answer.day > first_day])[1:]
        limit *= 4
    return runs[-figures.SITTINGS :]
