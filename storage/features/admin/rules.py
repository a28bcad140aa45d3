"""Admins' decisions and alerts."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime

from sqlalchemy import bindparam, delete, or_, select, update

from core.admin.policy import Access, Rule
from core.admin.store import Alert
from core.engine.documents import Codec
from core.engine.wording import Phrase, Wording
from storage.db.prepared import Prepared
from storage.db.sql import AnyRow, Store
from storage.tables.admin import ALERT, RULE

_ACCESS = Prepared(
    select(RULE.c.subject, RULE.c.access).where(
        or_(RULE.c.subject == bindparam("account"), RULE.c.subject == bindparam("group"))
    )
)
_OF = Prepared(
    select(RULE).where(RULE.c.subject.in_(bindparam("subjects", expanding=True))), ["subjects"]
)

_WORDING: Codec[str] = Codec(Wording)


class SqlRules(Store):
    """Implements `RuleStore`."""

    def access(self, account: str, group: str) -> dict[str, Access]:
        rows = self.sql.all(_ACCESS, account=account, group=group)
        return {row.subject: Access(row.access) for row in rows}

    def of(self, subjects: Iterable[str]) -> list[Rule]:
        listed = list(subjects)
        return [*map(_rule, self.sql.all(_OF, subjects=listed))] if listed else []

    def latest(self, limit: int) -> list[Rule]:
        return [*map(_rule, self.sql.all(select(RULE).order_by(RULE.c.at.desc()).limit(limit)))]

    def save(self, rule: Rule, now: datetime) -> None:
        if rule == Rule(rule.subject):
            self.sql.run(delete(RULE).where(RULE.c.subject == rule.subject))
        else:
            self.sql.upsert(RULE, **asdict(rule), at=now)

    def raise_alert(self, alert: Alert, unless_since: datetime) -> bool:
        alert = replace(alert, sentence=_stored(alert.sentence))
        old = update(ALERT).where(ALERT.c.topic == alert.topic, ALERT.c.at <= unless_since)
        renewed = self.sql.run(old.values(sentence=alert.sentence, at=alert.at))
        return renewed > 0 or self.sql.insert_if_new(ALERT, **asdict(alert))

    def alerts(self, since: datetime) -> list[Alert]:
        recent = select(ALERT).where(ALERT.c.at >= since).order_by(ALERT.c.at.desc())
        return [Alert(row.topic, _worded(row.sentence), row.at) for row in self.sql.all(recent)]


def _stored(sentence: str) -> str:
    """A phrase is kept as its message and values, so that each admin reads it in their language."""
    return _WORDING.dump(sentence) if isinstance(sentence, Phrase) else sentence


def _worded(stored: str) -> str:
    return _WORDING.load(stored) if stored.startswith('["') else stored


def _rule(row: AnyRow) -> Rule:
    return Rule(row.subject, Access(row.access), row.disk_mb, row.tokens)
