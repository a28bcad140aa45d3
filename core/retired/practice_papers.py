"""The way that a practice paper was filled before it had a plan."""

from collections.abc import Sequence
from random import Random

from core.exams.blueprint import Blueprint
from core.exams.paper import Material, Question
from core.exams.planning.plan import plan_paper


def practice_questions(
    blueprint: Blueprint, materials: Sequence[Material], chance: Random
) -> list[Question]:
    return [slot.question for slot in plan_paper(blueprint, materials, chance)]
