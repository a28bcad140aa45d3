"""A simulated learner, with a memory that FSRS cannot see and that no button changes.

It is deliberately not the FSRS model: each card has a hidden half-life, which a recall lengthens
by more the nearer the card was to being forgotten.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from math import exp, log
from random import Random

from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.memory import Memory, reviewed
from core.study.scheduling.ratings import Answer, Confidence, Quality, rating_for
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar

START = datetime(2027, 1, 4, 12, tzinfo=UTC)
SCHEDULER = Scheduler(Policy(), Calendar())
PASSES_A_DAY = 4
KNOWN_BEFOREHAND = 0.3
FELT = ((0.95, Confidence.INSTANT), (0.70, Confidence.KNEW), (0.0, Confidence.GUESS))


@dataclass(frozen=True)
class Mind:
    """`noise` is the spread, in log-odds, between the chance of recall and how it feels."""

    half_life: float = 6.0
    growth: float = 5.0
    noise: float = 1.0


@dataclass
class Trace:
    """One card: the truth, and what the scheduler believes."""

    id: int
    ease: float
    half_life: float = 0.0
    seen: int = 0
    memory: Memory = field(default_factory=Memory)


@dataclass(frozen=True)
class Attempt:
    """An answer, with the card's state before it."""

    answer: Answer
    before: Memory
    day: date


def study(
    mind: Mind, pressed: Confidence | None, seed: int, days: int = 90, new_per_day: int = 10
) -> Iterator[list[Attempt]]:
    """Each day's attempts, by a learner who always presses `pressed`, or else what it feels."""
    deck, chance = Random(seed), Random(-seed - 1)
    traces: list[Trace] = []
    for number in range(days):
        at = START + timedelta(number)
        traces += [Trace(len(traces) + n, deck.lognormvariate(0, 0.5)) for n in range(new_per_day)]
        attempts = []
        for _ in range(PASSES_A_DAY):
            for trace in traces:
                if (trace.memory.schedule.due_day or at.date()) <= at.date():
                    felt = try_recall(mind, trace, number, chance)
                    attempts.append(_record(trace, felt and (pressed or felt), at))
            at += timedelta(minutes=15)
        yield attempts


def odds_of(trace: Trace, day: int) -> float:
    """The true chance of recalling a card that has been seen."""
    return 0.98 * float(2 ** -(max(day - trace.seen, 0.5) / trace.half_life))


def try_recall(mind: Mind, trace: Trace, day: int, chance: Random) -> Confidence | None:
    """Try to remember. None is a miss."""
    first = mind.half_life * trace.ease
    if trace.memory.schedule.phase is Phase.NEW:
        known = chance.random() < KNOWN_BEFOREHAND
        trace.half_life = first * (4 if known else 1)
        odds = 0.95 if known else 0.02
    else:
        odds = odds_of(trace, day)
    right = chance.random() < odds
    if day > trace.seen and trace.memory.schedule.phase is not Phase.NEW:
        grown = trace.half_life * (1 + mind.growth * trace.ease * (1 - odds) ** 0.5)
        trace.half_life = grown if right else max(first, trace.half_life / 2)
    trace.seen = day
    feeling = 1 / (1 + exp(chance.gauss(0, mind.noise) - log(odds / (1 - odds))))
    return next(level for least, level in FELT if feeling >= least) if right else None


def _record(trace: Trace, confidence: Confidence | None, at: datetime) -> Attempt:
    quality = Quality.CORRECT if confidence else Quality.WRONG
    answer = Answer(quality, rating_for(quality, confidence), confidence)
    attempt = Attempt(answer, trace.memory, at.date())
    trace.memory, _ = reviewed(trace.memory, answer, SCHEDULER, at, at.date(), trace.id)
    return attempt
