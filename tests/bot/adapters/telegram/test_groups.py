import asyncio
from types import SimpleNamespace

from bot.adapters.telegram import admins
from core.engine.events import Command, GroupMoved, Message, Place, Platform, Reply
from core.engine.screen import Ask, Button, Private, Screen
from core.engine.text import Span, Style, text
from tests.bot.adapters.telegram.script import card


async def test_a_command_in_a_topic_is_answered_there(ada, script, telegram):
    forum = telegram.group("Book club", forum=True)
    shown = await ada.join(forum, topic=7).send("/round@lorebound_bot 5")
    chat = str(forum.id)
    assert script.events[0].place == Place(Platform.TELEGRAM, chat, chat, "7", "Book club", True)
    assert (shown.topic, shown.reply_to) == (7, 1)


async def test_only_our_commands_and_replies_to_us_count(ada, script, telegram):
    telegram.privacy = False  # as for a bot that is an admin
    member = ada.join(telegram.group())
    script.will(Screen(text("Your answer?"), ask=Ask()))
    prompt = await member.send("/round")
    for chatter in ("hello all", "/weather", "/round@other_bot"):
        member.write(chatter)
    member.attach("holiday.jpg", b"jpeg", "photo")
    await member.send("Paris", reply_to=prompt)
    assert "Reply to this message" in prompt.text
    assert script.contents == [Command("round"), Message("Paris")]
    assert script.events[-1].place.topic == ""


async def test_a_command_to_send_in_a_group_is_written_with_our_name(ada, script, telegram):
    left = "a/round /round/ /round.txt /rounds /round@other_bot /weather"
    advice = Screen(text("Try /review (/round). ", (Span("/round", Style.CODE),), f" {left}"))
    script.will(advice, advice, card("Hello"), Reply(toast="Send /start for your own."))
    member, us = ada.join(telegram.group()), "@lorebound_bot"
    assert (await member.send("/round")).text == f"Try /review{us} (/round{us}). /round {left}"
    assert (await ada.send("/start")).text == f"Try /review (/round{us}). /round {left}"
    await member.send("/round")
    assert await member.toast("Next") == f"Send /start{us} for your own."


async def test_admins_are_known_also_when_anonymous(ada, script, telegram):
    group = telegram.group()
    bo = telegram.person("Bo")
    for member in (ada.join(group, admin=True), bo.join(group), bo.join(group, anonymous=True)):
        await member.send("/round")
    assert [
        (e.sender.account.id, e.sender.is_admin, e.sender.anonymous) for e in script.events
    ] == [
        (str(ada.id), True, False),
        (str(bo.id), False, False),
        (str(group.id), True, True),
    ]
    assert telegram.calls["getChatAdministrators"] == 1


async def test_a_list_of_admins_outlasts_only_a_short_failure(ada, script, telegram, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 1000.0 * len(script.events))
    monkeypatch.setattr(admins, "time", clock)
    admin = ada.join(telegram.group(), admin=True)
    await admin.send("/round")
    fault = telegram.fail("getChatAdministrators", 400, times=100)
    await admin.send("/round")
    await admin.send("/round")
    fault.times = 0
    await admin.send("/round")
    assert [event.sender.is_admin for event in script.events] == [True, True, False, True]


async def test_a_hundred_presses_are_acknowledged_though_the_admins_are_slow(ada, script, telegram):
    group, gate = telegram.group(), asyncio.Event()
    question = await ada.join(group, anonymous=True).send("/round")
    telegram.fail("getChatAdministrators", gate)
    script.will(*[Reply(toast="Noted")] * 100)
    presses = [telegram.person().join(group).tap("Next") for _ in range(100)]
    assert {await press.toast() for press in presses} == {"Noted"}
    assert (group.history, telegram.calls["getChatAdministrators"]) == ([question], 1)
    gate.set()


async def test_a_private_step_leaves_the_group_by_deep_link(ada, script, telegram):
    longest = Private("share", "デッキ " + "9" * 28)
    screen = Screen(text("Share?"), ((Button("Share", longest),),))
    script.will(screen, screen)
    member = ada.join(telegram.group())
    await member.send("/round")
    in_private = await member.follow("Share")
    assert script.contents[-1] == Command(longest.command, longest.args)
    assert script.events[-1].place == Place(Platform.TELEGRAM, str(ada.id))
    assert in_private.button("Share")["callback_data"].startswith("/share")


async def test_only_a_mention_notifies_a_member(ada, script, telegram):
    mention = Span("Ada", Style.MENTION, f"user:{ada.id}")
    role = Span(" players", Style.MENTION, "role:1")
    script.will(Screen(text((mention, role), ": what is @property? a@example.org")))
    shown = await ada.join(telegram.group()).send("/round")
    assert (shown.styled("text_mention"), shown.styled("code")) == (["Ada"], ["@property"])
    assert shown.entities[0]["user"]["id"] == ada.id


async def test_removal_and_a_new_id_are_noticed(ada, script, telegram):
    group = telegram.group()
    supergroup = telegram.upgrade(group)
    await ada.join(supergroup).block().handled()
    moved, removed = script.notices
    assert moved == GroupMoved(moved.place, str(supergroup.id))
    assert moved.place.group == str(group.id)
    assert (removed.place.group, removed.reachable) == (str(supergroup.id), False)
