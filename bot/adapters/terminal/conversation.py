"""Lines become events, and replies become screens on whichever front end is in use."""

import asyncio
import re
import uuid
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from bot.adapters.terminal.layout import piped_order
from core.engine.delivery import Delivery, Priority, Receipt, Sent
from core.engine.errors import Refusal
from core.engine.events import (
    TERMINAL_ACCOUNT,
    Command,
    Content,
    Event,
    Message,
    OversizeUpload,
    Place,
    Press,
    Sender,
    Upload,
)
from core.engine.gateway import Gateway
from core.engine.language import speaking
from core.engine.screen import Button, Link, Media, MediaKind, Screen
from core.engine.wording import phrase, tr
from core.study.cards.figures import is_figure

MAX_UPLOAD = 100 << 20

_KINDS = {
    MediaKind.PICTURE: phrase("picture", context="kind of file"),
    MediaKind.SOUND: phrase("sound", context="kind of file"),
    MediaKind.VIDEO: phrase("video", context="kind of file"),
    MediaKind.FILE: phrase("file", context="kind of file"),
}
_COMMAND = re.compile(r"/([A-Za-z][A-Za-z0-9_]*)(?:\s+(.*))?", re.DOTALL)
_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,8}$")


class Front(Protocol):
    """Where screens are drawn."""

    def draw(self, screen: Screen, files: Sequence[str]) -> None:
        """`files` has a line for each piece of media, saying where it was saved."""

    def say(self, remark: str) -> None: ...


class Conversation:
    """The terminal's learner talking to the engine. It is also the terminal's `Courier`."""

    repeat_window = 0.0

    def __init__(self, gateway: Gateway, front: Front, folder: Path) -> None:
        self._gateway, self._front, self._folder = gateway, front, folder
        self.screen = Screen(())
        self.behind: Screen | None = None  # what a reminder was drawn over, while it is showing
        self.piped = False  # whether the lines come from a script, which may be older than a screen

    async def enter(self, line: str) -> None:
        try:
            with speaking(self.screen.language):
                content = await asyncio.to_thread(self._read, line.strip())
        except Refusal as refusal:
            self._front.say(str(refusal))
            return
        await self._send(content)

    async def answer_new_question(self) -> bool:
        """Take the screen's `piped_answer`, if it has one. True if that led to another screen."""
        question = self.behind or self.screen
        if question.piped_answer is None:
            return False
        await self._send(Press(question.token(question.piped_answer)))
        return (self.behind or self.screen) != question

    async def _send(self, content: Content) -> None:
        sender = Sender(TERMINAL_ACCOUNT, is_script=self.piped)
        place = Place.private(TERMINAL_ACCOUNT)
        reply = await self._gateway.handle(Event(uuid.uuid4().hex, sender, place, content))
        if reply.toast:
            self._front.say(reply.toast)
        if reply.screen:
            await self._show(reply.screen)

    async def deliver(self, delivery: Delivery, nonce: str, ref: str) -> Receipt:
        covered = self.behind or self.screen
        await self._show(delivery.screen)
        self.behind = covered if delivery.priority is Priority.BULK else None
        return Sent()

    def has_button(self, wanted: str) -> bool:
        return self._button(wanted.strip(), self.screen) is not None

    def _button(self, wanted: str, screen: Screen) -> Button | None:
        if self.piped:
            return _named(wanted, piped_order(screen), _released(screen))
        return _named(wanted, list(screen.buttons()), [])

    def _read(self, line: str) -> Content:
        if line.startswith("##"):
            return Message(line[1:])
        if line.startswith("#") and line[1:]:
            return self._press(line[1:].strip())
        if (command := _COMMAND.fullmatch(line)) is None:
            asking = self.behind is not None and self.screen.ask
            return Message(line, prompt=self.screen.address if asking else None)
        name, args = command[1].lower(), command[2] or ""
        return _upload(args) if name == "import" and args else Command(name, args)

    def _press(self, wanted: str) -> Press:
        screen = self.screen if self.has_button(wanted) else self.behind or self.screen
        if (button := self._button(wanted, screen)) is None:
            labels = ", ".join(button.label for button in self.screen.buttons()) or tr(
                "none", context="buttons"
            )
            raise Refusal(
                tr(
                    "There is no button “{wanted}” here (buttons: {labels}). "
                    "To type an answer that starts with #, start it with ##.",
                    wanted=wanted,
                    labels=labels,
                )
            )
        if isinstance(button.action, Link):
            raise Refusal(tr("Open {url}", url=button.action.url))
        return Press(screen.token(button.action))

    async def _show(self, screen: Screen) -> None:
        with speaking(screen.language):
            files = [await self._saved(each) for each in screen.media if not is_figure(each.digest)]
        if self.piped and screen.piped_rows:
            screen = replace(screen, rows=screen.piped_rows)
        self.screen, self.behind = screen, None
        self._front.draw(screen, files)

    async def _saved(self, media: Media) -> str:
        """Save a media file, and return a line with its path.

        Only a document keeps its own name.
        """
        data, kind = await self._gateway.media(media.digest), _KINDS[media.kind]
        if data is None:
            return tr("({kind}: missing)", kind=kind)
        name = Path(media.name.replace("\\", "/")).name
        if media.kind is not MediaKind.FILE or name in ("", ".."):
            name = media.digest[:12] + "".join(_SUFFIX.findall(name))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            await asyncio.to_thread((self._folder / name).write_bytes, data)
        except OSError as error:
            return tr("({kind}: could not be saved: {reason})", kind=kind, reason=error.strerror)
        return f"({kind}: {self._folder / name})"


def _released(screen: Screen) -> list[Button]:
    """Buttons under the labels that a release showed, and this screen does not."""
    renamed = (
        replace(button, label=label)
        for button in (*screen.buttons(), *screen.hidden)
        for label in button.formerly
    )
    return [*renamed, *screen.hidden]


def _named(wanted: str, shown: Sequence[Button], released: Sequence[Button]) -> Button | None:
    """By its number, its label, its label without emoji and marks, or a part that no other has.

    A released label keeps its meaning even if another button has since taken it.
    """
    if wanted.isdecimal() and len(wanted) < 4 and 1 <= int(wanted) <= len(shown):
        return shown[int(wanted) - 1]
    for fold in (str.casefold, _words):
        for button in (*released, *shown):
            if fold(wanted) and fold(button.label) == fold(wanted):
                return button
    if wanted.isdecimal() or not _words(wanted):
        return None
    unchanged = [button for button in shown if not button.formerly]
    for buttons in ([*released, *unchanged], shown):
        near = [button for button in buttons if _words(wanted) in _words(button.label)]
        if len({button.action for button in near}) == 1:
            return near[0]
    return None


def _words(label: str) -> str:
    return " ".join(re.findall(r"\w+", label.casefold()))


def _upload(typed: str) -> Upload | OversizeUpload:
    path = Path(typed.strip("\"'")).expanduser()
    try:
        if (size := path.stat().st_size) > MAX_UPLOAD:
            return OversizeUpload(path.name, size, MAX_UPLOAD)
        return Upload(path.name, path.read_bytes())
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise Refusal(tr("I cannot read {path}: {reason}.", path=path, reason=reason)) from None
