"""Places a run's exercises by rules: when there is no model, and when the model fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from core.engine.text import clip
from core.engine.wording import tr
from core.feed.concepts import Cognitive
from core.feed.exercises.building import FEWEST_ITEMS, build
from core.feed.exercises.exercise import Exercise, Kind
from core.feed.lessons import Beat, Item, Lesson, covered
from core.feed.usefulness import Evidence

MOST_EXERCISES = 3
AIM = 0.7  # of the way through the run
SURE_LEAD = 0.005  # the lead in usefulness at which a type gets MOST_FAVOUR
MOST_FAVOUR = 0.95  # the highest chance that the most useful type is chosen
FAVOURITE_LEAD = SURE_LEAD / 2

PRIORITY = {
    Cognitive.PROCEDURAL: 2,
    Cognitive.CONDITIONAL: 2,
    Cognitive.CONCEPTUAL: 1,
    Cognitive.FACTUAL: 0,
}


class Origin(StrEnum):
    """What decided a placement."""

    MODEL = "model"
    RULES = "rules"
    FALLBACK = "fallback"


@dataclass(frozen=True, slots=True)
class Placement:
    """An exercise that comes once `position` items of the run are done."""

    position: int
    exercise: Exercise
    reason: str
    confidence: float
    origin: Origin


@dataclass(frozen=True, slots=True)
class Brief:
    """The run to place exercises in."""

    lessons: tuple[Lesson, ...]
    items: tuple[Item, ...]
    seed: int


@dataclass(frozen=True, slots=True)
class Past:
    """An exercise that the learner was offered. A skipped one has no score."""

    kind: Kind
    score: float | None


@dataclass(frozen=True, slots=True)
class Profile:
    """What is known of the learner. The latest exercise comes first."""

    evidence: Evidence
    past: tuple[Past, ...] = ()
    favourite: Kind | None = None


def place_by_rules(brief: Brief, profile: Profile) -> tuple[Placement, ...]:
    """One exercise at about 70% of the run, and one at its end if enough is still untested."""
    chance, length = Random(brief.seed), len(brief.items)
    recent = [past.kind for past in profile.past]
    placements: list[Placement] = []
    for position in (_first_position(brief), length):
        tested = {at for placed in placements for at in placed.exercise.lessons}
        left = [at for at in covered(brief.items, position) if at not in tested]
        wanted = sorted(left, key=lambda at: _need(brief, at), reverse=True)
        drafts = {kind: build(kind, brief.lessons, wanted, chance) for kind in Kind}
        possible = {kind: draft for kind, draft in drafts.items() if draft}
        others = {kind: draft for kind, draft in possible.items() if kind not in recent[:1]}
        if choices := others or ({} if placements else possible):
            exercise, why = _choose(choices, brief.lessons, profile, recent, chance)
            reason = f"{_why_these(exercise, brief.lessons)} {why}".strip()
            placements.append(Placement(position, exercise, reason, 1, Origin.RULES))
            recent.insert(0, exercise.kind)
    return tuple(placements) or fall_back(brief)


def fall_back(brief: Brief) -> tuple[Placement, ...]:
    """Matching on the most complex concept and those related to it, or else whatever fits."""
    lessons, position = brief.lessons, fallback_position(brief.items)
    met = covered(brief.items, position)
    ranked = sorted(met, key=lambda at: -lessons[at].concept.complexity)
    hardest = lessons[ranked[0]].concept
    wanted = [
        ranked[0],
        *sorted(ranked[1:], key=lambda at: not hardest.is_linked_to(lessons[at].concept)),
    ]
    for fewest in (FEWEST_ITEMS, 2):
        for kind in Kind:
            if exercise := build(kind, lessons, wanted, Random(brief.seed), fewest=fewest):
                lead = clip(lessons[exercise.lead].concept.label, 60)
                reason = tr(
                    "It sets “{concept}”, the hardest idea here, beside those related to it.",
                    concept=lead,
                )
                return (Placement(position, exercise, reason, 1, Origin.FALLBACK),)
    return ()


def fallback_position(items: Sequence[Item]) -> int:
    """Just after the last synthesis, or the end of a run that is too short to have one."""
    after = [at + 1 for at, item in enumerate(items) if item.beat is Beat.SYNTHESIS]
    enough = after and len(covered(items, after[-1])) >= FEWEST_ITEMS
    return after[-1] if enough else len(items)


def _first_position(brief: Brief) -> int:
    length = len(brief.items)
    later = range(round(AIM * length), length)
    return next((at for at in later if len(covered(brief.items, at)) >= FEWEST_ITEMS), length)


def _need(brief: Brief, at: int) -> tuple[bool, int, bool, int]:
    """A sort key for how much a concept needs an exercise. Ties go to one that no quiz rates."""
    lesson = brief.lessons[at]
    unquizzed = Item(Beat.QUIZ, (at,)) not in brief.items
    concept = lesson.concept
    return lesson.struggled, PRIORITY[concept.cognitive], unquizzed, concept.complexity


def _choose(
    choices: dict[Kind, Exercise],
    lessons: Sequence[Lesson],
    profile: Profile,
    recent: Sequence[Kind],
    chance: Random,
) -> tuple[Exercise, str]:
    """The type that has waited longest, unless another has shown itself more useful."""
    waiting = max(choices, key=lambda kind: recent.index(kind) if kind in recent else len(recent))
    cognitive = lessons[choices[waiting].lead].concept.cognitive
    known = {kind: profile.evidence.usefulness(kind, cognitive) for kind in choices}
    proven = {kind: known[kind].lead_over(known[waiting]) for kind in choices}
    liked = {kind: FAVOURITE_LEAD * (kind is profile.favourite) for kind in choices}
    best = max(choices, key=lambda kind: proven[kind] + liked[kind])
    lead = proven[best] + liked[best] - liked[waiting]
    if chance.random() < min(lead / SURE_LEAD, MOST_FAVOUR):
        if proven[best] > 0:
            return choices[best], tr("{type} has been working well for you.", type=best.label)
        return choices[best], tr("{type} is your favourite.", type=best.label)
    if not recent:
        return choices[waiting], tr("{type} is a good way to begin.", type=waiting.label)
    change = tr("{type} makes a change from your last exercise.", type=waiting.label)
    return choices[waiting], "" if waiting is recent[0] else change


def _why_these(exercise: Exercise, lessons: Sequence[Lesson]) -> str:
    lead = lessons[exercise.lead]
    name = clip(lead.concept.label, 60)
    if lead.struggled:
        return tr("“{concept}” has given you trouble before.", concept=name)
    if PRIORITY[lead.concept.cognitive] == max(PRIORITY.values()):
        return tr(
            "“{concept}” is something to use, and that sticks better by doing than by reading.",
            concept=name,
        )
    return tr("You have covered these, and working with them side by side makes them stick.")
