"""`lorebound export`."""

import argparse
from pathlib import Path

from bot.commands import Subcommands
from bot.commands.accounts import add_for_option
from bot.settings import Settings
from core.engine.errors import Refusal
from core.library.exporting.order import FileKind, Order, remarks


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    parser = subcommands.add_parser("export", help="write cards and progress to a file")
    parser.add_argument("file", type=Path, metavar="FILE", help="ending in .apkg, .csv or .json")
    parser.add_argument("--deck", metavar="NAME", help="only this deck and its subdecks")
    parser.add_argument("--no-media", action="store_true", help="leave out pictures and sound")
    add_for_option(parser)
    return parser


async def run(arguments: argparse.Namespace, settings: Settings) -> None:
    from bot.app import open_app
    from bot.work.exporting import export_to
    from core.engine.executor import Bench
    from core.study.cards.selection import find_deck
    from core.study.cards.store import decks_of

    path, kind = _target(arguments.file)
    async with open_app(settings) as app:
        bench = Bench(app.engine, await app.engine.learner_of(arguments.account))
        deck_ids = None
        if arguments.deck:
            decks = await bench.read(decks_of)
            chosen = find_deck(arguments.deck, decks)
            deck_ids = tuple(deck.id for deck in chosen.tree_in(decks))
        order = Order(kind, deck_ids, with_media=not arguments.no_media)
        tally = await export_to(path, order, bench, settings)
    print(f"Wrote {path}: {tally}.", *remarks(order, tally), sep="\n")


def _target(typed: Path) -> tuple[Path, FileKind]:
    path = typed.expanduser()
    try:
        kind = FileKind(path.suffix[1:].lower())
    except ValueError:
        raise Refusal(
            "The file's name should end in .apkg (for Anki), .csv (for a spreadsheet) "
            "or .json (everything). Nothing was written."
        ) from None
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(f"{path} is a folder, or in one that does not exist. Nothing was written.")
    return path, kind
