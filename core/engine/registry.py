"""The parts that features are made of, sorted for look-up."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Protocol, TypeAlias, TypeVar

from core.engine.activity import Activity, CommandSpec, Destination
from core.engine.events import Event, Notice, OversizeUpload
from core.engine.gateway import MenuEntry
from core.engine.inputs import Typed, Uploaded
from core.engine.ports import Extension, Hook, Port, Provision
from core.engine.turn import Turn
from core.engine.work import Runner, Task

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")

Part: TypeAlias = CommandSpec | Activity[Any] | Task[Any] | Runner | Extension | Provision
Feature: TypeAlias = tuple[Part, ...]
Stray: TypeAlias = Typed | Uploaded | OversizeUpload
# Does one short batch of tidying, and gives what is left to do.
Chore: TypeAlias = Callable[[Turn], "Chore | None"]


class Reader(Protocol):
    """Runs a query outside any turn."""

    async def read(self, query: Callable[[Turn], T]) -> T: ...


class Transactions(Reader, Protocol):
    """Runs a query or a short change outside any turn."""

    async def write(self, change: Callable[[Turn], T]) -> T: ...


# Given a digest and its stored file, if any, each gives the file to send, or None.
BEFORE_SENDING: Hook[Callable[[str, bytes | None, Transactions], Awaitable[bytes | None]]] = Hook(
    "before sending"
)
# Runs before each event is routed, and may raise Refusal.
BEFORE_EVENT: Hook[Callable[[Event, Turn], None]] = Hook("before event")
# Offered text and files that no activity wants, until one gives a destination.
ON_STRAY: Hook[Callable[[Stray, Turn], Destination]] = Hook("on stray")
ON_NOTICE: Hook[Callable[[Notice, Turn], None]] = Hook("on notice")
# Run at start-up and then hourly, each batch in a transaction of its own.
CHORES: Hook[Chore] = Hook("chores")


class Registry:
    """Everything that is wired."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.commands: dict[str, CommandSpec] = {}
        self.activities: dict[str, Activity[Any]] = {}
        self.tasks: dict[str, Task[Any]] = {}
        self.runners: dict[str, Runner] = {}
        self.factories: dict[Port[Any], Callable[[Any], Any]] = {REGISTRY: lambda _: self}
        self.hooks: defaultdict[Hook[Any], list[Any]] = defaultdict(list)
        for part in parts:
            match part:
                case CommandSpec():
                    _add(self.commands, part.name, part)
                case Activity():
                    _add(self.activities, part.kind, part)
                case Task():
                    _add(self.tasks, part.name, part)
                case Runner():
                    _add(self.runners, part.job.name, part)
                case Provision():
                    _add(self.factories, part.port, part.factory)
                case Extension():
                    self.hooks[part.hook].append(part.item)
        self.menu = tuple(
            MenuEntry(spec.name, spec.summary, spec.arguments, spec.scope, spec.on_message)
            for spec in self.commands.values()
            if spec.summary
        )


REGISTRY: Port[Registry] = Port("registry")


def _add(table: dict[K, V], key: K, value: V) -> None:
    if key in table:
        raise ValueError(f"{key} is wired twice")
    table[key] = value
