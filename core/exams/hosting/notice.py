"""An exam in its group's channel: the notice while it is open, and then the results."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TypeAlias

from core.engine.activity import Activity, Advance, Leave, Move, Stay
from core.engine.delivery import Delivery, Priority
from core.engine.events import Place
from core.engine.inputs import Input, Pressed, Resumed, TimerFired
from core.engine.navigation import wake
from core.engine.screen import Button, Go, Look, Private, Screen, act, row
from core.engine.text import Text, bold, dim, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Task
from core.exams.hosting.deadlines import deadline_text
from core.exams.hosting.results import report
from core.exams.hosting.store import HOSTING, GroupPaper, as_host, ends_at
from core.exams.paper import Paper
from core.exams.store import EXAMS
from core.exams.wording import chapter_lines, size_of, title_of
from core.study.people.exams import AFTER_EXAM_CHANGE, GROUP_EXAMS, move_deadline
from core.study.people.groups import GROUPS, Group, may_host

_FOR_HOSTS = act(phrase("For hosts"), "host")


@dataclass(frozen=True, slots=True)
class Open:
    """The exam is open. Knowing its code proves that a learner saw the group's channel."""

    paper_id: int
    code: str
    notice: Text
    deadline: datetime | None = None  # as the notice gives it
    moves: int = 0  # each new deadline is a new message


@dataclass(frozen=True, slots=True)
class Closed:
    """The exam has closed. Its report names nobody."""

    code: str
    report: Text
    moves: int = 0


State: TypeAlias = Open | Closed


class GroupExam(Activity[State]):
    """The paper's notice in the channel, and then its results. Both follow the stored exam."""

    kind = "group exam"
    states = State
    shared = True
    too_late = phrase("That notice is out of date. A later one follows it.")

    def slot(self, state: State) -> str:
        return f"{type(state).__name__}{state.moves or ''}"

    def title(self, state: State) -> str:
        return tr("group exam") if isinstance(state, Open) else ""  # a titled one is never pruned

    def view(self, state: State) -> Screen:
        door = Private("sit", state.code)
        if isinstance(state, Closed):
            return Screen(state.report, (row(Button(tr("My paper"), door), _FOR_HOSTS),))
        sit = Button(tr("Sit the exam"), door, Look.PRIMARY)
        return Screen(state.notice, (row(sit), row(act(tr("Close now"), "close"), _FOR_HOSTS)))

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if not isinstance(given, Pressed | TimerFired | Resumed):
            return Stay(state)
        paper_id = turn.use(EXAMS).paper_with(state.code)
        exam = turn.use(HOSTING).paper(paper_id) if paper_id else None
        group = turn.use(GROUPS).get(exam.group_id) if exam else None
        if not (exam and exam.deadline and group):
            return Stay(state)
        deadline = exam.deadline
        if isinstance(given, Pressed):
            if not may_host(turn, group):
                turn.toast(tr("Only a host can do that."))
                return Stay(state)
            if given.name == "host":
                as_host(group.id, turn)  # so that a private chat knows it too
                return Leave(state, Go("hostexam", str(exam.id)))
            deadline = min(deadline, turn.now)
            move_deadline(exam.id, deadline, turn)
        with turn.speaking_to(turn.place):  # the channel's language, whoever pressed
            return _follow(state, exam, deadline, group, turn)


def _follow(
    state: State, exam: GroupPaper, deadline: datetime, group: Group, turn: Turn
) -> Move[State]:
    """Word the notice or the results afresh, from the stored exam."""
    if deadline > turn.now:
        notice = _notice(exam.paper, deadline, group)
        if isinstance(state, Open) and state.deadline == deadline:
            return Stay(replace(state, notice=notice))
        _withdraw(state, exam.paper, tr("The deadline has moved. A new notice follows."), turn)
        turn.set_timer("deadline", deadline)
        return Advance(Open(exam.id, state.code, notice, deadline, state.moves + 1))
    if (end := ends_at(exam.id, deadline, turn)) > turn.now:
        turn.set_timer("deadline", end)
    tally = turn.use(EXAMS).tally(exam.id)
    assert tally, "the paper has just been read"
    results = report(tally, is_class=group.is_class, is_over=end <= turn.now)
    remark = tr("Closed {when}.", when=deadline_text(deadline, group.zone))
    _withdraw(state, exam.paper, remark, turn)
    closed = Closed(state.code, results, state.moves)
    return Advance(closed) if isinstance(state, Open) else Stay(closed)


