"""All that an adapter knows of the rest of the program."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from core.engine.events import Command, Event, Notice, Place, Reply, Sender


class Scope(StrEnum):
    """Where a command belongs. The engine answers one that is used elsewhere."""

    PRIVATE = "private"  # ephemeral in a Discord server
    GROUP = "group"
    ANYWHERE = "anywhere"


class ArgumentKind(StrEnum):
    """What a platform with typed options should ask for."""

    TEXT = "text"
    NUMBER = "number"
    FILE = "file"  # arrives as an `Upload` in place of the command


@dataclass(frozen=True, slots=True)
class Argument:
    """An optional part of a command's line. An adapter joins the values with spaces, in order."""

    name: str
    help: str
    kind: ArgumentKind = ArgumentKind.TEXT
    suggested: bool = False  # `Gateway.suggest` completes it


@dataclass(frozen=True, slots=True)
class MenuEntry:
    """A command as menus, slash commands and `/help` show it."""

    name: str
    summary: str
    arguments: tuple[Argument, ...] = ()
    scope: Scope = Scope.PRIVATE
    on_message: str = ""  # its label, if it can be used on somebody's message

    def used_on(self, message: str, args: str = "") -> Command:
        """The command, with the text of that message after a bar."""
        return Command(self.name, f"{args} | {message}")


class Gateway(Protocol):
    """The engine, as an adapter sees it.

    One that can store updates also has an `inbox`, and one that translates has `language_for`.
    """

    @property
    def menu(self) -> Sequence[MenuEntry]: ...

    async def handle(self, event: Event) -> Reply:
        """Take one turn. It never raises: a fault comes back as a reply that says so."""

    async def notify(self, notice: Notice) -> None: ...

    async def suggest(self, sender: Sender, place: Place, command: str, typed: str) -> list[str]:
        """Up to 25 completions for a command's suggested argument."""

    async def media(self, digest: str) -> bytes | None: ...
