"""A host's private page of a posted exam: who has handed in, marking, flags and deadlines.

Names and answers are those of a class's members who have agreed, checked again at every press.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from core.dialogs.paging import number_in, page_of, picker
from core.engine.activity import Activity, Advance, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import HOME, Go, Screen, go, row
from core.engine.text import bold, clip, text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.hosting import editing
from core.exams.hosting.deadlines import day_text, deadline_text
from core.exams.hosting.draft import preview
from core.exams.hosting.notice import redraw
from core.exams.hosting.posted_views import (
    ChoosingMember,
    Exam,
    MarkingAnswer,
    Member,
    MovingDeadline,
    Reviewing,
    State,
    Status,
    view,
)
from core.exams.hosting.results import FEWEST_SITTERS
from core.exams.hosting.store import HOSTING, as_host, hosted_paper
from core.exams.marking import Verdict
from core.exams.paper import Question
from core.exams.store import EXAMS
from core.exams.wording import title_of
from core.study.people.exams import GROUP_EXAMS, Handin, move_deadline
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import GROUPS
from core.study.time.dates import read_deadline

MEMBERS_A_PAGE = 20
MOST_LISTED = 64
START = (-1, 0)  # before the key of any answer


class _Visit:
    """One press by a host, on the exam as it is now."""

    def __init__(self, paper_id: int, turn: Turn) -> None:
        self.turn, self.store = turn, turn.use(HOSTING)
        self.stored, self.group = hosted_paper(paper_id, turn)

    @property
    def exam(self) -> Exam:
        paper_id, paper, deadline = self.stored.id, self.stored.paper, self.stored.deadline
        assert deadline, "a posted exam has one"
        return Exam(paper_id, paper, deadline, self.group.zone, deadline > self.turn.now)

    @cached_property
    def names(self) -> dict[int, str]:
        """Of the members whose work the host may see."""
        agreed = self.turn.use(GROUPS).agreed(self.group.id)
        return {
            key: name or tr("A member") for key, name in self._everybody.items() if key in agreed
        }

    @cached_property
    def _everybody(self) -> dict[int, str]:
        return self.store.names(self.group.id)

    @cached_property
    def handins(self) -> dict[int, Handin]:
        return self.turn.use(GROUP_EXAMS).results(self.stored.id)

    @property
    def members(self) -> list[Member]:
        """Those who have not handed in come first."""
        members = [Member(key, name, self.handins.get(key)) for key, name in self.names.items()]
        return sorted(members, key=lambda one: (_is_in(one.handin), one.name.casefold(), one.id))

    @property
    def unchecked(self) -> int:
        results = (handin.result for key, handin in self.handins.items() if key in self.names)
        return sum(result.unchecked for result in results if result)

    @property
    def flags(self) -> dict[int, int]:
        questions, flags = self.stored.paper.questions, self.store.flags(self.stored.id)
        return {at: times for at, times in flags.items() if not questions[at].left_out}

    def status(self, page: int = 0) -> Status:
        if not self.group.is_class:
            return Status(self.exam, sum(map(_is_in, self.handins.values())), len(self.flags))
        members = self.members
        shown, paging = page_of(members, page, MEMBERS_A_PAGE)
        handed_in = sum(_is_in(member.handin) for member in members)
        unseen = len(self._everybody.keys() - self.names.keys() - {self.turn.learner_id})
        return Status(
            self.exam,
            handed_in,
            len(self.flags),
            len(members),
            shown,
            paging,
            self.unchecked,
            unseen,
        )

    def answer(
        self, beyond: tuple[int, int], checked_too: bool, back: bool = False
    ) -> MarkingAnswer | None:
        written = self.store.written(
            self.stored, self.names, beyond, checked_too=checked_too or back, backwards=back
        )
        if written is None:
            return None
        return MarkingAnswer(
            self.exam, written, self.names[written.learner_id], self.unchecked, checked_too
        )

    def question(self, position: int) -> Reviewing:
        tally = None if self.exam.is_open else self.turn.use(EXAMS).tally(self.stored.id)
        result = tally.results[position] if tally and tally.sitters >= FEWEST_SITTERS else None
        shown = result if result and result.out_of and not result.unchecked else None
        return Reviewing(self.exam, position, self.flags.get(position, 0), shown)

    def next_flag(self) -> State:
        return self.question(min(flags)) if (flags := self.flags) else self.status()

    def change(self, position: int, question: Question) -> None:
        self.stored = replace(self.stored, paper=editing.put(self.stored.paper, position, question))
        self.store.save(self.stored)
        redraw(self.stored.id, self.turn)


class HostedExam(Activity[State]):
    """The host's page."""

    kind = "hosted exam"
    states = State

    def view(self, state: State) -> Screen:
        return view(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if not isinstance(given, Pressed | Typed):
            return Stay(state)
        visit = _Visit(state.exam.id, turn)
        match state, given:
            case _, Pressed("back"):
                return Advance(visit.status())
            case _, Pressed("open", position):
                return Advance(visit.question(int(position)))
            case Status(), Pressed(name, value):
                return Advance(_from_status(name, value, visit))
            case MarkingAnswer() as marking, Pressed(name, value):
                return Advance(_mark(marking, name, value, visit))
            case Reviewing() as reviewing, Pressed(name, value):
                return Advance(_settle(reviewing, name, value, visit))
            case ChoosingMember(), _:
                return Advance(_choose_member(given, visit))
            case MovingDeadline(_, member), _:
                _move(member, given, visit)
                return Advance(_Visit(state.exam.id, turn).status())
        return Stay(state)


HOSTED_EXAM = HostedExam()


def host_exam(args: str, turn: Turn) -> Destination:
    """Open a draft or a posted exam by its id or, with "of GROUP PAGE", list a group's."""
    first, group_id, page = (*args.split(), "", "", "")[:3]
    if first == "of":
        return _listing(number_in(group_id), number_in(page), turn)
    visit = _Visit(number_in(first), turn)
    if visit.stored.code is None:
        return preview(visit.stored, visit.group)
    return HOSTED_EXAM.begin(visit.status())


def _listing(group_id: int, page: int, turn: Turn) -> Screen:
    group = as_host(group_id, turn)
    shown, paging = page_of(turn.use(HOSTING).papers(group.id, MOST_LISTED), page)
    options = []
    for exam in shown:
        name = clip(title_of(exam.paper), 36)
        when = (
            day_text(exam.deadline, group.zone)
            if exam.code and exam.deadline
            else tr("draft", context="noun")
        )
        options.append(go(f"{name} · {when}", "hostexam", str(exam.id)))
    turns = paging.buttons_to(lambda to: Go("hostexam", f"of {group.id} {to}"))
    heading = bold(tr("📝 The exams of {group}", group=clip(group.title, 60)))
    return picker(heading, options, paging, row(HOME), turns=turns)


def _is_in(handin: Handin | None) -> bool:
    return bool(handin and handin.submitted_at)


def _from_status(name: str, value: str, visit: _Visit) -> State:
    match name:
        case "answers":
            return visit.answer(START, checked_too=value == "all") or visit.status()
        case "flags":
            return visit.next_flag()
        case "deadline":
            return MovingDeadline(visit.exam)
        case "extra":
            return ChoosingMember(visit.exam, *page_of(visit.members, 0))
    return visit.status(int(value))


def _mark(state: MarkingAnswer, name: str, verdict: str, visit: _Visit) -> State:
    written = state.written
    if name == "previous":
        if earlier := visit.answer(written.key, state.checked_too, back=True):
            return earlier
        visit.turn.toast(tr("That is the first answer."))
        return state if written.learner_id in visit.names else visit.status()
    if name == "verdict" and written.learner_id in visit.names:
        visit.store.set_mark(written.sitting_id, written.position, Verdict(verdict))
        redraw(visit.stored.id, visit.turn)
    return visit.answer(written.key, state.checked_too) or visit.status()


def _settle(state: Reviewing, name: str, value: str, visit: _Visit) -> State:
    paper_id, position, turn = visit.stored.id, state.position, visit.turn
    question = visit.stored.paper.questions[position]
    match name:
        case "rekey":
            return replace(state, rekeying=True)
        case "key":
            key = question.options[int(value)]
            visit.change(position, replace(question, answer=key))
            visit.store.mark_again(paper_id, position, key)
            visit.store.clear_flags(paper_id, position)
            turn.note(
                tr("✅ Question {number} is marked again by its new key.", number=position + 1)
            )
        case "keep":
            visit.store.clear_flags(paper_id, position)
            turn.note(tr("✅ Question {number} stays as it is.", number=position + 1))
        case "omit":
            visit.change(position, replace(question, left_out=True))
            turn.note(tr("✅ Question {number} counts for nobody.", number=position + 1))
        case "count":
            visit.change(position, replace(question, left_out=False))
    return visit.next_flag() if state.flags else visit.question(position)


def _choose_member(given: Pressed | Typed, visit: _Visit) -> State:
    members = visit.members
    if isinstance(given, Typed):
        wanted = given.text.casefold()
        found = [one for one in members if wanted == one.name.casefold()]
        found = found or [one for one in members if wanted in one.name.casefold()]
    elif given.name == "page":
        return ChoosingMember(visit.exam, *page_of(members, int(given.value)))
    else:
        found = [one for one in members if str(one.id) == given.value]
    if not found:
        raise Refusal(tr("No member who has agreed goes by that name. Pick one from the list."))
    if len(found) == 1:
        return MovingDeadline(visit.exam, found[0])
    return ChoosingMember(visit.exam, *page_of(found, 0, min(len(found), MEMBERS_A_PAGE)))


def _move(member: Member | None, given: Pressed | Typed, visit: _Visit) -> None:
    exam, turn = visit.exam, visit.turn
    deadline = _new_deadline(exam, given, turn.now)
    when = deadline_text(deadline, exam.zone)
    if member is None:
        turn.note(
            tr("✅ It now closes {when}.", when=when)
            if deadline > turn.now
            else tr("✅ Closed.", context="exam")
        )
    elif member.id not in visit.names:
        raise Refusal(tr("They are no longer in the class."))
    elif deadline <= exam.deadline:
        raise Refusal(tr("Everybody has until then already. Extra time ends later."))
    else:
        turn.note(tr("✅ {name} has until {when}.", name=clip(member.name, 32), when=when))
        if not _is_in(visit.handins.get(member.id)):
            _tell_of_extra_time(member, deadline, visit)
    move_deadline(exam.id, deadline, turn, member.id if member else None)


def _tell_of_extra_time(member: Member, deadline: datetime, visit: _Visit) -> None:
    exam, turn = visit.stored, visit.turn
    with turn.speaking_to(member.id):
        when, name = deadline_text(deadline, visit.group.zone), clip(title_of(exam.paper), 60)
        news = text(tr("📝 You have until {when} for “{exam}”.", when=when, exam=name))
        screen = Screen(news, (row(go(tr("Sit the exam"), "sit", exam.code or "")),))
        turn.use(GROUP_SERVICES).tell(visit.group, member.id, screen, turn)


def _new_deadline(exam: Exam, given: Pressed | Typed, now: datetime) -> datetime:
    if isinstance(given, Typed):
        return read_deadline(given.text, now, exam.zone)
    if given.name == "close":
        return min(exam.deadline, now)
    return max(exam.deadline, now) + timedelta(hours=int(given.value))
