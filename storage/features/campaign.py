"""The reads behind maps and quests, and their two small tables."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime

from sqlalchemy import and_, bindparam, case, delete, exists, false, func, select

from core.campaign.store import InHand, MapCard, Trouble
from core.study.scheduling.ratings import Rating
from storage.db.sql import Store, among
from storage.tables.campaign import BOSS_CARD, QUEST_CARD
from storage.tables.cards import CARD, NOTE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.readings import BOOKMARK, READING

_LOOK_BACK = 60

_IN_DECKS = and_(among(CARD.c.deck_id, "decks"), CARD.c.unusable == "")
_MINE = MEMORY.c.learner_id == bindparam("learner")
_IS_OVER = (
    select(CARD.c.id).where(among(CARD.c.deck_id, "decks")).offset(bindparam("most")).limit(1)
)
_MAP_CARDS = (
    select(
        *(CARD.c.id, CARD.c.deck_id, NOTE.c.tags),
        case((~MEMORY.c.suspended, MEMORY.c.tier)),
        *(MEMORY.c.difficulty, MEMORY.c.leech),
    )
    .join_from(CARD, NOTE)
    .outerjoin(MEMORY, and_(_MINE, MEMORY.c.card_id == CARD.c.id))
    .where(_IN_DECKS)
    .order_by(CARD.c.position, CARD.c.id)
)
_RECENT = (
    select(CARD.c.deck_id)
    .join_from(REVIEW, CARD)
    .where(REVIEW.c.learner_id == bindparam("learner"), REVIEW.c.voided == false())
    .order_by(REVIEW.c.day.desc(), REVIEW.c.id.desc())
    .limit(_LOOK_BACK)
)
_CROWNS = (
    select(BOSS_CARD.c.card_id, func.max(BOSS_CARD.c.stars))
    .where(BOSS_CARD.c.learner_id == bindparam("learner"))
    .group_by(BOSS_CARD.c.card_id)
)
_MISSED = exists().where(
    REVIEW.c.card_id == MEMORY.c.card_id,
    REVIEW.c.learner_id + 0 == bindparam("learner"),  # `+ 0`: look up by card, not by day
    REVIEW.c.voided == false(),
    REVIEW.c.day >= bindparam("since"),
    REVIEW.c.rating == Rating.AGAIN.value,
)
_TROUBLES = select(MEMORY.c.card_id, MEMORY.c.misconception, MEMORY.c.gap, _MISSED).where(
    _MINE, among(MEMORY.c.card_id, "cards")
)
_QUEST_CARDS = select(QUEST_CARD).where(QUEST_CARD.c.learner_id == bindparam("learner"))
_NEWEST = (
    select(NOTE.c.created_at)
    .join_from(MEMORY, NOTE)
    .where(_MINE)
    .order_by(MEMORY.c.card_id.desc())
    .limit(1)
)


class SqlCampaign(Store):
    """Implements `CampaignStore`."""

    def map_cards(
        self, learner_id: int, deck_ids: Sequence[int], limit: int | None = None
    ) -> list[MapCard] | None:
        if limit is not None and self.sql.first(_IS_OVER, decks=deck_ids, most=limit):
            return None
        return [MapCard(*r) for r in self.sql.all(_MAP_CARDS, learner=learner_id, decks=deck_ids)]

    def recent_decks(self, learner_id: int) -> list[int]:
        return list(dict.fromkeys(self.sql.scalars(_RECENT, learner=learner_id)))

    def crowns(self, learner_id: int) -> dict[int, int]:
        return {row[0]: row[1] for row in self.sql.all(_CROWNS, learner=learner_id)}

    def set_crown(self, learner_id: int, card_ids: Sequence[int], stars: int, won: bool) -> None:
        if won:
            for card_id in self.sql.scalars(select(CARD.c.id).where(CARD.c.id.in_(card_ids))):
                self.sql.insert_if_new(
                    BOSS_CARD, learner_id=learner_id, card_id=card_id, stars=stars
                )
            return
        theirs = BOSS_CARD.c.learner_id == learner_id, BOSS_CARD.c.stars == stars
        self.sql.run(delete(BOSS_CARD).where(*theirs, BOSS_CARD.c.card_id.in_(card_ids)))

    def troubles(self, learner_id: int, card_ids: Sequence[int], since: date) -> list[Trouble]:
        rows = self.sql.all(_TROUBLES, learner=learner_id, cards=card_ids, since=since)
        return [Trouble(*row) for row in rows]

    def quest_cards(self, learner_id: int) -> dict[str, set[int]]:
        cards: dict[str, set[int]] = {}
        for row in self.sql.all(_QUEST_CARDS, learner=learner_id):
            cards.setdefault(row.kind, set()).add(row.card_id)
        return cards

    def set_quest_cards(self, learner_id: int, cards: Mapping[str, Collection[int]]) -> None:
        self.sql.run(delete(QUEST_CARD).where(QUEST_CARD.c.learner_id == learner_id))
        rows = [
            {"learner_id": learner_id, "card_id": card_id, "kind": str(kind)}
            for kind, card_ids in cards.items()
            for card_id in card_ids
        ]
        self.sql.insert_all(QUEST_CARD, rows)

    def newest_card_at(self, learner_id: int) -> datetime | None:
        at: datetime | None = self.sql.scalar(_NEWEST, learner=learner_id)
        return at

    def reading_in_hand(self, learner_id: int, since: datetime) -> InHand | None:
        theirs = select(BOOKMARK.c.reading_id, BOOKMARK.c.chapter_id, BOOKMARK.c.page).where(
            BOOKMARK.c.learner_id == learner_id, BOOKMARK.c.read_at > since
        )
        if place := self.sql.first(theirs.order_by(BOOKMARK.c.read_at.desc()).limit(1)):
            return InHand(*place)
        added = READING.c.learner_id == learner_id, READING.c.created_at > since
        newest = self.sql.scalar(select(func.max(READING.c.id)).where(*added))
        return InHand(newest, None, None) if newest else None
