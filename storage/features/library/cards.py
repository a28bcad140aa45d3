"""Searching cards, and changing many at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import bindparam, false, func, select, update

from core.engine.wording import english
from core.library.cards.store import Answered, Scope
from core.library.decks.store import BIN
from core.study.cards.card import Card, Content, Deck, Owner
from core.study.cards.drafts import CardDraft
from core.study.scheduling.memory import Memory
from core.study.scheduling.queue import Line
from core.study.scheduling.ratings import Confidence, Rating
from storage.db.prepared import Prepared
from storage.db.sql import AnySelect, among
from storage.study import rows
from storage.study.decks import LIVE, hand_out
from storage.study.queue import SqlQueue
from storage.study.rights import GuardedStore
from storage.study.selection import holds, memory_filters
from storage.tables.cards import CARD, DECK, NOTE, DeckState
from storage.tables.memory import MEMORY, REVIEW

_BIN = english(BIN)
# The decks that cards may move between: live ones, and bins whose purge has not begun.
_OPEN = LIVE | ((DECK.c.name == _BIN) & DECK.c.hidden_at.is_not(None))
_SET_MEMORY = update(MEMORY).where(
    MEMORY.c.learner_id == bindparam("learner"), MEMORY.c.card_id == bindparam("card")
)
_SET_TAGS = update(NOTE).where(NOTE.c.id == bindparam("note"))
_SAME_CARD = Prepared(
    select(CARD.c.content).where(
        CARD.c.deck_id == bindparam("deck"),
        CARD.c.answer_key == bindparam("key"),
        CARD.c.search == bindparam("words"),
    )
)


class SqlCare(GuardedStore):
    """Implements `CareStore`."""

    def has_more_than(self, learner_id: int, cards: int) -> bool:
        return SqlQueue(self.sql).has_more_than(learner_id, cards)

    def ids(self, scope: Scope) -> list[int]:
        return sorted(self.sql.scalars(_matching(scope)))

    def page(self, scope: Scope, start: int, size: int) -> tuple[int, list[int]]:
        # Materialised, so that one pass over the cards serves both the count and the page.
        found = _matching(scope).cte().prefix_with("MATERIALIZED")
        total = select(func.count()).select_from(found).scalar_subquery()
        ordered = select(total, found.c.card_id).order_by(found.c.card_id)
        page = self.sql.all(ordered.offset(start).limit(size))
        return page[0][0] if page else 0, [row.card_id for row in page]

    def tag_counts(self, scope: Scope) -> list[tuple[list[str], int]]:
        found = _matching(scope).order_by(None).add_columns(MEMORY.c.note_id).subquery()
        tagged = select(NOTE.c.tags, func.count()).join(found, found.c.note_id == NOTE.c.id)
        counted = self.sql.all(tagged.where(NOTE.c.tags != "").group_by(NOTE.c.tags))
        return [(tags.split(), cards) for tags, cards in counted]

    def contents(self, card_ids: Sequence[int]) -> dict[int, Content]:
        cards = select(CARD.c.id, CARD.c.content).where(CARD.c.id.in_(card_ids))
        return {row.id: rows.CONTENT.load(row.content) for row in self.sql.all(cards)}

    def history(self, learner_id: int, card_id: int) -> list[Answered]:
        theirs = select(REVIEW).where(
            REVIEW.c.card_id == card_id,
            REVIEW.c.learner_id + 0 == learner_id,  # `+ 0` keeps SQLite to the card's index
            REVIEW.c.voided == false(),
        )
        return [
            Answered(
                r.day, Rating(r.rating), r.confidence and Confidence(r.confidence), r.typed, r.wait
            )
            for r in self.sql.all(theirs.order_by(REVIEW.c.at.desc()))
        ]

    def any_answered(self, card_ids: Sequence[int]) -> bool:
        answers = select(REVIEW.c.id).where(REVIEW.c.card_id.in_(card_ids))
        return self.sql.first(answers.limit(1)) is not None

    def siblings(self, note_id: int) -> dict[int, tuple[int, Content]]:
        cards = select(CARD.c.id, CARD.c.ordinal, CARD.c.content).join(DECK)
        visible = cards.where(CARD.c.note_id == note_id, CARD.c.unusable == "", LIVE)
        return {r.ordinal: (r.id, rows.CONTENT.load(r.content)) for r in self.sql.all(visible)}

    def has_card(self, deck_id: int, content: Content) -> bool:
        values = rows.content_values(content)
        alike = self.sql.scalars(
            _SAME_CARD, deck=deck_id, key=values["answer_key"], words=values["search"]
        )
        sides = ((one.front, one.back) for one in map(rows.CONTENT.load, alike))
        return (content.front, content.back) in sides

    def add_reverse(self, learner_id: int, card: Card, content: Content) -> int:
        theirs = CARD.c.id == card.id, self.within(DECK, CARD.c.deck_id)
        ((position,),) = self.sql.all(select(CARD.c.position).where(*theirs))
        draft = CardDraft(card.deck.name, content, ordinal=1)
        card_id = self.sql.insert(
            CARD, **rows.card_values(draft, card.note_id, card.deck.id, position)
        )
        ids = {"card_id": card_id, "deck_id": card.deck.id, "note_id": card.note_id}
        front = self.memories(learner_id, [card.id]).get(card.id)
        memory = rows.memory_values(Memory(position=front.position if front else position))
        self.sql.upsert(MEMORY, learner_id=learner_id, **ids, **memory)
        return card_id

    def memories(self, learner_id: int, card_ids: Sequence[int]) -> dict[int, Memory]:
        theirs = select(MEMORY).where(
            MEMORY.c.learner_id + 0 == learner_id, MEMORY.c.card_id.in_(card_ids)
        )
        return {row.card_id: rows.memory_from(row) for row in self.sql.all(theirs)}

    def set_memories(self, learner_id: int, memories: Mapping[int, Memory]) -> None:
        changes = [
            {"learner": learner_id, "card": card_id, **rows.memory_values(memory)}
            for card_id, memory in memories.items()
        ]
        self.sql.run_each(_SET_MEMORY.where(self.changeable(MEMORY)), changes)

    def tags(self, card_ids: Sequence[int]) -> dict[int, tuple[str, ...]]:
        notes = select(NOTE.c.id, NOTE.c.tags).join(CARD).where(CARD.c.id.in_(card_ids))
        return {row.id: tuple(row.tags.split()) for row in self.sql.all(notes)}

    def notes(self, note_ids: Sequence[int]) -> dict[int, tuple[tuple[str, ...], Owner]]:
        notes = select(NOTE.c.id, NOTE.c.tags, NOTE.c.learner_id, NOTE.c.group_id)
        found = self.sql.all(notes.where(NOTE.c.id.in_(note_ids)))
        return {r.id: (tuple(r.tags.split()), Owner(r.learner_id, r.group_id)) for r in found}

    def set_tags(self, tags: Mapping[int, Sequence[str]]) -> None:
        changes = [{"note": note, "tags": rows.joined_tags(words)} for note, words in tags.items()]
        self.sql.run_each(_SET_TAGS.where(self.changeable(NOTE)), changes)

    def places(self, card_ids: Sequence[int], binned: bool = False) -> dict[int, tuple[int, Owner]]:
        cards = select(CARD.c.id, CARD.c.deck_id, DECK.c.learner_id, DECK.c.group_id).join(DECK)
        found = self.sql.all(cards.where(CARD.c.id.in_(card_ids), _OPEN if binned else LIVE))
        return {row.id: (row.deck_id, Owner(row.learner_id, row.group_id)) for row in found}

    def live_decks(self, deck_ids: Sequence[int]) -> list[Deck]:
        decks = select(DECK).where(DECK.c.id.in_(deck_ids), LIVE)
        return [rows.deck_from(row) for row in self.sql.all(decks)]

    def move(self, decks: Mapping[int, int]) -> None:
        wanted = select(DECK).where(DECK.c.id.in_({*decks.values()}), _OPEN, self.changeable(DECK))
        goals = {row.id: row for row in self.sql.all(wanted)}
        bound: defaultdict[int, list[int]] = defaultdict(list)
        for card_id, (_, owner) in self.places(list(decks), binned=True).items():
            goal = goals.get(decks[card_id])
            if goal and Owner(goal.learner_id, goal.group_id) == owner:
                bound[goal.id].append(card_id)
        for deck_id, card_ids in bound.items():
            for table, card_column in ((CARD, CARD.c.id), (MEMORY, MEMORY.c.card_id)):
                self.sql.run(update(table).where(card_column.in_(card_ids)).values(deck_id=deck_id))
            if goals[deck_id].group_id:
                hand_out(self.sql, card_ids)

    def bin(self, owner: Owner, now: datetime) -> int:
        hidden = {"name": _BIN, "state": DeckState.DELETED.value, "hidden_at": now}
        return self.sql.insert(DECK, **rows.owner_values(owner), **hidden)


def _matching(scope: Scope) -> AnySelect:
    search = scope.search
    query = select(MEMORY.c.card_id).where(
        MEMORY.c.learner_id == scope.learner_id,
        *memory_filters(search.selection, scope.deck_ids, scope.learner_id, scope.today),
    )
    if search.suspended:
        query = query.where(MEMORY.c.line == Line.SUSPENDED.value)
    if not search.phrases:
        return query.where(among(MEMORY.c.deck_id + 0, scope.deck_ids))
    has_words = (holds(CARD.c.search, rows.searchable(p)) for p in search.phrases)
    # In the order of the key, the cards are read from one end of their table to the other.
    joined = query.join(CARD, CARD.c.id == MEMORY.c.card_id).order_by(MEMORY.c.card_id)
    return joined.where(*has_words, among(CARD.c.deck_id + 0, scope.deck_ids))
