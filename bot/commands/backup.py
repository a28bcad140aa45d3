"""`lorebound backup`."""

import argparse
from pathlib import Path

from bot.commands import Subcommands
from bot.settings import Settings


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("backup", help="copy the whole database, even while it runs")
    parser.add_argument("file", type=Path, metavar="FILE")
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from storage.backups.manual import back_up
    from storage.db.database import connect

    database = connect(settings.database)
    try:
        await back_up(database, arguments.file)
    finally:
        await database.close()
    print(f"Backed up to {arguments.file} ({arguments.file.stat().st_size / 2**20:,.1f} MB).")
