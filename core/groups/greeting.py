"""The first message in a group that has added the bot."""

from core.engine.delivery import Delivery
from core.engine.events import Notice, Reachable
from core.engine.screen import Look, Screen, Tone, go, row
from core.engine.text import bold, paragraphs
from core.engine.turn import Turn

# It has a button, since Telegram may keep a typed command from a bot that has not yet posted.
GREETING = Screen(
    paragraphs(
        bold("👋 Hello! I run quiz rounds for study groups."),
        "Everybody answers each question, and what you miss comes back in your own reviews.",
        "Press the button to add a deck and play. Later, /group opens the same menu.",
    ),
    (row(go("Open the group menu", "group", look=Look.PRIMARY)),),
    tone=Tone.PURPLE,
)


def hear(notice: Notice, turn: Turn) -> None:
    """A server that names no channel for its welcome messages is not greeted."""
    if isinstance(notice, Reachable) and notice.reachable and (place := notice.place).group:
        has_channel = place.public or place.chat != place.group
        if has_channel:
            turn.send(Delivery(place, GREETING), key=f"greeting:{place.platform}:{place.group}")
