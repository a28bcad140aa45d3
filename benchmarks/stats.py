"""`/stats` over 200,000 reviews, beside Anki's graphs over the same reviews."""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

from sqlalchemy import select

from benchmarks.collection import anki_collection, fill
from benchmarks.rig.targets import Targets
from bot.app import open_app
from bot.settings import Settings
from core.engine.events import TERMINAL_ACCOUNT
from core.engine.executor import Bench
from core.progress import views
from core.progress.report import report
from core.study.cards.selection import Selection
from storage.tables.memory import REVIEW

CARDS, REVIEWS_EACH, RUNS = 20_000, 10, 9


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with open_app(Settings(data_dir=Path(folder), database_url=None)) as app:
            learner_id = await app.engine.learner_of(TERMINAL_ACCOUNT)
            await fill(app, learner_id, CARDS, REVIEWS_EACH)
            log = await app.database.read(
                lambda sql: sql.all(select(REVIEW.c.at, REVIEW.c.card_id, REVIEW.c.rating))
            )
            collection = anki_collection(Path(folder) / "anki.anki2", CARDS)
            assert collection.db
            ids = collection.db.list("select id from cards")
            collection.db.execute("begin")
            collection.db.executemany(
                "insert into revlog values (?, ?, 0, ?, 10, 5, 2500, 6000, 1)",
                [
                    (int(at.timestamp() * 1000) + n, ids[card - 1], rating)
                    for n, (at, card, rating) in enumerate(log)
                ],
            )
            collection.db.execute("commit")
            ours, theirs, bench = [], [], Bench(app.engine, learner_id)
            for _ in range(RUNS):
                started = time.perf_counter()
                views.stats(await bench.read(lambda turn: report(Selection(), turn)))
                between = time.perf_counter()
                collection._backend.graphs(search="", days=0)
                ours.append(between - started)
                theirs.append(time.perf_counter() - between)
            collection.close()
    mine, anki = statistics.median(ours) * 1000, statistics.median(theirs) * 1000
    targets = Targets()
    print(
        f"/stats over {len(log):,} reviews: {mine:.0f} ms against {anki:.0f} ms for Anki's graphs"
        f" = {targets.ratio(mine / anki, 1)}"
    )
    return targets.status


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
