"""What happened here to a note and its cards, as rows for the mirror.

A changed row keeps its `mod`. A device that has changed it too then sends its own, and `taking`
merges the two; with a later `mod`, the device's change would be lost unseen.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial

from bot.formats.anki.history import BLANK_CARD, FIRST_DAY, scheduled
from bot.formats.anki.progress import millis
from bot.formats.anki.rows import (
    FIRST_TIMESTAMP,
    CardType,
    Queue,
    at_home,
    waiting_queue,
)
from bot.formats.anki.sources import CardSource, NoteSource, unpack
from bot.formats.anki.writer import joined_tags
from bot.sync.mapping.batch import Batch, look_of
from bot.sync.mapping.context import NeedsDeck
from bot.sync.mapping.progress import Twin, as_anki_writes, send_history, with_schedule
from bot.sync.mapping.wording import Wording, is_edited
from core.library.cards.changes import merged_tags
from core.study.cards.drafts import CardDraft
from core.sync.items import Row
from core.sync.rows import AnkiNote, Kind
from storage.db.sql import Sql
from storage.features.sync.mapping.families import Family, OurCard, OurNote
from storage.features.sync.mapping.links import Link, Pair
from storage.features.sync.media import SqlMediaFolder
from storage.features.sync.rows import SqlMirrorRows

_SPREAD = 1_000_000  # milliseconds before a note was made, within which its ids lie
_LOOK_AHEAD = 200  # ids, since answers that were stored at once all want the same one
_LAST_POSITION = 999_999  # Check Database reports a later one


def owes(batch: Batch, family: Family, twins: Sequence[Twin]) -> bool:
    """Whether the mirror has yet to hear of something."""
    link, note = family.link, family.ours
    if any(twin.unsent for twin in twins) or (link and family.rows and not family.theirs):
        return True
    if note and (_absent(note, twins) or (link and family.theirs and _retagged(note, link))):
        return True
    for twin in twins:
        pair, card, row = twin.pair, twin.card, twin.row
        if row and card and card.visible:
            toggled = card.memory and card.memory.suspended != (row.queue == Queue.SUSPENDED)
            moved = pair.deck != batch.context.anki_decks.get(card.deck_id)
            if toggled or moved or twin.rescheduled or is_edited(twin) or not pair.here:
                return True
        elif row and pair.here:
            return True
    return bool(link and link.merged and family.theirs)


def _absent(note: OurNote, twins: Sequence[Twin]) -> list[OurCard]:
    """The cards that Anki is to be given. A group's that was deleted there waits, suspended."""
    there = {twin.row.ord for twin in twins if twin.row}
    paired = {id(twin.card) for twin in twins}
    absent = {
        card.ordinal: card
        for card in note.cards
        if card.visible and card.ordinal not in there
        if not (note.group_id and id(card) in paired and (not card.memory or card.memory.suspended))
    }
    is_whole = any(card.memory for card in absent.values()) or (
        note.state.source and not note.group_id
    )
    return [absent[ordinal] for ordinal in sorted(absent)] if is_whole else []


def _retagged(note: OurNote, link: Link) -> bool:
    return {*note.state.tags} != {*link.tags}


