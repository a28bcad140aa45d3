"""Cards, and each learner's memory and reviews of them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from sqlalchemy import Executable, and_, bindparam, exists, func, or_, select, update

from core.study.cards.card import Card, Content, DeckOptions, Owner
from core.study.cards.drafts import NoteDraft
from core.study.cards.store import Studied
from core.study.scheduling.memory import Memory, Review
from core.study.scheduling.queue import Line
from storage.db.prepared import Prepared
from storage.db.sql import Sql, among
from storage.study import rows
from storage.study.decks import LIVE, SqlDecks, hand_out
from storage.study.neighbours import neighbours
from storage.study.rights import GuardedStore
from storage.study.selection import IS_HELD
from storage.tables.cards import CARD, DECK, ENROLMENT, NOTE, NOTE_MEDIA
from storage.tables.groups import MEMBER
from storage.tables.memory import MEMORY, REVIEW

# Places among new cards, ahead of all that `next_position` gives. Equals are in the order of ids.
FIRST, SECOND = 0, 1
JUST_NOW = timedelta(hours=12)
LONG_LIST = 20

_MINE = and_(MEMORY.c.card_id == bindparam("card"), MEMORY.c.learner_id == bindparam("learner"))
_STATE = [column for column in MEMORY.c if not column.foreign_keys]
_IS_MEMBER = exists().where(
    MEMBER.c.group_id == DECK.c.group_id, MEMBER.c.learner_id == bindparam("learner")
)
_IS_ENROLLED = exists().where(
    ENROLMENT.c.deck_id == DECK.c.id, ENROLMENT.c.learner_id == bindparam("learner")
)
_IS_WITHHELD = MEMORY.c.card_id.is_(None) & IS_HELD
_STUDIED = Prepared(
    select(
        *(DECK.c[name] for name in ("id", "name", "learner_id", "group_id", "options", "paused")),
        CARD.c.note_id,
        CARD.c.content,
        CARD.c.position.label("card_position"),
        _IS_WITHHELD.label("held"),
        *_STATE,
    )
    .join_from(CARD, DECK)
    .outerjoin(MEMORY, _MINE)
    .where(CARD.c.id == bindparam("card"), CARD.c.unusable == "", LIVE)
    .where(or_(DECK.c.learner_id == bindparam("learner"), _IS_ENROLLED, _IS_MEMBER))
)
_SAVE_MEMORY = Prepared(update(MEMORY).where(_MINE))
_SAME_ANSWER = Prepared(
    select(CARD.c.id)
    .where(
        CARD.c.deck_id == bindparam("deck"),
        CARD.c.answer_key == bindparam("key"),
        CARD.c.note_id != bindparam("note"),
    )
    .limit(1)
)


class SqlCards(GuardedStore):
    """Implements `CardStore`."""

    def add(self, owner: Owner, notes: Sequence[NoteDraft], now: datetime) -> list[int]:
        sql = self.sql
        names = {card.deck: DeckOptions() for note in notes for card in note.cards}
        decks = SqlDecks(sql).ensure_all(owner, names)
        note_ids = sql.insert_all_for_ids(NOTE, [rows.note_values(owner, n, now) for n in notes])
        first = next_position(sql)
        cards, media = [], []
        for place, (note_id, note) in enumerate(zip(note_ids, notes, strict=True), first):
            cards += [rows.card_values(c, note_id, decks[c.deck].id, place) for c in note.cards]
            media += rows.media_values(note_id, (card.content for card in note.cards))
        card_ids = sql.insert_all_for_ids(CARD, cards)
        sql.insert_all(NOTE_MEDIA, media)
        if owner.learner_id is None:
            hand_out(sql, card_ids)
            return card_ids
        blank = rows.memory_values(Memory()) | {"learner_id": owner.learner_id}
        memories = [
            blank
            | {"card_id": card_id, "position": card["position"], "rank": card["position"]}
            | {"deck_id": card["deck_id"], "note_id": card["note_id"]}
            for card_id, card in zip(card_ids, cards, strict=True)
            if not card["unusable"]
        ]
        sql.insert_all(MEMORY, memories)
        return card_ids

    def put_first(self, learner_id: int, card_ids: Sequence[int], now: datetime) -> None:
        new = update(MEMORY).where(MEMORY.c.line == Line.NEW.value)
        earlier = exists().where(NOTE.c.id == MEMORY.c.note_id, NOTE.c.created_at < now - JUST_NOW)
        older = new.where(MEMORY.c.learner_id == learner_id, MEMORY.c.rank == FIRST, earlier)
        self.sql.run(older.values(position=SECOND, rank=SECOND))
        place = FIRST if len(card_ids) <= LONG_LIST else SECOND
        these = new.where(MEMORY.c.learner_id + 0 == learner_id, among(MEMORY.c.card_id, card_ids))
        self.sql.run(these.values(position=place, rank=place))

    def studied(self, learner_id: int, card_id: int) -> Studied | None:
        row = self.sql.first(_STUDIED, learner=learner_id, card=card_id)
        if row is None:
            return None
        card = Card(card_id, row.note_id, rows.deck_from(row), rows.CONTENT.load(row.content))
        memory = rows.memory_from(row) if row.phase else Memory(position=row.card_position)
        return Studied(card, memory, bool(row.held))

    @cached_property
    def _rewrite(self) -> Executable:
        """Built once in a turn, since the edit of a cloze rewrites a card for each gap."""
        theirs = CARD.c.id == bindparam("card"), self.within(DECK, CARD.c.deck_id)
        return update(CARD).where(*theirs).returning(CARD.c.note_id)

    def set_content(self, card_id: int, content: Content) -> None:
        for note_id in self.sql.scalars(
            self._rewrite, card=card_id, **rows.content_values(content)
        ):
            for values in rows.media_values(note_id, [content]):
                self.sql.insert_if_new(NOTE_MEDIA, **values)

    def has_answer(self, deck_id: int, key: str, except_note: int) -> bool:
        found = self.sql.first(
            _SAME_ANSWER, deck=deck_id, key=key[: rows.MAX_KEY], note=except_note
        )
        return found is not None

    def neighbours(
        self, card_ids: Sequence[int], deck_ids: Sequence[int], limit: int
    ) -> dict[int, list[Content]]:
        return neighbours(self.sql, card_ids, deck_ids, limit)

    def save_memory(self, learner_id: int, card: Card, memory: Memory) -> None:
        values = rows.memory_values(memory)
        if not self.sql.run(_SAVE_MEMORY, learner=learner_id, card=card.id, **values):
            ids = {"card_id": card.id, "deck_id": card.deck.id, "note_id": card.note_id}
            self.sql.upsert(MEMORY, learner_id=learner_id, **ids, **values)

    def add_review(self, learner_id: int, card_id: int, review: Review, sitting: int) -> int:
        values = rows.review_values(review) | {"sitting": sitting}
        return self.sql.insert(REVIEW, learner_id=learner_id, card_id=card_id, **values)

    def void_review(self, review_id: int) -> None:
        review = update(REVIEW).where(REVIEW.c.id == review_id, self.changeable(REVIEW))
        self.sql.run(review.values(voided=True))

    def is_synced(self, review_id: int) -> bool:
        return bool(self.sql.scalar(select(REVIEW.c.source_id).where(REVIEW.c.id == review_id)))


def next_position(sql: Sql) -> int:
    """A queue position after every existing new card, derived from the highest card id."""
    return int(sql.scalar(select(func.max(CARD.c.id))) or 0) + 1
