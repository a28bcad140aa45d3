"""All that is kept about one learner and one card, and the reviews that made it so."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks, Tier
from core.study.scheduling.ratings import Answer, Confidence
from core.study.scheduling.scheduler import Scheduler, elapsed_days, wait


@dataclass(frozen=True, slots=True)
class Memory:
    """One learner's schedule, health and queue position for one card."""

    schedule: Schedule = Schedule()
    marks: Marks = Marks()
    position: int = 0  # its place among new cards
    suspended: bool = False
    buried_until: date | None = None  # the study day on which it comes back


@dataclass(frozen=True, slots=True)
class Review:
    """One answer, with what was known as it was given, so that statistics need no replay."""

    answer: Answer
    at: datetime
    day: date
    phase: Phase  # before the answer
    elapsed: int  # study days since the card's last review
    predicted: float | None  # FSRS's chance of recall
    prior_confidence: Confidence | None  # as given at the card's last review
    wait: int  # the interval that it gave, in seconds
    evolved: Tier | None  # the tier that it reached, if a new one


def reviewed(
    memory: Memory,
    answer: Answer,
    scheduler: Scheduler,
    at: datetime,
    day: date,
    seed: int | None = None,
) -> tuple[Memory, Review]:
    """The memory after an answer, and the record of it."""
    before = memory.schedule
    after = scheduler.after(before, answer.rating, at, day, seed)
    marks = memory.marks.after(answer, before, after, day)
    review = Review(
        answer=answer,
        at=at,
        day=day,
        phase=before.phase,
        elapsed=elapsed_days(before, day),
        predicted=scheduler.recall(before, day),
        prior_confidence=memory.marks.last_confidence,
        wait=int(wait(after).total_seconds()),
        evolved=marks.tier if marks.tier > memory.marks.tier else None,
    )
    return replace(memory, schedule=after, marks=marks), review


def replay(
    history: Iterable[tuple[datetime, Answer]], scheduler: Scheduler
) -> Iterator[tuple[Memory, Review]]:
    """Each step of a card's history, oldest first, starting from a new card."""
    memory = Memory()
    for at, answer in history:
        memory, review = reviewed(memory, answer, scheduler, at, scheduler.calendar.day_of(at))
        yield memory, review
