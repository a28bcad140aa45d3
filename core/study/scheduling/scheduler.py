"""FSRS, counted in study days. This is the only code that computes a schedule."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from random import Random
from typing import Any

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating
from core.study.time.study_days import Calendar

_STATES = {
    Phase.LEARNING: fsrs.State.Learning,
    Phase.REVIEW: fsrs.State.Review,
    Phase.RELEARNING: fsrs.State.Relearning,
}
_PHASES = {state: phase for phase, state in _STATES.items()}

# Fuzz ranges: the part of an interval between two lengths in days may vary by this share.
_FUZZ = ((2.5, 7.0, 0.15), (7.0, 20.0, 0.10), (20.0, float("inf"), 0.05))


@dataclass(frozen=True, slots=True)
class Policy:
    """The settings that FSRS runs under. Steps are in minutes."""

    retention: float = 0.9
    learning_steps: tuple[float, ...] = (1, 10)
    relearning_steps: tuple[float, ...] = (10,)
    max_interval: int = 36_500
    parameters: tuple[float, ...] = tuple(DEFAULT_PARAMETERS)


@dataclass(frozen=True, slots=True)
class Scheduler:
    """One learner's scheduling of one deck."""

    policy: Policy
    calendar: Calendar

    def after(
        self,
        before: Schedule,
        rating: Rating,
        at: datetime,
        day: date | None = None,
        seed: int | None = None,
    ) -> Schedule:
        """The schedule after a review made at `at`, on the study day `day`.

        With a `seed`, usually the card's id, the interval is fuzzed, and in the same way each
        time it is asked for, so a button's preview is what pressing it gives.
        """
        day = day or self.calendar.day_of(at)
        card, _ = _fsrs(self.policy).review_card(_card(before, at, day), fsrs.Rating(rating), at)
        due, phase = card.due, _PHASES[card.state]
        if phase is Phase.REVIEW:
            days = (due - at).days
            if seed is not None:
                chance = _chance(seed * 1009 + before.reps)
                days = min(_fuzzed(days, chance), self.policy.max_interval)
            due_day = day + timedelta(days)
            due = self.calendar.start_of(due_day)
        else:
            due_day = max(day, self.calendar.day_of(due))
        lapsed = rating is Rating.AGAIN and before.phase is Phase.REVIEW
        return Schedule(
            phase=phase,
            step=card.step or 0,
            stability=card.stability,
            difficulty=card.difficulty,
            due=due,
            due_day=due_day,
            last_at=at,
            last_day=day,
            reps=before.reps + 1,
            lapses=before.lapses + lapsed,
        )

    def recall(self, schedule: Schedule, day: date) -> float | None:
        """The chance of recall that FSRS predicts on `day`; None for a new card."""
        if schedule.phase is Phase.NEW:
            return None
        at = self.calendar.start_of(day)
        return _fsrs(self.policy).get_card_retrievability(_card(schedule, at, day), at)


def recall_after(days: Any, stability: Any, decay: Any) -> Any:
    """FSRS's forgetting curve, for numbers or for arrays."""
    return (1 + (0.9 ** (-1 / decay) - 1) * days / stability) ** -decay


def elapsed_days(schedule: Schedule, day: date) -> int:
    return max((day - schedule.last_day).days, 0) if schedule.last_day else 0


def wait(schedule: Schedule) -> timedelta:
    """The interval that the last review gave."""
    if not (schedule.due and schedule.due_day and schedule.last_at and schedule.last_day):
        return timedelta()
    if schedule.phase is Phase.REVIEW:
        return schedule.due_day - schedule.last_day
    return schedule.due - schedule.last_at


def usable_parameters(parameters: tuple[float, ...]) -> bool:
    try:
        _fsrs(replace(Policy(), parameters=parameters))
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def _fsrs(policy: Policy) -> fsrs.Scheduler:
    return fsrs.Scheduler(
        parameters=policy.parameters,
        desired_retention=policy.retention,
        learning_steps=[timedelta(minutes=step) for step in policy.learning_steps],
        relearning_steps=[timedelta(minutes=step) for step in policy.relearning_steps],
        maximum_interval=policy.max_interval,
        enable_fuzzing=False,  # its own fuzz draws on the global generator
    )


def _card(schedule: Schedule, at: datetime, day: date) -> fsrs.Card:
    if schedule.phase is Phase.NEW:
        return fsrs.Card(card_id=0, due=at)
    return fsrs.Card(
        card_id=0,
        state=_STATES[schedule.phase],
        step=None if schedule.phase is Phase.REVIEW else schedule.step,
        stability=schedule.stability,
        difficulty=schedule.difficulty,
        due=at,
        # The library counts 24-hour periods, so it is shown a last review whole study days ago.
        last_review=at - timedelta(elapsed_days(schedule, day)),
    )


@lru_cache(maxsize=256)
def _chance(seed: int) -> float:
    """Seeding is slow, and each button's preview and the answer itself ask for the same."""
    return Random(seed).random()


def _fuzzed(days: int, chance: float) -> int:
    if days < 3:
        return days
    reach = 1 + sum(share * max(min(days, end) - start, 0) for start, end, share in _FUZZ)
    low, high = max(round(days - reach), 2), round(days + reach)
    return low + int(chance * (high - low + 1))
