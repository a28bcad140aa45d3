from dataclasses import replace
from random import Random

import pytest

from core.review.combat import Enemy, Fight, Move, Outcome
from core.review.enemies import BOSSES, summon
from core.review.heroes import HeroClass
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Tier
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Answer, Confidence, Quality, RecallStyle, rating_for

# At level 91 a plain hit deals 100.
FIGHT = Fight.against(Enemy("🐀", "Rat", "bites", 10_000), 91, HeroClass.WANDERER)


class NoLuck(Random):
    def random(self):
        return 0.999


def move(quality, confidence=None, style=RecallStyle.QUICK_STRIKE, **card):
    return Move(Answer(quality, rating_for(quality, confidence), confidence, style), **card)


def blow(move, fight=FIGHT):
    return fight.after(move, NoLuck())[1]


@pytest.mark.parametrize(
    ("quality", "confidence", "dealt"),
    [
        (Quality.PERFECT, Confidence.INSTANT, 250),
        (Quality.PERFECT, Confidence.KNEW, 200),
        (Quality.PERFECT, Confidence.GUESS, 100),
        (Quality.CORRECT, Confidence.INSTANT, 150),
        (Quality.CORRECT, Confidence.KNEW, 100),
        (Quality.CORRECT, Confidence.GUESS, 50),
        (Quality.PARTIAL, None, 50),
        (Quality.WRONG, None, 0),
        (Quality.TIMEOUT, None, 0),
    ],
)
def test_damage_follows_quality_and_confidence(quality, confidence, dealt):
    result = blow(move(quality, confidence))
    assert result.dealt == dealt
    assert bool(result.taken) == quality.wrong


@pytest.mark.parametrize(
    ("style", "tier", "dealt"),
    [
        (RecallStyle.PARRY, Tier.LEARNED, 275),
        (RecallStyle.LECTURE, Tier.PROVEN, 450),
        (RecallStyle.COMBO, Tier.MASTERED, 480),
    ],
)
def test_answer_style_and_tier_multiply(style, tier, dealt):
    assert blow(move(Quality.PERFECT, None, style, tier=tier)).dealt == dealt


@pytest.mark.parametrize(
    ("quality", "confidence", "tier", "share"),
    [
        (Quality.PERFECT, Confidence.INSTANT, Tier.NEW, 0.15),
        (Quality.PERFECT, Confidence.KNEW, Tier.LEARNED, 0),
        (Quality.CORRECT, Confidence.GUESS, Tier.PROVEN, 0.10),
        (Quality.PERFECT, Confidence.INSTANT, Tier.MASTERED, 0.40),
        (Quality.PARTIAL, None, Tier.MASTERED, 0),
    ],
)
def test_a_tier_adds_its_crit_chance_to_any_right_answer(quality, confidence, tier, share):
    chance = Random(1)
    crits = sum(
        FIGHT.after(move(quality, confidence, tier=tier), chance)[1].crit for _ in range(1500)
    )
    assert crits / 1500 == pytest.approx(share, rel=0.2)


def test_a_misconception_doubles_the_attack_and_a_first_sight_softens_it():
    usual = blow(move(Quality.WRONG)).taken
    assert blow(move(Quality.WRONG, misconception=True)).taken == 2 * usual
    assert 0 < blow(move(Quality.WRONG, first_sight=True)).taken < usual


def test_a_timeout_poisons_the_next_three_answers():
    fight, poison = FIGHT, []
    for quality in [Quality.TIMEOUT] + [Quality.CORRECT] * 4:
        fight, result = fight.after(move(quality), NoLuck())
        poison.append(result.poison)
    assert poison == [0, 30, 30, 30, 0]


def test_poison_never_loses_the_fight():
    fight, _ = replace(FIGHT, hp=2, poisoned=3).after(move(Quality.CORRECT), NoLuck())
    assert fight.hp == 1


def test_each_class_has_a_perk():
    def of(hero_class):
        return replace(FIGHT, hero_class=hero_class, run=4)

    wrong, right, chance = move(Quality.WRONG), move(Quality.CORRECT), Random(1)
    assert blow(wrong, of(HeroClass.KNIGHT)).taken < blow(wrong).taken
    assert blow(right, of(HeroClass.MAGE)).dealt == 120
    assert any(of(HeroClass.ROGUE).after(right, chance)[1].crit for _ in range(30))


def test_the_enemy_escapes_only_when_the_cards_run_out_first():
    assert FIGHT.outcome(1) is None
    assert FIGHT.outcome(0) is Outcome.ESCAPE
    assert replace(FIGHT, enemy_hp=0).outcome(0) is Outcome.VICTORY
    assert replace(FIGHT, hp=0).outcome(0) is Outcome.DEFEAT


def test_harder_cards_make_a_tougher_enemy():
    def enemy(difficulty, boss=False):
        cards = [Memory(Schedule(Phase.REVIEW, difficulty=difficulty))] * 10
        return summon(cards, 1, 1.0, Random(1), boss)

    assert enemy(1).max_hp < enemy(5).max_hp < enemy(10).max_hp < enemy(10, boss=True).max_hp
    assert enemy(5, boss=True).name in {boss.name for boss in BOSSES}
