from datetime import date, timedelta
from random import Random

import pytest

from core.study.game.streak import MAX_FREEZES, Streak, streak

START = date(2027, 2, 20)


def after(diary):
    """One letter a day, ending today: x studied, r rested, b both, and a dot for neither."""
    days = [(START + timedelta(at), mark) for at, mark in enumerate(diary)]
    studied = [day for day, mark in days if mark in "xb"]
    rested = [day for day, mark in days if mark in "rb"]
    return streak(reversed(studied), rested, days[-1][0])


@pytest.mark.parametrize(
    ("diary", "expected"),
    [
        pytest.param(".", Streak(), id="a newcomer has none"),
        pytest.param("xxx", Streak(3, 0, 3), id="each day adds one"),
        pytest.param("xxx.", Streak(3, 0, 3), id="today is not yet missed"),
        pytest.param("xxx..", Streak(0, 0, 3), id="a missed day ends it"),
        pytest.param("xxxxxxx", Streak(7, 1, 7), id="a week earns a freeze"),
        pytest.param("xxxxxxx.x", Streak(8, 0, 8), id="a freeze covers a day"),
        pytest.param("xxxxxxx..x", Streak(1, 0, 7), id="a freeze covers only one"),
        pytest.param("x" * 30, Streak(30, MAX_FREEZES, 30), id="freezes are capped"),
        pytest.param("xxrrrx", Streak(3, 0, 3), id="rest neither breaks nor adds"),
        pytest.param("xxxxxxxrr.", Streak(7, 1, 7), id="rest spends no freeze"),
        pytest.param("xrbrx", Streak(3, 0, 3), id="study on a holiday counts"),
    ],
)
def test_the_streak_follows_from_the_days(diary, expected):
    assert after(diary) == expected


def test_a_move_west_keeps_the_day_that_is_now_tomorrow():
    assert streak([START, START + timedelta(1)], [], START).days == 2


def test_a_holiday_put_anywhere_changes_nothing():
    chance = Random(1)
    for _ in range(200):
        diary = "".join(chance.choices("x.", (9, 1), k=40))
        at = chance.randrange(len(diary))
        assert after(diary[:at] + "r" * chance.randint(1, 9) + diary[at:]) == after(diary)
