from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np
import pytest

from core.goals.pace import Answered, Pace, pace_of
from core.goals.planning.memories import Memories
from core.goals.planning.rules import Deadline, Time, best_reviews, first_days
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)
PACE = Pace(new=30, right=10, wrong=22, unknown=0.7)
FITTED = Policy(0.85, parameters=(*(1.05 * w for w in Policy().parameters[:20]), 0.4))
POLICIES = np.array([(*each.parameters, each.retention) for each in (Policy(), FITTED)])


def memories(*cards):
    stability, difficulty, last, policy = np.array(cards, float).T
    return Memories(stability, difficulty, last, policy.astype(int), POLICIES)


@pytest.mark.parametrize(("row", "policy"), [(0, Policy()), (1, FITTED)])
def test_the_planners_fsrs_agrees_with_the_schedulers(row, policy):
    scheduler, chance = Scheduler(policy, Calendar()), Random(row)

    def agree(ours, schedule, *ratings):
        for rating in ratings:
            schedule = scheduler.after(schedule, rating, NOW)
        assert ours.stability[0] == pytest.approx(schedule.stability)
        assert ours.difficulty[0] == pytest.approx(schedule.difficulty, abs=0.05)
        assert ours.due()[0] == (schedule.due_day - NOW.date()).days

    new = memories((1, 1, np.inf, row))
    agree(new.learnt(0, np.array([True])), Schedule(), Rating.GOOD, Rating.GOOD)
    agree(new.learnt(0, np.array([False])), Schedule(), Rating.AGAIN, Rating.GOOD, Rating.GOOD)
    for _ in range(30):
        s, d, days = chance.lognormvariate(2, 1.5), chance.uniform(1, 10), chance.randint(1, 90)
        last = NOW - timedelta(days)
        before = Schedule(Phase.REVIEW, 0, s, d, NOW, NOW.date(), last, last.date())
        ours = memories((s, d, -days, row))
        assert ours.recall(0)[0] == pytest.approx(scheduler.recall(before, NOW.date()))
        agree(ours.reviewed(0, ours.recall(0), True), before, Rating.GOOD)
        agree(ours.reviewed(0, ours.recall(0), False), before, Rating.AGAIN, Rating.GOOD)


def test_a_fading_card_comes_before_a_strong_one_and_a_fresh_one_waits():
    cards = memories((200, 5, -210, 0), (3, 5, -4, 0), (30, 5, -2, 0))
    assert best_reviews(cards, 0, np.full(3, 10), PACE)[0].tolist() == [1, 0]
    assert best_reviews(cards, 0, np.full(3, 2), PACE)[0].tolist() == [1, 0, 2]


def test_new_cards_keep_their_order_and_never_overrun_a_day():
    chance = Random(1)
    for _ in range(100):
        size, seconds = chance.randint(1, 900), 60 * chance.randint(1, 90)
        owner, unseen = np.arange(size) % 2, np.arange(size) >= chance.randrange(size)
        days = sorted(chance.randint(1, 60) for _ in range(2))
        deadlines = [Deadline(day, day, owner == n, 0) for n, day in enumerate(days)]
        begins = first_days(unseen, deadlines, Time(seconds, frozenset({3}), 0), PACE)
        assert np.isinf(begins[~unseen]).all()
        assert 3 not in begins
        begun = np.bincount(begins[np.isfinite(begins)].astype(int), minlength=1)
        assert begun.max() <= seconds / PACE.new + 1
        for deadline in deadlines:
            own = begins[deadline.cards & unseen].tolist()
            assert own == sorted(own)
            assert all(day < deadline.day or day == np.inf for day in own)


def test_the_pace_is_the_learners_own_and_passes_over_breaks():
    reviews, at = [], NOW
    for card in range(200):
        at += timedelta(hours=card == 100)
        for phase in (Phase.NEW, Phase.LEARNING) if card % 2 else (Phase.REVIEW,):
            at += timedelta(seconds=4)
            reviews.append(Answered(card, at, NOW.date(), phase, right=True))
    pace = pace_of(reviews)
    assert (pace.new, pace.right, pace.unknown) == pytest.approx((8, 4, 0), abs=0.5)
    assert pace_of([]) == PACE
