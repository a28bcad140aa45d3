"""The first message in a group that has added the bot."""

from core.engine.delivery import Delivery
from core.engine.events import Notice, Reachable
from core.engine.screen import Look, Screen, Tone, go, row
from core.engine.text import bold, paragraphs
from core.engine.turn import Turn
from core.engine.wording import tr


def _greeting() -> Screen:
    """It has a button, since Telegram may keep a typed command from a bot that has not posted."""
    body = paragraphs(
        bold(tr("👋 Hello! I run quiz rounds for study groups.")),
        tr("Everybody answers each question, and what you miss comes back in your own reviews."),
        tr("Press the button to add a deck and play. Later, /group opens the same menu."),
    )
    menu = go(tr("Open the group menu"), "group", look=Look.PRIMARY)
    return Screen(body, (row(menu),), tone=Tone.PURPLE)


def hear(notice: Notice, turn: Turn) -> None:
    """A server that names no channel for its welcome messages is not greeted."""
    if isinstance(notice, Reachable) and notice.reachable and (place := notice.place).group:
        has_channel = place.public or place.chat != place.group
        if has_channel:
            with turn.speaking_to(place):
                turn.send(
                    Delivery(place, _greeting()), key=f"greeting:{place.platform}:{place.group}"
                )
