"""Reads a class's grades, one member at a time so that other turns run in between.

Nothing is read of a member who has not agreed, and no time of day leaves this module.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from core.classes.assigning.changes import work_of
from core.classes.own_work import checked
from core.classes.store import ASSIGNMENTS, GRADES, Rounds
from core.classes.work import Duty, Kind, Progress, Status, Student, Work
from core.engine.turn import Turn
from core.study.cards.store import group_decks
from core.study.people.exams import GROUP_EXAMS, Handin, Result
from core.study.people.groups import Group
from core.study.scheduling.scheduler import recall_after

AHEAD = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Totals:
    """A member's study of the class's decks. Recall is the mean over the cards they studied."""

    cards: int
    reviews: int
    recall: float | None
    recall_ahead: float | None
    rounds: Rounds


@dataclass(frozen=True, slots=True)
class Record:
    """A member's line of the gradebook. One who has not agreed has only a name."""

    learner_id: int
    name: str
    progress: tuple[Progress, ...] = ()
    totals: Totals | None = None
    account: str = ""

    @property
    def behind(self) -> list[Progress]:
        return behind(self.progress)

    @property
    def done(self) -> int:
        return sum(one.status.is_done for one in self.progress)

    @property
    def asked(self) -> int:
        """How many pieces of work were theirs to do."""
        return sum(one.status is not Status.EXCUSED for one in self.progress)

    @property
    def exams(self) -> Result:
        """The sum of the exams that they handed in."""
        sat = (one.result for one in self.progress if one.work.kind is Kind.EXAM)
        return sum(filter(None, sat), Result())


@dataclass(frozen=True, slots=True)
class Sheet:
    """The whole gradebook, by name."""

    works: tuple[Work, ...]
    records: tuple[Record, ...]

    def tally(self, at: int) -> Counter[Status]:
        """How the members stand with one of the works."""
        return Counter(record.progress[at].status for record in self.records if record.progress)


def behind(progress: tuple[Progress, ...]) -> list[Progress]:
    return [one for one in progress if one.status.is_behind]


class Grades:
    """One reading of a class's gradebook."""

    def __init__(self, group: Group, turn: Turn) -> None:
        self._group, self._turn, store = group, turn, turn.use(ASSIGNMENTS)
        self.works, self.students = tuple(work_of(group.id, turn)), store.students(group.id)
        self._deck_ids = [deck.id for deck in group_decks(turn, group.id)]
        self._deadlines = store.own_deadlines(group.id)
        self._items = {w.id: set(store.items(w)) for w in self.works if w.kind is not Kind.EXAM}
        self._chapter_ids = [
            key for work in self.works if work.kind is Kind.CHAPTERS for key in self._items[work.id]
        ]
        exams = (work.id for work in self.works if work.kind is Kind.EXAM)
        self._handins = {key: turn.use(GROUP_EXAMS).results(key) for key in exams}

    def sheet(self) -> Sheet:
        return Sheet(self.works, tuple(self.record(one, dated=True) for one in self.students))

    def record(self, student: Student, *, dated: bool) -> Record:
        learner = student.learner
        if not student.agreed:
            return Record(learner.id, learner.name)
        progress = self.progress(student, dated=dated)
        return Record(learner.id, learner.name, progress, self._totals(student), student.account)

    def progress(self, student: Student, *, dated: bool) -> tuple[Progress, ...]:
        """Only if `dated` are their reviews read, to tell cards that were done late."""
        turn, learner, grades = self._turn, student.learner, self._turn.use(GRADES)
        studied = grades.studied(learner.id, self._deck_ids) if self._items else set()
        finished = grades.finished(learner.id, self._group.id) if dated and studied else {}
        chapter_ids = self._chapter_ids
        checks = turn.use(ASSIGNMENTS).checks(chapter_ids, learner.id) if chapter_ids else {}

        def of(work: Work) -> Progress:
            if work.kind is Kind.EXAM:
                handin = self._handins[work.id].get(learner.id, Handin(work.due))
                duty, at = (
                    Duty(work, learner, student.joined_at, handin.deadline),
                    handin.submitted_at,
                )
                return duty.progress(int(at is not None), turn.now, at, handin.result)
            due = max(work.due, self._deadlines.get((work.id, learner.id), work.due))
            duty, items = Duty(work, learner, student.joined_at, due), self._items[work.id]
            if work.kind is Kind.CHAPTERS:
                return checked(duty, [checks[key] for key in items & checks.keys()], turn.now)
            return duty.progress(len(items & studied), turn.now, finished.get(work.id))

        return tuple(map(of, self.works))

    def _totals(self, student: Student) -> Totals:
        learner, grades = student.learner, self._turn.use(GRADES)
        today, decay = learner.today(self._turn.now), learner.settings.policy.parameters[20]
        fading = grades.fading(learner.id, self._deck_ids, today, today + AHEAD)
        cards = sum(some.cards for some in fading)
        now = sum(some.cards * recall_after(max(some.today, 0), 1, decay) for some in fading)
        ahead = sum(some.cards * recall_after(max(some.later, 0), 1, decay) for some in fading)
        return Totals(
            cards,
            sum(some.reviews for some in fading),
            now / cards if cards else None,
            ahead / cards if cards else None,
            grades.rounds(learner.id, self._group.id),
        )
