"""One way to act as a person on either stand-in. An action ends when the bot has answered it."""

import re
from dataclasses import dataclass
from typing import Any

from core.engine.events import Account, Platform
from tests.standins.telegram import ROUND_TRIP, SEND_SECONDS

_ADDRESS = re.compile(r"([0-9]+)\.[0-9]+\.")
_ONWARD = ("Show answer", "Knew it")


@dataclass(frozen=True)
class View:
    """One of the bot's messages. `activity` is 0 unless its buttons name one."""

    text: str = ""
    labels: tuple[str, ...] = ()
    activity: int = 0
    shown: Any = None

    @classmethod
    def of(cls, shown: Any, tokens: list[str]) -> "View":
        named = (int(found[1]) for token in tokens if (found := _ADDRESS.match(token)))
        return cls(shown.text, tuple(shown.labels), next(named, 0), shown)


class TelegramPhone:
    """A person on Telegram, in one chat."""

    network_seconds = ROUND_TRIP + SEND_SECONDS  # of each press, whatever the bot does

    def __init__(self, person: Any) -> None:
        self.person = person
        self.account = Account(Platform.TELEGRAM, str(person.id))

    @property
    def views(self) -> list[View]:
        """The chat, oldest first."""
        return list(map(self._view, self.person.chat.messages.values()))

    @property
    def view(self) -> View:
        history = self.person.chat.history
        return self._view(history[-1]) if history else View()

    async def command(self, name: str, **options: str) -> None:
        await self.person.send(" ".join((f"/{name}", *options.values())))

    async def say(self, words: str) -> None:
        await self.person.send(words)

    async def press(self, label: str, on: View) -> None:
        await self.person.press(label, on.shown)

    async def receipt(self, label: str, on: View) -> str:
        """Press, and return what the presser alone is told."""
        return str(await self.person.toast(label, on.shown))

    def _view(self, shown: Any) -> View:
        return View.of(shown, [button.get("callback_data", "") for button in shown.buttons])


class DiscordPhone:
    """A person on Discord, in one channel."""

    network_seconds = 0.0

    def __init__(self, person: Any) -> None:
        self.person = person
        self.account = Account(Platform.DISCORD, person.id)

    @property
    def views(self) -> list[View]:
        """What everybody in the channel sees, oldest first."""
        return list(map(self._view, self.person.channel.public))

    @property
    def view(self) -> View:
        recent = reversed(self.person.channel.messages.values())
        return next((self._view(shown) for shown in recent if not shown.ephemeral), View())

    async def command(self, name: str, **options: str) -> None:
        await self.person.slash(name, **options)

    async def say(self, words: str) -> None:
        await self.person.say(words)

    async def press(self, label: str, on: View) -> None:
        await self.person.press(label, on.shown)

    async def receipt(self, label: str, on: View) -> str:
        """Press, and return what the presser alone is told."""
        shown = await self.person.press(label, on.shown)
        return shown.text if shown and shown.ephemeral else ""

    def _view(self, shown: Any) -> View:
        return View.of(shown, [control.get("custom_id", "") for control in shown.controls])


Phone = TelegramPhone | DiscordPhone


def on_both(telegram: Any, discord: Any, each: int) -> list[Phone]:
    """New people in their private chats, on Telegram and on Discord in turn."""
    pairs = (
        (TelegramPhone(telegram.person()), DiscordPhone(discord.person())) for _ in range(each)
    )
    return [phone for pair in pairs for phone in pair]


async def study(phone: Phone) -> None:
    """One press of a review, or the command that begins one."""
    view = phone.view
    if label := next((label for label in view.labels if label.startswith(_ONWARD)), None):
        await phone.press(label, view)
    else:
        await phone.command("review")
