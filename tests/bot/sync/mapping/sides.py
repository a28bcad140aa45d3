"""The chat's side of a sync, and what both sides must agree on."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from core.library.cards.changes import Change, Verb, apply, rewrite
from core.study.cards.card import Content, Owner
from core.study.cards.store import CARDS, DECKS
from core.study.people.learners import learner_of
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.recording import record
from storage.study.rows import CONTENT
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.memory import MEMORY, REVIEW
from tests.bot.formats.anki.oracle import Anki
from tests.standins.anki import Need

PHASES = ("new", "learning", "review", "relearning")


class Chat:
    """A learner in the chat, at the real time. Cards are named by their ids."""

    def __init__(self, person):
        self.person, self.world = person, person.world

    async def turn(self, change):
        self.world.clock.now = datetime.now(UTC)
        return await self.person.turn(change)

    async def cards(self):
        """The rows of the cards that the learner has, by their fronts."""
        decks = await self.person.turn(lambda t: t.use(DECKS).of_learner(t.learner_id))
        columns = MEMORY, CARD.c.content, CARD.c.ordinal, DECK.c.name, NOTE.c.tags, NOTE.c.guid
        theirs = select(*columns).join_from(MEMORY, CARD).join(DECK, DECK.c.id == CARD.c.deck_id)
        theirs = theirs.join(NOTE, NOTE.c.id == CARD.c.note_id).where(
            MEMORY.c.learner_id == await self.person.learner_id(),
            DECK.c.id.in_([deck.id for deck in decks]),
        )
        found = await self.world.rows(theirs.order_by(CARD.c.id))
        named = {CONTENT.load(row.content).front.plain: row for row in found}
        assert len(named) == len(found), "a card was doubled"
        return named

    async def card(self, front):
        return (await self.cards())[front]

    async def content(self, front):
        return CONTENT.load((await self.card(front)).content)

    async def answer(self, front, rating=3):
        card_id = (await self.card(front)).card_id
        answer = Answer(
            Quality.CORRECT if rating > 1 else Quality.WRONG, Rating(rating), millis=900
        )

        def answered(turn):
            studied = turn.use(CARDS).studied(turn.learner_id, card_id)
            return record(turn, learner_of(turn), studied, answer)

        return await self.turn(answered)

    async def change(self, verb, *fronts, tags=(), deck=None):
        ids = [(await self.card(front)).card_id for front in fronts]

        def changed(turn):
            deck_id = turn.use(DECKS).ensure(Owner(turn.learner_id), deck).id if deck else 0
            return apply(Change(Verb(verb), tags, deck_id), ids, turn)

        return await self.turn(changed)

    async def edit(self, front, new_front, back):
        card_id = (await self.card(front)).card_id
        await self.turn(lambda turn: rewrite({card_id: Content.basic(new_front, back)}, turn))

    async def reviews(self, card_id):
        mine = REVIEW.c.learner_id == await self.person.learner_id(), ~REVIEW.c.voided
        theirs = select(REVIEW.c.source_id, REVIEW.c.rating).where(
            *mine, REVIEW.c.card_id == card_id
        )
        return sorted((int(key or 0), rating) for key, rating in await self.world.rows(theirs))


def packer(device, folder):
    """The device as the importer's tests know it, to export and import packages."""
    anki = Anki.__new__(Anki)
    anki.col, anki.folder = device.col, folder
    return anki


def anki_card(device, front):
    (card_id,) = device.col.find_cards(f'"front:{front}" card:1')
    return device.col.get_card(card_id)


def edit(device, front, **fields):
    note = anki_card(device, front).note()
    for name, value in fields.items():
        note[name] = value
    device.col.update_note(note)


async def settled(chat, *devices, deleted=0):
    """Sync until all agree. `deleted` cards may stay in Anki, suspended beside their siblings."""
    for device in (*devices, *devices, *devices[:-1]):
        assert await device.sync() is Need.NOTHING
    col, ours = (
        devices[0].col,
        {(row.guid, row.ordinal): row for row in (await chat.cards()).values()},
    )
    theirs = {(c.note().guid, c.ord): c for c in map(col.get_card, devices[0].card_ids)}
    extra = [card.queue for key, card in theirs.items() if key not in ours]
    assert deleted is None or len(extra) == deleted
    assert {*extra} <= {-1}
    today = (datetime.fromtimestamp(col.sched.day_cutoff, UTC).astimezone() - timedelta(1)).date()
    for key, row in ours.items():
        card = theirs[key]
        assert (row.phase, row.suspended) == (PHASES[card.type], card.queue == -1), key
        assert row.name == col.decks.name(card.odid or card.did)
        assert {*row.tags.split()} == {*card.note().tags}
        answers = "SELECT id, ease FROM revlog WHERE cid = ? AND ease > 0 ORDER BY id"
        assert await chat.reviews(row.card_id) == [*map(tuple, col.db.all(answers, card.id))]
        if row.phase == "review":
            assert row.due_day == today + timedelta((card.odue or card.due) - col.sched.today)
        if card.memory_state:
            assert row.stability == pytest.approx(card.memory_state.stability, abs=1e-3)
    for device in devices:
        before = device.contents()
        assert before == devices[0].contents()
        assert not device.problems()
        assert device.contents()["cards"] == before["cards"]
