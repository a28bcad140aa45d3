"""The phases and screens of a posted exam, as its hosts see it."""

from dataclasses import dataclass
from datetime import datetime
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from core.dialogs.confirming import cancel
from core.dialogs.paging import Paging, picker
from core.engine.screen import HOME, Ask, Look, Screen, act, row, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, quote, text
from core.exams.hosting.deadlines import deadline_text, keys_text
from core.exams.hosting.store import Written
from core.exams.hosting.views import deadline_screen, in_full, key_of, neighbours
from core.exams.marking import Mark, Marker, Verdict
from core.exams.paper import Paper
from core.exams.sitting.questions import prompt_of
from core.exams.wording import title_of
from core.study.people.exams import Handin, Result

NAME = 32
ONE_PAGE = Paging()

_BACK = act("Back", "back")
_VERDICTS = {Verdict.RIGHT: "Right", Verdict.PARTLY: "Partly", Verdict.WRONG: "Wrong"}
_MARKS = {
    Marker.MODEL: "The model's mark: {verdict}",
    Marker.SELF: "Their own mark: {verdict}",
    Marker.DISPUTE: "Disputed. The model's mark: {overruled}. Their own: {verdict}",
    Marker.HOST: "A host's mark: {verdict}",
}


@dataclass(frozen=True, slots=True)
class Exam:
    """A copy of the stored exam, only to draw a screen."""

    id: int
    paper: Paper
    deadline: datetime
    zone: str
    is_open: bool


class Member(NamedTuple):
    """A member of a class who has agreed that its hosts see their work."""

    id: int
    name: str
    handin: Handin | None = None


@dataclass(frozen=True, slots=True)
class Status:
    """Who has handed in, and what waits for a host. A club has no `members` and no `size`."""

    exam: Exam
    handed_in: int
    flagged: int
    size: int | None = None
    members: tuple[Member, ...] = ()
    paging: Paging = ONE_PAGE
    unchecked: int = 0
    not_agreed: int = 0


@dataclass(frozen=True, slots=True)
class MarkingAnswer:
    """One written answer. With `checked_too`, the host goes through the marked ones as well."""

    exam: Exam
    written: Written
    name: str
    unchecked: int
    checked_too: bool


@dataclass(frozen=True, slots=True)
class Reviewing:
    """One question, with its flags and, once the channel has the results, the group's own."""

    exam: Exam
    position: int
    flags: int
    result: Result | None = None
    rekeying: bool = False


@dataclass(frozen=True, slots=True)
class ChoosingMember:
    """Choosing who gets extra time."""

    exam: Exam
    members: tuple[Member, ...]
    paging: Paging


@dataclass(frozen=True, slots=True)
class MovingDeadline:
    """Asking for the new deadline of one member, or of everybody."""

    exam: Exam
    member: Member | None = None


State: TypeAlias = Status | MarkingAnswer | Reviewing | ChoosingMember | MovingDeadline


def view(state: State) -> Screen:
    match state:
        case Status():
            return _status(state)
        case MarkingAnswer():
            return _marking(state)
        case Reviewing():
            return _reviewing(state)
        case ChoosingMember(_, members, paging):
            names = (act(clip(one.name, NAME), f"member:{one.id}") for one in members)
            body = lines(bold("Who gets extra time?"), dim("Pick a member, or type a name."))
            return picker(body, names, paging, row(cancel("back")), ask=Ask("Type a name"))
        case MovingDeadline(exam, member):
            return _moving(exam, member)


def _closing(exam: Exam) -> str:
    when = deadline_text(exam.deadline, exam.zone)
    return f"Closes {when}" if exam.is_open else f"Closed {when}"


