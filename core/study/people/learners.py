"""Learners and the settings that their studying follows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Generic, Protocol, TypeVar

from core.engine.documents import Codec
from core.engine.events import Account
from core.engine.ports import Port
from core.engine.turn import Turn
from core.study.cards.card import DeckOptions
from core.study.cards.selection import Selection
from core.study.cards.store import DECKS
from core.study.game.streak import Streak, streak
from core.study.hooks import AFTER_CALENDAR_CHANGE
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import DEFAULT_ROLLOVER, Calendar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Settings:
    """What every turn of studying needs to know. A feature's own settings are a `Preference`."""

    zone: str | None = None  # UTC until the learner says
    rollover: int = DEFAULT_ROLLOVER
    earliest_day: date = date.min  # a move west never takes today back to yesterday
    new_per_day: int = 20
    reviews_per_day: int = 200
    policy: Policy = Policy()
    show_intervals: bool = True
    styles: bool = True
    battle_seconds: int = 0
    game: bool = True
    language: str = ""  # the engine reads it too


@dataclass(frozen=True, slots=True)
class Learner:
    """One person, whichever accounts they use."""

    id: int
    name: str
    settings: Settings

    @property
    def calendar(self) -> Calendar:
        return Calendar(self.settings.zone or "UTC", self.settings.rollover)

    def today(self, now: datetime) -> date:
        return max(self.calendar.day_of(now), self.settings.earliest_day)

    def scheduler(self, options: DeckOptions = DeckOptions()) -> Scheduler:
        """A scheduler with the learner's settings, overridden by the deck's options."""
        own = {
            name: value
            for name in Policy.__dataclass_fields__
            if (value := getattr(options, name)) is not None
        }
        policy = self.settings.policy
        return Scheduler(replace(policy, **own) if own else policy, self.calendar)


class LearnerStore(Protocol):
    """Learners, their preferences and their days."""

    def get(self, learner_id: int) -> Learner: ...

    def save(self, learner: Learner) -> None: ...

    def accounts(self, learner_id: int) -> list[Account]: ...

    def preference(self, learner_id: int, name: str) -> str | None: ...

    def set_preference(self, learner_id: int, name: str, document: str) -> None: ...

    def studied_days(self, learner_id: int) -> list[date]: ...

    def last_studied_day(self, learner_id: int) -> date | None: ...

    def rested_days(self, learner_id: int) -> list[date]: ...

    def first_due_day(self, learner_id: int, deck_ids: Sequence[int]) -> date | None:
        """The earliest day on which a card that was ever answered is due, in these decks."""

    def first_unseen_at(self, learner_id: int, deck_ids: Sequence[int]) -> datetime | None:
        """When the oldest of their own cards that they have never answered was added."""

    def rest(self, learner_id: int, days: Iterable[date]) -> None:
        """Excuse these days: they neither break the streak nor add to it."""

    def end_rest(self, learner_id: int, first_day: date) -> None: ...


LEARNERS: Port[LearnerStore] = Port("learners")


class Preference(Generic[T]):
    """A small frozen value that a feature keeps for each learner. It holds no row ids."""

    def __init__(self, name: str, default: T) -> None:
        self._name, self._default = name, default
        self._codec = Codec(type(default))

    def get(self, turn: Turn, learner_id: int | None = None) -> T:
        document = turn.use(LEARNERS).preference(learner_id or turn.learner_id, self._name)
        try:
            return self._default if document is None else self._codec.load(document)
        except ValueError:  # restored from a file that was edited by hand
            return self._default

    def set(self, turn: Turn, value: T, learner_id: int | None = None) -> None:
        document = self._codec.dump(value)
        turn.use(LEARNERS).set_preference(learner_id or turn.learner_id, self._name, document)


def learner_of(turn: Turn) -> Learner:
    return turn.use(LEARNERS).get(turn.learner_id)


def today_of(turn: Turn) -> date:
    """The study day of the turn's learner."""
    return learner_of(turn).today(turn.now)


def save_settings(turn: Turn, settings: Settings) -> None:
    """Store new settings. A new zone or rollover hour neither loses a day nor repeats one."""
    store, before = turn.use(LEARNERS), learner_of(turn)
    after = replace(before, settings=settings)
    if after.calendar == before.calendar:
        store.save(after)
        return
    today = before.today(turn.now)
    skipped = (after.calendar.day_of(turn.now) - today).days
    store.rest(after.id, (today + timedelta(days) for days in range(skipped)))
    store.save(replace(after, settings=replace(settings, earliest_day=today)))
    for follow in turn.all(AFTER_CALENDAR_CHANGE):
        follow(turn)


def streak_of(turn: Turn, learner: Learner) -> Streak:
    store = turn.use(LEARNERS)
    studied = store.studied_days(learner.id)
    rested = [*store.rested_days(learner.id), *idle_days(turn, learner, studied)]
    return streak(studied, rested, learner.today(turn.now))


def idle_days(turn: Turn, learner: Learner, studied: Sequence[date]) -> list[date]:
    """The days since the last review, and before today, on which no card was due or new.

    The schedule shows them only until the next review, which stores them as rest days.
    """
    today = learner.today(turn.now)
    last = max(studied, default=today)
    if (today - last).days < 2:
        return []
    decks = Selection().studied_decks(turn.use(DECKS).of_learner(learner.id))
    store, ids = turn.use(LEARNERS), [deck.id for deck in decks]
    busy = [today, store.first_due_day(learner.id, ids) or today]
    limits = learner.settings.new_per_day, *(deck.options.new_per_day for deck in decks)
    if 0 not in limits and (added := store.first_unseen_at(learner.id, ids)):
        busy.append(learner.calendar.day_of(added) + timedelta(1))
    return [last + timedelta(days) for days in range(1, (min(busy) - last).days)]
