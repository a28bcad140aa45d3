"""Updates that a platform has handed over, and that have not been handled yet."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache

from sqlalchemy import Executable, bindparam, delete, select

from core.engine.inbox import Received
from storage.db.prepared import Prepared
from storage.db.sql import Store, among, conflicting
from storage.tables.engine import INBOX

_REMOVE = Prepared(
    delete(INBOX).where(INBOX.c.source == bindparam("source"), among(INBOX.c.number, "numbers"))
)


class SqlInbox(Store):
    """Implements `InboxStore`."""

    def add(self, source: str, updates: Sequence[Received], now: datetime) -> None:
        if rows := [{**update._asdict(), "source": source, "at": now} for update in updates]:
            self.sql.connection.execute(_add(self.sql.is_sqlite), rows)

    def remove(self, source: str, numbers: Collection[int]) -> None:
        if numbers:
            self.sql.run(_REMOVE, source=source, numbers=list(numbers))

    def waiting(self, source: str, since: datetime) -> list[Received]:
        query = select(INBOX.c.number, INBOX.c.account, INBOX.c.payload).order_by(INBOX.c.number)
        rows = self.sql.all(query.where(INBOX.c.source == source, INBOX.c.at > since))
        return [Received(*row) for row in rows]


@cache
def _add(is_sqlite: bool) -> Executable:
    return conflicting(INBOX, is_sqlite).on_conflict_do_nothing()
