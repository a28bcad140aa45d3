"""What stands between the platforms and the engine: limits on rate, load and disk space."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache

from bot.serving.warming import Warming
from core.admin.quotas import check_room
from core.engine.engine import Engine
from core.engine.errors import Refusal, Unavailable
from core.engine.events import (
    Account,
    Command,
    Event,
    Message,
    Notice,
    Outage,
    Place,
    Press,
    Reply,
    Sender,
    Upload,
)
from core.engine.gateway import MenuEntry
from core.engine.inbox import Inbox
from core.engine.language import ENGLISH, nearest_language, speaking
from core.engine.screen import HOME, Screen, go, row
from core.engine.text import text
from core.engine.wording import phrase, tr

SAVED_MINUTES = 5  # an account's unused allowance is kept for this long
UPLOAD_COST = 10
MEASURE_EVERY = 100_000  # characters typed, since measuring a large collection takes a moment
LONG_TEXT = 500  # anything shorter may be an answer, and is taken even over the quota
BUSY_TURNS = 50  # with fewer waiting, a delay has another cause than overload
_MOST_ACCOUNTS = 20_000

TOO_FAST = phrase(
    "That is faster than I can go for one person. Nothing was lost. Wait a few seconds."
)
BUSY = phrase("I am very busy just now. Nothing was lost: try that again in a few seconds.")
NO_ROOM = phrase(
    "My disk is nearly full, so I cannot take files just now. Nothing was lost, and studying "
    "goes on. Try again later."
)

Observer = Callable[[Event, Reply, float], None]  # the last is in seconds


@dataclass(slots=True)
class _Allowance:
    credit: float
    seen: float
    warned: bool = False
    unmeasured: int = 0
    language: str = ""  # of the last private screen


class Throttle:
    """Implements `Gateway`. What it knows is in memory, so a press costs the database nothing."""

    def __init__(
        self,
        engine: Engine,
        per_minute: int,
        disk_is_low: Callable[[], bool],
        busy_seconds: float = 0,
    ) -> None:
        self.on_busy: Callable[[Event], None] = lambda event: None
        self._busy_seconds, self._warming = busy_seconds, Warming()
        self.observers: list[Observer] = []
        self._engine, self._per_minute, self._disk_is_low = engine, per_minute, disk_is_low
        self._allowances: LRUCache[Account, _Allowance] = LRUCache(_MOST_ACCOUNTS)

    @property
    def menu(self) -> Sequence[MenuEntry]:
        return self._engine.menu

    @property
    def inbox(self) -> Inbox | None:
        return self._engine.inbox

    async def handle(self, event: Event) -> Reply:
        known = self._allowances.get(event.sender.account)
        language = (known and known.language) or nearest_language(event.sender.language)
        with speaking(language or ENGLISH):
            return await self._handle(event)

    async def language_for(self, sender: Sender, place: Place) -> str:
        return await self._engine.language_for(sender, place)

    async def _handle(self, event: Event) -> Reply:
        if self._overloaded and _can_be_repeated(event):
            return await self._busy(event)
        allowance = self._allowance(event.sender.account)
        if not self._pays(allowance, UPLOAD_COST if isinstance(event.content, Upload) else 1):
            return _slow_down(event, allowance)
        began = time.monotonic()
        try:
            await self._check_room(event, allowance)
        except Refusal as refusal:
            return _turn_away(event, str(refusal))
        await self._warming.before(event)
        reply = await self._engine.handle(event)
        if reply.screen and not event.place.public:
            allowance.language = reply.screen.language
        for observe in self.observers:
            observe(event, reply, time.monotonic() - began)
        return reply

    async def notify(self, notice: Notice) -> None:
        await self._engine.notify(notice)

    async def suggest(self, sender: Sender, place: Place, command: str, typed: str) -> list[str]:
        if self._overloaded or not self._pays(self._allowance(sender.account), 1):
            return []
        return await self._engine.suggest(sender, place, command, typed)

    async def media(self, digest: str) -> bytes | None:
        return await self._engine.media(digest)

    @property
    def _overloaded(self) -> bool:
        load = self._engine.load
        return load.turns >= BUSY_TURNS and 0 < self._busy_seconds < load.delay

    async def _busy(self, event: Event) -> Reply:
        self.on_busy(event)
        if isinstance(event.content, Press):  # an answer against the clock must not count as missed
            await self._engine.notify(Outage(event.place.platform))
        return Reply(toast=str(BUSY))

    def _allowance(self, account: Account) -> _Allowance:
        now, most = self._engine.clock().timestamp(), self._per_minute * SAVED_MINUTES
        allowance = self._allowances.setdefault(account, _Allowance(most, now))
        earned = max(now - allowance.seen, 0) * self._per_minute / 60
        allowance.credit, allowance.seen = min(allowance.credit + earned, most), now
        allowance.warned &= allowance.credit < self._per_minute
        return allowance

    def _pays(self, allowance: _Allowance, cost: int) -> bool:
        if self._per_minute and allowance.credit < 1:
            return False
        allowance.credit -= cost
        return True

    async def _check_room(self, event: Event, allowance: _Allowance) -> None:
        match event.content:
            case Upload(data=data):
                if self._disk_is_low():
                    raise Refusal(NO_ROOM)
                incoming = len(data)
            case Message(typed) | Command(args=typed):
                allowance.unmeasured += (incoming := len(typed))
                if allowance.unmeasured < MEASURE_EVERY or incoming < LONG_TEXT:
                    return
            case _:
                return
        with suppress(Unavailable):  # the turn will say so
            await self._engine.read(lambda turn: check_room(event, incoming, turn))
        allowance.unmeasured = 0


def _can_be_repeated(event: Event) -> bool:
    """Whether one tap repeats the event, so that it may be dropped under load.

    Typed words and files could be lost, so they always wait for their turn.
    """
    content = event.content
    return isinstance(content, Press) or (isinstance(content, Command) and not content.args)


def _slow_down(event: Event, allowance: _Allowance) -> Reply:
    """Tell an account to slow down, only once, so that a flood cannot use up the rate budget."""
    if isinstance(event.content, Press):
        return Reply(toast=str(TOO_FAST))
    warned, allowance.warned = allowance.warned, True
    return Reply() if warned else _turn_away(event, TOO_FAST)


def _turn_away(event: Event, sentence: str) -> Reply:
    ways = () if event.place.public else (row(go(tr("Carry on"), "resume"), HOME),)
    return Reply(Screen(text(sentence), ways), fresh=True)
