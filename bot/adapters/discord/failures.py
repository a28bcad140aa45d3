"""Discord's error codes, and which failures are worth another try."""

import aiohttp
import discord


class Code:
    """The JSON error codes that change what we do."""

    ALREADY_ANSWERED = 40060
    DMS_TOO_FAST = 40003
    MISSING_ACCESS = 50001
    MISSING_PERMISSIONS = 50013
    EMPTY_MESSAGE = 50006  # what is left of an embed where embeds are not allowed
    CLOSED_DM = (50007, 50278)
    CLOSED_THREAD = (50083, 160005)
    UNKNOWN_PLACE = (10003, 10004, 10013)  # channel, server, user
    UNEDITABLE = (10008, 30046, 50005, 50083)  # deleted, too old, not ours, archived


class Postponed(Exception):
    """A request that did not take effect, and may after `seconds`."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class Unanswered(Exception):
    """A request that met a server error, and may have taken effect all the same."""


TRANSIENT = (
    discord.HTTPException,
    discord.RateLimited,
    aiohttp.ClientError,
    OSError,
    Postponed,
    Unanswered,
)


def is_final(error: BaseException) -> bool:
    """Whether Discord understood the request and said no."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429


def describe(error: BaseException) -> str:
    """An error's description for a log, without its own text, which can hold a token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__
