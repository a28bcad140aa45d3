"""An import is all or nothing, wherever it is cut off."""

import os

import pytest
from sqlalchemy import select

from core.engine.errors import Refusal
from core.study.people.learners import LEARNERS
from storage.features.importing import staging
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.imports import IMPORT
from storage.tables.memory import MEMORY, REVIEW
from tests.core.library.importing.looking import bring, sides, total

WORDS = "".join(f"w{number},m{number}\n" for number in range(5))
TABLES = (IMPORT, DECK, NOTE, CARD, MEMORY, REVIEW)


@pytest.fixture(autouse=True)
def _tiny_batches(monkeypatch):
    monkeypatch.setattr(staging, "BATCH_ROWS", 2)


def cut_off(*_arguments):
    raise Refusal("Cut off.")


async def test_a_failure_before_publishing_is_swept_away(world, ada, monkeypatch):
    monkeypatch.setattr("bot.work.importing.child.publish_cards", cut_off)
    await bring(ada, "words.csv", WORDS)
    assert "Cut off" in ada.text
    assert [await total(world, table) for table in TABLES] == [0] * len(TABLES)


async def test_what_a_dead_process_staged_is_unseen_and_then_swept(anki, world, ada, monkeypatch):
    anki.answer(anki.add("uno", "one").cards()[0], 3)
    with monkeypatch.context() as patch:
        patch.setattr("bot.work.importing.child.publish_cards", cut_off)
        patch.setattr("storage.features.importing.imports.SqlImports.abandon", lambda *_: None)
        await bring(ada, "deck.apkg", anki.export().read_bytes())
    assert await total(world, REVIEW) == 1
    assert await sides(world) == []
    assert await ada.turn(lambda turn: turn.use(LEARNERS).studied_days(turn.learner_id)) == []

    await world.wait(hours=4)
    await world.worker.do_chores()
    await world.wait()
    assert [await total(world, table) for table in TABLES] == [0] * len(TABLES)


async def test_the_scratch_files_of_a_dead_process_go_at_the_next_import(settings, ada):
    left = settings.data_dir / "importing" / "left"
    left.mkdir(parents=True)
    os.utime(left, (0, 0))
    await bring(ada, "words.csv", WORDS)
    assert list(left.parent.iterdir()) == []


async def test_an_import_that_was_overtaken_starts_again_and_doubles_nothing(
    world, ada, monkeypatch
):
    counts = iter([1, 0])
    monkeypatch.setattr("bot.work.importing.child.published_so_far", lambda *_: next(counts))
    await bring(ada, "words.csv", WORDS)
    assert next(counts, None) is None
    assert (await total(world, CARD), await total(world, DECK)) == (5, 1)


async def test_decks_that_are_written_in_several_batches_get_their_own_cards(world, ada):
    for front in ("old", "new"):
        lines = "".join(f"{front} {n}\tback\tTop::{n}\n" for n in range(5))
        await bring(ada, "words.txt", "#separator:tab\n#deck column:3\n" + lines)
    assert await total(world, DECK) == 6
    for n in range(5):
        its_deck = CARD.c.deck_id.in_(select(DECK.c.id).filter_by(name=f"Top::{n}"))
        assert await total(world, CARD, its_deck & CARD.c.search.contains(str(n))) == 2


async def test_a_long_history_is_shown_in_batches(anki, world, ada, monkeypatch):
    monkeypatch.setattr("storage.features.importing.publishing.REVIEWS_AT_ONCE", 2)
    anki.answer(anki.add("uno", "one").cards()[0], 1, 1, 1, 3, 3)
    await bring(ada, "deck.apkg", anki.export().read_bytes())
    assert await total(world, REVIEW, ~REVIEW.c.voided) == 5
