"""A class's assignments, and one member's way through them."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import and_, bindparam, case, delete, exists, false, func, or_, select, update

from core.classes.store import Check
from core.classes.work import Kind, Student, Work
from core.exams.marking import POINTS, Marker
from core.study.cards.selection import Selection
from core.study.people.exams import Result
from core.study.people.groups import GroupKind
from core.study.people.learners import Learner
from core.study.scheduling.fsrs_state import Phase
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store, among
from storage.study.decks import LIVE
from storage.study.learners import SETTINGS
from storage.study.selection import IS_HELD, card_filters
from storage.tables.cards import CARD, DECK
from storage.tables.classes import ASSIGNED_CARD, ASSIGNED_CHAPTER, ASSIGNMENT, OWN_DEADLINE
from storage.tables.exams import EXAM_ANSWER, EXAM_SITTING, PAPER, PAPER_SOURCE
from storage.tables.groups import GROUP, HELD_CARD, MEMBER
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import ACCOUNT, LEARNER

_IN_ORDER = CARD.c.position, CARD.c.id
_CARDS = (
    select(CARD.c.id)
    .select_from(ASSIGNED_CARD.join(CARD).join(DECK, DECK.c.id == CARD.c.deck_id))
    .where(LIVE, CARD.c.unusable == "", ~IS_HELD)
)
_ITS_CARDS = _CARDS.where(ASSIGNED_CARD.c.assignment_id == bindparam("work"))
_THEIRS = exists().where(MEMORY.c.learner_id == bindparam("learner"), MEMORY.c.card_id == CARD.c.id)
_UNSEEN = Prepared(
    _ITS_CARDS.where(~_THEIRS.where(MEMORY.c.phase != Phase.NEW.value)).order_by(
        _THEIRS.where(MEMORY.c.suspended), *_IN_ORDER
    )
)
_BEGUN_ON = Prepared(
    select(func.count(REVIEW.c.card_id.distinct()).label("cards")).where(
        REVIEW.c.learner_id == bindparam("learner"),
        REVIEW.c.voided == false(),
        REVIEW.c.day == bindparam("day"),
        REVIEW.c.phase == Phase.NEW.value,
        exists().where(
            ASSIGNED_CARD.c.assignment_id == bindparam("work"),
            ASSIGNED_CARD.c.card_id == REVIEW.c.card_id,
        ),
    )
)

_CARD_COUNT = _CARDS.with_only_columns(func.count()).where(
    ASSIGNED_CARD.c.assignment_id == ASSIGNMENT.c.id
)
_CHAPTER_COUNT = select(func.count(ASSIGNED_CHAPTER.c.chapter_id.distinct())).where(
    ASSIGNED_CHAPTER.c.assignment_id == ASSIGNMENT.c.id
)
_SIZE = _CARD_COUNT.scalar_subquery() + _CHAPTER_COUNT.scalar_subquery()
_WORK = select(ASSIGNMENT, _SIZE.label("size")).order_by(ASSIGNMENT.c.id)

_IS_STUDENT = or_(~MEMBER.c.host, MEMBER.c.agreed_at.is_not(None))
_THEIR_DEADLINE = and_(
    OWN_DEADLINE.c.assignment_id == ASSIGNMENT.c.id,
    OWN_DEADLINE.c.learner_id == MEMBER.c.learner_id,
)
_OF_STUDENT = Prepared(
    _WORK.add_columns(OWN_DEADLINE.c.due.label("own_due"), MEMBER.c.joined_at)
    .select_from(MEMBER.join(GROUP).join(ASSIGNMENT).outerjoin(OWN_DEADLINE, _THEIR_DEADLINE))
    .where(MEMBER.c.learner_id == bindparam("learner"), _IS_STUDENT)
    .where(GROUP.c.kind == GroupKind.CLASS.value)
    .where(or_(ASSIGNMENT.c.due > bindparam("since"), OWN_DEADLINE.c.due > bindparam("since")))
)

_second = PAPER_SOURCE.alias()
_POINTS = case({verdict.value: won for verdict, won in POINTS.items()}, value=EXAM_ANSWER.c.verdict)
_OWN_MARK = EXAM_ANSWER.c.marker.in_([Marker.SELF.value, Marker.DISPUTE.value])
# A Quick Check is a learner's own paper on one chapter. A flag leaves no question out.
_CHECKS = (
    select(
        PAPER_SOURCE.c.chapter_id,
        EXAM_SITTING.c.submitted_at,
        func.sum(_POINTS).filter(~_OWN_MARK),
        func.count(),
        func.sum(_POINTS).filter(_OWN_MARK),
    )
    .select_from(EXAM_SITTING.join(PAPER).join(PAPER_SOURCE).join(EXAM_ANSWER))
    .where(EXAM_SITTING.c.learner_id == bindparam("learner"), PAPER.c.group_id.is_(None))
    .where(among(PAPER_SOURCE.c.chapter_id + 0, "chapters"))
    .where(EXAM_SITTING.c.submitted_at.is_not(None))
    .where(~exists().where(_second.c.paper_id == PAPER.c.id, _second.c.position > 0))
    .group_by(EXAM_SITTING.c.id, PAPER_SOURCE.c.chapter_id, EXAM_SITTING.c.submitted_at)
    .order_by(EXAM_SITTING.c.submitted_at.desc())
)


class SqlAssignments(Store):
    """Implements `AssignmentStore`."""

    def matching(
        self, deck_ids: Sequence[int], selection: Selection, limit: int, *, held: bool
    ) -> list[int]:
        cards = select(CARD.c.id).where(among(CARD.c.deck_id, deck_ids), CARD.c.unusable == "")
        cards = cards.where(*card_filters(selection, deck_ids, CARD.c.id, CARD.c.note_id))
        return self.sql.scalars((cards if held else cards.where(~IS_HELD)).limit(limit))

    def add(self, work: Work, item_ids: Sequence[int]) -> int:
        names = "group_id", "deck_id", "title", "set_at", "due"
        new = self.sql.insert(ASSIGNMENT, **{name: getattr(work, name) for name in names})
        if work.kind is Kind.CARDS:
            cards = select(bindparam("work", new, ASSIGNMENT.c.id.type), CARD.c.id)
            chosen = cards.where(among(CARD.c.id, item_ids))
            self.sql.run(ASSIGNED_CARD.insert().from_select(ASSIGNED_CARD.c.keys(), chosen))
        else:
            chapters = [
                {"assignment_id": new, "position": position, "chapter_id": chapter_id}
                for position, chapter_id in enumerate(item_ids)
            ]
            self.sql.insert_all(ASSIGNED_CHAPTER, chapters)
        return new

    def release(self, card_ids: Sequence[int]) -> int:
        return self.sql.run(delete(HELD_CARD).where(among(HELD_CARD.c.card_id, card_ids)))

    def remove(self, assignment_id: int) -> None:
        self.sql.run(delete(ASSIGNMENT).filter_by(id=assignment_id))

    def set_deadline(self, assignment_id: int, due: datetime, learner_id: int | None) -> None:
        if learner_id is None:
            self.sql.run(update(ASSIGNMENT).filter_by(id=assignment_id).values(due=due))
        else:
            whose = {"assignment_id": assignment_id, "learner_id": learner_id}
            self.sql.upsert(OWN_DEADLINE, **whose, due=due)

    def of_group(self, group_id: int) -> list[Work]:
        rows = self.sql.all(_WORK.where(ASSIGNMENT.c.group_id == group_id))
        return [_work(row) for row in rows if row.size]

    def of_student(self, learner_id: int, since: datetime) -> list[tuple[Work, datetime, datetime]]:
        return [
            (_work(row), max(row.due, row.own_due or row.due), row.joined_at)
            for row in self.sql.all(_OF_STUDENT, learner=learner_id, since=since)
            if row.size
        ]

    def own_deadlines(self, group_id: int) -> dict[tuple[int, int], datetime]:
        theirs = select(OWN_DEADLINE).join(ASSIGNMENT).where(ASSIGNMENT.c.group_id == group_id)
        return {(row.assignment_id, row.learner_id): row.due for row in self.sql.all(theirs)}

    def items(self, work: Work) -> list[int]:
        if work.kind is Kind.CARDS:
            return self.sql.scalars(_ITS_CARDS.order_by(*_IN_ORDER), work=work.id)
        chapters = select(ASSIGNED_CHAPTER.c.chapter_id).filter_by(assignment_id=work.id)
        return list(dict.fromkeys(self.sql.scalars(chapters.order_by(ASSIGNED_CHAPTER.c.position))))

    def unseen(self, assignment_id: int, learner_id: int) -> list[int]:
        return self.sql.scalars(_UNSEEN, work=assignment_id, learner=learner_id)

    def begun_on(self, assignment_id: int, learner_id: int, day: date) -> int:
        return int(self.sql.scalar(_BEGUN_ON, work=assignment_id, learner=learner_id, day=day))

    def checks(self, chapter_ids: Sequence[int], learner_id: int) -> dict[int, Check]:
        rows = self.sql.all(_CHECKS, learner=learner_id, chapters=chapter_ids)
        return {  # the earliest comes last, and so is kept
            chapter_id: Check(at, Result(float(points or 0), out_of, float(own or 0)))
            for chapter_id, at, points, out_of, own in rows
        }

    def students(self, group_id: int) -> list[Student]:
        # `+ ""` keeps the planner off the index of all the platform's accounts.
        account = select(func.min(ACCOUNT.c.platform + ":" + ACCOUNT.c.external_id)).where(
            ACCOUNT.c.learner_id == LEARNER.c.id, ACCOUNT.c.platform + "" == GROUP.c.platform
        )
        members = (
            select(LEARNER.c.id, LEARNER.c.name, LEARNER.c.settings, account.scalar_subquery())
            .add_columns(MEMBER.c.agreed_at.is_not(None), MEMBER.c.joined_at)
            .select_from(MEMBER.join(LEARNER).join(GROUP, GROUP.c.id == MEMBER.c.group_id))
            .where(MEMBER.c.group_id == group_id, _IS_STUDENT)
        )
        found = [
            Student(Learner(key, name, SETTINGS.load(settings)), there or "", agreed, joined_at)
            for key, name, settings, there, agreed, joined_at in self.sql.all(members)
        ]
        return sorted(found, key=lambda one: (one.learner.name.casefold(), one.learner.id))


def _work(row: AnyRow) -> Work:
    kind = Kind.CARDS if row.deck_id else Kind.CHAPTERS
    return Work(kind, row.id, row.group_id, row.title, row.due, row.size, row.set_at, row.deck_id)
