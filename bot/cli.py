"""The `lorebound` command."""

import argparse
import asyncio
import sys
from collections.abc import Sequence

from bot import __version__
from bot.commands import (
    backup,
    chat,
    doctor,
    exam,
    export,
    gradebook,
    importing,
    restore,
    serve,
    sync_login,
)
from bot.diagnostics import logs
from bot.settings import Settings, load
from core.engine.errors import Refusal, Unavailable

INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="lorebound",
        description="A study bot for Discord, Telegram and the terminal.",
        epilog="With no command it serves the bots if a token is set, and otherwise chats here.",
    )
    top.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subcommands = top.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for command in (
        serve,
        chat,
        importing,
        export,
        exam,
        gradebook,
        sync_login,
        doctor,
        backup,
        restore,
    ):
        command.declare(subcommands).set_defaults(run=command.run)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    try:
        settings = load(Settings)
        if arguments.command is None:
            arguments = parser().parse_args(["serve" if settings.has_token else "chat"])
        logs.configure(settings, serving=arguments.command == "serve")
        return int(asyncio.run(arguments.run(arguments, settings)) or 0)
    except (Refusal, Unavailable) as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        return 0
    except OSError as error:
        print(f"{error.filename or 'A file'}: {error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    return 1
