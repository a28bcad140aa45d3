"""What the notes of one batch share: note types, files, and the ids that Anki has given out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.formats.anki.modern import Json
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.reader import card_source
from bot.formats.anki.rows import CardRow, LogRow, Queue
from bot.formats.anki.sources import NoteSource, NoteTypeSource, pack, unpack
from bot.sync.mapping.context import Context, hash_of
from bot.sync.mapping.files import Files
from bot.sync.mapping.progress import Twin
from core.sync.rows import AnkiNote, Kind
from storage.features.sync.mapping.families import Families, Family
from storage.features.sync.mapping.links import Link, Look, Place


@dataclass
class KnownType:
    """A note type of the mirror."""

    document: Json

    @cached_property
    def compiled(self) -> NoteType:
        return NoteType(self.document)

    @cached_property
    def key(self) -> str:
        return NoteTypeSource(self.document).key

    @cached_property
    def stamp(self) -> str:
        """A hash of all that bears on its cards."""
        sides = [(t.get("name"), t.get("qfmt"), t.get("afmt")) for t in self.document["tmpls"]]
        return hash_of(self.key, sides, self.document.get("css"), self.document.get("type"))

    def has_card(self, ordinal: int) -> bool:
        return self.compiled.is_cloze or ordinal < len(self.compiled.templates)


class Batch:
    """Some families, loaded together."""

    def __init__(
        self, context: Context, anki_ids: Collection[int], note_ids: Collection[int]
    ) -> None:
        self.context, self.files, rows = context, Files(context), context.rows
        self.store = Families(
            context.sql,
            context.mapping.id,
            context.order.learner_id,
            context.decks.values(),
            context.mirror.id,
        )
        self.families = families = self.store.load(anki_ids, note_ids)
        self.sources: dict[str, str] = {}  # of the note types that our notes now refer to
        self._types: dict[int, KnownType | None] = {}
        cards = [row for family in families for row in family.rows.values()]
        self.decks = rows.objects(Kind.DECK, {key for row in cards for key in (row.did, row.odid)})
        links = [(family.link, family.rows) for family in families if family.link]
        gone = [p.anki_id for link, there in links for p in link.pairs if p.anki_id not in there]
        self.buried = rows.buried(Kind.CARD, gone) if gone else set()
        self.files.digests(name for link, _ in links for name in link.files)

    def note_type(self, anki_id: int) -> KnownType | None:
        if anki_id not in self._types:
            found = self.context.rows.objects(Kind.NOTETYPE, [anki_id]).get(anki_id)
            self._types[anki_id] = KnownType(found) if found else None
        return self._types[anki_id]

    def add_note_type(self, document: Json) -> KnownType:
        known = self._types[document["id"]] = KnownType(document)
        return known

    def log(self, anki_id: int) -> list[LogRow]:
        return list(self.store.history.get(anki_id, ()))

    def rendering(self, link: Link, kind: KnownType, fields: str, twins: Iterable[Twin]) -> str:
        ordinals = sorted((twin.row.id, twin.row.ord) for twin in twins if twin.row)
        return hash_of(kind.stamp, fields, ordinals, self.files.digests(link.files))

    def remember(self, family: Family, twins: Sequence[Twin]) -> None:
        """Note how the mirror has the family now: in its link, and as an import would."""
        link, note, theirs = family.link, family.ours, family.theirs
        if not (link and theirs):
            return
        link.last = look_of(theirs, (twin.row for twin in twins if twin.row))
        type_id, fields = link.merged or (theirs.mid, theirs.flds)
        if not note or note.group_id or link.generated or not (kind := self.note_type(type_id)):
            return
        old = unpack(NoteSource, note.state.source)
        media = (old.media if old else {}) | {
            name: digest for name, digest in self.files.digests(link.files).items() if digest
        }
        if old is None or old.note_type != kind.key:
            self.keep(kind)
        source = NoteSource(theirs.id, kind.key, theirs.mod, theirs.tags, fields, media)
        note.state = replace(note.state, source=pack(source))
        for card, row, log in ((twin.card, twin.row, twin.log) for twin in twins):
            if card and row and (deck := self.context.decks.get(card.deck_id)):
                unusable = self.context.schedules(deck.id) if card.state.unusable else None
                packed = card_source(row, log, deck.name, unusable)
                card.state = replace(card.state, source_id=str(row.id), source=packed)

    def keep(self, kind: KnownType) -> None:
        if kind.key not in self.sources:
            self.sources[kind.key] = pack(NoteTypeSource(kind.document))


def look_of(note: AnkiNote, rows: Iterable[CardRow]) -> Look:
    return Look(note.mid, note.flds, note.tags, {row.id: place_of(row) for row in rows})


def place_of(row: CardRow) -> Place:
    return Place(row.odid or row.did, row.queue == Queue.SUSPENDED)
