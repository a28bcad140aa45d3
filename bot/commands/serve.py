"""`lorebound serve`."""

import argparse

from bot.commands import Subcommands
from bot.settings import Settings


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser(
        "serve",
        help="run the bot on every platform that has a token, and Anki sync",
    )
    parser.add_argument(
        "--role",
        choices=("telegram", "discord", "worker", "sync"),
        help="be one of several processes on PostgreSQL",
    )
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> int:
    from bot.serving.server import serve

    return await serve(settings, arguments.role)
