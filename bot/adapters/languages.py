"""What both platforms need in order to speak several languages."""

from core.engine.events import Place, Sender
from core.engine.gateway import Gateway
from core.engine.language import ENGLISH, speaking


def in_language(language: str, wording: object) -> str:
    """A phrase, or a refusal that holds one."""
    with speaking(language):
        return str(wording)


async def own_reply(wording: object, gateway: Gateway, sender: Sender, place: Place) -> str:
    """What an adapter says by itself, in the language that the engine would have answered in."""
    find = getattr(gateway, "language_for", None)
    return in_language(await find(sender, place) if find else ENGLISH, wording)
