"""A `DeckFile` as an Anki package."""

import tempfile
import zipfile
from collections.abc import Container, Sequence
from datetime import datetime
from pathlib import Path

from bot.formats.anki.collection import Collection
from bot.formats.anki.colours import without_dots
from bot.formats.anki.database import write_collection
from bot.formats.anki.edits import Editor
from bot.formats.anki.history import FIRST_DAY, log_rows, scheduled
from bot.formats.anki.modern import Json
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.options import policy_of, whole_preset, write_options
from bot.formats.anki.own import own_note
from bot.formats.anki.packing import MediaPack, ReadMedia
from bot.formats.anki.progress import millis
from bot.formats.anki.render import Placement
from bot.formats.anki.rows import DEFAULT_DECK, FIELD_SEPARATOR, CardRow, LogRow, NoteRow
from bot.formats.anki.sources import (
    CardSource,
    DeckSource,
    NoteSource,
    NoteTypeSource,
    unpack,
)
from core.study.cards.drafts import CardDraft, DeckDraft, DeckFile, NoteDraft
from core.study.scheduling.scheduler import Policy
from core.study.time.study_days import Calendar

_VERSION_2 = b"\x08\x02"  # the protobuf message that announces `collection.anki21`
BLANK_NOTE_TYPE: Json = {"type": 0, "mod": 0, "usn": 0, "sortf": 0, "did": None, "req": []}
BLANK_DECK: Json = {"mod": 0, "usn": 0, "desc": "", "dyn": 0, "collapsed": False}
NOTHING_TODAY: Json = {key: [0, 0] for key in ("newToday", "revToday", "lrnToday", "timeToday")}


def write_package(
    path: Path, deck_file: DeckFile, read_media: ReadMedia, calendar: Calendar, now: datetime
) -> int:
    """Write an `.apkg`, and give its number of media files. `read_media` takes a digest."""
    builder = _Builder(deck_file, now)
    with (
        tempfile.TemporaryDirectory(dir=path.parent) as scratch,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package,
    ):
        database = Path(scratch, "collection.anki21")
        write_collection(database, builder.collection(calendar), int(now.timestamp()))
        package.writestr("meta", _VERSION_2)
        package.write(database, database.name)
        return builder.media.write(package, read_media)


