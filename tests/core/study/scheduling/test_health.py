"""Tiers, health, gaps and misconceptions, as a fold over answers."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks, Tier
from core.study.scheduling.ratings import Answer, Confidence, Quality, RecallStyle, rating_for

ANSWERS = {
    "i": (Quality.CORRECT, Confidence.INSTANT),
    "k": (Quality.CORRECT, Confidence.KNEW),
    "g": (Quality.CORRECT, Confidence.GUESS),
    "p": (Quality.PARTIAL, None),
    "x": (Quality.WRONG, None),
    "t": (Quality.TIMEOUT, None),
}
NEW, PROVEN, MASTERED = Marks(), Marks(Tier.PROVEN), Marks(Tier.MASTERED)


def after(history, marks=NEW, stability=1.0, phase=Phase.REVIEW, **fields):
    """A letter an answer, and a space for a night's sleep."""
    schedule = Schedule(phase, stability=stability)
    for days, letters in enumerate(history.split(" ")):
        for quality, confidence in map(ANSWERS.get, letters):
            answer = replace(Answer(quality, rating_for(quality, confidence), confidence), **fields)
            marks = marks.after(answer, schedule, schedule, date(2027, 1, 1) + timedelta(days))
    return marks


@pytest.mark.parametrize(
    ("history", "stability", "tier"),
    [
        ("kk", 99, Tier.NEW),
        ("kkpk", 99, Tier.NEW),
        ("ggg", 99, Tier.LEARNED),
        ("kkk", 9.9, Tier.LEARNED),
        ("kgkk", 10, Tier.LEARNED),
        ("kik", 10, Tier.PROVEN),
        ("kkk", 29.9, Tier.PROVEN),
        ("kkk", 30, Tier.MASTERED),
    ],
)
def test_a_tier_needs_its_run_and_its_stability(history, stability, tier):
    assert after(history, stability=stability).tier is tier


def test_a_tier_never_falls():
    chance = Random(1)
    for _ in range(30):
        marks = NEW
        for letter in chance.choices("ikkkgpxt", k=30):
            before, marks = marks, after(letter, marks, chance.uniform(1, 40))
            assert marks.tier >= before.tier


def test_a_lapsed_proven_card_is_proved_again_before_it_is_mastered():
    assert after("xkkk", PROVEN, 40).tier is Tier.PROVEN
    assert after("xkkkk", PROVEN, 40).tier is Tier.MASTERED


def test_a_mastered_card_that_lapses_is_cracked_until_three_right_in_a_row():
    assert after("xkkpkk", MASTERED).cracked
    assert not after("xkgk", MASTERED).cracked
    assert not after("x", MASTERED, phase=Phase.RELEARNING).cracked


def test_three_wrong_in_the_last_five_is_struggling():
    assert after("xktkx").struggling
    assert not after("xktkxk").struggling
    assert not after("xppx").struggling


def test_five_lapses_make_a_leech():
    assert not after("xxxx").leech
    assert after("xkxkxkxkx").leech
    assert not after("xxxxx", phase=Phase.LEARNING).leech


def test_rewriting_or_three_right_days_start_a_leechs_count_again():
    leech = after("xxxxx")
    assert after("kkk kk", leech).leech
    for cured in (after("k k g", leech), leech.rewritten()):
        assert not after("xxxx", cured).leech
        assert after("xxxxx", cured).leech


def test_three_guesses_flag_a_gap_until_a_confident_right_answer():
    assert not after("ggkg").gap
    assert after("gggxg").gap
    assert not after("gggk").gap


def test_a_miss_after_instant_recall_is_a_misconception_until_two_confident_days():
    assert not after("kx").misconception
    assert after("ixkk g").misconception
    assert not after("ixk k").misconception


def test_the_same_wrong_answer_twice_running_is_a_misconception():
    assert after("x", after("x", typed="Sydney"), typed="sydney").misconception
    assert not after("x", after("x", typed="Sydney"), typed="Perth").misconception
    assert not after("xx").misconception


def test_a_card_remembers_its_last_styles_but_not_imports():
    marks = after("k", after("kk", style=RecallStyle.PARRY), style=RecallStyle.LECTURE)
    assert after("k", marks, style=RecallStyle.IMPORTED).styles == ("parry", "lecture")
