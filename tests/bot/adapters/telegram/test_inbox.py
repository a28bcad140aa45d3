"""Polled updates are stored and confirmed at once, with the real engine and database."""

import asyncio
import json
import math
import threading
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.adapters.telegram.adapter import TelegramAdapter, Webhook
from core.admin.store import ERASER
from core.engine.errors import Unavailable
from core.engine.events import Account, Platform
from core.engine.inbox import KEEP_UPDATES, Received
from core.engine.store import CONVERSATIONS
from storage.db.database import SqliteDatabase
from storage.tables.engine import INBOX
from storage.tables.memory import REVIEW
from tests.standins.telegram import TOKEN, running

SOURCE = "telegram:4242"


@pytest.fixture
def serving(telegram, world):
    return lambda webhook=None: running(TelegramAdapter(world.engine, TOKEN, telegram.url, webhook))


@pytest.fixture
async def cut_short(telegram, serving, monkeypatch):
    """A file and a command from one person, confirmed by a process that ended before either."""
    ada = telegram.person()
    with monkeypatch.context() as patch:
        patch.setattr("bot.adapters.telegram.adapter._FINISH_SECONDS", 0)
        telegram.fail("getFile", asyncio.Event())
        async with serving():
            updates = [ada.attach("notes.bin", b"\0\1"), ada.write("/help")]
            await telegram.until(lambda: not telegram.pending and telegram.calls["getFile"])
    assert not ada.chat.history
    return updates


async def test_thirty_people_at_once_get_one_reply_each(telegram, world, serving):
    telegram.delays, telegram.check_spec = True, False
    async with serving():
        updates = [telegram.person().write("/help") for _ in range(30)]
        for update in updates:
            await update.handled()
    assert [len(update.chat.history) for update in updates] == [1] * 30
    assert not await world.rows(select(INBOX))


@pytest.mark.parametrize("slow", ["getFile", "sendMessage"])
async def test_nobody_waits_for_another_persons_download_or_reply(telegram, serving, slow):
    telegram.check_spec, gate, ada = False, asyncio.Event(), telegram.person()
    telegram.fail(slow, gate, chat=ada.chat if slow == "sendMessage" else None)
    async with serving():
        ada.attach("notes.bin", b"\0\1")
        behind = [ada.write("/start@other_bot") for _ in range(120)]  # more than one poll shows
        await telegram.person().send("/help")
        await telegram.until(lambda: behind[-1].confirmed)
        assert not ada.chat.history
        gate.set()
    assert ada.chat.history


async def test_what_was_confirmed_is_handled_in_order_by_the_next_start(world, serving, cut_short):
    assert len(await world.rows(select(INBOX))) == 2
    async with serving():
        await cut_short[-1].handled()
    assert ["/review" in shown.text for shown in cut_short[0].chat.history] == [False, True]
    assert not await world.rows(select(INBOX))


async def test_an_answer_sent_twice_is_not_given_to_the_next_card_after_a_crash(
    telegram, world, serving, monkeypatch
):
    ada, handle = telegram.person(), world.engine.handle

    async def hang_on_the_second(event):
        if event.key.endswith(f":{second.json['update_id']}"):
            await asyncio.Event().wait()
        return await handle(event)

    async with serving():
        await ada.write("/add France | Paris\nPeru | Lima").handled()
        await ada.write("/review").handled()
    first, second = ada.write("Rome"), ada.write("Rome")
    with monkeypatch.context() as patch:
        patch.setattr("bot.adapters.telegram.adapter._FINISH_SECONDS", 0)
        patch.setattr(world.engine, "handle", hang_on_the_second)
        async with serving():
            await first.handled()
    async with serving():
        await second.handled()
    assert len(await world.rows(select(REVIEW))) == 1
    assert "sent before the screen below" in ada.screen.text
    assert not await world.rows(select(INBOX))


