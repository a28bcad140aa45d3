"""A host previews a group's paper in private, changes it and posts it. Each change is stored."""

from dataclasses import replace
from datetime import timedelta

from core.engine.activity import Activity, Advance, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Stopped, Typed
from core.engine.screen import Go, Screen
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.hosting import editing
from core.exams.hosting.draft_views import (
    PAGE,
    Discarding,
    Draft,
    Field,
    Finished,
    Inspecting,
    Listing,
    Replacing,
    State,
    Typing,
    view,
)
from core.exams.hosting.notice import announce
from core.exams.hosting.store import HOSTING, GroupPaper, as_host
from core.exams.jobs import SET_PRACTICE, PaperOrder
from core.exams.paper import Paper, Question
from core.study.people.groups import Group
from core.study.time.dates import read_deadline

LONGEST_NAME = 60
MOST_DROPPED = 50


class Drafting(Activity[State]):
    """The host's preview."""

    kind = "exam draft"
    states = State

    def view(self, state: State) -> Screen:
        return view(state)

    def title(self, state: State) -> str:
        return "" if isinstance(state, Finished) else tr("exam draft")

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if isinstance(state, Finished):
            return Stay(state)
        exam = turn.use(HOSTING).paper(state.draft.exam.id, lock=True)
        if exam is None or exam.code:
            turn.note(
                tr("⚠️ That draft has been posted or discarded since, so nothing was changed.")
            )
            return Advance(Finished())
        if isinstance(given, Stopped):
            turn.abandon()
            turn.note(tr("The draft is saved."))
            return Advance(Finished())
        if exam != state.draft.exam:
            if turn.sender:
                as_host(exam.group_id, turn)  # a former host may be about to sit it
            turn.note(tr("⚠️ The draft has changed since that screen. This is how it stands now."))
            return Advance(Listing(Draft(exam, state.draft.zone)))
        if isinstance(state, Replacing) and isinstance(given, JobDone | JobFailed):
            return Advance(_replaced(state.draft, given, turn))
        if not isinstance(given, Pressed | Typed):
            return Stay(state)
        group = as_host(exam.group_id, turn)
        draft = replace(state.draft, zone=group.zone)
        if isinstance(given, Pressed):
            return _pressed(draft, given, group, turn)
        return (
            Advance(_typed(draft, state.field, given.text, turn))
            if isinstance(state, Typing)
            else Stay(state)
        )


DRAFTING = Drafting()


def preview(exam: GroupPaper, group: Group) -> Destination:
    return DRAFTING.begin(Listing(Draft(exam, group.zone)), str(exam.id))


def post(exam: GroupPaper, group: Group, turn: Turn) -> None:
    assert exam.setup, "a draft knows its channel"
    deadline = exam.deadline or turn.now + timedelta(hours=exam.setup.hours)
    if deadline <= turn.now:
        raise Refusal(tr("Its deadline has passed. Set another before you post it."))
    turn.use(HOSTING).save(replace(exam, setup=replace(exam.setup, dropped=())))
    announce(exam.id, exam.paper, deadline, turn, exam.setup.place(group))


