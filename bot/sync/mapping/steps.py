"""One run of the mapping, as short steps.

A step is worked out in a read, and written only if nothing that it went by has changed since.
Otherwise it is worked out again. So any step may be the last, and two runs may overlap.
"""

import asyncio
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from bot.formats.anki.reader import MALFORMED
from bot.sync.mapping.batch import Batch, KnownType
from bot.sync.mapping.context import Context, NeedsDeck, Order
from bot.sync.mapping.sending import Sending, owes
from bot.sync.mapping.sending_decks import SendingDecks
from bot.sync.mapping.taking import take
from bot.sync.mapping.taking_decks import TakingDecks, emptied_decks
from bot.work.importing.running import PAUSE
from core.sync.rows import Kind
from storage.db.sql import Sql
from storage.engine.media import SqlMedia
from storage.features.importing.existing import chunks
from storage.features.sync.mapping.families import Family
from storage.features.sync.mapping.links import AGREED
from storage.features.sync.mapping.lookups import Lookups
from storage.features.sync.mapping.mappings import SqlChanges, SqlMappings
from storage.features.sync.mapping.saving import Saving, keep_note_types
from storage.features.sync.media import SqlMediaFolder
from storage.features.sync.mirrors import SqlMirrors
from storage.features.sync.rows import SqlMirrorRows
from storage.tables.cards import DeckState
from storage.tables.sync_mapping import Changed

T = TypeVar("T")
Write = Callable[[Sql], None]

MOST_NOTES, MOST_ROWS, BYTES_A_ROW = 100, 800, 5000  # in one step
LIGHT_STEPS = 30  # that the server does itself, before it leaves the rest to the sandbox
_IDS_AT_ONCE = 2000
_MOST_NEEDS = 3  # of one deck, which only a damaged collection cannot meet


class Transactions(Protocol):
    """A database, or a job's way to one."""

    async def read(self, query: Callable[[Sql], T]) -> T: ...

    async def write(self, change: Callable[[Sql], T]) -> T: ...


class _Stop(Exception):
    """The mirror is not ready, or another device has taken it over."""


class _Restart(Exception):
    """A sync or an upload has brought more, and its decks must come first."""


@dataclass
class _Step:
    """`watched` has the versions of the changes that it went by. `then` follows its commit."""

    write: Write
    watched: dict[Changed, tuple[Collection[int], dict[int, int]]]
    then: Callable[[], None] = lambda: None


