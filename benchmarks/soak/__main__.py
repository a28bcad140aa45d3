"""Kill a real `lorebound serve` again and again under use, then check what it kept.

    python -m benchmarks.soak [--kills 200] [--database sqlite|postgres|both]

The status is 1 if anything confirmed was lost, anything was applied or sent twice, or a
conversation could not go on. docs/reference/speed.md has the method.
"""

import argparse
import asyncio
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.soak.run import Soak

DATABASES = ("sqlite", "postgres")


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))


async def run(soak: Soak) -> None:
    await soak.run()
    print(
        f"\n{soak.name}: {'FAILED' if soak.findings else 'passed'}",
        f"faults: {listed(soak.faults)}",
        f"confirmed: {listed(soak.confirmed)}",
        f"exams: {listed(soak.exams)}",
        f"reminders: {listed(soak.reminders)}",
        f"polls: {listed(soak.polls)}",
        *soak.findings,
        sep="\n  ",
        flush=True,
    )


async def side_by_side(soaks: list[Soak]) -> None:
    await asyncio.gather(*map(run, soaks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="on each database")
    parser.add_argument("--database", choices=(*DATABASES, "both"), default="both")
    parser.add_argument("--minutes", type=int, default=60, help="stop killing after this long")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--keep", action="store_true", help="keep the logs of a run that passes")
    given = parser.parse_args()
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "127.0.0.1"  # for Anki
    folder = Path(tempfile.mkdtemp(prefix="lorebound-soak."))
    print(f"Seed {given.seed}. The bot's logs are in {folder}.", flush=True)
    soaks = [
        Soak(name, folder / name, given.kills, given.minutes, given.seed)
        for name in DATABASES
        if given.database in (name, "both")
    ]
    asyncio.run(side_by_side(soaks))
    failed = any(soak.findings for soak in soaks)
    if not failed and not given.keep:
        shutil.rmtree(folder)
    sys.exit(failed)


if __name__ == "__main__":
    main()
