"""A card's schedule and reviews, read from Anki's rows."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from bot.formats.anki.modern import Json
from bot.formats.anki.rows import (
    FIRST_TIMESTAMP,
    USUAL_EASE,
    CardRow,
    CardType,
    LogRow,
    LogType,
    Queue,
)
from bot.formats.anki.sources import ReviewSource, pack
from core.study.cards.drafts import PastReview
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import Scheduler

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_SECOND = 7_258_118_400  # the year 2200: later times are damage
_LONGEST_ANSWER = 3_600_000
_MOST_DAYS = 100_000
_MOST_COUNTED = 1_000_000
_IN_STEPS = (Queue.STEPS, Queue.STEPS_BY_DAY)
_NEW = Schedule()


def moment(millis: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=min(max(millis, 0), _LAST_SECOND * 1000))


def millis(at: datetime) -> int:
    return (at - _EPOCH) // timedelta(milliseconds=1)


def past_review(row: LogRow) -> PastReview:
    source = pack(ReviewSource(row.ivl, row.lastIvl, row.factor, row.type))
    taken = min(max(row.time, 0), _LONGEST_ANSWER)
    return PastReview(moment(row.id), Rating(row.ease), taken, str(row.id), source)


def card_data(card: CardRow) -> Json:
    """What newer versions keep beside a card, such as `s`, `d` and `lrt` (its last review)."""
    try:
        data = json.loads(card.data)
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


@dataclass(frozen=True, slots=True)
class ScheduleReader:
    """Reads the schedules of one deck, with that deck's FSRS and the collection's calendar."""

    scheduler: Scheduler
    first_day: date

    def read(self, card: CardRow, history: Sequence[LogRow]) -> Schedule:
        phase = _phase(card)
        if phase is Phase.NEW:
            return _NEW
        data, counted = card_data(card), since_reset(history)
        due, due_day = self._due(card, phase)
        last_at = self._last_review(card, data, counted, due)
        stability, difficulty = _kept(data) or self._replayed(counted) or self._estimated(card)
        return Schedule(
            phase=phase,
            step=self._step(card, phase),
            stability=stability,
            difficulty=difficulty,
            due=due,
            due_day=due_day,
            last_at=last_at,
            last_day=self.scheduler.calendar.day_of(last_at),
            reps=min(max(card.reps, 0), _MOST_COUNTED),
            lapses=min(max(card.lapses, 0), _MOST_COUNTED),
        )

    def _due(self, card: CardRow, phase: Phase) -> tuple[datetime, date]:
        calendar = self.scheduler.calendar
        due = card.odue if card.odid and card.odue else card.due
        if due >= FIRST_TIMESTAMP:
            at = moment(due * 1000)
            if phase is not Phase.REVIEW:
                return at, calendar.day_of(at)
            day = calendar.day_of(at)
        else:
            day = self.first_day + timedelta(min(max(due, -_MOST_DAYS), _MOST_DAYS))
        return calendar.start_of(day), day

    def _step(self, card: CardRow, phase: Phase) -> int:
        policy = self.scheduler.policy
        if phase is Phase.REVIEW:
            return 0
        steps = policy.learning_steps if phase is Phase.LEARNING else policy.relearning_steps
        return max(len(steps) - max(card.left % 1000, 1), 0)

    def _last_review(
        self, card: CardRow, data: Json, counted: Sequence[LogRow], due: datetime
    ) -> datetime:
        if counted:
            return moment(counted[-1].id)
        if isinstance(data.get("lrt"), int):
            return moment(data["lrt"] * 1000)
        return due - timedelta(_interval(card)) if card.type == CardType.REVIEW else due

    def _replayed(self, counted: Sequence[LogRow]) -> tuple[float, float] | None:
        """The state after the latest run of learning steps and all that followed, if any."""
        starts = [
            index
            for index, row in enumerate(counted)
            if row.type == LogType.LEARNING
            and (index == 0 or counted[index - 1].type != LogType.LEARNING)
        ]
        schedule = _NEW
        for row in counted[starts[-1] :] if starts else ():
            schedule = self.scheduler.after(schedule, Rating(row.ease), moment(row.id))
        if schedule.stability is None or schedule.difficulty is None:
            return None
        return schedule.stability, schedule.difficulty

    def _estimated(self, card: CardRow) -> tuple[float, float]:
        """The state in which FSRS would give the card's interval, and grow it by its ease.

        Stability is by definition the interval at 90% recall, which SM-2 is taken to reach.
        """
        w = self.scheduler.policy.parameters
        stability = float(_interval(card))
        ease = (card.factor or USUAL_EASE) / 1000
        growth = math.exp(w[8]) * stability ** -w[9] * math.expm1(0.1 * w[10])
        return stability, min(max(11 - (ease - 1) / growth, 1.0), 10.0)


def _phase(card: CardRow) -> Phase:
    match card.type:
        case CardType.LEARNING:
            return Phase.LEARNING
        case CardType.REVIEW:
            # The first scheduler marked a lapse by the queue alone.
            return Phase.RELEARNING if card.queue in _IN_STEPS else Phase.REVIEW
        case CardType.RELEARNING:
            return Phase.RELEARNING
    return Phase.NEW


def _interval(card: CardRow) -> int:
    return min(max(card.ivl, 1), 36_500)


def since_reset(history: Sequence[LogRow]) -> list[LogRow]:
    """The answers that bear on the card's memory."""
    counted: list[LogRow] = []
    for row in history:
        if row.resets:
            counted.clear()
        elif row.graded and not row.crams:
            counted.append(row)
    return counted


def _kept(data: Json) -> tuple[float, float] | None:
    match data:
        case {"s": int() | float() as s, "d": int() | float() as d} if 0 < s < 1e6 and 1 <= d <= 10:
            return float(s), float(d)
    return None
