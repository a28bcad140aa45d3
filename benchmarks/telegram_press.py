"""CPU for a whole Telegram press, beside a default python-telegram-bot that only answers and edits.

    python -m benchmarks.telegram_press [--rounds 3]

Each bot is a process of its own, and the stand-in's CPU is not counted. Ours is `lorebound serve`
on SQLite with durability on. 32 learners press "Show answer" and "Knew it" in turn, so half of the
presses store a review. Only ours meets the stand-in's delays, since the default bot takes one
update at a time and would need five minutes.
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from benchmarks.rig.targets import Targets

LEARNERS = 32
CARDS = 500
WARM_UP_CARDS = 2
MEASURED_CARDS = 12
TARGET = 0.8
ROOT = Path(__file__).resolve().parents[1]
LABELS = ("Show answer", "Knew it", "Partly", "Missed")


def run_default_bot() -> None:
    from telegram import InlineKeyboardButton, InlineKeyboardMarkup
    from telegram.ext import Application, CallbackQueryHandler, CommandHandler

    def buttons() -> InlineKeyboardMarkup:
        row = [InlineKeyboardButton(label, callback_data=label) for label in LABELS]
        return InlineKeyboardMarkup([row])

    async def begin(update: Any, _: object) -> None:
        await update.message.reply_text("Card", reply_markup=buttons())

    async def pressed(update: Any, _: object) -> None:
        query = update.callback_query
        await query.answer()
        await query.edit_message_text(f"Card {update.update_id}", reply_markup=buttons())

    builder = Application.builder().token(os.environ["LOREBOUND_TELEGRAM_TOKEN"])
    application = builder.base_url(os.environ["LOREBOUND_TELEGRAM_API_URL"] + "/bot").build()
    application.add_handlers([CommandHandler("review", begin), CallbackQueryHandler(pressed)])
    application.run_polling()


def run_lorebound() -> None:
    from bot.cli import main

    main(["serve"])


BOTS = {"default": run_default_bot, "lorebound": run_lorebound}


def report_cpu_when_asked() -> None:
    while os.read(sys.stdin.fileno(), 1):
        print("cpu", time.process_time(), flush=True)


async def cpu_seconds(process: Any) -> float:
    process.stdin.write(b"?")
    async for line in process.stdout:
        if line.startswith(b"cpu "):
            return float(line.split()[1])
    raise SystemExit("The bot stopped before it was measured.")


async def give_cards(folder: str, user_ids: list[int]) -> None:
    from bot.app import open_app
    from bot.settings import Settings
    from core.engine.events import Account, Platform
    from core.engine.executor import Bench
    from core.study.cards.card import Content, Owner
    from core.study.cards.drafts import CardDraft, NoteDraft
    from core.study.cards.store import CARDS as STORE

    contents = (Content.basic(f"What is word {n}?", f"Meaning {n}") for n in range(CARDS))
    notes = [NoteDraft((CardDraft("Words", content),)) for content in contents]
    async with open_app(Settings(data_dir=Path(folder), database_url=None)) as app:
        for user_id in user_ids:
            learner = await app.engine.learner_of(Account(Platform.TELEGRAM, str(user_id)))
            await Bench(app.engine, learner).write(
                lambda turn: turn.use(STORE).add(Owner(turn.learner_id), notes, turn.now)
            )


async def study(learner: Any, cards: int) -> None:
    for label in LABELS[:2] * cards:
        await learner.press(label)


async def milliseconds_a_press(name: str) -> float:
    from tests.standins.telegram import Telegram

    with tempfile.TemporaryDirectory() as folder:
        async with Telegram(check_spec=False, delays=name == "lorebound") as telegram:
            learners = [telegram.person() for _ in range(LEARNERS)]
            if name == "lorebound":
                await give_cards(folder, [learner.id for learner in learners])
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "benchmarks.telegram_press", "--be", name),
                cwd=folder,  # away from any .env with real tokens
                env={key: value for key, value in os.environ.items() if "LOREBOUND" not in key}
                | telegram.environment
                | {"LOREBOUND_DATA_DIR": folder, "PYTHONPATH": str(ROOT), "no_proxy": "127.0.0.1"},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
            )
            try:
                await asyncio.gather(*(learner.send("/review") for learner in learners))
                await asyncio.gather(*(study(learner, WARM_UP_CARDS) for learner in learners))
                before = await cpu_seconds(process)
                await asyncio.gather(*(study(learner, MEASURED_CARDS) for learner in learners))
                spent = await cpu_seconds(process) - before
            finally:
                process.kill()
                await process.wait()
    return 1000 * spent / (LEARNERS * MEASURED_CARDS * 2)


async def compare(rounds: int) -> int:
    runs = [[await milliseconds_a_press(name) for name in BOTS] for _ in range(rounds)]
    default, ours = map(statistics.median, zip(*runs, strict=True))
    targets = Targets()
    print(
        f"Telegram press, {LEARNERS} learners: {ours:.2f} ms of CPU against {default:.2f} ms"
        f" for a default bot = {targets.ratio(ours / default, TARGET)}"
    )
    return targets.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--be", choices=BOTS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.be:
        threading.Thread(target=report_cpu_when_asked, daemon=True).start()
        BOTS[arguments.be]()
    else:
        sys.exit(asyncio.run(compare(arguments.rounds)))


if __name__ == "__main__":
    main()
