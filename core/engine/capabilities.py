"""What each platform can do. Core asks this table, and never which platform it is on."""

from dataclasses import dataclass

from core.engine.events import Place, Platform
from core.engine.wording import phrase


@dataclass(frozen=True, slots=True)
class Capabilities:
    """One platform's row."""

    max_file_bytes: int  # the largest file that the bot may send
    always_reachable: bool = True  # a message arrives while the learner is away
    on_host: bool = False  # whoever types has the operator's shell, and names files by their path
    drop_downs: bool = False  # a `Select` takes one line, however many options it has
    sharded: bool = False
    blocked: str = phrase("I could not reach you")  # why a private message is refused,
    unblock: str = phrase("Let me write to you")  # and what the learner can do about it
    shows_pictures: bool = True  # else it can only name their files


CAPABILITIES = {
    Platform.TELEGRAM: Capabilities(
        max_file_bytes=50_000_000,
        blocked=phrase("I was blocked on Telegram"),
        unblock=phrase("Unblock me there"),
    ),
    Platform.DISCORD: Capabilities(
        max_file_bytes=10 << 20,
        drop_downs=True,
        sharded=True,
        blocked=phrase("Discord would not let me send you a direct message"),
        unblock=phrase("Allow direct messages from a server that we share"),
    ),
    Platform.TERMINAL: Capabilities(
        max_file_bytes=100 << 20,  # a file passes through the database
        always_reachable=False,
        on_host=True,
        shows_pictures=False,
    ),
}


def capabilities(platform: Platform) -> Capabilities:
    return CAPABILITIES[platform]


def capabilities_at(place: Place | None) -> Capabilities:
    """A shell command has no place, and can do what the terminal can."""
    return CAPABILITIES[place.platform if place else Platform.TERMINAL]
