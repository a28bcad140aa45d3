from datetime import date, timedelta
from itertools import product

from core.study.game.xp import REPEAT_XP, Level, answer_xp, is_discerning
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Confidence, Quality

TODAY = date(2027, 3, 1)


def earned(quality, said=None, days_ago=3, guesses=0, discerning=True):
    schedule = Schedule(Phase.REVIEW, last_day=TODAY - timedelta(days_ago))
    before = Memory(schedule, Marks(last_confidence=said, guesses=guesses))
    return answer_xp(quality, before, TODAY, discerning)


def test_a_forecast_that_comes_true_pays_the_most():
    assert max(Confidence, key=lambda said: earned(Quality.CORRECT, said)) is Confidence.INSTANT
    assert max(Confidence, key=lambda said: earned(Quality.WRONG, said)) is Confidence.GUESS


def test_no_answer_costs_xp():
    assert min(earned(*case).total for case in product(Quality, [None, *Confidence])) == 0


def test_a_repeat_on_the_same_day_earns_little():
    assert earned(Quality.PERFECT, Confidence.INSTANT, days_ago=0).total == REPEAT_XP


def test_a_run_of_guesses_stops_paying():
    assert earned(Quality.CORRECT, Confidence.GUESS, guesses=1).total > 0
    assert earned(Quality.CORRECT, Confidence.GUESS, guesses=2).total == 0


def test_one_button_for_everything_earns_no_bonus():
    assert is_discerning([Confidence.KNEW] * 20)
    assert is_discerning([Confidence.KNEW] * 45 + [Confidence.GUESS] * 5)
    assert not is_discerning([Confidence.KNEW] * 46 + [Confidence.GUESS] * 4)
    assert earned(Quality.CORRECT, Confidence.KNEW, discerning=False) == (10, 0)


def test_each_level_starts_where_the_last_one_ends():
    xp = 0
    for number in range(1, 300):
        assert Level.at(xp) == Level(number, 0)
        xp += Level.at(xp).needed
        assert Level.at(xp - 1) == Level(number, 100 * number - 1)


def test_a_title_lasts_until_the_next():
    assert [Level(number, 0).title for number in (1, 2, 3, 500)] == [
        "Novice",
        "Novice",
        "Page Turner",
        "Lorebound",
    ]
