"""The gradebook's pages as values, and how each is read."""

from dataclasses import dataclass
from datetime import datetime

from core.classes.gradebook.report import AHEAD, Grades, Record, behind
from core.classes.store import ASSIGNMENTS, GRADES, Weakness
from core.classes.work import Status, Student, Work
from core.dialogs.paging import Paging, page_of
from core.engine.errors import Refusal
from core.engine.screen import Media
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.store import group_decks
from core.study.people.groups import Group
from core.study.people.shared_answers import shared_answers
from core.study.time.study_days import Calendar

MEMBERS_A_PAGE = 6
CURRENT_WORK = 3
MOST_GAPS = 8
FADED = 9.3  # stabilities after a review, when FSRS's default curve has fallen to 70%


@dataclass(frozen=True, slots=True)
class Members:
    """A page of the members, those who are behind first, under the class's totals."""

    group: Group
    students: int
    behind: int
    not_agreed: int
    current: tuple[tuple[Work, int, int], ...]  # how many have done each, of how many
    records: tuple[Record, ...]
    paging: Paging
    name: str = ""  # that was searched for


@dataclass(frozen=True, slots=True)
class OneMember:
    """All of one member's work."""

    group: Group
    record: Record
    now: datetime
    page: int = 0


@dataclass(frozen=True, slots=True)
class Gap:
    """A card that the class does not know, and the wrong answers that several members gave."""

    card: Weakness
    wrong_answers: tuple[tuple[str, int], ...]


@dataclass(frozen=True, slots=True)
class Gaps:
    """What the class does not know."""

    group: Group
    gaps: tuple[Gap, ...]


@dataclass(frozen=True, slots=True)
class Made:
    """The chart or the CSV."""

    group: Group
    file: Media


def members(group: Group, page: int, name: str, turn: Turn) -> Members:
    """Everybody's assignments are read to order them, and the rest only for this page."""
    grades = Grades(group, turn)
    progress = {s.learner.id: grades.progress(s, dated=False) for s in grades.students if s.agreed}

    def place(student: Student) -> tuple[bool, float]:
        lagging = behind(progress.get(student.learner.id, ()))
        return not student.agreed, -sum(2 - one.done / one.work.size for one in lagging)

    def tally(at: int) -> tuple[Work, int, int]:
        statuses = [theirs[at].status for theirs in progress.values()]
        asked = len(statuses) - statuses.count(Status.EXCUSED)
        return grades.works[at], sum(status.is_done for status in statuses), asked

    found = [one for one in grades.students if name.casefold() in one.learner.name.casefold()]
    shown, paging = page_of(sorted(found, key=place), page, MEMBERS_A_PAGE)
    nearest = sorted(range(len(grades.works)), key=lambda at: abs(grades.works[at].due - turn.now))
    return Members(
        group,
        students=len(grades.students),
        behind=sum(bool(behind(theirs)) for theirs in progress.values()),
        not_agreed=len(grades.students) - len(progress),
        current=tuple(map(tally, sorted(nearest[:CURRENT_WORK]))),
        records=tuple(grades.record(student, dated=False) for student in shown),
        paging=paging,
        name=name,
    )


def one_member(group: Group, learner_id: int, turn: Turn) -> OneMember:
    grades = Grades(group, turn)
    for student in grades.students:
        if student.learner.id == learner_id:
            return OneMember(group, grades.record(student, dated=True), turn.now)
    raise Refusal(tr("They are no longer in the class."))


def gaps(group: Group, turn: Turn) -> Gaps:
    students, grades = turn.use(ASSIGNMENTS).students(group.id), turn.use(GRADES)
    agreed = {student.learner.id for student in students if student.agreed}
    deck_ids = [deck.id for deck in group_decks(turn, group.id)]
    day = Calendar(group.zone).day_of(turn.now) + AHEAD
    cards = grades.weakest(agreed, deck_ids, day, FADED, MOST_GAPS)
    wrong = (shared_answers(grades.wrong_answers(card.card_id, agreed)) for card in cards)
    return Gaps(group, tuple(map(Gap, cards, map(tuple, wrong))))
