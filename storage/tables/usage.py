"""What the language model has been used for."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, refers_to, serial, table_of


class UsageRow(SQLModel, table=True):
    """One model call. It outlives its learner, so that `/forget` cannot reset the monthly cap."""

    __tablename__ = "model_usage"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int | None = refers_to("learner")
    group_id: int | None = refers_to("study_group")
    day: date
    at: datetime = Field(index=True)
    tokens: int


class CarriedTokensRow(SQLModel, table=True):
    """What an account spent in its last day before `/forget`. `at` is the last of those calls."""

    __tablename__ = "carried_tokens"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    account: str = Field(index=True)
    tokens: int = Field(sa_type=BIG)
    at: datetime


MODEL_USAGE = table_of(UsageRow)
CARRIED_TOKENS = table_of(CarriedTokensRow)
