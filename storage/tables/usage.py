"""What the language model has been used for."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from storage.columns import refers_to, serial, table_of


class UsageRow(SQLModel, table=True):
    """One call. It outlives its learner, or leaving and coming back would renew the month."""

    __tablename__ = "model_usage"

    id: int = serial()
    learner_id: int | None = refers_to("learner")
    group_id: int | None = refers_to("study_group")
    day: date
    at: datetime = Field(index=True)
    tokens: int


MODEL_USAGE = table_of(UsageRow)
