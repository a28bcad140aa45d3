"""The operator's folder of decks for `/discover`. A file is read as an import would read it."""

import asyncio
import hashlib
import logging
import os
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot.work.sandbox import isolated
from core.dialogs.decks import deck_name
from core.discover.adding import without_progress
from core.discover.catalogue import Source
from core.discover.sending import MAX_CARDS
from core.discover.store import OperatorDeck
from core.engine.errors import Refusal
from core.engine.store import MEDIA
from core.engine.text import clean
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Workbench
from core.study.cards.card import SUBDECK
from core.study.cards.drafts import DeckFile, NoteDraft, fingerprint
from core.study.cards.file_layout import Layout, Purpose

SUFFIXES = (".apkg", ".csv", ".tsv", ".txt", ".md", ".xlsx", ".xls", ".ods")

log = logging.getLogger(__name__)


class OperatorFolder:
    """Implements `Folder`. It is listed afresh each time, so a new file needs no restart."""

    def __init__(self, folder: Path | None, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch

    def decks(self) -> list[OperatorDeck]:
        return [OperatorDeck(key, _title(path)) for key, path in self._files().items()]

    async def read(self, source: Source, bench: Workbench) -> list[NoteDraft]:
        if (path := self._files().get(source.key)) is None:
            raise Refusal(tr("That deck is no longer offered here."))
        self._scratch.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=self._scratch) as scratch:
            try:
                notes: list[NoteDraft] = await isolated(f"{__name__}:read_notes", path, scratch)
            except Refusal as refusal:
                log.warning("%s cannot be offered by /discover: %s", path, refusal)
                raise Refusal(
                    tr("Tell whoever runs this bot about its file. {reason}", reason=str(refusal))
                ) from None
            for digest in _media_of(notes):
                data = await asyncio.to_thread(Path(scratch, digest).read_bytes)
                await bench.write(partial(_keep, data))
        return notes

    def _files(self) -> dict[str, Path]:
        """By a key that fits in a button. Hidden files and office programs' locks are left out."""
        paths = sorted(self._folder.glob("[!.~]*")) if self._folder else []
        return {
            hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]: path
            for path in paths
            if path.suffix.lower() in SUFFIXES and path.stem.upper() != "README" and _title(path)
        }


def read_notes(path: Path, scratch: str) -> list[NoteDraft]:
    """Runs in the sandbox. The file's decks go under its title, and its progress is dropped."""
    from bot.formats.detect import detect
    from bot.formats.intake import read_file

    file = read_file(path, detect(path), path.name, Layout(Purpose.DECK), Path(scratch))
    assert isinstance(file, DeckFile)
    cards = [card for note in file.notes for card in note.cards]
    if len(cards) > MAX_CARDS:
        raise Refusal(tr("A deck here can have up to {most:,} cards.", most=MAX_CARDS))
    has_one_top = len({card.deck.partition(SUBDECK)[0] for card in cards}) == 1

    def rename(name: str) -> str:
        below = name.partition(SUBDECK)[2] if has_one_top else name
        return deck_name(f"{_title(path)}{SUBDECK}{below}")

    in_order = sorted(file.notes, key=lambda note: min(card.position or 0 for card in note.cards))
    notes = (without_progress(note, rename) for note in in_order)
    return [
        replace(note, guid=note.guid or f"discover:{fingerprint(note.cards[0].content)}")
        for note in notes
        if note.cards
    ]


def _title(path: Path) -> str:
    return " ".join(clean(path.stem).replace("_", " ").replace(":", " ").split())[:100].strip()


def _media_of(notes: list[NoteDraft]) -> set[str]:
    sides = (side for note in notes for card in note.cards for side in card.content.sides)
    return {digest for side in sides for one in side.media for digest in (one.digest, *one.parts)}


def _keep(data: bytes, turn: Turn) -> None:
    turn.use(MEDIA).put(data, turn.now)
