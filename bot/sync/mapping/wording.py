"""The note type and the fields that make Anki show our cards, as an export would write them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.formats.anki.attachments import referenced
from bot.formats.anki.colours import without_dots
from bot.formats.anki.edits import Editor
from bot.formats.anki.modern import Json
from bot.formats.anki.own import own_note
from bot.formats.anki.render import Placement
from bot.formats.anki.rows import FIELD_SEPARATOR
from bot.formats.anki.sources import NoteSource, NoteTypeSource, unpack
from bot.formats.anki.writer import BLANK_NOTE_TYPE
from bot.sync.mapping.batch import Batch, KnownType
from bot.sync.mapping.progress import Twin
from core.study.cards.card import Owner
from core.study.cards.drafts import CardDraft, fingerprint
from storage.features.importing.existing import SqlHoldings
from storage.features.sync.mapping.families import OurCard, OurNote
from storage.features.sync.mapping.links import Link

_OTHER_SHAPE = 1_000_003  # added to the id of a note type that Anki has with other fields


def is_edited(twin: Twin) -> bool:
    card = twin.card
    if not (card and twin.row and card.visible and card.memory):
        return False
    return fingerprint(card.state.content) != twin.pair.content


class Wording:
    """`note_types` gathers those that the mirror is to be given."""

    def __init__(self, batch: Batch) -> None:
        self.note_types: list[Json] = []
        self._batch, self._context, self._files = batch, batch.context, batch.files
        self._sources: dict[Owner, Mapping[str, str]] = {}

    def whole(self, note: OurNote, cards: Sequence[OurCard]) -> tuple[int, str, bool]:
        """For a note that Anki lacks: its type, its fields, and whether they were generated."""
        self._context.scratch()
        source = unpack(NoteSource, note.state.source)
        if not (source and (kind := self._imported_type(note, source.note_type))):
            document, fields = self._generated(cards)
            return self._type_for(document).document["id"], fields, True
        fields = self._files.adopt(note, source.fields, source.media)
        edited = [card for card in cards if fingerprint(card.state.content) != card.state.original]
        return kind.document["id"], self._patched(note, kind, fields, edited), False

    def edited(
        self, note: OurNote, link: Link, now: tuple[int, str], twins: Sequence[Twin]
    ) -> tuple[int, str]:
        """Only a note that was made from our cards may change its type, as for a second card."""
        self._context.scratch()
        type_id, fields = now
        if link.generated:
            there = {id(twin.card) for twin in twins if twin.row}
            cards = [card for card in note.cards if card.visible or id(card) in there]
            document, generated = self._generated(cards)
            if all(KnownType(document).has_card(twin.row.ord) for twin in twins if twin.row):
                return self._type_for(document).document["id"], generated
        kind = self._batch.note_type(type_id)
        edited = [twin.card for twin in twins if twin.card and is_edited(twin)]
        return type_id, self._patched(note, kind, fields, edited) if kind else fields

    def settle(
        self, note: OurNote, link: Link, now: tuple[int, str], twins: Sequence[Twin]
    ) -> None:
        """Note that these fields and our cards say the same, so that neither is made again."""
        for pair, card in ((twin.pair, twin.card) for twin in twins if twin.row):
            if card and card.visible:
                pair.content = fingerprint(card.state.content)
                if not link.generated:
                    card.state = replace(card.state, original=pair.content)
        if not link.generated and (kind := self._batch.note_type(now[0])):
            link.files = tuple(sorted({*link.files, *self._files.digests(referenced(now[1]))}))
            link.rendered = self._batch.rendering(link, kind, now[1], twins)

    def _generated(self, cards: Sequence[OurCard]) -> tuple[Json, str]:
        drafts = [CardDraft("", card.state.content, card.ordinal) for card in cards]
        document, fields = own_note(drafts, self._files.name)
        return document, FIELD_SEPARATOR.join(fields)

    def _patched(
        self, note: OurNote, kind: KnownType, fields: str, edited: Sequence[OurCard]
    ) -> str:
        compiled, usable = kind.compiled, [card for card in note.cards if card.memory]
        usable.sort(key=lambda card: card.visible)
        siblings = {
            card.ordinal: without_dots(card.state.content, fields, compiled) for card in usable
        }
        find, tags = self._files.finder(note, set()), " ".join(note.state.tags)
        editor = Editor(compiled, tags, siblings, find, self._files.name)
        for card in (card for card in edited if card.memory):
            content, deck = card.state.content, self._context.decks[card.deck_id].name
            if not (compiled.choices and content.wrong_options) or compiled.choices.holds(content):
                fields = editor.apply(fields, Placement(card.ordinal, deck))
        return FIELD_SEPARATOR.join(compiled.values(fields).values())

    def _imported_type(self, note: OurNote, key: str) -> KnownType | None:
        owners = [Owner(group_id=note.group_id)] if note.group_id else []
        for owner in (*owners, Owner(self._context.order.learner_id)):
            holdings = SqlHoldings(self._context.sql, owner)
            if owner not in self._sources:
                self._sources[owner] = holdings.sources()
            if source := unpack(NoteTypeSource, self._sources[owner].get(key, "")):
                known = len(self.note_types)
                kind = self._type_for(source.document)
                for name, digest in (
                    holdings.media().items() if len(self.note_types) > known else ()
                ):
                    if name.startswith(("_", "latex-")):  # for templates, and pictures of LaTeX
                        self._files.add_unless_there(name, digest)
                return kind
        return None

    def _type_for(self, document: Json) -> KnownType:
        """The mirror's type of this id and shape. If it has none, it gets this one."""
        while known := self._batch.note_type(document["id"]):
            if known.key == NoteTypeSource(document).key:
                return known
            name = document["name"] + "+"
            document = document | {"id": document["id"] + _OTHER_SHAPE, "name": name}
        self.note_types.append(BLANK_NOTE_TYPE | document)
        return self._batch.add_note_type(self.note_types[-1])
