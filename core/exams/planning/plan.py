"""Fills a blueprint: from the outlines as far as they go, and then from the bare text."""

from collections.abc import Iterator, Sequence
from random import Random

from core.engine.errors import Refusal
from core.engine.wording import phrase, tr
from core.exams.blueprint import CHECK_QUESTIONS, Blueprint, Section
from core.exams.paper import Format, Material, Question
from core.exams.planning import authors, choices, concepts, figures, reasons, synthesis
from core.exams.planning.chapters import Taught
from core.exams.planning.draw import Draw
from core.exams.planning.examples import examples_in
from core.exams.planning.fallback.slots import fill_from_text
from core.exams.planning.slots import Slot

MANY_CONCEPTS = 9  # from which a chapter is about its concepts, and not the people that it names
SHORTEST_CHECK = 4  # questions; a chapter whose outline gives fewer is asked on its bare text
SOUND = 0.2  # a check that has enough slots of this worth takes no others
ROUNDS = (0.7, 0.35, SOUND, 0)  # the least worth of a slot, in each round of choosing
RELATED = 0.16  # the worth from which a synthesis question is taken before the other sections

_SECTIONS = {
    Section.RECALL: phrase("recall", context="questions of"),
    Section.INTERPRETATION: phrase("interpretation", context="questions of"),
    Section.SYNTHESIS: phrase("synthesis", context="questions of"),
}


def plan_paper(
    blueprint: Blueprint,
    materials: Sequence[Material],
    chance: Random,
    earlier: Sequence[Question] = (),
) -> list[Slot]:
    """A paper's slots, in order. An exam is filled exactly or refused; a check may be shorter.

    A material that has no outline gets one here, which is slow. The `earlier` questions, those of
    past papers, are asked again only where the outlines have nothing else.
    """
    chapters = [Taught(source, material) for source, material in enumerate(materials)]
    offered = list(_offered(blueprint, chapters, chance))
    sound = [slot for slot in offered if slot.worth >= SOUND]
    if blueprint.total == CHECK_QUESTIONS and len(sound) >= blueprint.total:
        offered = sound
    # In a very short text, questions on the outline can use up the sentences that others need.
    for usable in (offered, []) if blueprint.synthesis else (offered,):
        draw = Draw(chapters, earlier, chance)
        _fill(draw, blueprint, usable)
        if len(draw.slots) < blueprint.total and not _is_check_enough(draw, blueprint, offered):
            fill_from_text(draw, blueprint, chapters, chance)
        if len(draw.slots) == blueprint.total:
            break
    if not blueprint.synthesis:  # a check makes up for lacking recall with open-book questions
        draw.best(_among(offered, Section.INTERPRETATION), blueprint.total - len(draw.slots))
    _check_filled(draw, blueprint, is_cut=any(one.withheld for one in materials))
    return sorted(draw.slots, key=_place)


def _offered(blueprint: Blueprint, chapters: Sequence[Taught], chance: Random) -> Iterator[Slot]:
    """Every question that the outlines support. Those of a story support none."""
    expository = [chapter for chapter in chapters if not chapter.outline.is_story]
    for chapter in chapters:
        yield from authors.review_questions(chapter)
    for chapter in expository:
        examples = examples_in(chapter)
        yield from choices.choices(chapter, examples, expository, chance)
        yield from reasons.reasons(chapter)
        yield from concepts.differences(chapter)
        yield from concepts.explanations(chapter, examples)
    telling = (chapter for chapter in expository if len(chapter.defined) < MANY_CONCEPTS)
    casts = [(chapter, figures.figures_in(chapter)) for chapter in telling]
    everyone = [figure for _, cast in casts for figure in cast]
    for chapter, cast in casts:
        yield from figures.recalled(chapter, cast, everyone, chance)
        yield from figures.identified(chapter, cast)
    if blueprint.synthesis:
        yield from synthesis.across(expository)
        yield from figures.traced(casts)


def _fill(draw: Draw, blueprint: Blueprint, offered: Sequence[Slot]) -> None:
    """Scarce and sound questions are taken first, so that no other uses up their concepts."""
    essays = [slot for slot in offered if slot.question.format is Format.ESSAY]
    recall, open_book, joining = (_among(offered, section) for section in Section)
    written = [slot for slot in open_book if slot.question.format.written]
    draw.best(essays, blueprint.essays)
    lacking_essays = blueprint.essays - draw.count(Section.SYNTHESIS)
    related = [slot for slot in joining if slot.worth >= RELATED]
    draw.best(related, blueprint.synthesis - blueprint.essays, RELATED / 3)
    for least in ROUNDS:
        short = blueprint.synthesis - lacking_essays - draw.count(Section.SYNTHESIS)
        draw.best(joining, short, least)
        draw.best(recall, blueprint.recall - draw.count(Section.RECALL), least)
        lacking = blueprint.written_interpretation - draw.count(Section.INTERPRETATION, True)
        draw.best(written, lacking, least)
        # Room is kept for the written answers that are still lacking.
        lacking = blueprint.written_interpretation - draw.count(Section.INTERPRETATION, True)
        room = blueprint.interpretation - draw.count(Section.INTERPRETATION) - max(lacking, 0)
        draw.best(open_book, room, least)


def _is_check_enough(draw: Draw, blueprint: Blueprint, offered: Sequence[Slot]) -> bool:
    """Whether a full check has enough from the outline: it is better short than padded."""
    if blueprint.total != CHECK_QUESTIONS:
        return False
    draw.best(offered, SHORTEST_CHECK - len(draw.slots))
    return len(draw.slots) >= SHORTEST_CHECK


def _among(offered: Sequence[Slot], section: Section) -> list[Slot]:
    questions = ((slot, slot.question) for slot in offered)
    return [s for s, one in questions if one.section is section and one.format is not Format.ESSAY]


def _check_filled(draw: Draw, blueprint: Blueprint, is_cut: bool) -> None:
    if is_cut and len(draw.slots) < (blueprint.total if blueprint.synthesis else 1):
        raise Refusal(
            tr(
                "There is too little to ask there without the questions of a group's open exam. "
                "Choose more chapters, or try again once it has closed."
            )
        )
    if not blueprint.synthesis and not draw.slots:
        raise Refusal(tr("There is nothing left there to ask about. Choose another chapter."))
    for section, count in blueprint.counts.items() if blueprint.synthesis else ():
        if (found := draw.count(section)) < count:
            raise Refusal(
                tr(
                    "These chapters are too short for this exam: they give {found} of the "
                    "{needed} {section} questions that it needs. Choose more or longer "
                    "chapters, a smaller preset, or a Quick Check.",
                    found=found,
                    needed=count,
                    section=_SECTIONS[section],
                )
            )


def _place(slot: Slot) -> tuple[object, ...]:
    """Section by section, the choices before the written answers, and each in the book's order."""
    question = slot.question
    first = question.evidence[0]
    form = list(Format).index(question.format)
    return list(Section).index(question.section), form, first.source, first.paragraph
