"""`lorebound sync-login`."""

import argparse
import json

from bot.commands import Subcommands
from bot.commands.accounts import add_for_option
from bot.settings import Settings, load
from core.engine.errors import Refusal


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser(
        "sync-login", help="make a new password for syncing with Anki, in place of the last"
    )
    parser.add_argument("--json", action="store_true", help="print url, username and password")
    add_for_option(parser)
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from bot.app import open_app
    from bot.wiring.sync import SyncSettings
    from core.engine.executor import Bench
    from core.sync.logins import new_password

    if not (url := load(SyncSettings).address):
        raise Refusal("Sync with Anki is off. Set LOREBOUND_SYNC_PORT, as for `lorebound serve`.")
    async with open_app(settings) as app:
        bench = Bench(app.engine, await app.engine.learner_of(arguments.account))
        username, password = await bench.write(new_password)
    if arguments.json:
        print(json.dumps({"url": url, "username": username, "password": password}))
    else:
        print(f"Address:   {url}\nUser name: {username}\nPassword:  {password}")
        print("It is shown only now. A device that had the last password must log in again.")
