"""Short, seeded runs of the simulations."""

import pytest

from benchmarks.battles import PLAYERS, outcomes
from benchmarks.beginner import Beginner
from benchmarks.honesty import MINDS, career
from core.campaign.quests import QUEST_XP
from core.review.combat import Outcome
from core.study.scheduling.ratings import Confidence


@pytest.mark.parametrize("name", [name for name in PLAYERS if name.startswith("level")])
def test_at_85_percent_a_learner_wins_about_four_fights_in_five(name):
    assert 0.72 <= outcomes(PLAYERS[name], 300)[Outcome.VICTORY] / 300 <= 0.88


def test_honest_ratings_earn_more_than_any_one_button():
    honest = career(MINDS["typical"], None, seed=1, new_per_day=1)
    for pressed in Confidence:
        other = career(MINDS["typical"], pressed, seed=1, new_per_day=1)
        assert honest.xp > other.xp
        assert honest.xp / honest.reviews > other.xp / other.reviews


@pytest.mark.long
async def test_a_beginner_does_quests_and_earns_nothing_from_pointless_play(world):
    counts = await Beginner(world).live(days=4)
    assert counts["quest XP"] == QUEST_XP * counts["quests done"] > 0
    assert counts["won"] > counts["fights"] / 2
    assert counts["days on which practice earned or changed anything"] == 0
