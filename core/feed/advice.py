"""Has the model place a run's exercises, in one call."""

import json
from random import Random

from pydantic import BaseModel, Field

from core.engine.language import ENGLISH, current_language
from core.engine.text import clip
from core.engine.wording import language_name
from core.feed.exercises.building import FEWEST_ITEMS, build
from core.feed.exercises.exercise import Kind
from core.feed.lessons import covered
from core.feed.placement import MOST_EXERCISES, Brief, Origin, Placement, Profile
from core.study.model.port import Invalid, Prompt

CONFIDENT = 0.6
REASON_CHARS = 300
REPLY_TOKENS = 600

_INSTRUCTIONS = f"""\
Place 1 to {MOST_EXERCISES} hands-on exercises in a learner's five-minute run of study screens.
For each give: position, the number of screens that come before it; concepts, the numbers of the \
3 or 4 that it tests, the chief one first (one is enough to sequence its steps); type, one that \
those concepts allow; reason, one sentence addressed to the learner; confidence, from 0 to 1.
Guidelines:
- Only after {FEWEST_ITEMS} or more related concepts are covered, and never before those it tests: \
its position is at least the covered_at of each.
- Procedural and conditional concepts before plain facts, and those the learner struggled with.
- At about 60-80% of the run.
- Not the type that they just did, which is the first of past_exercises.
- Lean to their preferred types and to those of higher usefulness (0.5 is neutral), but trust a \
small sample little and keep trying the others."""


class Decision(BaseModel):
    """One exercise, as the model places it."""

    position: int
    concepts: list[int]
    type: Kind
    reason: str = Field(min_length=1)
    confidence: float


class Decisions(BaseModel):
    """The model's reply."""

    placements: list[Decision]


def placement_prompt(brief: Brief, profile: Profile) -> Prompt[Decisions]:
    length = len(brief.items)
    met = covered(brief.items, length)
    cognitives = dict.fromkeys(brief.lessons[at].concept.cognitive for at in met)
    scores = {(k, c): profile.evidence.usefulness(k, c) for k in Kind for c in cognitives}
    learner = {
        "past_exercises": [
            {"type": past.kind, "score": "skipped" if past.score is None else round(past.score, 2)}
            for past in profile.past
        ],
        "usefulness": [
            {"type": kind, "for": cognitive, "score": round(one.score, 2), "sample": one.reviews}
            for (kind, cognitive), one in scores.items()
        ],
        "preferred_types": [profile.favourite] if profile.favourite else [],
    }
    run = {"screens": length, "concepts": [_described(brief, at) for at in met]}
    data = {"run": run, "learner": learner}
    fenced = {name: json.dumps(body, ensure_ascii=False) for name, body in data.items()}
    language = f"Write each reason in {language_name(current_language(), ENGLISH)}."
    return Prompt(f"{_INSTRUCTIONS}\n{language}", fenced, Decisions, REPLY_TOKENS)


def placements_from(reply: Decisions, brief: Brief) -> tuple[Placement, ...]:
    """The placements that the model is confident of.

    One that breaks a rule invalidates the reply.
    """
    if not 1 <= len(reply.placements) <= MOST_EXERCISES:
        raise Invalid(f"Give 1 to {MOST_EXERCISES} placements.")
    chance = Random(brief.seed)
    placements = [_placement(decision, brief, chance) for decision in reply.placements]
    confident = (one for one in placements if one.confidence >= CONFIDENT)
    return tuple(sorted(confident, key=lambda one: one.position))


def _described(brief: Brief, at: int) -> dict[str, object]:
    lesson = brief.lessons[at]
    concept = lesson.concept
    allows = {
        Kind.MATCHING: concept.definition,
        Kind.SEQUENCING: concept.steps or concept.is_event,
        Kind.FILLING: concept.cloze,
    }
    return {
        "number": at + 1,
        "name": concept.name,
        "definition": concept.definition,
        "cognitive": concept.cognitive,
        "complexity": concept.complexity,
        "prerequisites": concept.prerequisites,
        "related": concept.related,
        "covered_at": next(n for n, item in enumerate(brief.items, 1) if at in item.lessons),
        "allows": [kind for kind, allowed in allows.items() if allowed],
        "state": lesson.phase.name.lower(),
        "mastery": round(lesson.mastery, 2),
        "struggled": lesson.struggled,
    }


def _placement(decision: Decision, brief: Brief, chance: Random) -> Placement:
    if not (0 < decision.position <= len(brief.items) and 0 <= decision.confidence <= 1):
        raise Invalid("A position or a confidence is out of range.")
    met = covered(brief.items, decision.position)
    named = list(dict.fromkeys(number - 1 for number in decision.concepts))
    too_soon = len(met) < min(FEWEST_ITEMS, len(covered(brief.items, len(brief.items))))
    if too_soon or not named or not set(named) <= set(met):
        raise Invalid("An exercise comes before its concepts are covered.")
    wanted = [*named, *(at for at in met if at not in named)]
    size = max(len(named), FEWEST_ITEMS)
    exercise = build(decision.type, brief.lessons, wanted, chance, size)
    if exercise is None or set(named).isdisjoint(exercise.lessons):
        raise Invalid("An exercise has a type that its concepts do not allow.")
    reason = clip(decision.reason, REASON_CHARS)
    return Placement(decision.position, exercise, reason, decision.confidence, Origin.MODEL)
