from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from benchmarks.placement import AT_LEAST, AT_MOST, shares, some_run
from core.feed.concepts import Cognitive
from core.feed.exercises.exercise import Kind
from core.feed.lessons import Beat, covered
from core.feed.placement import Past, Profile, fall_back, place_by_rules
from core.feed.usefulness import Evidence, Sample

FACTUAL = Cognitive.FACTUAL


def with_lesson(brief, at, struggled=False, **concept):
    lessons = list(brief.lessons)
    changed = replace(lessons[at].concept, **concept)
    lessons[at] = replace(lessons[at], concept=changed, struggled=struggled)
    return replace(brief, lessons=tuple(lessons))


def test_the_rules_follow_the_guidelines():
    chance = Random(2)
    for _ in range(100):
        brief, last = some_run(chance), chance.choice(list(Kind))
        placements = place_by_rules(brief, Profile(Evidence(), (Past(last, 1),)))
        assert 1 <= len(placements) <= 3
        assert 0.6 <= placements[0].position / len(brief.items) <= 0.8
        for placement in placements:
            met = covered(brief.items, placement.position)
            assert len(met) >= 3
            assert set(placement.exercise.lessons) <= set(met)
            assert placement.exercise.kind is not last
            last = placement.exercise.kind


def test_trouble_leads_and_then_procedures():
    brief = some_run(Random(1))
    for at in range(len(brief.lessons)):
        brief = with_lesson(brief, at, cognitive=Cognitive.PROCEDURAL if at == 2 else FACTUAL)
    assert place_by_rules(brief, Profile(Evidence()))[0].exercise.lead == 2
    placed = place_by_rules(with_lesson(brief, 0, True), Profile(Evidence()))[0]
    assert (placed.exercise.lead, "trouble" in placed.reason) == (0, True)


def test_a_favourite_type_comes_more_often():
    def fillings(favourite):
        past = (Past(Kind.MATCHING, 1), Past(Kind.FILLING, 1))
        profile = Profile(Evidence(), past, favourite)
        firsts = (place_by_rules(some_run(Random(seed)), profile)[0] for seed in range(30))
        return sum(one.exercise.kind is Kind.FILLING for one in firsts)

    assert fillings(None) == 0 < fillings(Kind.FILLING) < 30


def test_the_fallback_is_matching_on_the_most_complex_concept_after_the_last_synthesis():
    brief = with_lesson(some_run(Random(1)), 1, complexity=5, related=("dune", "ember"))
    (placed,) = fall_back(brief)
    assert brief.items[placed.position - 1].beat is Beat.SYNTHESIS
    assert Beat.SYNTHESIS not in {item.beat for item in brief.items[placed.position :]}
    assert (placed.exercise.kind, placed.exercise.lead) == (Kind.MATCHING, 1)
    assert {1, 3, 4} <= set(placed.exercise.lessons)


def evidence(size):
    retention = {(Kind.MATCHING, FACTUAL): 0.9, (None, FACTUAL): 0.6}
    return Evidence(
        {cell: Sample(size, share * size, share * size) for cell, share in retention.items()},
        {(Kind.MATCHING, FACTUAL): Sample(size, 0.8 * size, 0.64 * size)},
    )


def test_usefulness_starts_neutral_and_grows_into_its_formula():
    assert Evidence().usefulness(Kind.MATCHING, FACTUAL).score == 0.5
    assert evidence(100).usefulness(Kind.FILLING, FACTUAL).score == 0.5
    few, many = (evidence(size).usefulness(Kind.MATCHING, FACTUAL) for size in (2, 100_000))
    assert 0 < few.lift < 0.1
    assert (many.lift, many.engagement) == pytest.approx((0.3, 0.8), abs=0.001)
    assert many.score == pytest.approx(0.6 * 1.3 / 2 + 0.4 * 0.8, abs=0.001)
    assert (few.reviews, many.exercises) == (2, 100_000)


def test_a_type_that_is_retained_better_is_placed_more_and_the_others_are_still_tried():
    results = [(kind, shares(seed, kind, 0.2)) for seed, kind in enumerate(Kind)]
    assert fmean(share[kind] for kind, share in results) >= AT_LEAST
    assert all(min(share.values()) > 0.1 for _, share in results)


def test_with_no_difference_no_type_takes_over():
    results = [shares(seed) for seed in range(3)]
    assert max(fmean(share[kind] for share in results) for kind in Kind) <= AT_MOST
