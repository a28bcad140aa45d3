"""A reminder is never doubled, and is lost only if its own request ends in doubt."""

import asyncio
from functools import partial

import pytest
from telegram.error import TelegramError

from bot.adapters.telegram import breaker, transport
from bot.adapters.telegram.transport import Api, Unreached
from bot.work.worker import LEASE
from core.engine.delivery import Priority, Unknown
from core.engine.events import Platform
from core.engine.executor import perform
from core.engine.store import WORK
from tests.bot.adapters.telegram.script import PICTURE, card
from tests.bot.adapters.telegram.test_deliveries import to
from tests.standins.telegram import TOKEN

reminder = partial(to, screen=card("Due"), priority=Priority.BULK, once=True)


class Sender:
    """The real worker's steps and the real adapter, on the world's clock."""

    def __init__(self, world, courier, telegram):
        self.world, self.telegram, self.couriers = world, telegram, {Platform.TELEGRAM: courier}
        courier._breaker._clock = lambda: world.clock.now.timestamp()

    async def queue(self, people=1):
        self.chats = [self.telegram.person().chat for _ in range(people)]
        await self.world.engine.write(lambda turn: [turn.send(reminder(c)) for c in self.chats])

    async def claim(self):
        return await self.world.engine.write(
            lambda turn: turn.use(WORK).claim("telegram", turn.now, turn.now + LEASE, 8, None)
        )

    def start(self, claimed):
        return asyncio.gather(
            *(perform(work, self.world.engine, self.couriers) for work in claimed)
        )

    async def rounds(self, number):
        for _ in range(number):
            await self.start(await self.claim())
            self.world.clock.now += LEASE

    @property
    def arrivals(self):
        return sorted(len(chat.history) for chat in self.chats)


@pytest.fixture
def sender(world, courier, telegram, monkeypatch):
    monkeypatch.setattr(breaker, "QUEUE_SECONDS", 60)
    monkeypatch.setattr(breaker, "CONNECT_SECONDS", 60)
    return Sender(world, courier, telegram)


@pytest.mark.parametrize(("method", "arrivals"), [("getMe", [1] * 8), ("send", [0] + [1] * 7)])
async def test_a_crash_loses_only_a_reminder_whose_request_had_left(
    sender, telegram, method, arrivals
):
    await sender.queue(8)
    telegram.fail(method, asyncio.Event())
    dying = sender.start(await sender.claim())
    await telegram.until(lambda: any(name.startswith(method) for name in telegram.calls))
    dying.cancel()
    with pytest.raises(asyncio.CancelledError):
        await dying
    await sender.rounds(2)
    assert sender.arrivals == arrivals


async def test_of_two_workers_that_hold_one_reminder_only_one_sends_it(sender, world):
    await sender.queue()
    stalled = await sender.claim()
    world.clock.now += LEASE
    await sender.start(stalled + await sender.claim())
    await sender.rounds(2)
    assert sender.arrivals == [1]


async def test_a_reminder_withdrawn_after_its_claim_does_not_leave(sender, world):
    await sender.queue()
    (work,) = await sender.claim()
    await world.engine.write(lambda turn: turn.use(WORK).finish(work))
    await sender.start([work])
    assert sender.arrivals == [0]


async def test_what_an_earlier_version_had_claimed_stays_in_doubt(sender, world):
    await sender.queue()
    (work,) = await sender.claim()
    await world.engine.write(lambda turn: turn.use(WORK).set_tried(work, turn.now))
    await sender.rounds(2)
    assert (sender.arrivals, await sender.claim()) == ([0], [])


@pytest.mark.parametrize("fault", [500, 502, 429, "drop", "lose"])
async def test_an_outage_loses_none(sender, telegram, fault):
    await sender.queue(8)
    outage = telegram.fail("", fault, times=1000)
    await sender.rounds(3)
    assert telegram.calls == {"getMe": 3}
    outage.times = 0
    await sender.rounds(1)
    assert sender.arrivals == [1] * 8


async def test_a_send_that_certainly_failed_is_tried_again(sender, telegram):
    await sender.queue()
    telegram.fail("send", 502)
    await sender.rounds(2)
    assert (sender.arrivals, telegram.calls["sendMessage"]) == ([1], 2)


async def test_while_only_sends_fail_ever_fewer_are_risked(sender, telegram):
    await sender.queue(8)
    outage = telegram.fail("send", 500, times=1000)
    await sender.rounds(10)  # pauses of 2, 4, 8, 16, 32 and 64 seconds
    outage.times = 0
    await sender.rounds(5)
    assert sender.arrivals == [0] * 6 + [1] * 2


async def test_a_lost_answer_doubles_nothing(sender, telegram):
    await sender.queue(3)
    telegram.fail("send", "lose", times=2)
    await sender.rounds(4)
    assert sender.arrivals == [1, 1, 1]


async def test_after_one_answer_the_rest_go_together(sender, telegram):
    await sender.queue(8)
    telegram.fail("send", None)
    telegram.fail("send", answer := asyncio.Event(), times=7)
    sending = sender.start(await sender.claim())
    await telegram.until(lambda: telegram.calls["sendMessage"] == 8)
    answer.set()
    await sending


async def test_a_half_sent_one_is_not_begun_again(courier, telegram):
    chat = telegram.person().chat
    telegram.fail("sendMessage", 502)
    delivery = reminder(chat, screen=card("word " * 300, PICTURE), priority=Priority.URGENT)
    assert (
        await courier.deliver_once(delivery, "n", "", partial(asyncio.sleep, 0, True)) == Unknown()
    )


async def test_an_idle_connection_is_not_used_again(telegram, monkeypatch):
    monkeypatch.setattr(transport, "FRESH_SECONDS", 0.001)
    api, used = Api(TOKEN, telegram.url, careful=True), set()
    for _ in range(2):
        await api.get_me()
        used |= set(telegram._runner.server.connections)
        await asyncio.sleep(0.01)
    await api.request.shutdown()
    assert len(used) == 2


@pytest.mark.parametrize(("scheme", "unreached"), [("https", True), ("http", False)])
async def test_a_timeout_counts_as_not_sent_until_the_request_is_written(scheme, unreached):
    async def stay_silent(reader, writer):  # which with TLS is before the handshake ends
        await reader.read()
        writer.close()

    async with await asyncio.start_server(stay_silent, "127.0.0.1", 0) as server:
        url = f"{scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        api = Api(TOKEN, url, careful=True)
        with pytest.raises(TelegramError) as raised:
            await api.get_me(read_timeout=0.3)
        await api.request.shutdown()
    assert isinstance(raised.value, Unreached) == unreached
