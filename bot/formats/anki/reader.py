"""An Anki package as a `DeckFile`."""

import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.formats.anki.attachments import Attachments
from bot.formats.anki.collection import TOO_NEW, Collection, read_collection
from bot.formats.anki.history import scheduled
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.options import policy_of, read_options
from bot.formats.anki.progress import ScheduleReader, past_review
from bot.formats.anki.protobuf import Message
from bot.formats.anki.render import Note, Placement, Rendered
from bot.formats.anki.rows import DEFAULT_DECK, CardRow, CardType, LogRow, NoteRow, Queue
from bot.formats.anki.sources import (
    CardSource,
    DeckSource,
    NoteSource,
    NoteTypeSource,
    pack,
)
from bot.formats.archive import DAMAGED, Archive, open_archive
from bot.formats.pictures.recipes import RecipeFolder
from core.engine.errors import Refusal
from core.engine.text import clean, clip
from core.engine.wording import english, phrase, tr
from core.study.cards.card import SUBDECK, Content, deck_paths
from core.study.cards.drafts import CardDraft, DeckDraft, DeckFile, NoteDraft, Skipped
from core.study.scheduling.scheduler import Scheduler

# Newest first: beside a newer database lies an older one that only says "please update".
_DATABASES = ("collection.anki21b", "collection.anki21", "collection.anki2")
_NEWEST_PACKAGE = 3
_BY_DECK = (0, 5)  # the orders of gathering new cards that take one subdeck after another
LAST_ORDINAL = 9999
# What reading a database of the wrong shape raises, wherever the fault lies.
MALFORMED = (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError, OverflowError)


def is_package(archive: Archive) -> bool:
    return any(name in archive for name in _DATABASES)


def read_package(path: Path, media_dir: Path) -> DeckFile:
    """Read an `.apkg` or `.colpkg` of any generation. Its media are saved into `media_dir`."""
    with open_archive(path) as archive:
        try:
            package = _open(archive, media_dir)
        except (*MALFORMED, RecursionError) as error:
            raise Refusal(DAMAGED) from error
    return package.read()


@dataclass(frozen=True, slots=True)
class _Deck:
    draft: DeckDraft
    schedules: ScheduleReader
    turn: str  # sorts the decks as Anki takes new cards from them


