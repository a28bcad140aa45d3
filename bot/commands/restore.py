"""`lorebound restore`."""

import argparse
from pathlib import Path

from bot.commands import Subcommands
from bot.settings import Settings


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("restore", help="bring a backup back, into either database")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--force", action="store_true", help="replace the data that is there")
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from storage.backups.manual import restore
    from storage.db.database import connect

    settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    database = connect(settings.database)
    try:
        former = await restore(database, arguments.file, settings.data_dir, force=arguments.force)
    finally:
        await database.close()
    print(f"Restored from {arguments.file}.")
    if former:
        print(f"What was there before is in {former}.")
