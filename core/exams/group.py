"""A group's exam: one paper, sat in private by a deadline, and then talked over together."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeAlias

from core.engine.activity import Activity, Advance, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, TimerFired
from core.engine.screen import Button, Look, Private, Screen, act, row
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs
from core.engine.turn import Turn
from core.exams.marking import Score
from core.exams.paper import FILL_THE_GAP, Paper
from core.exams.sitting.flow import open_sitting, start_sitting
from core.exams.store import EXAMS, Tally
from core.exams.wording import chapter_lines, coverage, local_time, name_of
from core.study.people.groups import Group, group_here, may_host

HARDEST = 3
FEWEST_SITTERS = 2  # with fewer, the totals would reveal one member's score
ON_THE_AGENDA = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Open:
    """The exam is open. Knowing its code proves that a learner saw the group's channel."""

    paper_id: int
    code: str
    notice: Text


@dataclass(frozen=True, slots=True)
class Closed:
    """The exam has closed. Its report names nobody."""

    code: str
    report: Text


State: TypeAlias = Open | Closed


class GroupExam(Activity[State]):
    """The paper's notice in the channel, and then its results."""

    kind = "group exam"
    states = State
    shared = True
    too_late = "That exam has closed."

    def slot(self, state: State) -> str:
        return type(state).__name__

    def view(self, state: State) -> Screen:
        door = Private("sit", state.code)
        if isinstance(state, Closed):
            return Screen(state.report, (row(Button("My paper", door)),))
        sit = Button("Sit the exam", door, Look.PRIMARY)
        return Screen(state.notice, (row(sit, act("Close now", "close")),))

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if isinstance(state, Closed) or not isinstance(given, Pressed | TimerFired):
            return Stay(state)
        store = turn.use(EXAMS)
        if isinstance(given, Pressed):
            if not may_host(turn, group_here(turn)):
                turn.toast("Only a host can close the exam.")
                return Stay(state)
            store.publish(state.paper_id, state.code, turn.now)
        tally = store.tally(state.paper_id)
        return Advance(Closed(state.code, _report(tally))) if tally else Stay(state)


GROUP_EXAM = GroupExam()


def hosted_group(turn: Turn) -> Group:
    group = group_here(turn)
    if not may_host(turn, group):
        raise Refusal("Only a host can set the group's exam. /exam builds one of your own.")
    return group


def announce(paper_id: int, paper: Paper, deadline: datetime, turn: Turn) -> None:
    assert turn.place, "a group's exam is set in its channel"
    code = secrets.token_hex(8)
    turn.use(EXAMS).publish(paper_id, code, deadline)
    minutes = f", about {paper.options.minutes}" if paper.options else ""
    notice = paragraphs(
        lines(bold("📝 Group exam"), name_of(paper), f"{len(paper.questions)} questions{minutes}"),
        chapter_lines(paper),
        lines(
            f"Closes {local_time(deadline, turn)}.",
            dim("You sit it in private. The group sees only everyone's scores taken together."),
        ),
    )
    turn.set_timer("deadline", deadline)
    turn.launch(GROUP_EXAM.begin(Open(paper_id, code, notice)), turn.place)


def sit(code: str, turn: Turn) -> Destination:
    store = turn.use(EXAMS)
    paper_id = store.paper_with(code)
    if paper_id is None:
        raise Refusal("That exam is no longer there. Open it from its notice in the group.")
    sitting_id = store.first_sitting(paper_id, turn.learner_id)
    return open_sitting(sitting_id, turn) if sitting_id else start_sitting(paper_id, turn)


def agenda_section(group_id: int, turn: Turn) -> Text:
    store = turn.use(EXAMS)
    paper_id = store.last_closed(group_id, turn.now - ON_THE_AGENDA, turn.now)
    tally = store.tally(paper_id) if paper_id else None
    hardest = _hardest(tally) if tally and tally.sitters >= FEWEST_SITTERS else ()
    return (
        lines(bold(f"From the exam on {coverage(tally.paper)}"), hardest)
        if tally and hardest
        else ()
    )


def _report(tally: Tally) -> Text:
    paper = tally.paper
    heading = lines(bold("📝 Group exam results"), f"{name_of(paper)} · {coverage(paper)}")
    if not tally.sitters:
        return paragraphs(heading, "Nobody handed it in before it closed.")
    if tally.sitters < FEWEST_SITTERS:
        return paragraphs(heading, "Only one member sat it, so the scores stay private.")
    sections = dict.fromkeys((question.section for question in paper.questions), Score())
    for question, score in zip(paper.questions, tally.scores, strict=True):
        sections[question.section] += score
    overall = (
        f"{count(tally.sitters, 'member')} sat it: {sum(tally.scores, Score()).percent} overall"
    )
    scores = (f"{section.capitalize()}: {score.percent}" for section, score in sections.items())
    hardest = _hardest(tally)
    return paragraphs(
        heading,
        lines(bold(overall), *scores),
        lines(bold("Hardest, and now on the agenda"), hardest) if hardest else None,
    )


def _hardest(tally: Tally) -> Text:
    missed = [
        (score, question.prompt.removeprefix(FILL_THE_GAP))
        for question, score in zip(tally.paper.questions, tally.scores, strict=True)
        if score.points < score.out_of
    ]
    missed.sort(key=lambda item: item[0].points / item[0].out_of)
    return lines(
        *(f"• {clip(prompt, 300)} ({score.percent} right)" for score, prompt in missed[:HARDEST])
    )
