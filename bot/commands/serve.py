"""`lorebound serve`."""

import argparse

from bot.commands import Subcommands
from bot.settings import Settings


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    return subcommands.add_parser("serve", help="run the bot on every platform that has a token")


async def run(_arguments: argparse.Namespace, settings: Settings) -> int:
    from bot.server import serve

    return await serve(settings)
