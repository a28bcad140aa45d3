"""Giving stored Anki cards what this version shows of their notes, and an earlier one did not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.work import Job, Lane
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import fingerprint

RENDERING = 1  # raised by a release that shows more of a note, so that stored cards gain it too

_OWNERS_AT_ONCE = 200


class KeptCard(NamedTuple):
    """A card that can be studied, with its note's source and the fingerprint it arrived with."""

    id: int
    ordinal: int
    deck: str
    content: Content
    original: str
    note_source: str


class RefreshStore(Protocol):
    """Note types that were imported before `RENDERING`, and their cards."""

    def owners(self, limit: int) -> list[Owner]:
        """Some of those who have such note types."""

    def note_types(self, owner: Owner) -> Mapping[str, str]:
        """The newest source of each of them, by its key."""

    def cards(self, owner: Owner, note_type: str, after: int, limit: int) -> list[KeptCard]:
        """The cards of a note type, in the order of their ids."""

    def rewrite(self, changes: Sequence[tuple[KeptCard, Content]]) -> None:
        """Store new contents as if they had been imported, except where a card has changed."""

    def finish(self, owner: Owner) -> None: ...


REFRESHES: Port[RefreshStore] = Port("refreshes")
REFRESH = Job("import.refresh", Lane.AHEAD, Owner, bool)


def refresh_soon(turn: Turn) -> None:
    for owner in turn.use(REFRESHES).owners(_OWNERS_AT_ONCE):
        key = f"{REFRESH.name}:{owner.learner_id}:{owner.group_id}"
        turn.start_ahead(REFRESH, owner, turn.now, key, learner_id=owner.learner_id)


def gained(card: KeptCard, rendered: Content | None) -> Content | None:
    """The card's new content, if it has one. A card that was edited here stays as it is."""
    stored = card.content
    if rendered is None or fingerprint(stored) != card.original:
        return None
    accepted = stored.accepted if rendered.answer == stored.answer else rendered.accepted
    content = replace(rendered, kind=stored.kind, accepted=accepted, origin=stored.origin)
    return content if content != stored else None
