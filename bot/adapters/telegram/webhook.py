"""Where Telegram is to post updates, for a bot that does not poll."""

import re
from dataclasses import dataclass, field

from core.engine.errors import Refusal


@dataclass(frozen=True, slots=True)
class Webhook:
    """The public HTTPS address that Telegram posts to, and where we listen behind it."""

    url: str
    secret: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 8080

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self.secret):
            raise Refusal(
                "The webhook needs LOREBOUND_TELEGRAM_WEBHOOK_SECRET: up to 256 letters, digits,"
                " _ and -. `openssl rand -hex 32` makes one."
            )
