"""What the language model has been used for."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, refers_to, serial, table_of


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


class ModelReplyRow(SQLModel, table=True):
    """A reply in question mode, under a digest of what was asked. It is kept for a few days."""

    __tablename__ = "model_reply"

    learner_id: int = part_of("learner", primary=True, index=False)
    digest: str = Field(primary_key=True)
    reply: str
    at: datetime = Field(index=True)


class SpeechClipRow(SQLModel, table=True):
    """Spoken words, for any learner. It goes with the one who paid for it."""

    __tablename__ = "speech_clip"

    key: str = Field(primary_key=True)
    learner_id: int = part_of("learner")
    words: str
    language: str
    used_at: datetime = Field(index=True)
    audio: bytes | None = None  # until it is made


SPEECH_CLIP = table_of(SpeechClipRow)
MODEL_REPLY = table_of(ModelReplyRow)
MODEL_USAGE = table_of(UsageRow)
CARRIED_TOKENS = table_of(CarriedTokensRow)
