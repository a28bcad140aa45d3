"""Has a small model word a planned paper, one question a call."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from core.exams.blueprint import Options
from core.exams.making import blueprint_for
from core.exams.paper import Material, Paper, Question, assemble
from core.exams.planning.chapters import Taught
from core.exams.planning.plan import plan_paper
from core.exams.singly.briefs import brief_for
from core.exams.singly.checks import Brief, faults_in
from core.exams.singly.prompts import Wording
from core.study.model.port import Invalid, LanguageModel, Mode
from core.study.model.short_prompts import ask_for_one
from core.study.outline.keys import holds

# Told the number of what is being written, from 1, and how many there are.
Progress = Callable[[int, int], None]


class Planned(NamedTuple):
    """A question made by rule, and what the model is asked in its place, if anything."""

    question: Question
    brief: Brief | None


def plan_for_model(
    options: Options | None,
    materials: Sequence[Material],
    seed: int,
    earlier: Sequence[Question] = (),
) -> list[Planned]:
    """The same arguments give the same plan, so the model's kept replies still fit it."""
    materials = [replace(one, outline=Taught(0, one).outline) for one in materials]
    chapters = [Taught(source, material) for source, material in enumerate(materials)]
    plan = plan_paper(blueprint_for(options, materials), materials, Random(seed), earlier)
    return [Planned(slot.question, brief_for(slot, chapters)) for slot in plan]


async def worded_paper(
    model: LanguageModel,
    options: Options | None,
    materials: Sequence[Material],
    plan: Sequence[Planned],
    seed: int,
    progress: Progress = lambda _number, _total: None,
) -> Paper:
    """The paper, with the rule's question wherever the model failed twice to write one."""
    questions = [planned.question for planned in plan]
    briefs = [(at, planned.brief) for at, planned in enumerate(plan) if planned.brief]
    briefs.sort(key=lambda pair: pair[1].kind.prompt.instructions)  # for the server's cache
    for number, (at, brief) in enumerate(briefs, len(plan) - len(briefs) + 1):
        progress(number, len(plan))
        others = questions[:at] + questions[at + 1 :]
        keys = (one.answer for one in others if one.options)
        hidden = (key for key in keys if not holds(questions[at].prompt, key))
        guarded = replace(brief, secrets=(*brief.secrets, *hidden))
        if prompt := await word(model, guarded, [other.prompt for other in others]):
            questions[at] = replace(questions[at], prompt=prompt, by_model=True)
    paper = assemble(options, materials, questions, Random(seed), practice=False)
    return replace(paper, mode=Mode.QUESTION)


async def word(model: LanguageModel, brief: Brief, others: Sequence[str]) -> str | None:
    """The model's question, or None if it failed twice. It repeats none of the `others`."""

    def accept(reply: Wording) -> str:
        # Only the first fault is told, since a small model copies a longer note into its question.
        if fault := next(faults_in(reply.question, brief, others), None):
            raise Invalid(fault)
        return reply.question

    return await ask_for_one(model, brief.kind.prompt, brief.material, accept)
