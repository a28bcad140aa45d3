"""The job that renders an owner's stored Anki cards again, in a subprocess."""

import asyncio
import logging
from functools import partial

from bot.work.importing.running import PAUSE
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.library.importing.refreshing import REFRESHES, KeptCard, gained
from core.study.cards.card import Content, Owner

_MODULE = "bot.formats.anki.refreshing"
_RENDERED_AT_ONCE, _WRITTEN_AT_ONCE = 1000, 25

log = logging.getLogger(__name__)


async def refresh(owner: Owner, bench: Workbench) -> bool:
    """Safe to repeat. Notes that defeat the renderer keep the cards that they have."""
    note_types = await bench.read(lambda turn: turn.use(REFRESHES).note_types(owner))
    try:
        for key in await isolated(f"{_MODULE}:outdated", note_types):
            await _refresh_cards(owner, key, note_types[key], bench)
    except Refusal as refusal:
        log.warning("Stored cards could not be rendered again: %s", refusal)
    await bench.write(lambda turn: turn.use(REFRESHES).finish(owner))
    return True


async def _refresh_cards(owner: Owner, key: str, note_type: str, bench: Workbench) -> None:
    def following(after: int, turn: Turn) -> list[KeptCard]:
        return turn.use(REFRESHES).cards(owner, key, after, _RENDERED_AT_ONCE)

    last = 0
    while cards := await bench.read(partial(following, last)):
        rendered = await isolated(f"{_MODULE}:rendered_again", note_type, cards)
        pairs = list(zip(cards, rendered, strict=True))
        for start in range(0, len(pairs), _WRITTEN_AT_ONCE):
            await bench.write(partial(_write, pairs[start : start + _WRITTEN_AT_ONCE]))
            await asyncio.sleep(PAUSE)
        last = cards[-1].id


def _write(pairs: list[tuple[KeptCard, Content | None]], turn: Turn) -> None:
    changes = [(card, new) for card, rendered in pairs if (new := gained(card, rendered))]
    turn.use(REFRESHES).rewrite(changes)
