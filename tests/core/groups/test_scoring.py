import re
from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest

from core.groups.lessons import Placed, lessons_of
from core.groups.rounds.masking import option_text
from core.groups.rounds.options import options_for
from core.groups.scoring import STAKES, Certainty, Marked, calibration, review_for
from core.groups.weeks import Effort, raid_of, weekly_points
from core.study.cards.card import Content, Deck, Owner
from core.study.cards.cloze import cloze_cards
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


def cards(*pairs):
    return [Content.basic(*pair.split("=")) for pair in pairs]


def test_no_wrong_option_is_also_right():
    card, *others = cards(
        "grande=big, large",
        "amplio=large, wide",
        "gordo=Big",
        "grande=great",
        "enorme, grande=huge",
        "todo=all of the above",
        "rojo=red",
        "lento=slow",
        "frío=cold",
        "helado=Cold.",
    )
    for seed in range(20):
        shown = options_for(card, others, Random(seed)).shown
        assert {option.strip(".").lower() for option in shown} == {
            "big, large",
            "red",
            "slow",
            "cold",
        }


def test_an_essay_is_offered_by_its_opening_without_its_subject():
    essay = replace(
        Content.basic("Osmosis", "[picture]\nSource: A book\nOsmosis is " + "water " * 90),
        answer="",
    )
    assert option_text(essay).startswith("___ is water")
    assert option_text(Content.basic("Diagram", "[picture]")) == ""


DEFINITIONS = cards(
    "Load balancer=Load balancers spread the requests of clients over many servers.",
    "Cache=A cache keeps recent results close at hand for the next time.",
    "Queue=A queue holds messages until a worker is free to take them.",
    "Sharding=With sharding each database holds only one slice of all rows.",
    "Latency=The time that passes between a request and the reply to it.",
)


def test_prose_does_not_give_itself_away_by_the_questions_words_or_by_their_blanks():
    key, shown = options_for(DEFINITIONS[0], DEFINITIONS[1:4], Random(1))
    assert key == "___ spread the requests of clients over many servers."
    assert key in shown
    assert all(option.count("___") == 1 for option in shown)


def test_nothing_is_blanked_for_a_key_that_does_not_repeat_its_question():
    shown = options_for(DEFINITIONS[-1], DEFINITIONS[:-1], Random(1)).shown
    assert set(shown) <= {card.answer for card in DEFINITIONS}


def test_each_option_of_a_cloze_fills_every_gap_with_a_like_answer():
    towns = ("Rome", "Oslo", "Bern", "Riga", "Kyiv", "Baku", "Doha")
    sentences = [
        f"Fact {at}: {{{{c1::{one}}}}}" for at, one in enumerate((*towns, *range(1901, 1908)))
    ]
    card, *others = (
        cloze_cards(sentence)[1]
        for sentence in ("{{c1::Lima}} dates from {{c1::1535}}", *sentences)
    )
    key, shown = options_for(card, others, Random(1))
    assert key == "Lima, 1535"
    assert all(re.fullmatch(r"[A-Za-z]+, \d+", option) for option in shown)
    assert len({part for option in shown for part in option.split(", ")}) == 8


def test_wrong_options_look_like_the_right_one():
    years = [f"Event {year}={year}" for year in range(1900, 1990, 9)]
    card, *others = cards(*years, *(f"Who {n}=Name{'e' * n}" for n in range(30)))
    assert all(option.isdigit() for option in options_for(card, others, Random(1)).shown)


def test_neither_place_nor_length_gives_the_key_away():
    chance = Random(3)
    words = {"".join(chance.choices("bdgklmnprst", k=chance.randint(4, 16))) for _ in range(40)}
    deck = cards(*(f"q{at}={word}" for at, word in enumerate(sorted(words))))
    places, ranks = [0] * 4, [0] * 4
    for card in deck * 6:
        options = options_for(card, [other for other in deck if other is not card], chance).shown
        places[options.index(card.answer)] += 1
        ranks[sorted(options, key=len).index(card.answer)] += 1
    assert max(places + ranks) < 0.34 * sum(places)


@pytest.mark.parametrize(
    "deck",
    [
        cards("a=yes", "b=no", "c=yes", "d=no", "e=maybe"),
        cards("a=The powerhouse of every living cell", "b=Iron", "c=Zinc", "d=Lead"),
    ],
)
def test_a_deck_that_has_no_fair_options_supplies_none(deck):
    assert options_for(deck[0], deck[1:], Random(1)) is None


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
    assert points == {1: 50, 2: 38}
