import asyncio
import logging
import socket
import time
from types import SimpleNamespace

import aiohttp
import pytest

from bot.adapters.telegram.adapter import TelegramAdapter, Webhook
from bot.adapters.telegram.listener import SECRET_HEADER
from bot.adapters.telegram.transport import Api
from core.engine.errors import Refusal
from core.engine.events import Outage, Platform
from tests.ports import free_port
from tests.standins.telegram import TOKEN, running
from tests.standins.telegram_rules import conforms, specification


@pytest.fixture
def webhook():
    port = free_port()
    return Webhook(f"http://127.0.0.1:{port}/telegram", "s3cret", port=port)


async def test_with_no_inbox_an_update_is_confirmed_only_after_its_turn(ada, script, telegram):
    commit = asyncio.Event()
    script.will(commit.wait)
    slow, queued = ada.write("one"), ada.write("two")
    bo = telegram.person("Bo")
    for typed in ("a", "b"):
        await bo.send(typed)
    assert not slow.confirmed
    assert [content.text for content in script.contents] == ["one", "a", "b"]
    commit.set()
    await queued.handled()
    assert [content.text for content in script.contents] == ["one", "a", "b", "two"]


async def test_a_slow_turn_does_not_spin_the_loop(ada, script, telegram):
    async def slow():
        await asyncio.sleep(0.5)

    script.will(slow)
    await ada.write("one").handled()
    assert telegram.calls["getUpdates"] < 30


async def test_a_chat_that_takes_no_message_holds_up_no_other(ada, telegram, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.turns._SHOW_SECONDS", 0)
    gate = asyncio.Event()
    telegram.fail("sendMessage", gate, chat=ada.chat)
    for _ in range(3):
        ada.write("stuck")
    crowd = [telegram.person().write("/start") for _ in range(105)]
    await crowd[-1].screen()
    assert not ada.chat.history
    gate.set()
    await ada.sees("Card")


async def test_stopping_finishes_and_confirms_the_turn_in_hand(telegram, script, courier):
    began = asyncio.Event()

    async def slow():
        began.set()
        await asyncio.sleep(0.1)

    script.will(slow)
    ada = telegram.person()
    async with running(courier):
        update = ada.write("/review")
        await began.wait()
    assert (update.confirmed, ada.screen.text) == (True, "Card 1")


async def test_a_redelivered_update_has_the_same_key(ada, script, telegram):
    await (await telegram.redeliver(ada.write("cat"))).handled()
    await ada.send("cat")
    first, again, other = (event.key for event in script.events)
    assert first == again != other


async def test_an_outage_is_announced_and_waited_out(telegram, script, courier):
    telegram.fail("getMe", 502, times=2)
    async with running(courier) as said:
        telegram.fail("getUpdates", "drop")
        await telegram.person().write("/start").handled()
    assert "down" in said[0]
    assert said[1:] == ["Telegram is back.", "Telegram is up: https://t.me/lorebound_bot"]
    assert Outage(Platform.TELEGRAM) in script.notices


@pytest.mark.parametrize("token", ["4242:wrong", "no token/at all", ""])
async def test_a_bad_token_is_a_sentence_without_the_token(telegram, script, token, caplog):
    caplog.set_level(logging.DEBUG)
    async with TelegramAdapter(script, token, telegram.url) as adapter:
        with pytest.raises(Refusal, match="BotFather") as refusal:
            await adapter.run(asyncio.Event(), print)
    assert "wrong" not in str(refusal.value) + caplog.text


async def test_the_second_poller_is_refused_and_the_first_goes_on(
    ada, telegram, script, monkeypatch
):
    a_minute_on = SimpleNamespace(monotonic=lambda: time.monotonic() + 60)
    monkeypatch.setattr("bot.adapters.telegram.polling.time", a_minute_on)
    async with TelegramAdapter(script, TOKEN, telegram.url) as second:
        with pytest.raises(Refusal, match="Another program"):
            await second.run(asyncio.Event(), print)
    assert (await ada.send("/start")).text == "Card 1"


async def test_a_webhook_is_answered_only_after_the_commit(telegram, script, webhook):
    confirmed_in_turn = []

    async def look():
        await asyncio.sleep(0.05)
        confirmed_in_turn.append(update.confirmed)

    script.will(look)
    async with running(TelegramAdapter(script, TOKEN, telegram.url, webhook)):
        ada = telegram.person()
        update = ada.write("/review")
        await update.handled()
        assert (await ada.press("Next")).text == "Card 2"
    assert (confirmed_in_turn, telegram.calls["getUpdates"]) == ([False], 0)


async def test_a_webhook_keeps_a_private_chat_until_its_reply_is_out(
    telegram, script, webhook, monkeypatch
):
    monkeypatch.setattr("bot.adapters.telegram.turns._SHOW_SECONDS", 0)
    ada = telegram.person()
    telegram.fail("sendMessage", 502)
    async with running(TelegramAdapter(script, TOKEN, telegram.url, webhook)):
        await ada.write("/review").handled()
        assert [message.text for message in ada.chat.history] == ["Card 1"]


@pytest.mark.parametrize(
    ("secret", "body", "status"),
    [("guess", '{"update_id": 1}', 403), ("", "{}", 403), ("s3cret", "[not json", 400)],
)
async def test_a_webhook_takes_only_updates_with_its_secret(
    telegram, script, webhook, secret, body, status
):
    async with (
        running(TelegramAdapter(script, TOKEN, telegram.url, webhook)),
        aiohttp.ClientSession() as session,
        session.post(webhook.url, data=body, headers={SECRET_HEADER: secret}) as response,
    ):
        assert response.status == status


async def test_a_webhook_that_cannot_work_is_a_sentence(telegram, script, webhook):
    with pytest.raises(Refusal, match="WEBHOOK_SECRET"):
        Webhook(webhook.url, "two words")
    async with TelegramAdapter(script, TOKEN, telegram.url, webhook) as adapter:
        with (
            socket.create_server(("127.0.0.1", webhook.port)),
            pytest.raises(Refusal, match="port"),
        ):
            await adapter.run(asyncio.Event(), print)
        telegram.fail("setWebhook", 400)
        with pytest.raises(Refusal, match="HTTPS"):
            await adapter.run(asyncio.Event(), print)


async def test_the_stand_in_gives_one_update_for_a_repeated_offset(telegram, monkeypatch):
    clock = SimpleNamespace(monotonic=iter([0, 0.4, 0.4, 0.8, 0.8, 1.4, 1.4]).__next__)
    monkeypatch.setattr("tests.standins.telegram.time", clock)
    for _ in range(3):
        telegram.person().write("/help")
    bot = Api(TOKEN, telegram.url)
    counts = [len(await bot.raw_updates(None, 0)) for _ in range(4)]
    await bot.request.shutdown()
    assert counts == [3, 1, 1, 3]


async def test_the_stand_in_makes_updates_as_the_specification_describes(ada, telegram):
    if not specification():
        pytest.skip("the specification is not beside this checkout")
    shown = await ada.send("/start")
    member = ada.join(telegram.group(forum=True), topic=7, anonymous=True)
    updates = [ada.tap("Next"), member.write("hi", reply_to=shown), member.block()]
    updates += [ada.attach("a", b"a", form) for form in ("photo", "voice", "video", "document")]
    assert all(conforms(update.json, "Update") for update in updates)
    assert not conforms({"update_id": 1, "message": {"text": "no chat"}}, "Update")
    await updates[-1].handled()
