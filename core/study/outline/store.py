"""Stored outlines, and the corrections that people have made to them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.engine.ports import Hook, Port
from core.engine.turn import Turn
from core.study.outline.types import Concept, Outline
from core.study.readings.reading import Chapter

# Raise this when the analysis changes, and each stored outline is rebuilt at its next use.
VERSION = 12


@dataclass(frozen=True, slots=True)
class Correction:
    """What somebody changed about a concept of a reading. An empty field changes nothing."""

    key: str
    term: str = ""
    definition: str = ""
    dropped: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A concept with a sure definition, and the chapter that gives it."""

    key: str
    term: str
    chapter_id: int
    chapter_number: int


class Outlines(Protocol):
    """Stores outlines and corrections. It checks no owner, so its caller must."""

    def stamp(self, chapter_id: int) -> str:
        """A value that changes with the chapter's text, its book's back matter and `VERSION`."""

    def is_current(self, chapter_id: int) -> bool: ...

    def outline(self, chapter_id: int) -> Outline | None:
        """The outline as it was built, unless it is out of date."""

    def save(self, chapter_id: int, stamp: str, outline: Outline) -> None: ...

    def index(self, reading_id: int) -> list[Entry]:
        """What the reading's stored outlines define, in the order of the chapters."""

    def corrections(self, reading_id: int, learner_id: int | None) -> dict[str, Correction]:
        """By key: the latest shared correction, unless this learner has a private one."""

    def correct(
        self, reading_id: int, learner_id: int, correction: Correction, shared: bool, now: datetime
    ) -> None: ...

    def restore(self, reading_id: int, learner_id: int, key: str, shared: bool) -> None:
        """Remove the learner's correction of a concept, and with `shared` the shared ones too."""


# Given chapters, and the glossary and the answer key at the end of their book.
Analyser = Callable[[Sequence[Chapter], Sequence[Chapter]], Awaitable[list[Outline]]]

OUTLINES: Port[Outlines] = Port("outlines")
# Runs `building.outlines_from` off the event loop.
ANALYSER: Port[Analyser] = Port("analyser")
# Concepts that a feature found by itself in the chapter of this id, which can be corrected too.
OWN_CONCEPTS: Hook[Callable[[int, Turn], Sequence[Concept]]] = Hook("a feature's own concepts")
# Given the reading's id, the concept's former correction, and whether the change is shared.
AFTER_CORRECTION: Hook[Callable[[int, Correction, bool, Turn], None]] = Hook("after correction")
