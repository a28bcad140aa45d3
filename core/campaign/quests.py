"""The day's three quests: which are drawn, and how far each has come.

Progress is read from the day's stored reviews, so a review turn does no work for it and an undo
needs no repair. No quest looks at a rating or counts a card twice, so none pays for a false rating
or a pointless review.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from random import Random
from typing import NamedTuple

from core.campaign.store import CAMPAIGN
from core.dialogs.chapter_pages import paginate
from core.engine.turn import Turn
from core.study.cards.selection import MISSED_WITHIN_DAYS, Selection
from core.study.game.ledger import LEDGER, XpKind
from core.study.people.learners import Learner, Preference, learner_of
from core.study.readings.store import SHELF, Reading, main_matter, readings_of
from core.study.reflection.journal import FOR_ENTRY, FOR_RATING
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import LEARN_AHEAD, QUEUE, Plan, plan

QUESTS_A_DAY = 3
QUEST_XP = 30  # Wisdom XP
READING_LATELY = timedelta(days=14)
CARDS_LOOKED_AT = 100

_REASON, _EARLIER = "quests", "earlier quests"
_NEVER = datetime.min.replace(tzinfo=UTC)


class Kind(StrEnum):
    """What a quest asks for."""

    MISCONCEPTION = "misconception"
    GAP = "gap"
    CHAPTER = "chapter"
    REVIEW = "review"
    MISSED = "missed"
    NEW = "new"
    ADD = "add"
    JOURNAL = "journal"
    FEELING = "feeling"


# What helps most comes first, with the most that it asks for. The day orders those of one line.
# The last line needs nothing, so there are always three.
NEEDS = (
    {Kind.MISCONCEPTION: 2, Kind.GAP: 3},
    {Kind.CHAPTER: 1},
    {Kind.REVIEW: 15},
    {Kind.MISSED: 3, Kind.NEW: 5},
    {Kind.ADD: 1, Kind.JOURNAL: 1, Kind.FEELING: 1},
)
_OF_CARDS = (Kind.MISCONCEPTION, Kind.GAP, Kind.MISSED)


@dataclass(frozen=True, slots=True)
class Quest:
    """So many of one kind."""

    kind: Kind
    target: int


@dataclass(frozen=True, slots=True)
class Board:
    """One day's quests, and the XP of earlier days' that has not been claimed."""

    day: date = date.min
    drawn_at: datetime = _NEVER
    quests: tuple[Quest, ...] = ()
    chapter_read: bool = False
    unclaimed: int = 0


BOARD = Preference("quests", Board())


class Progress(NamedTuple):
    """A quest, and how much of it is done."""

    quest: Quest
    done: int

    @property
    def complete(self) -> bool:
        return self.done >= self.quest.target


class QuestDay:
    """A board, and what the learner has done and can still do on its day. It reads on demand."""

    def __init__(self, turn: Turn, learner: Learner, board: Board) -> None:
        self.board, self._turn, self._learner = board, turn, learner
        self._store = turn.use(CAMPAIGN)

    @classmethod
    def today(cls, turn: Turn) -> "QuestDay":
        """Today's, drawn if it is a new day, and with no quest that has become impossible."""
        learner, stored = learner_of(turn), BOARD.get(turn)
        day = cls(turn, learner, stored)
        if stored.day != (today := learner.today(turn.now)):
            unclaimed = max(day.owed, 0)
            day = cls(turn, learner, Board(today, turn.now, unclaimed=unclaimed))
            day._cards = {}
        kept = [quest for quest in map(day._cut_down, day.board.quests) if quest.target]
        day.board = replace(day.board, quests=day._filled(kept))
        if day.board != stored:
            BOARD.set(turn, day.board)
            day._store.set_quest_cards(learner.id, day._cards)
        return day

    @property
    def progress(self) -> list[Progress]:
        return [Progress(one, min(self._done(one.kind), one.target)) for one in self.board.quests]

    @property
    def owed(self) -> int:
        """The XP to claim. It is negative if a quest was paid for and then undone."""
        paid = self._turn.use(LEDGER).earned(self._learner.id, self.board.day, _REASON)
        return QUEST_XP * sum(one.complete for one in self.progress) - paid + self.board.unclaimed

    def claim(self) -> int:
        ledger, board, owed = self._turn.use(LEDGER), self.board, self.owed
        for reason, xp in ((_REASON, owed - board.unclaimed), (_EARLIER, board.unclaimed)):
            ledger.add(self._learner.id, board.day, XpKind.WISDOM, reason, xp)
        if board.unclaimed:
            self.board = replace(board, unclaimed=0)
            BOARD.set(self._turn, self.board)
        return owed

    @cached_property
    def reading(self) -> Reading | None:
        """A reading that was opened or added lately, and has not been read to its end."""
        turn, shelf = self._turn, self._turn.use(SHELF)
        if not (place := self._store.reading_in_hand(self._learner.id, turn.now - READING_LATELY)):
            return None
        last = main_matter(shelf.contents(place.reading_id))[-1]
        if place.chapter_id and (entry := shelf.entry(place.chapter_id)):
            chapter = shelf.chapter(last.id) if entry.id == last.id else None
            at_end = chapter and (place.page or 0) + 1 >= len(paginate(chapter, last.video_url))
            if at_end or entry.number > last.number:
                return None
        return next((one for one in readings_of(turn) if one.id == place.reading_id), None)

    def _cut_down(self, quest: Quest) -> Quest:
        """The quest, asking for no more than can be done."""
        if (done := self._done(quest.kind)) >= quest.target:
            return quest
        return replace(quest, target=min(quest.target, done + self._left(quest.kind)))

    def _filled(self, quests: Sequence[Quest]) -> tuple[Quest, ...]:
        filled = list(quests)
        for kind, most in self._by_need():
            if len(filled) == QUESTS_A_DAY:
                break
            if any(quest.kind is kind for quest in filled):
                continue
            if kind in _OF_CARDS:
                self._cards[kind] = self._troubled[kind]
            if left := self._left(kind):
                filled.append(Quest(kind, min(most, self._done(kind) + left)))
        return tuple(filled)

    def _by_need(self) -> Iterator[tuple[Kind, int]]:
        chance = Random(self.board.day.toordinal())
        for line in NEEDS:
            yield from chance.sample(list(line.items()), len(line))

    def _done(self, kind: Kind) -> int:
        match kind:
            case Kind.MISCONCEPTION | Kind.GAP | Kind.MISSED:
                return len(self._cards.get(kind, set()) & self._answered.keys())
            case Kind.REVIEW | Kind.NEW:
                return sum(was_new == (kind is Kind.NEW) for was_new in self._answered.values())
            case Kind.CHAPTER:
                return self.board.chapter_read
            case Kind.ADD:
                newest, drawn = self._store.newest_card_at(self._learner.id), self.board.drawn_at
                return newest is not None and newest > drawn and self._is_of_the_day(newest)
            case Kind.JOURNAL | Kind.FEELING:
                reason = (FOR_ENTRY if kind is Kind.JOURNAL else FOR_RATING).reason
                return self._turn.use(LEDGER).earned(self._learner.id, self.board.day, reason) > 0

    def _left(self, kind: Kind) -> int:
        if kind in _OF_CARDS:
            return len(self._cards.get(kind, set()).intersection(self._due))
        if kind is Kind.CHAPTER:
            return self.reading is not None
        if kind is Kind.REVIEW:
            return len(self._due)
        return len(self._plan.new) if kind is Kind.NEW else 1

    def _is_of_the_day(self, moment: datetime) -> bool:
        return self._learner.calendar.day_of(moment) <= self.board.day

    @cached_property
    def _cards(self) -> dict[str, set[int]]:
        return self._store.quest_cards(self._learner.id)

    @cached_property
    def _answered(self) -> dict[int, bool]:
        """The cards answered on the day, and whether each was new."""
        reviews = self._turn.use(QUEUE).answered(self._learner.id, self.board.day)
        new = {entry.card_id for entry, phase in reviews if phase is Phase.NEW}
        return {entry.card_id: entry.card_id in new for entry, _ in reviews}

    @property
    def _most(self) -> int:
        return len(self._answered) + CARDS_LOOKED_AT

    @cached_property
    def _plan(self) -> Plan:
        """The front of today's queue: a learner with no daily limits may have thousands."""
        settings, most = self._learner.settings, self._most
        limited = replace(
            settings,
            new_per_day=min(settings.new_per_day, most),
            reviews_per_day=min(settings.reviews_per_day, most),
        )
        return plan(self._turn, replace(self._learner, settings=limited), Selection())

    @cached_property
    def _due(self) -> list[int]:
        """The cards that wait for their first review of the day."""
        steps = self._turn.use(QUEUE).steps(
            self._plan.pool, self._turn.now + LEARN_AHEAD, self._most
        )
        waiting = (*(step.card_id for step in steps), *self._plan.due)
        return [card_id for card_id in dict.fromkeys(waiting) if card_id not in self._answered]

    @cached_property
    def _troubled(self) -> dict[Kind, set[int]]:
        """The waiting cards that would do for each kind. A card has only its worst trouble."""
        since = self.board.day - timedelta(MISSED_WITHIN_DAYS)
        found: dict[Kind, set[int]] = {kind: set() for kind in _OF_CARDS}
        for card in self._store.troubles(self._learner.id, self._due[:CARDS_LOOKED_AT], since):
            flags = card.misconception, card.gap, card.missed
            if any(flags):
                found[_OF_CARDS[flags.index(True)]].add(card.card_id)
        return found
