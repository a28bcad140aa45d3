"""Live decks, and who studies them."""

from collections.abc import Sequence

from sqlalchemy import bindparam, exists, insert, literal, select, union_all

from core.study.cards.card import Deck, DeckOptions, Owner, deck_paths
from core.study.scheduling.memory import Memory
from storage.db.sql import Sql, Store
from storage.study.rows import OPTIONS, deck_from, memory_values, owned_by, owner_values
from storage.tables.cards import CARD, DECK, ENROLMENT, DeckState
from storage.tables.groups import HELD_CARD
from storage.tables.memory import MEMORY

LIVE = DECK.c.state == DeckState.LIVE.value

_DECK = select(DECK.c.id, DECK.c.name, DECK.c.learner_id, DECK.c.group_id, DECK.c.options)
_OF_LEARNER = union_all(
    _DECK.add_columns(DECK.c.paused).where(LIVE, DECK.c.learner_id == bindparam("learner")),
    _DECK.add_columns(ENROLMENT.c.paused)
    .join(ENROLMENT, ENROLMENT.c.deck_id == DECK.c.id)
    .where(LIVE, ENROLMENT.c.learner_id == bindparam("learner")),
)


class SqlDecks(Store):
    """Implements `DeckStore`."""

    def of_learner(self, learner_id: int) -> list[Deck]:
        return _by_name([deck_from(row) for row in self.sql.all(_OF_LEARNER, learner=learner_id)])

    def owned_by(self, owner: Owner) -> list[Deck]:
        rows = self.sql.all(select(DECK).where(LIVE, owned_by(DECK, owner)))
        return _by_name([deck_from(row) for row in rows])

    def ensure(self, owner: Owner, name: str, options: DeckOptions = DeckOptions()) -> Deck:
        paths = deck_paths(name)
        known = select(DECK).where(LIVE, owned_by(DECK, owner), DECK.c.name.in_(paths))
        decks = {row.name: deck_from(row) for row in self.sql.all(known)}
        for path in paths:
            if path not in decks:
                own = options if path == name else DeckOptions()
                values = {"name": path, "options": OPTIONS.dump(own), **owner_values(owner)}
                decks[path] = Deck(self.sql.insert(DECK, **values), path, owner, own)
        return decks[name]


def hand_out(sql: Sql, card_ids: Sequence[int], learner_id: int | None = None) -> None:
    """Give the cards to all who are enrolled in their decks and lack them, or to one of those."""
    columns = {
        **{name: literal(value, MEMORY.c[name].type) for name, value in _blank().items()},
        "learner_id": ENROLMENT.c.learner_id,
        "card_id": CARD.c.id,
        "deck_id": CARD.c.deck_id,
        "note_id": CARD.c.note_id,
        "rank": CARD.c.position.label("rank"),
        "position": CARD.c.position,
    }
    has_it = exists().where(
        MEMORY.c.learner_id == ENROLMENT.c.learner_id, MEMORY.c.card_id == CARD.c.id
    )
    held = exists().where(HELD_CARD.c.card_id == CARD.c.id)  # in a lesson not yet released
    lacking = (
        select(*columns.values())
        .join_from(CARD, ENROLMENT, ENROLMENT.c.deck_id == CARD.c.deck_id + 0)
        .where(CARD.c.id.in_(card_ids), CARD.c.unusable == "", ~has_it, ~held)
    )
    if learner_id is not None:
        lacking = lacking.where(ENROLMENT.c.learner_id == learner_id)
    sql.run(insert(MEMORY).from_select(list(columns), lacking))


def _blank() -> dict[str, object]:
    return {name: value for name, value in memory_values(Memory()).items() if value is not None}


def _by_name(decks: list[Deck]) -> list[Deck]:
    return sorted(decks, key=lambda deck: ([path.casefold() for path in deck.paths], deck.id))
