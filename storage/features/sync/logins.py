"""Sync logins, and the devices that have used them."""

from dataclasses import fields
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update

from core.sync.logins import Device
from storage.db.prepared import Prepared
from storage.db.sql import Store, among
from storage.tables.sync import SYNC_DEVICE, SYNC_LOGIN

MOST_DEVICES = 12  # one more signs out the one that has been away longest

_DEVICES = select(*(SYNC_DEVICE.c[field.name] for field in fields(Device)))
_BY_KEY = Prepared(_DEVICES.where(SYNC_DEVICE.c.digest == bindparam("key")))
_CHANGE = Prepared(update(SYNC_DEVICE).where(SYNC_DEVICE.c.id == bindparam("device")))


class SqlLogins(Store):
    """Implements `LoginStore`."""

    def username(self, learner_id: int) -> str | None:
        theirs = select(SYNC_LOGIN.c.username).filter_by(learner_id=learner_id)
        username: str | None = self.sql.scalar(theirs)
        return username

    def set(self, learner_id: int, username: str, digest: str) -> None:
        self.sql.upsert(SYNC_LOGIN, learner_id=learner_id, username=username, digest=digest)

    def remove(self, learner_id: int) -> None:
        for table in (SYNC_LOGIN, SYNC_DEVICE):
            self.sql.run(delete(table).where(table.c.learner_id == learner_id))

    def find(self, username: str) -> tuple[int, str] | None:
        logins = select(SYNC_LOGIN.c.learner_id, SYNC_LOGIN.c.digest)
        row = self.sql.first(logins.filter_by(username=username))
        return (row.learner_id, row.digest) if row else None

    def add_device(self, learner_id: int, digest: str, client: str, now: datetime) -> None:
        surplus = [device.id for device in self.devices(learner_id)[MOST_DEVICES - 1 :]]
        self.sql.run(delete(SYNC_DEVICE).where(among(SYNC_DEVICE.c.id, surplus)))
        self.sql.insert(
            SYNC_DEVICE, learner_id=learner_id, digest=digest, client=client, seen_at=now
        )

    def device(self, digest: str) -> Device | None:
        row = self.sql.first(_BY_KEY, key=digest)
        return Device(*row) if row else None

    def devices(self, learner_id: int) -> list[Device]:
        theirs = _DEVICES.filter_by(learner_id=learner_id)
        latest = theirs.order_by(SYNC_DEVICE.c.seen_at.desc(), SYNC_DEVICE.c.id.desc())
        return [Device(*row) for row in self.sql.all(latest)]

    def seen(self, device_id: int, client: str, now: datetime) -> None:
        self.sql.run(_CHANGE, device=device_id, client=client, seen_at=now)

    def synced(self, device_id: int, now: datetime) -> None:
        self.sql.run(_CHANGE, device=device_id, synced_at=now)