def _status(state: Status) -> Screen:
    exam, in_class = state.exam, state.size is not None
    body = paragraphs(
        lines(
            bold(f"📝 {title_of(exam.paper)}"),
            _closing(exam),
            keys_text(exam.paper.keys_wait) if exam.is_open else None,
        ),
        lines(
            bold(f"Handed in: {state.handed_in}" + f" of {state.size}" * in_class),
            f"✍️ Answers to mark: {state.unchecked}" if state.unchecked else None,
            f"🚩 Flagged questions: {state.flagged}" if state.flagged else None,
        ),
        lines(*(_member_line(member, exam) for member in state.members), state.paging.label),
        dim(f"Not shown, as they have not agreed: {count(state.not_agreed, 'member')}.")
        if state.not_agreed
        else None,
        None
        if in_class
        else dim("In a club you see no names or answers. /group kind class changes that."),
    )
    has_written = any(question.format.written for question in exam.paper.questions)
    controls = rows(
        row(
            act("Mark answers", "answers", Look.PRIMARY) if state.unchecked else None,
            act("Settle flags", "flags", Look.PRIMARY) if state.flagged else None,
        ),
        state.paging.buttons,
        row(
            act("Questions", "open:0"),
            act("All answers", "answers:all")
            if in_class and has_written and state.handed_in
            else None,
        ),
        row(act("Deadline", "deadline"), act("Extra time", "extra") if state.size else None),
        row(act("Refresh", f"refresh:{state.paging.number}"), HOME),
    )
    return Screen(body, controls)


def _member_line(member: Member, exam: Exam) -> str:
    name, handin = clip(member.name, NAME), member.handin
    if handin is None or (result := handin.result) is None:
        if handin and handin.deadline > exam.deadline:
            return f"⬜ {name} · has until {deadline_text(handin.deadline, exam.zone)}"
        return f"⬜ {name} · not handed in"
    own = f"{result.self_marked:g} more self-marked" if result.self_marked else ""
    unchecked = f"{result.unchecked} to mark" if result.unchecked else ""
    return " · ".join(
        filter(None, (f"✅ {name}", str(result), own, unchecked, "late" * handin.late))
    )


def _marking(state: MarkingAnswer) -> Screen:
    paper, position, answer = state.exam.paper, state.written.position, state.written.answer
    question = paper.questions[position]
    body = paragraphs(
        dim(f"Question {position + 1} of {len(paper.questions)} · {state.unchecked} left to mark"),
        prompt_of(question),
        key_of(question),
        lines(bold(f"{clip(state.name, NAME)} wrote:"), quote(answer.text)),
        _mark_so_far(answer.mark) if answer.mark else None,
    )
    verdicts = tuple(act(label, f"verdict:{verdict}") for verdict, label in _VERDICTS.items())
    moves = row(act("Previous", "previous"), act("Skip", "skip"), act("Done", "back"))
    return Screen(body, (verdicts, moves), media=question.told_picture)


def _mark_so_far(mark: Mark) -> Text:
    overruled = _VERDICTS[mark.overruled] if mark.overruled else "–"
    line = _MARKS[mark.by].format(verdict=_VERDICTS[mark.verdict], overruled=overruled)
    return lines(line, dim(f"💬 {mark.feedback}") if mark.feedback else None)


def _reviewing(state: Reviewing) -> Screen:
    paper, position = state.exam.paper, state.position
    question, shown = paper.questions[position], in_full(paper, position)
    if state.rekeying:
        letters = tuple(
            act(ascii_uppercase[at], f"key:{at}") for at in range(len(question.options))
        )
        ask = lines(bold("Which option is right?"), "Everybody's answer is marked again.")
        return Screen(paragraphs(shown, ask), (letters, row(cancel(f"open:{position}"))))
    facts = lines(
        f"The group scored {state.result.percent} on it." if state.result else None,
        text("🚩 ", bold(f"Flagged by {count(state.flags, 'member')}")) if state.flags else None,
        bold("Left out of everybody's result") if question.left_out else None,
    )
    controls = rows(
        row(
            act("Keep it", "keep") if state.flags else None,
            act("Count it again", "count") if question.left_out else act("Leave it out", "omit"),
            act("Change the key", "rekey") if question.options else None,
        ),
        neighbours(paper, position),
        row(_BACK),
    )
    return Screen(paragraphs(shown, facts), controls)


def _moving(exam: Exam, member: Member | None) -> Screen:
    back = row(cancel("back"))
    remark = lines(
        _closing(exam), dim("The buttons add to that, or count from now if it has passed.")
    )
    if member:
        return deadline_screen(
            f"Until when does {clip(member.name, NAME)} have?", remark, exam.zone, back
        )
    if exam.is_open:
        close = row(act("Close now", "close", Look.DANGER))
        return deadline_screen("When does it close?", remark, exam.zone, close, back)
    seen = "⚠️ Members may have seen the keys by now."
    return deadline_screen("Open it again until when?", lines(remark, seen), exam.zone, back)
