"""Draws recipes and figures in the sandbox, several at a time, into a bounded cache."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from functools import partial

from cachetools import LRUCache

from bot.formats.pictures.recipes import Recipe, recipe_in
from bot.work.sandbox import isolated
from core.engine.errors import Refusal
from core.engine.registry import Reader
from core.engine.store import MEDIA
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.study.cards.drawing import DRAWINGS, Upcoming, drawn_in
from core.study.cards.figures import figures_in, is_figure
from core.study.cards.store import CARDS

CACHED_BYTES = 64 << 20
NEEDED_SOON, DRAWN_AT_ONCE = 6, 16  # pictures, of which a card has two

_ENTRY_BYTES = 200
_READ_BYTES = 48 << 20  # for one call
_SECONDS, _MEGABYTES, _PROCESSES = 30, 1536, 2

log = logging.getLogger(__name__)


class Drawer:
    """One process's pictures. An empty one stands for a recipe that cannot be drawn."""

    def __init__(self) -> None:
        self._pictures: LRUCache[str, bytes] = LRUCache(
            CACHED_BYTES, getsizeof=lambda picture: len(picture) + _ENTRY_BYTES
        )
        self._drawing: dict[str, asyncio.Task[None]] = {}
        self._slots = asyncio.Semaphore(_PROCESSES)

    async def shown(self, digest: str, data: bytes | None, reader: Reader) -> bytes | None:
        """A file as it is sent. A recipe gives its picture or nothing, never the bare picture."""
        if not (is_figure(digest) or recipe_in(data or b"")):
            return data
        if batch := self._drawing.get(digest):  # which may fail, or be too large to reach this one
            await asyncio.shield(batch)
        await self._have([digest], reader)
        return self._pictures.get(digest) or None

    async def draw_ahead(self, upcoming: Upcoming, bench: Workbench) -> int:
        """Waits until a picture is needed soon, since starting the sandbox costs several."""
        digests = await bench.read(partial(_recipes_of, upcoming))
        if all(digest in self._pictures for digest in digests[:NEEDED_SOON]):
            return 0
        await self._have(digests, bench)
        return len(digests)

    async def _have(self, digests: Sequence[str], reader: Reader) -> None:
        wanted = [digest for digest in digests if digest not in self._pictures]
        if new := [digest for digest in wanted if digest not in self._drawing]:
            self._drawing |= dict.fromkeys(new, asyncio.create_task(self._draw(new, reader)))
        # Others may wait for the same pictures, so a caller that is cancelled stops nothing.
        for task in {self._drawing[digest] for digest in wanted}:
            await asyncio.shield(task)

    async def _draw(self, digests: Sequence[str], reader: Reader) -> None:
        try:
            async with self._slots:
                if sheets := {key: figures_in(key) for key in digests if is_figure(key)}:
                    await self._run("typesetting:typeset_all", sheets)
                stored = [digest for digest in digests if digest not in sheets]
                recipes, files = await reader.read(partial(_with_files, stored))
                if recipes:
                    await self._run("drawing:draw_all", recipes, files)
        except Refusal as refusal:
            log.warning("A picture could not be drawn: %s", refusal)
        finally:
            for digest in digests:
                del self._drawing[digest]

    async def _run(self, function: str, orders: Mapping[str, object], *args: object) -> None:
        target = f"bot.formats.pictures.{function}"
        pictures = await isolated(
            target, list(orders.values()), *args, seconds=_SECONDS, megabytes=_MEGABYTES
        )
        self._pictures.update(zip(orders, pictures, strict=True))


def _recipes_of(upcoming: Upcoming, turn: Turn) -> list[str]:
    digests = list(upcoming.figures)
    for card_id in upcoming.card_ids:
        if studied := turn.use(CARDS).studied(upcoming.learner_id, card_id):
            digests += drawn_in(studied.card.content)
        if len(digests) >= DRAWN_AT_ONCE:
            break
    return list(dict.fromkeys(digests))


def _with_files(digests: Sequence[str], turn: Turn) -> tuple[dict[str, Recipe], dict[str, bytes]]:
    media, recipes = turn.use(MEDIA), {}
    files: dict[str, bytes] = {}
    for digest in digests:
        recipe = recipe_in(media.get(digest) or b"")
        if recipe and turn.use(DRAWINGS).share_a_note((digest, *recipe.parts)):
            recipes[digest] = recipe
            files |= {part: media.get(part) or b"" for part in recipe.parts if part not in files}
        if sum(map(len, files.values())) > _READ_BYTES:
            break
    return recipes, files
