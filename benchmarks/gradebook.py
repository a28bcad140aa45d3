"""`/gradebook` for 500 members who have each studied all of 2,000 cards, while another presses."""

import asyncio
import itertools
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from sqlalchemy import func, insert, literal, select, true

from benchmarks.collection import sides
from benchmarks.rig.targets import Targets
from bot.app import App, open_app
from bot.settings import Settings
from bot.work.worker import Worker
from core.engine.delivery import Delivery, Sent
from core.engine.events import Account, Command, Content, Event, Place, Platform, Press, Sender
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.study.cards import card
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.groups import GROUPS
from core.study.scheduling.memory import Memory, reviewed
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar
from storage.db.sql import Sql
from storage.study.rows import memory_values, review_values
from storage.tables.cards import CARD, ENROLMENT
from storage.tables.groups import MEMBER
from storage.tables.memory import MEMORY, REVIEW

MEMBERS, DECK_SIZE, ASSIGNMENTS = 500, 2_000, 20
OPENS_WITHIN, DELAYS_AT_MOST = 2.0, 0.1  # seconds

CHANNEL = Place(Platform.DISCORD, "2", "1", title="Big class")
HOST = Sender(Account(Platform.DISCORD, "3"), "Host", is_admin=True)
OTHER = Sender(Account(Platform.DISCORD, "4"), "Other")


class Chat:
    """Sends events, and as the worker's courier keeps the last screen that was delivered."""

    repeat_window = 0.0
    screen: Screen

    def __init__(self, app: App) -> None:
        self.app, self._keys = app, itertools.count()
        self.worker = Worker(app.engine, {Platform.DISCORD: self})

    async def deliver(self, delivery: Delivery, _nonce: str, _ref: str) -> Sent:
        self.screen = delivery.screen
        return Sent()

    async def send(self, sender: Sender, content: Content, place: Place = CHANNEL) -> None:
        reply = await self.app.engine.handle(Event(str(next(self._keys)), sender, place, content))
        assert not reply.failed

    def press(self, label: str) -> Press:
        (button,) = (one for one in self.screen.buttons() if one.label == label)
        return Press(self.screen.token(button.action))  # type: ignore[arg-type]

    async def timed(self, content: Content) -> tuple[float, float, float]:
        """Seconds until the host has the page, their CPU time, and the other's longest wait."""

        async def open_page() -> None:
            await self.send(HOST, content)
            await self.worker.drain()

        started, cpu, longest = time.perf_counter(), time.process_time(), 0.0
        opening = asyncio.create_task(open_page())
        while not opening.done():
            asked = time.perf_counter()
            await self.send(OTHER, Command("help"), Place.private(OTHER.account))
            longest = max(longest, time.perf_counter() - asked)
            await asyncio.wait([opening], timeout=0.05)
        await opening
        return time.perf_counter() - started, time.process_time() - cpu, longest


async def fill(chat: Chat) -> None:
    engine, now = chat.app.engine, chat.app.engine.clock()
    contents = (card.Content.basic(*sides(number)) for number in range(DECK_SIZE))
    notes = [NoteDraft((CardDraft("Deck", content),)) for content in contents]

    def add(turn: Turn) -> None:
        turn.use(CARDS).add(card.Owner(group_id=turn.use(GROUPS).ensure(CHANNEL).id), notes, now)

    await engine.write(add)
    await chat.send(HOST, Command("group", "kind class"))
    for first in range(1, DECK_SIZE, size := DECK_SIZE // ASSIGNMENTS):
        await chat.send(HOST, Command("assign", f"{first}-{first + size - 1} by tomorrow"))
    await chat.worker.drain()
    for number in range(MEMBERS):
        member = Sender(Account(Platform.DISCORD, str(1000 + number)), f"Member {number}")
        await chat.send(member, Command("group", "share"))  # a member with no cards yet

    def study(sql: Sql) -> None:
        sql.run(MEMBER.update().where(~MEMBER.c.host).values(agreed_at=now))
        pairs = select().select_from(MEMBER.join(CARD, true())).where(~MEMBER.c.host)
        decks = pairs.add_columns(MEMBER.c.learner_id, CARD.c.deck_id).distinct()
        sql.run(insert(ENROLMENT).from_select(["learner_id", "deck_id"], decks))
        at, answer = now - timedelta(5), Answer(Quality.CORRECT, Rating.EASY)
        memory, review = reviewed(Memory(), answer, Scheduler(Policy(), Calendar()), at, at.date())
        keys = {"learner_id": MEMBER.c.learner_id, "card_id": CARD.c.id}
        stability = 0.5 + func.abs(CARD.c.id * 37 + MEMBER.c.learner_id * 11) % 400 / 10.0
        own = {"deck_id": CARD.c.deck_id, "note_id": CARD.c.note_id, "stability": stability}
        for table, values, varying in (
            (MEMORY, memory_values(memory), keys | own),
            (REVIEW, review_values(review), keys),
        ):
            columns = {n: literal(v, table.c[n].type) for n, v in values.items()} | varying
            rows = pairs.add_columns(*columns.values()).order_by(*keys.values())
            sql.run(insert(table).from_select(list(columns), rows))

    await chat.app.database.write(study)


async def main() -> int:
    targets = Targets()
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Settings(data_dir=Path(folder), database_url=None)) as app:
            await fill(chat := Chat(app))
            await chat.send(OTHER, Command("help"), Place.private(OTHER.account))
            for label in ("", "Member 0", "What they don't know", "CSV"):
                seconds, cpu, delay = await chat.timed(Command("gradebook"))
                if label:
                    seconds, cpu, delay = await chat.timed(chat.press(label))
                opened = "" if label else f" ({targets.verdict(seconds < OPENS_WITHIN)})"
                print(
                    f"{label or '/gradebook'}: {seconds:.2f} s{opened}, {cpu:.2f} s of CPU. "
                    f"Another learner waited at most {delay * 1000:.0f} ms "
                    f"({targets.verdict(delay < DELAYS_AT_MOST)})"
                )
    return targets.status


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
