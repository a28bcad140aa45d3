"""What a server does for itself: daily backups, a watch on the disk, and word to the admins."""

import asyncio
import logging
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import Field

from bot.app import App
from bot.serving import garbage_collection
from bot.settings import Section
from core.admin import alerts
from core.admin.policy import MB, OperatorPolicy, account_of
from core.engine.delivery import Courier
from core.engine.errors import Refusal, Unavailable
from core.engine.events import Event, Place, Reply, Sender
from core.engine.language import speaking
from core.engine.load import STALL_SECONDS, Held
from core.engine.wording import phrase
from core.study.hooks import alert
from storage.backups.automatic import keep_daily
from storage.db.database import FULL, SqliteDatabase

ROUND_SECONDS = 60
RETRY_BACKUP = timedelta(hours=1)
_FULL = phrase(
    "The database’s disk is full, and nothing can be saved. Free some: I recover by myself."
)

log = logging.getLogger(__name__)


class UpkeepSettings(Section):
    """The limits on backups and free disk space. 0 turns a limit's rule off."""

    backup_mb: int = Field(2000, ge=0)
    reserve_mb: int = Field(200, ge=0)
    events_per_minute: int = Field(300, ge=0)
    busy_seconds: float = Field(0.5, ge=0)


def log_stall(held: Held, doing: str, seconds: float) -> None:
    if seconds > STALL_SECONDS:
        log.warning("The %s was held for %.0f ms of CPU time by: %s", held, 1000 * seconds, doing)


class Upkeep:
    """Makes backups and watches the disk, outside the worker so as not to hold the write lock."""

    def __init__(self, app: App, own: UpkeepSettings, house: OperatorPolicy) -> None:
        self._engine, self._own, self._house = app.engine, own, house
        self._file = app.database.path if isinstance(app.database, SqliteDatabase) else None
        self._next_backup = app.engine.clock()
        self._told: dict[str, datetime] = {}
        self._found_full = asyncio.Event()

    def disk_is_low(self) -> bool:
        """Whether SQLite's disk is low. Always False on PostgreSQL, whose disk we cannot see."""
        if self._file is None:
            return False
        return shutil.disk_usage(self._file.parent).free < self._own.reserve_mb * MB

    def observe(self, _event: Event, reply: Reply, _seconds: float) -> None:
        if reply.cause == FULL:
            self._found_full.set()

    async def run(self, couriers: Mapping[str, Courier]) -> None:
        while True:
            try:
                await self.look_round(couriers)
            except Exception:
                log.exception("Upkeep failed")
            garbage_collection.give_back()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._found_full.wait(), ROUND_SECONDS)

    async def look_round(self, couriers: Mapping[str, Courier]) -> None:
        if self._found_full.is_set():
            self._found_full.clear()
            await self._tell_at_once("disk", _FULL, couriers)
        elif self.disk_is_low():
            low = phrase(
                "Under {size:,} MB of the disk is free, so I take no files. Free some.",
                size=self._own.reserve_mb,
            )
            await self._tell("disk space", low)
        if failure := await self._back_up():
            await self._tell("backup", phrase("Today’s backup failed. {reason}", reason=failure))

    async def _back_up(self) -> str:
        """Make the daily backup. Returns why it failed, or ""."""
        now, cap = self._engine.clock(), self._own.backup_mb * MB
        if self._file is None or not cap or now < self._next_backup:
            return ""
        try:
            if made := await asyncio.to_thread(keep_daily, self._file, now, cap):
                log.info("Backed up to %s", made)
        except (Refusal, OSError) as error:
            self._next_backup = now + RETRY_BACKUP
            return (
                f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
            )
        return ""

    async def _tell(self, topic: str, sentence: str) -> None:
        if self._is_news(topic, sentence):
            try:
                await self._engine.write(lambda turn: alert(turn, topic, sentence))
            except Unavailable:
                del self._told[topic]

    async def _tell_at_once(
        self, topic: str, sentence: str, couriers: Mapping[str, Courier]
    ) -> None:
        """Alert the admins directly, since the work table cannot be used while the disk is full."""
        for admin in sorted(self._house.admins) if self._is_news(topic, sentence) else ():
            account, alone = account_of(admin), replace(self._house, admins=frozenset({admin}))
            with speaking(await self._engine.language_for(Sender(account), Place.private(account))):
                (delivery,) = alerts.messages(topic, sentence, alone)
            if courier := couriers.get(account.platform):
                await courier.deliver(delivery, secrets.token_hex(12), "")

    def _is_news(self, topic: str, sentence: str) -> bool:
        now = self._engine.clock()
        if topic in self._told and now - self._told[topic] < alerts.QUIET:
            return False
        self._told[topic] = now
        log.warning("%s", sentence)
        return True
