"""How long this learner takes over a card, measured from their latest reviews."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple

from core.study.scheduling.fsrs_state import Phase

SAMPLE = 600  # reviews
LONGEST, SHORTEST = 120.0, 2.0  # seconds for an answer; a longer gap is a break
USUAL_SECONDS, USUAL_UNKNOWN = 10.0, 0.7
USUAL_ANSWERS = {"new": 3.0, "right": 1.0, "wrong": 2.2}
PRIOR_WEIGHT = 5  # the usual figures count as so many observations


class Answered(NamedTuple):
    """A past review. `phase` is the card's before it."""

    card_id: int
    at: datetime
    day: date
    phase: Phase
    right: bool


@dataclass(frozen=True, slots=True)
class Pace:
    """The seconds that a card takes in a day, with its learning steps, by how it begins."""

    new: float
    right: float
    wrong: float
    unknown: float  # the share of new cards that are missed at first sight


def pace_of(latest: Sequence[Answered]) -> Pace:
    """An answer lasts from the one before it, so reading the back is included."""
    ordered = sorted(latest, key=lambda review: review.at)
    gaps = {b: (b.at - a.at).total_seconds() for a, b in pairwise(ordered)}
    timed = {review: max(gap, SHORTEST) for review, gap in gaps.items() if gap < LONGEST}
    usual = _mean(list(timed.values()), USUAL_SECONDS)
    by_card: defaultdict[tuple[int, date], list[Answered]] = defaultdict(list)
    for review in ordered:
        by_card[review.card_id, review.day].append(review)
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    for reviews in by_card.values():
        seconds[_kind(reviews[0])].append(sum(timed.get(review, usual) for review in reviews))
    missed = [float(not review.right) for review in ordered if review.phase is Phase.NEW]
    means = {kind: _mean(seconds[kind], usual * times) for kind, times in USUAL_ANSWERS.items()}
    return Pace(**means, unknown=_mean(missed, USUAL_UNKNOWN))


def seconds_spent(reviews: Sequence[Answered], pace: Pace) -> float:
    """What a plan allows for the cards of these reviews, which are one day's."""
    first = {review.card_id: review for review in sorted(reviews, key=lambda r: r.at, reverse=True)}
    return sum(getattr(pace, _kind(review)) for review in first.values())


def _kind(review: Answered) -> str:
    return "new" if review.phase is Phase.NEW else "right" if review.right else "wrong"


def _mean(values: Sequence[float], usual: float) -> float:
    return (sum(values) + PRIOR_WEIGHT * usual) / (len(values) + PRIOR_WEIGHT)
