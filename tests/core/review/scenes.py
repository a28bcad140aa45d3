"""Setting a scene for a sitting, and playing it."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from core.study.cards.card import Owner
from core.study.cards.store import CARDS, DECKS
from core.study.game.ledger import LEDGER, XpKind
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks
from storage.tables.memory import MEMORY, REVIEW

RIGHT = ("Knew it", "Decent", "Strong")


def words(number):
    return {f"front{n}.": f"back{n}." for n in range(number)}


async def has_due_cards(person, cards, deck="Words", options=None, stability=5.0, **marks):
    """Cards in review that are due today. `options` are the deck's."""
    if options:
        await person.turn(lambda t: t.use(DECKS).ensure(Owner(t.learner_id), deck, options))
    ids = await person.has_cards(cards, deck)

    def age(turn):
        then = turn.now - timedelta(stability)
        dates = (turn.now, turn.now.date(), then, then.date())
        schedule = Schedule(Phase.REVIEW, 0, stability, 5.0, *dates, reps=3)
        for card_id in ids:
            studied = turn.use(CARDS).studied(turn.learner_id, card_id)
            memory = replace(studied.memory, schedule=schedule, marks=Marks(**marks))
            turn.use(CARDS).save_memory(turn.learner_id, studied.card, memory)

    await person.turn(age)
    return ids


async def rate(person, *labels):
    """Show the answer, and press whichever of the labels this style offers."""
    await person.press("Show answer")
    await person.press(next(label for label in labels if label in person.labels))


async def play(person, *labels):
    while "Show answer" in person.labels:
        await rate(person, *labels)


async def reviews(world):
    return await world.rows(select(REVIEW).where(~REVIEW.c.voided).order_by(REVIEW.c.id))


async def memories(world):
    return await world.rows(select(MEMORY).order_by(MEMORY.c.card_id))


async def xp(person, kind=XpKind.COMBAT):
    return await person.turn(lambda turn: turn.use(LEDGER).total(turn.learner_id, kind))
