"""Stored cards, rendered again from the notes that were kept for export."""

import mimetypes
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from bot.formats.anki.history import FIRST_DAY, log_rows
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.options import policy_of
from bot.formats.anki.progress import ScheduleReader
from bot.formats.anki.render import Note, Placement
from bot.formats.anki.rows import Queue
from bot.formats.anki.sources import CardSource, NoteSource, NoteTypeSource, unpack
from bot.formats.pictures.recipes import RecipeFolder
from core.engine.screen import Media, MediaKind
from core.library.importing.history import first_history
from core.library.importing.refreshing import KeptCard, Past, Refreshed, gained
from core.study.cards.card import Content
from core.study.cards.drafts import CardDraft
from core.study.scheduling.memory import Memory
from core.study.scheduling.scheduler import Scheduler

_KINDS = {"image": MediaKind.PICTURE, "audio": MediaKind.SOUND, "video": MediaKind.VIDEO}


def rendered_again(note_type: str, cards: Sequence[KeptCard], folder: Path) -> list[Refreshed]:
    """The cards that gain something. `folder` has the files of those that were skipped."""
    if (source := unpack(NoteTypeSource, note_type)) is None:
        return []
    kind, recipes, refreshed = NoteType(source.document), RecipeFolder(folder), []
    for card in cards:
        note, own = unpack(NoteSource, card.note_source), unpack(CardSource, card.source)
        if not (note and own):
            continue
        if content := gained(card, _rendered(kind, card, note, own, recipes)):
            used = (d for side in content.sides for m in side.media for d in (m.digest, *m.parts))
            files = tuple((folder / key).read_bytes() for key in used if key in recipes.added)
            memory = _memory(card, own, card.past) if card.past else None
            refreshed.append(Refreshed(card, content, files, memory))
    return refreshed


def _rendered(
    kind: NoteType, card: KeptCard, note: NoteSource, own: CardSource, recipes: RecipeFolder
) -> Content | None:
    known = {media.digest: media for side in card.content.sides for media in side.media}

    def find(name: str) -> Media | None:
        if (digest := note.media.get(name)) is None:
            return next((media for media in known.values() if media.name == name), None)
        return known.get(digest) or _named(digest, name)

    placement = Placement(card.ordinal, own.deck or card.deck, own.row.id, own.row.flags % 8)
    (shown,) = Note(kind, note.fields, note.tags, find, recipes=recipes).cards([placement])
    return None if shown.unusable else shown.content


def _named(digest: str, name: str) -> Media:
    """A file whose kind goes by its name."""
    family, _, form = (mimetypes.guess_type(name)[0] or "").partition("/")
    if family in _KINDS and not form.startswith("svg"):
        return Media(digest, _KINDS[family], name)
    return Media(digest, MediaKind.FILE, "file" + PurePosixPath(name).suffix)


def _memory(card: KeptCard, source: CardSource, past: Past) -> Memory:
    """What an import would have stored. A skipped card's row counts days from `FIRST_DAY`."""
    row, learner = source.row, past.learner
    draft = CardDraft(card.deck, card.content, reviews=past.reviews)
    reader = ScheduleReader(Scheduler(policy_of(past.options), learner.calendar), FIRST_DAY)
    schedule = reader.read(row, log_rows(draft, source, row))
    draft = replace(draft, schedule=schedule, suspended=row.queue == Queue.SUSPENDED)
    return first_history(draft, past.position, learner.scheduler(past.options)).memory
