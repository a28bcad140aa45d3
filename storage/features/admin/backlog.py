"""How far behind the workers are."""

from datetime import datetime

from sqlalchemy import func, select

from storage.db.sql import Sql
from storage.tables.engine import WORK


def backlog(sql: Sql, now: datetime) -> list[tuple[str, int, datetime]]:
    """Each lane that has work due, with how much, and when the oldest fell due."""
    lanes = select(WORK.c.lane, func.count(), func.min(WORK.c.due)).where(WORK.c.due <= now)
    return [(lane, due, oldest) for lane, due, oldest in sql.all(lanes.group_by(WORK.c.lane))]
