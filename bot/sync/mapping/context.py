"""All that one step of the mapping reads, within one transaction."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from bot.formats.anki.collection import days_of
from bot.formats.anki.progress import ScheduleReader
from core.study.cards.card import Deck, DeckOptions
from core.study.people.learners import Learner
from core.study.time.study_days import Calendar
from core.sync.mirror import Mirror
from storage.db.sql import Sql
from storage.features.sync.mapping.links import AGREED, Agreed
from storage.features.sync.mapping.lookups import Lookups
from storage.features.sync.mapping.mappings import MappingRow, SqlChanges
from storage.features.sync.rows import SqlMirrorRows
from storage.study.decks import SqlDecks
from storage.study.learners import SqlLearners

T = TypeVar("T")


class NeedsSandbox(Exception):
    """The work is long, or takes templates and fields apart, so the server must not do it."""


class NeedsDeck(Exception):
    """A card's deck has no counterpart yet. One of the two ids is given."""

    def __init__(self, *, anki_id: int = 0, deck_id: int = 0) -> None:
        self.anki_id, self.deck_id = anki_id, deck_id


@dataclass(frozen=True, slots=True)
class Order:
    """Only while `sending` may the mirror be written. `scratch` is a folder, in the sandbox."""

    learner_id: int
    now: datetime
    sending: bool
    scratch: Path | None = None


class Context:
    """Each part is read when it is first asked for."""

    def __init__(self, sql: Sql, order: Order, mirror: Mirror, mapping: MappingRow) -> None:
        self.sql, self.order, self.mirror, self.mapping = sql, order, mirror, mapping
        self.rows = SqlMirrorRows(sql, mirror.id)
        self.changes = SqlChanges(sql, mapping.id)
        self.lookups = Lookups(sql, mirror)
        self._readers: dict[int, ScheduleReader] = {}

    @cached_property
    def agreed(self) -> Agreed:
        return AGREED.load(self.mapping.document)

    @cached_property
    def learner(self) -> Learner:
        return SqlLearners(self.sql).get(self.order.learner_id)

    @cached_property
    def decks(self) -> dict[int, Deck]:
        """The learner's own and their groups', each after its parent."""
        return {deck.id: deck for deck in SqlDecks(self.sql).of_learner(self.order.learner_id)}

    @cached_property
    def days(self) -> tuple[Calendar, date]:
        """Anki's calendar, and the day from which it counts."""
        return days_of(self.mirror.crt, self.rows.config(), whole=True)

    @cached_property
    def anki_decks(self) -> dict[int, int]:
        """By the id of our deck."""
        return {link.deck_id: link.anki_id for link in self.agreed.decks}

    @cached_property
    def own_decks(self) -> dict[int, int]:
        """The learner's own, by the id of Anki's deck."""
        own = {key for key, deck in self.decks.items() if deck.owner.learner_id}
        return {anki_id: key for key, anki_id in self.anki_decks.items() if key in own}

    def own_deck(self, anki_id: int) -> int:
        if anki_id not in self.own_decks:
            raise NeedsDeck(anki_id=anki_id)
        return self.own_decks[anki_id]

    def schedules(self, deck_id: int) -> ScheduleReader:
        if deck_id not in self._readers:
            options = deck.options if (deck := self.decks.get(deck_id)) else DeckOptions()
            self._readers[deck_id] = ScheduleReader(self.learner.scheduler(options), self.days[1])
        return self._readers[deck_id]

    def scratch(self) -> Path:
        if self.order.scratch is None:
            raise NeedsSandbox
        return self.order.scratch

    def missed(self, usn: int, own_usn: int) -> bool:
        """Whether the device whose row has `usn` changed it before it got ours of `own_usn`."""
        return self._seen.get(usn, own_usn + 1) <= own_usn

    def start_of(self, usn: int, before: Sequence[tuple[int, T]], otherwise: T) -> T:
        """What a device started from: the row before the first change of ours that it missed."""
        return next((was for own_usn, was in before if self.missed(usn, own_usn)), otherwise)

    def remembering(self, before: Sequence[tuple[int, T]], was: T) -> list[tuple[int, T]]:
        """With `was`, which is about to be changed. The oldest and the latest few are kept."""
        usn = self.mirror.usn
        earlier = [entry for entry in before if entry[0] <= usn]
        if earlier and earlier[-1][0] == usn:
            return earlier
        return [*earlier[:1], *earlier[1:][-4:], (usn, was)]

    @cached_property
    def _seen(self) -> dict[int, int]:
        return dict(json.loads(self.mapping.syncs))


def hash_of(*values: object) -> str:
    return hashlib.blake2b(ascii(values).encode(), digest_size=8).hexdigest()
