"""What the feed needs from storage."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.feed.concepts import Cognitive, Outline
from core.feed.exercises.exercise import Kind
from core.feed.exercises.rating import Result
from core.feed.placement import Past, Placement
from core.feed.progress import ConceptCard, Progress
from core.feed.usefulness import Evidence
from core.study.outline.store import OUTLINES, VERSION

# Raise the first number when the feed's own rules change, and each chapter is outlined again.
RULES_STAMP = f"2:{VERSION}:"


class ConceptStore(Protocol):
    """Outlines, and each learner's cards for their concepts. A hidden card counts as none."""

    def outline(self, chapter_id: int) -> Outline | None: ...

    def add_outline(self, chapter_id: int, outline: Outline) -> None:
        """Store a chapter's outline. One of another stamp is renewed, so that its cards hold."""

    def outdate(self, chapter_ids: Sequence[int]) -> None:
        """Have these chapters outlined again at their next use."""

    def move(self, chapter_ids: Sequence[int], to: int) -> None:
        """Move everybody's cards for these chapters, with their concepts, to another chapter."""

    def progress(self, learner_id: int, reading_id: int) -> Progress: ...

    def learners(self, reading_id: int) -> list[int]:
        """The ids of those who have a card for any of its concepts."""

    def finished(self, learner_id: int, reading_id: int) -> set[int]:
        """The chapters whose every concept has been shown."""

    def cards(self, learner_id: int, chapter_id: int) -> list[ConceptCard]: ...

    def set_card(self, learner_id: int, card: ConceptCard) -> None: ...

    def mark_shown(self, learner_id: int, card_id: int) -> None: ...

    def due(
        self, learner_id: int, reading_id: int, now: datetime, today: date, limit: int
    ) -> list[ConceptCard]:
        """The due concepts, the longest due first, and then those shown but never asked."""


class RunStore(Protocol):
    """Runs, and what was decided and done in them."""

    def begin(
        self, learner_id: int, now: datetime, chapter_id: int | None, deck_id: int | None
    ) -> int: ...

    def last_chapter(self, learner_id: int, reading_id: int) -> int | None:
        """Where the latest run on a reading was, or None before the first."""

    def has_run_on(self, learner_id: int, deck_id: int) -> bool: ...

    def add_placement(self, run_id: int, placement: Placement, card_ids: Sequence[int]) -> None: ...

    def add_result(
        self,
        learner_id: int,
        now: datetime,
        result: Result,
        cognitive: Cognitive,
        card_ids: Sequence[int],
    ) -> None: ...

    def practised(
        self, learner_id: int, card_id: int, day: date, kind: Kind | None, cognitive: Cognitive
    ) -> None:
        """Record how a concept was practised.

        `kind` is None for a quiz, which never replaces an exercise of the same day.
        """

    def past(self, learner_id: int, limit: int) -> list[Past]:
        """The exercises that the learner was offered, the latest first."""

    def evidence(self, learner_id: int) -> Evidence:
        """The data behind the usefulness scores.

        It is read from the review log, so it follows new and undone reviews.
        """


CONCEPTS: Port[ConceptStore] = Port("concepts")
RUNS: Port[RunStore] = Port("feed runs")


def stamp_of(chapter_id: int, turn: Turn) -> str:
    """The stamp that an outline of the chapter has if it is up to date."""
    return RULES_STAMP + turn.use(OUTLINES).stamp(chapter_id)
