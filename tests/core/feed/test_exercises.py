from dataclasses import replace
from datetime import timedelta
from itertools import permutations
from random import Random

import pytest

from core.engine.screen import Address
from core.feed.concepts import Cloze, Concept, Quiz
from core.feed.exercises.board import Board, Support
from core.feed.exercises.building import build
from core.feed.exercises.exercise import Exercise, Kind, Slot, fault_in
from core.feed.exercises.marking import settle
from core.feed.exercises.rating import Result, baseline
from core.feed.exercises.views import exercise_view
from core.feed.lessons import Lesson
from core.feed.states import Working
from core.study.prose.gaps import GAP
from core.study.scheduling.ratings import Rating
from tests.pretend import START, check_fits


def exercise(kind, solution=(1, 0, 3, 2), options=("delta", "gorge", "levee", "1911")):
    slots = tuple(Slot(f"Line {at}: {GAP}", right, at) for at, right in enumerate(solution))
    return Exercise(kind, "Do it.", slots, options, 0)


def lesson(name, definition, at=0, **more):
    concept = Concept(name, definition, cloze=Cloze(f"{GAP}: {definition}", name), **more)
    return Lesson(concept, at, Quiz((), ()), place=(1, at))


@pytest.mark.parametrize(
    ("kind", "placed", "score"),
    [
        (Kind.MATCHING, (1, 0, 2, 3), 0.5),
        (Kind.FILLING, (1, 0, 3, None), 0.75),
        (Kind.SEQUENCING, (1, 0, 3, 2), 1),
        (Kind.SEQUENCING, (0, 3, 2, 1), 0.5),  # none is in its place, but only one has moved
    ],
)
def test_scores(kind, placed, score):
    assert exercise(kind).score(placed) == score


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, ""),
        ({"solution": (0, 1, 2, 3)}, "is already solved"),
        ({"solution": (1, 0, 0, 2)}, "has no solution"),
        ({"solution": (1,)}, "has too few or too many items"),
        ({"options": ("delta", "Delta", "levee", "gorge")}, "has an item twice"),
        ({"options": ("Rabbit", "White Rabbit", "levee", "gorge")}, "has more than one solution"),
        ({"options": ("x" * 500, "delta", "levee", "gorge")}, "has an empty or overlong item"),
    ],
)
def test_validation(change, fault):
    assert fault_in(exercise(Kind.MATCHING, **change)) == fault


@pytest.mark.parametrize(
    ("passed", "attempts", "hints", "pace", "rating"),
    [
        (False, 1, 0, 0.5, Rating.AGAIN),
        (True, 4, 0, 0.5, Rating.AGAIN),
        (True, 3, 2, 0.5, Rating.HARD),
        (True, 1, 0, 2.01, Rating.HARD),
        (True, 3, 0, 0.79, Rating.EASY),
        (True, 1, 1, 0.5, Rating.GOOD),
        (True, 1, 0, 0.8, Rating.GOOD),
        (True, 1, 0, 2, Rating.GOOD),
        (False, 0, 0, 0, None),
    ],
)
def test_the_first_row_that_applies_gives_the_rating(passed, attempts, hints, pace, rating):
    result = Result(Kind.MATCHING, Support.FADED, 100, 1, passed, attempts, hints, 100 * pace)
    assert result.rating is rating


def test_the_baseline_grows_with_the_type_and_the_elements():
    assert baseline(Kind.MATCHING, 3) < baseline(Kind.MATCHING, 4) < baseline(Kind.SEQUENCING, 4)


def test_engagement_falls_with_hints_slowness_giving_up_and_skipping():
    best = Result(Kind.MATCHING, Support.FADED, 50, 1, True, 1, 0, 40)
    gave_up = replace(best, passed=False)
    assert best.engagement == replace(gave_up, attempts=2).engagement == pytest.approx(1)
    for worse in (gave_up, replace(best, hints=1), replace(best, seconds=140)):
        assert 0 < worse.engagement < best.engagement
    assert replace(best, attempts=0).engagement == 0


def test_time_away_counts_as_one_move():
    board = Board.laid_out(exercise(Kind.MATCHING), Support.FADED, START)
    board = board.clocked(START + timedelta(seconds=30)).clocked(START + timedelta(hours=3))
    assert board.seconds == 40


def test_a_scaffold_fills_in_a_concept_other_than_the_lead_and_does_not_test_it():
    board = Board.laid_out(exercise(Kind.MATCHING), Support.SCAFFOLD, START)
    assert (board.entries, board.tested) == ((None, 0, None, None), [0, 2, 3])


def test_hints_never_solve_the_last_slot():
    board = Board.laid_out(exercise(Kind.MATCHING), Support.FADED, START).put(0, 0)
    for _ in range(3):
        board = board.hinted()
    assert (board.entries, board.hints, board.hinted()) == ((1, 0, 3, None), 3, None)


def test_the_rules_settle_all_but_other_words():
    board = Board.laid_out(exercise(Kind.FILLING), Support.FADED, START)
    accepted, doubts = settle(replace(board, entries=("the Gorge", "Levee", "1912", "dyke")))
    assert accepted == (0,)
    assert [(doubt.expected, doubt.typed) for doubt in doubts] == [("levee", "dyke")]


@pytest.mark.parametrize("kind", [Kind.MATCHING, Kind.FILLING])
def test_two_words_for_one_thing_never_meet_in_an_exercise(kind):
    pairs = {"ao": "blue", "aoi": "blue, green", "aka": "red", "kuro": "black", "ki": "yellow"}
    lessons = [lesson(*pair, at) for at, pair in enumerate(pairs.items())]
    built = build(kind, lessons, range(5), Random(1))
    assert sorted(built.lessons) == [0, 2, 3, 4]
    assert not {"aoi", "blue, green"} & set(built.options)


def test_concepts_of_two_categories_are_sometimes_sorted():
    kinds = {"oak": "Trees", "ash": "Trees", "pike": "Fish", "carp": "Fish"}
    lessons = [
        lesson(name, f"no. {name}", at, category=kinds[name]) for at, name in enumerate(kinds)
    ]
    built = [build(Kind.MATCHING, lessons, range(4), Random(seed)) for seed in range(10)]
    sorting = next(one for one in built if one.sorting)
    assert {slot.prompt: sorting.options[slot.solution] for slot in sorting.slots} == kinds
    assert not all(one.sorting for one in built)


def test_whatever_is_built_has_one_solution_and_fits_both_platforms():
    chance, built = Random(5), 0
    words = [
        "oak",
        "Oak",
        "oaks",
        "*b*",
        "<i>",
        "水" * 30,
        "@everyone",
        "long " * 35,
        "x",
        "7",
        GAP,
    ]
    for _ in range(60):
        lessons = [
            lesson(chance.choice(words), " ".join(chance.sample(words, 2)), at, is_event=True)
            for at in range(6)
        ]
        for one in filter(None, (build(kind, lessons, range(6), chance) for kind in Kind)):
            built += 1
            ways = permutations(range(len(one.options)), len(one.slots))
            assert sum(one.score(way) == 1 for way in ways) == 1
            assert one.score(range(len(one.slots))) < 1
            board = Board.laid_out(one, chance.choice(list(Support)), START)
            screen = exercise_view(Working(None, board, chance.random() < 0.5))
            check_fits(replace(screen, address=Address(1, 1)))
    assert built > 60
