"""Two devices and the chat review, edit and delete in any order, with cuts, kills and races.

`SYNC_SEEDS=20` tries more.
"""

import asyncio
import itertools
import os
from contextlib import contextmanager, suppress
from random import Random
from unittest import mock

import pytest
from anki.errors import BackendError

from bot.sync.mapping.steps import Run, _Stop
from core.engine.errors import Refusal
from core.library.cards.changes import take_back
from storage.study.rows import CONTENT
from tests.bot.sync.mapping.overlap import overlapping
from tests.bot.sync.mapping.sides import settled
from tests.standins.anki import Need

CALLS = ("start", "applyChanges", "chunk", "applyChunk", "sanityCheck2", "finish")
DECKS = ("Words", "Words::Short", "Other", "Default")
FAULTS = ("none", "none", "unmapped", "cut", "kill", "half mapped", "overlap", "overlap")
VERBS = ("suspend", "unsuspend", "reset", "tag", "move", "delete")
STEPS = 70


class Play:
    def __init__(self, seed, server, chat, devices):
        self.chance, self.server, self.chat, self.devices = Random(seed), server, chat, devices
        self.words = (f"w{number}" for number in itertools.count())
        self.answers, self.deletions = [], []

    async def step(self):
        device = self.chance.choice(self.devices)
        await asyncio.sleep(0.002)  # Anki's ids are milliseconds
        act = self.chance.choices([self.in_chat, self.on_device, self.sync], [4, 4, 2])[0]
        await act(device)

    async def in_chat(self, _device):
        chance, chat, cards = self.chance, self.chat, await self.chat.cards()
        verb = chance.choice(["answer"] * 8 + ["add", "edit", "edit", "restore", *VERBS])
        if verb == "add" or not cards:
            await chat.person.has_cards({next(self.words): "x"}, chance.choice(DECKS))
            return
        front = chance.choice([*cards])
        print("chat", verb, front)
        if verb == "answer":
            self.answers.append(rating := chance.randint(1, 4))
            await chat.answer(front, rating)
        elif verb == "edit":
            await chat.edit(front, front, next(self.words))
        elif verb == "delete":
            self.deletions.append(await chat.change(verb, front))
        elif verb != "restore":
            await chat.change(
                verb, front, tags=(next(self.words),), deck=chance.choice(DECKS) * (verb == "move")
            )
        elif self.deletions:
            with suppress(Refusal):
                await chat.turn(lambda turn: take_back(self.deletions.pop(), turn))

    async def on_device(self, device):
        chance, col = self.chance, device.col
        verb = chance.choice(["answer"] * 8 + ["add", "edit", "edit", "due", *VERBS])
        if verb == "add" or not device.card_ids:
            device.add(next(self.words), "x", deck=chance.choice(DECKS))
            return
        card = col.get_card(
            chance.choice(sorted(device.card_ids, key=lambda i: col.get_card(i).note()["Front"]))
        )
        note, ids = card.note(), [card.id]
        print("device", self.devices.index(device), verb, note["Front"])
        if verb == "answer" and card.queue >= 0:
            self.answers.append(rating := chance.randint(1, 4))
            device.answer(card.id, rating)
        elif verb == "edit":
            note[chance.choice(["Front", "Back"])] = next(self.words)
            col.update_note(note)
        elif verb != "answer":
            {
                "due": lambda: col.sched.set_due_date(ids, "9"),
                "suspend": lambda: col.sched.suspend_cards(ids),
                "unsuspend": lambda: col.sched.unsuspend_cards(ids),
                "reset": lambda: col.sched.schedule_cards_as_new(ids),
                "tag": lambda: col.tags.bulk_add([note.id], next(self.words)),
                "move": lambda: col.set_deck(ids, col.decks.id(chance.choice(DECKS))),
                "delete": lambda: col.remove_notes([note.id]),
            }[verb]()

    async def sync(self, device):
        chance, world = self.chance, self.chat.world
        fault = chance.choice(FAULTS)
        print("sync", self.devices.index(device), fault)
        if fault in ("cut", "kill"):
            self.server.cut(chance.choice(CALLS), answered=chance.random() < 0.5)
            with suppress(BackendError):
                await device.sync(settle=False)
            self.server.cut(None)
        elif fault == "half mapped":
            with stopping_after(chance.randint(0, 4)):
                assert await device.sync() is Need.NOTHING
        elif fault == "overlap":
            with overlapping(chance):
                assert await device.sync() is Need.NOTHING
        else:
            assert await device.sync(settle=fault == "none") is Need.NOTHING
        if fault == "kill":
            await world.restart()


@contextmanager
def stopping_after(steps):
    """The mapping stops between two of its steps, as it does when time is up or it is killed."""
    left, whole = itertools.count(steps, -1), Run._do

    async def do(run, plan):
        if next(left) <= 0:
            raise _Stop
        return await whole(run, plan)

    with mock.patch.object(Run, "_do", do):
        yield


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", 2))))
async def test_all_three_agree_and_every_review_is_there_once(seed, sync_server, chat, desk, ada):
    phone = await sync_server.device(ada)
    await phone.download()
    play = Play(seed, sync_server, chat, [desk, phone])
    for _ in range(STEPS):
        await play.step()
    await settled(chat, desk, phone)

    # Where two sides each made "Other", Anki adds a "+" to one. No other deck may gain a twin.
    names = (deck.name for deck in desk.col.decks.all_names_and_ids())
    assert {name for name in names if not name.startswith("Other")} == {*DECKS} - {"Other"}
    ratings = desk.col.db.list("SELECT ease FROM revlog WHERE ease > 0")
    assert sorted(ratings) == sorted(play.answers)
    notes = (desk.col.get_card(card_id).note() for card_id in desk.card_ids)
    ours = {
        front: CONTENT.load(row.content).back.plain for front, row in (await chat.cards()).items()
    }
    assert ours == {note["Front"]: note["Back"] for note in notes}
