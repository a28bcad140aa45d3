from datetime import date, timedelta
from random import Random

import pytest

from core.groups.scoring import STAKES, Certainty, Marked, calibration, review_for
from core.groups.weeks import Effort, raid_of, weekly_points
from core.study.cards.card import Deck, Owner
from core.study.cards.lessons import Placed, lessons_of
from core.study.grading import Verdict
from core.study.scheduling.ratings import Rating

UNSURE, FAIRLY, CERTAIN = Certainty
MONDAY = date(2027, 1, 11)


def marked(certainty, right, member=1):
    return Marked(member, 1, "x", certainty, Verdict.RIGHT if right else Verdict.WRONG)


@pytest.mark.parametrize(
    ("certainty", "right", "wrong", "chosen", "typed"),
    [
        (UNSURE, 1, 0, Rating.HARD, Rating.HARD),
        (FAIRLY, 2, -2, Rating.GOOD, Rating.GOOD),
        (CERTAIN, 3, -6, Rating.GOOD, Rating.EASY),
    ],
)
def test_the_marking_table(certainty, right, wrong, chosen, typed):
    hit, miss = marked(certainty, True), marked(certainty, False)
    assert (hit.points, miss.points) == (right, wrong)
    assert review_for(hit, typed=False, new=False).rating is chosen
    assert review_for(hit, typed=True, new=True).rating is typed
    assert review_for(miss, typed=False, new=True).rating is Rating.AGAIN


@pytest.mark.parametrize("level", Certainty)
def test_honest_certainty_scores_best(level):
    chance = STAKES[level].chance
    expected = {c: chance * s.right + (1 - chance) * s.wrong for c, s in STAKES.items()}
    assert max(expected, key=expected.get) is level


def test_knowing_what_you_know_is_better_calibrated_than_bluffing_or_hedging():
    honest = [marked(CERTAIN, True)] * 6 + [marked(UNSURE, True), marked(UNSURE, False)] * 2
    for level in (UNSURE, CERTAIN):
        assert calibration(marked(level, answer.right) for answer in honest) < calibration(honest)


def test_lessons_are_subdecks_or_else_numbered_tags_or_else_runs():
    names = ("G", "G::Book", "G::Book::Lesson 10", "G::Book::Lesson 2")
    decks = [Deck(at, name, Owner(group_id=1)) for at, name in enumerate(names)]

    def titles(placed):
        return [lesson.title for lesson in lessons_of(decks[0], decks, placed)]

    assert titles([Placed(1, 2, ()), Placed(2, 3, ())]) == ["Lesson 2", "Lesson 10"]
    tagged = [Placed(n, 0, ("N5", f"unit{n % 2 + 9}")) for n in range(6)]
    assert titles(tagged) == ["unit9", "unit10"]
    assert titles([Placed(n, 0, ()) for n in range(25)]) == ["Cards 1–20", "Cards 21–25"]


def test_raid_damage_is_capped_for_each_member_and_day():
    efforts = [Effort(1, MONDAY, 500), Effort(1, MONDAY + timedelta(1), 5), Effort(2, MONDAY, 7)]
    assert raid_of(MONDAY, efforts).damage == 30 + 5 + 7


def test_the_boss_is_sized_to_the_active_members_and_stays_down():
    last_week = [Effort(member, MONDAY - timedelta(2), 1) for member in range(3)]
    long_ago = [Effort(9, MONDAY - timedelta(8), 1)]
    assert raid_of(MONDAY, last_week + long_ago).health == 300
    fight = [Effort(m, MONDAY + timedelta(day), 30) for m in range(3) for day in range(4)]
    latecomers = [Effort(member, MONDAY + timedelta(5), 1) for member in range(3, 9)]
    raid = raid_of(MONDAY, fight + latecomers)
    assert (raid.health, raid.slain_on) == (300, MONDAY + timedelta(3))


def test_showing_up_beats_one_perfect_evening():
    days = [(1, MONDAY + timedelta(day)) for day in range(5)] + [(2, MONDAY)] * 9
    points = weekly_points(days, [marked(CERTAIN, True, member=2)] * 10)
    assert points == {1: 50, 2: 40}


def test_ten_certain_and_right_lead_five_of_ten_unsure():
    knower = [marked(CERTAIN, True, member=1)] * 10
    guesser = [marked(UNSURE, right, member=2) for right in (True, False) * 5]
    assert weekly_points([], knower + guesser) == {1: 30, 2: 5}
    assert calibration(knower) >= calibration(guesser)


def test_knowing_more_and_saying_so_never_ranks_lower():
    """One member's week, and the same with some misses, guesses or skipped questions known."""
    chance = Random(18)

    def any_answer():
        return (
            None if chance.random() < 0.2 else (chance.choice([*Certainty]), chance.random() < 0.8)
        )

    def better(answer):
        if answer is None:
            return chance.choice([(UNSURE, False), (UNSURE, True), (CERTAIN, True)])
        level, right = answer
        surer = chance.choice([*Certainty][[*Certainty].index(level) :])
        return (surer, True) if right or chance.random() < 0.5 else (UNSURE, False)

    ahead = 0
    for _ in range(500):
        weeks = {member: [any_answer() for _ in range(chance.randint(1, 30))] for member in (1, 3)}
        weeks[2] = [better(one) if chance.random() < 0.3 else one for one in weeks[1]]
        answers = [marked(*one, member) for member, week in weeks.items() for one in week if one]
        points = weekly_points([(1, MONDAY), (2, MONDAY)], answers)
        assert points[2] >= points[1], weeks
        ahead += points[2] > points[1]
    assert ahead > 200
