"""Who takes part, on both platforms."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from benchmarks.rig.phones import DiscordPhone, Phone, TelegramPhone, on_both
from benchmarks.rig.seeding import bench_of, give_cards, remind_at
from benchmarks.soak.actors import Actor, Club, Examinee, Reviewer
from benchmarks.soak.fleet import OF_EACH_ROLE, Outside
from bot.formats.readings.reader import read_reading
from core.engine.engine import Engine
from core.engine.events import Place, Platform
from core.study.cards.card import Owner
from core.study.readings.store import SHELF
from tests.core.exams.books import RIVERS
from tests.core.groups.scenes import CAPITALS, give_notes, notes_of

# On each platform.
REVIEWERS, EXAMINEES, MEMBERS, REMINDED_A_MINUTE = 4, 2, 3, 10
CARDS_A_KILL, SPARE_CARDS = 10, 1000


@dataclass(frozen=True)
class Cast:
    """The people who act, and those who only wait for a reminder at their time."""

    actors: list[Actor]
    reminded: dict[Phone, datetime]


async def gather(
    engine: Engine, outside: Outside, kills: int, minutes: int, chance: Random
) -> Cast:
    standins = outside.telegram, outside.discord
    phones = partial(on_both, *standins)
    reviewers, examinees = phones(REVIEWERS), phones(EXAMINEES)
    await give_cards(engine, reviewers, CARDS_A_KILL * kills + SPARE_CARDS)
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
    ]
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
