"""`lorebound import`."""

import argparse
import json
import sys
from pathlib import Path

from bot.commands import Subcommands
from bot.commands.accounts import add_for_option
from bot.settings import Settings
from core.engine.errors import Refusal
from core.engine.events import TERMINAL_ACCOUNT, Account, Place, Platform
from core.study.cards.file_layout import Layout, Purpose

_COUNTS = ("cards", "updated", "duplicates", "reviews", "media", "chapters")
_LISTED = 20


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("import", help="import a deck, a reading or an export")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    add_for_option(parser)
    parser.add_argument("--group", action="store_true", help="the ID is a server's or a group's")
    parser.add_argument(
        "--as",
        dest="purpose",
        type=Purpose,
        choices=list(Purpose),
        help="overrule what the content suggests",
    )
    parser.add_argument("--deck", metavar="NAME", help="the deck that takes the cards")
    parser.add_argument(
        "--likelier", action="store_true", help="take the other reading that a warning offers"
    )
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from bot.app import open_app
    from bot.work.importing.running import Importer
    from core.engine.executor import Bench
    from core.library.importing.views import tally
    from core.study.cards.card import Owner
    from core.study.people.groups import GROUPS

    arguments.file.open("rb").close()  # a missing file is named before anything is created
    place = _group(arguments.account, declared=arguments.group)
    async with open_app(settings) as app:
        bench = Bench(app.engine, None if place else await app.engine.learner_of(arguments.account))
        owner = Owner(bench.learner_id)
        if place:
            owner = Owner(
                group_id=await bench.write(lambda turn: turn.use(GROUPS).ensure(place).id)
            )
        layout = Layout(
            purpose=arguments.purpose,
            deck=arguments.deck,
            likelier=getattr(arguments, "likelier", False),
        )
        report = await Importer(settings).store_file(arguments.file, layout, owner, bench)

    sys.stderr.writelines(f"Warning: {warning}\n" for warning in report.warnings)
    if report.likelier:
        advice = "For that, undo this import from /import in chat, and add --likelier."
        sys.stderr.write(f"{report.likelier}\n{advice}\n")
    if arguments.json:
        counts = {name: getattr(report, name) for name in _COUNTS}
        print(json.dumps(counts | {"skipped": [entry._asdict() for entry in report.skipped]}))
        sys.stderr.writelines(f"{notice}\n" for notice in report.notices)
        return
    print(f"{report.title}: {', '.join(tally(report, done=True)) or 'nothing new'}.")
    for where, reason in report.skipped[:_LISTED]:
        print(f"  {where}: {reason}")
    if report.left_out > _LISTED:
        print(f"  --json lists the other {report.left_out - _LISTED:,}.")
    for notice in report.notices:
        print(notice)


def _group(account: Account, *, declared: bool) -> Place | None:
    """The group that `--for` names, if any.

    Telegram's ids are negative; Discord needs `--group`.
    """
    if declared and account == TERMINAL_ACCOUNT:
        raise Refusal("--group needs --for discord:SERVER_ID or --for telegram:-CHAT_ID.")
    if declared or (account.platform is Platform.TELEGRAM and account.id.startswith("-")):
        return Place(account.platform, account.id, group=account.id)
    return None
