"""The async face of the core: one transaction for each event, and a reply whatever happens."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from random import Random
from typing import Any, TypeVar

from core.engine.errors import Refusal, Unavailable
from core.engine.events import (
    Account,
    Command,
    Event,
    GroupMoved,
    Notice,
    Outage,
    Place,
    Platform,
    Press,
    Reply,
    Sender,
)
from core.engine.gateway import MenuEntry
from core.engine.inbox import INBOX, Inbox
from core.engine.language import ENGLISH, current_language, nearest_language, speak, speaking
from core.engine.load import DOING, Held, Load
from core.engine.registry import BEFORE_SENDING, ON_NOTICE, Registry
from core.engine.routing import Router
from core.engine.screen import HOME, Screen, go
from core.engine.store import CONVERSATIONS, MEDIA, Database
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr

T = TypeVar("T")

MAX_TOAST = 200
MAX_SUGGESTIONS = 25
FAULT = phrase(
    "Something went wrong on my side. That last step was not saved; all before it is safe."
)

log = logging.getLogger(__name__)


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Engine:
    """Implements `Gateway`. Clock and chance are passed in."""

    def __init__(
        self,
        database: Database,
        registry: Registry,
        clock: Callable[[], datetime] = wall_clock,
        chance: Random | None = None,
    ) -> None:
        self.registry, self.clock = registry, clock
        self.on_due: Callable[[str], None] = lambda lane: None  # the worker listens here
        self.load = Load()
        self._database = database
        self._chance = chance or Random()
        self._steady_since = dict.fromkeys(Platform, clock())

    @property
    def menu(self) -> Sequence[MenuEntry]:
        return self.registry.menu

    @property
    def inbox(self) -> Inbox | None:
        store = self.registry.factories.get(INBOX)
        return Inbox(self._database, store, self.clock) if store else None

    def steady_since(self, platform: Platform) -> datetime:
        """When this process started, or last found the platform out of reach."""
        return self._steady_since[platform]

    async def write(self, change: Callable[[Turn], T]) -> T:
        doing, loop_thread, language = DOING.get(), threading.get_ident(), current_language()

        def run(transaction: Any) -> tuple[T, set[str]]:
            # PostgreSQL has no single write lock, and its turns count against the event loop.
            has_lock = threading.get_ident() != loop_thread
            with self.load.holding(Held.LOCK, doing) if has_lock else nullcontext():
                turn = Turn(transaction, self.registry, self.clock(), self._chance)
                with speaking(language):
                    result = change(turn)
                turn.bind(None)
                turn.end()
            return result, turn.due_lanes

        result, lanes = await self._database.write(run)
        for lane in lanes:
            self.on_due(lane)
        return result

    async def read(self, query: Callable[[Turn], T]) -> T:
        language = current_language()

        def run(transaction: Any) -> T:
            with speaking(language):
                return query(Turn(transaction, self.registry, self.clock(), self._chance))

        return await self._database.read(run)

    async def learner_of(self, account: Account) -> int:
        """The account's learner, created if new."""
        return await self.write(
            lambda turn: turn.use(CONVERSATIONS).identify(Sender(account), "", turn.now)[0]
        )

    async def handle(self, event: Event) -> Reply:
        with self.load.turn():
            return await self.load.timed(self._name_of(event), self._handle(event))

    def _name_of(self, event: Event) -> str:
        """In the program's own words, and none of the sender's."""
        match event.content:
            case Command(name) if name in self.registry.commands:
                return f"/{name}"
            case Press(token) if (name := token[1:].partition(" ")[0]) in self.registry.commands:
                return f"/{name}"
        return type(event.content).__name__.lower()

    async def _handle(self, event: Event) -> Reply:
        language = nearest_language(event.sender.language) or ENGLISH  # until the store says

        def route(turn: Turn) -> Reply:
            nonlocal language
            router = Router(event, turn)
            language = router.own_language if isinstance(event.content, Press) else router.language
            return router.route()

        try:
            try:
                return await self.write(route)
            except Refusal as refusal:
                with speaking(language):
                    return await self._refuse(event, refusal)
        except Unavailable as error:
            log.error("The store is unavailable: %s", error)
            failure: object = error
        except Exception:
            log.exception("A turn failed")
            failure = FAULT
        with speaking(ENGLISH):
            cause = str(failure)
        with speaking(language):
            return replace(_apology(event, str(failure), failed=True), cause=cause)

    async def notify(self, notice: Notice) -> None:
        if isinstance(notice, Outage):
            self._steady_since[notice.platform] = self.clock()
            return
        try:
            await self.write(lambda turn: announce(notice, turn))
        except Exception:
            log.exception("A notice failed")

    async def suggest(self, sender: Sender, place: Place, command: str, typed: str) -> list[str]:
        spec = self.registry.commands.get(command)
        if spec is None or (complete := spec.suggest) is None:
            return []

        def query(turn: Turn) -> list[str]:
            turn.sender, turn.place = sender, place
            turn.acting_for = turn.use(CONVERSATIONS).learner_of(sender.account)
            speak(turn.language_of(turn.acting_for))
            return complete(typed, turn)[:MAX_SUGGESTIONS]

        try:
            return await self.load.timed(f"suggestions for /{command}", self.read(query))
        except (Refusal, Unavailable):
            return []

    async def language_for(self, sender: Sender, place: Place) -> str:
        """In which to answer the sender where no turn does, as when a file cannot be fetched."""

        def query(turn: Turn) -> str:
            if place.public or turn.use(CONVERSATIONS).learner_of(sender.account):
                return turn.language_of(place if place.public else sender.account)
            return nearest_language(sender.language) or turn.default_language

        try:
            return await self.read(query)
        except Unavailable:
            return ENGLISH

    async def media(self, digest: str) -> bytes | None:
        data = await self.read(lambda turn: turn.use(MEDIA).get(digest))
        for prepare in self.registry.hooks.get(BEFORE_SENDING, ()):
            data = await prepare(digest, data, self)
        return data

    async def _refuse(self, event: Event, refusal: Refusal) -> Reply:
        if not isinstance(event.content, Command | Press):
            try:
                await self.write(lambda turn: _undone(Router(event, turn).ask_again(refusal)))
            except _RolledBack as rolled_back:
                return rolled_back.reply or _apology(event, str(refusal))
        return _apology(event, str(refusal))


def announce(notice: Notice, turn: Turn) -> None:
    if isinstance(notice, GroupMoved):
        turn.use(CONVERSATIONS).move_group(notice.place, notice.new_group)
    for hear in turn.all(ON_NOTICE):
        hear(notice, turn)


class _RolledBack(Exception):
    """Carries a reply out of a transaction that must leave no trace, not even a new learner."""

    def __init__(self, reply: Reply | None) -> None:
        self.reply = reply


def _undone(reply: Reply | None) -> None:
    raise _RolledBack(reply)


def _apology(event: Event, sentence: str, *, failed: bool = False) -> Reply:
    if isinstance(event.content, Press) and len(sentence) <= MAX_TOAST:
        return Reply(toast=sentence, failed=failed)
    ways = (go(tr("Try again"), "resume"), HOME) if failed else (HOME,)
    screen = Screen(text(sentence), () if event.place.public else (ways,))
    return Reply(screen, fresh=True, failed=failed)
