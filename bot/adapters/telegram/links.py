"""Deep links, which carry a command from a group into the private chat."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field

from core.engine.events import Command
from core.engine.screen import Private

_SEAL_BYTES = 4


@dataclass(frozen=True, slots=True)
class DeepLinks:
    """The links of one bot.

    Whoever opens a link sees only "/start", so each is sealed: otherwise a stranger's link could
    run `/link` with the stranger's code.
    """

    username: str
    key: str = field(repr=False)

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

    def _seal(self, line: bytes) -> bytes:
        return hmac.digest(self.key.encode(), line, "sha256")[:_SEAL_BYTES]
