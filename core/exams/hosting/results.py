"""What the channel and the agenda are told of an exam's results. Neither names anybody."""

from core.engine.text import Text, bold, clip, dim, lines, paragraphs
from core.engine.wording import tr, tr_n
from core.exams.blueprint import SECTION_NAMES
from core.exams.paper import Question
from core.exams.store import Tally
from core.exams.wording import title_of
from core.study.people.exams import Result

HARDEST = 3
FEWEST_SITTERS = 2  # with fewer, the totals would reveal one member's score


def report(tally: Tally, *, is_class: bool, is_over: bool) -> Text:
    """It quotes no question until the exam `is_over` for those with extra time too."""
    paper = tally.paper
    heading = lines(bold(tr("📝 Group exam results")), title_of(paper))
    if not tally.sitters:
        return paragraphs(heading, tr("Nobody handed it in before it closed."))
    if tally.sitters < FEWEST_SITTERS:
        return paragraphs(heading, tr("Only one member sat it, so the scores stay private."))
    sections = dict.fromkeys((question.section for question in paper.questions), Result())
    for question, result in zip(paper.questions, tally.results, strict=True):
        sections[question.section] += result
    total = sum(tally.results, Result())
    scores = [
        f"{SECTION_NAMES[name]}: {one.percent}" for name, one in sections.items() if one.out_of
    ]
    worst = hardest(tally) if is_over else ()
    return paragraphs(
        heading,
        lines(
            bold(
                tr_n(
                    "{n} member sat it: {score} overall",
                    "{n} members sat it: {score} overall",
                    tally.sitters,
                    score=total.percent,
                )
            ),
            *(scores if len(scores) > 1 else ()),
        ),
        _apart(total, is_class) if total.unchecked else None,
        lines(bold(tr("Hardest, and now on the agenda")), worst) if worst else None,
    )


def _apart(total: Result, is_class: bool) -> Text:
    answers = tr_n("{n} written answer", "{n} written answers", total.unchecked)
    if not total.self_marked:
        why = tr("The scores may change once a host marks them.") if is_class else None
        return lines(tr("Unchecked: {answers}", answers=answers), dim(why))
    why = (
        tr("A member's own mark counts only once a host agrees.")
        if is_class
        else tr("A member's own mark is not part of the group's scores.")
    )
    apart = tr(
        "Self-marked, and counted apart: {points:g} points on {answers}",
        points=total.self_marked,
        answers=answers,
    )
    return lines(apart, dim(why))


def hardest(tally: Tally) -> Text:
    """Among the questions whose every answer is checked."""
    missed = [
        (result, _named(question))
        for question, result in zip(tally.paper.questions, tally.results, strict=True)
        if result.points < result.out_of and not result.unchecked
    ]
    missed.sort(key=lambda item: item[0].points / item[0].out_of)
    return lines(
        *(
            tr("• {question} ({share} right)", question=clip(prompt, 300), share=result.percent)
            for result, prompt in missed[:HARDEST]
        )
    )


def _named(question: Question) -> str:
    """Without its picture or sound, only its answer tells which question it was."""
    return f"{question.bare} → {question.key}" if question.media else question.bare