class _Builder:
    """Gives everything the id that it had in Anki, if it had one and that is still free."""

    def __init__(self, deck_file: DeckFile, now: datetime) -> None:
        self.media = MediaPack(deck_file.media)
        self._file = deck_file
        self._now = int(now.timestamp())
        self._last_id = millis(now) - sum(len(note.cards) + 1 for note in deck_file.notes)
        self._drafts = {deck.name: deck for deck in deck_file.decks}
        self._homes: dict[str, tuple[int, Policy]] = {}
        self._kinds: dict[str, tuple[int, NoteType]] = {}
        self._note_types: dict[int, Json] = {}
        self._decks: dict[int, Json] = {}
        self._presets: dict[int, Json] = {}
        self._notes: dict[int, NoteRow] = {}
        self._guids: set[str] = set()
        self._cards: dict[int, CardRow] = {}
        self._history: dict[int, list[LogRow]] = {}
        self._log_ids: dict[int, int] = {}  # each one taken, and where to look for a free one

    def collection(self, calendar: Calendar) -> Collection:
        for name in self._drafts:
            self._home(name)
        for note in self._file.notes:
            self._add_note(note)
        return Collection(
            calendar=calendar,
            first_day=FIRST_DAY,
            note_types=self._note_types,
            decks=self._decks,
            presets={DEFAULT_DECK: whole_preset({})} | self._presets,
            notes=list(self._notes.values()),
            cards=list(self._cards.values()),
            history=self._history,
        )

    def _free(self, wanted: int, taken: Container[int]) -> int:
        while wanted <= 0 or wanted in taken:
            wanted = self._last_id = self._last_id + 1
        return wanted

    def _home(self, name: str) -> tuple[int, Policy]:
        if name not in self._homes:
            draft = self._drafts.get(name) or DeckDraft(name)
            source = unpack(DeckSource, draft.source) or DeckSource({}, {})
            before = whole_preset(source.preset)
            deck, preset = write_options(draft.options, source.deck, before)
            # Anki never changes a preset that it has, so a changed one goes out as a new one.
            if preset != before or self._presets.get(preset["id"], preset) != preset:
                preset |= {"id": self._free(0, self._presets), "name": name}
            self._presets[preset["id"]] = preset
            wanted = deck.get("id", 0)
            key = self._free(
                0 if wanted == DEFAULT_DECK and name != "Default" else wanted, self._decks
            )
            identity = {"id": key, "name": name, "conf": preset["id"]}
            self._decks[key] = BLANK_DECK | deck | NOTHING_TODAY | identity
            self._homes[name] = key, policy_of(draft.options)
        return self._homes[name]

    def _kind(self, key: str, source: NoteTypeSource) -> tuple[int, NoteType]:
        if key not in self._kinds:
            document = BLANK_NOTE_TYPE | source.document
            document["id"] = self._free(document["id"], self._note_types)
            while any(other["name"] == document["name"] for other in self._note_types.values()):
                document["name"] += "+"
            self._note_types[document["id"]] = document
            self._kinds[key] = document["id"], NoteType(document)
        return self._kinds[key]

    def _add_note(self, note: NoteDraft) -> None:
        source = unpack(NoteSource, note.source)
        row = self._imported(note, source) if source else self._own(note)
        row = row._replace(id=self._free(row.id, self._notes))
        if not row.guid or row.guid in self._guids:
            row = row._replace(guid=f"{row.guid}#{row.id}")
        self._guids.add(row.guid)
        self._notes[row.id] = row
        for card in note.cards:
            self._add_card(card, row.id)

    def _own(self, note: NoteDraft) -> NoteRow:
        document, fields = own_note(note.cards, self.media.name)
        key = str(document["id"])
        kind, _ = self._kind(key, NoteTypeSource(document))
        return NoteRow(
            0, note.guid, kind, self._now, joined_tags(note.tags), FIELD_SEPARATOR.join(fields)
        )

    def _imported(self, note: NoteDraft, source: NoteSource) -> NoteRow:
        key = source.note_type
        if key not in self._kinds:
            shared = unpack(NoteTypeSource, self._file.shared.get(key, ""))
            if shared is None:
                return self._own(note)
            self._kind(key, shared)
            self.media.add_unnamed()
        kind_id, kind = self._kinds[key]
        edited = (card.content for card in note.cards if card.edited and card.content.wrong_options)
        if kind.choices and not all(map(kind.choices.holds, edited)):
            return self._own(note)
        fields = unedited = self.media.adopt(source.fields, source.media)
        siblings = {
            card.ordinal: without_dots(card.content, fields, kind)
            for card in note.cards
            if not card.unusable
        }
        editor = Editor(kind, source.tags, siblings, self.media.find, self.media.name)
        for card in note.cards:
            if card.edited and not card.unusable:
                fields = editor.apply(fields, Placement(card.ordinal, card.deck))
        # Anki takes a note only if it is newer, so one that we left alone overwrites nothing.
        changed = source.changed
        if fields != unedited or set(note.tags) != set(source.tags.split()):
            changed = max(self._now, changed + 1)
        fields = FIELD_SEPARATOR.join(kind.values(fields).values())
        return NoteRow(source.id, note.guid, kind_id, changed, joined_tags(note.tags), fields)

    def _add_card(self, card: CardDraft, note_id: int) -> None:
        source = unpack(CardSource, card.source)
        deck_id, policy = self._home(card.deck)
        place = len(self._cards) if card.position is None else card.position
        row = scheduled(card, source, policy, place + 1)
        key = self._free(source.row.id if source else 0, self._cards)
        row = self._cards[key] = row._replace(id=key, nid=note_id, did=deck_id)
        self._history[key] = [self._unique(entry) for entry in log_rows(card, source, row)]

    def _unique(self, entry: LogRow) -> LogRow:
        """The log row with an unused id. An id is a time, so a clash moves it a millisecond on."""
        key = entry.id
        while key in self._log_ids:
            key = self._log_ids[key]
        self._log_ids[key] = self._log_ids[entry.id] = key + 1
        return entry if key == entry.id else entry._replace(id=key)


def joined_tags(tags: Sequence[str]) -> str:
    return "".join(f" {'_'.join(tag.split())}" for tag in tags) + " " * bool(tags)
