"""The tokens that each model call reserved and used, and the replies that are kept."""

from datetime import date, datetime

from sqlalchemy import delete, func, select, update

from storage.db.sql import Store
from storage.study.learners import SqlLearners
from storage.tables.usage import CARRIED_TOKENS, MODEL_REPLY, MODEL_USAGE

_LOCK = 0x746F6B656E  # any number that no other advisory lock has
_MOST = 2**31 - 1
_TOTAL = select(func.coalesce(func.sum(MODEL_USAGE.c.tokens), 0))


class SqlUsage(Store):
    """Implements `UsageStore`."""

    def lock(self) -> None:
        if not self.sql.is_sqlite:  # which has one writer anyway
            self.sql.scalar(select(func.pg_advisory_xact_lock(_LOCK)))

    def since(self, start: datetime) -> int:
        return int(self.sql.scalar(_TOTAL.where(MODEL_USAGE.c.at >= start)))

    def on_day(self, learner_id: int, day: date) -> int:
        theirs = _TOTAL.where(MODEL_USAGE.c.learner_id == learner_id, MODEL_USAGE.c.day == day)
        return int(self.sql.scalar(theirs))

    def carried(self, learner_id: int, since: datetime) -> int:
        accounts = [str(account) for account in SqlLearners(self.sql).accounts(learner_id)]
        theirs = CARRIED_TOKENS.c.account.in_(accounts), CARRIED_TOKENS.c.at > since
        totals = select(func.sum(CARRIED_TOKENS.c.tokens)).where(*theirs)
        # Accounts that were linked each carry the same calls.
        return int(max(self.sql.scalars(totals.group_by(CARRIED_TOKENS.c.account)), default=0))

    def drop_carried(self, before: datetime) -> None:
        self.sql.run(delete(CARRIED_TOKENS).where(CARRIED_TOKENS.c.at <= before))

    def reserve(
        self, learner_id: int, group_id: int | None, day: date, now: datetime, tokens: int
    ) -> int:
        payer = {"learner_id": learner_id, "group_id": group_id}
        return self.sql.insert(MODEL_USAGE, **payer, day=day, at=now, tokens=tokens)

    def settle(self, reservation: int, tokens: int) -> None:
        call = update(MODEL_USAGE).where(MODEL_USAGE.c.id == reservation)
        self.sql.run(call.values(tokens=min(tokens, _MOST)))


class SqlReplies(Store):
    """Implements `ReplyStore`."""

    def find(self, learner_id: int, digest: str) -> str | None:
        theirs = MODEL_REPLY.c.learner_id == learner_id, MODEL_REPLY.c.digest == digest
        reply: str | None = self.sql.scalar(select(MODEL_REPLY.c.reply).where(*theirs))
        return reply

    def keep(self, learner_id: int, digest: str, reply: str, now: datetime) -> None:
        self.sql.upsert(MODEL_REPLY, learner_id=learner_id, digest=digest, reply=reply, at=now)

    def drop(self, before: datetime) -> None:
        self.sql.run(delete(MODEL_REPLY).where(MODEL_REPLY.c.at <= before))
