"""The phases and screens of a posted exam, as its hosts see it."""

from dataclasses import dataclass
from datetime import datetime
from string import ascii_uppercase
from typing import NamedTuple, TypeAlias

from core.dialogs.confirming import cancel
from core.dialogs.paging import Paging, picker
from core.engine.screen import HOME, Ask, Look, Screen, act, row, rows
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, quote, text
from core.engine.wording import phrase, tr, tr_n
from core.exams.hosting.deadlines import deadline_text, keys_text
from core.exams.hosting.store import Written
from core.exams.hosting.views import deadline_screen, in_full, key_of, neighbours, place_of
from core.exams.marking import Mark, Marker
from core.exams.paper import Paper
from core.exams.sitting.questions import prompt_of
from core.exams.wording import VERDICTS, title_of
from core.study.people.exams import Handin, Result

NAME = 32
ONE_PAGE = Paging()

_BACK = act(phrase("Back"), "back")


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
            body = lines(
                bold(tr("Who gets extra time?")), dim(tr("Pick a member, or type a name."))
            )
            return picker(
                body,
                names,
                paging,
                row(cancel("back")),
                ask=Ask(tr("Type a name", context="of a person")),
            )
        case MovingDeadline(exam, member):
            return _moving(exam, member)


def _closing(exam: Exam) -> str:
    when = deadline_text(exam.deadline, exam.zone)
    return tr("Closes {when}", when=when) if exam.is_open else tr("Closed {when}", when=when)


def _status(state: Status) -> Screen:
    exam, in_class = state.exam, state.size is not None
    handed_in = (
        tr("Handed in: {number} of {total}", number=state.handed_in, total=state.size)
        if in_class
        else tr("Handed in: {number}", number=state.handed_in)
    )
    unseen = tr_n(
        "Not shown, as they have not agreed: {n} member.",
        "Not shown, as they have not agreed: {n} members.",
        state.not_agreed,
    )
    body = paragraphs(
        lines(
            bold(f"📝 {title_of(exam.paper)}"),
            _closing(exam),
            keys_text(exam.paper.keys_wait) if exam.is_open else None,
        ),
        lines(
            bold(handed_in),
            tr("✍️ Answers to mark: {number}", number=state.unchecked) if state.unchecked else None,
            tr("🚩 Flagged questions: {number}", number=state.flagged) if state.flagged else None,
        ),
        lines(*(_member_line(member, exam) for member in state.members), state.paging.label),
        dim(unseen) if state.not_agreed else None,
        None
        if in_class
        else dim(tr("In a club you see no names or answers. /group kind class changes that.")),
    )
    has_written = any(question.format.written for question in exam.paper.questions)
    controls = rows(
        row(
            act(tr("Mark answers"), "answers", Look.PRIMARY) if state.unchecked else None,
            act(tr("Settle flags"), "flags", Look.PRIMARY) if state.flagged else None,
        ),
        state.paging.buttons,
        row(
            act(tr("Questions"), "open:0"),
            act(tr("All answers"), "answers:all")
            if in_class and has_written and state.handed_in
            else None,
        ),
        row(
            act(tr("Deadline"), "deadline"), act(tr("Extra time"), "extra") if state.size else None
        ),
        row(act(tr("Refresh"), f"refresh:{state.paging.number}"), HOME),
    )
    return Screen(body, controls)


def _member_line(member: Member, exam: Exam) -> str:
    name, handin = clip(member.name, NAME), member.handin
    if handin is None or (result := handin.result) is None:
        if handin and handin.deadline > exam.deadline:
            when = deadline_text(handin.deadline, exam.zone)
            return tr("⬜ {name} · has until {when}", name=name, when=when)
        return tr("⬜ {name} · not handed in", name=name)
    facts = (
        f"✅ {name}",
        str(result),
        tr("{points:g} more self-marked", points=result.self_marked) if result.self_marked else "",
        tr("{number} to mark", number=result.unchecked) if result.unchecked else "",
        tr("late", context="handed in") if handin.late else "",
    )
    return " · ".join(filter(None, facts))


def _marking(state: MarkingAnswer) -> Screen:
    paper, position, answer = state.exam.paper, state.written.position, state.written.answer
    question = paper.questions[position]
    body = paragraphs(
        dim(place_of(paper, position), " · ", tr("{number} left to mark", number=state.unchecked)),
        prompt_of(question),
        key_of(question),
        lines(bold(tr("{name} wrote:", name=clip(state.name, NAME))), quote(answer.text)),
        _mark_so_far(answer.mark) if answer.mark else None,
    )
    verdicts = tuple(act(label, f"verdict:{verdict}") for verdict, label in VERDICTS.items())
    moves = row(act(tr("Previous"), "previous"), act(tr("Skip"), "skip"), act(tr("Done"), "back"))
    return Screen(body, (verdicts, moves), media=question.told_picture)


def _mark_so_far(mark: Mark) -> Text:
    verdict = VERDICTS[mark.verdict]
    match mark.by:
        case Marker.SELF:
            line = tr("Their own mark: {verdict}", verdict=verdict)
        case Marker.DISPUTE:
            line = tr(
                "Disputed. The model's mark: {overruled}. Their own: {verdict}",
                overruled=VERDICTS[mark.overruled] if mark.overruled else "–",
                verdict=verdict,
            )
        case Marker.HOST:
            line = tr("A host's mark: {verdict}", verdict=verdict)
        case _:
            line = tr("The model's mark: {verdict}", verdict=verdict)
    return lines(line, dim(f"💬 {mark.feedback}") if mark.feedback else None)


def _reviewing(state: Reviewing) -> Screen:
    paper, position = state.exam.paper, state.position
    question, shown = paper.questions[position], in_full(paper, position)
    if state.rekeying:
        letters = tuple(
            act(ascii_uppercase[at], f"key:{at}") for at in range(len(question.options))
        )
        ask = lines(bold(tr("Which option is right?")), tr("Everybody's answer is marked again."))
        return Screen(paragraphs(shown, ask), (letters, row(cancel(f"open:{position}"))))
    flagged = tr_n("Flagged by {n} member", "Flagged by {n} members", state.flags)
    facts = lines(
        tr("The group scored {score} on it.", score=state.result.percent) if state.result else None,
        text("🚩 ", bold(flagged)) if state.flags else None,
        bold(tr("Left out of everybody's result")) if question.left_out else None,
    )
    controls = rows(
        row(
            act(tr("Keep it", context="a question"), "keep") if state.flags else None,
            act(tr("Count it again"), "count")
            if question.left_out
            else act(tr("Leave it out", context="a question"), "omit"),
            act(tr("Change the key"), "rekey") if question.options else None,
        ),
        neighbours(paper, position),
        row(_BACK),
    )
    return Screen(paragraphs(shown, facts), controls)


def _moving(exam: Exam, member: Member | None) -> Screen:
    back = row(cancel("back"))
    remark = lines(
        _closing(exam), dim(tr("The buttons add to that, or count from now if it has passed."))
    )
    if member:
        return deadline_screen(
            tr("Until when does {name} have?", name=clip(member.name, NAME)),
            remark,
            exam.zone,
            back,
        )
    if exam.is_open:
        close = row(act(tr("Close now"), "close", Look.DANGER))
        return deadline_screen(tr("When does it close?"), remark, exam.zone, close, back)
    seen = tr("⚠️ Members may have seen the keys by now.")
    return deadline_screen(tr("Open it again until when?"), lines(remark, seen), exam.zone, back)
