"""The cards of beaten bosses, and of today's quests."""

from sqlmodel import Field, SQLModel

from storage.db.columns import part_of, table_of


class BossCardRow(SQLModel, table=True):
    """A card of a region's boss that was beaten for so many stars.

    A region has no row of its own, so its crown stays with its cards wherever they are moved.
    """

    __tablename__ = "boss_card"

    learner_id: int = part_of("learner", primary=True, index=False)
    card_id: int = part_of("card", primary=True)
    stars: int = Field(primary_key=True)


class QuestCardRow(SQLModel, table=True):
    """A card that counts for one of the learner's current quests."""

    __tablename__ = "quest_card"

    learner_id: int = part_of("learner", primary=True, index=False)
    card_id: int = part_of("card", primary=True)
    kind: str = Field(primary_key=True)


BOSS_CARD = table_of(BossCardRow)
QUEST_CARD = table_of(QuestCardRow)
