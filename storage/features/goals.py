"""Goals, their plans, and the cards and reviews that a plan is made from."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import bindparam, delete, exists, false, select, update

from core.engine.documents import Codec
from core.goals.goal import CardState, DayPlan, Goal
from core.goals.pace import Answered
from core.study.cards.selection import take_filters
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import Line, Pool
from core.study.scheduling.ratings import Rating
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store, among
from storage.study.queue import IN_POOL
from storage.study.selection import memory_filters
from storage.tables.goals import GOAL, GOAL_PLAN
from storage.tables.memory import MEMORY, REVIEW

_PLANS = Codec(DayPlan)
_PLAN = Prepared(select(GOAL_PLAN.c.document).where(GOAL_PLAN.c.learner_id == bindparam("learner")))
_STATES = select(
    *(MEMORY.c[name] for name in ("card_id", "note_id", "deck_id", "position", "stability")),
    *(MEMORY.c[name] for name in ("difficulty", "last_day", "due_day", "line", "buried_until")),
).where(~MEMORY.c.suspended)
_AMONG = Prepared(
    _STATES.where(MEMORY.c.learner_id == bindparam("learner"), among(MEMORY.c.card_id, "ids"))
)


class SqlGoals(Store):
    """Implements `GoalStore`."""

    def of_learner(self, learner_id: int) -> list[Goal]:
        theirs = select(GOAL).where(GOAL.c.learner_id == learner_id)
        return [_goal(row) for row in self.sql.all(theirs.order_by(GOAL.c.day, GOAL.c.id))]

    def save(self, learner_id: int, goal: Goal) -> None:
        values = {"day": goal.day, "set_on": goal.set_on, "ended": goal.ended}
        theirs = update(GOAL).where(GOAL.c.id == goal.id, GOAL.c.learner_id == learner_id)
        if not self.sql.run(theirs.values(values)):
            deck_id, filters = goal.selection.deck_id, replace(goal.selection, deck_id=None).args
            cards = {"deck_id": deck_id, "all_decks": deck_id is None, "filters": filters}
            self.sql.insert(GOAL, learner_id=learner_id, **cards, **values)

    def remove(self, learner_id: int, goal_id: int) -> None:
        self.sql.run(delete(GOAL).where(GOAL.c.id == goal_id, GOAL.c.learner_id == learner_id))

    def plan(self, learner_id: int) -> DayPlan | None:
        document = self.sql.scalar(_PLAN, learner=learner_id)
        return _PLANS.load(document) if document else None

    def set_plan(self, learner_id: int, plan: DayPlan | None) -> None:
        if plan is None:
            self.sql.run(delete(GOAL_PLAN).where(GOAL_PLAN.c.learner_id == learner_id))
        else:
            document = _PLANS.dump(plan)
            self.sql.upsert(GOAL_PLAN, learner_id=learner_id, day=plan.day, document=document)

    def unplanned(self, before: date, after_id: int, limit: int) -> list[int]:
        owner = GOAL.c.learner_id
        planned = exists().where(GOAL_PLAN.c.learner_id == owner, GOAL_PLAN.c.day >= before)
        lacking = select(owner).distinct().where(owner > after_id, ~planned)
        return self.sql.scalars(lacking.order_by(owner).limit(limit))

    def cards(self, pool: Pool, after_id: int, limit: int) -> list[CardState]:
        filters = memory_filters(pool.selection, pool.deck_ids, pool.learner_id, pool.today)
        chosen = _STATES.where(IN_POOL, MEMORY.c.card_id > after_id, *filters)
        page = chosen.order_by(MEMORY.c.card_id).limit(limit)
        rows = self.sql.all(page, learner=pool.learner_id, decks=pool.deck_ids)
        return [_state(row, pool.today) for row in rows]

    def cards_among(self, learner_id: int, today: date, ids: Sequence[int]) -> list[CardState]:
        return [_state(row, today) for row in self.sql.all(_AMONG, learner=learner_id, ids=ids)]

    def latest_reviews(self, learner_id: int, today: date, limit: int) -> list[Answered]:
        right = REVIEW.c.rating != Rating.AGAIN.value
        theirs = select(REVIEW.c.card_id, REVIEW.c.at, REVIEW.c.day, REVIEW.c.phase, right).where(
            REVIEW.c.learner_id == learner_id, REVIEW.c.voided == false()
        )
        earlier = theirs.where(REVIEW.c.day < today).order_by(
            REVIEW.c.day.desc(), REVIEW.c.id.desc()
        )
        return [
            Answered(card_id, at, day, Phase(phase), bool(was_right))
            for query in (theirs.where(REVIEW.c.day == today), earlier.limit(limit))
            for card_id, at, day, phase, was_right in self.sql.all(query)
        ]


def _goal(row: AnyRow) -> Goal:
    deck_id = None if row.all_decks else row.deck_id or 0
    selection = replace(take_filters(row.filters)[0], deck_id=deck_id)
    return Goal(selection, row.day, row.set_on, row.id, bool(row.ended))


def _state(row: AnyRow, today: date) -> CardState:
    card_id, note_id, deck_id, position, stability, difficulty, last, due, line, buried = row
    return CardState(
        card_id,
        note_id,
        deck_id,
        position,
        stability or 0,
        difficulty or 0,
        ((last or today) - today).days,
        ((due or today) - today).days,
        line == Line.STEPS,
        (buried or today) > today,
    )
