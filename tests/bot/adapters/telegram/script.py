"""A gateway that records what it is told and answers from a script."""

import inspect

from core.engine.events import Reply
from core.engine.gateway import MenuEntry, Scope
from core.engine.screen import Address, Media, MediaKind, Screen, act
from core.engine.text import text

PICTURE = Media("a" * 64, MediaKind.PICTURE, "tokyo.png")
OTHER_PICTURE = Media("b" * 64, MediaKind.PICTURE, "kyoto.png")
DRAWING = Media("c" * 64, MediaKind.PICTURE, "osaka.svg")
SOUND = Media("d" * 64, MediaKind.SOUND, "neko.mp3")
LOST_PICTURE = Media("e" * 64, MediaKind.PICTURE, "lost.png")
FILES = {
    PICTURE.digest: b"\x89PNG tokyo",
    OTHER_PICTURE.digest: b"\x89PNG kyoto",
    DRAWING.digest: b"<svg/>",
    SOUND.digest: b"ID3 neko",
}


def card(words, *media, activity=1, step=1):
    rows = ((act("Next", "next"),),)
    return Screen(text(words), rows, media=media, address=Address(activity, step))


class Script:
    """Answers with what `will` queued, and then with numbered cards."""

    menu = (
        MenuEntry("start", "Home", scope=Scope.ANYWHERE),
        MenuEntry("review", "Review your cards"),
        MenuEntry("round", "Play a round", scope=Scope.GROUP),
    )

    def __init__(self):
        self.events, self.notices, self._answers = [], [], []

    @property
    def contents(self):
        return [event.content for event in self.events]

    def will(self, *answers):
        """Each is a `Screen`, a `Reply`, or an async function to wait for before the usual card."""
        self._answers += answers

    async def handle(self, event):
        self.events.append(event)
        number = len(self.events)
        answer = self._answers.pop(0) if self._answers else None
        if inspect.iscoroutinefunction(answer):
            await answer()
        if isinstance(answer, Reply):
            return answer
        return Reply(answer if isinstance(answer, Screen) else card(f"Card {number}", step=number))

    async def notify(self, notice):
        self.notices.append(notice)

    async def media(self, digest):
        return FILES.get(digest)
