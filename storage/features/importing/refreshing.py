"""Finds and rewrites the cards that were imported before the present rendering."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import false, select, update

from core.library.importing.refreshing import RENDERING, KeptCard, Past, Refreshed
from core.study.cards.card import Owner
from core.study.cards.drafts import fingerprint
from storage.db.sql import AnyRow, Store
from storage.features.importing.existing import SqlHoldings
from storage.features.importing.staging import keep_media
from storage.study import rows
from storage.study.decks import hand_out
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.imports import IMPORT, IMPORT_SOURCE
from storage.tables.memory import MEMORY, REVIEW
from storage.takeout.reading import past_review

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

    def cards(
        self, owner: Owner, note_type: str, after: int, limit: int, *, skipped: bool
    ) -> list[KeptCard]:
        theirs = select(CARD, DECK.c.name, DECK.c.options, NOTE.c.source.label("note_source"))
        theirs = (
            theirs.join_from(CARD, NOTE)
            .join_from(CARD, DECK)
            .where(
                rows.owned_by(NOTE, owner),
                NOTE.c.source.contains(f'"{note_type}"', autoescape=True),
                CARD.c.unusable != "" if skipped else CARD.c.unusable == "",
                CARD.c.id > after,
            )
        )
        found = self.sql.all(theirs.order_by(CARD.c.id).limit(limit))
        pasts = self._pasts(owner, found) if skipped else {}
        return [
            KeptCard(
                id=row.id,
                ordinal=row.ordinal,
                deck=row.name,
                content=rows.CONTENT.load(row.content),
                original=row.original,
                note_source=row.note_source,
                source=row.source,
                unusable=row.unusable,
                past=pasts.get(row.id),
            )
            for row in found
        ]

    def _pasts(self, owner: Owner, cards: Sequence[AnyRow]) -> dict[int, Past]:
        if (learner := SqlHoldings(self.sql, owner).learner()) is None:
            return {}
        reviews = defaultdict(list)
        counted = REVIEW.c.card_id.in_([card.id for card in cards]), REVIEW.c.voided == false()
        for row in self.sql.all(select(REVIEW).where(*counted).order_by(REVIEW.c.at)):
            reviews[row.card_id].append(past_review(row))
        return {
            c.id: Past(learner, rows.OPTIONS.load(c.options), c.position, tuple(reviews[c.id]))
            for c in cards
        }

    def rewrite(self, owner: Owner, changes: Sequence[Refreshed]) -> None:
        stored = select(CARD).where(CARD.c.id.in_([change.card.id for change in changes]))
        now = {row.id: row for row in self.sql.all(stored.with_for_update())}
        holdings = SqlHoldings(self.sql, owner)
        for card, content, files, memory in changes:
            row = now.get(card.id)
            if not (row and row.source == card.source):
                continue
            if rows.CONTENT.load(row.content) != card.content:
                continue
            links = rows.media_values(row.note_id, [content])
            made = {hashlib.sha256(file).hexdigest() for file in files}
            needed = {link["digest"] for link in links} - made
            if not needed <= holdings.files_for(row.note_id, needed):
                continue
            values = rows.content_values(content) | {"unusable": ""}
            if card.unusable or fingerprint(card.content) == card.original:
                values["original"] = fingerprint(content)
            self.sql.run(update(CARD).where(CARD.c.id == card.id).values(values))
            keep_media(self.sql, links)
            if memory:
                place = {"card_id": row.id, "deck_id": row.deck_id, "note_id": row.note_id}
                values = rows.memory_values(memory) | place
                self.sql.insert_if_new(MEMORY, learner_id=owner.learner_id, **values)
            elif card.unusable:
                hand_out(self.sql, [card.id])

    def finish(self, owner: Owner) -> None:
        theirs = select(IMPORT.c.id).where(rows.owned_by(IMPORT, owner))
        old = update(IMPORT_SOURCE).where(_OLD, IMPORT_SOURCE.c.import_id.in_(theirs))
        self.sql.run(old.values(rendering=RENDERING))
