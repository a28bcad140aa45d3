"""What the import conversation needs from storage."""

from datetime import datetime
from typing import Protocol

from core.engine.ports import Port
from core.library.importing.report import Report
from core.study.cards.card import Owner


class ImportStore(Protocol):
    """Imports, from the moment they are asked for until they are swept away."""

    def begin(self, owner: Owner, now: datetime) -> int:
        """Open an import. Nothing of it can be seen until it is published."""

    def percent(self, import_id: int) -> int: ...

    def report(self, import_id: int) -> Report | None:
        """None unless it is published."""

    def finish(self, import_id: int, report: Report, now: datetime) -> None:
        """Publish an import that cannot be undone. It is refused if it was abandoned."""

    def abandon(self, import_id: int) -> None:
        """Make sure that it is never published, unless it already is."""

    def undoable(self, owner: Owner) -> Report | None:
        """The owner's last import, while it can still be undone."""

    def reviews_since(self, import_id: int) -> int:
        """How many reviews were made here of the cards that it added."""

    def undo(self, import_id: int, now: datetime) -> None:
        """Put its cards in deleted decks, and restore what it changed unless that changed again."""

    def expire(self, staged_before: datetime, published_before: datetime) -> None:
        """Abandon imports that were cut off, and forget how to undo old ones."""

    def sweep(self) -> bool:
        """Do a batch of what an undo or a crash has left to do. False if there was nothing."""


IMPORTS: Port[ImportStore] = Port("imports")
