"""What administration needs from storage."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from core.admin.policy import Access, Rule
from core.engine.ports import Port
from core.engine.wording import Wording
from core.study.cards.card import Owner


@dataclass(frozen=True, slots=True)
class Holder:
    """A learner, with all their accounts, or a group."""

    owner: Owner
    name: str
    subjects: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Alert:
    """The last thing that admins were told on a topic."""

    topic: str
    sentence: Wording
    at: datetime


class RuleStore(Protocol):
    """Admins' decisions, and the alerts that they were sent."""

    def access(self, account: str, group: str) -> dict[str, Access]:
        """The access rules of the account and the group, where they have one.

        Runs on every press.
        """

    def of(self, subjects: Iterable[str]) -> list[Rule]: ...

    def latest(self, limit: int) -> list[Rule]: ...

    def save(self, rule: Rule, now: datetime) -> None: ...

    def raise_alert(self, alert: Alert, unless_since: datetime) -> bool:
        """Record an alert and return True, unless its topic was raised since `unless_since`."""

    def alerts(self, since: datetime) -> list[Alert]: ...


class HoldingStore(Protocol):
    """What learners and groups take up. Sizes are estimates in bytes, and slow to work out."""

    def find(self, subject: str) -> Holder | None: ...

    def holder(self, owner: Owner) -> Holder: ...

    def headcount(self) -> tuple[int, int]:
        """The number of learners, and of groups."""

    def size(self, owner: Owner) -> int: ...

    def sizes(self) -> dict[Owner, int]: ...

    def tokens(self, since: datetime) -> dict[Owner, int]: ...

    def met_before(self, learner_id: int, now: datetime) -> bool:
        """Whether the learner existed before this turn."""


class Eraser(Protocol):
    """Deletes a learner."""

    def erase_some(self, learner_id: int, now: datetime) -> bool:
        """Delete one short batch of the learner's data. True once nothing is left."""


RULES: Port[RuleStore] = Port("rules")
HOLDINGS: Port[HoldingStore] = Port("holdings")
ERASER: Port[Eraser] = Port("eraser")
