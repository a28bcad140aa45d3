"""Saves what a learner does, and works out what comes next."""

from dataclasses import replace

from core.engine.turn import Turn
from core.exams.hosting.deadlines import deadline_text
from core.exams.jobs import MARK_ANSWERS
from core.exams.marking import Answer, mark_by_rule
from core.exams.sitting.states import (
    Asking,
    Cover,
    HandedIn,
    Marking,
    Overview,
    SelfMarking,
    State,
    Summary,
)
from core.exams.sitting.terms import with_terms
from core.exams.store import EXAMS, Sitting, Stage
from core.study.cards.drawing import draw_figures_ahead
from core.study.model.token_caps import has_large_model


def saved(sitting: Sitting, position: int, answer: Answer, turn: Turn) -> Sitting:
    turn.use(EXAMS).save_answer(sitting.id, position, answer)
    return sitting.answered(position, answer)


def at_stage(sitting: Sitting, stage: Stage, turn: Turn) -> Sitting:
    turn.use(EXAMS).set_stage(sitting.id, stage, turn.now)
    return replace(sitting, stage=stage)


def ruled(sitting: Sitting, position: int, turn: Turn) -> Sitting:
    """The sitting with this answer marked, if it can be marked by rule."""
    answer = sitting.answers[position]
    mark = mark_by_rule(sitting.paper.questions[position], answer.text)
    return saved(sitting, position, replace(answer, mark=mark), turn) if mark else sitting


def opening(sitting: Sitting, turn: Turn) -> State:
    questions = sitting.paper.questions
    draw_figures_ahead(
        turn, (m for each in questions for m in each.asked_picture + each.told_picture)
    )
    untouched = sitting.stage is Stage.CLOSED_BOOK and not any(a.text for a in sitting.answers)
    if sitting.is_check or not untouched:
        return onward(sitting, turn)
    deadline, terms = sitting.deadline, sitting.terms
    return Cover(
        sitting,
        deadline_text(deadline, terms.zone) if deadline and terms and not terms.is_late else "",
    )


def onward(sitting: Sitting, turn: Turn) -> State:
    """The state for the first thing that is still to be done in the sitting."""
    if not sitting.is_check and sitting.stage is not Stage.SUBMITTED:
        if sitting.stage is Stage.CLOSED_BOOK and not sitting.part:  # a host dropped them all
            sitting = at_stage(sitting, Stage.OPEN_BOOK, turn)
        return next_blank(sitting, 0)
    sitting = with_terms(sitting, turn)
    if sitting.to_mark and not sitting.paper.is_self_marked and has_large_model(turn):
        turn.start(MARK_ANSWERS, sitting.id)
        return Marking(sitting)
    if sitting.keys_wait:
        return HandedIn(sitting)
    if sitting.to_mark:
        return SelfMarking(sitting, sitting.to_mark[0])
    for position, answer in enumerate(sitting.answers):
        if not answer.mark:
            return Asking(sitting, position)
    if sitting.stage is not Stage.SUBMITTED:
        sitting = at_stage(sitting, Stage.SUBMITTED, turn)
    return Summary(sitting)


def next_blank(sitting: Sitting, start: int) -> Asking | Overview:
    blank = (at for at in sitting.part if at >= start and not sitting.answers[at].text)
    position = next(blank, None)
    return Overview(sitting) if position is None else Asking(sitting, position)
