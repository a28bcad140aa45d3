"""The two rules of a plan: when new cards are begun, and which reviews are worth most."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from core.goals.pace import Pace
from core.goals.planning.memories import Array, Memories

# The last part of a goal's time, up to so many days, is kept free of new cards if they fit before.
RESERVE_SHARE, RESERVE_DAYS = 0.4, 21
# Shares of a day's time: new cards get the first even with weeks to spare, and at most the second.
EASY_SHARE, NEW_SHARE = 0.25, 0.6
EASY_CARDS = 20

LOOK_AHEAD = 14  # days; against a later date, weak cards would never seem worth their time
FRESH, LAST_DAYS = 0.95, 3  # until the last days, a card that is recalled better than this waits
LEAST_GAIN = 0.002


@dataclass(frozen=True)
class Deadline:
    """A goal that is ahead, in days from today."""

    day: int
    length: int  # from when it was set
    cards: Array  # whether each card is one of its own
    begun: int  # its cards that were first seen today


@dataclass(frozen=True)
class Time:
    """The seconds of a study day, the days that have none, and what today has already used."""

    seconds: float
    holidays: frozenset[int]
    spent: float

    def by_day(self, days: int) -> Array:
        seconds = np.full(days, self.seconds, float)
        seconds[[day for day in self.holidays if day < days]] = 0
        seconds[0] = max(self.seconds - self.spent, 0)
        return seconds


def first_days(unseen: Array, deadlines: Sequence[Deadline], time: Time, pace: Pace) -> Array:
    """The day on which each unseen card is begun, or infinity. The soonest goal chooses first."""
    begins = np.full(len(unseen), np.inf)
    free = time.by_day(deadlines[-1].day)
    seen = len(unseen) - unseen.sum() + np.arange(len(free)) * time.seconds / pace.new
    # While few cards have been seen, their reviews cannot need the usual share.
    for_reviews = np.minimum((1 - NEW_SHARE) * free, seen * pace.wrong)
    for deadline in deadlines:
        cards = np.flatnonzero(unseen & deadline.cards & np.isinf(begins))
        room = (free - for_reviews)[: deadline.day]
        room[-1] = free[deadline.day - 1]  # on the eve, an unseen card gains more than any review
        sooner = max((other.day for other in deadlines if other.day < deadline.day), default=0)
        room[:sooner] = np.minimum(room[:sooner], EASY_SHARE * time.seconds)
        easy = min(EASY_CARDS, int(EASY_SHARE * time.seconds / pace.new))
        counts = _counts(len(cards), deadline, np.maximum(room, 0) / pace.new, easy)
        begins[cards[: sum(counts)]] = np.repeat(np.arange(len(counts)), counts)
        free[: len(counts)] -= np.array(counts) * pace.new

    return begins


def _counts(cards: int, deadline: Deadline, room: Array, easy: int) -> list[int]:
    """How many to begin each day: evenly until the reserve, and then as many as there is room."""
    reserve = min(round(RESERVE_SHARE * deadline.length), RESERVE_DAYS)
    days = int(np.count_nonzero(room[: max(deadline.day - reserve, 0)]))
    counts: list[int] = []
    begun = deadline.begun
    for most in room.tolist():
        if not cards:
            break
        wanted = max(ceil((cards + begun) / max(days, 1)), easy) - begun
        counts.append(max(min(wanted, ceil(most - 0.5), cards), 0))
        cards, days, begun = cards - counts[-1], days - (most > 0), 0
    return counts


def best_reviews(memories: Memories, day: int, target: Array, pace: Pace) -> tuple[Array, Array]:
    """The cards worth reviewing, by what each adds to recall for a second, and their seconds.

    `target` is the day on which each card is wanted. A card that is wanted later has more days
    left in which to be reviewed, so it counts for less today.
    """
    recall, then = memories.recall(day), np.minimum(target, day + LOOK_AHEAD)
    right, wrong = (memories.reviewed(day, recall, how).recall(then) for how in (True, False))
    gain = recall * right + (1 - recall) * wrong - memories.recall(then)
    seconds = seconds_for(recall, pace)
    order = np.argsort(-gain / seconds / (target - day), kind="stable")
    worth = (gain > LEAST_GAIN) & ((recall < FRESH) | (target - day <= LAST_DAYS))
    order = order[worth[order]]
    return order, seconds[order]


def seconds_for(recall: Array, pace: Pace) -> Array:
    seconds: Array = recall * pace.right + (1 - recall) * pace.wrong
    return seconds


def fitting(seconds: Array, budget: float) -> int:
    """How many from the front fit the time, to the nearest card."""
    return int(np.searchsorted(np.cumsum(seconds) - seconds / 2, budget))


def targets(deadlines: Sequence[Deadline], day: int) -> Array:
    """The next day after this one on which each card is wanted, or infinity."""
    wanted = [np.where(each.cards & (each.day > day), each.day, np.inf) for each in deadlines]
    target: Array = np.min(wanted, axis=0)
    return target
