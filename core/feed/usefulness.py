"""What each type of exercise does for one learner, and how far the figures can be trusted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from math import copysign, hypot, sqrt
from typing import TypeAlias

from core.feed.concepts import Cognitive
from core.feed.exercises.exercise import Kind

LIFT_WEIGHT = 0.6
ENGAGEMENT_WEIGHT = 0.4
NEUTRAL_ENGAGEMENT = 0.5

# Every figure starts from this many neutral samples, so that a few real ones move it little.
NEUTRAL_REVIEWS = 10
NEUTRAL_EXERCISES = 3
OTHER_COGNITIVE_WEIGHT = 0.75  # what a sample counts for towards another cognitive type
STANDARD_ERRORS = 1.65  # a difference within this many is put down to chance

# The type is None for concepts that were only quizzed.
Cell: TypeAlias = tuple[Kind | None, Cognitive]


@dataclass(frozen=True, slots=True)
class Sample:
    """Values from 0 to 1, by their number, their sum and the sum of their squares."""

    size: float = 0
    total: float = 0
    squares: float = 0

    def plus(self, other: "Sample", weight: float = 1) -> "Sample":
        return Sample(
            self.size + weight * other.size,
            self.total + weight * other.total,
            self.squares + weight * other.squares,
        )

    def estimate(self, neutral: float, weight: int) -> tuple[float, float]:
        """The mean, shrunk towards the prior `neutral`, and its standard error."""
        size = self.size + weight
        mean = (self.total + weight * neutral) / size
        # The prior has the greatest possible variance, which keeps a small sample's error wide.
        variance = (self.squares + weight * neutral) / size - mean**2
        return mean, sqrt(max(variance, 0) / size)


@dataclass(frozen=True, slots=True)
class Usefulness:
    """How useful an exercise type is.

    `reviews` and `exercises` are the sample sizes behind the lift and the engagement.
    """

    lift: float
    engagement: float
    reviews: int
    exercises: int
    lift_error: float
    engagement_error: float

    @property
    def score(self) -> float:
        return LIFT_WEIGHT * (self.lift + 1) / 2 + ENGAGEMENT_WEIGHT * self.engagement

    def lead_over(self, other: "Usefulness") -> float:
        """How far its score exceeds the other's, beyond the margin of error."""
        lift = _beyond(self.lift - other.lift, hypot(self.lift_error, other.lift_error))
        engagement = _beyond(
            self.engagement - other.engagement, hypot(self.engagement_error, other.engagement_error)
        )
        return LIFT_WEIGHT * lift / 2 + ENGAGEMENT_WEIGHT * engagement


@dataclass(frozen=True, slots=True)
class Evidence:
    """One learner's next-day reviews, each right or wrong, and their exercises' engagement."""

    retention: Mapping[Cell, Sample] = field(default_factory=dict)
    engagement: Mapping[Cell, Sample] = field(default_factory=dict)

    def usefulness(self, kind: Kind, cognitive: Cognitive | None = None) -> Usefulness:
        """The usefulness of an exercise type, for one cognitive type or over them all."""
        usual, _ = _sum(self.retention.values()).estimate(0.5, 2)
        quizzed, _ = _pooled(self.retention, None, cognitive).estimate(usual, NEUTRAL_REVIEWS)
        # Types are compared with each other, so the prior is the learner's own overall share.
        practised = _pooled(self.retention, kind, cognitive)
        kept, lift_error = practised.estimate(usual, NEUTRAL_REVIEWS)
        lift = kept - quizzed if practised.size else 0
        done = _pooled(self.engagement, kind, cognitive)
        engagement, engagement_error = done.estimate(NEUTRAL_ENGAGEMENT, NEUTRAL_EXERCISES)
        reviews, exercises = (
            int(_pooled(samples, kind, cognitive, others=0).size)
            for samples in (self.retention, self.engagement)
        )
        return Usefulness(lift, engagement, reviews, exercises, lift_error, engagement_error)

    @property
    def quizzed(self) -> int:
        """The size of the sample that every lift is measured against."""
        return int(_pooled(self.retention, None, None).size)


def _pooled(
    samples: Mapping[Cell, Sample],
    kind: Kind | None,
    cognitive: Cognitive | None,
    others: float = OTHER_COGNITIVE_WEIGHT,
) -> Sample:
    pooled = Sample()
    for (theirs, knowing), sample in samples.items():
        if theirs is kind:
            pooled = pooled.plus(sample, 1 if cognitive in (None, knowing) else others)
    return pooled


def _sum(samples: Iterable[Sample]) -> Sample:
    return reduce(Sample.plus, samples, Sample())


def _beyond(difference: float, error: float) -> float:
    return copysign(max(abs(difference) - STANDARD_ERRORS * error, 0), difference)
