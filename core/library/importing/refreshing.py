"""Giving stored Anki cards what this version shows of their notes, and an earlier one did not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.work import Job, Lane
from core.study.cards.card import Content, DeckOptions, Owner
from core.study.cards.drafts import PastReview, fingerprint
from core.study.cards.utterances import after_edit
from core.study.people.learners import Learner
from core.study.scheduling.memory import Memory

RENDERING = 1  # raised by a release that shows more of a note, so that stored cards gain it too

_OWNERS_AT_ONCE = 200


class Past(NamedTuple):
    """What the memory of a learner's skipped card is worked out from, besides its source."""

    learner: Learner
    options: DeckOptions
    position: int
    reviews: tuple[PastReview, ...]


class KeptCard(NamedTuple):
    """A stored card, with its note's source and the fingerprint it arrived with."""

    id: int
    ordinal: int
    deck: str
    content: Content
    original: str
    note_source: str
    source: str
    unusable: str
    past: Past | None = None


class Refreshed(NamedTuple):
    """A card's new content, the recipes that it needs, and its first memory if it was skipped."""

    card: KeptCard
    content: Content
    files: tuple[bytes, ...]
    memory: Memory | None


class RefreshStore(Protocol):
    """Note types that were imported before `RENDERING`, and their cards."""

    def owners(self, limit: int) -> list[Owner]:
        """Some of those who have such note types."""

    def note_types(self, owner: Owner) -> Mapping[str, str]:
        """The newest source of each of them, by its key."""

    def cards(
        self, owner: Owner, note_type: str, after: int, limit: int, *, skipped: bool
    ) -> list[KeptCard]:
        """The usable or the skipped cards of a note type, in the order of their ids."""

    def rewrite(self, owner: Owner, changes: Sequence[Refreshed]) -> None:
        """Store new contents as if they had been imported, except where a card has changed."""

    def finish(self, owner: Owner) -> None: ...


REFRESHES: Port[RefreshStore] = Port("refreshes")
REFRESH = Job("import.refresh", Lane.AHEAD, Owner, bool)


def refresh_soon(turn: Turn) -> None:
    for owner in turn.use(REFRESHES).owners(_OWNERS_AT_ONCE):
        key = f"{REFRESH.name}:{owner.learner_id}:{owner.group_id}"
        turn.start_ahead(REFRESH, owner, turn.now, key, learner_id=owner.learner_id)


def gained(card: KeptCard, rendered: Content | None) -> Content | None:
    """The card's new content, if it has one. One that was edited here keeps its words."""
    stored = card.content
    if rendered is None or card.unusable:
        return rendered
    is_edited = fingerprint(stored) != card.original
    is_same = (fingerprint(rendered), rendered.answer) == (card.original, stored.answer)
    if is_edited or is_same or _loses_media(stored, rendered):
        front, back, extra = (
            replace(old, figures=new.figures, speech=after_edit(new.speech, new.plain, old.plain))
            for old, new in zip(stored.sides[:3], rendered.sides, strict=False)
        )
        more = stored.more or rendered.more
        content = replace(stored, front=front, back=back, extra=extra, more=more)
    else:
        accepted = tuple(dict.fromkeys(stored.accepted + rendered.accepted))
        content = replace(rendered, kind=stored.kind, accepted=accepted, origin=stored.origin)
    return content if content != stored else None


def _loses_media(stored: Content, rendered: Content) -> bool:
    """As it would if a template names a file, which no note's source lists."""
    had, has = ({m.digest for side in c.sides for m in side.media} for c in (stored, rendered))
    return not (had <= has or rendered.wrong_options)
