"""The codes with which learners send decks to friends."""

from sqlmodel import Field, SQLModel

from storage.db.columns import part_of, table_of


class DeckCodeRow(SQLModel, table=True):
    """Whoever has the code may copy the deck. It is kept as it is, to be shown again."""

    __tablename__ = "deck_code"

    deck_id: int = part_of("deck", primary=True, index=False)
    code: str = Field(unique=True)


DECK_CODE = table_of(DeckCodeRow)
