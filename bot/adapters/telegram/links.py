"""Commands that reach this bot: by a deep link into the private chat, or with its username."""

import hmac
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field, replace

from core.engine.events import Command
from core.engine.gateway import MenuEntry, Scope
from core.engine.screen import Private, Screen
from core.engine.text import Span, Style, Text

_SEAL_BYTES = 4
_BARE_COMMAND = re.compile(r"(?<![^\s(“])/(\w+)(?![\w/@]|[.-]\w)")
_VERBATIM = Style.CODE | Style.BLOCK | Style.QUOTE


@dataclass(frozen=True, slots=True)
class DeepLinks:
    """The links of one bot.

    Whoever opens a link sees only "/start", so each is sealed: otherwise a stranger's link could
    run `/link` with the stranger's code.
    """

    username: str
    key: str = field(repr=False)
    menu: tuple[MenuEntry, ...] = ()

    @property
    def home(self) -> str:
        return f"https://t.me/{self.username}"

    def url(self, action: Private) -> str:
        line = f"{action.command} {action.args}".rstrip().encode()
        payload = urlsafe_b64encode(self._seal(line) + line).decode().rstrip("=")
        return f"{self.home}?start={payload}"

    def command(self, payload: str) -> Command:
        """What `/start payload` stands for."""
        try:
            raw = urlsafe_b64decode(payload + "==")
        except ValueError:
            raw = b""
        seal, line = raw[:_SEAL_BYTES], raw[_SEAL_BYTES:]
        if not hmac.compare_digest(seal, self._seal(line)):
            return Command("start")
        name, _, args = line.decode().partition(" ")
        return Command(name, args)

    def addressed(self, words: str, *, in_group: bool) -> str:
        """Write `/command@bot` for each command that would be sent in a group.

        Under privacy mode a bare one arrives only if no other bot has posted there since we did.
        """

        def in_full(command: re.Match[str]) -> str:
            ours = (entry for entry in self.menu if entry.name == command[1])
            needed = any(in_group or entry.scope is Scope.GROUP for entry in ours)
            return f"{command[0]}@{self.username}" if needed else command[0]

        return _BARE_COMMAND.sub(in_full, words)

    def addressing(self, screen: Screen, *, in_group: bool) -> Screen:
        """The screen with its commands `addressed`, but for those in code or in a quotation.

        One that is to be passed on gets a link that runs it.
        """
        spans = tuple(part for span in screen.text for part in self._written(span, in_group))
        return screen if spans == screen.text else replace(screen, text=spans)

    def _written(self, span: Span, in_group: bool) -> Text:
        if "/" not in span.text:
            return (span,)
        if Style.SHAREABLE in span.style:
            command, _, args = span.text.removeprefix("/").partition(" ")
            return span, Span(f"\n\n{self.url(Private(command, args))}")
        if span.style & _VERBATIM:
            return (span,)
        return (span._replace(text=self.addressed(span.text, in_group=in_group)),)

    def _seal(self, line: bytes) -> bytes:
        return hmac.digest(self.key.encode(), line, "sha256")[:_SEAL_BYTES]
