"""Learners who are there before the bot starts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from benchmarks.rig.phones import Phone
from core.engine.engine import Engine
from core.engine.executor import Bench
from core.engine.turn import Turn
from core.study.cards.card import Owner
from core.study.cards.store import CARDS
from core.study.people.learners import LEARNERS, learner_of
from tests.core.reminders.crowd import enrol, notes


async def bench_of(engine: Engine, phone: Phone) -> Bench:
    return Bench(engine, await engine.learner_of(phone.account))


async def give_cards(engine: Engine, phones: Iterable[Phone], cards: int, a_day: int = 0) -> None:
    """Plain cards with no learning steps and no daily limit, so that each is asked exactly once."""
    deck = notes(cards)

    def give(turn: Turn) -> None:
        turn.use(CARDS).add(Owner(turn.learner_id), deck, turn.now)
        learner = learner_of(turn)
        policy = replace(learner.settings.policy, learning_steps=())
        limits = dict.fromkeys(("new_per_day", "reviews_per_day"), a_day or cards)
        settings = replace(learner.settings, policy=policy, styles=False, **limits)
        turn.use(LEARNERS).save(replace(learner, settings=settings))

    for phone in phones:
        await (await bench_of(engine, phone)).write(give)


async def remind_at(engine: Engine, phones: Sequence[Phone], moment: datetime) -> None:
    """Each gets a card, and a reminder in that minute."""
    clock, engine.clock = engine.clock, lambda: moment
    try:
        await enrol(engine, [phone.account for phone in phones])
    finally:
        engine.clock = clock
