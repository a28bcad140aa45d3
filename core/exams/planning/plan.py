"""Fills a blueprint: from the outlines as far as they go, and then from the bare text."""

from collections.abc import Sequence
from itertools import chain
from random import Random

from core.engine.errors import Refusal
from core.exams.blueprint import Blueprint, Section
from core.exams.paper import Format, Material, Question
from core.exams.planning import recall
from core.exams.planning.chapters import Taught
from core.exams.planning.draw import Draw
from core.exams.planning.fallback.slots import fill_from_text
from core.exams.planning.slots import Plan, Slot

SPARE = 3  # for each section


def plan_paper(
    blueprint: Blueprint,
    materials: Sequence[Material],
    chance: Random,
    earlier: Sequence[Question] = (),
) -> Plan:
    """The plan of a paper. An exam is filled exactly or refused; a check may be shorter.

    A material that has no outline gets one here, which is slow. The `earlier` questions, those of
    past papers, are asked again only where nothing else is left.
    """
    chapters = [Taught(source, material) for source, material in enumerate(materials)]
    offered = _offered(chapters, chance)
    draw = Draw(chapters, earlier, chance)
    for section, count in blueprint.counts.items():
        draw.best(offered[section], count)
    if len(draw.slots) < blueprint.total:
        fill_from_text(draw, blueprint, chapters, chance)
    _check_filled(draw, blueprint)
    slots = sorted(draw.slots, key=_place)
    for section, count in blueprint.counts.items():
        draw.best(offered[section], min(count, SPARE))
    return Plan(tuple(slots), tuple(draw.slots[len(slots) :]))


def _offered(chapters: Sequence[Taught], chance: Random) -> dict[Section, list[Slot]]:
    offered: dict[Section, list[Slot]] = {section: [] for section in Section}
    for slot in chain.from_iterable(recall.definitions(one, chapters, chance) for one in chapters):
        offered[slot.question.section].append(slot)
    return offered


def _check_filled(draw: Draw, blueprint: Blueprint) -> None:
    if not blueprint.synthesis and not draw.slots:
        raise Refusal("There is nothing left there to ask about. Choose another chapter.")
    for section, count in blueprint.counts.items() if blueprint.synthesis else ():
        if (found := draw.count(section)) < count:
            raise Refusal(
                f"These chapters are too short for this exam: they give {found} of the "
                f"{count} {section} questions that it needs. Choose more or longer chapters, "
                "a smaller preset, or a Quick Check."
            )


def _place(slot: Slot) -> tuple[object, ...]:
    """Section by section, the choices before the written answers, and each in the book's order."""
    question = slot.question
    first = question.evidence[0]
    form = list(Format).index(question.format)
    return list(Section).index(question.section), form, first.source, first.paragraph
