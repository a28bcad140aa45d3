"""Activities: conversations whose whole state is one stored value."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from core.engine.activities import Begin, Kind
from core.engine.gateway import Argument, Scope
from core.engine.inputs import Input, Resumed
from core.engine.screen import Go, Screen
from core.engine.turn import Turn

S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)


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


class Activity(Kind[S]):
    """A kind of conversation: a `step` from state to state, and the `view` of its `Kind`."""

    @abstractmethod
    def step(self, state: S, given: Input, turn: Turn) -> Move[S]:
        """Runs inside the transaction, so it never waits. Unexpected input is a `Stay`."""


@dataclass(frozen=True)
class CommandSpec:
    """A command, declared once for every platform. One with no summary is in no menu."""

    name: str
    run: Callable[[str, Turn], Destination]
    summary: str = ""
    arguments: tuple[Argument, ...] = ()
    scope: Scope = Scope.PRIVATE
    suggest: Callable[[str, Turn], list[str]] | None = None
    on_message: str = ""  # see `MenuEntry`
