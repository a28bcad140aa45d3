"""The subprocess of an import. It parses and writes, so the bot never holds a large deck."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.formats.anki.sources import standing
from bot.formats.detect import Format, detect
from bot.formats.intake import read_file
from bot.work.importing.restoring import preview_backup, restore
from bot.work.importing.running import PAUSE, Errand, in_batches
from core.engine.errors import Refusal
from core.engine.wording import tr
from core.library.importing.editions import Edition, earlier_edition
from core.library.importing.jobs import HOSTS_ONLY, Upgrade
from core.library.importing.planning import Plan, plan
from core.library.importing.previews import deck_preview, edition_report, reading_preview
from core.library.importing.report import BackupPreview, Preview, Report
from core.library.readings.succession import succession
from core.study.cards.drafts import DeckFile, MediaFile
from core.study.readings.reading import ReadingFile
from storage.db.database import SqlDatabase, connect
from storage.db.sql import Sql
from storage.engine.media import SqlMedia
from storage.features.importing.changes import Changes
from storage.features.importing.existing import SqlHoldings
from storage.features.importing.imports import clear
from storage.features.importing.publishing import (
    publish_cards,
    publish_reading,
    published_so_far,
    settle,
)
from storage.features.importing.staging import Claim, Stage, claim
from storage.features.library.chapters import SqlChapters
from storage.study.readings import SqlShelf

T = TypeVar("T")

_TRIES = 3
_NO_WAIT, _LONGEST_PAUSE = 0.001, 0.5  # seconds
_PAUSE_FOR_A_WAIT = 20  # times its length
_BATCH_BYTES = 4 << 20
_BATCH_FILES = 100


def examine(errand: Errand) -> Preview:
    found = detect(errand.path)
    if found is Format.EXPORT:
        backup = partial(preview_backup, path=errand.path, owner=errand.owner)
        return BackupPreview(_with_database(errand, backup))
    file = _read(errand, found, sample=True)

    def preview(sql: Sql) -> Preview:
        if isinstance(file, ReadingFile):
            return reading_preview(file, _compared(sql, file, errand)[0])
        planned = plan(file, errand.layout.deck, SqlHoldings(sql, errand.owner), standing)
        return deck_preview(planned, readable=found in (Format.TEXT, Format.DOCUMENT))

    return _with_database(errand, lambda database: database.read(preview))


def store(errand: Errand, import_id: int) -> Report | Upgrade:
    found = detect(errand.path)

    async def write(database: SqlDatabase) -> Report | Upgrade:
        held = await database.write(lambda sql: claim(sql, import_id, errand.now))
        if found is Format.EXPORT:
            return replace(await restore(database, errand.path, held), restored=True)
        file = _read(errand, found)
        if isinstance(file, ReadingFile):
            return await _store_reading(database, held, file, errand)
        for _ in range(_TRIES):
            if stored := await _store_cards(database, held, file, errand):
                return stored
        raise Refusal(
            tr("Other imports kept getting in first. Nothing was imported. Try it again.")
        )

    return _with_database(errand, write)


def _read(errand: Errand, found: Format, *, sample: bool = False) -> DeckFile | ReadingFile:
    """Read the file.

    An Anki package is read with garbage collection off, as nearly all stays in use.
    """
    if found is Format.ANKI_PACKAGE:
        gc.disable()
    try:
        return read_file(
            errand.path, found, errand.name, errand.layout, errand.scratch, sample=sample
        )
    finally:
        gc.freeze()
        gc.enable()


def _with_database(errand: Errand, use: Callable[[SqlDatabase], Awaitable[T]]) -> T:
    async def run() -> T:
        database = connect(errand.database)
        try:
            return await use(database)
        finally:
            await database.close()

    return asyncio.run(run())


def _compared(sql: Sql, file: ReadingFile, errand: Errand) -> tuple[Report, Edition | None]:
    earlier = (
        None if errand.layout.keep_both else earlier_edition(file, errand.owner, SqlShelf(sql))
    )
    return edition_report(file, earlier, may_update=errand.may_update), earlier


async def _store_reading(
    database: SqlDatabase, held: Claim, file: ReadingFile, errand: Errand
) -> Report | Upgrade:
    def keep(sql: Sql, pictures: Sequence[bytes]) -> None:
        held.renew(sql)
        for picture in pictures:
            SqlMedia(sql).put(picture, held.now)

    report, earlier = await database.read(lambda sql: _compared(sql, file, errand))
    digests = {one.digest for chapter in file.chapters for one in chapter.pictures}
    files = [MediaFile(one, "", (errand.scratch / one).stat().st_size) for one in digests]
    for batch in _by_size(files if report.chapters else []):
        loaded = [(errand.scratch / one.digest).read_bytes() for one in batch]
        await database.write(partial(keep, pictures=loaded))
        await asyncio.sleep(PAUSE)
    if earlier and report.upgrades:
        places = await database.read(lambda sql: SqlChapters(sql).bookmarks_in(earlier.reading.id))
        return Upgrade(report, succession(earlier.chapters, file.chapters, places))
    return await database.write(lambda sql: publish_reading(sql, held, file, report))


async def _store_cards(
    database: SqlDatabase, held: Claim, file: DeckFile, errand: Errand
) -> Report | None:
    def clear_earlier_try(sql: Sql) -> bool:
        held.renew(sql)
        return clear(sql, held.import_id)

    def make_plan(sql: Sql) -> tuple[Plan, int]:
        planned = plan(file, errand.layout.deck, SqlHoldings(sql, held.owner), standing)
        return planned, published_so_far(sql, held.owner)

    await in_batches(lambda: database.write(clear_earlier_try))
    planned, seen = await database.read(make_plan)
    if planned.report.updated and not errand.may_update:
        raise Refusal(HOSTS_ONLY)
    stage = await database.write(partial(Stage, held=held, plan=planned))
    for files in _by_size(planned.media):
        loaded = [(media, (errand.scratch / media.digest).read_bytes()) for media in files]
        await database.write(partial(stage.write_media, files=loaded))
        await asyncio.sleep(PAUSE)
    for batch in stage.batches():
        await _giving_way(database, partial(stage.write, batch=batch))
    changes = Changes(planned, held.owner.learner_id)
    report = await database.write(lambda sql: publish_cards(sql, held, planned, changes, seen))
    if report and report.reviews:
        rest = partial(settle, import_id=held.import_id, learner_id=held.owner.learner_id)
        await in_batches(lambda: database.write(rest))
    return report


async def _giving_way(database: SqlDatabase, change: Callable[[Sql], None]) -> None:
    """Write, and then pause for longer the longer others held the lock, so that they catch up."""

    def timed(sql: Sql) -> float:
        waited = time.monotonic() - asked
        change(sql)
        return waited

    asked = time.monotonic()
    waited = await database.write(timed)
    if waited > _NO_WAIT:
        await asyncio.sleep(min(_PAUSE_FOR_A_WAIT * waited, _LONGEST_PAUSE))


def _by_size(files: Sequence[MediaFile]) -> Iterator[list[MediaFile]]:
    batch: list[MediaFile] = []
    for file in files:
        batch.append(file)
        if len(batch) == _BATCH_FILES or sum(media.size for media in batch) >= _BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch
