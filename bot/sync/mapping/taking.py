"""What devices did to a note and its cards, done to ours. It never writes the mirror.

A device that had not yet fetched a change of ours overwrites it with the whole of its own row.
So each part of a row is compared with what that device started from, and where it left a part
alone, ours stands and is sent again.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.formats.anki.attachments import referenced
from bot.formats.anki.reader import LAST_ORDINAL
from bot.formats.anki.render import EMPTY, Note, Placement
from bot.formats.anki.rows import DEFAULT_DECK, FIELD_SEPARATOR, CardRow
from bot.formats.anki.sources import NoteSource, standing, unpack
from bot.formats.pictures.recipes import RecipeFolder
from bot.formats.pictures.shapes import MARK
from bot.sync.mapping.batch import Batch, KnownType, look_of, place_of
from bot.sync.mapping.progress import Twin, take_progress
from core.library.cards.changes import merged_tags
from core.library.importing.matching import CardState, NoteState
from core.library.importing.merging import Outcome, merge_card
from core.library.importing.preparing import MAX_GUID
from core.study.cards.card import CardKind, Content
from core.study.cards.drafts import CardDraft, fingerprint
from core.sync.rows import AnkiNote
from storage.features.sync.mapping.families import BIN, Family, OurCard, OurNote
from storage.features.sync.mapping.links import Link, Pair

_UNRENDERED = CardState(Content.basic("", ""), "", EMPTY, "", "")


def take(batch: Batch, family: Family, recipes: dict[str, bytes]) -> list[Twin]:
    """Gives the family's paired cards. `recipes` gathers the files that rendering made."""
    theirs, first = family.theirs, family.link is None
    if family.link is None:
        if theirs is None:
            return []
        guid = theirs.guid.replace("\0", "")[:MAX_GUID]
        family.link = Link(theirs.id, guid, look_of(theirs, ()))
    taking = _Taking(batch, family, family.link)
    twins = taking.cards()
    if theirs and family.ours:
        taking.tags(family.ours, theirs, first)
        if family.ours.group_id is None:
            taking.fields(family.ours, theirs, twins, recipes)
    for twin in twins:
        if twin.card:
            take_progress(twin, twin.card, batch.context.schedules(twin.card.deck_id))
    batch.remember(family, twins)
    return twins


