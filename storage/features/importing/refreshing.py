"""Finds and rewrites the cards that were imported before the present rendering."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select, update

from core.library.importing.refreshing import RENDERING, KeptCard
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import fingerprint
from storage.db.sql import Store
from storage.features.importing.existing import SqlHoldings
from storage.study import rows
from storage.tables.cards import CARD, DECK, NOTE, NOTE_MEDIA
from storage.tables.imports import IMPORT, IMPORT_SOURCE

_OLD = IMPORT_SOURCE.c.rendering < RENDERING


class SqlRefreshes(Store):
    """Implements `RefreshStore`."""

    def owners(self, limit: int) -> list[Owner]:
        found = select(IMPORT.c.learner_id, IMPORT.c.group_id).join_from(IMPORT_SOURCE, IMPORT)
        return [Owner(*row) for row in self.sql.all(found.where(_OLD).distinct().limit(limit))]

    def note_types(self, owner: Owner) -> Mapping[str, str]:
        keys = select(IMPORT_SOURCE.c.key).join_from(IMPORT_SOURCE, IMPORT)
        old = set(self.sql.scalars(keys.where(_OLD, rows.owned_by(IMPORT, owner))))
        newest = SqlHoldings(self.sql, owner).sources()
        return {key: source for key, source in newest.items() if key in old}

    def cards(self, owner: Owner, note_type: str, after: int, limit: int) -> list[KeptCard]:
        columns = CARD.c.id, CARD.c.ordinal, DECK.c.name, CARD.c.content, CARD.c.original
        theirs = select(*columns, NOTE.c.source).join_from(CARD, NOTE).join_from(CARD, DECK)
        theirs = theirs.where(
            rows.owned_by(NOTE, owner),
            NOTE.c.source.contains(f'"{note_type}"', autoescape=True),
            CARD.c.unusable == "",
            CARD.c.id > after,
        )
        return [
            KeptCard(key, ordinal, deck, rows.CONTENT.load(content), original, source)
            for key, ordinal, deck, content, original, source in self.sql.all(
                theirs.order_by(CARD.c.id).limit(limit)
            )
        ]

    def rewrite(self, changes: Sequence[tuple[KeptCard, Content]]) -> None:
        ids = [card.id for card, _ in changes]
        stored = select(CARD.c.id, CARD.c.note_id, CARD.c.content).where(CARD.c.id.in_(ids))
        now = {row.id: row for row in self.sql.all(stored.with_for_update())}
        for card, content in changes:
            if card.id in now and rows.CONTENT.load(now[card.id].content) == card.content:
                values = rows.content_values(content) | {"original": fingerprint(content)}
                self.sql.run(update(CARD).where(CARD.c.id == card.id).values(values))
                for media in rows.media_values(now[card.id].note_id, [content]):
                    self.sql.insert_if_new(NOTE_MEDIA, **media)

    def finish(self, owner: Owner) -> None:
        theirs = select(IMPORT.c.id).where(rows.owned_by(IMPORT, owner))
        old = update(IMPORT_SOURCE).where(_OLD, IMPORT_SOURCE.c.import_id.in_(theirs))
        self.sql.run(old.values(rendering=RENDERING))
