"""What exams need from storage."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from core.engine.ports import Port
from core.exams.blueprint import Section
from core.exams.marking import Answer, Score
from core.exams.paper import Paper, Question
from core.study.cards.card import Owner
from core.study.people.exams import Result


class Stage(StrEnum):
    """How far a sitting has come. It never goes back."""

    CLOSED_BOOK = "closed book"
    OPEN_BOOK = "open book"
    SUBMITTED = "submitted"


@dataclass(frozen=True, slots=True)
class Terms:
    """How a member's sitting of a group's exam stands."""

    zone: str
    is_late: bool  # it was handed in after their deadline, or can no longer be in time
    keys_at: datetime | None  # until then they see no key or mark
    in_class: bool
    is_seen: bool  # by the hosts
    result: Result | None


@dataclass(frozen=True, slots=True)
class Sitting:
    """One learner's attempt at a paper, with an answer for every question, if only a blank."""

    id: int
    paper_id: int
    paper: Paper
    chapter_ids: tuple[int | None, ...]  # for each source; None once its reading is deleted
    answers: tuple[Answer, ...]
    stage: Stage
    group_id: int | None = None
    deadline: datetime | None = None  # of a group's paper, with any extra time
    terms: Terms | None = None  # not stored, since they change with the time

    @property
    def keys_wait(self) -> bool:
        return bool(self.terms and self.terms.keys_at)

    @property
    def counted(self) -> Result | None:
        """Its result for the group or its hosts, if it has one."""
        terms = self.terms
        return terms.result if terms and (terms.is_seen or not terms.is_late) else None

    @property
    def is_check(self) -> bool:
        return self.paper.options is None

    @property
    def part(self) -> range:
        """The questions that can be answered at this stage of an exam."""
        if self.stage is Stage.CLOSED_BOOK:
            return range(self.paper.first_open)
        return range(self.paper.first_open, len(self.answers))

    @property
    def to_mark(self) -> list[int]:
        return [at for at, answer in enumerate(self.answers) if answer.text and not answer.mark]

    @property
    def missed(self) -> list[int]:
        return [at for at, answer in enumerate(self.answers) if answer.missed]

    def score_in(self, section: Section) -> Score:
        pairs = zip(self.paper.questions, self.answers, strict=True)
        return Score.of(answer for question, answer in pairs if question.section is section)

    def answered(self, position: int, answer: Answer) -> "Sitting":
        answers = (*self.answers[:position], answer, *self.answers[position + 1 :])
        return replace(self, answers=answers)


@dataclass(frozen=True, slots=True)
class Record:
    """A line of the history. There is no score until all is marked."""

    sitting_id: int
    paper: Paper
    started_at: datetime
    score: Score | None
    in_group: bool


@dataclass(frozen=True, slots=True)
class Tally:
    """How the members who handed a group's paper in on time did, question by question."""

    paper: Paper
    sitters: int
    scores: tuple[Score, ...]
    results: tuple[Result, ...] = ()  # the same, with what is self-marked or unchecked


class ExamStore(Protocol):
    """Papers, sittings and answers."""

    def add_paper(self, owner: Owner, paper: Paper, chapter_ids: Sequence[int]) -> int: ...

    def asked(self, owner: Owner, chapter_ids: Sequence[int]) -> list[Question]:
        """The questions of the owner's latest papers on any of these chapters."""

    def publish(self, paper_id: int, code: str, deadline: datetime) -> None:
        """Let whoever has the code sit the paper."""

    def paper_with(self, code: str) -> int | None: ...

    def start(self, paper_id: int, learner_id: int, now: datetime) -> int: ...

    def first_sitting(self, paper_id: int, learner_id: int) -> int | None: ...

    def sitting(self, sitting_id: int, learner_id: int) -> Sitting | None:
        """The sitting, or None unless it is this learner's."""

    def save_answer(self, sitting_id: int, position: int, answer: Answer) -> None: ...

    def set_stage(self, sitting_id: int, stage: Stage, now: datetime) -> None: ...

    def count_sittings(self, learner_id: int) -> int: ...

    def history(self, learner_id: int, skip: int, limit: int) -> list[Record]:
        """A page of the learner's sittings, the latest first."""

    def tally(self, paper_id: int) -> Tally | None: ...

    def last_closed(self, group_id: int, since: datetime, now: datetime) -> int | None:
        """The group's paper whose deadline passed last, within these times."""

    def known_notes(self, learner_id: int, guids: Collection[str]) -> set[str]:
        """The GUIDs among these that belong to one of the learner's existing cards."""


EXAMS: Port[ExamStore] = Port("exams")
