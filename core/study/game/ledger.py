"""The one XP ledger: a total for each learner, study day and reason."""

from datetime import date
from enum import StrEnum
from typing import Protocol

from core.engine.ports import Port


class XpKind(StrEnum):
    """Why XP was earned. Wisdom XP comes from reflection, and never affects combat."""

    COMBAT = "combat"
    WISDOM = "wisdom"


class Ledger(Protocol):
    """Stores XP. An undo adds the negative amount to the day that earned it."""

    def add(self, learner_id: int, day: date, kind: XpKind, reason: str, amount: int) -> bool:
        """True if it is the day's first XP for this reason."""

    def total(self, learner_id: int, kind: XpKind) -> int: ...

    def earned(self, learner_id: int, day: date, reason: str) -> int: ...


LEDGER: Port[Ledger] = Port("ledger")
