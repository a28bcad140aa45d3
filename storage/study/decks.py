"""Live decks, and who studies them."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import starmap
from operator import itemgetter
from typing import Any

from pydantic_core import from_json
from sqlalchemy import (
    SelectBase,
    String,
    bindparam,
    cast,
    exists,
    func,
    insert,
    literal,
    select,
    union_all,
)

from core.study.cards.card import (
    CACHED_DECKS,
    SUBDECK,
    Deck,
    DeckOptions,
    Owner,
    deck_paths,
    parent_ids,
)
from core.study.scheduling.memory import Memory
from storage.db.prepared import Prepared
from storage.db.sql import Sql, Store
from storage.study.rows import OPTIONS, deck_from, memory_values, owned_by, owner_values
from storage.study.selection import IS_HELD
from storage.tables.cards import CARD, DECK, ENROLMENT, DeckState
from storage.tables.memory import MEMORY

LIVE = DECK.c.state == DeckState.LIVE.value

_DECK = select(DECK.c.id, DECK.c.name, DECK.c.learner_id, DECK.c.group_id, DECK.c.options)
DECK_ROW = _DECK.add_columns(DECK.c.paused)
_THEIRS = (
    DECK_ROW.where(LIVE, DECK.c.learner_id == bindparam("whose")),
    _DECK.add_columns(ENROLMENT.c.paused)
    .join(ENROLMENT, ENROLMENT.c.deck_id == DECK.c.id)
    .where(LIVE, ENROLMENT.c.learner_id == bindparam("whose")),
)
_OF_LEARNER = union_all(*_THEIRS)
_ONE_OF_LEARNER = union_all(*(part.where(DECK.c.id == bindparam("deck")) for part in _THEIRS))
_OF_GROUP = DECK_ROW.where(LIVE, DECK.c.group_id == bindparam("whose"))


KEPT_LISTINGS = 8


class _Listing:
    """Somebody's decks by name, from their rows as JSON."""

    def __init__(self, rows: str | None) -> None:
        placed = starmap(_placed, from_json(rows or "[]"))
        self.decks = [deck for _, deck in sorted(placed, key=itemgetter(0))]

    @cached_property
    def parents(self) -> Mapping[int, int]:
        return parent_ids(self.decks)


_listing = lru_cache(KEPT_LISTINGS)(_Listing)  # the rows are the key, so none goes stale


class SqlDecks(Store):
    """Implements `DeckStore`."""

    def __init__(self, sql: Sql) -> None:
        super().__init__(sql)
        self._loaded: dict[Owner, tuple[object, _Listing]] = {}

    def of_learner(self, learner_id: int) -> list[Deck]:
        return list(self._load(Owner(learner_id)).decks)

    def parents(self, learner_id: int) -> Mapping[int, int]:
        return self._load(Owner(learner_id)).parents

    def one_of_learner(self, learner_id: int, deck_id: int) -> Deck | None:
        rows = self.sql.all(_ONE_OF_LEARNER, whose=learner_id, deck=deck_id)
        return next(iter(decks_from(rows)), None)

    def owned_by(self, owner: Owner) -> list[Deck]:
        if owner.learner_id is None:
            return list(self._load(owner).decks)
        return [deck for deck in self.of_learner(owner.learner_id) if deck.owner.learner_id]

    def ensure(self, owner: Owner, name: str, options: DeckOptions = DeckOptions()) -> Deck:
        return self.ensure_all(owner, {name: options})[name]

    def ensure_all(self, owner: Owner, wanted: Mapping[str, DeckOptions]) -> dict[str, Deck]:
        paths = {path: DeckOptions() for name in wanted for path in deck_paths(name)} | {**wanted}
        known = select(DECK).where(LIVE, owned_by(DECK, owner), DECK.c.name.in_(paths))
        decks = {row.name: deck_from(row) for row in self.sql.all(known)}
        new = [path for path in paths if path not in decks]
        values = [
            {"name": n, "options": OPTIONS.dump(paths[n]), **owner_values(owner)} for n in new
        ]
        for name, deck_id in zip(new, self.sql.insert_all_for_ids(DECK, values), strict=True):
            decks[name] = Deck(deck_id, name, owner, paths[name])
        return decks

    def _load(self, whose: Owner) -> _Listing:
        """A turn asks several times, and there may be thousands."""
        version, listing = self._loaded.get(whose, (None, None))
        if version != (now := self.sql.version(DECK, ENROLMENT)) or listing is None:
            query = _as_json(_OF_LEARNER if whose.learner_id else _OF_GROUP, self.sql.is_sqlite)
            listing = _listing(self.sql.scalar(query, whose=whose.learner_id or whose.group_id))
            self._loaded[whose] = now, listing
        return listing


@cache
def _as_json(decks: SelectBase, is_sqlite: bool) -> Prepared:
    """All the rows as one text, since fetching each costs more than finding it."""
    columns = decks.subquery().c
    if is_sqlite:
        return Prepared(select(func.json_group_array(func.json_array(*columns)).label("decks")))
    return Prepared(select(cast(func.json_agg(func.json_build_array(*columns)), String)))


def decks_from(rows: Sequence[Sequence[Any]]) -> list[Deck]:
    """From rows of `DECK_ROW`."""
    return [deck for _, deck in starmap(_placed, rows)]


_owner, _options = lru_cache(Owner), lru_cache(OPTIONS.load)


@lru_cache(CACHED_DECKS)
def _placed(
    deck_id: int, name: str, learner: int | None, group: int | None, options: str, paused: bool
) -> tuple[tuple[str, int], Deck]:
    """A deck after its place in the tree. The whole row is the cache's key, so none goes stale."""
    deck = Deck(deck_id, name, _owner(learner, group), _options(options), bool(paused))
    return (name.casefold().replace(SUBDECK, "\0"), deck_id), deck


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
    lacking = (
        select(*columns.values())
        .join_from(CARD, ENROLMENT, ENROLMENT.c.deck_id == CARD.c.deck_id + 0)
        .where(CARD.c.id.in_(card_ids), CARD.c.unusable == "", ~has_it, ~IS_HELD)
    )
    if learner_id is not None:
        lacking = lacking.where(ENROLMENT.c.learner_id == learner_id)
    sql.run(insert(MEMORY).from_select(list(columns), lacking))


def _blank() -> dict[str, object]:
    return {name: value for name, value in memory_values(Memory()).items() if value is not None}
