"""Goals, and the day's plan for them."""

from datetime import date

from sqlmodel import SQLModel

from storage.db.columns import NEVER_REUSE_IDS, part_of, refers_to, serial, table_of


class GoalRow(SQLModel, table=True):
    """A goal. `filters` are the words of its selection, apart from the deck."""

    __tablename__ = "goal"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: int = serial()
    learner_id: int = part_of("learner")
    deck_id: int | None = refers_to("deck")
    all_decks: bool  # tells a goal that names no deck from one whose deck is gone
    filters: str
    day: date
    set_on: date
    ended: bool


class GoalPlanRow(SQLModel, table=True):
    """A learner's `DayPlan`. It is passing data, made again each day."""

    __tablename__ = "goal_plan"

    learner_id: int = part_of("learner", primary=True, index=False)
    day: date
    document: str


GOAL = table_of(GoalRow)
GOAL_PLAN = table_of(GoalPlanRow)
