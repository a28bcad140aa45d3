"""Activities: conversations whose whole state is one stored value."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from types import UnionType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar

from core.engine.gateway import Argument, Scope
from core.engine.inputs import Input, Resumed
from core.engine.screen import Go, Screen

if TYPE_CHECKING:
    from core.engine.turn import Turn

S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)


@dataclass(frozen=True)
class Begin:
    """Start an activity. A `key` names it for `turn.activities.find`, and closes its namesake."""

    activity: "Activity[Any]"
    state: Any
    key: str = ""


@dataclass(frozen=True)
class Resume:
    """Go back to an activity and hand it `input`."""

    activity_id: int
    input: Input = field(default_factory=Resumed)


# A Screen here belongs to no activity, so it has no Act buttons. None leaves the screen as it is.
Destination: TypeAlias = Begin | Resume | Go | Screen | None


@dataclass(frozen=True)
class Advance(Generic[S_co]):
    """A new prompt: the buttons, timers and jobs of the old one no longer count."""

    state: S_co


@dataclass(frozen=True)
class Stay(Generic[S_co]):
    """The same prompt, perhaps with something toggled."""

    state: S_co


@dataclass(frozen=True)
class Leave(Generic[S_co]):
    """Save `state` and go elsewhere. In a shared activity only the sender goes."""

    state: S_co
    to: Destination


@dataclass(frozen=True)
class Decline:
    """The text or file is not meant for this activity, so ask what it is for."""


Move: TypeAlias = Advance[S] | Stay[S] | Leave[S] | Decline


class Activity(ABC, Generic[S]):
    """A kind of conversation.

    `states` is a frozen dataclass, or a union with one for each phase. A shared activity lives
    in a group's channel: any member may press, and its view is posted whenever its state changes.
    """

    kind: ClassVar[str]
    states: ClassVar[type | UnionType]
    version: ClassVar[int] = 1
    shared: ClassVar[bool] = False
    too_late: ClassVar[str] = "That has closed."  # the answer to a stale press, if shared

    @abstractmethod
    def step(self, state: S, given: Input, turn: "Turn") -> Move[S]:
        """Runs inside the transaction, so it never waits. Unexpected input is a `Stay`."""

    @abstractmethod
    def view(self, state: S) -> Screen:
        """Pure: drawing it again is the remedy for every stale press and every crash."""

    def title(self, state: S) -> str:
        """What `/resume` calls it, as in "review". Empty when there is nothing to come back to."""
        return ""

    def slot(self, state: S) -> str:
        """Which message a shared view is in. A new slot is a new message."""
        return ""

    def upgrade(self, version: int, document: str) -> str:
        """Rewrite a state that an older `version` stored."""
        return document

    def begin(self, state: S, key: str = "") -> Begin:
        return Begin(self, state, key)


@dataclass(frozen=True)
class CommandSpec:
    """A command, declared once for every platform. One with no summary is in no menu."""

    name: str
    run: Callable[[str, "Turn"], Destination]
    summary: str = ""
    arguments: tuple[Argument, ...] = ()
    scope: Scope = Scope.PRIVATE
    suggest: Callable[[str, "Turn"], list[str]] | None = None