async def test_a_start_with_a_webhook_finishes_what_polling_left(serving, cut_short):
    async with serving(Webhook("http://127.0.0.1:1/unused", "s3cret", port=0)):
        await cut_short[-1].handled()
    assert len(cut_short[0].chat.history) == 2


async def test_an_update_that_was_stored_but_not_confirmed_is_answered_once(
    telegram, serving, cut_short
):
    for update in cut_short:
        update.confirmed, telegram.pending[update.json["update_id"]] = False, update
    async with serving():
        await cut_short[-1].handled()
    assert len(cut_short[0].chat.history) == 2


async def test_what_an_overlapping_process_left_is_picked_up(telegram, world, serving, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.intake._RECOVER_SECONDS", 0)
    ada = telegram.person()
    message = ada.chat.envelope(ada.chat.next_id(), ada.user) | {"text": "/help"}
    async with serving():
        left = Received(1, "", json.dumps({"update_id": 1, "message": message}))
        await world.engine.inbox.update(SOURCE, [left], ())
        await ada.sees("/review")
    assert len(ada.chat.history) == 1


async def test_what_cannot_be_stored_stays_with_telegram_until_its_turn_is_over(
    telegram, world, serving, monkeypatch
):
    async def full(_change):
        raise Unavailable("The disk is full.")

    monkeypatch.setattr(world.database, "write_first", full)
    gate, ada = asyncio.Event(), telegram.person()
    telegram.fail("getFile", gate)
    async with serving():
        upload = ada.attach("notes.bin", b"\0\1")
        await telegram.until(lambda: telegram.calls["getFile"])
        other = telegram.person().write("/help")
        await other.screen()
        assert not upload.confirmed
        gate.set()
        await other.handled()
    assert (len(ada.chat.history), len(other.chat.history)) == (1, 1)


async def test_past_a_limit_updates_wait_at_telegram(telegram, world, serving, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.intake.MOST_IN_HAND", 10)
    gate, ada = asyncio.Event(), telegram.person()
    telegram.fail("getFile", gate, times=math.inf)
    ada.attach("notes.bin", b"\0\1")
    flood = [ada.write("/start@other_bot") for _ in range(250)]
    async with serving():
        await telegram.until(lambda: telegram.calls["getUpdates"] >= 2)
        assert flood[100].turn is None
        gate.set()
        await flood[-1].handled()


async def test_the_inbox_is_written_ahead_of_the_turns_that_wait(world):
    if not isinstance(world.database, SqliteDatabase):
        pytest.skip("PostgreSQL has no one queue of writes")
    began, go_on = threading.Event(), threading.Event()
    blocking = asyncio.create_task(world.database.write(lambda _: (began.set(), go_on.wait())))
    await asyncio.to_thread(began.wait)
    turn = asyncio.create_task(world.database.write(lambda sql: sql.all(select(INBOX.c.number))))
    storing = asyncio.create_task(world.engine.inbox.update(SOURCE, [Received(1, "", "{}")], ()))
    await asyncio.sleep(0)
    go_on.set()
    assert (await asyncio.gather(blocking, storing, turn))[-1] == [(1,)]


async def test_a_learner_who_is_forgotten_leaves_no_update(world, cut_short):
    other = Received(1, "telegram:1", "{}")
    await world.engine.inbox.update(SOURCE, [other], ())
    learner = await world.engine.learner_of(Account(Platform.TELEGRAM, str(cut_short[0].chat.id)))
    while not await world.engine.write(lambda turn: turn.use(ERASER).erase_some(learner, turn.now)):
        pass
    assert await world.engine.inbox.waiting(SOURCE) == [other]


async def test_an_old_backup_or_another_bot_replays_nothing(world, cut_short):
    assert not await world.engine.inbox.waiting("telegram:1")
    world.clock.now += KEEP_UPDATES + timedelta(seconds=1)
    assert not await world.engine.inbox.waiting(SOURCE)
    await world.engine.write(lambda turn: turn.use(CONVERSATIONS).prune(turn.now))
    assert not await world.rows(select(INBOX))
