"""The job that renders an owner's stored Anki cards again, in a subprocess."""

import asyncio
import logging
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bot.formats.anki.sources import NoteSource, unpack
from bot.work.importing.running import PAUSE
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.store import MEDIA
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.library.importing.refreshing import REFRESHES, KeptCard, Refreshed
from core.study.cards.card import Owner

_RENDER = "bot.formats.anki.refreshing:rendered_again"
_RENDERED_AT_ONCE, _REVIVED_AT_ONCE, _WRITTEN_AT_ONCE = 1000, 200, 25

log = logging.getLogger(__name__)


async def refresh(owner: Owner, bench: Workbench) -> bool:
    """Safe to repeat. Notes that defeat the renderer keep the cards that they have."""
    note_types = await bench.read(lambda turn: turn.use(REFRESHES).note_types(owner))
    for key, note_type in note_types.items():
        for skipped in (False, True):
            await _refresh_cards(owner, key, note_type, skipped, bench)
    await bench.write(lambda turn: turn.use(REFRESHES).finish(owner))
    return True


async def _refresh_cards(
    owner: Owner, key: str, note_type: str, skipped: bool, bench: Workbench
) -> None:
    def following(after: int, turn: Turn) -> list[KeptCard]:
        limit = _REVIVED_AT_ONCE if skipped else _RENDERED_AT_ONCE
        return turn.use(REFRESHES).cards(owner, key, after, limit, skipped=skipped)

    last = 0
    while cards := await bench.read(partial(following, last)):
        refreshed = await _rendered(note_type, cards, bench)
        for start in range(0, len(refreshed), _WRITTEN_AT_ONCE):
            await bench.write(partial(_write, owner, refreshed[start : start + _WRITTEN_AT_ONCE]))
            await asyncio.sleep(PAUSE)
        last = cards[-1].id


async def _rendered(note_type: str, cards: Sequence[KeptCard], bench: Workbench) -> list[Refreshed]:
    """Masks are checked against their pictures, so a skipped card's files go along."""
    notes = (unpack(NoteSource, card.note_source) for card in cards if card.unusable)
    with tempfile.TemporaryDirectory() as scratch:
        for digest in {digest for note in notes if note for digest in note.media.values()}:
            if data := await bench.read(partial(_file, digest)):
                await asyncio.to_thread(Path(scratch, digest).write_bytes, data)
        try:
            refreshed: list[Refreshed] = await isolated(_RENDER, note_type, cards, Path(scratch))
        except Refusal as refusal:
            log.warning("Stored cards could not be rendered again: %s", refusal)
            return []
    return refreshed


def _file(digest: str, turn: Turn) -> bytes | None:
    return turn.use(MEDIA).get(digest)


def _write(owner: Owner, refreshed: Sequence[Refreshed], turn: Turn) -> None:
    for file in {file for each in refreshed for file in each.files}:
        turn.use(MEDIA).put(file, turn.now)
    turn.use(REFRESHES).rewrite(owner, refreshed)