class _Package:
    def __init__(self, collection: Collection, attachments: Attachments, folder: Path) -> None:
        self._collection = collection
        self._attachments = attachments
        self._recipes = RecipeFolder(folder)
        self._skipped: list[Skipped] = []
        self._decks = {key: self._deck(key) for key in {*collection.decks, DEFAULT_DECK}}
        self._types: dict[int, tuple[NoteType, str]] = {}
        self._shared: dict[str, str] = {}
        for key in sorted({note.mid for note in collection.notes} & collection.note_types.keys()):
            document = collection.note_types[key]
            source = NoteTypeSource(document)
            self._types[key] = NoteType(document), source.key
            self._shared[source.key] = pack(source)
        self._positions = self._order_of_new_cards()
        self._where = tr("note {number}", number="{number}")  # translated once, filled often

    def read(self) -> DeckFile:
        families = defaultdict(list)
        for card in self._collection.cards:
            if 0 <= card.ord <= LAST_ORDINAL:
                families[card.nid].append(card)
            else:
                self._skipped.append(
                    Skipped(
                        phrase("card {number}", number=card.id),
                        phrase("It belongs to no template."),
                    )
                )
        drafts = [self._note(row, families.pop(row.id, [])) for row in self._collection.notes]
        for orphans in families.values():
            self._skipped += (
                Skipped(phrase("card {number}", number=card.id), phrase("Its note is missing."))
                for card in orphans
            )
        notes = tuple(note for note in drafts if note)
        return DeckFile(
            notes=notes,
            decks=tuple(self._decks_holding({card.deck for note in notes for card in note.cards})),
            media=tuple(self._attachments.files.values()),
            skipped=tuple(self._skipped),
            shared=self._shared,
            recipes=tuple(self._recipes.added.values()),
        )

    def _deck(self, key: int) -> _Deck:
        collection = self._collection
        deck = collection.decks.get(key, {"id": DEFAULT_DECK, "name": "Default"})
        preset = collection.presets.get(int(deck.get("conf") or 1), {})
        options = read_options(deck, preset)
        name = SUBDECK.join(part.strip() or "blank" for part in clean(deck["name"]).split(SUBDECK))
        scheduler = Scheduler(policy_of(options), collection.calendar)
        by_deck = preset.get("newGatherPriority", 0) in _BY_DECK
        return _Deck(
            DeckDraft(name, options, pack(DeckSource(deck, preset))),
            ScheduleReader(scheduler, collection.first_day),
            "\0".join(name.casefold().split(SUBDECK)[: None if by_deck else 1]),
        )

    def _decks_holding(self, names: set[str]) -> Iterator[DeckDraft]:
        wanted = {path for name in names for path in deck_paths(name)}
        drafts = {deck.draft.name: deck.draft for deck in self._decks.values()}
        return (drafts[name] for name in sorted(wanted) if name in drafts)

    def _home(self, card: CardRow) -> _Deck:
        return self._decks.get(card.odid or card.did) or self._decks[DEFAULT_DECK]

    def _order_of_new_cards(self) -> dict[int, int]:
        def turn(card: CardRow) -> tuple[str, int, int, int]:
            return self._home(card).turn, card.odue if card.odid else card.due, card.nid, card.ord

        waiting = (card for card in self._collection.cards if card.type == CardType.NEW)
        return {card.id: place for place, card in enumerate(sorted(waiting, key=turn))}

    def _note(self, row: NoteRow, cards: list[CardRow]) -> NoteDraft | None:
        where = self._where.replace("{number}", str(row.id))
        if row.mid not in self._types or not cards:
            reason = phrase("Its note type is missing.") if cards else phrase("It has no cards.")
            self._skipped.append(Skipped(where, reason))
            return None
        if len(cards) > 1:
            cards = self._one_of_each(cards, where)
        kind, key = self._types[row.mid]
        homes = [self._home(card) for card in cards]
        placements = [
            Placement(card.ord, home.draft.name, card.id, card.flags % 8)
            for card, home in zip(cards, homes, strict=True)
        ]
        note = Note(kind, row.flds, row.tags, self._attachments.find, recipes=self._recipes)
        shown = note.cards(placements)
        media = self._attachments.used_by(row.flds)
        return NoteDraft(
            cards=tuple(map(self._card, cards, homes, shown)),
            guid=row.guid,
            tags=tuple(row.tags.split()),
            where=where,
            source=pack(NoteSource(row.id, key, row.mod, row.tags, row.flds, media)),
        )

    def _one_of_each(self, cards: list[CardRow], where: str) -> list[CardRow]:
        """A note's cards in order, without duplicates from a faulty sync.

        The most studied one is kept.
        """
        kept: dict[int, CardRow] = {}
        for card in sorted(cards, key=lambda card: (card.ord, -card.reps)):
            if kept.setdefault(card.ord, card) is not card:
                self._skipped.append(Skipped(where, phrase("It has a second copy of one card.")))
        return list(kept.values())

    def _card(self, row: CardRow, home: _Deck, shown: Rendered) -> CardDraft:
        if shown.unusable:
            where = phrase(
                "“{front}”, card {number}",
                front=clip(shown.content.front.plain, 40),
                number=row.ord + 1,
            )
            self._skipped.append(Skipped(where, shown.unusable))
        history = self._collection.history.get(row.id, ())
        return CardDraft(
            deck=home.draft.name,
            content=shown.content,
            ordinal=row.ord,
            position=self._positions.get(row.id),
            schedule=home.schedules.read(row, history),
            reviews=tuple(past_review(entry) for entry in history if entry.graded),
            suspended=row.queue == Queue.SUSPENDED,
            unusable=english(shown.unusable),
            source_id=str(row.id),
            source=card_source(
                row, history, home.draft.name, home.schedules if shown.unusable else None
            ),
        )


def card_source(
    row: CardRow, history: Sequence[LogRow], deck: str, unusable: ScheduleReader | None
) -> str:
    """No schedule is stored for an unusable card, so its source holds the row to export."""
    source = CardSource(row, [entry for entry in history if not entry.graded], deck)
    if unusable:
        suspended, schedule = row.queue == Queue.SUSPENDED, unusable.read(row, history)
        card = CardDraft(deck, Content.basic("", ""), row.ord, None, schedule, (), suspended)
        source = source._replace(row=scheduled(card, source, unusable.scheduler.policy, 0))
    return pack(source)


def _open(archive: Archive, media_dir: Path) -> _Package:
    if "meta" in archive and Message(archive.read("meta")).number(1) > _NEWEST_PACKAGE:
        raise Refusal(TOO_NEW)
    name = next((name for name in _DATABASES if name in archive), _DATABASES[0])
    zstandard = name == _DATABASES[0]
    with tempfile.TemporaryDirectory(dir=media_dir) as scratch:
        database = Path(scratch, "collection")
        with database.open("wb") as target:
            target.writelines(archive.chunks(name, zstandard=zstandard))
        collection = read_collection(database)
    return _Package(collection, Attachments(archive, media_dir, zstandard), media_dir)
