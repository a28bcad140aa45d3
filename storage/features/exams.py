"""Papers, sittings and answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Float, bindparam, case, exists, func, select, update

from core.engine.documents import Codec
from core.exams.hosting.store import GroupPaper, Setup
from core.exams.marking import POINTS, Answer, Mark, Marker, Score, Verdict
from core.exams.paper import Paper, Question
from core.exams.store import Record, Sitting, Stage, Tally
from core.study.cards.card import Owner
from core.study.people.exams import Result
from storage.db.sql import AnyRow, Store
from storage.study.decks import LIVE
from storage.study.rows import owned_by, owner_values
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.exams import EXAM_ANSWER, EXAM_SITTING, PAPER, PAPER_SOURCE


@dataclass(frozen=True, slots=True)
class _Document:
    paper: Paper
    version: Literal[1] = 1
    setup: Setup | None = None


RECENT_PAPERS = 12

_DOCUMENT = Codec(_Document)

_earlier = EXAM_SITTING.alias()
IS_FIRST = ~exists().where(  # as against a retake
    _earlier.c.paper_id + 0 == EXAM_SITTING.c.paper_id,  # adding 0 picks the learner's index
    _earlier.c.learner_id == EXAM_SITTING.c.learner_id,
    _earlier.c.id < EXAM_SITTING.c.id,
)
OWN_DEADLINE = case(
    (EXAM_SITTING.c.deadline > PAPER.c.deadline, EXAM_SITTING.c.deadline), else_=PAPER.c.deadline
)

IS_UNCHECKED = EXAM_ANSWER.c.marker.in_(["", Marker.SELF.value, Marker.DISPUTE.value])
_WORTH = {verdict.value: points for verdict, points in POINTS.items()}
_SHOWN = case(_WORTH, value=EXAM_ANSWER.c.verdict, else_=0.0)
_COUNTED = case(
    (IS_UNCHECKED, case(_WORTH, value=EXAM_ANSWER.c.overruled, else_=0.0)), else_=_SHOWN
)
RESULT = (  # the fields of a `Result`, summed over answers
    func.sum(_COUNTED, type_=Float),
    func.count(EXAM_ANSWER.c.position),
    func.sum(case((_SHOWN > _COUNTED, _SHOWN - _COUNTED), else_=0.0), type_=Float),
    func.count().filter(IS_UNCHECKED),
)

_SITTINGS = (
    select(EXAM_SITTING, PAPER.c.document, PAPER.c.group_id, OWN_DEADLINE.label("due"))
    .join_from(EXAM_SITTING, PAPER)
    .where(EXAM_SITTING.c.learner_id == bindparam("learner"))
)
_SITTING = _SITTINGS.where(EXAM_SITTING.c.id == bindparam("sitting"))
_ANSWERS = select(EXAM_ANSWER).where(EXAM_ANSWER.c.sitting_id == bindparam("sitting"))
CHAPTERS = (
    select(PAPER_SOURCE.c.chapter_id)
    .where(PAPER_SOURCE.c.paper_id == bindparam("paper"))
    .order_by(PAPER_SOURCE.c.position)
)


class SqlExams(Store):
    """Implements `ExamStore`."""

    def add_paper(self, owner: Owner, paper: Paper, chapter_ids: Sequence[int]) -> int:
        document = _DOCUMENT.dump(_Document(paper))
        paper_id = self.sql.insert(PAPER, **owner_values(owner), document=document)
        sources = [
            {"paper_id": paper_id, "position": position, "chapter_id": chapter_id}
            for position, chapter_id in enumerate(chapter_ids)
        ]
        self.sql.insert_all(PAPER_SOURCE, sources)
        return paper_id

    def asked(self, owner: Owner, chapter_ids: Sequence[int]) -> list[Question]:
        on_them = select(PAPER_SOURCE.c.paper_id).where(PAPER_SOURCE.c.chapter_id.in_(chapter_ids))
        papers = select(PAPER.c.document).where(owned_by(PAPER, owner), PAPER.c.id.in_(on_them))
        documents = self.sql.scalars(papers.order_by(PAPER.c.id.desc()).limit(RECENT_PAPERS))
        return [one for document in documents for one in _DOCUMENT.load(document).paper.questions]

    def publish(self, paper_id: int, code: str, deadline: datetime) -> None:
        self.sql.run(update(PAPER).where(PAPER.c.id == paper_id), code=code, deadline=deadline)

    def paper_with(self, code: str) -> int | None:
        published = select(PAPER.c.id).where(PAPER.c.code == code, PAPER.c.group_id.is_not(None))
        found: int | None = self.sql.scalar(published.order_by(PAPER.c.id))
        return found

    def start(self, paper_id: int, learner_id: int, now: datetime) -> int:
        whose = {"paper_id": paper_id, "learner_id": learner_id}
        return self.sql.insert(EXAM_SITTING, **whose, stage=Stage.CLOSED_BOOK.value, started_at=now)

    def first_sitting(self, paper_id: int, learner_id: int) -> int | None:
        theirs = (EXAM_SITTING.c.paper_id == paper_id, EXAM_SITTING.c.learner_id == learner_id)
        found: int | None = self.sql.scalar(select(func.min(EXAM_SITTING.c.id)).where(*theirs))
        return found

    def sitting(self, sitting_id: int, learner_id: int) -> Sitting | None:
        row = self.sql.first(_SITTING, sitting=sitting_id, learner=learner_id)
        if row is None:
            return None
        paper = _DOCUMENT.load(row.document).paper
        chapter_ids = tuple(self.sql.scalars(CHAPTERS, paper=row.paper_id))
        answers, stage = self._answers(row.id, paper), Stage(row.stage)
        return Sitting(
            row.id, row.paper_id, paper, chapter_ids, answers, stage, row.group_id, row.due
        )

    def save_answer(self, sitting_id: int, position: int, answer: Answer) -> None:
        mark = answer.mark
        self.sql.upsert(
            EXAM_ANSWER,
            sitting_id=sitting_id,
            position=position,
            text=answer.text,
            verdict=mark.verdict.value if mark else "",
            marker=mark.by.value if mark else "",
            feedback=mark.feedback if mark else "",
            flagged=answer.flagged,
            overruled=mark.overruled.value if mark and mark.overruled else None,
        )

    def set_stage(self, sitting_id: int, stage: Stage, now: datetime) -> None:
        changed = update(EXAM_SITTING).where(EXAM_SITTING.c.id == sitting_id)
        submitted = now if stage is Stage.SUBMITTED else None
        self.sql.run(changed, stage=stage.value, submitted_at=submitted)

    def count_sittings(self, learner_id: int) -> int:
        theirs = select(func.count()).where(EXAM_SITTING.c.learner_id == learner_id)
        return int(self.sql.scalar(theirs))

    def history(self, learner_id: int, skip: int, limit: int) -> list[Record]:
        latest = _SITTINGS.order_by(EXAM_SITTING.c.started_at.desc(), EXAM_SITTING.c.id.desc())
        rows = self.sql.all(latest.offset(skip).limit(limit), learner=learner_id)
        return [self._record(row) for row in rows]

    def tally(self, paper_id: int) -> Tally | None:
        row = self.sql.first(select(PAPER).where(PAPER.c.id == paper_id))
        if row is None:
            return None
        on_time = select(EXAM_SITTING.c.id).where(
            EXAM_SITTING.c.paper_id == paper_id,
            EXAM_SITTING.c.submitted_at <= row.deadline,
            IS_FIRST,
        )
        paper, position = _DOCUMENT.load(row.document).paper, EXAM_ANSWER.c.position
        sums = select(position, *RESULT).where(EXAM_ANSWER.c.sitting_id.in_(on_time))
        results = [Result()] * len(paper.questions)
        for at, *result in self.sql.all(sums.where(counts_in(paper)).group_by(position)):
            results[at] = Result(*result)
        scores = tuple(Score(result.points, result.out_of) for result in results)
        return Tally(paper, len(self.sql.all(on_time)), scores, tuple(results))

    def last_closed(self, group_id: int, since: datetime, now: datetime) -> int | None:
        closed = select(PAPER.c.id).where(
            PAPER.c.group_id == group_id, PAPER.c.deadline.between(since, now), PAPER.c.code != ""
        )
        found: int | None = self.sql.scalar(closed.order_by(PAPER.c.deadline.desc()).limit(1))
        return found

    def known_notes(self, learner_id: int, guids: Collection[str]) -> set[str]:
        live = select(NOTE.c.guid).join_from(NOTE, CARD).join(DECK).where(LIVE)
        return set(
            self.sql.scalars(live.where(NOTE.c.learner_id == learner_id, NOTE.c.guid.in_(guids)))
        )

    def _answers(self, sitting_id: int, paper: Paper) -> tuple[Answer, ...]:
        answers = [Answer()] * len(paper.questions)
        for row in self.sql.all(_ANSWERS, sitting=sitting_id):
            answers[row.position] = answer_from(row)
        return tuple(answers)

    def _record(self, row: AnyRow) -> Record:
        paper = _DOCUMENT.load(row.document).paper
        answers = self._answers(row.id, paper)
        score = Score.of(answers) if all(answer.mark for answer in answers) else None
        return Record(row.id, paper, row.started_at, score, row.group_id is not None)


def document_of(paper: Paper, setup: Setup | None) -> str:
    return _DOCUMENT.dump(_Document(paper, setup=setup))


def group_paper_from(row: AnyRow) -> GroupPaper:
    document = _DOCUMENT.load(row.document)
    return GroupPaper(row.id, row.group_id, document.paper, document.setup, row.code, row.deadline)


def counts_in(paper: Paper) -> ColumnElement[bool]:
    """The answers to the questions that no host has left out."""
    left_out = [at for at, question in enumerate(paper.questions) if question.left_out]
    return EXAM_ANSWER.c.position.not_in(left_out)


def answer_from(row: AnyRow) -> Answer:
    if not row.verdict:
        return Answer(row.text, None, row.flagged)
    overruled = Verdict(row.overruled) if row.overruled else None
    mark = Mark(Verdict(row.verdict), Marker(row.marker), row.feedback, overruled)
    return Answer(row.text, mark, row.flagged)
