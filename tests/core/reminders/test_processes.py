"""Once only, with real processes. LOREBOUND_TEST_POSTGRES runs these on PostgreSQL."""

import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack, aclosing
from datetime import timedelta

from sqlalchemy import select

from bot.adapters.telegram.adapter import TelegramAdapter
from bot.app import open_app
from bot.work.worker import CONCURRENCY, Worker
from core.engine.engine import wall_clock
from core.engine.events import TERMINAL_ACCOUNT, Account, Place, Platform, Sender
from storage.tables.engine import WORK
from tests.core.reminders.crowd import enrol, serving
from tests.pretend import Person
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import TOKEN, Telegram

CROWD = 30


async def until(condition):
    async with asyncio.timeout(120):
        while not await condition():  # noqa: ASYNC110  (the work is in another process)
            await asyncio.sleep(0.01)


async def test_a_kill_in_mid_send_doubles_nothing_and_discord_loses_nothing(world, settings):
    world.clock.now = wall_clock()
    async with Telegram(check_spec=False) as telegram, DiscordStandIn() as discord:
        on_telegram = [telegram.person() for _ in range(CROWD)]
        on_discord = [discord.person() for _ in range(CROWD)]
        pairs = zip(on_telegram, on_discord, strict=True)
        accounts = [
            account
            for one, other in pairs
            for account in (
                Account(Platform.TELEGRAM, str(one.id)),
                Account(Platform.DISCORD, other.id),
            )
        ]
        await enrol(world.engine, accounts)
        # Each platform takes one message and never says so.
        telegram.fail("sendMessage", "lose")
        discord.fail("send", 0, applied=True)

        async def both_under_way():
            return telegram.calls["sendMessage"] > 2 and discord.requests["send"] > 2

        async with serving(settings, telegram, discord):
            await until(both_under_way)
        assert await world.rows(select(WORK).where(WORK.c.kind == "send"))

        world.clock.now = wall_clock() + timedelta(seconds=20)  # past the dead process's leases
        async with (
            TelegramAdapter(world.engine, TOKEN, telegram.url) as to_telegram,
            aclosing(discord.adapter(world.engine)) as to_discord,
        ):
            couriers = {Platform.TELEGRAM: to_telegram, Platform.DISCORD: to_discord}
            await Worker(world.engine, couriers).drain()

    assert [len(person.messages) for person in on_discord] == [1] * CROWD
    arrivals = Counter(len(person.chat.history) for person in on_telegram)
    assert set(arrivals) <= {0, 1}
    assert arrivals[0] <= CONCURRENCY[Platform.TELEGRAM]  # those that were on their way


async def test_several_workers_send_each_reminder_once(world, settings):
    accounts = [world.person().sender.account for _ in range(CROWD)]
    await enrol(world.engine, accounts)

    async def nothing_due():
        return not await world.rows(select(WORK).where(WORK.c.due <= world.clock.now))

    async with AsyncExitStack() as stack:
        apps = [await stack.enter_async_context(open_app(settings, world.clock)) for _ in range(3)]
        workers = [Worker(app.engine, {Platform.TELEGRAM: world}) for app in apps]
        await asyncio.gather(*map(stack.enter_async_context, workers))
        await until(nothing_due)
    assert Counter(sent.place.chat for sent in world.deliveries) == {a.id: 1 for a in accounts}


async def test_the_terminal_shows_a_reminder_that_fell_due_while_nothing_ran(world):
    world.clock.now = wall_clock() - timedelta(days=4, hours=6)
    await enrol(world.engine, [TERMINAL_ACCOUNT], cards=2)
    me = Person(world, Sender(TERMINAL_ACCOUNT), Place.private(TERMINAL_ACCOUNT))
    await me.send("/review", settle=False)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "chat"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    shown = (await process.communicate(b"#Show answer\n"))[0].decode()
    assert shown.count("2 new cards waiting") == 1
    assert "meaning 0" in shown  # the card that was left open still has its buttons
