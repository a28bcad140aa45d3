"""Learners with reminders, and time that passes one piece of work at a time."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from bot.work.worker import LEASE
from core.engine.events import Platform
from core.engine.executor import perform
from core.engine.text import plain
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.recording import record
from core.study.time.study_days import zone_named
from storage.engine.work import SqlWork
from storage.tables.engine import WORK

SNOOZE = "Snooze 1 hour"

_FIRST = select(WORK.c.lane, WORK.c.due).order_by(WORK.c.due).limit(1)


def words(number):
    return {f"word {n}": f"meaning {n}" for n in range(number)}


def local(stamp, zone="UTC"):
    return datetime.fromisoformat(stamp).replace(tzinfo=zone_named(zone))


async def opt_in(person, when="18:30", zone="UTC", cards=3, only=None):
    ids = await person.has_cards(words(cards)) if cards else []
    await person.send(f"/timezone {zone}")
    await person.send(f"/remind {when}")
    for kind in {"review", "journal", "weekly"} - {only} if only else ():
        await person.send(f"/remind {kind} off")
    return ids


async def answer(person, *card_ids, rating=Rating.EASY):
    """Review cards with no conversation."""
    given = Answer(Quality.WRONG if rating is Rating.AGAIN else Quality.CORRECT, rating)

    def review(turn):
        learner = learner_of(turn)
        for card_id in card_ids:
            record(turn, learner, turn.use(CARDS).studied(learner.id, card_id), given)

    await person.turn(review)


async def run(world, until=None, **span):
    """Keep the bot up until then. Gives each delivery of that time, with its moment."""
    until, sent = (until or world.clock.now + timedelta(**span)).astimezone(UTC), []
    couriers = dict.fromkeys(Platform, world)

    def claim_next(sql):
        if (first := sql.first(_FIRST)) is None or first.due > max(until, world.clock.now):
            return None
        now = world.clock.now = max(world.clock.now, first.due)
        return SqlWork(sql).claim(first.lane, now, now + LEASE, 1, None)[0]

    while work := await world.database.write(claim_next):
        before = len(world.deliveries)
        await perform(work, world.engine, couriers)
        sent += [(world.clock.now, delivery) for delivery in world.deliveries[before:]]
    world.clock.now = max(world.clock.now, until)
    return sent


def stamps(sent, zone="UTC", form="%a %H:%M"):
    return [moment.astimezone(zone_named(zone)).strftime(form) for moment, _ in sent]


def texts(sent):
    return [plain(delivery.screen.text) for _, delivery in sent]


def kind_of(delivery):
    return next(b.action.args for b in delivery.screen.buttons() if b.label == SNOOZE)