class _Taking:
    def __init__(self, batch: Batch, family: Family, link: Link) -> None:
        self._batch, self._context, self._family, self._link = batch, batch.context, family, link
        self._own = family.ours is None or family.ours.group_id is None

    def cards(self) -> list[Twin]:
        family, link = self._family, self._link
        free = {card.id: card for card in family.ours.cards} if family.ours else {}
        rows = dict(family.rows) if family.theirs else {}
        twins = []
        for pair in link.pairs:
            card, row = free.pop(pair.card_id, None), rows.pop(pair.anki_id, None)
            twin = Twin(pair, card, None, self._batch.log(pair.anki_id))
            if row is None:
                self._lost(twin)
            else:
                twin.row, twin.usn = row, family.usns[row.id]
                if not self._kept(twin, twin.row):
                    rows[row.id] = row
                    continue
            if card or row:
                twins.append(twin)
        for row in sorted(rows.values(), key=lambda row: (row.ord, -row.reps)):
            # A faulty sync can leave two cards of one template. The most studied one is ours.
            if not any(twin.row and twin.row.ord == row.ord for twin in twins):
                twins += self._found(row, list(free.values()))
        link.pairs = [twin.pair for twin in twins]
        return twins

    def _lost(self, twin: Twin) -> None:
        """An upload that lacks a card does not delete it if it came from here."""
        pair, card = twin.pair, twin.card
        was_there, pair.there = pair.there, False
        if not (was_there and card and card.visible):
            return
        if (self._link.made_here or not self._own) and pair.anki_id not in self._batch.buried:
            return
        if self._own:
            card.deck_id, card.visible, pair.here = BIN, False, False
        elif card.memory:
            card.memory = replace(card.memory, suspended=True)

    def _kept(self, twin: Twin, row: CardRow) -> bool:
        """Follow a move or a suspension. False if it came back, and our card is gone for good."""
        pair, card, link, now = twin.pair, twin.card, self._link, place_of(row)
        last = link.last.places.get(row.id, now)
        start = self._context.start_of(twin.usn, link.before, link.last).places.get(row.id, last)
        toggled = now.suspended not in (last.suspended, start.suspended)
        moved = now.deck not in (last.deck, start.deck)
        came_back, pair.there = not pair.there, True
        if not (card and card.visible):
            if pair.here or not self._own or not (came_back or (toggled and not now.suspended)):
                pair.here = pair.here or came_back or not now.suspended
                return True
            if card is None:
                return False
            card.visible = pair.here = toggled = moved = True
        if (toggled or came_back) and card.memory:
            card.memory = replace(card.memory, suspended=now.suspended)
        if moved and self._own:
            self._move(twin, card, row)
        elif (now.deck != last.deck and not moved) or self._is_homeless(row):
            pair.deck = 0
        return True

    def _found(self, row: CardRow, free: Sequence[OurCard]) -> list[Twin]:
        family = self._family
        card = next((card for card in free if card.visible and card.ordinal == row.ord), None)
        if card is None:
            if not (self._own and 0 <= row.ord <= LAST_ORDINAL):
                return []
            family.ours = family.ours or OurNote(0, self._link.guid, NoteState((), ""))
            card = OurCard(0, row.ord, max(row.due, 0), BIN, _UNRENDERED)
            family.ours.cards.append(card)
        state = card.state
        content = state.original if state.source and self._own else fingerprint(state.content)
        pair = Pair(row.id, card.id, there=True, content=content)
        twin = Twin(pair, card, row, self._batch.log(row.id))
        imported = family.ours and self._own and standing(state.source, family.ours.state.source)
        if card.memory and place_of(row).suspended != bool(imported and imported.suspended):
            card.memory = replace(card.memory, suspended=place_of(row).suspended)
        if self._own:
            self._move(twin, card, row)
        else:
            pair.deck = self._context.anki_decks.get(card.deck_id, 0)
        return [twin]

    def _move(self, twin: Twin, card: OurCard, row: CardRow) -> None:
        home = place_of(row).deck
        twin.pair.deck = 0 if self._is_homeless(row) else home
        if self._is_deck(home):
            card.deck_id = self._context.own_deck(home)
        elif card.deck_id not in self._context.decks:
            card.deck_id = self._context.own_deck(DEFAULT_DECK)

    def _is_homeless(self, row: CardRow) -> bool:
        """One side deleted the deck while the other put this card into it."""
        return row.did not in self._batch.decks or not self._is_deck(place_of(row).deck)

    def _is_deck(self, anki_id: int) -> bool:
        return not self._batch.decks.get(anki_id, {"dyn": 1}).get("dyn")

    def tags(self, note: OurNote, theirs: AnkiNote, first: bool) -> None:
        link, now = self._link, _tags(theirs.tags)
        if not self._own:
            link.tags = note.state.tags if first else link.tags
            return
        if first or note.stored is None:
            source = unpack(NoteSource, note.state.source)
            start = source.tags if source else ""
        elif theirs.tags != link.last.tags:
            start = self._context.start_of(theirs.usn, link.before, link.last).tags
        else:
            return
        note.state = replace(note.state, tags=merged_tags(_tags(start), now, note.state.tags))
        link.tags = now

    def fields(
        self, note: OurNote, theirs: AnkiNote, twins: Sequence[Twin], recipes: dict[str, bytes]
    ) -> None:
        link, now = self._link, (theirs.mid, theirs.flds)
        ours = link.merged or link.last[:2]
        if now != link.last[:2]:
            merged = _merged(
                self._context.start_of(theirs.usn, link.before, link.last)[:2], now, ours
            )
            link.merged = None if merged == now else merged
            link.generated = link.generated and merged == ours
        if any(twin.card and twin.card.stored is None for twin in twins):
            link.generated = False
        type_id, fields = link.merged or now
        kind = self._batch.note_type(type_id)
        if kind is None or link.generated:
            return
        if link.rendered != self._batch.rendering(link, kind, fields, twins):
            self._render(note, kind, fields, twins, recipes)
            link.rendered = self._batch.rendering(link, kind, fields, twins)

    def _render(
        self,
        note: OurNote,
        kind: KnownType,
        fields: str,
        twins: Sequence[Twin],
        recipes: dict[str, bytes],
    ) -> None:
        folder, decks = RecipeFolder(self._context.scratch()), self._context.decks
        asked = set(self._batch.files.digests(referenced(fields)))
        masked = kind.compiled.occludes or MARK in fields
        find = self._batch.files.finder(note, asked, folder if masked else None)
        cards = [(twin.pair, twin.card, twin.row) for twin in twins if twin.card and twin.row]
        places = [
            Placement(row.ord, d.name if (d := decks.get(c.deck_id)) else "", row.id, row.flags % 8)
            for _, c, row in cards
        ]
        tags = " ".join(note.state.tags)
        whole = Note(kind.compiled, fields.replace("\0", ""), tags, find, recipes=folder)
        for (pair, card, row), shown in zip(cards, whole.cards(places), strict=True):
            card.ordinal = row.ord
            _show(pair, card, CardDraft("", shown.content, unusable=shown.unusable))
        self._link.files = tuple(sorted(asked))
        self._batch.keep(kind)
        recipes |= {digest: (folder.path / digest).read_bytes() for digest in folder.added}


def _show(pair: Pair, card: OurCard, draft: CardDraft) -> None:
    """An edit made here stays, unless Anki changed the same card."""
    was = card.state
    if draft.unusable and (was.unusable or draft.unusable == EMPTY):
        content = fingerprint(draft.content)
        card.state = replace(was, content=draft.content, original=content, unusable=draft.unusable)
        card.memory, pair.content = None, content
        return
    draft = replace(draft, source=was.source, source_id=was.source_id)
    had = {media.name for side in was.content.sides for media in side.media}
    state, outcome = merge_card(replace(was, original=pair.content), draft, had, None)
    if outcome is Outcome.CONFLICT:
        state, _ = merge_card(replace(was, original=fingerprint(was.content)), draft, had, None)
    if was.content.kind is CardKind.CONCEPT:
        state = replace(state, content=replace(state.content, kind=CardKind.CONCEPT))
    card.state, pair.content = state, state.original


def _merged(
    start: tuple[int, str], theirs: tuple[int, str], ours: tuple[int, str]
) -> tuple[int, str]:
    """Of a note type and fields. Each field is ours unless they changed it."""
    if start == ours or start[0] != theirs[0]:
        return theirs
    values = [fields.split(FIELD_SEPARATOR) for _, fields in (start, theirs, ours)]
    if ours[0] != start[0]:  # we gave it a type with more cards, which must not lose theirs
        return ours
    if len({*map(len, values)}) > 1:
        return theirs
    merged = (mine if new == old else new for old, new, mine in zip(*values, strict=True))
    return theirs[0], FIELD_SEPARATOR.join(merged)


def _tags(joined: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(joined.replace("\0", "").split()))
