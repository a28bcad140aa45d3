"""The wait while a paper is set. The paper is stored only when the whole of it has arrived."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeAlias

from core.dialogs.confirming import cancel
from core.dialogs.piped import with_released_order
from core.dialogs.waiting import failed, retry, working
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Resume, Stay
from core.engine.inputs import Input, JobDone, JobFailed, JobProgress, Pressed, Stopped
from core.engine.screen import HOME, Act, Button, Go, Look, Private, Screen, act, row
from core.engine.text import dim, text
from core.engine.turn import Turn
from core.engine.wording import Wording, phrase, tr
from core.exams.hosting.draft import post, preview
from core.exams.hosting.store import HOSTING, GroupPaper, Setup, as_host
from core.exams.jobs import GONE, SET_PAPER, SET_PRACTICE, PaperOrder, Setback
from core.exams.paper import Paper
from core.exams.sitting.flow import start_sitting
from core.exams.store import EXAMS
from core.exams.wording import title_of
from core.study.cards.card import Owner
from core.study.model.token_caps import has_model
from core.study.people.groups import GROUPS, may_host
from core.study.readings.store import SHELF

SLOW = phrase("This can take a few minutes. You can leave: I will write when it is ready.")
DONE = phrase("That is done.")


@dataclass(frozen=True, slots=True)
class Posting:
    """What becomes of a group's paper. Without a `preview` it is posted unseen."""

    setup: Setup
    due: datetime | None = None
    keys_wait: bool = False
    preview: bool = False


@dataclass(frozen=True, slots=True)
class Commission:
    """A request for a paper, the builder activity it came from, and a group's hours to sit it."""

    order: PaperOrder
    builder: int | None = None
    hours: int = 0
    posting: Posting | None = None

    @property
    def noun(self) -> str:
        return (
            tr("exam", context="activity")
            if self.order.options
            else tr("check", context="activity")
        )


@dataclass(frozen=True, slots=True)
class Generating:
    """The job is running."""

    commission: Commission
    note: str = ""


@dataclass(frozen=True, slots=True)
class Failed:
    """No paper could be made, because of the text or of a fault in the program."""

    commission: Commission
    reason: str


@dataclass(frozen=True, slots=True)
class ModelFailed:
    """The model failed, so a practice paper is offered."""

    commission: Commission
    reason: str


@dataclass(frozen=True, slots=True)
class Over:
    """The paper was set, or the learner gave up."""

    remark: Wording = DONE


State: TypeAlias = Generating | Failed | ModelFailed | Over


class Waiting(Activity[State]):
    """Shows progress, and what to do about a failure."""

    kind = "paper"
    states = State

    def title(self, state: State) -> str:
        return "" if isinstance(state, Over) else state.commission.noun

    def view(self, state: State) -> Screen:
        if isinstance(state, Over):
            return Screen(text(state.remark), (row(HOME),))
        is_exam = state.commission.order.options is not None
        if isinstance(state, Generating):
            slow = None if state.commission.order.practice else dim(SLOW)
            doing = tr("Setting your exam") if is_exam else tr("Setting your check")
            return working(doing, state.note or tr("Reading…"), slow, leave=cancel())
        offered = isinstance(state, ModelFailed)
        again = retry(Act("retry"))
        practice = act(tr("Practice instead"), "practice") if offered else None
        screen = failed(
            tr("The exam could not be set") if is_exam else tr("The check could not be set"),
            f"{state.reason} {tr('Your choices are kept.')}",
            tr("I can make self-marked practice from the text instead.") if offered else None,
            again=again,
            instead=practice,
            leave=cancel(),
        )
        return with_released_order(screen, again, cancel(), practice)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if isinstance(state, Over):
            return Stay(state)
        commission = state.commission
        match given:
            case Pressed("cancel") | Stopped():
                turn.abandon()
                builder = commission.builder
                there = builder and turn.activities.load(builder)
                start = Go("groupexam" if commission.order.group_id else "comprehension")
                return Leave(Over(), Resume(there.id) if there else start)
            case Pressed(name):
                if group_id := commission.order.group_id:
                    as_host(group_id, turn)
                practice = commission.order.practice or name == "practice"
                return Advance(_generating(commission, practice, turn))
            case JobProgress(_, note):
                return Stay(Generating(commission, note))
            case JobFailed(_, reason):
                return Advance(Failed(commission, reason))
            case JobDone():
                return _arrived(commission, SET_PAPER.result(given), turn)
        return Stay(state)


WAITING = Waiting()


def generate(commission: Commission, turn: Turn) -> Destination:
    order = commission.order
    key = ",".join(map(str, order.chapter_ids))
    running = turn.activities.find(WAITING, key, turn.learner_id)
    if (
        running
        and isinstance(running.state, Generating)
        and not (commission.builder or order.group_id)
    ):
        return Resume(running.id)  # a double tap
    by_rule = not (order.chapter_ids and has_model(turn))
    return WAITING.begin(_generating(commission, by_rule, turn), key)


def _generating(commission: Commission, practice: bool, turn: Turn) -> Generating:
    # Trying again keeps the seed, and so whatever a small model has written so far.
    seed = turn.chance.getrandbits(32)
    order = replace(commission.order, practice=practice, seed=commission.order.seed or seed)
    turn.start(SET_PRACTICE if practice else SET_PAPER, order)
    return Generating(replace(commission, order=order))


def _arrived(commission: Commission, result: Paper | Setback, turn: Turn) -> Move[State]:
    order = commission.order
    if isinstance(result, Setback):
        return Advance(ModelFailed(commission, result.reason))
    if not all(map(turn.use(SHELF).entry, order.chapter_ids)):
        return Advance(Failed(commission, str(GONE)))
    owner = Owner(group_id=order.group_id) if order.group_id else Owner(turn.learner_id)
    paper_id = turn.use(EXAMS).add_paper(owner, result, order.chapter_ids)
    if order.group_id:
        return _for_the_group(commission, GroupPaper(paper_id, order.group_id, result), turn)
    return Leave(Over(), start_sitting(paper_id, turn))


def _for_the_group(commission: Commission, exam: GroupPaper, turn: Turn) -> Move[State]:
    place, group = turn.place, turn.use(GROUPS).get(exam.group_id)
    assert place, "a group's exam is set in its channel"
    assert group, "its paper has just been stored"
    posting = commission.posting or Posting(Setup.at(place, commission.hours))
    with turn.speaking_to(place):
        paper = replace(exam.paper, name=title_of(exam.paper), keys_wait=posting.keys_wait)
    exam = replace(exam, paper=paper, setup=posting.setup, deadline=posting.due)
    turn.use(HOSTING).save(exam)
    is_host = may_host(turn, group)  # they were when they asked, which may be long ago
    if is_host and not (posting.preview or (posting.due and posting.due <= turn.now)):
        post(exam, group, turn)
        return Advance(Over(phrase("✅ The exam is set, and posted for the group.")))
    if is_host and not place.public:
        return Leave(Over(), preview(exam, group))
    look = Button(tr("Preview it", context="exam"), Private("hostexam", str(exam.id)), Look.PRIMARY)
    return Leave(
        Over(),
        Screen(
            text(tr("The paper is ready. A host checks it in private, and posts it from there.")),
            (row(look),),
        ),
    )
