"""Discord's shards, each in a process of its own, with a worker beside them."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from benchmarks.rig.phones import DiscordPhone
from benchmarks.rig.seeding import remind_at
from benchmarks.rig.server import Server
from bot.app import open_app
from bot.work.worker import Worker
from core.engine.events import Place, Platform
from core.engine.queue import Shards
from storage.db.presence import Presence
from storage.tables.engine import WORK
from tests.bot.serving.test_server import on_postgres
from tests.core.groups.scenes import CAPITALS, give_notes, notes_of
from tests.standins.discord import DiscordStandIn

NOTES = "Delta: the land that a river lays down at its mouth\nSpring: where ground water flows out"


async def give_capitals(engine, club):
    place = Place(Platform.DISCORD, club.id, club.id)
    await engine.write(lambda turn: give_notes(turn, place, notes_of(CAPITALS)))


@pytest.fixture
async def discord():
    async with DiscordStandIn() as standin:
        yield standin


@pytest.fixture
async def clubs(discord):
    return [await discord.server(shard=(shard, 2)) for shard in (0, 1)]


async def test_a_servers_messages_and_timers_wait_for_its_own_shard(world, discord, clubs):
    async def work(couriers, shard):
        await Worker(world.engine, couriers, shards=Shards((shard,), 2)).drain()

    club, waiting = clubs[1], select(WORK).where(WORK.c.kind != "task").order_by(WORK.c.id)
    await give_capitals(world.engine, club)
    async with discord.running(discord.adapter(world.engine)) as adapter:
        await discord.person().at(club.channel).slash("round", questions=1, options="10s")
        for sign in ("Question 1", "✅"):  # the first is a message, and the second needs a timer
            before = await world.rows(waiting)
            await work({}, 1)
            await work({Platform.DISCORD: adapter}, 0)
            assert await world.rows(waiting) == before
            await work({Platform.DISCORD: adapter}, 1)
            assert sign in club.channel.public[-1].text
            world.clock.now += timedelta(seconds=10)


@on_postgres
async def test_each_process_knows_how_many_share_its_platform(world):
    async with (
        Presence(world.database, [Platform.TELEGRAM, Platform.DISCORD]),
        Presence(world.database, []),
        Presence(world.database, [Platform.DISCORD]) as last,
    ):
        assert (last.serving(Platform.DISCORD), last.serving(Platform.TELEGRAM)) == (2, 1)


@on_postgres
async def test_two_shards_and_a_worker_serve_as_one_bot(settings, discord, clubs):
    def shard(number):
        own = {"LOREBOUND_DISCORD_SHARD_COUNT": "2", "LOREBOUND_DISCORD_SHARD_IDS": number}
        return Server(settings, discord.environment | own, "discord")

    discord.deadline = 30  # a busy machine is not what is tested
    settings.data_dir.mkdir()
    reminded = discord.person()
    async with open_app(settings) as app:
        await remind_at(app.engine, [DiscordPhone(reminded)], app.engine.clock())
        for club in clubs:
            await give_capitals(app.engine, club)
    async with shard("0") as first, shard("1") as second, Server(settings, {}, "worker") as worker:
        for process in (first, second, worker):
            await process.ready()
        assert discord.requests["set_commands"] == 1
        assert (await discord.person().say("/start")).labels
        for club in clubs:
            host = discord.person().at(club.channel, admin=True)
            working = await host.slash("make", **{"from": NOTES})
            assert (await host.sees("lays down")).id == working.id
            await host.slash("round", questions=1, options="manual")
            await host.sees("Question 1")
            await host.start_press("Next")
            await host.sees("✅")
        await reminded.sees()
    assert len(reminded.messages) == 1
    assert "Traceback" not in worker.log.read_text()
