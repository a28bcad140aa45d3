"""Real packages go up, are studied in the chat, and come back with nothing else changed."""

import os
from collections import Counter
from dataclasses import replace

import pytest
from sqlalchemy import select

from core.engine.text import text
from core.library.cards.changes import rewrite
from core.study.cards.drafts import fingerprint
from core.study.cards.store import CARDS
from core.study.people.learners import learner_of
from core.study.scheduling.ratings import Answer, Quality, Rating
from core.study.scheduling.recording import record
from storage.study.rows import CONTENT
from storage.tables.cards import CARD
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.sync_mapping import SYNC_CHANGE
from tests.bot.formats.anki.oracle import read
from tests.bot.sync.mapping.sides import packer
from tests.samples import SHARED
from tests.standins.anki import Need

NAMES = os.environ.get("SYNC_SAMPLES", "mixed-types.apkg")  # * for all
GOOD = Answer(Quality.CORRECT, Rating.GOOD)


@pytest.mark.long
@pytest.mark.parametrize(
    "path", sorted(SHARED.glob(f"samples/anki/{NAMES}")), ids=lambda path: path.name
)
async def test_a_real_package_is_studied_here(path, chat, ada, world, sync_server, tmp_path):
    desk = await sync_server.device(ada)
    packer(desk, tmp_path).load(path)
    desk.problems()  # those that it came with
    await desk.upload()
    await desk.sync_media()
    before = desk.contents()
    assert await desk.sync() is Need.NOTHING
    assert desk.contents() == before

    imported = [card for note in read(path, tmp_path).notes for card in note.cards]
    stored = await world.rows(select(CARD).order_by(CARD.c.id))
    usable = [row for row in stored if not row.unusable]
    assert len(stored) == len(desk.card_ids)
    assert Counter(fingerprint(CONTENT.load(row.content)) for row in usable) == Counter(
        fingerprint(card.content) for card in imported if not card.unusable
    )
    assert len(await world.rows(select(REVIEW.c.id))) == sum(len(c.reviews) for c in imported)

    chosen = usable[:: len(usable) // 20 + 1]

    def study(turn):
        for row in chosen:
            record(turn, learner_of(turn), turn.use(CARDS).studied(turn.learner_id, row.id), GOOD)
        for row in chosen[:1]:
            content = CONTENT.load(row.content)
            back = replace(content.back, text=text(content.back.text, " zebra"))
            rewrite({row.id: replace(content, back=back, answer=f"{content.answer} zebra")}, turn)

    await chat.turn(study)
    assert await desk.sync() is Need.NOTHING
    after, ids = desk.contents(), {int(row.source_id) for row in chosen}
    assert {card[0] for card in after["cards"] if card not in before["cards"]} == ids
    assert len(after["revlog"]) == len(before["revlog"]) + len(chosen)
    edited = [note for note in after["notes"] if note not in before["notes"]]
    assert ["zebra" in note[4] for note in edited] == [True] * len(chosen[:1])
    assert (after["models"], after["presets"]) == (before["models"], before["presets"])
    stabilities = dict(await world.rows(select(MEMORY.c.card_id, MEMORY.c.stability)))
    for row in chosen:
        theirs = desk.col.get_card(int(row.source_id)).memory_state.stability
        assert theirs == pytest.approx(stabilities[row.id], abs=1e-3)
    assert not desk.problems()
    assert not await world.rows(select(SYNC_CHANGE))
