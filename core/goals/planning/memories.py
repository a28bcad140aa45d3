"""FSRS for many cards at once, to ask "what if". Nothing here is ever stored as a schedule."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import recall_after

Array: TypeAlias = NDArray[Any]

LEAST_STABILITY = 0.001


@dataclass(frozen=True)
class Memories:
    """An entry for each card. Days count from today, and a new card's `last` is infinite."""

    stability: Array
    difficulty: Array
    last: Array  # the day of its last review
    policy: Array  # its row in `policies`
    policies: Array  # FSRS's 21 parameters, and then the desired retention

    def __getitem__(self, cards: Array) -> Self:
        columns = self.stability, self.difficulty, self.last, self.policy
        stability, difficulty, last, policy = (column[cards] for column in columns)
        return type(self)(stability, difficulty, last, policy, self.policies)

    @cached_property
    def w(self) -> Array:
        """Each parameter, for each card or else once for all."""
        w: Array = self.policies[self.policy].T if len(self.policies) > 1 else self.policies[0]
        return w

    def put(self, cards: Array, other: "Memories") -> None:
        self.stability[cards], self.difficulty[cards] = other.stability, other.difficulty
        self.last[cards] = other.last

    def recall(self, day: Array | float) -> Array:
        """The chance of recall on a day, which is 0 for a card not seen by then."""
        chance = recall_after(np.maximum(day - self.last, 0), self.stability, self.w[20])
        return np.where(self.last <= day, chance, 0.0)

    def due(self) -> Array:
        """The day on which the ordinary schedule asks each card again."""
        power = -1 / self.w[20]
        days = self.stability * (self.w[21] ** power - 1) / (0.9**power - 1)
        due: Array = self.last + np.maximum(days.round(), 1)
        return due

    def learnt(self, day: Array | float, known: Array) -> Self:
        """After a first day: Good twice if a card was `known`, and otherwise Again before that."""
        w = self.w
        first = np.where(known, Rating.GOOD, Rating.AGAIN)
        difficulty = np.clip(w[4] - np.exp(w[5] * (first - 1)) + 1, 1, 10)
        stability = self._stepped(np.where(known, w[2], self._stepped(w[0])))
        last = np.zeros_like(difficulty) + day
        return replace(self, stability=stability, difficulty=difficulty, last=last)

    def reviewed(self, day: float, recall: Array, right: Array | bool) -> Self:
        """After Good, or else after Again and one relearning step."""
        s, d, w = self.stability, self.difficulty, self.w
        grown = s * (1 + np.exp(w[8]) * (11 - d) * s ** -w[9] * np.expm1((1 - recall) * w[10]))
        lapsed = w[11] * d ** -w[12] * ((s + 1) ** w[13] - 1) * np.exp((1 - recall) * w[14])
        lapsed = np.maximum(np.minimum(lapsed, s / np.exp(w[17] * w[18])), LEAST_STABILITY)
        return replace(
            self,
            stability=np.where(right, grown, self._stepped(lapsed)),
            difficulty=np.where(right, d, np.minimum(d + 2 * w[6] * (10 - d) / 9, 10)),
            last=np.full_like(s, day),
        )

    def _stepped(self, stability: Array) -> Array:
        """After Good on the same day."""
        w = self.w
        stepped: Array = stability * np.maximum(np.exp(w[17] * w[18]) * stability ** -w[19], 1)
        return stepped