def _pressed(draft: Draft, given: Pressed, group: Group, turn: Turn) -> Move[State]:
    exam, paper = draft.exam, draft.exam.paper
    match given:
        case Pressed("open", position):
            turn.abandon()
            return Advance(Inspecting(replace(draft, position=int(position))))
        case Pressed("page", page):
            draft = replace(draft, position=int(page) * PAGE)
        case Pressed("type", field):
            return Advance(Typing(draft, Field(field)))
        case Pressed("keys", when):
            draft = _with_paper(draft, replace(paper, keys_wait=when == "wait"), turn)
        case Pressed("hours", hours):
            setup = replace(draft.setup, hours=int(hours))
            draft = _saved(draft, replace(exam, setup=setup, deadline=None), turn)
        case Pressed("drop"):
            turn.note(tr("✅ Dropped question {number}.", number=draft.position + 1))
            draft = _swapped(draft, turn)
        case Pressed("restore"):
            *rest, last = draft.setup.dropped
            exam = replace(exam, setup=replace(draft.setup, dropped=tuple(rest)))
            return Advance(_added(replace(draft, exam=exam), last, turn))
        case Pressed("replace"):
            turn.start(SET_PRACTICE, _order_for_another(draft, group, turn))
            return Advance(Replacing(draft))
        case Pressed("discard"):
            return Advance(Discarding(draft))
        case Pressed("delete"):
            turn.use(HOSTING).discard(exam.id)
            turn.note(tr("✅ Discarded.", context="a draft"))
            return Advance(Finished())
        case Pressed("post"):
            post(exam, group, turn)
            turn.note(tr("✅ The exam is posted for the group."))
            return Leave(Finished(), Go("hostexam", str(exam.id)))
    return Advance(Listing(draft))


def _typed(draft: Draft, field: Field, typed: str, turn: Turn) -> State:
    paper = draft.exam.paper
    match field:
        case Field.NAME:
            return Listing(_with_paper(draft, replace(paper, name=clip(typed, LONGEST_NAME)), turn))
        case Field.DEADLINE:
            deadline = read_deadline(typed, turn.now, draft.zone)
            return Listing(_saved(draft, replace(draft.exam, deadline=deadline), turn))
        case Field.QUESTION:
            return _added(draft, editing.written_by_host(typed, turn.chance), turn)
        case Field.PROMPT:
            question = editing.reworded(draft.question, typed)
        case Field.ANSWERS:
            question = editing.with_answers(draft.question, typed, turn.chance)
    return Inspecting(_with_paper(draft, editing.put(paper, draft.position, question), turn))


def _order_for_another(draft: Draft, group: Group, turn: Turn) -> PaperOrder:
    exam = draft.exam
    return PaperOrder(
        tuple(key or 0 for key in turn.use(HOSTING).chapter_ids(exam.id)),
        group_id=exam.group_id,
        practice=True,
        seed=turn.chance.getrandbits(32),
        cards=draft.setup.cards,
        instead_of=draft.question,
        avoid=(*exam.paper.questions, *draft.setup.dropped),
        language=turn.language_of(draft.setup.place(group)),
    )


def _replaced(draft: Draft, given: JobDone | JobFailed, turn: Turn) -> State:
    found = SET_PRACTICE.result(given) if isinstance(given, JobDone) else given
    if not isinstance(found, Paper):
        turn.note(f"⚠️ {found.reason}")
        return Inspecting(draft)
    turn.note(tr("✅ Replaced.", context="a question"))
    return Inspecting(_swapped(draft, turn, *found.questions))


def _swapped(draft: Draft, turn: Turn, *questions: Question) -> Draft:
    """Put these in place of the question in hand, which is kept so that it can be put back."""
    paper = editing.put(draft.exam.paper, draft.position, *questions)
    setup = replace(draft.setup, dropped=(*draft.setup.dropped, draft.question)[-MOST_DROPPED:])
    draft = replace(draft, position=min(draft.position, len(paper.questions) - 1))
    return _saved(draft, replace(draft.exam, paper=paper, setup=setup), turn)


def _added(draft: Draft, question: Question, turn: Turn) -> State:
    paper, position = editing.added(draft.exam.paper, question)
    turn.note(tr("✅ Added.", context="a question"))
    return Inspecting(_with_paper(replace(draft, position=position), paper, turn))


def _with_paper(draft: Draft, paper: Paper, turn: Turn) -> Draft:
    return _saved(draft, replace(draft.exam, paper=paper), turn)


def _saved(draft: Draft, exam: GroupPaper, turn: Turn) -> Draft:
    turn.use(HOSTING).save(exam)
    return replace(draft, exam=exam)
