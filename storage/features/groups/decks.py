"""A group's decks: who has them, which lessons are held back, and which were deleted."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import (
    BigInteger,
    String,
    bindparam,
    case,
    cast,
    delete,
    exists,
    func,
    literal,
    select,
)

from core.groups.decks import HeldLesson
from core.study.cards.card import SUBDECK, Deck
from core.study.cards.lessons import Lesson, Placed
from core.study.people.groups import GroupKind
from core.study.scheduling.fsrs_state import Phase
from storage.db.prepared import Prepared
from storage.db.sql import among
from storage.features.library.decks import SqlDeckCare
from storage.study.decks import DECK_ROW, LIVE, decks_from, hand_out
from storage.study.selection import IS_HELD
from storage.tables.cards import CARD, DECK, ENROLMENT, NOTE, DeckState
from storage.tables.classes import ASSIGNMENT
from storage.tables.groups import GROUP, HELD_CARD, MEMBER
from storage.tables.memory import MEMORY

LOOKED_AT, CHANGED = 3000, 500  # cards, in one batch of a member's

_USABLE = CARD.c.unusable == ""
_DELETED = DECK.c.state == DeckState.DELETED.value
_ENROLLED = Prepared(
    select(ENROLMENT.c.paused).where(
        ENROLMENT.c.learner_id == bindparam("learner"), ENROLMENT.c.deck_id == bindparam("deck")
    )
)

# Each `+ 0` keeps the planner on the deck's index, and off everyone else's cards.
_LATER = (
    select(CARD.c.id)
    .where(among(CARD.c.deck_id, "decks"))
    .where(CARD.c.id + 0 > bindparam("after"))
    .order_by(CARD.c.id + 0)
)
_MINE = MEMORY.c.learner_id == bindparam("learner")
_HAS_CARD = exists().where(_MINE, MEMORY.c.card_id == CARD.c.id)
_ASTRAY = _LATER.add_columns(IS_HELD.label("held")).where(
    CARD.c.id + 0 <= bindparam("until", type_=BigInteger),
    case((IS_HELD, _HAS_CARD.where(MEMORY.c.phase == Phase.NEW.value)), else_=~_HAS_CARD),
)

_parent, _in_parent = DECK.alias(), ENROLMENT.alias()
_HAS_PARENT = exists().where(
    _in_parent.c.learner_id == MEMBER.c.learner_id,
    _in_parent.c.deck_id == _parent.c.id,
    _parent.c.group_id == DECK.c.group_id,
    _parent.c.state == DeckState.LIVE.value,
    func.substr(DECK.c.name, 1, func.length(_parent.c.name) + len(SUBDECK))
    == _parent.c.name + SUBDECK,
)
_HAS_IT = exists().where(
    ENROLMENT.c.learner_id == MEMBER.c.learner_id, ENROLMENT.c.deck_id == DECK.c.id
)
_IS_ASSIGNED = exists().where(
    ASSIGNMENT.c.deck_id == DECK.c.id,
    GROUP.c.id == ASSIGNMENT.c.group_id,
    GROUP.c.kind == GroupKind.CLASS.value,
)
_LACKING = (
    select(MEMBER.c.learner_id, DECK.c.id)
    .join_from(MEMBER, DECK, DECK.c.group_id == MEMBER.c.group_id)
    .where(LIVE, ~_HAS_IT, MEMBER.c.follows | _HAS_PARENT | (_IS_ASSIGNED & ~MEMBER.c.host))
)


class SqlGroupDecks(SqlDeckCare):
    """Implements `GroupDeckStore`."""

    def sizes(self, deck_ids: Sequence[int]) -> dict[int, int]:
        counted = select(CARD.c.deck_id, func.count()).where(among(CARD.c.deck_id, deck_ids))
        return {row[0]: row[1] for row in self.sql.all(counted.group_by(CARD.c.deck_id))}

    def size(self, deck_ids: Sequence[int]) -> int:
        return int(self.sql.scalar(select(func.count()).where(among(CARD.c.deck_id, deck_ids))))

    def placed(self, deck_ids: Sequence[int]) -> list[Placed]:
        cards = select(CARD.c.id, CARD.c.deck_id, NOTE.c.tags).join_from(CARD, NOTE)
        cards = cards.where(among(CARD.c.deck_id, deck_ids), _USABLE)
        rows = self.sql.all(cards.order_by(CARD.c.position, CARD.c.id))
        return [Placed(card_id, deck_id, tags.split()) for card_id, deck_id, tags in rows]

    def groups_with_decks(self, after: int, limit: int) -> list[int]:
        later = select(DECK.c.group_id).where(DECK.c.group_id > after).distinct()
        return self.sql.scalars(later.order_by(DECK.c.group_id).limit(limit))

    def lacking(self, group_id: int) -> tuple[int, list[int]] | None:
        pairs = _LACKING.where(MEMBER.c.group_id == group_id)
        if (first := self.sql.first(pairs.limit(1))) is None:
            return None
        theirs = self.sql.all(pairs.where(MEMBER.c.learner_id == first.learner_id))
        return first.learner_id, [row.id for row in theirs]

    def enrol(self, learner_id: int, deck_ids: Sequence[int]) -> list[int]:
        pairs = select(literal(learner_id, BigInteger), DECK.c.id).where(among(DECK.c.id, deck_ids))
        add = self.sql.conflicting_insert(ENROLMENT).from_select(["learner_id", "deck_id"], pairs)
        return sorted(self.sql.scalars(add.on_conflict_do_nothing().returning(ENROLMENT.c.deck_id)))

    def is_enrolled(self, learner_id: int, deck_id: int) -> bool:
        return self.sql.first(_ENROLLED, learner=learner_id, deck=deck_id) is not None

    def is_reviewed(self, learner_id: int, deck_id: int) -> bool:
        return self.sql.scalar(_ENROLLED, learner=learner_id, deck=deck_id) is False

    def unenrol(self, learner_id: int, deck_ids: Sequence[int]) -> None:
        theirs = ENROLMENT.c.learner_id == learner_id, among(ENROLMENT.c.deck_id, deck_ids)
        self.sql.run(delete(ENROLMENT).where(*theirs))

    def hold(self, top_id: int, lessons: Sequence[Lesson]) -> None:
        earliest: dict[int, int] = {}
        for number, lesson in enumerate(lessons, 1):
            for card_id in lesson.card_ids:
                earliest.setdefault(card_id, number)
        held = [
            {"card_id": card, "deck_id": top_id, "lesson": n, "title": lessons[n - 1].title}
            for card, n in earliest.items()
            if n > 1
        ]
        self.sql.insert_all_if_new(HELD_CARD, held)

    def held(self, top_id: int) -> list[HeldLesson]:
        lesson = HELD_CARD.c.lesson, HELD_CARD.c.title
        counted = select(*lesson, func.count()).where(HELD_CARD.c.deck_id == top_id)
        rows = self.sql.all(counted.group_by(*lesson).order_by(*lesson))
        return [HeldLesson(*row) for row in rows]

    def release(self, top_id: int, up_to: int) -> None:
        freed = HELD_CARD.c.deck_id == top_id, HELD_CARD.c.lesson <= up_to
        self.sql.run(delete(HELD_CARD).where(*freed))

    def next_enrolled(self, deck_ids: Sequence[int], after: int) -> int | None:
        later = among(ENROLMENT.c.deck_id, deck_ids), ENROLMENT.c.learner_id + 0 > after
        found: int | None = self.sql.scalar(select(func.min(ENROLMENT.c.learner_id)).where(*later))
        return found

    def align(self, learner_id: int, deck_ids: Sequence[int], after: int) -> int | None:
        given = {"learner": learner_id, "decks": deck_ids, "after": after}
        last: int | None = self.sql.scalar(_LATER.offset(LOOKED_AT - 1).limit(1), **given)
        astray = self.sql.all(_ASTRAY.limit(CHANGED), until=last or 2**62, **given)
        if back := [card_id for card_id, held in astray if held]:
            self.sql.run(
                delete(MEMORY).where(_MINE, MEMORY.c.card_id.in_(back)), learner=learner_id
            )
        if due := [card_id for card_id, held in astray if not held]:
            hand_out(self.sql, due, learner_id)
        return astray[-1].id if len(astray) == CHANGED else last

    def live_ids(self, group_id: int) -> list[int]:
        live = select(DECK.c.id).where(LIVE, DECK.c.group_id == group_id)
        return self.sql.scalars(live.order_by(DECK.c.id))

    def deleted_with(self, group_id: int, deck_id: int) -> list[int]:
        when = select(DECK.c.hidden_at).where(DECK.c.id == deck_id).correlate(None)
        together = select(DECK.c.id).where(
            _DELETED, DECK.c.group_id == group_id, DECK.c.hidden_at == when.scalar_subquery()
        )
        return self.sql.scalars(together.order_by(func.length(DECK.c.name), DECK.c.id))

    def discarded(self, group_id: int | None, had_by: int | None) -> list[list[Deck]]:
        when = cast(DECK.c.hidden_at, String)  # only compared, and parsing each would take long
        gone = DECK_ROW.add_columns(when).where(_DELETED, DECK.c.hidden_at.is_not(None))
        if group_id is not None:
            gone = gone.where(DECK.c.group_id == group_id)
        if had_by is not None:
            gone = gone.join(ENROLMENT).where(ENROLMENT.c.learner_id == had_by)
        trees = defaultdict(list)
        for *deck, hidden_at in self.sql.all(gone):
            trees[hidden_at, deck[3]].append(deck)  # a group deletes one tree at a time
        latest_first = (decks_from(trees[key]) for key in sorted(trees, reverse=True))
        return [sorted(tree, key=lambda deck: len(deck.name)) for tree in latest_first]
