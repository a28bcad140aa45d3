"""One engine turn beside Anki's, and on a collection ten times the size.

A turn rates a card, commits with full durability and builds the next screen. The three take turns
in short rounds, so that a busy machine slows them alike.
"""

import asyncio
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.collection import anki_collection, fill
from benchmarks.rig.targets import Targets
from bot.app import App, open_app
from bot.settings import Settings
from core.engine.events import TERMINAL_ACCOUNT, Command, Content, Event, Place, Press, Sender
from core.engine.screen import Screen

if TYPE_CHECKING:
    from anki.collection import Collection

ROUNDS, TURNS = 20, 50


class Learner:
    """Reviews by "Show answer" and "Knew it", and times the second press."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._screen = Screen(())
        self.seconds: list[float] = []

    async def begin(self) -> None:
        for name, args in (("settings", "new 9999"), ("settings", "reviews 9999"), ("review", "")):
            await self._do(Command(name, args))

    async def rate(self) -> None:
        await self._press("Show answer")
        started = time.perf_counter()
        await self._press("Knew it", "Decent", "Strong")
        self.seconds.append(time.perf_counter() - started)

    async def _press(self, *labels: str) -> None:
        button = next(button for button in self._screen.buttons() if button.label in labels)
        await self._do(Press(self._screen.token(button.action)))  # type: ignore[arg-type]

    async def _do(self, content: Content) -> None:
        sender, place = Sender(TERMINAL_ACCOUNT), Place.private(TERMINAL_ACCOUNT)
        reply = await self._app.engine.handle(Event(uuid.uuid4().hex, sender, place, content))
        assert reply.screen, reply
        self._screen = reply.screen


def anki_turn(collection: "Collection") -> float:
    from anki.cards import Card
    from anki.scheduler.v3 import CardAnswer, Scheduler

    scheduler = Scheduler(collection)
    started = time.perf_counter()
    queued = scheduler.get_queued_cards().cards[0]
    card = Card(collection, backend_card=queued.card)
    card.start_timer()
    answer = scheduler.build_answer(card=card, states=queued.states, rating=CardAnswer.GOOD)
    scheduler.answer_card(answer)
    return time.perf_counter() - started


async def main() -> int:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        learners = []
        for cards in (20_000, 200_000):
            settings = Settings(data_dir=folder / str(cards), database_url=None)
            app = await stack.enter_async_context(open_app(settings))
            await fill(app, await app.engine.learner_of(TERMINAL_ACCOUNT), cards, reviews_each=5)
            learners.append(Learner(app))
            await learners[-1].begin()
        collection = anki_collection(folder / "anki.anki2", 20_000)
        stack.callback(collection.close)
        baseline = []
        for _ in range(ROUNDS):
            baseline += [anki_turn(collection) for _ in range(TURNS)]
            for learner in learners:
                for _ in range(TURNS):
                    await learner.rate()
    targets, times = Targets(), (baseline, *(learner.seconds for learner in learners))
    anki, small, large = (statistics.median(seconds) * 1000 for seconds in times)
    print(
        f"Turn at 20,000 cards: {small:.2f} ms against Anki's {anki:.2f} ms"
        f" = {targets.ratio(small / anki, 6)}\n"
        f"Turn at 200,000 cards: {large:.2f} ms = {targets.ratio(large / small, 1.1)}"
    )
    anki, small, large = (statistics.mean(seconds) * 1000 for seconds in times)
    print(f"  those are medians; the means are {small:.2f}, Anki's {anki:.2f} and {large:.2f} ms")
    return targets.status


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
