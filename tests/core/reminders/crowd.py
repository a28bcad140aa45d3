"""Many learners whose reminder is due in this very minute, and a real server to send them."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta

from core.engine.events import Sender
from core.engine.store import CONVERSATIONS
from core.reminders.alarm import replan
from core.reminders.choices import CHOICES, Choices, Kind, read_quiet
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.people.learners import LEARNERS, learner_of
from core.study.time.clock_times import Timetable
from tests.samples import ROOT

BATCH = 200


def notes(number):
    contents = (Content.basic(f"word {n}", f"meaning {n}") for n in range(number))
    return [NoteDraft((CardDraft("Words", content),)) for content in contents]


async def enrol(engine, accounts, cards=1, reminded=True):
    minute = engine.clock().replace(second=0, microsecond=0)
    kinds = frozenset([Kind.REVIEW] if reminded else [])
    choices, deck = (
        Choices(kinds, Timetable((minute.time(),)), quiet=read_quiet("off")),
        notes(cards),
    )

    def add(turn, batch):
        turn.now = minute - timedelta(hours=1)
        for account in batch:
            turn.acting_for, _ = turn.use(CONVERSATIONS).identify(Sender(account), "", turn.now)
            turn.use(CARDS).add(Owner(turn.learner_id), deck, turn.now)
            learner = learner_of(turn)
            turn.use(LEARNERS).save(
                replace(learner, settings=replace(learner.settings, zone="UTC"))
            )
            CHOICES.set(turn, choices)
            replan(turn)

    for at in range(0, len(accounts), BATCH):
        await engine.write(lambda turn, at=at: add(turn, accounts[at : at + BATCH]))


@asynccontextmanager
async def serving(settings, *standins):
    """`lorebound serve` with the stand-ins as its only platforms. It ends by `kill -9`."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("LOREBOUND", "OPENAI"))}
    environment |= {"PYTHONPATH": str(ROOT), "no_proxy": "127.0.0.1"}
    environment |= {"LOREBOUND_DATA_DIR": str(settings.data_dir)}
    environment |= {"LOREBOUND_DATABASE_URL": settings.database}
    for standin in standins:
        environment |= standin.environment
    settings.data_dir.mkdir(exist_ok=True)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "serve"),
        cwd=settings.data_dir,  # away from any .env with real tokens
        env=environment,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
