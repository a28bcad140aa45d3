"""Overload, fair shares of slow work, and the count of turns that hold up the others."""

import asyncio
import itertools
import threading
import time
from contextlib import ExitStack, contextmanager

import pytest
from sqlalchemy import select

from bot.diagnostics.monitor import Monitor
from bot.serving.maintenance import log_stall
from bot.serving.throttling import BUSY, BUSY_TURNS, Throttle
from bot.work import worker
from core.engine.delivery import Delivery, Priority
from core.engine.events import Command, Message, Platform, Press, Upload
from core.engine.load import Held, Load
from core.engine.screen import Screen
from core.engine.text import plain, text
from core.engine.work import Job, Task
from storage.tables.cards import CARD
from storage.tables.engine import WORK
from tests.bot.serving.test_throttling import fetch, knock
from tests.ports import free_port

SLOW = {lane: Job(f"slow {lane}", lane, str, str) for lane in worker.SHARE}
NOTHING = Task("nothing", int, lambda _, turn: None)


@pytest.fixture
def started():
    return asyncio.Queue()


@pytest.fixture
def extra(started):
    async def hang(name, _bench):
        started.put_nowait(name)
        await asyncio.Event().wait()

    return (NOTHING, *(job.run_by(hang) for job in SLOW.values()))


@contextmanager
def waiting(world, turns, seconds):
    now = 0
    world.engine.load = Load(lambda: now)
    with ExitStack() as stack:
        for _ in range(turns):
            stack.enter_context(world.engine.load.turn())
        now = seconds
        yield


async def test_overload_turns_a_press_away_and_the_same_press_works_afterwards(world, ada):
    throttle = Throttle(world.engine, 0, bool, 0.5)
    await ada.has_cards({"Peru": "Lima"})
    await ada.send("/review")
    show = Press(ada.token("Show answer"))
    with waiting(world, BUSY_TURNS, 0.6):
        assert await knock(throttle, ada, show) == BUSY
        assert await knock(throttle, ada, Command("help")) == BUSY
    assert world.engine.steady_since(Platform.TELEGRAM) == world.clock.now  # timers are excused
    assert "Lima" in await knock(throttle, ada, show)


async def test_words_and_files_are_never_turned_away(world, ada):
    throttle = Throttle(world.engine, 0, bool, 0.5)
    with waiting(world, BUSY_TURNS, 60):
        await knock(throttle, ada, Command("add", "Peru | Lima"))
        await knock(throttle, ada, Message("Chile | Santiago"))
        assert await knock(throttle, ada, Upload("cards.csv", b"Cuba,Havana\n")) != BUSY
    assert len(await world.rows(select(CARD.c.id))) == 2


@pytest.mark.parametrize(
    ("turns", "seconds", "limit"), [(BUSY_TURNS - 1, 9, 0.5), (500, 0.4, 0.5), (500, 9, 0)]
)
async def test_one_slow_turn_or_a_short_burst_is_no_overload(world, ada, turns, seconds, limit):
    with waiting(world, turns, seconds):
        assert await knock(Throttle(world.engine, 0, bool, limit), ada, Press("/help")) != BUSY


async def test_word_lists_load_once_at_the_first_typed_text_and_off_the_loop(
    world, ada, monkeypatch
):
    throttle, loads = Throttle(world.engine, 0, bool), []
    monkeypatch.setattr("bot.serving.warming.warm_up", lambda: loads.append(threading.get_ident()))
    await knock(throttle, ada, Press("/help"))
    assert not loads
    await asyncio.gather(*(knock(throttle, world.person(), Message("Lima")) for _ in range(2)))
    assert len(loads) == 1
    assert loads != [threading.get_ident()]


async def test_reminders_and_tasks_wait_while_turns_do(world, ada, monkeypatch):
    sent = asyncio.Queue()
    deliver = world.deliver

    async def watched(delivery, *rest):
        sent.put_nowait(plain(delivery.screen.text))
        return await deliver(delivery, *rest)

    def queue(turn):
        turn.send(Delivery(ada.place, Screen(text("reminder")), Priority.BULK))
        turn.send(Delivery(ada.place, Screen(text("result")), Priority.URGENT))
        turn.schedule(NOTHING, 0, turn.now, "nothing")

    monkeypatch.setattr(world, "deliver", watched)
    monkeypatch.setattr(worker, "GIVE_WAY_SECONDS", 3600)
    monkeypatch.setattr(worker, "GRACE_SECONDS", 0.01)
    async with world.worker:
        with waiting(world, 1, 0.2):
            await ada.turn(queue)
            assert await sent.get() == "result"
            rows = {row.name + row.payload: row.attempts for row in await world.rows(select(WORK))}
            assert [tries for what, tries in rows.items() if "reminder" in what] == [0]
            assert "nothing0" in rows
        world.worker.wake(Platform.TELEGRAM)
        assert await sent.get() == "reminder"


@pytest.mark.parametrize("lane", SLOW)
async def test_one_learner_never_holds_every_slot_of_a_lane(world, ada, started, lane):
    for _ in range(5):
        await ada.turn(lambda turn: turn.start(SLOW[lane], "Ada"))
    async with world.worker:
        for _ in range(worker.CONCURRENCY[lane] - 1):
            assert await started.get() == "Ada"
        await world.person("Bob").turn(lambda turn: turn.start(SLOW[lane], "Bob"))
        assert await started.get() == "Bob"


async def test_a_stall_is_logged_and_counted_without_the_learners_words(
    world, ada, monkeypatch, caplog
):
    monitor, port = Monitor(world.app), free_port()
    world.engine.load.observers.append(log_stall)
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    await ada.send("/help")
    assert not caplog.text
    monkeypatch.setattr(time, "thread_time", itertools.count().__next__)
    for line in ("/add secret | secret", "/secret", "secret"):
        await ada.send(line)
    await ada.do(Press("/secret"))
    async with monitor.listening("127.0.0.1", port):
        _, metrics = await fetch(port, "/metrics")
    assert 'lorebound_stalls_total{by="/add",held="event loop"}' in metrics
    assert "ms of CPU time by: /add" in caplog.text
    assert "secret" not in caplog.text + metrics


async def test_only_the_stretches_between_awaits_count_against_the_loop(monkeypatch):
    load, heard, now = Load(), [], 0
    load.observers.append(lambda *measured: heard.append(measured))
    monkeypatch.setattr(time, "thread_time", lambda: now)

    async def work():
        nonlocal now
        now += 2
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            now += 3
        return "done"

    async def timed():
        return await load.timed("work", work())

    task = asyncio.create_task(timed())
    await asyncio.sleep(0)
    now += 100
    task.cancel()
    assert await task == "done"
    assert heard == [(Held.LOOP, "work", 2), (Held.LOOP, "work", 3)]
