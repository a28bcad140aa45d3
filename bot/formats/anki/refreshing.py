"""Stored cards, rendered again from the notes that were kept for export."""

import mimetypes
from collections.abc import Mapping, Sequence

from bot.formats.anki.notetype import NoteType
from bot.formats.anki.render import Note, Placement
from bot.formats.anki.sources import NoteSource, NoteTypeSource, unpack
from core.engine.screen import Media, MediaKind
from core.library.importing.refreshing import KeptCard
from core.study.cards.card import Content

_KINDS = {"image": MediaKind.PICTURE, "audio": MediaKind.SOUND, "video": MediaKind.VIDEO}


def outdated(note_types: Mapping[str, str]) -> list[str]:
    """The keys of the note types whose cards an earlier version showed less of."""
    kinds = {key: unpack(NoteTypeSource, source) for key, source in note_types.items()}
    return [key for key, kind in kinds.items() if kind and NoteType(kind.document).choices]


def rendered_again(note_type: str, cards: Sequence[KeptCard]) -> list[Content | None]:
    """What each card shows today, or None if it can no longer be studied."""
    source = unpack(NoteTypeSource, note_type)
    assert source
    kind = NoteType(source.document)
    return [_rendered(kind, card) for card in cards]


def _rendered(kind: NoteType, card: KeptCard) -> Content | None:
    if (note := unpack(NoteSource, card.note_source)) is None:
        return None
    known = {media.digest: media for side in card.content.sides for media in side.media}

    def find(name: str) -> Media | None:
        if (digest := note.media.get(name)) is None:
            return next((media for media in known.values() if media.name == name), None)
        family = (mimetypes.guess_type(name)[0] or "").partition("/")[0]
        return known.get(digest) or Media(digest, _KINDS.get(family, MediaKind.FILE), name)

    (shown,) = Note(kind, note.fields, note.tags, find).cards([Placement(card.ordinal, card.deck)])
    return None if shown.unusable else shown.content
