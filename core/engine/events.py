"""What an adapter tells the engine, and what it gets back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from core.engine.screen import Address, Screen


class Platform(StrEnum):
    """Where an account lives."""

    TELEGRAM = "telegram"
    DISCORD = "discord"
    TERMINAL = "terminal"


@dataclass(frozen=True, slots=True)
class Account:
    """One person on one platform. A learner may have several."""

    platform: Platform
    id: str

    def __str__(self) -> str:
        return f"{self.platform}:{self.id}"


TERMINAL_ACCOUNT = Account(Platform.TERMINAL, "local")


@dataclass(frozen=True, slots=True)
class Sender:
    """Who acted, and what the platform says they may do in this group."""

    account: Account
    name: str = ""
    is_admin: bool = False
    roles: tuple[str, ...] = ()
    anonymous: bool = False  # posting as the group itself: an admin, but never a learner
    is_script: bool = False  # lines piped to the terminal, which an earlier release may have taken
    language: str = ""  # what their app is set to, as the platform names it: "pt-BR"


@dataclass(frozen=True, slots=True)
class Place:
    """A conversation on a platform. In private, `chat` is the account's id on every platform."""

    platform: Platform
    chat: str
    group: str = ""  # the Discord server or Telegram chat; empty in private
    topic: str = ""  # a Telegram forum topic; a Discord thread is a chat of its own
    title: str = ""  # the group's name
    public: bool = False  # everyone here sees a reply, since the platform has no private ones

    @classmethod
    def private(cls, account: Account) -> "Place":
        return cls(account.platform, account.id)


@dataclass(frozen=True, slots=True)
class Command:
    """A slash command, without its slash, and the rest of its line."""

    name: str
    args: str = ""


@dataclass(frozen=True, slots=True)
class Press:
    """A button's token, exactly as the platform returned it. It is untrusted."""

    token: str


@dataclass(frozen=True, slots=True)
class Message:
    """Typed text."""

    text: str
    forwarded: bool = False
    crossed: bool = False  # sent before our last reply could be seen, so it answers nothing new
    prompt: Address | None = None  # set where the platform knows the prompt, as with a modal


@dataclass(frozen=True, slots=True)
class Upload:
    """A file, photo or voice note, already downloaded."""

    name: str
    data: bytes
    caption: str = ""


@dataclass(frozen=True, slots=True)
class OversizeUpload:
    """A file that the platform will not hand over. Sizes are in bytes."""

    name: str
    size: int
    limit: int


Content: TypeAlias = Command | Press | Message | Upload | OversizeUpload


@dataclass(frozen=True, slots=True)
class Event:
    """One thing that a person did. A redelivery has the same `key`, unique on its platform."""

    key: str
    sender: Sender
    place: Place
    content: Content


@dataclass(frozen=True, slots=True)
class Reply:
    """What to show the sender. The turn is committed by the time an adapter has this.

    After a press the screen replaces the pressed message, unless it is `fresh`. A `toast` is a
    short line for the sender alone. With neither, a press is only acknowledged.
    """

    screen: Screen | None = None
    toast: str = ""
    fresh: bool = False
    failed: bool = False  # the turn was rolled back by a fault, and the reply says so
    cause: str = ""  # what it says of that fault, in English


@dataclass(frozen=True, slots=True)
class Reachable:
    """The bot was blocked or unblocked in private, or removed from or added to a group."""

    place: Place
    reachable: bool


@dataclass(frozen=True, slots=True)
class GroupMoved:
    """A Telegram group became a supergroup, which has a new id."""

    place: Place
    new_group: str


@dataclass(frozen=True, slots=True)
class MemberLeft:
    """Somebody left a group's chat, or was removed from it. Only Telegram says so."""

    place: Place
    account: Account


@dataclass(frozen=True, slots=True)
class Outage:
    """The platform was out of reach until now, so a running timer was not fair to anyone."""

    platform: Platform


Notice: TypeAlias = Reachable | GroupMoved | MemberLeft | Outage
