"""A card's schedule and reviews, written as Anki's rows."""

import json
from collections.abc import Iterator
from datetime import date

from bot.formats.anki.progress import card_data, millis
from bot.formats.anki.rows import (
    FIRST_TIMESTAMP,
    USUAL_EASE,
    CardRow,
    CardType,
    LogRow,
    LogType,
    Queue,
    own_due,
    waiting_queue,
)
from bot.formats.anki.sources import CardSource, ReviewSource, unpack
from core.study.cards.drafts import CardDraft, PastReview
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.scheduler import Policy, wait

# Anki counts due days from a collection's first day, and shifts them when it imports.
FIRST_DAY = date(2006, 1, 1)
BLANK_CARD = CardRow(0, 0, 0, 0, 0, CardType.NEW, Queue.NEW, 0, 0, 0, 0, 0, 0, 0, 0, 0, "{}")

_DAY = 86_400
_TYPES = {
    Phase.NEW: (CardType.NEW, LogType.LEARNING),
    Phase.LEARNING: (CardType.LEARNING, LogType.LEARNING),
    Phase.REVIEW: (CardType.REVIEW, LogType.REVIEW),
    Phase.RELEARNING: (CardType.RELEARNING, LogType.RELEARNING),
}


def scheduled(card: CardDraft, source: CardSource | None, policy: Policy, place: int) -> CardRow:
    """The card's row, apart from its ids. What did not change here stays as Anki had it."""
    if source and card.unusable and card.schedule is None:
        return source.row
    row = source.row if source else BLANK_CARD
    row = row._replace(ord=card.ordinal, due=own_due(row), odue=0, odid=0)
    schedule = card.schedule or Schedule()
    if schedule.due and schedule.due_day:
        if not source or (card.reviews and not unpack(ReviewSource, card.reviews[-1].source)):
            row = _studied_here(row, schedule, policy)
        row = _queued(row, schedule, FIRST_DAY)
    elif source and row.type == CardType.NEW:
        row = row._replace(queue=Queue.NEW)
    else:
        row = BLANK_CARD._replace(ord=card.ordinal, due=place, flags=row.flags)
    return row._replace(queue=Queue.SUSPENDED) if card.suspended else row


def studied_row(row: CardRow, schedule: Schedule, policy: Policy, first_day: date) -> CardRow:
    """The row with a schedule that was computed here, for a card that is not new."""
    return _queued(_studied_here(row, schedule, policy), schedule, first_day)


def _queued(row: CardRow, schedule: Schedule, first_day: date) -> CardRow:
    assert schedule.due
    assert schedule.due_day
    by_day = schedule.phase is Phase.REVIEW or row.due < FIRST_TIMESTAMP
    due = (schedule.due_day - first_day).days if by_day else int(schedule.due.timestamp())
    row = row._replace(type=_TYPES[schedule.phase][0], due=due)
    return row._replace(queue=waiting_queue(row))


def _studied_here(row: CardRow, schedule: Schedule, policy: Policy) -> CardRow:
    days = wait(schedule).days
    steps = policy.learning_steps if schedule.phase is Phase.LEARNING else policy.relearning_steps
    last = int(schedule.last_at.timestamp()) if schedule.last_at else 0
    memory = {"s": schedule.stability, "d": schedule.difficulty, "lrt": last}
    memory |= {"dr": policy.retention, "decay": policy.parameters[-1]}
    interval = {Phase.REVIEW: max(days, 1), Phase.RELEARNING: round(schedule.stability or 0) or 1}
    return row._replace(
        mod=last,
        due=0 if days else FIRST_TIMESTAMP,
        ivl=interval.get(schedule.phase, 0),
        factor=row.factor or USUAL_EASE,
        reps=schedule.reps,
        lapses=schedule.lapses,
        left=0 if schedule.phase is Phase.REVIEW else max(len(steps) - schedule.step, 1),
        data=json.dumps(card_data(row) | memory, separators=(",", ":")),
    )


def log_rows(card: CardDraft, source: CardSource | None, row: CardRow) -> list[LogRow]:
    """A card's `revlog` rows, including one for each time that it was reset here."""
    rows = sorted([*(source.ungraded if source else ()), *_answers(card, row)])
    fresh = {
        millis(review.at)
        for review in card.reviews
        if review.phase is Phase.NEW and not review.source
    }
    whole: list[LogRow] = []
    for entry in rows:
        if entry.id in fresh:
            whole += _reset(whole)
        whole.append(entry)
    was_new = source and source.row.type == CardType.NEW and not fresh
    if row.type == CardType.NEW and not was_new:
        whole += _reset(whole)
    return [entry if entry.cid == row.id else entry._replace(cid=row.id) for entry in whole]


def _reset(before: list[LogRow]) -> list[LogRow]:
    if not before or before[-1].resets:
        return []
    return [LogRow(before[-1].id + 1, 0, 0, 0, before[-1].ivl, 0, 0, LogType.MANUAL)]


def _answers(card: CardDraft, row: CardRow) -> Iterator[LogRow]:
    interval = 0
    for review in card.reviews:
        yield (entry := answer_row(review, row, interval))
        interval = entry.ivl


def answer_row(review: PastReview, row: CardRow, last_interval: int) -> LogRow:
    kept = unpack(ReviewSource, review.source) or ReviewSource(
        interval=review.wait // _DAY or -review.wait,
        last_interval=last_interval,
        factor=row.factor or USUAL_EASE,
        type=_TYPES[review.phase or Phase.REVIEW][1],
    )
    return LogRow(millis(review.at), row.id, review.rating, *kept[:3], review.millis, kept.type)