class Sending:
    """Gathers the rows and the graves of a batch."""

    def __init__(self, batch: Batch) -> None:
        self.rows: list[Row] = []
        self.graves: dict[Kind, list[int]] = defaultdict(list)
        self.wording = Wording(batch)
        self._batch, self._context = batch, batch.context
        self._taken: dict[Kind, dict[int, bool]] = defaultdict(dict)
        self._placed: OurNote | None = None
        notes = [family.ours for family in batch.families if family.ours]
        new = [family.ours for family in batch.families if family.ours and not family.theirs]
        cards = [_card_id(note, card) for note in new for card in note.cards]
        self._look_up(Kind.NOTE, map(_note_id, new))
        self._look_up(Kind.CARD, cards)
        reviews = (review for note in notes for card in note.cards for review in card.reviews)
        self._look_up(Kind.REVIEW, (millis(review.past.at) for review in reviews))
        self._guids = batch.store.taken_guids([note.guid for note in new]) if new else set()
        batch.store.load_history(cards)

    def send(self, family: Family, twins: list[Twin]) -> None:
        note, before = family.ours, family.link.last if family.link and family.theirs else None
        absent = _absent(note, twins) if note else []
        reworded = bool(absent or any(map(is_edited, twins)))
        if family.theirs is None:
            self.graves[Kind.CARD] += family.rows  # a device added them to a deleted note
            if note and absent:
                self._add_note(family, note, absent)
        elif note and family.link and note.visible:
            self._change_note(family, note, family.link, twins, reworded)
        link, theirs = family.link, family.theirs
        if link is None:
            return
        kind = self._batch.note_type(theirs.mid) if theirs else None
        for card in absent:
            if note and kind and kind.has_card(card.ordinal):
                self._add_card(note, card, link, twins)
        for twin in twins:
            self._change_card(twin)
        shown = [twin for twin in twins if twin.row and twin.card and twin.card.visible]
        if theirs and not shown and any(twin.row for twin in twins):
            self._bury(family, twins)
        link.pairs = [twin.pair for twin in twins]
        if note and theirs and reworded:
            self.wording.settle(note, link, (theirs.mid, theirs.flds), twins)
        self._batch.remember(family, twins)
        if before and theirs and link.last != before:
            link.before = self._context.remembering(link.before, before)

    def save(self, sql: Sql) -> None:
        order, rows = self._context.order, SqlMirrorRows(sql, self._context.mirror.id)
        for name, data in self._batch.files.outgoing.items():
            SqlMediaFolder(sql, order.learner_id).put(name, data, order.now)
        if self.wording.note_types:
            rows.put_objects(Kind.NOTETYPE, self.wording.note_types)
        rows.put(self.rows)
        for kind, ids in self.graves.items():
            rows.bury(kind, ids)

    def _add_note(self, family: Family, note: OurNote, cards: Sequence[OurCard]) -> None:
        link = family.link
        anki_id = self._free(Kind.NOTE, link.anki_id if link else _note_id(note))
        guid = link.guid if link else note.guid
        guid = f"{guid}#{anki_id}" if guid in self._guids else guid
        self._guids.add(guid)
        type_id, fields, generated = self.wording.whole(note, cards)
        changed = int(self._context.order.now.timestamp()) - 1
        tags = _sorted(note.state.tags)
        family.theirs = AnkiNote(anki_id, guid, type_id, changed, 0, tags, fields)
        link = family.link = link or Link(anki_id, guid, look_of(family.theirs, ()), made_here=True)
        link.anki_id, link.guid, link.tags = anki_id, guid, note.state.tags
        link.generated, link.merged, link.before = generated, None, []
        self.rows.append(family.theirs)

    def _change_note(
        self, family: Family, note: OurNote, link: Link, twins: list[Twin], reworded: bool
    ) -> None:
        theirs = was = family.theirs
        assert theirs is not None
        type_id, fields = link.merged or (theirs.mid, theirs.flds)
        if reworded:
            type_id, fields = self.wording.edited(note, link, (type_id, fields), twins)
        if _retagged(note, link):
            tags = merged_tags(link.tags, note.state.tags, theirs.tags.split())
            theirs = theirs._replace(tags=_sorted(tags))
        link.merged, link.tags = None, note.state.tags
        family.theirs = theirs._replace(mid=type_id, flds=fields)
        if family.theirs != was:
            self.rows.append(family.theirs)

    def _add_card(self, note: OurNote, card: OurCard, link: Link, twins: list[Twin]) -> None:
        twin = next((twin for twin in twins if twin.card is card), None)
        anki_id = self._free(Kind.CARD, twin.pair.anki_id if twin else _card_id(note, card))
        if twin is None:
            twins.append(twin := Twin(Pair(anki_id, card.id), card, None, []))
        pair, reader = twin.pair, self._context.schedules(card.deck_id)
        source = None if note.group_id else unpack(CardSource, card.state.source)
        memory, past = card.memory, tuple(r.past for r in card.reviews if not r.voided)
        schedule, suspended = twin.schedule, bool(memory and memory.suspended)
        draft = CardDraft("", card.state.content, card.ordinal, None, schedule, past, suspended)
        draft = replace(draft, unusable=card.state.unusable)
        row = scheduled(draft, source, reader.scheduler.policy, 0)
        if row.type == CardType.NEW:
            row = row._replace(due=self._position(note))
        elif row.due < FIRST_TIMESTAMP:
            row = row._replace(due=row.due + (FIRST_DAY - reader.first_day).days)
        changed = int(self._context.order.now.timestamp()) - 1
        row = row._replace(id=anki_id, nid=link.anki_id, did=self._deck(card), mod=changed)
        twin.log = self._batch.log(anki_id)
        there = {entry.id for entry in twin.log}
        manual = [entry for entry in (source.ungraded if source else ()) if entry.id not in there]
        manual = [
            entry._replace(id=self._free(Kind.REVIEW, entry.id), cid=anki_id) for entry in manual
        ]
        twin.log = sorted([*twin.log, *manual])
        entries = [*manual, *send_history(twin, row, partial(self._free, Kind.REVIEW))]
        self.rows += entries
        twin.row = as_anki_writes(row, twin.log)
        pair.anki_id, pair.deck, pair.there, pair.here = anki_id, row.did, True, True
        twin.agree(twin.row)
        self.rows.append(twin.row)

    def _change_card(self, twin: Twin) -> None:
        """A card that was deleted without its note is suspended: Anki would only make it again."""
        pair, card, was = twin.pair, twin.card, twin.row
        row = was or BLANK_CARD._replace(id=pair.anki_id)
        entries = send_history(twin, row, partial(self._free, Kind.REVIEW))
        self.rows += entries
        if was is None:
            return
        suspended = row.queue == Queue.SUSPENDED
        if card and card.memory and (entries or twin.rescheduled):
            reader, place = self._context.schedules(card.deck_id), partial(self._position, None)
            row = with_schedule(twin, row, card.memory.schedule, reader, place)
            twin.agree(row)
        if card and card.visible:
            if (deck := self._deck(card)) != pair.deck:
                row, pair.deck = at_home(row)._replace(did=deck), deck
            suspended = card.memory.suspended if card.memory else suspended
        else:
            suspended = suspended or pair.here
        pair.here = bool(card and card.visible)
        if suspended != (row.queue == Queue.SUSPENDED):
            row = row._replace(queue=Queue.SUSPENDED if suspended else waiting_queue(row))
        twin.row = row
        if row != was:
            self.rows.append(row)

    def _bury(self, family: Family, twins: Sequence[Twin]) -> None:
        self.graves[Kind.NOTE].append(family.anki_id)
        family.theirs = None
        for twin in twins:
            twin.row, twin.pair.there = None, False

    def _deck(self, card: OurCard) -> int:
        if card.deck_id not in self._context.anki_decks:
            raise NeedsDeck(deck_id=card.deck_id)
        return self._context.anki_decks[card.deck_id]

    def _position(self, note: OurNote | None) -> int:
        """After Anki's new cards. Siblings share one."""
        agreed = self._context.agreed
        if note is None or note is not self._placed:
            agreed.position, self._placed = max(agreed.position + 1, self._next_position), note
        return min(agreed.position, _LAST_POSITION)

    @cached_property
    def _next_position(self) -> int:
        position = self._context.rows.config().get("nextPos")
        return position if isinstance(position, int) else 1

    def _free(self, kind: Kind, anki_id: int) -> int:
        """Takes this id, or the next that no row has."""
        while (is_taken := self._taken[kind].get(anki_id)) is not False:
            if is_taken:
                anki_id += 1
            else:
                self._look_up(kind, range(anki_id, anki_id + _LOOK_AHEAD))
        self._taken[kind][anki_id] = True
        return anki_id

    def _look_up(self, kind: Kind, ids: Iterable[int]) -> None:
        taken, rows = self._taken[kind], self._context.rows
        if unknown := {anki_id for anki_id in ids if anki_id not in taken}:
            sizes = rows.sizes(kind, unknown)
            taken |= {anki_id: sizes.get(anki_id) is not None for anki_id in unknown}


def _sorted(tags: Sequence[str]) -> str:
    return joined_tags(sorted(tags, key=str.casefold))


def _note_id(note: OurNote) -> int:
    """The id that it had in Anki, or one that follows from the note alone, and so lasts."""
    source = None if note.group_id else unpack(NoteSource, note.state.source)
    return source.id if source else note.created - _SPREAD + note.id % _SPREAD


def _card_id(note: OurNote, card: OurCard) -> int:
    source = None if note.group_id else unpack(CardSource, card.state.source)
    return source.row.id if source else note.created - _SPREAD + card.id % _SPREAD
