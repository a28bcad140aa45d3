"""Members' answers in rounds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import and_, bindparam, exists, func, select, update

from core.groups.rounds.store import Given, Paper
from core.groups.scoring import Certainty, Marked, Score
from core.study.grading import Verdict
from core.study.people.groups import GroupKind
from storage.db.batches import delete_some
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store
from storage.tables.cards import CARD
from storage.tables.groups import GROUP, MEMBER
from storage.tables.groups import ROUND_ANSWER as ANSWER

PRUNED, FETCHED = 200, 1_000  # in one batch
LATEST = 5_000  # answers, among which a group's recent players are looked for

_ON_PAPER = and_(ANSWER.c.sitting == bindparam("round"), ANSWER.c.number == bindparam("question"))
_MINE = and_(_ON_PAPER, ANSWER.c.learner_id == bindparam("learner"))
_GIVEN = Prepared(select(ANSWER.c.said, ANSWER.c.certainty).where(_MINE))
_MARK = update(ANSWER).where(_MINE)
_MARKED = select(ANSWER).where(ANSWER.c.verdict.is_not(None))
_UNMARKED = (
    select(ANSWER.c.learner_id, ANSWER.c.said, ANSWER.c.certainty)
    .where(_ON_PAPER, ANSWER.c.said != "", ANSWER.c.verdict.is_(None))
    .order_by(ANSWER.c.said, ANSWER.c.learner_id)
)
_OF_MEMBER = exists().where(
    MEMBER.c.group_id == ANSWER.c.group_id, MEMBER.c.learner_id == ANSWER.c.learner_id
)

_now = ANSWER.alias()
_WHOLE_NOW = exists().where(
    _now.c.sitting == ANSWER.c.sitting,
    _now.c.number == bindparam("current"),
    _now.c.learner_id == ANSWER.c.learner_id,
    _now.c.said != "",
    _now.c.certainty.is_not(None),
)
_AWAITED = Prepared(
    select(ANSWER.c.learner_id).where(_ON_PAPER, ANSWER.c.said != "", ~_WHOLE_NOW).limit(1)
)


class SqlAnswers(Store):
    """Implements `AnswerStore`."""

    def given(self, paper: Paper, learner_id: int) -> Given:
        row = self.sql.first(_GIVEN, **_which(paper), learner=learner_id)
        return _given(row) if row else Given()

    def give(self, paper: Paper, learner_id: int, given: Given, now: datetime) -> None:
        key = {"sitting": paper.round_id, "number": paper.number, "learner_id": learner_id}
        self.sql.upsert(ANSWER, **key, group_id=paper.group_id, at=now, **given._asdict())

    def all_given(self, paper: Paper) -> dict[int, Given]:
        answers = select(ANSWER).where(_ON_PAPER, ANSWER.c.said != "")
        rows = self.sql.all(answers.order_by(ANSWER.c.learner_id), **_which(paper))
        return {row.learner_id: _given(row) for row in rows}

    def unmarked(self, paper: Paper, limit: int) -> dict[int, Given]:
        rows = self.sql.all(_UNMARKED.limit(limit), **_which(paper))
        return {row.learner_id: _given(row) for row in rows}

    def of_question(self, paper: Paper) -> list[Marked]:
        answers = _MARKED.where(_ON_PAPER).order_by(ANSWER.c.learner_id)
        return [_marked(row) for row in self.sql.all(answers, **_which(paper))]

    def asked(self, card_ids: Sequence[int]) -> set[int]:
        answered = exists().where(ANSWER.c.card_id == CARD.c.id)
        return set(self.sql.scalars(select(CARD.c.id).where(CARD.c.id.in_(card_ids), answered)))

    def all_back(self, paper: Paper, earlier: int) -> bool:
        values = {"round": paper.round_id, "question": earlier, "current": paper.number}
        return self.sql.first(_AWAITED, **values) is None

    def mark(self, paper: Paper, answers: Sequence[Marked]) -> None:
        marks = [
            _which(paper)
            | {"learner": answer.learner_id, "card_id": answer.card_id}
            | {"certainty": answer.certainty.value, "verdict": answer.verdict.value}
            for answer in answers
        ]
        self.sql.run_each(_MARK, marks)

    def of_round(self, round_id: int, learner_id: int | None = None) -> list[Marked]:
        answers = _MARKED.order_by(ANSWER.c.number, ANSWER.c.learner_id)
        if learner_id is None:
            answers = answers.where(ANSWER.c.sitting == round_id)
        else:  # by the learner's index
            theirs = ANSWER.c.sitting + 0 == round_id, ANSWER.c.learner_id == learner_id
            answers = answers.where(*theirs)
        return [_marked(row) for row in self.sql.all(answers)]

    def scores(self, round_id: int) -> dict[int, Score]:
        whose = ANSWER.c.learner_id, ANSWER.c.certainty
        right, wrong = (ANSWER.c.verdict == one.value for one in (Verdict.RIGHT, Verdict.WRONG))
        sums = select(*whose, func.count(), func.count().filter(right), func.count().filter(wrong))
        sums = sums.where(ANSWER.c.sitting == round_id, ANSWER.c.verdict.is_not(None))
        levels: dict[int, dict[Certainty, Sequence[int]]] = defaultdict(dict)
        for member, certainty, *counts in self.sql.all(sums.group_by(*whose)):
            levels[member][Certainty(certainty)] = counts
        return {member: Score(theirs) for member, theirs in levels.items()}

    def players(self, round_id: int, after: int, limit: int) -> set[int]:
        players = select(ANSWER.c.learner_id).where(ANSWER.c.sitting == round_id)
        return set(sorted(p for p in self.sql.scalars(players.distinct()) if p > after)[:limit])

    def has_more_than(self, round_id: int, answers: int) -> bool:
        given = select(ANSWER.c.number).where(ANSWER.c.sitting == round_id)
        return self.sql.first(given.offset(answers).limit(1)) is not None

    def most_missed(self, round_id: int, limit: int) -> list[tuple[int | None, int]]:
        missed = (
            select(func.min(ANSWER.c.card_id), func.count())
            .where(ANSWER.c.sitting == round_id, ANSWER.c.verdict != Verdict.RIGHT.value)
            .group_by(ANSWER.c.number)
            .order_by(func.count().desc(), ANSWER.c.number)
        )
        return [(card_id, times) for card_id, times in self.sql.all(missed.limit(limit))]

    def of_group(self, group_id: int, since: datetime) -> list[tuple[datetime, Marked]]:
        recent = _MARKED.where(ANSWER.c.group_id == group_id, ANSWER.c.at >= since, _OF_MEMBER)
        # A read gives up the event loop each time that it fetches more rows.
        recent = recent.order_by(ANSWER.c.at).execution_options(yield_per=FETCHED)
        return [(row.at, _marked(row)) for row in self.sql.connection.execute(recent)]

    def recent_players(self, group_id: int, since: datetime, limit: int) -> list[int]:
        latest = (
            select(ANSWER.c.learner_id, ANSWER.c.at)
            .where(ANSWER.c.group_id == group_id, ANSWER.c.at >= since, _OF_MEMBER)
            .order_by(ANSWER.c.at.desc())
            .limit(LATEST)
            .subquery()
        )
        players = select(latest.c.learner_id).group_by(latest.c.learner_id)
        return self.sql.scalars(players.order_by(func.max(latest.c.at).desc()).limit(limit))

    def prune(self, before: datetime) -> bool:
        by_index = ANSWER.c.group_id.in_(select(GROUP.c.id).filter_by(kind=GroupKind.CLUB.value))
        return bool(delete_some(self.sql, ANSWER, by_index & (ANSWER.c.at < before), PRUNED))


def _which(paper: Paper) -> dict[str, object]:
    return {"round": paper.round_id, "question": paper.number}


def _given(row: AnyRow) -> Given:
    return Given(row.said, Certainty(row.certainty) if row.certainty else None)


def _marked(row: AnyRow) -> Marked:
    certainty, verdict = Certainty(row.certainty), Verdict(row.verdict)
    return Marked(row.learner_id, row.card_id, row.said, certainty, verdict)
