"""Sync with the real Anki client, in server CPU time, beside `python -m anki.syncserver`.

    python -m benchmarks.syncing [--notes 20000] [--no-tenfold]

Ours is one `lorebound serve` on SQLite, with its sandbox counted in. Each sync carries 200 reviews,
and its figure is the median of seven. While the tenfold collection is uploaded, read and mapped,
other learners press buttons on the Telegram stand-in.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from sqlalchemy import select

from benchmarks.collection import anki_collection
from benchmarks.rig.phones import TelegramPhone, study
from benchmarks.rig.seeding import give_cards
from benchmarks.rig.server import Server, free_port
from benchmarks.rig.targets import Targets
from bot.app import App, open_app
from bot.settings import Settings
from core.engine.events import Account, Platform
from core.engine.executor import Bench
from core.engine.queue import WorkKind
from core.engine.turn import Turn
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.recording import record
from core.sync.logins import new_password
from storage.features.sync.session import SYNCS
from storage.tables.engine import WORK
from storage.tables.memory import MEMORY
from tests.standins.anki import Anki, Need
from tests.standins.telegram import Telegram

REVIEWS_A_CARD, REVIEWS_A_SYNC, ROUNDS = 5, 200, 7
BYSTANDERS, TARGET_MS = 4, 250
DAY = 86_400


def cpu_seconds(pid: int) -> float:
    """Its own to the nanosecond, and that of its children that have ended."""
    children = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    own = time.clock_gettime(~pid << 3 | 2)  # Linux's id for a process's CPU clock
    return own + sum(map(int, children)) / os.sysconf("SC_CLK_TCK")


def studied(path: Path, notes: int) -> None:
    """A collection whose every card has been reviewed five times."""
    path.parent.mkdir(parents=True)
    with closing(anki_collection(path, notes)) as collection:
        database: Any = collection.db
        now = int(time.time())
        for step in range(REVIEWS_A_CARD):
            database.execute(
                "INSERT INTO revlog SELECT ? + 100 * row_number() OVER (ORDER BY id), id, 0,"
                " 2 + id % 3, 60, 60, 500, 3000 + id % 7919, ? FROM cards",
                1000 * (now - 60 * DAY * (REVIEWS_A_CARD - step)),
                min(step, 1),
            )
        state = '{"s":61.5,"d":5.2,"dr":0.9,"decay":0.154,"lrt":%d}'
        database.execute(
            "UPDATE cards SET type = 2, queue = 2, due = id % 60, ivl = 60, reps = ?, data ="
            " printf(?, (SELECT max(id) / 1000 FROM revlog WHERE cid = cards.id))",
            REVIEWS_A_CARD,
            state,
        )


@dataclass
class Side:
    """A server with two devices of one learner. `idle` waits until its jobs are done."""

    pid: int
    desk: Anki
    phone: Anki
    idle: Callable[[], Any]
    chat: Bench | None = None

    async def cost(self, call: Callable[[], object]) -> tuple[float, float]:
        """CPU seconds until the client has its answer, and until the server is idle again."""
        before = cpu_seconds(self.pid)
        assert await asyncio.to_thread(call) in (None, Need.NOTHING)
        answered = cpu_seconds(self.pid)
        await self.idle()
        return answered - before, cpu_seconds(self.pid) - before

    async def upload(self) -> tuple[float, float]:
        await asyncio.to_thread(self.desk.normal_sync)
        await self.idle()
        return await self.cost(partial(self.desk.full_sync, True))

    async def syncs(self) -> list[float]:
        """The medians of a sync up, of the same with its mapping, and of a sync down."""
        await asyncio.to_thread(self.phone.full_sync, False)
        cards, rounds = iter(Random(2).sample(self.desk.card_ids, ROUNDS * REVIEWS_A_SYNC)), []
        for _ in range(ROUNDS):
            for _ in range(REVIEWS_A_SYNC):
                self.desk.answer(next(cards))
            up = await self.cost(self.desk.normal_sync)
            rounds.append((*up, (await self.cost(self.phone.normal_sync))[0]))
        return [statistics.median(column) for column in zip(*rounds, strict=True)]

    async def from_chat(self) -> float:
        """The median of a sync that takes the chat's reviews, which must be mapped on the way."""
        assert self.chat
        theirs = select(MEMORY.c.card_id).filter_by(learner_id=self.chat.learner_id)
        ids = await self.chat.read(lambda turn: turn.use(SYNCS).sql.scalars(theirs))
        cards, rounds = iter(Random(3).sample(ids, ROUNDS * REVIEWS_A_SYNC)), []
        for _ in range(ROUNDS):
            await self.chat.write(partial(answer_all, list(islice(cards, REVIEWS_A_SYNC))))
            before = self.phone.col.db.scalar("SELECT count(*) FROM revlog")
            rounds.append((await self.cost(self.phone.normal_sync))[1])
            assert (
                self.phone.col.db.scalar("SELECT count(*) FROM revlog") == before + REVIEWS_A_SYNC
            )
        return statistics.median(rounds)


def answer_all(card_ids: list[int], turn: Turn) -> None:
    for card_id in card_ids:
        card = turn.use(CARDS).studied(turn.learner_id, card_id)
        assert card
        record(turn, learner_of(turn), card, Answer(Quality.CORRECT, Rating.GOOD, millis=6000))


