"""Members' work on a class's decks, summed in the database so that few rows reach the loop."""

import json
from collections.abc import Collection, Sequence
from datetime import date, datetime
from functools import cache

from sqlalchemy import (
    String,
    bindparam,
    cast,
    false,
    func,
    select,
    union,
)

from core.classes.store import Fading, Rounds, Weakness
from core.study.grading import Verdict
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import Line
from core.study.scheduling.ratings import Quality
from storage.db.sql import AnySelect, Store, among
from storage.study.queue import IN_POOL, IN_REVIEW, fading
from storage.study.rows import CONTENT
from storage.tables.cards import CARD
from storage.tables.classes import ASSIGNED_CARD, ASSIGNMENT
from storage.tables.groups import ROUND_ANSWER
from storage.tables.memory import MEMORY, REVIEW

_BEGUN = MEMORY.c.phase != Phase.NEW.value
_IDS = select(func.aggregate_strings(cast(MEMORY.c.card_id, String), ",")).where(IN_POOL)
# One value in place of thousands of rows, and all but the suspended cards from the queue's index.
_STUDIED = select(
    _IDS.where(MEMORY.c.line.in_([Line.STEPS.value, *IN_REVIEW])).scalar_subquery(),
    _IDS.where(MEMORY.c.line == Line.SUSPENDED.value, _BEGUN).scalar_subquery(),
)

_firsts = (
    select(REVIEW.c.card_id, func.min(REVIEW.c.at).label("at"))
    .where(REVIEW.c.learner_id == bindparam("learner"), REVIEW.c.voided == false())
    .where(REVIEW.c.phase == Phase.NEW.value)
    .group_by(REVIEW.c.card_id)
    .subquery()
)
_FINISHED = (
    select(ASSIGNMENT.c.id, func.max(_firsts.c.at))
    .join_from(_firsts, ASSIGNED_CARD, ASSIGNED_CARD.c.card_id == _firsts.c.card_id)
    .join(ASSIGNMENT)
    .where(ASSIGNMENT.c.group_id + 0 == bindparam("group"))
    .group_by(ASSIGNMENT.c.id)
)

_ROUNDS = select(
    func.count(ROUND_ANSWER.c.sitting.distinct()),
    func.count(),
    func.count().filter(ROUND_ANSWER.c.verdict == Verdict.RIGHT.value),
).where(
    ROUND_ANSWER.c.learner_id == bindparam("learner"),
    ROUND_ANSWER.c.group_id + 0 == bindparam("group"),
    ROUND_ANSWER.c.verdict.is_not(None),
)


class SqlGrades(Store):
    """Implements `GradeStore`."""

    def studied(self, learner_id: int, deck_ids: Sequence[int]) -> set[int]:
        (lists,) = self.sql.all(_STUDIED, learner=learner_id, decks=deck_ids)
        return set(json.loads(f"[{','.join(filter(None, lists))}]"))

    def finished(self, learner_id: int, group_id: int) -> dict[int, datetime]:
        rows = self.sql.all(_FINISHED, learner=learner_id, group=group_id)
        return {row[0]: row[1] for row in rows}

    def fading(
        self, learner_id: int, deck_ids: Sequence[int], today: date, later: date
    ) -> list[Fading]:
        sums, days = _fading_sums(self.sql.is_sqlite), {"now": today, "then": later}
        rows = self.sql.all(sums, learner=learner_id, decks=deck_ids, **days)
        return [Fading(*row) for row in rows]

    def rounds(self, learner_id: int, group_id: int) -> Rounds:
        return Rounds(*self.sql.all(_ROUNDS, learner=learner_id, group=group_id)[0])

    def weakest(
        self,
        learner_ids: Collection[int],
        deck_ids: Sequence[int],
        day: date,
        faded: float,
        limit: int,
    ) -> list[Weakness]:
        is_faded = fading(MEMORY, "day", self.sql.is_sqlite) > faded
        weak = func.count().filter(is_faded | MEMORY.c.misconception)
        misconceived = func.count().filter(MEMORY.c.misconception)
        worst = (
            select(MEMORY.c.card_id, func.count(), weak, misconceived)
            .where(among(MEMORY.c.deck_id, deck_ids), among(MEMORY.c.learner_id + 0, learner_ids))
            .where(_BEGUN)
            .group_by(MEMORY.c.card_id)
            .having(weak > 0)
            .order_by((weak + misconceived).desc(), func.count(), MEMORY.c.card_id)
        )
        content = select(CARD.c.content).where(CARD.c.id == bindparam("card"))
        return [
            Weakness(card_id, CONTENT.load(self.sql.scalar(content, card=card_id)), *counts)
            for card_id, *counts in self.sql.all(worst.limit(limit), day=day)
        ]

    def wrong_answers(self, card_id: int, learner_ids: Collection[int]) -> list[tuple[int, str]]:
        chosen = select(ROUND_ANSWER.c.learner_id, ROUND_ANSWER.c.said).where(
            ROUND_ANSWER.c.card_id == card_id, ROUND_ANSWER.c.verdict == Verdict.WRONG.value
        )
        typed = select(REVIEW.c.learner_id, REVIEW.c.typed).where(
            REVIEW.c.card_id == card_id,
            REVIEW.c.voided == false(),
            REVIEW.c.quality == Quality.WRONG.value,
        )
        given = self.sql.all(union(chosen, typed))
        return sorted((who, said) for who, said in given if said and who in learner_ids)


@cache
def _fading_sums(is_sqlite: bool) -> AnySelect:
    today, later = (fading(MEMORY, day, is_sqlite) for day in ("now", "then"))
    faded = today.label("today"), later.label("later")
    cards = select(MEMORY.c.reps, *faded).where(IN_POOL, _BEGUN).subquery()
    # Within a quarter of a stability the curve is so straight that its mean can stand for all.
    return select(
        func.count(), func.sum(cards.c.reps), func.avg(cards.c.today), func.avg(cards.c.later)
    ).group_by(func.round(cards.c.today * 4), func.round(cards.c.later * 4))
