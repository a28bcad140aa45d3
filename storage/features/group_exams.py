"""Groups' papers: their deadlines and results, and what their hosts do with them."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, case, delete, exists, func, literal, select, tuple_, update

from core.exams.hosting.store import GroupPaper, Written
from core.exams.marking import Marker, Verdict
from core.exams.paper import Question
from core.exams.wording import title_of
from core.study.cards.card import Content
from core.study.cards.selection import Selection
from core.study.people.exams import Handin, Result, SetExam, cue
from storage.db.sql import AnyRow, Store, among
from storage.features.exams import (
    CHAPTERS,
    IS_FIRST,
    IS_UNCHECKED,
    OWN_DEADLINE,
    RESULT,
    SqlExams,
    answer_from,
    counts_in,
    document_of,
    group_paper_from,
)
from storage.study import rows
from storage.study.selection import ASKABLE, IS_HELD, card_filters
from storage.tables.cards import CARD
from storage.tables.exams import EXAM_ANSWER as ANSWER
from storage.tables.exams import EXAM_SITTING as SITTING
from storage.tables.exams import PAPER
from storage.tables.groups import MEMBER
from storage.tables.people import LEARNER

_OF_GROUPS = select(PAPER).where(PAPER.c.group_id.is_not(None))
_POSTED = _OF_GROUPS.where(PAPER.c.code.is_not(None))
_AWAITED = SITTING.c.submitted_at.is_(None)


class SqlGroupExams(Store):
    """Implements `GroupExamStore` and `HostStore`."""

    def of_group(self, group_id: int) -> list[SetExam]:
        posted = _POSTED.where(PAPER.c.group_id == group_id).order_by(PAPER.c.id)
        return [_entry(row, row.deadline) for row in self.sql.all(posted)]

    def entry(self, exam_id: int) -> SetExam | None:
        row = self.sql.first(_POSTED.where(PAPER.c.id == exam_id))
        return _entry(row, row.deadline) if row else None

    def results(self, exam_id: int, learner_id: int | None = None) -> dict[int, Handin]:
        if (exam := self.paper(exam_id)) is None:
            return {}
        whose = SITTING.c.learner_id, SITTING.c.submitted_at, SITTING.c.deadline, PAPER.c.deadline
        sums = (
            select(*whose[:2], OWN_DEADLINE, *RESULT)
            .join_from(SITTING, PAPER)
            .outerjoin(ANSWER, (ANSWER.c.sitting_id == SITTING.c.id) & counts_in(exam.paper))
            .where(SITTING.c.paper_id == exam_id, IS_FIRST)
            .group_by(*whose)
        )
        if learner_id is not None:
            sums = sums.where(SITTING.c.learner_id == learner_id)
        return {
            member: Handin(deadline, at, Result(*result) if at else None)
            for member, at, deadline, *result in self.sql.all(sums)
        }

    def to_sit(self, learner_id: int, now: datetime) -> list[SetExam]:
        groups = select(MEMBER.c.group_id).where(MEMBER.c.learner_id == learner_id)
        theirs = (SITTING.c.paper_id == PAPER.c.id) & (SITTING.c.learner_id == learner_id)
        due = _POSTED.add_columns(OWN_DEADLINE.label("due"))
        due = due.outerjoin_from(PAPER, SITTING, theirs & IS_FIRST)
        due = due.where(PAPER.c.group_id.in_(groups), _AWAITED, now < OWN_DEADLINE)
        return [_entry(row, row.due) for row in self.sql.all(due.order_by("due", PAPER.c.id))]

    def open_prompts(self, group_id: int, now: datetime) -> set[str]:
        return {cue(one.prompt, one.media) for one in self.open_questions([group_id], now)}

    def set_deadline(
        self, exam_id: int, deadline: datetime, now: datetime, learner_id: int | None = None
    ) -> None:
        if learner_id is None:
            self.sql.run(update(PAPER).where(PAPER.c.id == exam_id), deadline=deadline)
            return
        exams = SqlExams(self.sql)
        sitting = exams.first_sitting(exam_id, learner_id) or exams.start(exam_id, learner_id, now)
        self.sql.run(update(SITTING).where(SITTING.c.id == sitting), deadline=deadline)

    def paper(self, paper_id: int, *, lock: bool = False) -> GroupPaper | None:
        paper = _OF_GROUPS.where(PAPER.c.id == paper_id)
        row = self.sql.first(paper.with_for_update(key_share=True) if lock else paper)
        return group_paper_from(row) if row else None

    def papers(self, group_id: int, limit: int) -> list[GroupPaper]:
        latest = _OF_GROUPS.where(PAPER.c.group_id == group_id).order_by(PAPER.c.id.desc())
        return [group_paper_from(row) for row in self.sql.all(latest.limit(limit))]

    def save(self, exam: GroupPaper) -> None:
        document = document_of(exam.paper, exam.setup)
        changed = update(PAPER).where(PAPER.c.id == exam.id)
        self.sql.run(changed, document=document, deadline=exam.deadline)

    def discard(self, paper_id: int) -> None:
        self.sql.run(delete(PAPER).where(PAPER.c.id == paper_id, PAPER.c.code.is_(None)))

    def chapter_ids(self, paper_id: int) -> list[int | None]:
        return self.sql.scalars(CHAPTERS, paper=paper_id)

    def extra_time_until(self, paper_id: int) -> datetime | None:
        last = select(func.max(SITTING.c.deadline)).where(SITTING.c.paper_id == paper_id, _AWAITED)
        until: datetime | None = self.sql.scalar(last)
        return until

    def open_questions(self, group_ids: Collection[int], now: datetime) -> list[Question]:
        papers = _POSTED.where(PAPER.c.group_id.in_(group_ids), is_open_to_anybody(now))
        return [
            one for row in self.sql.all(papers) for one in group_paper_from(row).paper.questions
        ]

    def names(self, group_id: int) -> dict[int, str]:
        members = select(LEARNER.c.id, LEARNER.c.name).join_from(MEMBER, LEARNER)
        return {
            row.id: row.name for row in self.sql.all(members.where(MEMBER.c.group_id == group_id))
        }

    def written(
        self,
        exam: GroupPaper,
        learner_ids: Collection[int],
        beyond: tuple[int, int],
        *,
        checked_too: bool,
        backwards: bool = False,
    ) -> Written | None:
        order = ANSWER.c.position, ANSWER.c.sitting_id
        key, cursor = tuple_(*order), tuple_(*map(literal, beyond))
        answers = (
            select(ANSWER, SITTING.c.learner_id)
            .join_from(SITTING, ANSWER)
            .where(SITTING.c.paper_id == exam.id, IS_FIRST, ~_AWAITED, counts_in(exam.paper))
            .where(among(SITTING.c.learner_id, learner_ids))
            .where(ANSWER.c.marker != Marker.RULE.value if checked_too else IS_UNCHECKED)
            .where(key < cursor if backwards else key > cursor)
            .order_by(*(column.desc() if backwards else column for column in order))
        )
        row = self.sql.first(answers.limit(1))
        return (
            Written(row.position, row.sitting_id, row.learner_id, answer_from(row)) if row else None
        )

    def set_mark(self, sitting_id: int, position: int, verdict: Verdict) -> None:
        # The model's feedback stays only with the verdict that it argues for.
        agrees = func.coalesce(ANSWER.c.overruled, ANSWER.c.verdict) == verdict.value
        feedback = case((agrees, ANSWER.c.feedback), else_="")
        answer = update(ANSWER).filter_by(sitting_id=sitting_id, position=position)
        mark = {"verdict": verdict.value, "marker": Marker.HOST.value, "overruled": None}
        self.sql.run(answer.values(feedback=feedback, **mark))

    def flags(self, paper_id: int) -> dict[int, int]:
        flagged = select(ANSWER.c.position, func.count()).join_from(SITTING, ANSWER)
        flagged = flagged.where(SITTING.c.paper_id == paper_id, IS_FIRST, ANSWER.c.flagged)
        return {row[0]: row[1] for row in self.sql.all(flagged.group_by(ANSWER.c.position))}

    def clear_flags(self, paper_id: int, position: int) -> None:
        self.sql.run(update(ANSWER).where(_answers_to(paper_id, position)), flagged=False)

    def mark_again(self, paper_id: int, position: int, key: str) -> None:
        verdict = case((ANSWER.c.text == key, Verdict.RIGHT.value), else_=Verdict.WRONG.value)
        marked = update(ANSWER).where(_answers_to(paper_id, position), ANSWER.c.verdict != "")
        self.sql.run(marked.values(verdict=verdict))

    def card_ids(self, deck_ids: Sequence[int], selection: Selection) -> list[int]:
        cards = (
            select(CARD.c.id)
            .where(among(CARD.c.deck_id, deck_ids), ASKABLE, ~IS_HELD)
            .where(*card_filters(selection, deck_ids, CARD.c.id, CARD.c.note_id))
        )
        return self.sql.scalars(cards.order_by(CARD.c.id))

    def card(self, card_id: int) -> tuple[int, Content] | None:
        row = self.sql.first(select(CARD.c.note_id, CARD.c.content).where(CARD.c.id == card_id))
        return (row.note_id, rows.CONTENT.load(row.content)) if row else None


def is_open_to_anybody(now: datetime) -> ColumnElement[bool]:
    """Of a group's paper: whether a member can still hand it in on time."""
    late = SITTING.alias()
    extra = exists().where(
        late.c.paper_id == PAPER.c.id, late.c.deadline > now, late.c.submitted_at.is_(None)
    )
    return (PAPER.c.deadline > now) | extra


def _answers_to(paper_id: int, position: int) -> ColumnElement[bool]:
    sittings = select(SITTING.c.id).where(SITTING.c.paper_id == paper_id)
    return ANSWER.c.sitting_id.in_(sittings) & (ANSWER.c.position == position)


def _entry(row: AnyRow, deadline: datetime) -> SetExam:
    return SetExam(row.id, row.group_id, title_of(group_paper_from(row).paper), row.code, deadline)
