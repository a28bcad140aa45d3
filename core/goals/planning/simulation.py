"""Playing the days ahead on a sample of the cards, to see what would be recalled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from core.goals.pace import Pace
from core.goals.planning.memories import Array, Memories
from core.goals.planning.rules import Deadline, Time, best_reviews, fitting, seconds_for, targets

SAMPLE = 2_000  # cards; fewer are repeated, which evens out chance
MOST_STEPS = 60  # beyond so many days, the earlier ones are played several at a time
SINGLE_DAYS = 14


class Simulation:
    """One run. Its chance is seeded, so the same situation gives the same figures."""

    def __init__(
        self, memories: Memories, deadlines: Sequence[Deadline], time: Time, pace: Pace
    ) -> None:
        self._chance, self._pace = np.random.default_rng(0), pace
        self._seconds = time.by_day(deadlines[-1].day)
        # Each goal is sampled by itself, so that a small one is not lost beside a large one.
        first = targets(deadlines, 0)
        groups = [np.flatnonzero(first == day) for day in np.unique(first[np.isfinite(first)])]
        size = self._size = SAMPLE // len(groups)
        places = (np.arange(size) + 0.5) / size
        self._cards = np.concatenate([group[(places * len(group)).astype(int)] for group in groups])
        self._weights = np.repeat([len(group) / size for group in groups], size)
        self._memories = memories[self._cards]
        self._deadlines = [replace(each, cards=each.cards[self._cards]) for each in deadlines]

    def with_plan(self, first_days: Array) -> list[float]:
        """The mean recall of each goal's cards on its day."""
        begins = first_days[self._cards]

        def study(day: int, days: int, seconds: float) -> None:
            new = np.flatnonzero((begins >= day) & (begins < day + days))
            target = targets(self._deadlines, day)
            seen = np.flatnonzero((self._memories.last < day) & np.isfinite(target))
            order, costs = best_reviews(self._memories[seen], day, target[seen], self._pace)
            left = seconds - self._weights[new].sum() * self._pace.new
            self._review(seen[order][: fitting(costs * self._weights[seen[order]], left)], day)
            self._learn(new, day)

        return list(self._play(study))

    def without_plan(self, new_per_day: int, reviews_per_day: int) -> list[float]:
        """The same on the ordinary schedule: due cards and then new ones, while the time lasts."""

        def study(day: int, days: int, seconds: float) -> None:
            due_days, pace = self._memories.due(), self._pace
            due = np.argsort(due_days, kind="stable")[: np.count_nonzero(due_days <= day)]
            due = due[: fitting(self._weights[due], reviews_per_day * days)]
            costs = seconds_for(self._memories[due].recall(day), pace) * self._weights[due]
            self._review(due[: fitting(costs, seconds)], day)
            new = np.flatnonzero(np.isinf(self._memories.last))
            places = new % self._size * self._weights[new]  # each goal gets as many new cards
            new = new[np.argsort(places, kind="stable")]
            room = min(new_per_day * days, (seconds - costs.sum()) / pace.new)
            # A sampled card may stand for many, so the day's share is rounded by chance.
            room += (self._chance.random() - 0.5) * self._weights[new[:1]].sum()
            self._learn(new[: fitting(self._weights[new], room)], day)

        return list(self._play(study))

    def _play(self, study: Callable[[int, int, float], None]) -> Iterator[float]:
        start = 0
        for deadline in self._deadlines:
            single = max(deadline.day - SINGLE_DAYS, start)
            stride = max(ceil((single - start) / (MOST_STEPS - SINGLE_DAYS)), 1)
            days = (*range(start, single, stride), *range(single, deadline.day + 1))
            for day, until in pairwise(days):
                study(day, until - day, self._seconds[day:until].sum())
            start = deadline.day
            weights = self._weights * deadline.cards
            yield float((self._memories.recall(start) * weights).sum() / (weights.sum() or 1))

    def _review(self, cards: Array, day: int) -> None:
        before = self._memories[cards]
        recall = before.recall(day)
        right = self._chance.random(len(cards)) < recall
        self._memories.put(cards, before.reviewed(day, recall, right))

    def _learn(self, cards: Array, day: int) -> None:
        known = self._chance.random(len(cards)) >= self._pace.unknown
        self._memories.put(cards, self._memories[cards].learnt(day, known))
