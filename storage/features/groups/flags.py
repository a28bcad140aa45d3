"""Members' flags and suggestions."""

from dataclasses import asdict

from sqlalchemy import delete, func, select

from core.groups.decks import Flag
from storage.db.sql import AnySelect
from storage.study.decks import LIVE
from storage.study.rights import GuardedStore
from storage.tables.cards import DECK
from storage.tables.groups import CARD_FLAG


class SqlFlags(GuardedStore):
    """Implements `FlagStore`."""

    def add(self, learner_id: int, flag: Flag) -> None:
        values = asdict(flag)
        del values["id"]
        if flag.card_id is not None:
            self.sql.run(delete(CARD_FLAG).filter_by(learner_id=learner_id, card_id=flag.card_id))
        self.sql.insert(CARD_FLAG, learner_id=learner_id, **values)

    def waiting(self, group_id: int, learner_id: int | None = None) -> int:
        flags = _of(group_id)
        if learner_id is not None:
            flags = flags.where(CARD_FLAG.c.learner_id == learner_id)
        return int(self.sql.scalar(select(func.count()).select_from(flags.subquery())))

    def first(self, group_id: int, from_id: int) -> Flag | None:
        later = _of(group_id).where(CARD_FLAG.c.id >= from_id)
        row = self.sql.first(later.order_by(CARD_FLAG.c.id).limit(1))
        return Flag(*row) if row else None

    def remove(self, flag_id: int) -> None:
        flag = CARD_FLAG.c.id == flag_id, self.within(DECK, CARD_FLAG.c.deck_id)
        self.sql.run(delete(CARD_FLAG).where(*flag))


def _of(group_id: int) -> AnySelect:
    fields = (CARD_FLAG.c[name] for name in Flag.__dataclass_fields__)
    return select(*fields).join_from(CARD_FLAG, DECK).where(DECK.c.group_id == group_id, LIVE)