@asynccontextmanager
async def devices(
    folder: Path, notes: int, url: str, login: tuple[str, str]
) -> AsyncIterator[tuple[Anki, Anki]]:
    studied(folder / "desk" / "c.anki2", notes)
    desk, phone = (Anki(folder / name / "c.anki2", url) for name in ("desk", "phone"))
    with closing(desk.col), closing(phone.col):
        for device in (desk, phone):
            await asyncio.to_thread(device.log_in, *login)
        yield desk, phone


@asynccontextmanager
async def ankis(folder: Path, notes: int) -> AsyncIterator[Side]:
    port = free_port()
    own = {"SYNC_HOST": "127.0.0.1", "SYNC_PORT": str(port), "SYNC_BASE": str(folder / "base")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "anki.syncserver"),
        env=os.environ | own | {"SYNC_USER1": "a:b", "RUST_LOG": "error"},
    )
    try:
        while process.returncode is None:
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", port))[1].close()
                break
            await asyncio.sleep(0.1)
        async with devices(folder / "anki", notes, f"http://127.0.0.1:{port}/", ("a", "b")) as pair:
            yield Side(process.pid, *pair, partial(asyncio.sleep, 0))
    finally:
        process.kill()
        await process.wait()


@asynccontextmanager
async def ours(app: App, server: Server, url: str, notes: int) -> AsyncIterator[Side]:
    learner_id = await app.engine.learner_of(Account(Platform.TELEGRAM, str(notes)))
    bench = Bench(app.engine, learner_id)
    login = await bench.write(new_password)
    jobs = select(WORK.c.id).filter_by(learner_id=learner_id, kind=WorkKind.JOB)

    async def idle() -> None:
        while await app.database.read(lambda sql: sql.first(jobs)):  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async with devices(app.settings.data_dir / str(notes), notes, url, login) as pair:
        yield Side(server.pid, *pair, idle, bench)


async def presses_during(work: asyncio.Task[Any], phones: list[TelegramPhone]) -> list[float]:
    waits: list[float] = []

    async def press(phone: TelegramPhone) -> None:
        while not (await asyncio.wait([work], timeout=0.5))[0]:
            started = time.perf_counter()
            await study(phone)
            waits.append(1000 * (time.perf_counter() - started - phone.network_seconds))

    await asyncio.gather(*map(press, phones))
    return waits


def compare(what: str, seconds: float, base: float, at_most: float, targets: Targets) -> None:
    ratio = targets.ratio(seconds / base, at_most)
    print(f"{what}: {1000 * seconds:,.0f} ms against {1000 * base:,.0f} ms = {ratio}", flush=True)


async def measure(folder: Path, notes: int, tenfold: bool, targets: Targets) -> None:
    async with ankis(folder, notes) as side:
        their_upload, (their_up, _, their_down) = (await side.upload())[0], await side.syncs()
    settings, port = Settings(data_dir=folder, database_url=None), free_port()
    url = f"http://127.0.0.1:{port}/"
    async with Telegram(check_spec=False, delays=True) as telegram, open_app(settings) as app:
        phones = [TelegramPhone(telegram.person()) for _ in range(BYSTANDERS)]
        await give_cards(app.engine, phones, 1000)
        own = {"LOREBOUND_SYNC_PORT": str(port), "LOREBOUND_QUOTA_MB": "5000"}
        async with Server(settings, telegram.environment | own) as server:
            await server.ready()
            async with ours(app, server, url, notes) as side:
                upload, whole = await side.upload()
                compare("A full upload", upload, their_upload, 4, targets)
                print(f"With its reading and mapping: {whole:.1f} s", flush=True)
                (up, mapped, down), chat = await side.syncs(), await side.from_chat()
            compare("A sync up, before mapping", up, their_up, 3, targets)
            compare("A sync down", down, their_down, 3, targets)
            print(f"With mapping: {1000 * mapped:,.0f} ms up, {1000 * chat:,.0f} ms from the chat")
            if not tenfold:
                return
            async with ours(app, server, url, 10 * notes) as side:
                uploading = asyncio.create_task(side.upload())
                waits = await presses_during(uploading, phones)
                p99 = statistics.quantiles(waits, n=100)[-1]
                print(
                    f"Tenfold upload, read and mapped: {(await uploading)[1]:.0f} s. Of "
                    f"{len(waits):,} presses meanwhile: p99 {p99:.0f} ms, worst {max(waits):.0f} ms"
                    f" (target under {TARGET_MS} ms: {targets.verdict(p99 < TARGET_MS)})",
                    flush=True,
                )
                _, large_mapped, large_down = await side.syncs()
                large_chat = await side.from_chat()
            compare("Tenfold, a sync up with mapping", large_mapped, mapped, 1.5, targets)
            compare("Tenfold, a sync down", large_down, down, 1.5, targets)
            compare("Tenfold, a sync from the chat", large_chat, chat, 1.5, targets)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--notes", type=int, default=20_000)
    parser.add_argument("--no-tenfold", action="store_true")
    arguments, targets = parser.parse_args(), Targets()
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), arguments.notes, not arguments.no_tenfold, targets))
    return targets.status


if __name__ == "__main__":
    sys.exit(main())
