"""Made-up collections, the same in Lorebound and in Anki, for the benchmarks to work on."""

from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, update

from bot.app import App
from core.engine.turn import Turn
from core.study.cards.card import Content, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS
from core.study.scheduling.memory import Memory, Review, reviewed
from core.study.scheduling.ratings import Answer, Confidence, Quality, rating_for
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar
from storage.db.sql import Sql
from storage.study.rows import memory_values, review_values
from storage.tables.memory import MEMORY, REVIEW

if TYPE_CHECKING:
    from anki.collection import Collection

_BATCH = 5_000
_HISTORIES = 500


def sides(number: int) -> tuple[str, str]:
    return f"What is item number {number}?", f"answer {number}"


async def fill(app: App, learner_id: int, cards: int, reviews_each: int) -> None:
    """Give a learner cards in ten decks. Half of them have twice `reviews_each` past reviews."""
    now = app.engine.clock()
    histories = [_history(Random(seed), 2 * reviews_each, now) for seed in range(_HISTORIES)]
    for start in range(0, cards, _BATCH):
        numbers = range(start, min(start + _BATCH, cards))
        notes = [
            NoteDraft((CardDraft(f"Deck {n % 10}", Content.basic(*sides(n))),)) for n in numbers
        ]

        def add(turn: Turn, notes: list[NoteDraft] = notes) -> list[int]:
            return turn.use(CARDS).add(Owner(learner_id), notes, now)

        added = await app.engine.write(add)

        def study(sql: Sql, ids: list[int] = added) -> None:
            past = {card: histories[card // 2 % _HISTORIES] for card in ids[::2]}
            sql.connection.execute(
                update(MEMORY).where(MEMORY.c.card_id == bindparam("card")),
                [{"card": card, **memory} for card, (memory, _) in past.items()],
            )
            keys = {"learner_id": learner_id}
            log = [keys | r | {"card_id": card} for card, (_, rs) in past.items() for r in rs]
            sql.insert_all(REVIEW, log)

        if reviews_each:
            await app.database.write(study)


def _history(
    chance: Random, length: int, now: datetime
) -> tuple[dict[str, object], list[dict[str, object]]]:
    scheduler, memory = Scheduler(Policy(), Calendar()), Memory()
    log: list[Review] = []
    for days_ago in sorted(chance.sample(range(1, 730), length), reverse=True):
        quality = Quality.CORRECT if chance.random() < 0.85 else Quality.WRONG
        confidence = chance.choice(list(Confidence)) if quality.right else None
        answer = Answer(quality, rating_for(quality, confidence), confidence, millis=6000)
        at = now - timedelta(days_ago)
        memory, review = reviewed(memory, answer, scheduler, at, scheduler.calendar.day_of(at))
        log.append(review)
    return memory_values(memory), [review_values(review) for review in log]


def anki_collection(
    path: Path, cards: int, fields: Callable[[int], tuple[str, str]] = sides
) -> "Collection":
    """New cards under FSRS, with the daily limits lifted."""
    from anki.collection import AddNoteRequest, Collection
    from anki.decks import DeckId

    collection = Collection(str(path))
    collection.set_config("fsrs", True)
    options = collection.decks.config_dict_for_deck_id(DeckId(1))
    options["new"]["perDay"] = options["rev"]["perDay"] = 9999
    collection.decks.update_config(options)
    basic, requests = collection.models.current(), []
    for number in range(cards):
        note = collection.new_note(basic)
        note.fields = list(fields(number))
        requests.append(AddNoteRequest(note, DeckId(1)))
    collection.add_notes(requests)
    return collection