GROUP_EXAM = GroupExam()


def announce(
    paper_id: int, paper: Paper, deadline: datetime, turn: Turn, place: Place | None = None
) -> None:
    """Post the exam in a channel of its group, by default the turn's own."""
    place, code = place or turn.place, secrets.token_hex(8)
    assert place, "a group's exam is set in its channel"
    turn.use(EXAMS).publish(paper_id, code, deadline)
    _launch(Open(paper_id, code, (), deadline), paper, place, turn)
    for tell in turn.all(AFTER_EXAM_CHANGE):
        tell(paper_id, turn)


def redraw(paper_id: int, turn: Turn, after: timedelta = timedelta()) -> None:
    """Bring the channel's message in line with the stored exam, in a turn of its own."""
    key = f"exam notice:{paper_id}:{after.seconds}"
    turn.schedule_for(None, REDRAW, paper_id, turn.now + after, key)


def redraw_open(group_id: int, turn: Turn) -> None:
    for exam in turn.use(GROUP_EXAMS).of_group(group_id):
        if exam.deadline > turn.now:
            redraw(exam.id, turn)


def _redraw(paper_id: int, turn: Turn) -> None:
    exam = turn.use(HOSTING).paper(paper_id)
    if not (exam and exam.code and exam.deadline):
        return
    found = turn.activities.find(GROUP_EXAM, exam.code, None)
    if live := found and turn.activities.load(found.id):
        wake(live, Resumed(), turn)
    elif exam.setup and exam.deadline > turn.now and (group := turn.use(GROUPS).get(exam.group_id)):
        # It was opened again so long after its close that the old notice has been pruned.
        _launch(
            Open(exam.id, exam.code, (), exam.deadline), exam.paper, exam.setup.place(group), turn
        )


REDRAW = Task("redraw exam notice", int, _redraw)


def _launch(state: Open, paper: Paper, place: Place, turn: Turn) -> None:
    assert state.deadline, "only a notice of the first release lacks one"
    with turn.speaking_to(place):
        notice = _notice(paper, state.deadline, turn.use(GROUPS).ensure(place))
    turn.set_timer("deadline", state.deadline)
    turn.launch(GROUP_EXAM.begin(replace(state, notice=notice), state.code), place)


def _notice(paper: Paper, deadline: datetime, group: Group) -> Text:
    size = size_of(len(paper.questions))
    privacy = (
        tr(
            "You sit it in private. The hosts see your paper if you have joined the class "
            "and agreed."
        )
        if group.is_class
        else tr("You sit it in private. The group sees only everyone's scores taken together.")
    )
    return paragraphs(
        lines(
            bold(tr("📝 Group exam")),
            title_of(paper),
            tr("{questions}, about {time}", questions=size, time=paper.minutes)
            if paper.minutes
            else size,
        ),
        chapter_lines(paper),
        lines(
            tr("Closes {when}.", when=deadline_text(deadline, group.zone)),
            tr("The keys and your marks come after that.") if paper.keys_wait else None,
            dim(privacy),
        ),
    )


def _withdraw(state: State, paper: Paper, remark: str, turn: Turn) -> None:
    """Edit an open notice that a new message is about to follow."""
    if isinstance(state, Open) and (live := turn.activities.load(turn.activity_id)):
        body = lines(bold(tr("📝 Group exam")), title_of(paper), remark)
        screen = Screen(body, (row(Button(tr("My paper"), Private("sit", state.code))),))
        slot = turn.slot(live.id, GROUP_EXAM.slot(state))
        turn.send(Delivery(live.saved.place, screen, Priority.URGENT, slot))
