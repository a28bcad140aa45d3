"""Whether the feed's loop closes: each type's share of placements over 200 simulated runs.

The rhythm, the exercises, the placement rules and the usefulness figures are the real ones. Only
the learner is simulated. Run it with `python -m benchmarks.placement [SEEDS]`.
"""

import sys
from collections import Counter, defaultdict
from random import Random
from statistics import fmean

from core.engine.text import text
from core.feed.concepts import Cloze, Cognitive, Concept, Quiz
from core.feed.exercises.board import Support
from core.feed.exercises.exercise import Exercise, Kind
from core.feed.exercises.rating import Result, baseline
from core.feed.insight import PAST_EXERCISES
from core.feed.lessons import DUE_AMONG_NEW, NEW_A_RUN, Beat, Lesson, arrange
from core.feed.placement import Brief, Past, Profile, place_by_rules
from core.feed.usefulness import Cell, Evidence, Sample
from core.study.cards.card import Side
from core.study.prose.gaps import GAP

RUNS = 200
AT_LEAST, AT_MOST = 0.42, 0.38

# The chance of being right at the next review.
AFTER_QUIZ = 0.6
AFTER_EXERCISE = 0.7
SKIPS = 0.1

_NAMES = ("amber", "basalt", "chalk", "dune", "ember", "flint", "granite")


def some_run(chance: Random) -> Brief:
    """Five new concepts and up to two due ones, all of which suit every type."""
    lessons = tuple(
        Lesson(
            Concept(
                name,
                f"meaning number {at}",
                cognitive=chance.choice(list(Cognitive)),
                cloze=Cloze(f"Line {at} has {GAP} in it.", name),
                is_event=True,
            ),
            card_id=at,
            quiz=Quiz((), ()),
            content=Side(text(name)) if at < NEW_A_RUN else Side(),
            fact=text("More on it."),
            place=(1, at),
        )
        for at, name in enumerate(_NAMES[: NEW_A_RUN + chance.randint(0, DUE_AMONG_NEW)])
    )
    return Brief(lessons, arrange(lessons), chance.getrandbits(32))


def attempt(exercise: Exercise, chance: Random) -> Result:
    """The learner likes all types equally."""
    expected = baseline(exercise.kind, len(exercise.slots))
    if chance.random() < SKIPS:
        return Result(exercise.kind, Support.WORKED, expected)
    passed, attempts, hints = (
        chance.random() < 0.85,
        chance.choice((1, 1, 2)),
        chance.choice((0, 0, 1, 2)),
    )
    seconds = expected * chance.lognormvariate(0, 0.4)
    return Result(exercise.kind, Support.WORKED, expected, passed, passed, attempts, hints, seconds)


def shares(seed: int, better: Kind | None = None, gain: float = 0) -> dict[Kind, float]:
    """Each run's concepts are reviewed after it, and before the next."""
    chance, placed = Random(seed), Counter[Kind]()
    retention: defaultdict[Cell, Sample] = defaultdict(Sample)
    engagement: defaultdict[Cell, Sample] = defaultdict(Sample)
    past: list[Past] = []
    for _ in range(RUNS):
        brief = some_run(chance)
        profile = Profile(Evidence(retention, engagement), tuple(past[:PAST_EXERCISES]))
        quizzed = (item.lessons[0] for item in brief.items if item.beat is Beat.QUIZ)
        practised: dict[int, Kind | None] = dict.fromkeys(quizzed)
        for exercise in (one.exercise for one in place_by_rules(brief, profile)):
            kind, result = exercise.kind, attempt(exercise, chance)
            placed[kind] += 1
            past.insert(0, Past(kind, result.score if result.attempts else None))
            _add(
                engagement,
                (kind, brief.lessons[exercise.lead].concept.cognitive),
                result.engagement,
            )
            practised |= dict.fromkeys(exercise.lessons if result.attempts else (), kind)
        for at, how in practised.items():
            recall = AFTER_EXERCISE + gain * (how is better) if how else AFTER_QUIZ
            _add(retention, (how, brief.lessons[at].concept.cognitive), chance.random() < recall)
    return {kind: placed[kind] / placed.total() for kind in Kind}


def _add(samples: defaultdict[Cell, Sample], cell: Cell, value: float) -> None:
    samples[cell] = samples[cell].plus(Sample(1, value, value**2))


def main(seeds: int) -> None:
    print(f"{RUNS} runs, {seeds} seeds; recall is {AFTER_EXERCISE:.0%} after an exercise")
    equal = [shares(seed) for seed in range(seeds)]
    means = ", ".join(f"{fmean(one[kind] for one in equal):.1%}" for kind in Kind)
    tops = [max(one.values()) for one in equal]
    print(
        f"no difference: mean shares {means}; highest {max(tops):.1%}; "
        f"no type over {AT_MOST:.0%} in {sum(top <= AT_MOST for top in tops)} seeds"
    )
    for gain in (0.1, 0.15, 0.2):
        betters = [list(Kind)[seed % len(Kind)] for seed in range(seeds)]
        got = [shares(seed, better, gain)[better] for seed, better in enumerate(betters)]
        reached = sum(one >= AT_LEAST for one in got)
        print(
            f"one type {100 * gain:.0f} points better: mean share {fmean(got):.1%}; lowest "
            f"{min(got):.1%}; at least {AT_LEAST:.0%} in {reached} seeds"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 60)
