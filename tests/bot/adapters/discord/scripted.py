"""A gateway that records what it is told and answers as a test says."""

import asyncio

from core.engine.events import Reply
from core.engine.gateway import Argument, ArgumentKind, MenuEntry, Scope
from core.engine.screen import Address, Ask, Screen, act, go
from core.engine.text import bold, text

MENU = (
    MenuEntry("review", "Review", (Argument("deck", "Which deck", suggested=True),)),
    MenuEntry(
        "add", "Add", (Argument("card", "Its text"), Argument("file", "A file", ArgumentKind.FILE))
    ),
    MenuEntry(
        "round",
        "Play a round",
        (Argument("questions", "How many", ArgumentKind.NUMBER), Argument("deck", "Which deck")),
        Scope.GROUP,
    ),
)
CARD = Screen(
    bold("Capital of Peru?"),
    ((act("Show answer", "show"), go("Stop", "stop")),),
    Ask(placeholder="A city"),
    address=Address(7, 3),
)


def saying(words, **fields):
    return Screen(text(words), ((go("Home", "start"),),), **fields)


class ScriptedGateway:
    menu = MENU

    def __init__(self):
        self.events = []
        self.notices = asyncio.Queue()
        self.replies = []
        self.files = {}
        self.open = asyncio.Event()  # clear it to hold every turn
        self.open.set()
        self.entered = asyncio.Event()

    def will_show(self, *screens):
        self.replies += map(Reply, screens)

    @property
    def last(self):
        return self.events[-1]

    async def handle(self, event):
        self.events.append(event)
        self.entered.set()
        await self.open.wait()
        return self.replies.pop(0) if self.replies else Reply(CARD)

    async def notify(self, notice):
        self.notices.put_nowait(notice)

    async def next_notice(self, kind):
        while not isinstance(notice := await asyncio.wait_for(self.notices.get(), 30), kind):
            pass
        return notice

    async def suggest(self, sender, place, command, typed):
        return [f"{typed} {command}", "x" * 101, *map(str, range(30))]

    async def media(self, digest):
        return self.files.get(digest)
