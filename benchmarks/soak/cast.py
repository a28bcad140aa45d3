"""Who takes part, on both platforms."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.rig.phones import DiscordPhone, Phone, TelegramPhone, on_both
from benchmarks.rig.seeding import bench_of, give_cards, remind_at
from benchmarks.soak.actors import Actor, Club, Examinee, Reviewer
from benchmarks.soak.classes import CARDS_AN_ASSIGNMENT, MOST_ASSIGNMENTS, Student, Teacher
from benchmarks.soak.devices import Syncer
from benchmarks.soak.fleet import OF_EACH_ROLE, Outside
from bot.formats.readings.reader import read_reading
from core.engine.engine import Engine
from core.engine.events import Command, Event, Place, Platform, Sender
from core.study.cards.card import Owner
from core.study.readings.store import SHELF
from core.sync.logins import new_password
from tests.core.exams.books import RIVERS
from tests.core.groups.scenes import CAPITALS, give_notes, notes_of
from tests.core.reminders.crowd import notes

# On each platform.
REVIEWERS, EXAMINEES, MEMBERS, STUDENTS, REMINDED_A_MINUTE = 4, 2, 3, 2, 10
CARDS_A_KILL, SPARE_CARDS = 10, 1000


@dataclass(frozen=True)
class Cast:
    """The people who act, and those who only wait for a reminder at their time."""

    actors: list[Actor]
    reminded: dict[Phone, datetime]


async def gather(
    engine: Engine, outside: Outside, folder: Path, kills: int, minutes: int, chance: Random
) -> Cast:
    standins = outside.telegram, outside.discord
    phones = partial(on_both, *standins)
    reviewers, examinees = phones(REVIEWERS), phones(EXAMINEES)
    cards = CARDS_A_KILL * kills + SPARE_CARDS
    await give_cards(engine, reviewers[::2], cards // 2)  # Telegram's delays halve the pace
    await give_cards(engine, reviewers[1::2], cards)
    book = read_reading(RIVERS, RIVERS.name)
    for phone in examinees:
        bench = await bench_of(engine, phone)
        await bench.write(lambda turn: turn.use(SHELF).add(Owner(turn.learner_id), book, turn.now))

    reminded: dict[Phone, datetime] = {}
    start = engine.clock().replace(second=0, microsecond=0)
    for minute in range(minutes):
        crowd, moment = phones(REMINDED_A_MINUTE), start + timedelta(minutes=minute)
        await remind_at(engine, crowd, moment)
        reminded |= dict.fromkeys(crowd, moment)

    actors = [
        *(Reviewer(phone, chance) for phone in reviewers),
        *(Examinee(phone, chance) for phone in examinees),
        *(Club(members, chance) for members in await _clubs(engine, *standins)),
        *await _classes(engine, *standins, kills, chance),
    ]
    urls = [f"http://127.0.0.1:{port}/" for port in outside.sync_ports]
    for phone, replaces in ((reviewers[0], False), (DiscordPhone(outside.discord.person()), True)):
        login = await (await bench_of(engine, phone)).write(new_password)
        own = folder / f"anki-{phone.account.id}"
        actors.append(Syncer(phone, chance, own, urls, login, replaces=replaces))
    return Cast(actors, reminded)


async def _clubs(engine: Engine, telegram: Any, discord: Any) -> list[list[Phone]]:
    """A Telegram group, and a Discord server on each shard."""
    group = telegram.group()
    servers = [await discord.server(shard=(shard, OF_EACH_ROLE)) for shard in range(OF_EACH_ROLE)]
    places = (Place(Platform.DISCORD, server.id, server.id) for server in servers)
    for place in (Place(Platform.TELEGRAM, str(group.id), str(group.id)), *places):
        await engine.write(partial(give_notes, place=place, notes=notes_of(CAPITALS)))
    return [
        [TelegramPhone(telegram.person().join(group, admin=not at)) for at in range(MEMBERS)],
        *(
            [DiscordPhone(discord.person().at(each.channel, admin=not at)) for at in range(MEMBERS)]
            for each in servers
        ),
    ]


async def _classes(
    engine: Engine, telegram: Any, discord: Any, kills: int, chance: Random
) -> list[Actor]:
    """One in a Telegram group, and one in a Discord server on the last shard."""
    group = telegram.group()
    server = await discord.server(shard=(OF_EACH_ROLE - 1, OF_EACH_ROLE))
    teachers: dict[Place, Phone] = {
        Place(Platform.TELEGRAM, str(group.id), str(group.id), public=True): TelegramPhone(
            telegram.person().join(group, admin=True)
        ),
        Place(Platform.DISCORD, server.channel.id, server.id): DiscordPhone(
            discord.person().at(server.channel, admin=True)
        ),
    }
    students = on_both(telegram, discord, STUDENTS)
    await give_cards(engine, students, 0, a_day=9999)
    deck = notes(CARDS_AN_ASSIGNMENT * min(MOST_ASSIGNMENTS, 2 * kills + 100))
    for place, teacher in teachers.items():
        await engine.write(partial(give_notes, place=place, notes=deck))
        lines = {Sender(teacher.account, is_admin=True): "kind class"}
        lines |= {
            Sender(s.account): "join" for s in students if s.account.platform is place.platform
        }
        for sender, line in lines.items():
            await engine.handle(
                Event(f"seed {sender.account}", sender, place, Command("group", line))
            )
    return [
        *(Teacher(phone, chance) for phone in teachers.values()),
        *(Student(phone, chance) for phone in students),
    ]
