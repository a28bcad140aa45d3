"""`lorebound gradebook`."""

import argparse
from pathlib import Path

from bot.commands import Subcommands
from bot.commands.accounts import account
from bot.settings import Settings
from core.engine.errors import Refusal
from core.engine.events import Place
from core.engine.text import count


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("gradebook", help="write a class's grades to a CSV file")
    parser.add_argument("file", type=Path, metavar="FILE", help="ending in .csv")
    parser.add_argument(
        "--for",
        dest="group",
        type=account,
        required=True,
        metavar="PLATFORM:ID",
        help="the class: telegram:-CHAT_ID or discord:SERVER_ID",
    )
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from bot.app import open_app
    from bot.formats.export.gradebook import gradebook_csv
    from core.classes.gradebook.files import table_of
    from core.classes.gradebook.report import Grades, Sheet
    from core.engine.turn import Turn
    from core.study.people.groups import GROUPS

    path, named = arguments.file.expanduser(), arguments.group
    if path.suffix.lower() != ".csv":
        raise Refusal("The file's name should end in .csv. Nothing was written.")
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"{path} is a folder, or in one that does not exist. Nothing was written.")

    def read(turn: Turn) -> Sheet:
        group = turn.use(GROUPS).find(Place(named.platform, named.id, named.id))
        if group is None:
            raise Refusal(
                f"There is no group {named} here. A Telegram chat's id begins with a minus, and "
                "/admin lists the groups. Nothing was written."
            )
        if not group.is_class:
            raise Refusal(
                f"{named} is a club, which has no gradebook. An admin makes it a class with "
                "/group kind class. Nothing was written."
            )
        return Grades(group, turn).sheet()

    async with open_app(settings) as app:
        sheet = await app.engine.read(read)
    path.touch(0o600)  # grades are for its owner alone
    path.write_bytes(gradebook_csv(table_of(sheet)))
    members, works = len(sheet.records), count(len(sheet.works), "piece of work", "pieces of work")
    print(f"Wrote {path}: {count(members, 'member')}, {works}.")
