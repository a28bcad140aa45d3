"""Study groups, their members and channels, and what their rounds leave behind."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from storage.db.columns import BIG, NEVER_REUSE_IDS, part_of, refers_to, serial, table_of


class GroupRow(SQLModel, table=True):
    """A Discord server or a Telegram chat."""

    __tablename__ = "study_group"
    __table_args__ = (UniqueConstraint("platform", "key"), NEVER_REUSE_IDS)

    id: int = serial()
    platform: str
    key: str
    title: str
    host_role: str = ""
    rules: str = "{}"
    kind: str = Field(default="club", sa_column_kwargs={"server_default": "club"})


class MemberRow(SQLModel, table=True):
    """A learner in a group."""

    __tablename__ = "member"

    group_id: int = part_of("study_group", primary=True, index=False)
    learner_id: int = part_of("learner", primary=True)
    host: bool = False
    follows: bool = False
    hidden: bool = False
    pinged: bool = False
    joined_at: datetime
    vouched_until: datetime | None = None  # counts as the platform's admin until then
    agreed_at: datetime | None = None  # when they agreed that a class's hosts see their work


class ChannelRow(SQLModel, table=True):
    """A channel, thread or topic. `chat` is empty in place of the group's own id."""

    __tablename__ = "channel"

    group_id: int = part_of("study_group", primary=True, index=False)
    chat: str = Field(primary_key=True)
    topic: str = Field(primary_key=True)
    deck_id: int | None = refers_to("deck")
    document: str


class HeldCardRow(SQLModel, table=True):
    """A card of a lesson that the hosts have not released. Nobody is handed it."""

    __tablename__ = "held_card"

    card_id: int = part_of("card", primary=True, index=False)
    deck_id: int = part_of("deck")  # the top one
    lesson: int
    title: str


class RoundAnswerRow(SQLModel, table=True):
    """A member's answer to one question. It has a card and a verdict once the question closes."""

    __tablename__ = "round_answer"
    __table_args__ = (Index(None, "group_id", "at"),)

    sitting: int = Field(primary_key=True, sa_type=BIG)  # the round, as on its reviews
    number: int = Field(primary_key=True)
    learner_id: int = part_of("learner", primary=True)
    group_id: int = part_of("study_group", index=False)
    card_id: int | None = refers_to("card")
    at: datetime
    said: str = ""
    certainty: str | None = None
    verdict: str | None = None


class CardFlagRow(SQLModel, table=True):
    """A member's flag or suggestion, until a host deals with it. A new card's has no card yet."""

    __tablename__ = "card_flag"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    learner_id: int = part_of("learner")
    deck_id: int = part_of("deck")
    card_id: int | None = part_of("card")
    remark: str
    wording: str


GROUP = table_of(GroupRow)
MEMBER = table_of(MemberRow)
CHANNEL = table_of(ChannelRow)
HELD_CARD = table_of(HeldCardRow)
ROUND_ANSWER = table_of(RoundAnswerRow)
CARD_FLAG = table_of(CardFlagRow)
