"""Reviews made elsewhere, as memory here."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from core.study.cards.drafts import CardDraft, PastReview
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.memory import Memory, Review, replay
from core.study.scheduling.ratings import Answer
from core.study.scheduling.scheduler import Scheduler

# Anki keeps whole milliseconds, and moves a review on by one if its time is taken.
_SAME_MOMENT = timedelta(milliseconds=50)


class Logged(NamedTuple):
    """A review that is already stored."""

    at: datetime
    answer: Answer
    source_id: str


class History(NamedTuple):
    """A card's memory, and the reviews to store with it."""

    memory: Memory
    reviews: Sequence[tuple[Review, PastReview]] = ()


def first_history(card: CardDraft, position: int, scheduler: Scheduler) -> History:
    """The source's own schedule stands. Marks are always rebuilt from the reviews."""
    steps = list(replay(map(_answered, card.reviews), scheduler))
    last = steps[-1][0] if steps else Memory()
    memory = Memory(card.schedule or last.schedule, last.marks, position, card.suspended)
    return History(
        memory, [(step[1], past) for step, past in zip(steps, card.reviews, strict=True)]
    )


def merged_history(
    memory: Memory, ours: Sequence[Logged], card: CardDraft, scheduler: Scheduler
) -> History:
    """Both sides' reviews in order of time. With none that is new, the memory stays as it is."""
    ids, times = {logged.source_id for logged in ours}, [logged.at for logged in ours]
    new = {
        past.at: past
        for past in card.reviews
        if not (past.source_id and past.source_id in ids) and not _among(past.at, times)
    }
    if not new:
        return History(memory)
    timeline = sorted([*(logged[:2] for logged in ours), *map(_answered, new.values())], key=_time)
    steps = list(replay(timeline, scheduler))
    replayed = steps[-1][0]
    schedule = _continued(card, ours, scheduler) or replayed.schedule
    return History(
        replace(memory, schedule=schedule, marks=replayed.marks),
        [(review, new[review.at]) for _, review in steps if review.at in new],
    )


def _continued(card: CardDraft, ours: Sequence[Logged], scheduler: Scheduler) -> Schedule | None:
    """The source's schedule, carried on through our later reviews.

    It knows more than a replay where the history is incomplete, but is of no use if it has
    missed a review that lies between its own.
    """
    theirs = [past.at for past in card.reviews]
    unseen = [logged for logged in ours if not logged.source_id and not _among(logged.at, theirs)]
    schedule = card.schedule
    if schedule is None or (unseen and (unseen[0].at < theirs[-1] or schedule.phase is Phase.NEW)):
        return None
    for logged in unseen:
        schedule = scheduler.after(schedule, logged.answer.rating, logged.at)
    return schedule


def _answered(past: PastReview) -> tuple[datetime, Answer]:
    return past.at, Answer.imported(past.rating, past.millis)


def _time(entry: tuple[datetime, Answer]) -> datetime:
    return entry[0]


def _among(moment: datetime, ordered: Sequence[datetime]) -> bool:
    at = bisect_left(ordered, moment - _SAME_MOMENT)
    return at < len(ordered) and ordered[at] <= moment + _SAME_MOMENT
