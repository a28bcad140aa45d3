"""From chosen chapters to a whole paper, with a model or without."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.wording import tr, tr_n
from core.exams.blueprint import (
    MAX_CHAPTERS,
    MIN_CHAPTER_WORDS,
    MIN_CHAPTERS,
    Blueprint,
    Options,
    Section,
    check_blueprint,
)
from core.exams.model_paper import set_questions
from core.exams.packing import Pack
from core.exams.paper import Format, Material, Paper, Question, assemble
from core.exams.planning.plan import plan_paper
from core.study.model.port import LanguageModel
from core.study.prose.sentences import length_of


def blueprint_for(options: Options | None, materials: Sequence[Material]) -> Blueprint:
    """The blueprint for these options (None for a quick check). Refuses unsuitable chapters."""
    if options and not MIN_CHAPTERS <= len(materials) <= MAX_CHAPTERS:
        raise Refusal(
            tr(
                "An exam covers {least} to {most} chapters, not {number}.",
                least=MIN_CHAPTERS,
                most=MAX_CHAPTERS,
                number=len(materials),
            )
        )
    for material in materials:
        words, title = _words(material), clip(material.chapter.title, 60)
        if not words:
            raise Refusal(
                tr(
                    "“{title}” has no running text to ask about. Choose another chapter.",
                    title=title,
                )
            )
        if options and words < MIN_CHAPTER_WORDS:
            raise Refusal(
                tr_n(
                    "“{title}” is too short for an exam: it has {n} word of running text, "
                    "and each chapter needs {least}. Choose other chapters.",
                    "“{title}” is too short for an exam: it has {n} words of running text, "
                    "and each chapter needs {least}. Choose other chapters.",
                    words,
                    title=title,
                    least=MIN_CHAPTER_WORDS,
                )
            )
    return options.blueprint if options else check_blueprint(_words(materials[0]))


def practice_paper(
    options: Options | None,
    materials: Sequence[Material],
    seed: int,
    earlier: Sequence[Question] = (),
) -> Paper:
    chance = Random(seed)
    plan = plan_paper(blueprint_for(options, materials), materials, chance, earlier)
    return assemble(options, materials, [slot.question for slot in plan], chance, practice=True)


def another_question(
    old: Question, materials: Sequence[Material], seed: int, earlier: Sequence[Question] = ()
) -> Paper:
    """A paper of one question, made by rule, that can take the place of `old`."""
    chance, counts = Random(seed), (int(section is old.section) for section in Section)
    recall, interpretation, synthesis = counts
    written = int(old.format.written and not recall)
    blueprint = Blueprint(
        recall, interpretation, synthesis, written, int(old.format is Format.ESSAY)
    )
    try:
        found = plan_paper(blueprint, materials, chance, earlier)[0].question
    except Refusal:
        raise Refusal(
            tr("These chapters have no other such question. Edit it, or drop it.")
        ) from None
    return assemble(None, materials, [replace(found, section=old.section)], chance, practice=True)


async def model_paper(
    model: LanguageModel,
    options: Options | None,
    materials: Sequence[Material],
    pack: Pack,
    seed: int,
) -> Paper:
    questions = await set_questions(model, blueprint_for(options, materials), pack)
    return assemble(options, materials, questions, Random(seed), practice=False)


def _words(material: Material) -> int:
    return sum(
        length_of(paragraph.plain)
        for paragraph in material.chapter.paragraphs
        if paragraph.is_running_text
    )
