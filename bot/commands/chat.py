"""`lorebound chat`."""

import argparse
import sys

from bot.commands import Subcommands
from bot.settings import Settings, load
from core.engine.events import TERMINAL_ACCOUNT, Platform
from core.engine.language import ENGLISH


def declare(subcommands: Subcommands) -> argparse.ArgumentParser:
    return subcommands.add_parser("chat", help="study in the terminal")


async def run(_arguments: argparse.Namespace, settings: Settings) -> None:
    from bot.adapters.terminal.conversation import Conversation
    from bot.adapters.terminal.piped import Piped
    from bot.app import open_app
    from bot.serving.maintenance import Upkeep, UpkeepSettings
    from bot.work.worker import Worker
    from core.admin.policy import OperatorPolicy
    from core.engine.work import Lane

    at_keyboard = sys.stdin.isatty() and sys.stdout.isatty()
    if not at_keyboard:  # a script presses buttons by their English labels
        settings = settings.model_copy(update={"language": ENGLISH})
    async with open_app(settings) as app:
        if at_keyboard:
            from bot.adapters.terminal.interactive import Interactive

            front: Interactive | Piped = Interactive(app.engine.menu)
        else:
            front = Piped()
        conversation = Conversation(app.engine, front, settings.data_dir / "files")
        learner_id = await app.engine.learner_of(TERMINAL_ACCOUNT)
        # A script waits for all work after each line, so nothing is written ahead for it.
        lanes = [lane for lane in Lane if lane is not Lane.AHEAD or at_keyboard]
        couriers = {Platform.TERMINAL.value: conversation}
        async with Worker(app.engine, couriers, learner_id, lanes) as worker:

            async def settled() -> None:
                worker.learner_id = await app.engine.learner_of(TERMINAL_ACCOUNT)  # /link moves it
                if not at_keyboard:
                    await worker.settled()

            await front.run(conversation, settled)
        if at_keyboard:  # whoever studies only here runs no server to do this
            await Upkeep(app, load(UpkeepSettings), OperatorPolicy()).look_round({})
