"""A hundred members in one round, on a real `lorebound serve` with SQLite.

    python -m benchmarks.round [--members 100] [--cards 2000]

On Discord everyone presses in the same second, and the slowest acknowledgement is held against the
three-second deadline. On Telegram their presses are spread over a minute of questions, and the
bot's messages and edits are held against 20 a minute. Both stand-ins enforce their rate limits.
"""

import argparse
import asyncio
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from benchmarks.rig.server import Server
from benchmarks.rig.targets import Targets
from bot.app import open_app
from bot.settings import Settings
from core.engine.events import Place, Platform
from tests.core.groups.scenes import give_notes, notes_of
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import Telegram

DEADLINE, A_MINUTE = 3.0, 20
DISCORD_QUESTIONS, TELEGRAM_QUESTIONS = 3, 4


@asynccontextmanager
async def serving(place: Place, cards: int, environment: Mapping[str, str]) -> AsyncIterator[Path]:
    notes = notes_of({f"Word {number}": f"Meaning {number}" for number in range(cards)})
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        async with open_app(settings) as app:
            await app.engine.write(lambda turn: give_notes(turn, place, notes))
        async with Server(settings, environment) as server:
            await server.ready()
            yield settings.data_dir / "lorebound.db"


def reviews_in(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        return int(connection.execute("SELECT count(*) FROM review").fetchone()[0])


async def on_discord(size: int, cards: int, targets: Targets) -> None:
    async with DiscordStandIn(rate_limits=True) as discord:
        discord.deadline = 60  # so that a late answer is measured and not refused
        server = await discord.server()
        members = [discord.person(f"M{number}").at(server.channel) for number in range(size)]
        place, presses, closes = Place(Platform.DISCORD, server.id, server.id), [], []
        async with serving(place, cards, discord.environment) as database:
            await members[0].slash("round", options="manual")
            for number in range(1, DISCORD_QUESTIONS + 1):
                question = await server.channel.shows(f"Question {number} ")
                for label in ("A", "Certain"):
                    burst = [await member.start_press(label, question) for member in members]
                    await asyncio.gather(*map(members[0].outcome, burst))
                    presses += [press.seconds for press in burst]
                began = time.monotonic()
                revealing = server.channel.watch(
                    lambda shown: "✅" in shown.text and "Next" in shown.labels
                )
                await members[0].start_press("Next", question)
                reveal = await revealing
                closes.append(time.monotonic() - began)
                await members[0].start_press("Next", reveal)
            counted = reviews_in(database)
    met = max(presses) < DEADLINE and counted == size * DISCORD_QUESTIONS
    print(
        f"Discord, {size} members at once: slowest of {len(presses)} acknowledgements"
        f" {max(presses):.2f} s = {max(presses) / DEADLINE:.2f} of the deadline; slowest reveal"
        f" {max(closes):.2f} s; {counted} reviews of {size * DISCORD_QUESTIONS}"
        f" ({targets.verdict(met)})"
    )


async def answer_after(seconds: float, member: Any, question: Any) -> None:
    await asyncio.sleep(seconds)
    await member.toast("A", question)
    await member.toast("Certain", question)


async def on_telegram(size: int, cards: int, targets: Targets) -> None:
    async with Telegram(rate_limits=True, check_spec=False, delays=True) as telegram:
        group = telegram.group()
        members = [telegram.person(f"M{number}").join(group) for number in range(size)]
        place = Place(Platform.TELEGRAM, str(group.id), str(group.id))
        async with serving(place, cards, telegram.environment) as database:
            members[0].write(f"/round {TELEGRAM_QUESTIONS} 15s")
            for number in range(1, TELEGRAM_QUESTIONS + 1):
                question = await members[0].sees(f"Question {number} ")
                spread = 1 if number == 1 else 9
                await asyncio.gather(
                    *(answer_after(spread * at / size, m, question) for at, m in enumerate(members))
                )
                await group.changed.until(lambda: "✅" in group.history[-1].text)
            await members[0].sees("Round over")
            counted = reviews_in(database)
    busiest = max(sum(0 <= later - at < 60 for later in group.times) for at in group.times)
    refused = telegram.errors[429]
    met = busiest <= A_MINUTE and not refused and counted == size * TELEGRAM_QUESTIONS
    print(
        f"Telegram, {size} members: at most {busiest} messages and edits a minute of {A_MINUTE},"
        f" {refused} refused; {counted} reviews of {size * TELEGRAM_QUESTIONS}"
        f" ({targets.verdict(met)})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=100)
    parser.add_argument("--cards", type=int, default=2000)
    arguments = parser.parse_args()
    targets = Targets()
    for run in (on_discord, on_telegram):
        asyncio.run(run(arguments.members, arguments.cards, targets))
    sys.exit(targets.status)


if __name__ == "__main__":
    main()