class Run:
    """Maps all that has arrived and, if the order is to send, all that happened here."""

    def __init__(self, database: Transactions, order: Order, session: str) -> None:
        self._database, self._order, self._session = database, order, session
        self._mirror: tuple[int, int, int] | None = None
        self._steps = self._cursor = 0
        self._size = MOST_NOTES // 2
        self._needs: Counter[tuple[int, int]] = Counter()
        self._faulty: dict[tuple[int, ...], str] = {}

    async def run(self) -> set[str]:
        """Gives the faults over which notes were left as they are."""
        while True:
            self._mirror, self._cursor = None, 0
            try:
                await self._decks()
                for ids in (self._shown_decks, self._note_types, self._files):
                    while steps := await self._database.read(partial(self._in_context, ids)):
                        for step in steps:
                            await self._do(step)
                for plan in (self._arrivals, self._changes):
                    while await self._notes(plan):
                        pass
                await self._do(self._settle)
            except _Restart:
                continue
            except _Stop:
                pass
            return {*self._faulty.values()}

    async def _decks(self, anki_ids: Collection[int] = (), deck_ids: Collection[int] = ()) -> None:
        await self._do(partial(self._take_decks, anki_ids))
        if self._order.sending:
            await self._do(partial(self._send_decks, deck_ids))

    async def _notes(self, plan: Callable[[Context], _Step | None]) -> bool:
        try:
            return await self._do(plan)
        except NeedsDeck as need:
            self._needs[need.anki_id, need.deck_id] += 1
            if self._needs[need.anki_id, need.deck_id] > _MOST_NEEDS:
                raise _Stop from need
            await self._decks({need.anki_id} - {0}, {need.deck_id} - {0})
            return True

    async def _do(self, plan: Callable[[Context], _Step | None]) -> bool:
        def work_out(context: Context) -> tuple[Context, _Step] | None:
            step = plan(context)
            if step is None:
                return None
            self._steps += 1
            if self._steps > LIGHT_STEPS:
                context.scratch()
            step.watched |= _watch(context, Changed.SETTINGS, [0])
            return context, step

        while planned := await self._database.read(partial(self._in_context, work_out)):
            context, step = planned
            if await self._database.write(partial(self._commit, context, step)):
                step.then()
                if self._order.scratch:
                    await asyncio.sleep(PAUSE)
                return True
        return False

    def _in_context(self, use: Callable[[Context], T], sql: Sql) -> T:
        learner_id = self._order.learner_id
        mirror, mapping = SqlMirrors(sql).ready(learner_id), SqlMappings(sql).live(learner_id)
        if not (mirror and mapping):
            raise _Stop
        context, now = (
            Context(sql, self._order, mirror, mapping),
            (mirror.id, mirror.usn, mapping.id),
        )
        if self._order.sending and context.lookups.session() != self._session:
            raise _Stop
        if (self._mirror or now) != now:
            raise _Restart
        self._mirror = now
        return use(context)

    def _commit(self, context: Context, step: _Step, sql: Sql) -> bool:
        mappings, changes = SqlMappings(sql), SqlChanges(sql, context.mapping.id)
        mappings.lock(self._order.learner_id)
        found = self._in_context(lambda now: now.mapping.version, sql)
        if found != context.mapping.version or any(
            changes.versions(kind, ids) != was for kind, (ids, was) in step.watched.items()
        ):
            return False
        step.write(sql)
        document = AGREED.dump(context.agreed)
        mappings.advance(
            context.mapping, document, context.mirror.usn if self._order.sending else None
        )
        return True

    def _take_decks(self, needed: Collection[int], context: Context) -> _Step | None:
        needed = {*needed} - context.own_decks.keys()  # another run may have met the need since
        arrived = any(context.rows.unmapped(kind, 1) for kind in (Kind.DECK, Kind.PRESET))
        if not (arrived or needed or context.decks.keys() - context.anki_decks.keys()):
            return None
        decks = TakingDecks(context, needed)
        is_changed = AGREED.dump(context.agreed) != context.mapping.document
        return _Step(decks.save, {}) if arrived or needed or is_changed else None

    def _send_decks(self, needed: Collection[int], context: Context) -> _Step | None:
        decks = SendingDecks(context, needed)
        if not decks.owes and AGREED.dump(context.agreed) == context.mapping.document:
            return None

        def write(sql: Sql) -> None:
            decks.save(sql)
            SqlChanges(sql, context.mapping.id).add(Changed.DECK, decks.relinked)

        return _Step(write, {})

    def _settle(self, context: Context) -> _Step | None:
        if context.changes.after(Changed.DECK, 0, 1):
            raise _Restart
        emptied, sending = emptied_decks(context), self._order.sending
        document = AGREED.dump(context.agreed)
        decks = SendingDecks(context, ())
        decks.settle()
        is_owed = not sending and (decks.owes or AGREED.dump(context.agreed) != document)
        if not sending:
            context.agreed = AGREED.load(document)

        def write(sql: Sql) -> None:
            changes, hidden = SqlChanges(sql, context.mapping.id), context.order.now
            for deck_id in emptied:
                values = {"state": DeckState.DELETED.value, "hidden_at": hidden}
                Lookups(sql, context.mirror).change_deck(deck_id, values)
            changes.remove(Changed.DECK, emptied)
            if sending:
                decks.save(sql)
                changes.add(Changed.DECK, decks.relinked)
            (changes.add if is_owed else changes.remove)(Changed.SETTINGS, [0])

        return _Step(write, {})

    def _shown_decks(self, context: Context) -> list[Callable[[Context], _Step]]:
        """Decks that the learner has gained or lost stand for all their notes."""
        deck_ids, mapping_id = (
            context.changes.after(Changed.DECK, 0, _IDS_AT_ONCE),
            context.mapping.id,
        )
        if not deck_ids:
            return []
        versions = context.changes.versions(Changed.DECK, deck_ids)

        def queue(note_ids: Sequence[int], sql: Sql) -> None:
            SqlChanges(sql, mapping_id).add(Changed.NOTE, note_ids)

        def finish(sql: Sql) -> None:
            changes = SqlChanges(sql, mapping_id)
            now = changes.versions(Changed.DECK, deck_ids)
            changes.remove(Changed.DECK, [key for key in now if now[key] == versions[key]])
            changes.add(Changed.SETTINGS, [0])

        notes = chunks(context.lookups.notes_in(deck_ids), _IDS_AT_ONCE)
        return _plain([*(partial(queue, some) for some in notes), finish])

    def _note_types(self, context: Context) -> list[Callable[[Context], _Step]]:
        """The notes of a type whose templates have changed are rendered again."""
        if not (arrived := context.rows.unmapped(Kind.NOTETYPE, MOST_NOTES)):
            return []
        found, known = context.rows.objects(Kind.NOTETYPE, arrived), context.agreed.note_types
        stamps = {key: KnownType(document).stamp for key, document in found.items()}
        changed = (key for key in stamps if stamps[key] != known.get(key))
        notes = [note for key in changed for note in context.lookups.mapped_notes(key)]

        def finish(now: Context) -> _Step:
            now.agreed.note_types |= stamps
            return _Step(
                lambda sql: Lookups(sql, now.mirror).mark_mapped(Kind.NOTETYPE, arrived), {}
            )

        return [*_mapped_again(context, notes), finish]

    def _files(self, context: Context) -> list[Callable[[Context], _Step]]:
        learner_id = self._order.learner_id
        if not (files := SqlMediaFolder(context.sql, learner_id).unmapped(_IDS_AT_ONCE // 4)):
            return []
        notes = context.lookups.users_of(context.mapping.id, [file.name for file in files])
        finish = _plain([lambda sql: SqlMediaFolder(sql, learner_id).mark_mapped(files)])
        return [*_mapped_again(context, notes), *finish]

    def _arrivals(self, context: Context) -> _Step | None:
        """Notes come first, and take their cards and reviews along."""
        for kind in (Kind.NOTE, Kind.CARD, Kind.REVIEW):
            if arrived := context.rows.unmapped(kind, self._size):
                break
        else:
            return None
        notes = {key: key for key in arrived}
        for child in (Kind.REVIEW, Kind.CARD)[Kind.REVIEW - kind :]:
            parents = context.lookups.parents(child, notes.values())
            notes = {key: parents.get(parent, 0) for key, parent in notes.items()}
        step, done = self._families(Batch(context, dict.fromkeys(notes.values()), ()), False)
        anki_ids, write = {family.anki_id for family in done}, step.write
        seeds = [key for key, note in notes.items() if note in anki_ids]

        def write_and_mark(sql: Sql) -> None:
            write(sql)
            Lookups(sql, context.mirror).mark_mapped(kind, seeds)

        return _Step(write_and_mark, step.watched)

    def _changes(self, context: Context) -> _Step | None:
        if not (note_ids := context.changes.after(Changed.NOTE, self._cursor, self._size)):
            return None
        step, done = self._families(Batch(context, (), note_ids), self._order.sending)
        left = {*note_ids} - {key for family in done for key in family.note_ids}

        def move_on() -> None:
            self._cursor = min(left) - 1 if left else note_ids[-1]

        return _Step(step.write, step.watched, move_on)

    def _families(self, batch: Batch, is_sending: bool) -> tuple[_Step, list[Family]]:
        """Maps as many of the batch as make one short write, and gives those."""
        context, weight = batch.context, 0
        sending = Sending(batch) if is_sending else None
        recipes: dict[str, bytes] = {}
        done: list[Family] = []
        owing: list[Family] = []
        marks: dict[Kind, list[int]] = defaultdict(list)
        for family in batch.families:
            done.append(family)
            marks[Kind.NOTE].append(family.anki_id)
            marks[Kind.CARD] += family.rows
            marks[Kind.REVIEW] += (e.id for key in family.rows for e in batch.store.history[key])
            if (key := (family.anki_id, *family.note_ids)) in self._faulty:
                owing.append(family)
                continue
            try:
                twins = take(batch, family, recipes)
                if not owes(batch, family, twins):
                    pass
                elif sending:
                    sending.send(family, twins)
                else:
                    owing.append(family)
            except (*MALFORMED, RecursionError) as error:
                # Where it failed, without the message, which may quote the learner's text.
                where = "".join(traceback.format_tb(error.__traceback__, -6))
                self._faulty[key] = where + type(error).__name__
                raise _Restart from error
            weight += sum(4 + len(t.card.arrived) + len(t.card.named) for t in twins if t.card)
            if weight + sum(map(len, batch.files.outgoing.values())) // BYTES_A_ROW > MOST_ROWS:
                break
        self._size = min(len(done) * 5 // 4 + 1, MOST_NOTES)
        saving, order = Saving(done, self._order.learner_id, self._order.now), self._order
        watched = _watch(context, Changed.NOTE, [key for one in done for key in one.note_ids])

        def write(sql: Sql) -> None:
            changes, lookups = SqlChanges(sql, context.mapping.id), Lookups(sql, context.mirror)
            if recipes:
                SqlMedia(sql).put_all(recipes.values(), order.now)
            saving.save(sql, context.mapping.id)
            if batch.sources:
                keep_note_types(sql, order.learner_id, batch.sources, order.now)
            for kind, ids in marks.items():
                lookups.mark_mapped(kind, ids)
            changes.remove(Changed.NOTE, [key for family in done for key in _note_ids(family)])
            changes.add(Changed.NOTE, [key for family in owing for key in _note_ids(family)])
            if sending:
                sending.save(sql)
                changes.add(Changed.SETTINGS, [0])  # for the day's counters

        return _Step(write, watched), done


def _note_ids(family: Family) -> set[int]:
    return family.note_ids | ({family.ours.id} if family.ours else set())


def _watch(
    context: Context, kind: Changed, ids: Collection[int]
) -> dict[Changed, tuple[Collection[int], dict[int, int]]]:
    return {kind: (ids, context.changes.versions(kind, ids))}


def _plain(writes: Sequence[Write]) -> list[Callable[[Context], _Step]]:
    return [partial(lambda write, _: _Step(write, {}), write) for write in writes]


def _mapped_again(context: Context, notes: Sequence[int]) -> list[Callable[[Context], _Step]]:
    def mark(some: Sequence[int], sql: Sql) -> None:
        SqlMirrorRows(sql, context.mirror.id).mark_unmapped(Kind.NOTE, some)

    return _plain([partial(mark, some) for some in chunks(notes, _IDS_AT_ONCE)])
